#include "server/common/client_query.h"

#include "base/system.h"
#include "base/text.h"
#include "server/common/client_error.h"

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
    gk_query_host host = {&server->pool, &server->plans, &server->spare_threads};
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
    if (status)
        gk_metrics_count_query(&server->metrics, running->protocol, status,
                               gk_system_clock() - running->started_at);
    return status;
}

void gk_client_query_end(gk_server *server, gk_client_query *running, gk_status status) {
    if (!running->query) return;
    gk_metrics_count_query(&server->metrics, running->protocol, status,
                           gk_system_clock() - running->started_at);
    gk_query_close(running->query);
    running->query = NULL;
}
