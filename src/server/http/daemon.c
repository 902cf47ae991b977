#include "server/http/daemon.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/common/reclaim.h"
#include "server/http/routes.h"
#include "server/http/watchdog.h"

enum { HEAD_SECONDS = 60 };

/* A refused body is still read and dropped, up to this many times the limit, since cutting it off
 * could cost the client its response. */
enum { MAX_DROPPED = 4 };

typedef struct gk_http_daemon {
    gk_server *server;
    struct MHD_Daemon *mhd;
    gk_watchdog watchdog;
} http_daemon;

/* One connection. */
typedef struct {
    gk_watched_socket socket;
    bool over_limit;
} client;

/* Returns a connection's state, or NULL if there was no memory for it. */
static client *client_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static double at_most(const gk_server *server, double seconds) {
    return fmin(server->options.idle_seconds, seconds);
}

static enum MHD_Result send_response(gk_request *request) {
    char guarded[24];
    snprintf(guarded, sizeof guarded, "%" PRIu64, request->guarded);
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
        {"Graphkiln-Guarded-Values", request->guarded ? guarded : NULL},
        {"Allow", request->status == MHD_HTTP_METHOD_NOT_ALLOWED ? request->method : NULL},
        {"Connection",
         request->server->draining.is_set || request->status == MHD_HTTP_SERVICE_UNAVAILABLE
             ? "close"
             : NULL}};
    struct MHD_Response *response = MHD_create_response_from_buffer(
        request->response.size, request->response.data, MHD_RESPMEM_PERSISTENT);
    bool made = response && !request->response.failed;
    for (size_t i = 0; made && i < GK_COUNT(headers); i++)
        made = !headers[i][1] || MHD_add_response_header(response, headers[i][0], headers[i][1]);
    made = made && MHD_queue_response(request->connection,
                                      request->status ? request->status : MHD_HTTP_OK, response);
    if (response) MHD_destroy_response(response);
    return made ? MHD_YES : MHD_NO;
}

/* Tells whether a refused body is on its way, and short enough to read and drop. A client that
 * waits for 100 Continue has not sent its body. */
static bool has_short_body(const gk_request *request) {
    const char *length = gk_request_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    return !gk_request_header(request, MHD_HTTP_HEADER_EXPECT) &&
           (!length ||
            strtoull(length, NULL, 10) / MAX_DROPPED <= request->server->options.message_size);
}

static enum MHD_Result take_head(gk_request *request, client *peer, const char *path,
                                 const char *method) {
    gk_server *server = request->server;
    gk_watchdog_set_timeout(&peer->socket, INFINITY);
    if (peer->over_limit)
        gk_request_deny(request, GK_TOO_MANY);
    else
        gk_route_check(request, path, method);
    gk_watchdog_set_timeout(
        &peer->socket, at_most(server, gk_route_wants_body(request) ? INFINITY : GK_LOGIN_SECONDS));
    return request->status && !has_short_body(request) ? send_response(request) : MHD_YES;
}

/* Takes a piece of the body. No response can be sent in the middle of a body, so what exceeds the
 * limit is dropped. */
static enum MHD_Result take_body(gk_request *request, const char *data, size_t *size) {
    size_t limit = request->server->options.message_size;
    request->received += *size;
    if (request->received > limit && !request->status) gk_request_deny(request, GK_TOO_LARGE);
    if (gk_route_wants_body(request)) gk_buf_add(&request->body, data, *size);
    *size = 0;
    return request->received / MAX_DROPPED > limit ? MHD_NO : MHD_YES;
}

static enum MHD_Result take_end(gk_request *request, client *peer) {
    gk_watchdog_set_timeout(&peer->socket, INFINITY);
    if (!request->status) gk_route_dispatch(request);
    return send_response(request);
}

