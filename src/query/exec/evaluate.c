#include "query/exec/evaluate.h"

#include "expr/eval/call.h"
#include "query/exec/in_set.h"
#include "query/exec/kernels.h"
#include "query/exec/properties.h"
#include "query/exec/subquery.h"

enum { MOST_ARGUMENTS = 32, MEMO_SIZE = 256, KNOWN_RESULTS = 4096 };

static const gk_values *evaluate(gk_rows *rows, const gk_expr *expr);

static const gk_values *evaluate_once(const gk_rows *rows, const gk_expr *expr) {
    gk_value value;
    return gk_evaluate(&rows->worker->eval, expr, &value) ? gk_rows_constant(rows, &value) : NULL;
}

/* A copy of a node, whose first arguments are literals that take the rows of vectors in turn. */
typedef struct {
    gk_expr node;
    const gk_expr *original;
    size_t count;
    const gk_values *vectors[MOST_ARGUMENTS]; /* NULL for an argument that the node lacks */
    gk_row_loader loader;                     /* for its other arguments */
} application;

/* Returns the one vector that the node's value depends on, or NULL. */
static const gk_values *only_input(const application *own) {
    const gk_values *input = NULL;
    if (own->count < own->node.count) return NULL;
    for (size_t i = 0; i < own->count; i++) {
        if (!own->vectors[i] || own->vectors[i]->is_constant) continue;
        if (input) return NULL;
        input = own->vectors[i];
    }
    return input;
}

/* Returns an earlier row that has the same value, or else the row itself. The strings of a chunk's
 * dictionary share their bytes, so a function is called once for each of its entries. */
static size_t recall(gk_pick *memo, const gk_values *input, size_t row) {
    gk_type type = gk_type_at(input, row);
    gk_word word = input->words[row];
    uint64_t key = type == GK_STRING ? (uintptr_t)word.text->data : word.bits;
    gk_pick *place = &memo[gk_u64_map_hash(key) % MEMO_SIZE];
    gk_word known = input->words[*place];
    if (gk_type_at(input, *place) == type &&
        (type == GK_STRING
             ? known.text->data == word.text->data && known.text->size == word.text->size
             : known.bits == word.bits))
        return *place;
    return *place = (gk_pick)row;
}

/* What a node has made of an int or a date. Such columns often have few values, though too many for
 * one batch to repeat them. */
typedef struct gk_known_result {
    const gk_expr *node;
    gk_word input;
    gk_word output;
    uint8_t input_type;
    uint8_t output_type;
} known_result;

/* Returns the worker's table of results, if the node can use it and has been called often enough.
 */
static known_result *results_for(gk_rows *rows, const application *own, const gk_values *input) {
    gk_executor *worker = rows->worker;
    size_t variables = 0;
    if (!input || !gk_is_integral_word(input->type)) return NULL;
    for (size_t i = 0; i < own->count; i++)
        variables += !gk_is_constant(own->original->arguments[i]);
    if (variables != 1) return NULL;
    worker->calls += rows->count;
    if (!worker->results && worker->calls > 4 * KNOWN_RESULTS)
        worker->results = gk_alloc(worker->budget, KNOWN_RESULTS, sizeof(known_result));
    return worker->results;
}

static bool apply_to_row(gk_rows *rows, application *own, size_t row, gk_values *out) {
    gk_executor *worker = rows->worker;
    gk_value value;
    for (size_t i = 0; i < own->count; i++)
        if (own->vectors[i]) gk_values_get(own->vectors[i], row, &own->node.arguments[i]->value);
    if (own->loader) gk_load_row(worker, own->loader, row);
    return gk_eval_tick(&worker->eval) && gk_evaluate(&worker->eval, &own->node, &value) &&
           gk_values_put(worker, rows->arena, out, row, &value);
}

static bool apply_to_words(gk_rows *rows, application *own, const gk_values *input,
                           known_result *results, gk_values *out) {
    const gk_expr *node = own->original;
    size_t start = gk_u64_map_hash((uintptr_t)node);
    for (size_t row = 0; row < rows->count; row++) {
        gk_word word = input->words[row];
        known_result *known = &results[(start + word.bits) % KNOWN_RESULTS];
        if (known->node == node && known->input.bits == word.bits &&
            known->input_type == input->type) {
            out->types[row] = known->output_type;
            out->words[row] = known->output;
        } else if (!apply_to_row(rows, own, row, out)) {
            return false;
        } else if (gk_is_held_in_word(out->types[row])) {
            *known = (known_result){node, word, out->words[row], input->type, out->types[row]};
        }
    }
    return true;
}

