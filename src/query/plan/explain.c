#include "query/plan/explain.h"

#include <math.h>

#include "base/text.h"
#include "query/exec/pipeline.h"

enum { STEP, DETAIL, ROWS, COLUMNS };

static const char *const names[COLUMNS] = {"step", "detail", "estimated rows"};

typedef struct {
    gk_op op;
    gk_buf values;
    size_t next;
} explain_op;

/* Returns the text on one line, and without a character that has been cut in half. */
static gk_value tidy(gk_query *query, gk_bytes text) {
    char *line = gk_query_alloc(query, text.size + 1, 1);
    size_t size = 0;
    for (size_t i = 0; line && i < text.size; i++) {
        bool blank = text.data[i] <= ' ';
        if (!blank || (size && line[size - 1] != ' '))
            line[size++] = (char)(blank ? ' ' : text.data[i]);
    }
    return gk_value_from_text(gk_text_trim((gk_bytes){
        (const uint8_t *)line, gk_text_valid_prefix((gk_bytes){(const uint8_t *)line, size})}));
}

static void add_row(gk_query *query, gk_buf *values, int depth, const char *step, gk_bytes detail,
                    double rows) {
    const char *indented = gk_arena_format(&query->arena, "%*s%s", 2 * depth, "", step);
    gk_value row[COLUMNS] = {gk_string(indented ? indented : ""), tidy(query, detail)};
    if (rows >= 0) row[ROWS] = gk_int((int64_t)fmin(ceil(rows), 1e18));
    gk_buf_add(values, row, sizeof row);
}

/* Adds a row for each operator. The pipeline that one wraps is shown before it, and what it runs
 * for each row is indented below it. */
static void add_pipeline(gk_query *query, gk_buf *values, const gk_pipeline *pipeline, int depth) {
    for (const gk_op *op = pipeline->first; op; op = op->after) {
        if (op->wraps) add_pipeline(query, values, op->inner, depth);
        add_row(query, values, depth, op->kind->name, gk_bytes_of(op->detail ? op->detail : ""),
                op->rows);
        for (size_t i = 0; !op->wraps && i < op->inner_count; i++)
            add_pipeline(query, values, &op->inner[i], depth + 1);
    }
}

static gk_status next(gk_query *query, gk_op *op, bool first) {
    explain_op *own = (explain_op *)op;
    if (first) own->next = 0;
    if (own->next == GK_LENGTH(gk_value, &own->values)) return GK_DONE;
    for (size_t i = 0; i < COLUMNS; i++)
        query->eval.slots[i] = GK_ITEMS(gk_value, &own->values)[own->next++];
    return GK_OK;
}

static void release(gk_op *op) {
    gk_buf_release(&((explain_op *)op)->values);
}

void gk_explain(gk_query *query) {
    static const gk_op_kind kind = {"Explain", sizeof(explain_op), next, release};
    gk_pipeline plan = query->plan;
    query->plan = (gk_pipeline){0};
    query->columns = gk_query_alloc(query, COLUMNS, sizeof(gk_item));
    explain_op *op = gk_op_add(query, &query->plan, &kind);
    if (!op || !query->columns) return;
    for (size_t i = 0; i < COLUMNS; i++)
        query->columns[i] =
            (gk_item){i == ROWS ? NULL : &query->columns[i + 1], .name = names[i], .slot = i};
    op->values.budget = &query->budget;
    add_pipeline(query, &op->values, &plan, 0);
    for (const gk_subquery *subquery = query->subqueries; subquery; subquery = subquery->next) {
        add_row(query, &op->values, 0, "Subquery", subquery->expr->source, -1);
        add_pipeline(query, &op->values, &subquery->plan, 1);
    }
    /* The query may have fewer slots than there are columns here. */
    gk_buf_add_zeros(&query->variables, COLUMNS * sizeof(gk_variable));
    if (op->values.failed || query->arena.failed || query->variables.failed)
        gk_query_fail_memory(query);
}
