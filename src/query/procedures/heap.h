/* A priority queue of numbers, as a binary heap in a gk_buf. Of two entries with the same priority,
 * the one with the lower number comes first. */
#ifndef GK_QUERY_PROCEDURES_HEAP_H
#define GK_QUERY_PROCEDURES_HEAP_H

#include "base/buf.h"

typedef struct {
    double priority; /* never NaN */
    size_t number;
} gk_heap_entry;

/* Returns the entry with the lowest priority. The heap must not be empty. */
static inline gk_heap_entry gk_heap_top(const gk_buf *heap) {
    return *GK_ITEMS(gk_heap_entry, heap);
}

/* Returns false when out of memory. */
bool gk_heap_push(gk_buf *heap, gk_heap_entry entry);

/* Removes the top entry, and returns it. */
gk_heap_entry gk_heap_pop(gk_buf *heap);

#endif