static const gk_values *apply_to_rows(gk_rows *rows, application *own) {
    const gk_values *input = only_input(own);
    known_result *results = results_for(rows, own, input);
    gk_pick memo[MEMO_SIZE] = {0};
    gk_values *out = gk_rows_vector(rows, GK_MIXED);
    if (!out || (input && results && !apply_to_words(rows, own, input, results, out))) return NULL;
    for (size_t row = 0; !results && row < rows->count; row++) {
        size_t same = input ? recall(memo, input, row) : row;
        if (same == row && !apply_to_row(rows, own, row, out)) return NULL;
        out->types[row] = out->types[same];
        out->words[row] = out->words[same];
    }
    return gk_values_settle(out, rows->count);
}

/* Applies a node to vectors of its first `count` arguments. `known` has some of those already. */
static const gk_values *apply(gk_rows *rows, const gk_expr *expr, size_t count,
                              const gk_values *const *known, size_t known_count) {
    application own = {*expr, expr, .count = count};
    gk_expr *literals = gk_executor_take(rows->worker, rows->arena, count, sizeof *literals);
    own.node.arguments =
        gk_executor_take(rows->worker, rows->arena, expr->count, sizeof(gk_expr *));
    if (!literals || !own.node.arguments) return NULL;
    for (size_t i = 0; i < expr->count; i++) {
        gk_expr *argument = own.node.arguments[i] = expr->arguments[i];
        if (!argument) continue;
        if (i >= count && !gk_loader_add(&own.loader, rows, argument)) return NULL;
        if (i >= count) continue;
        if (!(own.vectors[i] = i < known_count ? known[i] : evaluate(rows, argument))) return NULL;
        literals[i] = (gk_expr){.kind = GK_EXPR_LITERAL};
        own.node.arguments[i] = &literals[i];
    }
    const gk_values *out = apply_to_rows(rows, &own);
    if (rows->worker->eval.failed_expr == &own.node) rows->worker->eval.failed_expr = expr;
    return out;
}

static const gk_values *evaluate_by_row(gk_rows *rows, const gk_expr *expr) {
    gk_executor *worker = rows->worker;
    gk_row_loader loader = NULL;
    gk_values *out = gk_rows_vector(rows, GK_MIXED);
    if (!out || !gk_loader_add(&loader, rows, expr)) return NULL;
    for (size_t row = 0; row < rows->count; row++) {
        gk_value value;
        gk_arena mark = worker->eval.arena;
        gk_load_row(worker, loader, row);
        if (!gk_eval_tick(&worker->eval) || !gk_evaluate(&worker->eval, expr, &value) ||
            !gk_values_put(worker, rows->arena, out, row, &value))
            return NULL;
        if (gk_is_held_in_word(value.type)) gk_arena_rewind(&worker->eval.arena, &mark);
    }
    return gk_values_settle(out, rows->count);
}

/* Returns GK_VERTEX or GK_EDGE if each row is that or null, and otherwise GK_NULL. */
static gk_type kind_of_elements(const gk_values *values, size_t count) {
    gk_type kind = values->type == GK_MIXED ? GK_NULL : values->type;
    for (size_t i = 0; values->type == GK_MIXED && i < count; i++) {
        if (kind && values->types[i] && values->types[i] != kind) return GK_NULL;
        if (values->types[i]) kind = values->types[i];
    }
    return gk_type_is_element(kind) ? kind : GK_NULL;
}

/* A variable's property becomes a column of the batch, so that later operators find it there. */
static const gk_values *evaluate_property(gk_rows *rows, const gk_expr *expr) {
    const gk_expr *owner = expr->arguments[0];
    const gk_property_name *field = expr->annotation;
    uint64_t key = owner->slot | (uint64_t)(field->caches[0] + 1) << 32;
    const gk_values *values = NULL;
    if (owner->kind == GK_EXPR_VARIABLE && (!gk_rows_find(rows, key, &values) || values))
        return values;
    const gk_values *owners = evaluate(rows, owner);
    if (!owners) return NULL;
    if (owners->type == GK_MAP) return gk_look_up_vector(rows, owners, gk_value_text(&expr->value));
    gk_type kind = kind_of_elements(owners, rows->count);
    if (!kind || field->strict_errors[kind == GK_EDGE]) return apply(rows, expr, 1, &owners, 1);
    values = gk_read_property(rows, owners, kind, field);
    return owner->kind != GK_EXPR_VARIABLE || gk_rows_set(rows, key, values) ? values : NULL;
}

