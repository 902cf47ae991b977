#include "server/http/query_api.h"

#include <strings.h>

#include "base/text.h"
#include "output/json/query_value.h"
#include "server/common/client_error.h"
#include "server/common/client_query.h"
#include "server/common/socket.h"

static bool keep_going(void *context) {
    gk_request *request = context;
    int fd =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    return !request->server->halted.is_set && !gk_socket_is_abandoned(fd) &&
           !gk_lease_confirm(&request->lease, &request->error);
}

static void add_notifications(gk_json_writer *json, const gk_query *query) {
    size_t count;
    const char *const *notes = gk_query_notes(query, &count);
    if (count == 0) return;
    gk_json_add_array(json, "notifications");
    for (size_t i = 0; i < count; i++) {
        gk_json_begin_object(json);
        gk_json_add_text(json, "code", "Graphkiln.LikelySlip");
        gk_json_add_text(json, "severity", "WARNING");
        gk_json_add_text(json, "description", notes[i]);
        gk_json_end_object(json);
    }
    gk_json_end_array(json);
}

/* Adds the rows. Returns GK_DONE if that was all of them, and GK_OK if there are more than
 * `most`. */
static gk_status add_rows(gk_request *request, gk_query *query, size_t width, uint64_t most) {
    gk_buf *out = &request->response;
    gk_value row = {GK_LIST, .as.list.count = width};
    gk_status status = GK_OK;
    for (uint64_t count = 0;
         !out->failed && !(status = gk_query_next(query, &row.as.list.items, &request->error)) &&
         count < most;
         count++) {
        if (!gk_json_write_query_value(&request->json, GK_SHAPE_QUERY_API, &query->main.graph,
                                       &row))
            return gk_query_abort(query, &request->error);
    }
    return status;
}

static gk_status add_result(gk_request *request, gk_query *query, uint64_t most) {
    gk_json_writer *json = &request->json;
    size_t width;
    const char *const *names = gk_query_columns(query, &width);
    gk_json_begin_object(json);
    gk_json_add_object(json, "data");
    gk_json_add_texts(json, "fields", names, width);
    gk_json_add_array(json, "values");
    gk_status status = add_rows(request, query, width, most);
    gk_json_end_array(json);
    gk_json_end_object(json);
    add_notifications(json, query);
    if (!status) gk_json_add_bool(json, "truncated", true);
    gk_json_add_texts(json, "bookmarks", NULL, 0);
    gk_json_end_object(json);
    gk_json_end_line(json);
    return json->out->failed ? gk_server_fail_memory(&request->budget, &request->error) : status;
}

static void run(gk_request *request, const gk_value *body) {
    const gk_value *text =
        body->type == GK_MAP ? gk_map_find(body, gk_bytes_of("statement")) : NULL;
    const gk_value *parameters = text ? gk_map_find(body, gk_bytes_of("parameters")) : NULL;
    const gk_value *most = text ? gk_map_find(body, gk_bytes_of("maxRows")) : NULL;
    gk_client_query running = {.protocol = GK_HTTP};
    if (parameters && parameters->type == GK_NULL) parameters = NULL;
    if (!text || text->type != GK_STRING || (parameters && parameters->type != GK_MAP) ||
        (most && (most->type != GK_INT || most->as.integer < 0))) {
        gk_request_refuse(request, MHD_HTTP_BAD_REQUEST,
                          "the body needs the form {\"statement\": \"...\", \"parameters\": "
                          "{...}}, and may have maxRows");
        return;
    }
    gk_status status = gk_client_query_start(
        request->server, &running, request->lease.reader, gk_value_text(text), parameters,
        (gk_query_options){.keep_going = keep_going, .context = request}, &request->error);
    if (!status)
        status = add_result(request, running.query, most ? (uint64_t)most->as.integer : UINT64_MAX);
    gk_client_query_end(request->server, &running, status);
    request->status = MHD_HTTP_ACCEPTED;
    if (status > GK_DONE) gk_request_fail(request, 0, NULL);
}

void gk_http_query(gk_request *request) {
    const char *type = gk_request_header(request, MHD_HTTP_HEADER_CONTENT_TYPE);
    const char *accepted = gk_request_header(request, MHD_HTTP_HEADER_ACCEPT);
    gk_arena arena = {.budget = &request->budget};
    gk_json_parser json = {&arena, .stack.budget = &request->budget};
    gk_bytes text = gk_buf_bytes(&request->body);
    gk_value body;
    if (!type || strncasecmp(type, "application/json", strlen("application/json")) != 0)
        gk_request_refuse(request, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
                          "the body needs Content-Type: application/json");
    else if (accepted && strstr(accepted, "vnd.neo4j") && !strstr(accepted, "application/json"))
        gk_request_refuse(request, MHD_HTTP_NOT_ACCEPTABLE,
                          "typed JSON is not supported; accept application/json, or use Bolt");
    else if (!text.size || !gk_text_is_valid(text))
        gk_request_refuse(request, MHD_HTTP_BAD_REQUEST, "the body is empty, or not UTF-8 text");
    else if (gk_json_parse(&json, text, &body))
        run(request, &body);
    else if (json.fault)
        gk_request_refuse(request, MHD_HTTP_BAD_REQUEST, "the body is not JSON: at byte %zu, %s",
                          (size_t)(json.rest.data - text.data) + 1, json.fault);
    else
        gk_request_fail_memory(request);
    gk_buf_release(&json.stack);
    gk_arena_release(&arena);
}
