#include "server/common/client_query.h"

#include "base/system.h"
#include "base/text.h"
#include "server/common/client_error.h"
#include "server/common/reclaim.h"

/* Turns a map into a list of parameters. A name that contains a NUL is replaced, so that it is not
 * taken for the shorter name before the NUL. */
static gk_property *list_parameters(const gk_value *map, gk_arena *arena) {
    gk_property *list = gk_arena_alloc(arena, map->as.list.count, sizeof *list);
    for (size_t i = 0; list && i < map->as.list.count; i++) {
        gk_bytes name = gk_value_text(&map->as.list.items[2 * i]);
        list[i] = (gk_property){gk_text_is_valid(name) ? gk_arena_text(arena, name) : GK_UNNAMED,
                                map->as.list.items[2 * i + 1]};
    }
    return list;
}

gk_status gk_client_query_start(gk_server *server, gk_client_query *running, gk_reader *reader,
                                gk_bytes text, const gk_value *parameters, gk_query_options options,
                                gk_error *error) {
    gk_budget budget = gk_server_budget(server);
    gk_arena arena = {.budget = &budget};
    gk_query_host host = {&server->pool, &server->plans, &server->spare_threads,
                          .keeps_columns = true};
    running->started_at = gk_system_clock();
    if (!(options.seconds > 0 && options.seconds < server->options.query_seconds))
        options.seconds = server->options.query_seconds;
    options.memory = server->options.query_memory;
    options.parameters = parameters ? list_parameters(parameters, &arena) : NULL;
    options.parameter_count = parameters ? parameters->as.list.count : 0;
    gk_status status =
        arena.failed ? gk_server_fail_memory(&budget, error)
                     : gk_query_open_in(&host, reader, text, &options, &running->query, error);
    gk_arena_release(&arena);
    if (!status) return GK_OK;
    gk_metrics_count_query(&server->metrics, running->protocol, status,
                           gk_system_clock() - running->started_at);
    /* What a failed start had allocated is not known, so this assumes the worst of a long one. */
    gk_reclaim(server, status == GK_INVALID && text.size < 4 * GK_KIB ? 0 : options.memory);
    return status;
}

/* Returns about the most that a query has held, with its plan and its caches of columns. */
static size_t peak_memory(gk_query *query) {
    size_t peak = query->budget.peak + query->prepared->budget.peak;
    for (size_t i = 0; i < gk_executor_count(query); i++) {
        const gk_graph *graph = &gk_executor_at(query, i)->graph;
        peak += graph->vertices.held.peak + graph->edges.held.peak;
    }
    return peak;
}

void gk_client_query_end(gk_server *server, gk_client_query *running, gk_status status) {
    if (!running->query) return;
    gk_metrics_count_query(&server->metrics, running->protocol, status,
                           gk_system_clock() - running->started_at);
    size_t peak = peak_memory(running->query);
    gk_query_close(running->query);
    gk_reclaim(server, peak);
    running->query = NULL;
}
