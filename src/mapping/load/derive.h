/* Runs a source's `let`, `each` and `where` on a batch, and gives the rows that its rules read.
 * Each worker has a deriver.
 *
 * Those rows come in batches too. The columns of the source are not copied: each row names its
 * parent. All the rows of one parent are in one batch if they fit. If not, they come twice: first
 * only to be checked, and then, if none was bad, to be stored.
 *
 * Every rule may copy every row, with the values that it shares with its parent. So a batch also
 * ends once those copies could take a megabyte, however long the values or many the rules. */
#ifndef GK_MAPPING_LOAD_DERIVE_H
#define GK_MAPPING_LOAD_DERIVE_H

#include "expr/eval/eval.h"
#include "mapping/load/source_schema.h"

typedef struct {
    const gk_source_schema *schema;
    const gk_batch *input;
    size_t count;
    const uint16_t *parents; /* each row's in the input; NULL if they are the same rows */
    const gk_field *derived; /* the steps' columns, which lie `capacity` apart */
    size_t capacity;
    bool only_checking;

    /* The rest is set only if the source has an `each`. */
    const uint32_t *elements;  /* each row's number among those of its parent */
    const uint64_t *lacking;   /* for each row, a bit for every `each` whose list is empty */
    const uint32_t *positions; /* for each row, that of its element in each list */
} gk_rows;

static inline size_t gk_row_parent(const gk_rows *rows, size_t row) {
    return rows->parents ? rows->parents[row] : row;
}

/* Returns a row's field in a column of the schema, or in that of a late key. */
gk_field gk_row_field(const gk_rows *rows, size_t column, size_t row);

/* Returns a column's fields, by row. The selected ones may have to be gathered in the arena, and
 * the result is NULL if that fails. */
const gk_field *gk_row_fields(const gk_rows *rows, size_t column, gk_selection selection,
                              gk_arena *arena);

typedef struct {
    void *context;
    /* It sets `bad` for the parent of each row that is bad. */
    gk_status (*visit)(void *context, const gk_rows *rows, bool *bad);
    /* If not NULL, it is told why a step failed for a row of the input. `column` may be NULL. */
    gk_status (*reject)(void *context, gk_row_id row_id, const char *column, const char *reason);
} gk_row_visitor;

typedef struct {
    const gk_source_schema *schema;
    gk_eval eval;
    gk_arena schema_space;
    gk_arena batch_space;
    gk_field *current;       /* the steps' columns in the row that is being made */
    bool bad[GK_BATCH_ROWS]; /* by row of the input, after gk_derive */
} gk_deriver;

/* It must not move afterwards. */
void gk_deriver_init(gk_deriver *deriver, gk_budget *budget);
void gk_deriver_release(gk_deriver *deriver);

/* Readies the deriver for batches with a schema. Failures go to `error` from then on. */
gk_status gk_deriver_start(gk_deriver *deriver, const gk_source_schema *schema, gk_error *error);

gk_status gk_derive(gk_deriver *deriver, const gk_batch *input, const gk_row_visitor *visitor);

#endif
