#include "query/query.h"

#include "base/text.h"
#include "query/exec/lifetime.h"
#include "query/exec/pipeline.h"
#include "store/scan/reader.h"
#include "value/validate.h"

/* Records how starting the query or pulling a batch ended, and returns that. A failure gets its
 * final message, with its place in the text or the limit that it met. */
static gk_status set_outcome(gk_query *query, gk_status status) {
    gk_error *failure = &query->main.failure;
    const gk_expr *failed = query->main.eval.failed_expr;
    if (status == GK_NO_MEMORY && !query->has_filled_disk)
        gk_name_memory_limit(&query->budget, &query->options, failure);
    else if (failed && (status == GK_INVALID || status == GK_UNSUPPORTED || status == GK_BAD_DATA))
        gk_prepared_locate(query->prepared, failed->offset, failure);
    return query->outcome = status > GK_DONE ? failure->status : status;
}

gk_status gk_query_abort(gk_query *query, gk_error *error) {
    set_outcome(query, query->main.failure.status);
    *error = query->main.failure;
    return error->status;
}

void gk_query_close(gk_query *query) {
    if (!query) return;
    gk_run_release(query);
    gk_prepared_close(query->prepared);
    gk_free(query);
}

/* Returns why a parameter cannot be used, or NULL. */
static const char *parameter_fault(const gk_value *value, unsigned levels) {
    if (gk_type_is_element(value->type) || value->type == GK_PATH)
        return "it cannot hold a vertex, an edge or a path; give a key or a property";
    if (value->type != GK_LIST && value->type != GK_MAP)
        return value->type == GK_NULL ? NULL : gk_value_validate(value);
    const char *fault = levels ? NULL : "it is nested more than 200 deep";
    for (size_t i = 0; !fault && i < gk_item_count(value); i++)
        fault = value->type == GK_MAP && i % 2 == 0 && value->as.list.items[i].type != GK_STRING
                    ? "a key is not a string"
                    : parameter_fault(&value->as.list.items[i], levels - 1);
    return fault;
}

/* Replaces the caller's parameters with checked copies, in which any JSON is parsed. */
static bool copy_parameters(gk_query *query) {
    gk_query_options *options = &query->options;
    gk_property *copies = gk_run_alloc(query, options->parameter_count, sizeof *copies);
    for (size_t i = 0; copies && i < options->parameter_count; i++) {
        const char *fault = parameter_fault(&options->parameters[i].value, GK_JSON_DEPTH);
        copies[i] = options->parameters[i];
        if (fault)
            return !gk_fail(&query->main.failure, GK_BAD_DATA,
                            "the parameter %s cannot be used: %s%s",
                            gk_quote_name(copies[i].name).text, fault,
                            copies[i].value.type == GK_JSON
                                ? "; a string needs double quotes, which the shell must pass on"
                                : "");
        if (!gk_graph_copy_value(&query->main.eval, &copies[i].value)) return false;
    }
    options->parameters = copies;
    return copies != NULL;
}

/* Makes a query that has its options and parameters, but no plan yet. */
static gk_status new_query(gk_budget *pool, gk_reader *reader, const gk_query_options *options,
                           gk_query **made, gk_error *error) {
    gk_query *query = *made = gk_alloc(NULL, 1, sizeof *query);
    if (!query) return gk_fail_memory(error, NULL);
    query->options = gk_query_options_of(options);
    gk_stopwatch_resume(&query->stopwatch);
    gk_run_init(query, reader, pool);
    return copy_parameters(query) ? GK_OK : gk_query_abort(query, error);
}

static gk_compilation compilation_of(gk_query *query, gk_bytes text) {
    return (gk_compilation){query->main.graph.reader, text, .options = &query->options,
                            .pool = query->budget.parent, .stopwatch = &query->stopwatch};
}

static bool bind_parameters(gk_query *query) {
    const gk_prepared *prepared = query->prepared;
    gk_executor *main = &query->main;
    query->parameters = gk_run_alloc(query, gk_parameter_count(prepared), sizeof(gk_value));
    for (size_t i = 0; query->parameters && i < gk_parameter_count(prepared); i++) {
        const gk_expr *use = gk_parameter_at(prepared, i)->first_use;
        const gk_value *value = gk_parameter_value(&query->options, use->name);
        if (value) {
            query->parameters[i] = *value;
            continue;
        }
        gk_error_set(&main->failure, GK_INVALID, "the parameter %s has been given no value",
                     gk_quote_name(use->name).text);
        main->failure.code = GK_CODE_MISSING_PARAMETER;
        return !gk_executor_fail_in(main, use);
    }
    return query->parameters != NULL;
}

