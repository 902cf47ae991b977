#include "query/query.h"

#include "base/text.h"
#include "query/bind/binder.h"
#include "query/bind/cardinality.h"
#include "query/exec/eval_hooks.h"
#include "query/exec/in_set.h"
#include "query/exec/pipeline.h"
#include "query/parse/script.h"
#include "query/plan/explain.h"
#include "query/plan/planner.h"
#include "value/validate.h"

/* Records the line and column of an offset in the error, and puts them before its message with the
 * text that stands there. */
static void add_place(const gk_query *query, size_t offset, gk_error *error) {
    enum { SHOWN = 24 };
    const gk_error_place *origin = query->options.origin;
    gk_bytes text = query->text;
    size_t line = 1;
    size_t start = 0;
    for (size_t i = 0; i < offset; i++)
        if (text.data[i] == '\n') line++, start = i + 1;
    gk_bytes rest = gk_bytes_after(text, offset);
    const uint8_t *end = rest.size ? memchr(rest.data, '\n', rest.size) : NULL;
    if (end) rest.size = (size_t)(end - rest.data) - (end > rest.data && end[-1] == '\r');
    rest.size = gk_text_offset(rest, SHOWN);
    size_t column = gk_text_length((gk_bytes){text.data + start, offset - start}) + 1;
    if (origin) {
        if (rest.size) gk_error_prefix(error, "at %s: ", gk_quote(rest).text);
        gk_error_locate_column(error, origin->file, origin->line + line - 1,
                               column + (line == 1 ? origin->column - 1 : 0));
        return;
    }
    gk_error_set_place(error, NULL, line, column);
    gk_error_prefix(error, "line %zu, column %zu%s%s: ", line, column, rest.size ? ", at " : "",
                    rest.size ? gk_quote(rest).text : "");
}

/* Records how opening the query or pulling a row ended, and returns that. A failure gets its final
 * message, with its place in the text or the limit that it met. */
static gk_status set_outcome(gk_query *query, gk_status status) {
    gk_error *failure = &query->failure;
    const gk_expr *failed_expr = query->eval.failed_expr;
    bool is_of_text = status == GK_INVALID || status == GK_UNSUPPORTED || status == GK_READ_ONLY;
    if (status == GK_NO_MEMORY && query->budget.exceeded)
        gk_error_set(
            failure, status,
            "the query needs more than its limit of %zu MiB; narrow it, or raise options.memory",
            query->options.memory / GK_MIB);
    else if (status == GK_NO_MEMORY && query->budget.parent)
        gk_error_set(failure, GK_BUSY, GK_POOL_IS_EMPTY);
    else if (status == GK_NO_MEMORY)
        gk_error_set_memory(failure, NULL);
    else if (is_of_text || (status == GK_BAD_DATA && failed_expr))
        add_place(query, failed_expr ? failed_expr->offset : query->compiler.offset, failure);
    return query->outcome = status > GK_DONE ? failure->status : status;
}

static gk_query *new_query(gk_budget *pool, gk_bytes text, const gk_query_options *options) {
    gk_query *query = gk_alloc(NULL, 1, sizeof *query);
    if (!query) return NULL;
    if (options) query->options = *options;
    if (!query->options.memory) query->options.memory = 1024 * GK_MIB;
    query->text = text;
    query->budget.parent = pool;
    query->budget.limit = query->options.memory - query->options.memory / 4;
    query->arena.budget = query->variables.budget = query->names.budget = query->notes.budget =
        &query->budget;
    query->compiler.arena = &query->arena;
    gk_eval_init(&query->eval, &query->budget);
    query->eval.hooks = gk_query_eval_hooks();
    query->eval.error = &query->failure;
    query->eval.dates.overlap = GK_OVERLAP_EARLIER;
    if (!query->options.reproducible) clock_gettime(CLOCK_REALTIME, &query->eval.now);
    return query;
}

void gk_query_close(gk_query *query) {
    if (!query) return;
    gk_operators_release(query);
    gk_in_sets_release(query);
    gk_graph_release(&query->graph);
    gk_compiler_release(&query->compiler);
    gk_eval_release(&query->eval);
    gk_buf_release(&query->variables);
    gk_buf_release(&query->names);
    gk_buf_release(&query->notes);
    gk_arena_release(&query->arena);
    gk_free(query);
}

/* Returns why a parameter cannot be used, or NULL. */
static const char *parameter_fault(const gk_value *value, unsigned levels) {
    if (value->type != GK_LIST && value->type != GK_MAP)
        return value->type == GK_NULL ? NULL : gk_value_validate(value);
    const char *fault = levels ? NULL : "it is nested more than 200 deep";
    for (size_t i = 0; !fault && i < gk_item_count(value); i++)
        fault = value->type == GK_MAP && i % 2 == 0 && value->as.list.items[i].type != GK_STRING
                    ? "a key is not a string"
                    : parameter_fault(&value->as.list.items[i], levels - 1);
    return fault;
}

