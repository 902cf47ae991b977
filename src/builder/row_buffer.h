/* Gathers vertices or edges that are made one at a time into a batch. They all have one key space,
 * or one type and two kinds of end. */
#ifndef GK_BUILDER_ROW_BUFFER_H
#define GK_BUILDER_ROW_BUFFER_H

#include "base/arena.h"
#include "builder/edges/end.h"

/* What the rows of a buffer have in common. A vertex has no type, and only its first end's space.
 */
typedef struct {
    const gk_type_entry *type;
    gk_end ends[2]; /* without their keys */
} gk_row_kind;

typedef struct {
    gk_worker *worker;
    gk_row_kind kind;
    size_t count;
    gk_buf rows;  /* the origin and the sizes of each */
    gk_buf bytes; /* the keys and the cells of each */
} gk_row_buffer;

void gk_row_buffer_init(gk_row_buffer *buffer, gk_worker *worker);
void gk_row_buffer_release(gk_row_buffer *buffer);

/* Adds a copy of a row. The rows are fed to the builder when their kind changes, and when there are
 * enough. A vertex's second key is empty. */
gk_status gk_row_buffer_add(gk_row_buffer *buffer, const gk_row_kind *kind, gk_origin origin,
                            const gk_bytes keys[static 2], gk_bytes cells, gk_error *error);

/* Feeds the rows to the builder. */
gk_status gk_row_buffer_flush(gk_row_buffer *buffer, gk_error *error);

#endif
