#include "query/exec/lifetime.h"

#include "query/exec/eval_hooks.h"
#include "query/exec/in_set.h"
#include "query/exec/pipeline.h"
#include "query/exec/row_sorter.h"
#include "query/exec/tiles.h"
#include "store/scan/reader.h"

static void init_worker(gk_executor *worker, gk_query *query, gk_reader *reader,
                        size_t cache_size) {
    worker->query = query;
    worker->budget = &query->budget;
    worker->tiles.budget = worker->decoded.budget = &query->tile_budget;
    gk_eval_init(&worker->eval, worker->budget);
    worker->eval.hooks = gk_query_eval_hooks();
    worker->eval.error = &worker->failure;
    worker->eval.dates.overlap = GK_OVERLAP_EARLIER;
    gk_graph_init(&worker->graph, &worker->eval, reader, cache_size);
}

void gk_run_init(gk_query *query, gk_reader *reader, gk_budget *pool) {
    gk_query_budget_init(&query->budget, &query->options, pool);
    query->tile_budget.limit = query->budget.limit / 4;
    query->tile_budget.parent = query->arena.budget = &query->budget;
    init_worker(&query->main, query, reader, query->options.memory / 4);
    if (!query->options.reproducible) clock_gettime(CLOCK_REALTIME, &query->main.eval.now);
}

static bool allocate_worker_arrays(gk_executor *worker) {
    gk_query *query = worker->query;
    const gk_prepared *prepared = query->prepared;
    worker->eval.slots = gk_run_alloc(query, gk_slot_count(prepared), sizeof(gk_value));
    worker->identities = gk_run_alloc(query, gk_slot_count(prepared), sizeof(gk_identity));
    worker->states = gk_run_alloc(query, prepared->state_size, 1);
    worker->in_sets = gk_run_alloc(query, prepared->in_set_count, sizeof(gk_in_set));
    worker->held = gk_run_alloc(query, prepared->held_count, sizeof(gk_held_property));
    return !query->main.failure.status;
}

bool gk_run_start(gk_query *query) {
    size_t caches = gk_string_set_count(&query->prepared->caches);
    query->caches = gk_run_alloc(query, caches, sizeof(gk_tiles));
    query->root = gk_run_alloc(query, 1, sizeof(gk_rows));
    if (query->root) *query->root = gk_rows_root(&query->main, &query->arena, 1);
    return allocate_worker_arrays(&query->main);
}

bool gk_run_add_helpers(gk_query *query, size_t count) {
    gk_executor *main = &query->main;
    if (query->helpers) return true;
    size_t cache_size = query->options.memory / 4 / (count + 1);
    query->helpers = gk_run_alloc(query, count, sizeof(gk_executor));
    gk_graph_release(&main->graph);
    gk_graph_init(&main->graph, &main->eval, main->graph.reader, cache_size);
    while (query->helpers && query->helper_count < count) {
        gk_reader *reader;
        if (gk_reader_open(main->graph.reader->store, &reader, &main->failure)) return false;
        gk_executor *helper = &query->helpers[query->helper_count++];
        init_worker(helper, query, reader, cache_size);
        helper->eval.now = main->eval.now;
        if (!allocate_worker_arrays(helper)) return false;
    }
    return query->helpers != NULL;
}

static void release_worker(gk_executor *worker) {
    const gk_prepared *prepared = worker->query->prepared;
    if (worker->states) gk_states_release(worker);
    for (size_t i = 0; worker->in_sets && i < prepared->in_set_count; i++) {
        gk_row_set_release(&worker->in_sets[i].items);
        gk_arena_release(&worker->in_sets[i].arena);
    }
    for (size_t i = 0; worker->held && i < prepared->held_count; i++)
        gk_arena_release(&worker->held[i].arena);
    gk_free(worker->results);
    gk_arena_release(&worker->tiles);
    gk_buf_release(&worker->decoded);
    gk_graph_release(&worker->graph);
    gk_eval_release(&worker->eval);
}

void gk_run_release(gk_query *query) {
    release_worker(&query->main);
    for (size_t i = 0; i < query->helper_count; i++) {
        release_worker(&query->helpers[i]);
        gk_reader_close(query->helpers[i].graph.reader);
    }
    gk_spill_space_close(query->spill_space);
    gk_arena_release(&query->arena);
}
