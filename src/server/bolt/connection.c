#include "server/bolt/connection.h"

#include <math.h>
#include <stdio.h>

#include "base/system.h"
#include "server/bolt/transaction.h"
#include "server/common/client_error.h"
#include "server/common/reclaim.h"
#include "server/common/socket.h"

/* The tags of messages. */
enum {
    HELLO = 0x01,
    GOODBYE = 0x02,
    RESET = 0x0F,
    RUN = 0x10,
    BEGIN = 0x11,
    COMMIT = 0x12,
    ROLLBACK = 0x13,
    DISCARD = 0x2F,
    PULL = 0x3F,
    TELEMETRY = 0x54,
    ROUTE = 0x66,
    LOGON = 0x6A,
    LOGOFF = 0x6B,
    IGNORED = 0x7E,
};

enum { LOGIN_SIZE = 64 * 1024 };

static void send_success(gk_bolt_session *session, const gk_bolt_message *request) {
    (void)request;
    gk_bolt_succeed(session, 0);
    gk_bolt_send(session);
}

static void end_transaction(gk_bolt_session *session, const gk_bolt_message *request) {
    gk_bolt_end_transaction(session);
    session->state = GK_BOLT_READY;
    send_success(session, request);
}

static bool check_password(gk_bolt_session *session, const gk_value *token) {
    const gk_value *user = gk_map_member(token, "principal", GK_STRING);
    const gk_value *password = gk_map_member(token, "credentials", GK_STRING);
    if (user && password &&
        gk_auth_check_password(&session->server->auth, gk_value_text(user),
                               gk_value_text(password))) {
        session->state = GK_BOLT_READY;
        session->wire.limit = session->server->options.message_size;
        return true;
    }
    gk_server_refuse(session->server, GK_WRONG_PASSWORD, &session->error);
    return gk_bolt_fail(session, GK_NEO4J_UNAUTHORIZED), false;
}

static void hello(gk_bolt_session *session, const gk_bolt_message *request) {
    char name[32];
    session->state = GK_BOLT_AUTHENTICATION;
    session->default_filter = gk_bolt_filter(request->fields, session->default_filter);
    if (session->over_limit) {
        gk_server_refuse(session->server, GK_TOO_MANY, &session->error);
        gk_bolt_fail(session, NULL);
        return;
    }
    /* In Bolt 5.0 the password comes with HELLO, and later with LOGON. */
    if (session->minor == 0 && !check_password(session, request->fields)) return;
    snprintf(name, sizeof name, "bolt-%d", session->wire.channel.fd);
    gk_buf *out = gk_bolt_succeed(session, 2);
    gk_pack_text(out, "server");
    gk_pack_text(out, session->server->options.agent);
    gk_pack_text(out, "connection_id");
    gk_pack_text(out, name);
    gk_bolt_send(session);
}

static void log_on(gk_bolt_session *session, const gk_bolt_message *request) {
    if (check_password(session, request->fields)) send_success(session, request);
}

/* Limits the time and the message size of a client that has not authenticated. */
static void await_login(gk_bolt_session *session) {
    const gk_server_options *options = &session->server->options;
    session->login_deadline = gk_system_clock() + fmin(GK_LOGIN_SECONDS, options->idle_seconds);
    session->wire.limit = gk_min(LOGIN_SIZE, options->message_size);
}

static void log_off(gk_bolt_session *session, const gk_bolt_message *request) {
    session->state = GK_BOLT_AUTHENTICATION;
    await_login(session);
    send_success(session, request);
}

/* Answers with a routing table in which this server has every role, under the address by which the
 * client knows it. Drivers that find no writer will not even read. */
