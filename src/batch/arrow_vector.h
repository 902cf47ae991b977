/* Reads rows of an Arrow array into a vector, for the builder, or into fields, for a mapping.
 *
 *   indices --gk_arrow_locate--> positions --a kernel--> vector
 *                                                \-> the rest --gk_arrow_read_value--> vector
 *
 * Nulls, offsets, dictionaries and runs are dealt with first, so one kernel serves a type in all
 * its encodings. It takes the values that are plainly right, and leaves the rest, and the rarer
 * types, to arrow_value.h. Strings stay where they are, unless they lie too near the end of their
 * buffer to have GK_SLACK. */
#ifndef GK_BATCH_ARROW_VECTOR_H
#define GK_BATCH_ARROW_VECTOR_H

#include "batch/arrow_value.h"
#include "batch/vector.h"

/* Reads `*count` values, at most GK_BATCH_ROWS, from the index `first` on. The vector lies in the
 * arena, and points into the array. If a value cannot be stored it fails as gk_arrow_read_value
 * does, and `*count` becomes the number of good values before that one. */
gk_status gk_arrow_read_vector(gk_arrow_reader *reader, gk_arrow_array array, int64_t first,
                               size_t *count, gk_arena *arena, gk_vector *out, gk_error *error);

/* Is told of each row whose value cannot be read, with the reason in `error`. */
typedef struct {
    gk_status (*refuse)(void *context, size_t row, gk_error *error);
    void *context;
} gk_arrow_refusals;

/* Reads values as fields, as gk_arrow_read_field does. One that is refused is left absent. */
gk_status gk_arrow_read_fields(gk_arrow_reader *reader, gk_arrow_array array, int64_t first,
                               size_t count, gk_field *fields, const gk_arrow_refusals *refusals,
                               gk_error *error);

#endif