/* Readies a query that has its plan for the first row. If that or an earlier step has failed, it
 * closes the query. */
static gk_status start(gk_query **opened, gk_status status, gk_error *error) {
    gk_query *query = *opened;
    if (!status) {
        query->width = GK_LENGTH(char *, &query->prepared->names);
        query->row = gk_run_alloc(query, query->width, sizeof(gk_value));
        query->columns = gk_run_alloc(query, query->width, sizeof(gk_values *));
        /* A query that has ended before its start needs no parameters. */
        if (!query->row || !query->columns || (!query->outcome && !bind_parameters(query)) ||
            !gk_run_start(query))
            status = gk_query_abort(query, error);
        query->base = query->main.eval.arena;
        gk_stopwatch_pause(&query->stopwatch);
    }
    if (status) gk_query_close(query), *opened = NULL;
    return status;
}

gk_status gk_query_open_in(const gk_query_host *host, gk_reader *reader, gk_bytes text,
                           const gk_query_options *options, gk_query **query, gk_error *error) {
    gk_status status = new_query(host->pool, reader, options, query, error);
    if (!status) {
        gk_compilation job = compilation_of(*query, text);
        (*query)->spare_threads = host->spare_threads;
        job.keeps_columns = host->keeps_columns;
        status = host->plans ? gk_plan_cache_compile(host->plans, &job, &(*query)->prepared, error)
                             : gk_compile(&job, &(*query)->prepared, error);
    }
    if (!status && host->keeps_columns && (*query)->prepared->mode == GK_EXPLAIN)
        (*query)->outcome = GK_DONE;
    return start(query, status, error);
}

gk_status gk_query_open(gk_reader *reader, const char *text, size_t size,
                        const gk_query_options *options, gk_query **query, gk_error *error) {
    return gk_query_open_in(&(gk_query_host){0}, reader, (gk_bytes){(const uint8_t *)text, size},
                            options, query, error);
}

gk_status gk_query_prepare(gk_reader *reader, const char *text, size_t size,
                           const gk_query_options *options, gk_prepared **prepared,
                           gk_error *error) {
    gk_query *query;
    gk_status status = new_query(NULL, reader, options, &query, error);
    *prepared = NULL;
    if (!status) {
        gk_compilation job = compilation_of(query, (gk_bytes){(const uint8_t *)text, size});
        job.copies_text = true;
        status = gk_compile(&job, prepared, error);
    }
    gk_query_close(query);
    return status;
}

gk_status gk_query_run(gk_reader *reader, gk_prepared *prepared, const gk_query_options *options,
                       gk_query **query, gk_error *error) {
    *query = NULL;
    if (reader->store != prepared->store)
        return gk_fail(error, GK_INVALID,
                       "the query was prepared for another store; prepare it for this one");
    gk_status status = new_query(NULL, reader, options, query, error);
    if (!status) (*query)->prepared = gk_prepared_retain(prepared);
    return start(query, status, error);
}

const char *const *gk_query_columns(const gk_query *query, size_t *count) {
    *count = query->width;
    return GK_ITEMS(const char *, &query->prepared->names);
}

const char *const *gk_query_notes(const gk_query *query, size_t *count) {
    *count = GK_LENGTH(char *, &query->prepared->notes);
    return GK_ITEMS(const char *, &query->prepared->notes);
}

static gk_status pull_batch(gk_query *query) {
    gk_rows *rows;
    gk_status status =
        gk_pull(&query->main, &query->prepared->plan, query->count ? NULL : query->root, &rows);
    const gk_values **values = query->columns;
    for (const gk_item *column = query->prepared->columns; !status && column; column = column->next)
        if (!(*values++ = gk_rows_get(rows, column->slot))) status = query->main.failure.status;
    query->given = 0;
    if (!status) query->count = rows->count;
    return status;
}

gk_status gk_query_next(gk_query *query, const gk_value **row, gk_error *error) {
    gk_arena *arena = &query->main.eval.arena;
    if (arena->at != query->base.at) gk_arena_rewind(arena, &query->base);
    if (!query->outcome && query->given == query->count) {
        gk_stopwatch_resume(&query->stopwatch);
        set_outcome(query, pull_batch(query));
        gk_stopwatch_pause(&query->stopwatch);
    }
    *row = query->row;
    if (query->outcome > GK_DONE) *error = query->main.failure;
    if (query->outcome) return query->outcome;
    for (size_t i = 0; i < query->width; i++)
        gk_values_get(query->columns[i], query->given, &query->row[i]);
    query->given++;
    return GK_OK;
}
