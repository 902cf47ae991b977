#include "server/state.h"

#include "base/system.h"
#include "base/text.h"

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

gk_budget gk_server_budget(gk_server *server) {
    return (gk_budget){.limit = server->options.query_memory + 4 * server->options.message_size,
                       .parent = &server->pool};
}

gk_status gk_server_fail_memory(const gk_budget *budget, gk_error *error) {
    if (!budget->exceeded) return gk_fail(error, GK_BUSY, GK_POOL_IS_EMPTY);
    return gk_fail(error, GK_NO_MEMORY,
                   "the request or its answer needs more than the limit on memory; ask for less at "
                   "a time, or raise --memory");
}

void gk_server_refuse(gk_server *server, gk_refusal refusal, gk_error *error) {
    server->metrics.refusals[refusal]++;
    if (refusal == GK_WRONG_PASSWORD)
        gk_error_set(error, GK_INVALID, "the user or the password is wrong; the user is graphkiln");
    else if (refusal == GK_WRONG_HOST)
        gk_error_set(error, GK_INVALID,
                     "the Host or Origin of the request is not this server's; if it is, name it "
                     "with --allow-host");
    else if (refusal == GK_TOO_LARGE)
        gk_error_set(
            error, GK_INVALID,
            "the message is longer than the limit of %zu bytes; send less, or raise --max-message",
            server->options.message_size);
    else
        gk_error_set(
            error, GK_BUSY,
            "the server has its limit of %zu connections; try again, or raise --max-connections",
            server->options.connections);
}

const char *gk_neo4j_code(const gk_error *error) {
    switch (error->status) {
    case GK_INVALID:
    case GK_UNSUPPORTED: return "Neo.ClientError.Statement.SyntaxError";
    case GK_BAD_DATA: return "Neo.ClientError.Statement.TypeError";
    case GK_NOT_FOUND: return "Neo.ClientError.Statement.EntityNotFound";
    case GK_READ_ONLY: return "Neo.ClientError.Statement.AccessMode";
    case GK_TIMED_OUT: return "Neo.ClientError.Transaction.TransactionTimedOut";
    case GK_CANCELLED: return "Neo.ClientError.Transaction.Terminated";
    case GK_NO_MEMORY: return "Neo.ClientError.General.TransactionOutOfMemoryError";
    case GK_BUSY: return "Neo.TransientError.Request.NoThreadsAvailable";
    case GK_DAMAGED: return "Neo.DatabaseError.General.StorageDamageDetected";
    default: return "Neo.DatabaseError.General.UnknownError";
    }
}
