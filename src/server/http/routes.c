#include "server/http/routes.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/http/discovery.h"
#include "server/http/explorer.h"
#include "server/http/query_api.h"
#include "server/http/vertex_api.h"
#include "store/scan/reader.h"
#include "store/store.h"

static void health(gk_request *request) {
    gk_json_begin_object(&request->json);
    gk_json_add_text(&request->json, "status", "ok");
    gk_json_end_object(&request->json);
    gk_json_end_line(&request->json);
}

static void schema(gk_request *request) {
    gk_buf_add_text(&request->response, gk_store_schema(request->lease.reader->store)->json);
}

static void metrics(gk_request *request) {
    gk_server *server = request->server;
    const gk_schema *served = &request->lease.reader->store->catalog.schema;
    gk_buf *out = &request->response;
    char digest[64];
    snprintf(digest, sizeof digest, "{digest=\"%s\"}", served->digest);
    request->type = "text/plain; version=0.0.4";
    gk_metrics_print(out, &server->metrics);
    gk_metrics_print_gauge(out, "store_info", "The store that is served.", digest, 1);
    gk_metrics_print_gauge(out, "vertices", "In that store.", "", served->vertices);
    gk_metrics_print_gauge(out, "edges", "In that store.", "", served->edges);
    gk_metrics_print_gauge(out, "open_stores", "That one, and older ones that are still read.", "",
                           gk_store_handle_open_count(&server->store));
    gk_metrics_print_gauge(out, "cached_plans", "Of recent queries.", "",
                           gk_plan_cache_count(&server->plans));
    gk_metrics_print_gauge(out, "memory_bytes", "Allocated for requests.", "", server->pool.used);
}

typedef struct gk_http_route {
    const char *method;
    const char *pattern;
    bool is_public;
    void (*handle)(gk_request *request);
} route;

static const route *route_of(const gk_request *request, const char *path) {
    static const route discovery = {"GET", "/", true, gk_http_discovery};
    static const route all[] = {{"GET", "/health", true, health},
                                {"GET", "/vertex", false, gk_http_vertex},
                                {"GET", "/neighbours", false, gk_http_neighbours},
                                {"POST", "/db/*/query/v2", false, gk_http_query},
                                {"GET", "/schema", false, schema},
                                {"GET", "/metrics", false, metrics}};
    if (strcmp(path, "/") == 0 && gk_http_wants_discovery(request)) return &discovery;
    for (const route *at = all; at < all + GK_COUNT(all); at++)
        if (fnmatch(at->pattern, path, FNM_PATHNAME) == 0) return at;
    return NULL;
}

static bool has_password(const gk_request *request) {
    char *password = NULL;
    char *user = MHD_basic_auth_get_username_password(request->connection, &password);
    bool admitted =
        user && password &&
        gk_auth_check_password(&request->server->auth, gk_bytes_of(user), gk_bytes_of(password));
    MHD_free(user);
    MHD_free(password);
    return admitted;
}

void gk_route_check(gk_request *request, const char *path, const char *method) {
    const gk_auth *auth = &request->server->auth;
    const char *host = gk_request_header(request, MHD_HTTP_HEADER_HOST);
    const char *origin = gk_request_header(request, MHD_HTTP_HEADER_ORIGIN);
    const char *length = gk_request_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    const route *found = request->route = route_of(request, path);
    gk_bytes file = found ? (gk_bytes){0} : gk_explorer_file(path, &request->type);
    request->method = found ? found->method : "GET";
    if (!gk_auth_allows_request(auth, host, origin))
        gk_request_deny(request, GK_WRONG_HOST);
    else if (!found && !file.data)
        gk_request_refuse(request, MHD_HTTP_NOT_FOUND,
                          "there is nothing here; there are /, /db/NAME/query/v2, /vertex, "
                          "/neighbours, /schema, /health and /metrics");
    else if (strcmp(strcmp(method, "HEAD") == 0 ? "GET" : method, request->method) != 0)
        gk_request_refuse(request, MHD_HTTP_METHOD_NOT_ALLOWED, "this needs the method %s",
                          request->method);
    else if (found && !found->is_public && !has_password(request))
        gk_request_deny(request, GK_WRONG_PASSWORD);
    else if (length && strtoull(length, NULL, 10) > request->server->options.message_size)
        gk_request_deny(request, GK_TOO_LARGE);
    else
        gk_buf_add_bytes(&request->response, file);
}

bool gk_route_wants_body(const gk_request *request) {
    return !request->status && request->route && !request->route->is_public;
}

/* Runs the handler between two checks that the store's file has not been written over. The metrics
 * skip those, since they read nothing from it and are most useful when that has happened. */
static gk_status run_handler(gk_request *request) {
    bool reads = request->route->handle != metrics;
    if (reads && gk_lease_check(&request->lease, &request->error)) return request->error.status;
    request->route->handle(request);
    return reads ? gk_lease_confirm(&request->lease, &request->error) : GK_OK;
}

static void follow_route(gk_request *request) {
    gk_store_handle *store = &request->server->store;
    if (gk_lease_acquire(store, &request->lease, &request->error) || run_handler(request))
        gk_request_fail(request, 0, NULL);
    gk_lease_release(store, &request->lease);
}

void gk_route_dispatch(gk_request *request) {
    if (request->route && !request->body.failed) follow_route(request);
    if (request->response.failed || request->body.failed) gk_request_fail_memory(request);
}
