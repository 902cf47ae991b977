/* How far one column's values are among another's, in memory that does not grow with the rows.
 *
 * A sample is the distinct values with the least hashes, and so is fair however often each comes.
 * Call order: take samples; want them; offer every value of the other columns; ask for shares. */
#ifndef GK_SOURCE_CONTAINMENT_H
#define GK_SOURCE_CONTAINMENT_H

#include "base/u64_map.h"

enum { GK_KMV_SAMPLE_SIZE = 256 };

/* All zeros is empty. */
typedef struct {
    size_t count;
    uint64_t hashes[GK_KMV_SAMPLE_SIZE]; /* ascending */
    uint32_t counts[GK_KMV_SAMPLE_SIZE];
} gk_kmv_sample;

void gk_kmv_sample_add(gk_kmv_sample *sample, gk_bytes value);
bool gk_kmv_sample_has(const gk_kmv_sample *sample, gk_bytes value);

/* The share of the sampled values that came only once. */
double gk_kmv_sample_unique_share(const gk_kmv_sample *sample);

/* Zero it and set the budgets to start. The tallies remember a failure. */
typedef struct {
    gk_u64_map wanted;
    gk_u64_map found;
} gk_containment;

void gk_containment_add_sample(gk_containment *containment, const gk_kmv_sample *sample);

/* `column` is any number that tells the columns apart. */
void gk_containment_probe(gk_containment *containment, uint64_t column, gk_bytes value);
double gk_containment_share(const gk_containment *containment, const gk_kmv_sample *sample,
                            uint64_t column);

void gk_containment_release(gk_containment *containment);

#endif
