/* A column group is some consecutive vertices or edges, held by column and not encoded. It has a
 * column for each name and type among their cells. The encoder and the statistics take a group, and
 * a grouper makes one from rows of cells. */
#ifndef GK_STORE_ENCODING_COLUMN_GROUP_H
#define GK_STORE_ENCODING_COLUMN_GROUP_H

#include "base/arena.h"
#include "value/cell.h"

/* Values of one type. Labels have neither array. */
typedef struct {
    gk_type_code code;
    size_t count;
    const uint64_t *words;              /* if gk_type_code_is_word */
    const gk_bytes *payloads;           /* for any other type, with GK_SLACK */
    const struct gk_coded_texts *coded; /* where most of those may have come from, or NULL */
} gk_array;

/* Returns the size of an array's payloads. */
size_t gk_array_bytes(const gk_array *values);

typedef struct {
    uint16_t name;
    const uint16_t *rows; /* the row of each value, ascending; NULL if every row has one */
    gk_array values;
} gk_group_column;

typedef struct {
    size_t row_count;
    const gk_group_column *columns; /* properties by name and then code, and then labels by name */
    size_t column_count;
} gk_column_group;

/* Returns a number of 25 bits that sorts as the columns do. */
static inline uint32_t gk_column_order(uint16_t name, gk_type_code code) {
    return (uint32_t)(code == GK_LABEL) << 24 | (uint32_t)name << 8 | code;
}

static inline size_t gk_group_row(const gk_group_column *column, size_t index) {
    return column->rows ? column->rows[index] : index;
}

/* Returns how many of a column's values belong to the rows before `row`. */
size_t gk_group_rank(const gk_group_column *column, size_t row);

/* A weight is about the size of some cells: their payloads, and so much for each. */
enum { GK_CELL_WEIGHT = 6 };

size_t gk_column_group_weight(const gk_column_group *group);

/* Appends the cells of one row. */
void gk_column_group_add_row(const gk_column_group *group, size_t row, gk_buf *cells);

/* Turns a group back into rows of cells, which lie in the arena and have GK_SLACK. The arrays
 * `properties` and `labels` renumber the names, unless they are NULL. Returns NULL if the arena
 * fails. */
gk_bytes *gk_column_group_rows(const gk_column_group *group, const uint16_t *properties,
                               const uint16_t *labels, gk_arena *arena);

/* A grouper holds the buffers that one worker reuses for each group. */
typedef struct {
    gk_buf cursors; /* for each row, the address of its next cell */
    gk_buf tags;    /* for each row, the name and code of that cell */
    gk_buf columns;
    gk_buf rows; /* This and the next two hold the arrays of all columns, back to back. */
    gk_buf words;
    gk_buf payloads;
} gk_column_grouper;

void gk_column_grouper_init(gk_column_grouper *grouper, gk_budget *budget);
void gk_column_grouper_release(gk_column_grouper *grouper);

/* Makes a group of up to GK_CHUNK_ROWS rows. Each row's cells must be in the order of a group's
 * columns, and have GK_SLACK. The group points into them, and lasts until the next call. */
gk_status gk_column_group_make(gk_column_grouper *grouper, const gk_bytes *rows, size_t count,
                               gk_column_group *group, gk_error *error);

#endif
