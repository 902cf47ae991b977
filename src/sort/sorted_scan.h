/* Reads a sorter's records in order, as one stream of groups, on all workers.
 *
 * A task takes a slice of neighbouring buckets through five steps:
 *
 *   1. It sorts the slice, and combines the records that have one key.
 *   2. In slice order, it joins them to what earlier slices left over, and cuts them into groups.
 *   3. It consumes each group, which may produce output.
 *   4. It drops the slice's pages.
 *   5. In slice order, its output is written.
 *
 * Slices depend on the budget and on chance, but where groups are cut depends on the records alone.
 * That is why a store has the same bytes however it was built. */
#ifndef GK_SORT_SORTED_SCAN_H
#define GK_SORT_SORTED_SCAN_H

#include "sort/scan_options.h"
#include "sort/sorter.h"

/* The sorter's sinks must be closed, and the sorter is released. Each record counts as one unit of
 * work on the workspace's meter. */
gk_status gk_sorted_scan(gk_sorter *sorter, const gk_scan_options *options, gk_error *error);

#endif
