/* The daemon: it takes in a request's head and body, and sends the answer.
 *
 * A client has one deadline for the head, from when it connects or gets its last answer, and
 * another for the body. A request holds its body and its whole answer, within gk_server_budget. */
#include "server/http/daemon.h"

#include <math.h>
#include <stdlib.h>

#include "server/http/request.h"

enum { HEAD_SECONDS = 60 };

/* A body that is refused is still read and dropped, up to this many times the limit: cutting it off
 * could lose the client its answer. */
enum { DROPPED = 4 };

/* One connection. */
typedef struct {
    gk_watched socket;
    bool one_too_many;
} client;

/* NULL if there was no memory for it. */
static client *client_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static double at_most(const gk_server *server, double seconds) {
    return fmin(server->options.idle_seconds, seconds);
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
        {"Allow", request->status == MHD_HTTP_METHOD_NOT_ALLOWED ? request->method : NULL},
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

/* One that waits for 100 Continue has not been sent yet. */
static bool has_short_body(const gk_request *request) {
    const char *length = gk_request_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    return !gk_request_header(request, MHD_HTTP_HEADER_EXPECT) &&
           (!length ||
            strtoull(length, NULL, 10) / DROPPED <= request->server->options.message_size);
}

static enum MHD_Result take_head(gk_request *request, client *from, const char *path,
                                 const char *method) {
    gk_server *server = request->server;
    gk_watch_allow(&from->socket, INFINITY);
    if (from->one_too_many)
        gk_request_turn_away(request, GK_TOO_MANY);
    else
        gk_request_check(request, path, method);
    gk_watch_allow(&from->socket,
                   at_most(server, gk_request_wants_body(request) ? INFINITY : GK_LOGIN_SECONDS));
    return request->status && !has_short_body(request) ? send_answer(request) : MHD_YES;
}

/* A body of no stated length cannot be answered in its middle, so what is too much is dropped. */
static enum MHD_Result take_body(gk_request *request, const char *data, size_t *size) {
    size_t limit = request->server->options.message_size;
    request->received += *size;
    if (request->received > limit && !request->status) gk_request_turn_away(request, GK_TOO_LARGE);
    if (gk_request_wants_body(request)) gk_buf_add(&request->body, data, *size);
    *size = 0;
    return request->received / DROPPED > limit ? MHD_NO : MHD_YES;
}

static enum MHD_Result take_end(gk_request *request, client *from) {
    gk_watch_allow(&from->socket, INFINITY);
    if (!request->status) gk_request_answer(request);
    return send_answer(request);
}

/* It is called with the head, with each piece of the body, and once more. */
static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *data,
                              size_t *size, void **state) {
    gk_request *request = *state;
    client *from = client_of(connection);
    (void)version;
    if (request) return *size ? take_body(request, data, size) : take_end(request, from);
    if (!from || !(request = *state = gk_alloc(NULL, 1, sizeof *request))) return MHD_NO;
    *request = (gk_request){server, connection, .budget = gk_server_budget(server),
                            .type = "application/json"};
    request->body.budget = request->answer.budget = &request->budget;
    request->json.out = &request->answer;
    request->server->requests++;
    return take_head(request, from, path, method);
}

static void complete(void *context, struct MHD_Connection *connection, void **state,
                     enum MHD_RequestTerminationCode how) {
    gk_server *server = context;
    gk_request *request = *state;
    if (!request) return;
    if (how == MHD_REQUEST_TERMINATED_COMPLETED_OK)
        gk_watch_allow(&client_of(connection)->socket, at_most(server, HEAD_SECONDS));
    gk_buf_release(&request->body);
    gk_buf_release(&request->answer);
    gk_free(request);
    *state = NULL;
    server->requests--;
}

static client *welcome(gk_server *server, struct MHD_Connection *connection) {
    size_t others = server->metrics.connections[GK_HTTP]++;
    client *own = gk_alloc(NULL, 1, sizeof *own);
    if (!own) return NULL;
    own->one_too_many = others >= server->options.connections;
    own->socket.fd =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    gk_watch_add(&server->watch, &own->socket, at_most(server, HEAD_SECONDS));
    return own;
}

static void part_with(gk_server *server, client *own) {
    if (own) gk_watch_remove(&server->watch, &own->socket);
    gk_free(own);
    server->metrics.connections[GK_HTTP]--;
}

/* The daemon closes a socket only after it has told of its end. */
static void notice(void *server, struct MHD_Connection *connection, void **own,
                   enum MHD_ConnectionNotificationCode what) {
    if (what == MHD_CONNECTION_NOTIFY_STARTED)
        *own = welcome(server, connection);
    else
        part_with(server, *own);
}

gk_status gk_http_start(gk_server *server, gk_error *error) {
    const gk_guard *guard = &server->guard;
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
                     (guard->credentials ? MHD_USE_TLS : 0);
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, server->sockets[GK_HTTP], NULL},
        {MHD_OPTION_CONNECTION_LIMIT, (intptr_t)server->options.connections + GK_OVERFLOW, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, (intptr_t)ceil(at_most(server, HEAD_SECONDS)), NULL},
        {MHD_OPTION_THREAD_STACK_SIZE, GK_STACK_SIZE, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)complete, server},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)notice, server},
        {guard->credentials ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0,
         guard->certificate.data},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, guard->key.data},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, GK_TLS_VERSIONS},
        {MHD_OPTION_END, 0, NULL}};
    gk_status status =
        gk_watch_start(&server->watch, at_most(server, GK_LOGIN_SECONDS), server->halted.fd, error);
    if (status) return status;
    server->has_watch = true;
    server->http = MHD_start_daemon(flags, 0, NULL, NULL, handle, server, MHD_OPTION_ARRAY, options,
                                    MHD_OPTION_END);
    return server->http ? GK_OK : gk_fail(error, GK_SYSTEM, "cannot start the HTTP server");
}

void gk_http_stop_accepting(gk_server *server) {
    if (server->http) MHD_quiesce_daemon(server->http);
}

void gk_http_stop(gk_server *server) {
    if (server->http) MHD_stop_daemon(server->http);
    if (server->has_watch) gk_watch_release(&server->watch);
}
