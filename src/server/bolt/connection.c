/* A Bolt connection from its handshake to its end: who it is, and which request may come when. */
#include "server/bolt/connection.h"

#include <math.h>
#include <stdio.h>

#include "base/system.h"
#include "server/bolt/session.h"
#include "server/common/client_error.h"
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

static void agree(gk_conversation *talk, const gk_message *request) {
    (void)request;
    gk_bolt_succeed(talk, 0);
    gk_bolt_send(talk);
}

static void end_transaction(gk_conversation *talk, const gk_message *request) {
    gk_bolt_end_transaction(talk);
    talk->state = GK_READY;
    agree(talk, request);
}

static bool check_password(gk_conversation *talk, const gk_value *token) {
    const gk_value *user = gk_bolt_entry(token, "principal", GK_STRING);
    const gk_value *password = gk_bolt_entry(token, "credentials", GK_STRING);
    if (user && password &&
        gk_guard_admits(&talk->server->guard, gk_value_text(user), gk_value_text(password))) {
        talk->state = GK_READY;
        talk->wire.limit = talk->server->options.message_size;
        return true;
    }
    gk_server_refuse(talk->server, GK_WRONG_PASSWORD, &talk->error);
    return gk_bolt_fail(talk, GK_NEO4J_UNAUTHORIZED), false;
}

static void hello(gk_conversation *talk, const gk_message *request) {
    char name[32];
    talk->state = GK_UNKNOWN_USER;
    if (talk->one_too_many) {
        gk_server_refuse(talk->server, GK_TOO_MANY, &talk->error);
        gk_bolt_fail(talk, NULL);
        return;
    }
    /* In Bolt 5.0 the password comes with HELLO, and later with LOGON. */
    if (talk->minor == 0 && !check_password(talk, request->fields)) return;
    snprintf(name, sizeof name, "bolt-%d", talk->wire.channel.fd);
    gk_buf *out = gk_bolt_succeed(talk, 2);
    gk_pack_text(out, "server");
    gk_pack_text(out, talk->server->options.agent);
    gk_pack_text(out, "connection_id");
    gk_pack_text(out, name);
    gk_bolt_send(talk);
}

static void log_on(gk_conversation *talk, const gk_message *request) {
    if (check_password(talk, request->fields)) agree(talk, request);
}

/* A stranger gets little time and room. */
static void await_login(gk_conversation *talk) {
    const gk_server_options *options = &talk->server->options;
    talk->login_deadline = gk_system_clock() + fmin(GK_LOGIN_SECONDS, options->idle_seconds);
    talk->wire.limit = gk_min(LOGIN_SIZE, options->message_size);
}

static void log_off(gk_conversation *talk, const gk_message *request) {
    talk->state = GK_UNKNOWN_USER;
    await_login(talk);
    agree(talk, request);
}

/* It is every member of its cluster, under the address by which the client knows it. Drivers that
 * find no writer will not even read. */
static void route(gk_conversation *talk, const gk_message *request) {
    static const char *const roles[] = {"ROUTE", "READ", "WRITE"};
    const gk_value *address = gk_bolt_entry(request->fields, "address", GK_STRING);
    const gk_value *database = gk_bolt_entry(&request->fields[2], "db", GK_STRING);
    char own[300];
    snprintf(own, sizeof own, "%s:%d", talk->server->options.address,
             gk_listening_port(talk->wire.channel.fd));
    gk_buf *out = gk_bolt_succeed(talk, 1);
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
    gk_bolt_send(talk);
}

typedef struct {
    uint8_t tag;
    unsigned states;
    gk_type fields[3];
    void (*answer)(gk_conversation *talk, const gk_message *request);
} request_kind;

/* NULL unless it has its fields, and may come now. */
static const request_kind *kind_of(const gk_conversation *talk, const gk_message *request) {
    static const request_kind all[] = {
        {HELLO, GK_NEW, {GK_MAP}, hello},
        {LOGON, GK_UNKNOWN_USER, {GK_MAP}, log_on},
        {LOGOFF, GK_READY, {GK_NULL}, log_off},
        {ROUTE, GK_READY, {GK_MAP, GK_LIST, GK_MAP}, route},
        {TELEMETRY, GK_READY, {GK_INT}, agree},
        {BEGIN, GK_READY, {GK_MAP}, gk_bolt_begin},
        {RUN, GK_READY | GK_IN_TRANSACTION, {GK_STRING, GK_MAP, GK_MAP}, gk_bolt_run},
        {PULL, GK_STREAMING | GK_IN_TRANSACTION, {GK_MAP}, gk_bolt_pull},
        {DISCARD, GK_STREAMING | GK_IN_TRANSACTION, {GK_MAP}, gk_bolt_discard},
        {COMMIT, GK_IN_TRANSACTION, {GK_NULL}, end_transaction},
        {ROLLBACK, GK_IN_TRANSACTION, {GK_NULL}, end_transaction},
        {RESET,
         GK_READY | GK_STREAMING | GK_IN_TRANSACTION | GK_FAILED,
         {GK_NULL},
         end_transaction}};
    for (const request_kind *kind = all; kind < all + GK_COUNT(all); kind++)
        if (kind->tag == request->tag && kind->states & talk->state &&
            kind->fields[0] == request->fields[0].type &&
            kind->fields[1] == request->fields[1].type &&
            kind->fields[2] == request->fields[2].type)
            return kind;
    return NULL;
}

