#include "query/compile.h"

#include "query/bind/binder.h"
#include "query/bind/cardinality.h"
#include "query/exec/explain.h"
#include "query/parse/script.h"
#include "query/plan/planner.h"
#include "store/scan/reader.h"

static bool poll(gk_eval *eval) {
    gk_prepared *query = (gk_prepared *)eval;
    return gk_stopwatch_check(query->stopwatch, &query->options, eval->error);
}

static gk_prepared *new_prepared(const gk_compilation *job) {
    static const gk_eval_hooks hooks = {.poll = poll};
    gk_prepared *query = gk_alloc(NULL, 1, sizeof *query);
    if (!query) return NULL;
    query->options = *job->options;
    query->stopwatch = job->stopwatch;
    query->text = job->text;
    query->has_origin = job->options->origin;
    if (query->has_origin) query->origin = *job->options->origin;
    gk_query_budget_init(&query->budget, job->options, job->pool);
    query->arena.budget = query->variables.budget = query->parameters.budget = query->names.budget =
        query->notes.budget = &query->budget;
    gk_string_set_init(&query->caches, &query->budget);
    query->compiler.arena = &query->arena;
    gk_eval_init(&query->eval, &query->budget);
    query->eval.hooks = &hooks;
    query->eval.error = &query->failure;
    return query;
}

gk_prepared *gk_prepared_retain(gk_prepared *prepared) {
    atomic_fetch_add(&prepared->further_references, 1);
    return prepared;
}

void gk_prepared_close(gk_prepared *prepared) {
    if (!prepared || atomic_fetch_sub(&prepared->further_references, 1)) return;
    gk_compiler_release(&prepared->compiler);
    gk_eval_release(&prepared->eval);
    gk_string_set_release(&prepared->caches);
    gk_buf_release(&prepared->variables);
    gk_buf_release(&prepared->parameters);
    gk_buf_release(&prepared->names);
    gk_buf_release(&prepared->notes);
    gk_arena_release(&prepared->arena);
    gk_store_close(prepared->store);
    gk_free(prepared);
}

/* Copies any failure to `error`, with its place in the text or the limit that it met. */
static gk_status outcome_of(const gk_prepared *query, gk_error *error) {
    gk_status status = query->failure.status;
    const gk_expr *failed = query->eval.failed_expr;
    if (!status) return GK_OK;
    *error = query->failure;
    if (status == GK_NO_MEMORY)
        gk_name_memory_limit(&query->budget, &query->options, error);
    else if (status == GK_INVALID || status == GK_UNSUPPORTED || status == GK_READ_ONLY ||
             (status == GK_BAD_DATA && failed))
        gk_prepared_locate(query, failed ? failed->offset : query->compiler.offset, error);
    return error->status;
}

static void bind_and_plan(gk_prepared *query, const gk_compilation *job, gk_statement *statement) {
    gk_reader *reader = job->reader;
    query->store = gk_store_retain(reader->store);
    gk_graph_init(&query->graph, &query->eval, reader, query->options.memory / 4);
    query->columns = gk_bind_query(query, statement) ? statement->columns : NULL;
    if (!query->failure.status) gk_plan(query, statement);
    if (!query->failure.status && query->mode != GK_RUN && !job->keeps_columns)
        gk_add_explain(query);
    for (const gk_item *column = query->columns; column; column = column->next)
        gk_buf_add(&query->names, &column->name, sizeof column->name);
    if (query->names.failed) gk_eval_fail_memory(&query->eval);
    gk_graph_release(&query->graph);
}

static bool copy_text(gk_prepared *query) {
    query->text.data = (const uint8_t *)gk_arena_text(&query->arena, query->text);
    return query->text.data || gk_eval_fail_memory(&query->eval);
}

gk_status gk_compile(const gk_compilation *job, gk_prepared **prepared, gk_error *error) {
    gk_prepared *query = new_prepared(job);
    *prepared = NULL;
    if (!query) return gk_fail_memory(error, NULL);
    gk_statement *statement = !job->copies_text || copy_text(query) ? gk_parse_query(query) : NULL;
    if (statement && !query->failure.status) bind_and_plan(query, job, statement);
    gk_status status = outcome_of(query, error);
    if (!status && statement) return *prepared = query, GK_OK;
    gk_prepared_close(query);
    return status ? status : GK_DONE;
}

gk_status gk_query_parse_only(gk_bytes text, const gk_query_options *options, bool *never_empty,
                              gk_error *error) {
    gk_query_options whole = gk_query_options_of(options);
    gk_stopwatch stopwatch = {0};
    gk_stopwatch_resume(&stopwatch);
    gk_prepared *query =
        new_prepared(&(gk_compilation){.text = text, .options = &whole, .stopwatch = &stopwatch});
    if (!query) return gk_fail_memory(error, NULL);
    const gk_statement *statement = gk_parse_query(query);
    gk_status status = outcome_of(query, error);
    *never_empty = !status && statement && (query->mode != GK_RUN || gk_is_never_empty(statement));
    gk_prepared_close(query);
    return status;
}
