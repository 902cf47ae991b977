/* Splits the buckets that are too large to sort in memory, as a sample sort does.
 *
 * The sample is the first record of pages from all over the bucket. Every few of those, in order,
 * is a splitter, and the workers distribute the bucket's records between the splitters. Records
 * that equal a splitter go to either side in turn, so even one record repeated is split. */
#ifndef GK_SORT_PARTITION_H
#define GK_SORT_PARTITION_H

#include "sort/sorter.h"

/* The sorter's sinks must be closed. Afterwards it has no empty bucket. `as_words` says how the
 * buckets will be sorted. */
gk_status gk_sorter_partition(gk_sorter *sorter, bool as_words, gk_error *error);

#endif