static bool is_known(const gk_conversation *talk) {
    return !(talk->state & (GK_NEW | GK_UNKNOWN_USER));
}

/* A value that cannot be taken fails only its request; a request out of place ends the talk. */
static void answer(gk_conversation *talk, gk_bytes bytes) {
    gk_message request;
    const char *fault = gk_unpack_message(bytes, &talk->arena, &talk->zones, &request);
    const request_kind *kind = kind_of(talk, &request);
    if (request.tag == GOODBYE) {
        talk->state = GK_OVER;
    } else if (is_known(talk) && request.tag != RESET &&
               (talk->state == GK_FAILED || talk->wire.resets)) {
        gk_pack_struct(&talk->reply, IGNORED, 0);
        gk_bolt_send(talk);
    } else if (talk->arena.failed) {
        gk_server_fail_memory(&talk->budget, &talk->error);
        gk_bolt_fail(talk, NULL);
    } else if (fault || !kind) {
        gk_error_set(&talk->error, GK_INVALID, "the message cannot be taken: %s",
                     fault ? fault : "it is unknown, lacks a field, or may not come now");
        if (!fault) talk->state = GK_OVER;
        gk_bolt_fail(talk, GK_NEO4J_INVALID_REQUEST);
    } else {
        kind->answer(talk, &request);
    }
    gk_arena_reset(&talk->arena);
    talk->budget.exceeded = false;
}

static void refuse_message(gk_conversation *talk) {
    if (talk->wire.too_large)
        gk_server_refuse(talk->server, GK_TOO_LARGE, &talk->error);
    else
        gk_server_fail_memory(&talk->budget, &talk->error);
    if (talk->wire.too_large && !is_known(talk))
        gk_error_set(&talk->error, GK_INVALID,
                     "before the log-on a message may have only %zu bytes", talk->wire.limit);
    talk->state = GK_OVER;
    gk_bolt_fail(talk, talk->wire.too_large ? GK_NEO4J_INVALID_REQUEST : NULL);
}

/* The deadline is for the whole message, so that one byte at a time does not put it off. */
static bool receive(gk_conversation *talk, gk_bytes *message) {
    gk_server *server = talk->server;
    gk_wire *wire = &talk->wire;
    double deadline = fmin(gk_system_clock() + server->options.idle_seconds,
                           is_known(talk) ? INFINITY : talk->login_deadline);
    while (!gk_wire_take(wire, message)) {
        if (wire->too_large || wire->inbox.failed) return refuse_message(talk), false;
        gk_wire_flush(wire);
        bool busy = talk->loan.reader || !gk_wire_is_quiet(wire);
        bool woken = !gk_channel_await(&wire->channel, deadline,
                                       busy ? server->halted.fd : server->draining.fd);
        gk_wire_listen(wire);
        if (woken && wire->taken == wire->whole) return false;
    }
    return !server->halted.is_set && !wire->channel.ended;
}

void gk_bolt_serve(gk_server *server, int fd, bool one_too_many) {
    gk_conversation own = {server, gk_server_budget(server), .one_too_many = one_too_many,
                           .state = GK_NEW};
    gk_conversation *talk = &own;
    gk_bytes message;
    await_login(talk);
    talk->wire.patience = server->options.idle_seconds;
    talk->wire.wake = server->halted.fd;
    talk->wire.inbox.budget = talk->arena.budget = talk->reply.budget = &talk->budget;
    gk_channel_open(&talk->wire.channel, fd, &server->guard, talk->login_deadline,
                    server->draining.fd);
    talk->minor = gk_wire_greet(&talk->wire, talk->login_deadline, server->draining.fd);
    while (talk->minor >= 0 && talk->state != GK_OVER && receive(talk, &message))
        answer(talk, message);
    gk_bolt_end_transaction(talk);
    talk->wire.patience = 1;
    gk_wire_flush(&talk->wire);
    gk_arena_release(&talk->arena);
    gk_zone_cache_release(&talk->zones);
    gk_buf_release(&talk->reply);
    gk_wire_close(&talk->wire);
}
