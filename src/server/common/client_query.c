#include "server/common/client_query.h"

#include "base/system.h"
#include "base/text.h"
#include "server/common/client_error.h"

/* A name with a NUL in it must not pass for what comes before that. */
static gk_property *list_parameters(const gk_value *map, gk_arena *arena) {
    gk_property *list = gk_arena_alloc(arena, map->as.list.count, sizeof *list);
    for (size_t i = 0; list && i < map->as.list.count; i++) {
        gk_bytes name = gk_value_text(&map->as.list.items[2 * i]);
        list[i] = (gk_property){gk_text_is_valid(name) ? gk_arena_text(arena, name) : GK_UNNAMED,
                                map->as.list.items[2 * i + 1]};
    }
    return list;
}

gk_status gk_job_start(gk_server *server, gk_job *job, gk_reader *reader, gk_bytes text,
                       const gk_value *parameters, gk_query_options options, gk_error *error) {
    gk_budget budget = gk_server_budget(server);
    gk_arena arena = {.budget = &budget};
    job->begun = gk_system_clock();
    if (!(options.seconds > 0 && options.seconds < server->options.query_seconds))
        options.seconds = server->options.query_seconds;
    options.memory = server->options.query_memory;
    options.parameters = parameters ? list_parameters(parameters, &arena) : NULL;
    options.parameter_count = parameters ? parameters->as.list.count : 0;
    gk_status status =
        arena.failed ? gk_server_fail_memory(&budget, error)
                     : gk_query_open_in(&server->pool, reader, text, &options, &job->query, error);
    gk_arena_release(&arena);
    if (status)
        gk_metrics_count_query(&server->metrics, job->protocol, status,
                               gk_system_clock() - job->begun);
    return status;
}

void gk_job_end(gk_server *server, gk_job *job, gk_status status) {
    if (!job->query) return;
    gk_metrics_count_query(&server->metrics, job->protocol, status, gk_system_clock() - job->begun);
    gk_query_close(job->query);
    job->query = NULL;
}
