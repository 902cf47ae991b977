/* The daemon, and the way of a request: its checks, its body, its route and its answer. */
#include "server/http.h"

#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/system.h"
#include "server/request.h"

enum { STACK_SIZE = 8 << 20, IDLE_SECONDS = 60 };

static void health(gk_request *request) {
    gk_buf_add_text(&request->answer, "{\"status\":\"ok\"}\n");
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

static void refuse(gk_request *request, gk_refusal refusal) {
    static const unsigned statuses[GK_REFUSALS] = {MHD_HTTP_UNAUTHORIZED, MHD_HTTP_FORBIDDEN,
                                                   MHD_HTTP_CONTENT_TOO_LARGE,
                                                   MHD_HTTP_SERVICE_UNAVAILABLE};
    static const char *const codes[GK_REFUSALS] = {
        GK_CODE_UNAUTHORIZED, "Neo.ClientError.Security.Forbidden", GK_CODE_INVALID, NULL};
    gk_server_refuse(request->server, refusal, &request->error);
    gk_request_fail(request, statuses[refusal], codes[refusal]);
}

/* All that can be told from the head, before any of a body is read. */
static void check(gk_request *request, const char *path, const char *method) {
    const gk_guard *guard = &request->server->guard;
    const char *host = gk_request_header(request, MHD_HTTP_HEADER_HOST);
    const char *origin = gk_request_header(request, MHD_HTTP_HEADER_ORIGIN);
    const char *length = gk_request_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    const route *found = request->route = route_of(path);
    gk_bytes file = found ? (gk_bytes){0} : gk_explorer_file(path, &request->type);
    const char *wanted = found ? found->method : "GET";
    if (MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)
            ->socket_context)
        refuse(request, GK_TOO_MANY);
    else if ((host && !gk_guard_is_host(guard, host)) ||
             (origin && !gk_guard_is_origin(guard, origin, host ? host : "")))
        refuse(request, GK_WRONG_HOST);
    else if (!found && !file.data)
        gk_request_refuse(request, MHD_HTTP_NOT_FOUND,
                          "there is nothing here; there are /, /db/NAME/query/v2, /vertex, "
                          "/neighbours, /schema, /health and /metrics");
    else if (strcmp(strcmp(method, "HEAD") == 0 ? "GET" : method, wanted) != 0)
        gk_request_refuse(request, MHD_HTTP_METHOD_NOT_ALLOWED, "this needs the method %s", wanted);
    else if (found && !found->is_public && !has_password(request))
        refuse(request, GK_WRONG_PASSWORD);
    else if (length && strtoull(length, NULL, 10) > request->server->options.message_size)
        refuse(request, GK_TOO_LARGE);
    else
        gk_buf_add_bytes(&request->answer, file);
}

static void run(gk_request *request) {
    gk_shelf *shelf = &request->server->shelf;
    if (request->route &&
        (gk_shelf_lend(shelf, &request->loan, &request->error) ||
         (request->route->answer != metrics && gk_loan_check(&request->loan, &request->error))))
        gk_request_fail(request, 0, NULL);
    if (request->route && !request->status && !request->body.failed)
        request->route->answer(request);
    gk_shelf_take_back(shelf, &request->loan);
    if (request->answer.failed || request->body.failed) {
        gk_server_fail_memory(&request->budget, &request->error);
        gk_request_fail(request, 0, NULL);
    }
}