static bool take_parameters(gk_query *query) {
    gk_query_options *options = &query->options;
    gk_property *copies = gk_query_alloc(query, options->parameter_count, sizeof *copies);
    for (size_t i = 0; copies && i < options->parameter_count; i++) {
        const char *fault = parameter_fault(&options->parameters[i].value, GK_JSON_DEPTH);
        copies[i] = options->parameters[i];
        if (fault)
            return !gk_fail(&query->failure, GK_BAD_DATA, "the parameter %s cannot be used: %s%s",
                            gk_quote_name(copies[i].name).text, fault,
                            copies[i].value.type == GK_JSON
                                ? "; a string needs double quotes, which the shell must pass on"
                                : "");
        if (!gk_graph_copy_value(&query->eval, &copies[i].value)) return false;
    }
    options->parameters = copies;
    return copies != NULL;
}

static void compile(gk_query *query, gk_statement *statement) {
    if (!take_parameters(query) || !gk_bind_query(query, statement) || !gk_in_sets_init(query))
        return;
    query->columns = statement->columns;
    gk_plan(query, statement);
    if (query->explains) gk_explain(query);
    for (const gk_item *column = query->columns; column; column = column->next)
        gk_buf_add(&query->names, &column->name, sizeof column->name);
    if (query->names.failed) gk_query_fail_memory(query);
    query->row = gk_query_alloc(query, gk_item_list_length(query->columns), sizeof(gk_value));
    query->eval.slots = gk_query_alloc(query, gk_query_slot_count(query), sizeof(gk_value));
    query->versions = gk_query_alloc(query, gk_query_slot_count(query), sizeof(uint64_t));
}

gk_status gk_query_open_in(gk_budget *pool, gk_reader *reader, gk_bytes text,
                           const gk_query_options *options, gk_query **opened, gk_error *error) {
    gk_query *query = new_query(pool, text, options);
    *opened = NULL;
    if (!query) return gk_fail_memory(error, NULL);
    gk_graph_init(&query->graph, &query->eval, reader, query->options.memory / 4);
    gk_query_resume(query);
    gk_statement *statement = gk_parse_query(query);
    if (statement && !query->failure.status) compile(query, statement);
    gk_query_pause(query);
    gk_status status =
        set_outcome(query, query->failure.status || statement ? query->failure.status : GK_DONE);
    if (status > GK_DONE) *error = query->failure;
    if (status)
        gk_query_close(query);
    else
        *opened = query;
    return status;
}

gk_status gk_query_open(gk_reader *reader, const char *text, size_t size,
                        const gk_query_options *options, gk_query **opened, gk_error *error) {
    return gk_query_open_in(NULL, reader, (gk_bytes){(const uint8_t *)text, size}, options, opened,
                            error);
}

gk_status gk_query_parse_only(gk_bytes text, const gk_query_options *options, bool *never_empty,
                              gk_error *error) {
    gk_query *query = new_query(NULL, text, options);
    if (!query) return gk_fail_memory(error, NULL);
    const gk_statement *statement = gk_parse_query(query);
    gk_status status = set_outcome(query, query->failure.status);
    *never_empty = !status && statement && (query->explains || gk_is_never_empty(statement));
    if (status) *error = query->failure;
    gk_query_close(query);
    return status;
}

const char *const *gk_query_columns(const gk_query *query, size_t *count) {
    *count = GK_LENGTH(char *, &query->names);
    return GK_ITEMS(const char *, &query->names);
}

const char *const *gk_query_notes(const gk_query *query, size_t *count) {
    *count = GK_LENGTH(char *, &query->notes);
    return GK_ITEMS(const char *, &query->notes);
}

gk_status gk_query_next(gk_query *query, const gk_value **row, gk_error *error) {
    if (!query->outcome) {
        gk_query_resume(query);
        set_outcome(query, gk_pull(query, &query->plan, !query->started));
        gk_query_pause(query);
        query->started = true;
    }
    if (query->outcome > GK_DONE) *error = query->failure;
    gk_value *value = query->row;
    for (const gk_item *column = query->outcome ? NULL : query->columns; column;
         column = column->next)
        *value++ = query->eval.slots[column->slot];
    *row = query->row;
    return query->outcome;
}

gk_status gk_query_abort(gk_query *query, gk_error *error) {
    set_outcome(query, query->failure.status);
    *error = query->failure;
    return error->status;
}