static const gk_values *evaluate_labels(gk_rows *rows, const gk_expr *expr) {
    gk_graph *graph = &rows->worker->graph;
    const gk_values *owners = evaluate(rows, expr->arguments[0]);
    if (!owners || owners->type != GK_VERTEX)
        return owners ? apply(rows, expr, 1, &owners, 1) : NULL;
    gk_values *out = gk_rows_vector(rows, GK_BOOL);
    const gk_key_space *space = NULL;
    gk_truth of_space = GK_UNKNOWN;
    for (size_t i = 0; out && i < rows->count; i++) {
        gk_id vertex = owners->words[i].bits;
        if (!space || vertex - space->first >= space->count) {
            space = gk_schema_key_space_of(graph->schema, vertex);
            of_space = gk_labels_of_space(graph, expr->arguments[1], space);
        }
        bool holds = of_space == GK_TRUE;
        if (of_space == GK_UNKNOWN &&
            !gk_labels_of_vertex(graph, expr->arguments[1], vertex, &holds))
            return NULL;
        out->words[i].bits = holds;
    }
    return out;
}

static bool evaluate_truths(gk_rows *rows, const gk_expr *expr, uint8_t *truths) {
    const gk_values *values = evaluate(rows, expr);
    return values && gk_truths_of(rows, values, truths);
}

/* Returns the rows whose truth is `wanted` or, with `unless`, is not. */
static gk_rows *rows_with(gk_rows *rows, const uint8_t *truths, gk_truth wanted, bool unless) {
    gk_pick *picks = gk_executor_take(rows->worker, rows->arena, rows->count, sizeof *picks);
    size_t count = 0;
    for (size_t i = 0; picks && i < rows->count; i++) {
        picks[count] = (gk_pick)i;
        count += (truths[i] == wanted) != unless;
    }
    return picks ? gk_rows_pick(rows, rows->arena, picks, count) : NULL;
}

/* The right side of AND and OR sees only the rows that the left side has not decided. */
static const gk_values *evaluate_logic(gk_rows *rows, const gk_expr *expr) {
    uint8_t *left = gk_executor_take(rows->worker, rows->arena, 2, rows->count);
    if (!left || !evaluate_truths(rows, expr->arguments[0], left)) return NULL;
    uint8_t *right = left + rows->count;
    if (expr->kind == GK_EXPR_NOT) {
        for (size_t i = 0; i < rows->count; i++)
            left[i] = left[i] == GK_UNKNOWN ? GK_UNKNOWN : !left[i];
        return gk_vector_of_truths(rows, left);
    }
    gk_truth decisive = expr->kind == GK_EXPR_OR;
    gk_rows *open = rows_with(rows, left, decisive, true);
    if (!open || (open->count && !evaluate_truths(open, expr->arguments[1], right))) return NULL;
    for (size_t i = 0; i < open->count; i++)
        if (right[i] != !decisive) left[open->picks[i]] = right[i];
    return gk_vector_of_truths(rows, left);
}

/* Copies the values of some rows to their places in a vector of an ancestor. */
static bool scatter(gk_rows *some, const gk_values *values, const gk_rows *all, gk_values *out) {
    gk_pick places[GK_BATCH_ROWS];
    gk_rows_trace(some, all, places);
    for (size_t i = 0; values && i < some->count; i++) {
        out->types[places[i]] = (uint8_t)gk_type_at(values, i);
        out->words[places[i]] = values->words[i];
    }
    return values != NULL;
}

