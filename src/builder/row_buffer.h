/* Gathers vertices and edges that are made one at a time into batches. Rows of different kinds may
 * come in any order: they share one buffer, and are grouped by kind when that is fed. */
#ifndef GK_BUILDER_ROW_BUFFER_H
#define GK_BUILDER_ROW_BUFFER_H

#include "base/arena.h"
#include "builder/edges/end.h"

/* What the rows of a batch have in common. A vertex has no type, and only its first end's space. */
typedef struct {
    const gk_type_entry *type;
    gk_end ends[2]; /* without their keys */
    gk_action action;
} gk_row_kind;

/* Returns the kind of the rows that take away the edges of a type from some starts. Both their ends
 * are that start. An ambiguous one is skipped, since the new edges report it already. */
static inline gk_row_kind gk_replacement_kind(const gk_type_entry *type, gk_end start,
                                              gk_action action) {
    if (start.matching == GK_BY_ONE) start.matching = GK_BY_ONE_OR_SKIP;
    gk_row_kind kind = {type, {start, start}, action};
    if (start.matching == GK_BY_ALL) kind.ends[1].matching = GK_BY_FIRST;
    return kind;
}

/* Feeds vertices or edges of one kind, whose ends have their keys. */
gk_status gk_feed_rows(gk_worker *worker, const gk_row_kind *kind, const gk_elements *rows,
                       gk_error *error);

typedef struct {
    gk_worker *worker; /* It may be changed at any time. */
    size_t count;
    gk_buf kinds; /* one for each run of rows */
    gk_buf rows;  /* the origin, the kind and the sizes of each */
    gk_buf bytes; /* the keys and the cells of each */
} gk_row_buffer;

void gk_row_buffer_init(gk_row_buffer *buffer, gk_worker *worker);
void gk_row_buffer_release(gk_row_buffer *buffer);

/* Adds a copy of a row to a buffer that is not full. A vertex's second key is empty. */
gk_status gk_row_buffer_append(gk_row_buffer *buffer, const gk_row_kind *kind, gk_origin origin,
                               const gk_bytes keys[static 2], gk_bytes cells, gk_error *error);

bool gk_row_buffer_is_full(const gk_row_buffer *buffer);

/* Feeds the rows to the builder. */
gk_status gk_row_buffer_flush(gk_row_buffer *buffer, gk_error *error);

/* Appends a row, and flushes the buffer if it is then full. */
gk_status gk_row_buffer_add(gk_row_buffer *buffer, const gk_row_kind *kind, gk_origin origin,
                            const gk_bytes keys[static 2], gk_bytes cells, gk_error *error);

#endif
