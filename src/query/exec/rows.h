/* A batch of at most GK_BATCH_ROWS rows, held by column.
 *
 * A batch has only the columns that its operator has made. Each of its rows stems from a row of its
 * parent, which is that operator's input, and has that row's values in all other columns. Those are
 * gathered when they are first asked for, so a column that is not read is never moved. */
#ifndef GK_QUERY_EXEC_ROWS_H
#define GK_QUERY_EXEC_ROWS_H

#include "query/exec/executor.h"

/* A column's key is its slot, or this one. A row's weight is how many equal rows it stands for, and
 * is 1 if there is no such column. Keys from 2^32 on are for properties that have been read. */
#define GK_WEIGHTS ((uint64_t)UINT32_MAX)

typedef uint16_t gk_pick;

typedef struct gk_rows {
    gk_executor *worker;
    gk_arena *arena; /* for its vectors */
    size_t count;
    struct gk_rows *parent; /* or NULL */
    const gk_pick *picks;   /* each row's number in the parent, ascending; or NULL */
    size_t first;           /* without picks, the rows are the parent's from this one on */
    bool is_unweighted;     /* The parent's weights do not count for it. */
    struct gk_row_column *columns;
} gk_rows;

static inline gk_rows gk_rows_root(gk_executor *worker, gk_arena *arena, size_t count) {
    return (gk_rows){worker, arena, .count = count};
}

static inline gk_rows gk_rows_slice(gk_rows *parent, gk_arena *arena, size_t first, size_t count) {
    return (gk_rows){parent->worker, arena, count, parent, .first = first};
}

/* Returns a new batch of some rows of a parent. It keeps `picks`. */
gk_rows *gk_rows_pick(gk_rows *parent, gk_arena *arena, const gk_pick *picks, size_t count);

/* Returns a new batch whose rows all stem from the parent's first. */
gk_rows *gk_rows_repeat(gk_rows *parent, gk_arena *arena, size_t count);

/* Returns a vector with room for `count` rows of a type, which may be GK_MIXED. */
gk_values *gk_values_new(gk_executor *worker, gk_arena *arena, size_t count, uint8_t type);

static inline gk_values *gk_rows_vector(const gk_rows *rows, uint8_t type) {
    return gk_values_new(rows->worker, rows->arena, rows->count, type);
}

/* Sets a row of a vector of the type GK_MIXED. What the value points to is not copied. */
static inline bool gk_values_put(gk_executor *worker, gk_arena *arena, gk_values *values,
                                 size_t row, const gk_value *value) {
    values->types[row] = (uint8_t)value->type;
    return gk_word_of(value, arena, &values->words[row]) || gk_eval_fail_memory(&worker->eval);
}

/* Returns a vector that has one value in all rows. */
gk_values *gk_rows_constant(const gk_rows *rows, const gk_value *value);

/* Returns the values that a batch's rows have in a vector of its parent. */
const gk_values *gk_rows_gather(const gk_rows *rows, const gk_values *of_parent);

/* Gives the batch a column. `values` may be NULL, after a failure. */
bool gk_rows_set(gk_rows *rows, uint64_t key, const gk_values *values);

/* Gives a column, or NULL if the batch lacks it or on failure. */
bool gk_rows_find(gk_rows *rows, uint64_t key, const gk_values **values);

/* Returns a slot's column, which is all nulls if nothing has set it. */
const gk_values *gk_rows_get(gk_rows *rows, size_t slot);

/* Gives the row of an ancestor that each row stems from. */
void gk_rows_trace(const gk_rows *rows, const gk_rows *ancestor, gk_pick *origins);

static inline uint64_t gk_weight_at(const gk_values *weights, size_t row) {
    return weights ? weights->words[row].bits : 1;
}

/* Copies some columns, a row at a time, to the slots of the scalar evaluator. Zero it to start. */
typedef struct gk_loaded_slot *gk_row_loader;

/* These add a slot, and all slots that an expression reads. `expr` may be NULL. */
bool gk_loader_add_slot(gk_row_loader *loader, gk_rows *rows, size_t slot);
bool gk_loader_add(gk_row_loader *loader, gk_rows *rows, const gk_expr *expr);

void gk_load_row(gk_executor *worker, gk_row_loader loader, size_t row);

#endif
