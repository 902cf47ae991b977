/* Finds the distinct values of an array, for a dictionary. */
#ifndef GK_STORE_ENCODING_DISTINCT_H
#define GK_STORE_ENCODING_DISTINCT_H

#include "store/encoding/column_group.h"

enum { GK_MOST_DISTINCT = 4096 };

typedef struct {
    gk_array values; /* ascending: words by value, and payloads as bytes */
    uint64_t *codes; /* for each value of the array, its place among those */
} gk_distinct;

/* Returns false if there are more than `most` distinct values, or if the first values make that
 * likely, so that an array without repeats costs little. It also does if the arena fails. `most` is
 * from 1 to GK_MOST_DISTINCT. The result lies in the arena, and points into the array. */
bool gk_distinct_find(const gk_array *values, size_t most, gk_arena *arena, gk_distinct *found);

#endif
