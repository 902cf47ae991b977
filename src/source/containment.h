/* Estimates what share of one column's distinct values is contained in another column, in memory
 * that does not grow with the rows.
 *
 * A sample is the k distinct values with the least hashes (k minimum values, or KMV), and so is
 * unbiased however often each value comes. First fill the samples, and add them to a
 * gk_containment. Then probe that with every value of the other columns, and ask for the shares. */
#ifndef GK_SOURCE_CONTAINMENT_H
#define GK_SOURCE_CONTAINMENT_H

#include "base/u64_map.h"

enum { GK_KMV_SAMPLE_SIZE = 256 };

/* All zeros is an empty sample. */
typedef struct {
    size_t count;
    uint64_t hashes[GK_KMV_SAMPLE_SIZE]; /* ascending */
    uint32_t counts[GK_KMV_SAMPLE_SIZE];
} gk_kmv_sample;

void gk_kmv_sample_add(gk_kmv_sample *sample, gk_bytes value);
bool gk_kmv_sample_has(const gk_kmv_sample *sample, gk_bytes value);

/* Returns the share of the sampled values that came only once. */
double gk_kmv_sample_unique_share(const gk_kmv_sample *sample);

/* Zero it and set the budgets to start. The caller checks both maps for a failure to grow. */
typedef struct {
    gk_u64_map wanted;
    gk_u64_map found;
} gk_containment;

void gk_containment_add_sample(gk_containment *containment, const gk_kmv_sample *sample);

/* Notes a value of another column. `column` is any number that tells those columns apart. */
void gk_containment_probe(gk_containment *containment, uint64_t column, gk_bytes value);
/* Returns the share of the sample's values that were found in that column. */
double gk_containment_share(const gk_containment *containment, const gk_kmv_sample *sample,
                            uint64_t column);

void gk_containment_release(gk_containment *containment);

#endif
