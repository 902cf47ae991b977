/* Estimates what share of one column's distinct values is contained in another column, in memory
 * that does not grow with the rows. Values are known by their hashes.
 *
 * A sample is the k distinct values with the least hashes (k minimum values, or KMV), and so is
 * unbiased however often each value comes. First fill the samples, and add them to a
 * gk_containment. Then probe that with every value of the other columns, and ask for the shares. */
#ifndef GK_SOURCE_CONTAINMENT_H
#define GK_SOURCE_CONTAINMENT_H

#include "base/buf.h"
#include "base/u64_map.h"

enum { GK_KMV_SAMPLE_SIZE = 256, GK_MAX_HOLDERS = 48 };

/* All zeros is an empty sample. */
typedef struct {
    size_t count;
    uint64_t hashes[GK_KMV_SAMPLE_SIZE]; /* ascending */
    bool repeated[GK_KMV_SAMPLE_SIZE];
    uint8_t hints[2 * GK_KMV_SAMPLE_SIZE]; /* where a hash was last found, to save the search */
} gk_kmv_sample;

void gk_kmv_sample_add(gk_kmv_sample *sample, const uint64_t *hashes, size_t count);
void gk_kmv_sample_merge(gk_kmv_sample *sample, const gk_kmv_sample *other);

/* Estimates the number of distinct values. It is exact while the sample has room. */
double gk_kmv_sample_distinct(const gk_kmv_sample *sample);

/* Returns the share of the sampled values that came only once. */
double gk_kmv_sample_unique_share(const gk_kmv_sample *sample);

/* Estimates what share of the smaller of two columns the other has too. */
double gk_kmv_sample_overlap(const gk_kmv_sample *a, const gk_kmv_sample *b);

/* Zero it to start. A column is any number by which the caller tells the probing columns apart. */
typedef struct {
    gk_u64_map wanted; /* a hash to its place in `lists`, plus one */
    gk_u64_map found;  /* a place and a column */
    gk_buf lists;      /* for each wanted value, the columns that hold it */
    gk_buf holders;    /* the items of those lists */
} gk_containment;

void gk_containment_want(gk_containment *containment, uint64_t hash);
void gk_containment_add_sample(gk_containment *containment, const gk_kmv_sample *sample);

/* Notes values of another column. */
void gk_containment_probe(gk_containment *containment, uint32_t column, const uint64_t *hashes,
                          size_t count);

/* Does the same for the lists of holders alone, which costs less. No value may come twice. */
void gk_containment_list(gk_containment *containment, uint32_t column, const uint64_t *hashes,
                         size_t count);

/* Fails if memory ran out in any of the calls above. */
gk_status gk_containment_check(const gk_containment *containment, gk_error *error);

bool gk_containment_has(const gk_containment *containment, uint32_t column, uint64_t hash);

/* Returns the share of the sample's values that were found in that column. */
double gk_containment_share(const gk_containment *containment, const gk_kmv_sample *sample,
                            uint32_t column);

/* Lists the columns that have a wanted value, in no order, and returns their number. It lists none
 * if there are too many, since such a value tells nothing. */
size_t gk_containment_holders(const gk_containment *containment, uint64_t hash,
                              uint32_t columns[GK_MAX_HOLDERS]);

void gk_containment_release(gk_containment *containment);

#endif
