/* The types of an Arrow table's columns. A type that cannot be read is a fault only if its column
 * is used, so each is parsed by itself. */
#ifndef GK_SOURCE_ARROW_COLUMNS_H
#define GK_SOURCE_ARROW_COLUMNS_H

#include "batch/arrow_type.h"

/* pandas writes no column for an index of evenly spaced ints, but only this, in the metadata. */
typedef struct {
    const char *name; /* NULL if there is no such index, or if it has no name */
    int64_t start;
    int64_t step;
    uint64_t rows;
} gk_range_index;

/* Zero it and set the arena's budget to start. */
typedef struct {
    gk_arena arena;
    gk_zone_cache zones;
    size_t count;
    gk_arrow_type *types;
    const char **faults; /* for each column: why it cannot be read, or NULL */
    gk_range_index index;
} gk_arrow_columns;

/* The schema must outlive the columns. `name` is the table's, for messages. */
gk_status gk_arrow_columns_parse(gk_arrow_columns *columns, const struct ArrowSchema *schema,
                                 const char *name, gk_error *error);
void gk_arrow_columns_release(gk_arrow_columns *columns);

/* A record batch of some of the columns. */
typedef struct {
    gk_arrow_type type;
    gk_arrow_type wire_type;
    uint32_t *children; /* for each column: its number in the batch, or GK_NO_COLUMN */
} gk_arrow_projection;

/* Picks the columns that are wanted and can be read. With NULL, all are wanted. The projection lies
 * in the columns' arena, and the result is false if that fails. */
bool gk_arrow_columns_project(gk_arrow_columns *columns, const bool *wanted,
                              gk_arrow_projection *projection);

#endif
