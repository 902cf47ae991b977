/* Builds Arrow record batches from values and from vectors, in the types that arrow_schema.h
 * chooses. A builder works from the parsed type, as reading does, and refuses a value that would
 * not be read back the same.
 *
 * Call order: open; append equally many values to each column, and finish the batch, any number of
 * times; release. A batch owns its memory and may outlive everything else, so that memory is
 * charged to no budget. The caller bounds it, by gk_arrow_builder_size. After a failure a builder
 * can only be released. */
#ifndef GK_BATCH_ARROW_BUILDER_H
#define GK_BATCH_ARROW_BUILDER_H

#include "batch/arrow_type.h"
#include "batch/vector.h"

/* The builder of a record batch has one child for each column. */
typedef struct gk_arrow_builder {
    const gk_arrow_type *type;
    size_t length;
    size_t null_count;
    gk_buf validity; /* empty until there is a null */
    gk_buf values;   /* or offsets */
    gk_buf text;
    struct gk_arrow_builder *children;
} gk_arrow_builder;

/* The type must outlive the builder, which is to be released whatever the result. */
gk_status gk_arrow_builder_open(gk_arrow_builder *builder, const gk_arrow_type *type,
                                gk_error *error);
void gk_arrow_builder_release(gk_arrow_builder *builder);

/* These two fail with GK_INVALID for a value that the column's type does not hold, a text that is
 * not UTF-8, or a malformed payload. The arena is for scratch. */
gk_status gk_arrow_append_value(gk_arrow_builder *column, const gk_value *value, gk_error *error);
gk_status gk_arrow_append_vector(gk_arrow_builder *column, const gk_vector *vector,
                                 gk_selection rows, gk_arena *arena, gk_error *error);

/* Returns the bytes that have been appended. */
size_t gk_arrow_builder_size(const gk_arrow_builder *builder);

/* Hands over the `rows` rows that have been appended, and starts the next batch. */
gk_status gk_arrow_builder_finish(gk_arrow_builder *builder, size_t rows, struct ArrowArray *batch,
                                  gk_error *error);

#endif