/* libmicrohttpd calls this with the head, with each piece of the body, and once more at the end. */
static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *data,
                                  size_t *size, void **state) {
    gk_request *request = *state;
    client *peer = client_of(connection);
    (void)version;
    if (request) return *size ? take_body(request, data, size) : take_end(request, peer);
    if (!peer || !(request = *state = gk_alloc(NULL, 1, sizeof *request))) return MHD_NO;
    *request = (gk_request){server, connection, .budget = gk_server_budget(server),
                            .type = "application/json"};
    request->body.budget = request->response.budget = &request->budget;
    request->json.out = &request->response;
    request->server->requests++;
    return take_head(request, peer, path, method);
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode how) {
    gk_server *server = context;
    gk_request *request = *state;
    if (!request) return;
    if (how == MHD_REQUEST_TERMINATED_COMPLETED_OK)
        gk_watchdog_set_timeout(&client_of(connection)->socket, at_most(server, HEAD_SECONDS));
    gk_buf_release(&request->body);
    gk_buf_release(&request->response);
    gk_reclaim(server, request->budget.peak);
    gk_free(request);
    *state = NULL;
    server->requests--;
}

static client *open_client(http_daemon *http, struct MHD_Connection *connection) {
    gk_server *server = http->server;
    size_t others = server->metrics.connections[GK_HTTP]++;
    client *peer = gk_alloc(NULL, 1, sizeof *peer);
    if (!peer) return NULL;
    peer->over_limit = others >= server->options.connections;
    peer->socket.fd =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    gk_watchdog_add(&http->watchdog, &peer->socket, at_most(server, HEAD_SECONDS));
    return peer;
}

static void close_client(http_daemon *http, client *peer) {
    if (peer) gk_watchdog_remove(&http->watchdog, &peer->socket);
    gk_free(peer);
    http->server->metrics.connections[GK_HTTP]--;
}

/* libmicrohttpd closes a socket only after this call for its end, so the watchdog never sees a
 * closed one. */
static void on_connection(void *http, struct MHD_Connection *connection, void **peer,
                          enum MHD_ConnectionNotificationCode what) {
    if (what == MHD_CONNECTION_NOTIFY_STARTED)
        *peer = open_client(http, connection);
    else
        close_client(http, *peer);
}

static struct MHD_Daemon *start_mhd(http_daemon *http) {
    gk_server *server = http->server;
    const gk_auth *auth = &server->auth;
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
                     (auth->credentials ? MHD_USE_TLS : 0);
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, server->sockets[GK_HTTP], NULL},
        {MHD_OPTION_CONNECTION_LIMIT, (intptr_t)server->options.connections + GK_EXCESS_CONNECTIONS,
         NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, (intptr_t)ceil(at_most(server, HEAD_SECONDS)), NULL},
        {MHD_OPTION_THREAD_STACK_SIZE, GK_STACK_SIZE, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_completed, server},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, http},
        {auth->credentials ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0, auth->certificate.data},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, auth->key.data},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, GK_TLS_VERSIONS},
        {MHD_OPTION_END, 0, NULL}};
    return MHD_start_daemon(flags, 0, NULL, NULL, on_request, server, MHD_OPTION_ARRAY, options,
                            MHD_OPTION_END);
}

gk_status gk_http_start(gk_server *server, gk_error *error) {
    http_daemon *http = gk_alloc(NULL, 1, sizeof *http);
    if (!http) return gk_fail_memory(error, NULL);
    gk_status status = gk_watchdog_start(&http->watchdog, at_most(server, GK_LOGIN_SECONDS),
                                         server->halted.fd, error);
    if (status) return gk_free(http), status;
    server->http = http;
    http->server = server;
    http->mhd = start_mhd(http);
    return http->mhd ? GK_OK : gk_fail(error, GK_SYSTEM, "cannot start the HTTP server");
}

void gk_http_stop_accepting(gk_server *server) {
    if (server->http && server->http->mhd) MHD_quiesce_daemon(server->http->mhd);
}

void gk_http_stop(gk_server *server) {
    http_daemon *http = server->http;
    if (!http) return;
    if (http->mhd) MHD_stop_daemon(http->mhd);
    gk_watchdog_release(&http->watchdog);
    gk_free(http);
    server->http = NULL;
}
