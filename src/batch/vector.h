/* A vector is a column of typed values. One property may have several types, so it is laid out as
 * Arrow lays out a sparse union: a type for each row, beside an array of fixed-width values and an
 * array of views. */
#ifndef GK_BATCH_VECTOR_H
#define GK_BATCH_VECTOR_H

#include "base/buf.h"
#include "batch/batch.h"

typedef struct {
    gk_type_code *types; /* GK_NULL for a row without a value */
    uint64_t *words;     /* the bits of an int, a float, a bool or a date */
    gk_bytes *payloads;  /* any other value, as value/cell.h has it, with GK_SLACK */
} gk_vector;

/* Gives a vector arrays for `count` rows, which are not initialized. Returns false if the arena
 * fails. */
bool gk_vector_allocate(gk_vector *vector, size_t count, gk_arena *arena);

/* Sets a row to a copy of a value that can be stored. Returns false when out of memory. */
bool gk_vector_set(const gk_vector *vector, size_t row, const gk_value *value, gk_buf *scratch,
                   gk_arena *arena);

/* Gives a row's value. A list's items lie in the arena. Returns false if that fails. */
bool gk_vector_get(const gk_vector *vector, size_t row, gk_arena *arena, gk_value *value);

#endif
