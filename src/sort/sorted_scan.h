/* Turns a full sorter into one ordered stream of groups, on all workers.
 *
 * A task takes a slice of neighbouring buckets through five steps:
 *
 *   1. sort it, and merge the records that have one key
 *   2. in turn: join it to what the slices before left over, and cut it into groups
 *   3. encode each group into the worker's parcel
 *   4. drop its pages
 *   5. in turn: hand the parcel to the writer
 *
 * Slices depend on the budget and on chance, but where groups are cut depends on the records alone.
 * That is why a store has the same bytes however it was built. */
#ifndef GK_SORT_SORTED_SCAN_H
#define GK_SORT_SORTED_SCAN_H

#include "sort/drain_plan.h"

/* The sorter's sinks must be closed. It is released. Each record counts as a unit of work. */
gk_status gk_sorted_scan(gk_builder *builder, const gk_drain_plan *plan, gk_error *error);

#endif
