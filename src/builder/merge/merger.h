/* Merges all that the input says of one vertex, or one unique edge, into one record, and finds the
 * conflicts. It is the combiner of a sorted scan, which gives it the records in input order. Its
 * memory grows with the number of properties and not of records, unless values are collected. */
#ifndef GK_BUILDER_MERGE_MERGER_H
#define GK_BUILDER_MERGE_MERGER_H

#include "graphkiln/builder.h"
#include "sort/scan_options.h"

/* The registry must be ranked. Release the combiner whatever the result. */
gk_status gk_merger_init(gk_combiner *combiner, gk_builder *builder, bool of_edges,
                         gk_error *error);
void gk_merger_release(gk_combiner *combiner);

#endif