static const gk_values *evaluate_when(gk_rows *rows, const gk_expr *test,
                                      const gk_values *subject) {
    bool is_short = gk_expr_is_short_test(test);
    if (is_short && test->kind != GK_EXPR_COMPARE) return apply(rows, test, 1, &subject, 1);
    const gk_values *values = evaluate(rows, is_short ? test->arguments[2] : test);
    gk_comparison comparison =
        is_short ? (gk_comparison)test->arguments[1]->value.as.integer : GK_EQUAL;
    return values && subject ? gk_compare_vectors(rows, comparison, subject, values) : values;
}

/* Each test sees the rows that no earlier one has taken, and each result only those of its test. */
static const gk_values *evaluate_case(gk_rows *rows, const gk_expr *expr) {
    const gk_values *subject = expr->arguments[0] ? evaluate(rows, expr->arguments[0]) : NULL;
    gk_values *out = gk_rows_vector(rows, GK_MIXED);
    uint8_t *truths = gk_executor_take(rows->worker, rows->arena, rows->count, 1);
    gk_rows *open = rows;
    if (!out || !truths || (expr->arguments[0] && !subject)) return NULL;
    for (size_t i = 1; open->count && i + 1 < expr->count; i += 2) {
        const gk_values *test = evaluate_when(open, expr->arguments[i], subject);
        if (!test || !gk_truths_of(open, test, truths)) return NULL;
        gk_rows *taken = rows_with(open, truths, GK_TRUE, false);
        if (taken && !taken->count) continue;
        if (!taken || !scatter(taken, evaluate(taken, gk_case_result(expr, i)), rows, out) ||
            !(open = rows_with(open, truths, GK_TRUE, true)) ||
            (subject && open->count && !(subject = gk_rows_gather(open, subject))))
            return NULL;
    }
    const gk_expr *otherwise = expr->arguments[expr->count - 1];
    if (open->count &&
        !scatter(open,
                 otherwise ? evaluate(open, otherwise) : gk_rows_constant(open, &(gk_value){0}),
                 rows, out))
        return NULL;
    return gk_values_settle(out, rows->count);
}

static const gk_values *evaluate_coalesce(gk_rows *rows, const gk_expr *expr) {
    gk_values *out = gk_rows_vector(rows, GK_MIXED);
    uint8_t *lacks = gk_executor_take(rows->worker, rows->arena, rows->count, 1);
    gk_rows *open = rows;
    if (!out || !lacks) return NULL;
    for (size_t i = 0; open->count && i < expr->count; i++) {
        const gk_values *values = evaluate(open, expr->arguments[i]);
        if (!values || !scatter(open, values, rows, out)) return NULL;
        for (size_t row = 0; row < open->count; row++)
            lacks[row] = gk_type_at(values, row) == GK_NULL;
        if (!(open = rows_with(open, lacks, GK_TRUE, false))) return NULL;
    }
    return gk_values_settle(out, rows->count);
}

static const gk_values *evaluate_is_null(gk_rows *rows, const gk_expr *expr) {
    const gk_values *values = evaluate(rows, expr->arguments[0]);
    gk_values *out = values ? gk_rows_vector(rows, GK_BOOL) : NULL;
    for (size_t i = 0; out && i < rows->count; i++)
        out->words[i].bits = gk_type_at(values, i) == GK_NULL;
    return out;
}

static const gk_values *evaluate_binary(gk_rows *rows, const gk_expr *expr) {
    const gk_values *sides[2] = {evaluate(rows, expr->arguments[0])};
    if (!sides[0] || !(sides[1] = evaluate(rows, expr->arguments[expr->count - 1]))) return NULL;
    if (expr->kind == GK_EXPR_COMPARE)
        return gk_compare_vectors(rows, (gk_comparison)expr->arguments[1]->value.as.integer,
                                  sides[0], sides[1]);
    if (expr->kind < GK_EXPR_MATCHES) return gk_test_texts(rows, expr->kind, sides[0], sides[1]);
    if (gk_are_numbers(sides[0], sides[1]) && !expr->value.type)
        return gk_calculate_vectors(rows, expr->kind, sides[0], sides[1]);
    return apply(rows, expr, 2, sides, 2);
}

static const gk_values *evaluate_type(gk_rows *rows, const gk_expr *expr) {
    const gk_values *edges = evaluate(rows, expr->arguments[0]);
    if (!edges) return NULL;
    return edges->type == GK_EDGE ? gk_types_of_edges(rows, edges)
                                  : apply(rows, expr, 1, &edges, 1);
}