static void route(gk_bolt_session *session, const gk_bolt_message *request) {
    static const char *const roles[] = {"ROUTE", "READ", "WRITE"};
    const gk_value *address = gk_map_member(request->fields, "address", GK_STRING);
    const gk_value *database = gk_map_member(&request->fields[2], "db", GK_STRING);
    char own[300];
    snprintf(own, sizeof own, "%s:%d", session->server->options.address,
             gk_listening_port(session->wire.channel.fd));
    gk_buf *out = gk_bolt_succeed(session, 1);
    gk_pack_text(out, "rt");
    gk_pack_size(out, GK_PACK_TINY_MAP, 3);
    gk_pack_text(out, "ttl");
    gk_pack_int(out, 300);
    gk_pack_text(out, "db");
    gk_pack_bytes(out, database ? gk_value_text(database) : gk_bytes_of("neo4j"));
    gk_pack_text(out, "servers");
    gk_pack_size(out, GK_PACK_TINY_LIST, GK_COUNT(roles));
    for (size_t i = 0; i < GK_COUNT(roles); i++) {
        gk_pack_size(out, GK_PACK_TINY_MAP, 2);
        gk_pack_text(out, "role");
        gk_pack_text(out, roles[i]);
        gk_pack_text(out, "addresses");
        gk_pack_size(out, GK_PACK_TINY_LIST, 1);
        gk_pack_bytes(out, address ? gk_value_text(address) : gk_bytes_of(own));
    }
    gk_bolt_send(session);
}

typedef struct {
    uint8_t tag;
    unsigned states;
    gk_type fields[3];
    void (*handle)(gk_bolt_session *session, const gk_bolt_message *request);
} message_type;

/* Returns a request's type, or NULL if it is unknown, lacks a field or may not come in this
 * state. */
static const message_type *type_of(const gk_bolt_session *session, const gk_bolt_message *request) {
    static const message_type all[] = {
        {HELLO, GK_BOLT_CONNECTED, {GK_MAP}, hello},
        {LOGON, GK_BOLT_AUTHENTICATION, {GK_MAP}, log_on},
        {LOGOFF, GK_BOLT_READY, {GK_NULL}, log_off},
        {ROUTE, GK_BOLT_READY, {GK_MAP, GK_LIST, GK_MAP}, route},
        {TELEMETRY, GK_BOLT_READY, {GK_INT}, send_success},
        {BEGIN, GK_BOLT_READY, {GK_MAP}, gk_bolt_begin},
        {RUN, GK_BOLT_READY | GK_BOLT_TX_READY, {GK_STRING, GK_MAP, GK_MAP}, gk_bolt_run},
        {PULL, GK_BOLT_STREAMING | GK_BOLT_TX_READY, {GK_MAP}, gk_bolt_pull},
        {DISCARD, GK_BOLT_STREAMING | GK_BOLT_TX_READY, {GK_MAP}, gk_bolt_discard},
        {COMMIT, GK_BOLT_TX_READY, {GK_NULL}, gk_bolt_commit},
        {ROLLBACK, GK_BOLT_TX_READY, {GK_NULL}, end_transaction},
        {RESET,
         GK_BOLT_READY | GK_BOLT_STREAMING | GK_BOLT_TX_READY | GK_BOLT_FAILED,
         {GK_NULL},
         end_transaction}};
    for (const message_type *type = all; type < all + GK_COUNT(all); type++)
        if (type->tag == request->tag && type->states & session->state &&
            type->fields[0] == request->fields[0].type &&
            type->fields[1] == request->fields[1].type &&
            type->fields[2] == request->fields[2].type)
            return type;
    return NULL;
}

static bool is_authenticated(const gk_bolt_session *session) {
    return !(session->state & (GK_BOLT_CONNECTED | GK_BOLT_AUTHENTICATION));
}

/* Decodes a message and handles it. A bad value fails only its request, but a request that is out
 * of place ends the connection. */
