/* Sorts records that are in memory. */
#ifndef GK_SORT_RADIX_SORT_H
#define GK_SORT_RADIX_SORT_H

#include "sort/record.h"

/* Bytes of memory that sorting takes for each record, beside the record's own. */
enum { GK_SORT_COST = 2 * sizeof(gk_record) + 2 * sizeof(uint64_t) };

/* Puts `count` records into `sorted`. `records` and twice `count` of `words` are overwritten. */
void gk_radix_sort(gk_record *records, gk_record *sorted, uint64_t *words, size_t count);

#endif