static const gk_values *evaluate_in_set(gk_rows *rows, const gk_expr *expr) {
    const gk_expr *list = expr->arguments[1];
    bool is_constant = gk_is_constant(list);
    const gk_values *sides[2] = {evaluate(rows, expr->arguments[0])};
    if (!sides[0]) return NULL;
    if (!is_constant && list->kind != GK_EXPR_VARIABLE) return apply(rows, expr, 1, sides, 1);
    gk_value constant;
    if (is_constant && !gk_in_set_list(rows->worker, expr, &constant)) return NULL;
    if (!(sides[1] = is_constant ? gk_rows_constant(rows, &constant) : evaluate(rows, list)))
        return NULL;
    uint8_t truths[GK_BATCH_ROWS];
    gk_status status = gk_in_set_search(rows, expr, sides[0], sides[1], truths);
    if (status == GK_DONE) return apply(rows, expr, 1 + is_constant, sides, 1 + is_constant);
    return status ? NULL : gk_vector_of_truths(rows, truths);
}

/* Returns how many of a node's first arguments it is sure to evaluate, or may without harm. */
static size_t eager_arguments(const gk_expr *expr) {
    if (gk_expr_is_loop(expr)) return 1;
    return gk_min(expr->count, MOST_ARGUMENTS);
}

static const gk_values *evaluate(gk_rows *rows, const gk_expr *expr) {
    gk_expr_kind kind = expr->kind;
    if (kind == GK_EXPR_VARIABLE) return gk_rows_get(rows, expr->slot);
    /* The kernels read vertices and edges from the store, where virtual ones are not. */
    if (rows->count == 1 || rows->worker->query->prepared->has_virtual)
        return evaluate_by_row(rows, expr);
    if (gk_is_constant(expr)) return evaluate_once(rows, expr);
    if (kind == GK_EXPR_PROPERTY && expr->annotation) return evaluate_property(rows, expr);
    if (kind == GK_EXPR_LABELS) return evaluate_labels(rows, expr);
    if (kind == GK_EXPR_SUBQUERY) return gk_run_subquery(rows, expr->annotation);
    if (kind == GK_EXPR_NOT || kind == GK_EXPR_AND || kind == GK_EXPR_OR)
        return evaluate_logic(rows, expr);
    if (kind == GK_EXPR_IN_SET) return evaluate_in_set(rows, expr);
    if (gk_is_call_of(expr, "type")) return evaluate_type(rows, expr);
    if (kind == GK_EXPR_CASE) return evaluate_case(rows, expr);
    if (kind == GK_EXPR_IS_NULL) return evaluate_is_null(rows, expr);
    if (kind == GK_EXPR_CALL && !expr->function->run) return evaluate_coalesce(rows, expr);
    if ((kind == GK_EXPR_COMPARE && expr->count == 3) ||
        (kind >= GK_EXPR_STARTS_WITH && kind <= GK_EXPR_POWER && kind != GK_EXPR_MATCHES))
        return evaluate_binary(rows, expr);
    return apply(rows, expr, eager_arguments(expr), NULL, 0);
}

const gk_values *gk_evaluate_rows(gk_rows *rows, const gk_expr *expr) {
    gk_executor *worker = rows->worker;
    const gk_values *values = evaluate(rows, expr);
    gk_status status = worker->failure.status;
    if (values || rows->count == 1 || (status != GK_BAD_DATA && status != GK_INVALID))
        return values;
    gk_eval_recover(&worker->eval);
    return evaluate_by_row(rows, expr);
}

gk_rows *gk_select_rows(gk_rows *rows, const gk_expr *test) {
    const gk_values *values = gk_evaluate_rows(rows, test);
    uint8_t truths[GK_BATCH_ROWS];
    if (!values || (values->type != GK_BOOL && !gk_truths_of(rows, values, truths)))
        return gk_executor_fail_in(rows->worker, test), NULL;
    gk_pick *restrict picks =
        gk_executor_take(rows->worker, rows->arena, rows->count, sizeof *picks);
    if (!picks) return NULL;
    const gk_word *holds = values->words;
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t i = 0, end = rows->count; i < end; i++) {
        picks[count] = (gk_pick)i;
        count += holds[i].bits;
    }
    return count == rows->count ? rows : gk_rows_pick(rows, rows->arena, picks, count);
}