static enum MHD_Result send_answer(gk_request *request) {
    const char *const headers[][2] = {
        {"Content-Type", request->type},
        {"Cache-Control", "no-store"},
        {"X-Content-Type-Options", "nosniff"},
        {"Content-Security-Policy",
         "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src "
         "'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
        {"WWW-Authenticate", request->status == MHD_HTTP_UNAUTHORIZED
                                 ? "Basic realm=\"graphkiln\", charset=\"UTF-8\""
                                 : NULL},
        {"Allow", request->status != MHD_HTTP_METHOD_NOT_ALLOWED ? NULL
                  : request->route                               ? request->route->method
                                                                 : "GET"},
        {"Connection",
         request->server->draining.is_set || request->status == MHD_HTTP_SERVICE_UNAVAILABLE
             ? "close"
             : NULL}};
    struct MHD_Response *response = MHD_create_response_from_buffer(
        request->answer.size, request->answer.data, MHD_RESPMEM_PERSISTENT);
    bool made = response && !request->answer.failed;
    for (size_t i = 0; made && i < GK_COUNT(headers); i++)
        made = !headers[i][1] || MHD_add_response_header(response, headers[i][0], headers[i][1]);
    made = made && MHD_queue_response(request->connection,
                                      request->status ? request->status : MHD_HTTP_OK, response);
    if (response) MHD_destroy_response(response);
    return made ? MHD_YES : MHD_NO;
}

/* A body of no stated length cannot be answered in its middle, so what is too much is dropped. */
static enum MHD_Result take_body(gk_request *request, const char *data, size_t *size) {
    size_t limit = request->server->options.message_size;
    request->received += *size;
    if (request->received > limit && !request->status) refuse(request, GK_TOO_LARGE);
    bool is_wanted = !request->status && request->route && !request->route->is_public;
    if (is_wanted) gk_buf_add(&request->body, data, *size);
    *size = 0;
    double allowed =
        fmin(request->server->options.idle_seconds, is_wanted ? INFINITY : GK_LOGIN_SECONDS);
    return request->received / 4 > limit || gk_system_clock() - request->begun > allowed ? MHD_NO
                                                                                         : MHD_YES;
}

/* It is called with the head, with each piece of the body, and once more. */
static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *data,
                              size_t *size, void **state) {
    gk_request *request = *state;
    (void)version;
    if (request && *size) return take_body(request, data, size);
    if (request && !request->status) run(request);
    if (request) return send_answer(request);
    if (!(request = *state = gk_alloc(NULL, 1, sizeof *request))) return MHD_NO;
    *request = (gk_request){server, connection, .budget = gk_server_budget(server),
                            .begun = gk_system_clock(), .type = "application/json"};
    request->body.budget = request->answer.budget = &request->budget;
    request->server->requests++;
    check(request, path, method);
    return request->status && !gk_request_has_short_body(request) ? send_answer(request) : MHD_YES;
}

static void complete(void *context, struct MHD_Connection *connection, void **state,
                     enum MHD_RequestTerminationCode how) {
    gk_request *request = *state;
    (void)connection, (void)how;
    if (!request) return;
    gk_buf_release(&request->body);
    gk_buf_release(&request->answer);
    gk_free(request);
    *state = NULL;
    ((gk_server *)context)->requests--;
}

/* A connection that is one too many gets a context, which is all that marks it. */
static void count(void *context, struct MHD_Connection *connection, void **mark,
                  enum MHD_ConnectionNotificationCode what) {
    gk_server *server = context;
    (void)connection;
    if (what == MHD_CONNECTION_NOTIFY_CLOSED)
        server->metrics.connections[GK_HTTP]--;
    else if (server->metrics.connections[GK_HTTP]++ >= server->options.connections)
        *mark = server;
}

gk_status gk_http_start(gk_server *server, gk_error *error) {
    const gk_guard *guard = &server->guard;
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
                     (guard->credentials ? MHD_USE_TLS : 0);
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, server->sockets[GK_HTTP], NULL},
        {MHD_OPTION_CONNECTION_LIMIT, (intptr_t)server->options.connections + GK_OVERFLOW, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT,
         (intptr_t)ceil(fmin(server->options.idle_seconds, IDLE_SECONDS)), NULL},
        {MHD_OPTION_THREAD_STACK_SIZE, STACK_SIZE, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)complete, server},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)count, server},
        {guard->credentials ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0,
         guard->certificate.data},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, guard->key.data},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, GK_TLS_VERSIONS},
        {MHD_OPTION_END, 0, NULL}};
    server->http = MHD_start_daemon(flags, 0, NULL, NULL, handle, server, MHD_OPTION_ARRAY, options,
                                    MHD_OPTION_END);
    return server->http ? GK_OK : gk_fail(error, GK_SYSTEM, "cannot start the HTTP server");
}

void gk_http_stop_accepting(gk_server *server) {
    if (server->http) MHD_quiesce_daemon(server->http);
}

void gk_http_stop(gk_server *server) {
    if (server->http) MHD_stop_daemon(server->http);
}
