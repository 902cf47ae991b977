/* A set of rows of values, numbered in order of arrival. Each has room for its owner behind it. */
#ifndef GK_QUERY_EXEC_ROW_SET_H
#define GK_QUERY_EXEC_ROW_SET_H

#include "base/buf.h"
#include "value/type.h"

#define GK_NO_ROW SIZE_MAX

typedef struct {
    size_t width;
    size_t stride;
    size_t count;
    gk_buf rows;
    gk_arena arena;  /* for what they point to */
    uint64_t *table; /* open addressing: the high half of a hash, and a row's number plus one */
    size_t capacity;
} gk_row_set;

void gk_row_set_init(gk_row_set *set, size_t width, size_t extra, gk_budget *budget);

/* Empties it, but keeps its memory if that is little. */
void gk_row_set_clear(gk_row_set *set);
void gk_row_set_release(gk_row_set *set);

/* The number of the row that ties with this one, or GK_NO_ROW. */
size_t gk_row_set_find(const gk_row_set *set, const gk_value *row);

/* The same, but a copy is added if need be, with zeros behind it. GK_NO_ROW when out of memory. */
size_t gk_row_set_add(gk_row_set *set, const gk_value *row);

/* Valid until the next addition. */
static inline gk_value *gk_row_set_at(const gk_row_set *set, size_t number) {
    return (gk_value *)(void *)(set->rows.data + number * set->stride);
}

#endif
