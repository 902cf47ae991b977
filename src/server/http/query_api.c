#include "server/http/query_api.h"

#include <errno.h>

#include "base/text.h"
#include "graphkiln/export.h"
#include "server/common/client_error.h"
#include "server/common/socket.h"
#include "server/http/query_answer.h"
#include "server/http/typed_json.h"

/* An answer may have any of these types, and a request those from PLAIN_JSON on. The ones after
 * that are typed JSON, and differ only for vectors, which no store has. */
enum { CSV, JSON_LINES, PLAIN_JSON };
static const char *const media_types[] = {"text/csv",
                                          "application/x-ndjson",
                                          "application/json",
                                          "application/vnd.neo4j.query",
                                          "application/vnd.neo4j.query.v1.0",
                                          "application/vnd.neo4j.query.v1.1",
                                          NULL};

static bool wants_file(const gk_request *request) {
    return request->type == media_types[CSV] || request->type == media_types[JSON_LINES];
}

static bool keep_going(void *context) {
    gk_request *request = context;
    int fd =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    return !request->server->halted.is_set && !gk_socket_is_abandoned(fd) &&
           !gk_lease_confirm(&request->lease, &request->error);
}

typedef struct {
    const gk_value *statement;
    const gk_value *parameters;
    const gk_value *max_rows;
    const gk_value *counters;
    const gk_value *user;
} query_body;

/* Finds a member, for which null is the same as none. Returns false if it has another type. */
static bool find_member(const gk_value *map, const char *key, gk_type type,
                        const gk_value **found) {
    *found = gk_map_find(map, gk_bytes_of(key));
    if (*found && (*found)->type == GK_NULL) *found = NULL;
    return !*found || (*found)->type == type;
}

static bool read_body(const gk_value *map, query_body *body) {
    return map->type == GK_MAP && find_member(map, "statement", GK_STRING, &body->statement) &&
           body->statement && find_member(map, "parameters", GK_MAP, &body->parameters) &&
           find_member(map, "includeCounters", GK_BOOL, &body->counters) &&
           find_member(map, "impersonatedUser", GK_STRING, &body->user) &&
           find_member(map, "maxRows", GK_INT, &body->max_rows) &&
           (!body->max_rows || body->max_rows->as.integer >= 0);
}

static int add_to_response(void *context, const void *data, size_t size) {
    gk_buf *response = context;
    gk_buf_add_bytes(response, (gk_bytes){data, size});
    return response->failed ? ENOMEM : 0;
}

static gk_status write_file(gk_request *request, gk_query *query) {
    gk_result_options options = {request->type == media_types[CSV] ? GK_RESULT_CSV
                                                                   : GK_RESULT_JSONL,
                                 .write = add_to_response, .context = &request->response};
    gk_result_counts counts = {0};
    if (query->prepared->mode != GK_RUN)
        return gk_fail(&request->error, GK_INVALID, "a plan needs Accept: application/json");
    gk_status status = gk_export_result(query, &options, &counts, &request->error);
    request->guarded = counts.guarded;
    return request->response.failed ? gk_server_fail_memory(&request->budget, &request->error)
                                    : status;
}

static void run(gk_request *request, const query_body *body) {
    gk_client_query running = {.protocol = GK_HTTP};
    gk_answer_options options = {
        request->type != media_types[PLAIN_JSON], body->counters && body->counters->as.boolean,
        body->max_rows ? (uint64_t)body->max_rows->as.integer : UINT64_MAX};
    gk_status status = gk_client_query_start(
        request->server, &running, request->lease.reader, gk_value_text(body->statement),
        body->parameters, (gk_query_options){.keep_going = keep_going, .context = request},
        &request->error);
    if (!status)
        status = wants_file(request) ? write_file(request, running.query)
                                     : gk_write_query_answer(request, &running, options);
    gk_client_query_end(request->server, &running, status);
    request->status = MHD_HTTP_ACCEPTED;
    if (status) gk_request_fail(request, 0, NULL);
}

static void check_and_run(gk_request *request, const gk_value *map, bool is_typed) {
    gk_zone_cache zones = {0};
    gk_error fault;
    query_body body;
    if (!read_body(map, &body)) {
        gk_request_refuse(request, MHD_HTTP_BAD_REQUEST,
                          "the body needs the form {\"statement\": \"...\", \"parameters\": "
                          "{...}}, and may have includeCounters and maxRows");
    } else if (body.max_rows && wants_file(request)) {
        gk_request_refuse(request, MHD_HTTP_BAD_REQUEST,
                          "%s could not say that rows are missing; use LIMIT instead of maxRows",
                          request->type);
    } else if (body.user && body.user->as.string.size) {
        gk_error_set(&request->error, GK_INVALID, GK_NO_IMPERSONATION);
        gk_request_fail(request, MHD_HTTP_FORBIDDEN, GK_NEO4J_FORBIDDEN);
    } else if (is_typed && body.parameters &&
               gk_typed_json_read_items(body.parameters, &zones, &fault)) {
        gk_request_refuse(request, MHD_HTTP_BAD_REQUEST, "the parameters are not typed JSON: %s",
                          fault.message);
    } else {
        run(request, &body);
    }
    gk_zone_cache_release(&zones);
}

void gk_http_query(gk_request *request) {
    const char *given =
        gk_request_media_type(request, MHD_HTTP_HEADER_CONTENT_TYPE, media_types + PLAIN_JSON);
    const char *wanted = gk_request_media_type(request, MHD_HTTP_HEADER_ACCEPT, media_types);
    const char *accepted = gk_request_header(request, MHD_HTTP_HEADER_ACCEPT);
    gk_arena arena = {.budget = &request->budget};
    gk_json_parser json = {&arena, .stack.budget = &request->budget};
    gk_bytes text = gk_buf_bytes(&request->body);
    gk_value body;
    request->type = wanted ? wanted : media_types[PLAIN_JSON];
    if (!given)
        gk_request_refuse(
            request, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
            "the body needs Content-Type: application/json, or application/vnd.neo4j.query");
    else if (!wanted && accepted && strstr(accepted, "application/") && !strchr(accepted, '*'))
        gk_request_refuse(request, MHD_HTTP_NOT_ACCEPTABLE,
                          "accept application/json, application/vnd.neo4j.query up to v1.1, "
                          "text/csv or application/x-ndjson");
    else if (!text.size || !gk_text_is_valid(text))
        gk_request_refuse(request, MHD_HTTP_BAD_REQUEST, "the body is empty, or not UTF-8 text");
    else if (gk_json_parse(&json, text, &body))
        check_and_run(request, &body, given != media_types[PLAIN_JSON]);
    else if (json.fault)
        gk_request_refuse(request, MHD_HTTP_BAD_REQUEST, "the body is not JSON: at byte %zu, %s",
                          (size_t)(json.rest.data - text.data) + 1, json.fault);
    else
        gk_request_fail_memory(request);
    gk_buf_release(&json.stack);
    gk_arena_release(&arena);
}