static void dispatch(gk_bolt_session *session, gk_bytes bytes) {
    gk_bolt_message request;
    const char *fault = gk_unpack_message(bytes, &session->arena, &session->zones, &request);
    const message_type *type = type_of(session, &request);
    if (request.tag == GOODBYE) {
        session->state = GK_BOLT_DEFUNCT;
    } else if (is_authenticated(session) && request.tag != RESET &&
               (session->state == GK_BOLT_FAILED || session->wire.resets)) {
        gk_pack_struct(&session->reply, IGNORED, 0);
        gk_bolt_send(session);
    } else if (session->arena.failed) {
        gk_server_fail_memory(&session->budget, &session->error);
        gk_bolt_fail(session, NULL);
    } else if (fault || !type) {
        gk_error_set(&session->error, GK_INVALID, "the message cannot be taken: %s",
                     fault ? fault : "it is unknown, lacks a field, or may not come now");
        if (!fault) session->state = GK_BOLT_DEFUNCT;
        gk_bolt_fail(session, GK_NEO4J_INVALID_REQUEST);
    } else {
        type->handle(session, &request);
    }
    gk_arena_reset(&session->arena);
    session->budget.exceeded = false;
}

static void refuse_message(gk_bolt_session *session) {
    if (session->wire.too_large)
        gk_server_refuse(session->server, GK_TOO_LARGE, &session->error);
    else
        gk_server_fail_memory(&session->budget, &session->error);
    if (session->wire.too_large && !is_authenticated(session))
        gk_error_set(&session->error, GK_INVALID,
                     "before the log-on a message may have only %zu bytes", session->wire.limit);
    session->state = GK_BOLT_DEFUNCT;
    gk_bolt_fail(session, session->wire.too_large ? GK_NEO4J_INVALID_REQUEST : NULL);
}

/* Waits for bytes. A connection that stays silent for a moment gives its buffers back. */
static bool await_bytes(gk_bolt_session *session, double deadline, int wake) {
    gk_channel *channel = &session->wire.channel;
    if (gk_channel_await(channel, fmin(deadline, gk_system_clock() + 0.5), wake)) return true;
    gk_wire_shrink(&session->wire);
    gk_arena_release(&session->arena);
    gk_buf_release(&session->reply);
    gk_reclaim_since_peak(session->server, &session->budget);
    return gk_channel_await(channel, deadline, wake);
}

/* Waits for the next message. The deadline is for the whole message, so that sending one byte at a
 * time does not put it off. */
static bool receive(gk_bolt_session *session, gk_bytes *message) {
    gk_server *server = session->server;
    gk_wire *wire = &session->wire;
    double deadline = fmin(gk_system_clock() + server->options.idle_seconds,
                           is_authenticated(session) ? INFINITY : session->login_deadline);
    while (!gk_wire_take(wire, message)) {
        if (wire->too_large || wire->inbox.failed) return refuse_message(session), false;
        gk_wire_flush(wire);
        bool busy = session->lease.reader || !gk_wire_is_idle(wire);
        bool woken =
            !await_bytes(session, deadline, busy ? server->halted.fd : server->draining.fd);
        gk_wire_receive(wire);
        if (woken && wire->taken == wire->whole) return false;
    }
    return !server->halted.is_set && !wire->channel.ended;
}

void gk_bolt_serve(gk_server *server, int fd, bool over_limit) {
    gk_bolt_session own = {server, gk_server_budget(server), .over_limit = over_limit,
                           .state = GK_BOLT_CONNECTED};
    gk_bolt_session *session = &own;
    gk_bytes message;
    await_login(session);
    session->wire.write_timeout = server->options.idle_seconds;
    session->wire.wake = server->halted.fd;
    session->wire.inbox.budget = session->arena.budget = session->reply.budget = &session->budget;
    gk_channel_open(&session->wire.channel, fd, &server->auth, session->login_deadline,
                    server->draining.fd);
    session->minor = gk_wire_handshake(&session->wire, server, session->login_deadline);
    while (session->minor >= 0 && session->state != GK_BOLT_DEFUNCT && receive(session, &message))
        dispatch(session, message);
    gk_bolt_end_transaction(session);
    session->wire.write_timeout = 1;
    gk_wire_flush(&session->wire);
    gk_arena_release(&session->arena);
    gk_zone_cache_release(&session->zones);
    gk_buf_release(&session->reply);
    gk_wire_close(&session->wire);
    gk_reclaim(server, session->budget.peak);
}
