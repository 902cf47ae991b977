/* Who may ask for what, and which function answers. */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/http/request.h"

static void health(gk_request *request) {
    gk_json_begin_object(&request->json);
    gk_json_add_text(&request->json, "status", "ok");
    gk_json_end_object(&request->json);
    gk_json_end_line(&request->json);
}

static void schema(gk_request *request) {
    gk_buf_add_text(&request->answer, gk_store_schema(request->loan.reader->store)->json);
}

static void metrics(gk_request *request) {
    gk_server *server = request->server;
    const gk_schema *served = gk_store_schema(request->loan.reader->store);
    gk_buf *out = &request->answer;
    char digest[64];
    snprintf(digest, sizeof digest, "{digest=\"%s\"}", served->digest);
    request->type = "text/plain; version=0.0.4";
    gk_metrics_print(out, &server->metrics);
    gk_metrics_print_gauge(out, "store_info", "The store that is served.", digest, 1);
    gk_metrics_print_gauge(out, "vertices", "In that store.", "", served->vertices);
    gk_metrics_print_gauge(out, "edges", "In that store.", "", served->edges);
    gk_metrics_print_gauge(out, "open_stores", "That one, and older ones that are still read.", "",
                           gk_shelf_open_count(&server->shelf));
    gk_metrics_print_gauge(out, "memory_bytes", "Allocated for requests.", "", server->pool.used);
}

typedef struct gk_http_route {
    const char *method;
    const char *pattern;
    bool is_public;
    void (*answer)(gk_request *request);
} route;

static const route *route_of(const char *path) {
    static const route all[] = {{"GET", "/health", true, health},
                                {"GET", "/vertex", false, gk_http_vertex},
                                {"GET", "/neighbours", false, gk_http_neighbours},
                                {"POST", "/db/*/query/v2", false, gk_http_query},
                                {"GET", "/schema", false, schema},
                                {"GET", "/metrics", false, metrics}};
    for (const route *at = all; at < all + GK_COUNT(all); at++)
        if (fnmatch(at->pattern, path, FNM_PATHNAME) == 0) return at;
    return NULL;
}

static bool has_password(const gk_request *request) {
    char *password = NULL;
    char *user = MHD_basic_auth_get_username_password(request->connection, &password);
    bool admitted =
        user && password &&
        gk_guard_admits(&request->server->guard, gk_bytes_of(user), gk_bytes_of(password));
    MHD_free(user);
    MHD_free(password);
    return admitted;
}

void gk_request_check(gk_request *request, const char *path, const char *method) {
    const gk_guard *guard = &request->server->guard;
    const char *host = gk_request_header(request, MHD_HTTP_HEADER_HOST);
    const char *origin = gk_request_header(request, MHD_HTTP_HEADER_ORIGIN);
    const char *length = gk_request_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    const route *found = request->route = route_of(path);
    gk_bytes file = found ? (gk_bytes){0} : gk_explorer_file(path, &request->type);
    request->method = found ? found->method : "GET";
    if ((host && !gk_guard_is_host(guard, host)) ||
        (origin && !gk_guard_is_origin(guard, origin, host ? host : "")))
        gk_request_turn_away(request, GK_WRONG_HOST);
    else if (!found && !file.data)
        gk_request_refuse(request, MHD_HTTP_NOT_FOUND,
                          "there is nothing here; there are /, /db/NAME/query/v2, /vertex, "
                          "/neighbours, /schema, /health and /metrics");
    else if (strcmp(strcmp(method, "HEAD") == 0 ? "GET" : method, request->method) != 0)
        gk_request_refuse(request, MHD_HTTP_METHOD_NOT_ALLOWED, "this needs the method %s",
                          request->method);
    else if (found && !found->is_public && !has_password(request))
        gk_request_turn_away(request, GK_WRONG_PASSWORD);
    else if (length && strtoull(length, NULL, 10) > request->server->options.message_size)
        gk_request_turn_away(request, GK_TOO_LARGE);
    else
        gk_buf_add_bytes(&request->answer, file);
}

bool gk_request_wants_body(const gk_request *request) {
    return !request->status && request->route && !request->route->is_public;
}

/* The metrics read nothing from the file, and are of most use when that has been written to. */
static void follow_route(gk_request *request) {
    gk_shelf *shelf = &request->server->shelf;
    if (gk_shelf_lend(shelf, &request->loan, &request->error) ||
        (request->route->answer != metrics && gk_loan_check(&request->loan, &request->error)))
        gk_request_fail(request, 0, NULL);
    else
        request->route->answer(request);
    gk_shelf_take_back(shelf, &request->loan);
}

void gk_request_answer(gk_request *request) {
    if (request->route && !request->body.failed) follow_route(request);
    if (request->answer.failed || request->body.failed) gk_request_fail_memory(request);
}
