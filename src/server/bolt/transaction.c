#include "server/bolt/transaction.h"

#include <stdio.h>

#include "server/bolt/summary.h"
#include "server/common/client_error.h"
#include "server/common/reclaim.h"
#include "server/common/socket.h"
#include "server/common/summary.h"

enum { RECORD = 0x71 };

/* Takes the transaction's settings and a lease. If it returns false, it has sent the failure. */
static bool start_transaction(gk_bolt_session *session, const gk_value *settings) {
    const gk_value *timeout = gk_map_member(settings, "tx_timeout", GK_INT);
    const gk_value *given = gk_map_member(settings, "db", GK_STRING);
    gk_bytes name = given && given->as.string.size ? gk_value_text(given) : gk_bytes_of("neo4j");
    session->filter = gk_bolt_filter(settings, session->default_filter);
    session->seconds = timeout ? (double)timeout->as.integer / 1000 : 0;
    session->last_qid = -1;
    if (gk_map_member(settings, "imp_user", GK_STRING)) {
        gk_error_set(&session->error, GK_INVALID, GK_NO_IMPERSONATION);
        return gk_bolt_fail(session, GK_NEO4J_FORBIDDEN), false;
    }
    if (name.size >= sizeof session->database) {
        gk_error_set(&session->error, GK_INVALID, "a database's name may have only 63 bytes");
        return gk_bolt_fail(session, GK_NEO4J_INVALID_REQUEST), false;
    }
    snprintf(session->database, sizeof session->database, "%.*s", (int)name.size, name.data);
    return !gk_lease_acquire(&session->server->store, &session->lease, &session->error) ||
           (gk_bolt_fail(session, NULL), false);
}

void gk_bolt_begin(gk_bolt_session *session, const gk_bolt_message *request) {
    if (!start_transaction(session, request->fields)) return;
    session->state = GK_BOLT_TX_READY;
    gk_bolt_succeed(session, 0);
    gk_bolt_send(session);
}

void gk_bolt_commit(gk_bolt_session *session, const gk_bolt_message *request) {
    (void)request;
    gk_pack_text(gk_bolt_succeed(session, 1), "bookmark");
    gk_pack_text(&session->reply, gk_bookmark_of(session->lease.reader).text);
    gk_bolt_end_transaction(session);
    session->state = GK_BOLT_READY;
    gk_bolt_send(session);
}

static bool keep_going(void *context) {
    gk_bolt_session *session = context;
    gk_wire_receive(&session->wire);
    return !session->wire.resets && !session->wire.channel.ended &&
           !session->server->halted.is_set && !gk_socket_is_abandoned(session->wire.channel.fd) &&
           !gk_lease_confirm(&session->lease, &session->error);
}

/* Opens a RUN's query. The request lies in the inbox, which may move whenever the query polls for a
 * RESET. So the text is copied here, and the query copies the parameters before it first polls. */
static gk_status open_result(gk_bolt_session *session, const gk_bolt_message *request,
                             gk_bolt_result *result) {
    *result = (gk_bolt_result){
        {.protocol = GK_BOLT}, ++session->last_qid, .text.budget = &session->budget};
    session->result_count++;
    gk_buf_add_bytes(&result->text, gk_value_text(request->fields));
    if (result->text.failed) return gk_server_fail_memory(&session->budget, &session->error);
    if (gk_lease_check(&session->lease, &session->error)) return session->error.status;
    gk_status status = gk_client_query_start(
        session->server, &result->running, session->lease.reader, gk_buf_bytes(&result->text),
        &request->fields[1],
        (gk_query_options){
            .seconds = session->seconds, .keep_going = keep_going, .context = session},
        &session->error);
    return gk_lease_confirm(&session->lease, &session->error) ? session->error.status : status;
}

void gk_bolt_run(gk_bolt_session *session, const gk_bolt_message *request) {
    bool auto_commit = session->state == GK_BOLT_READY;
    gk_bolt_result *result = &session->results[session->result_count];
    size_t count;
    if (auto_commit && !start_transaction(session, &request->fields[2])) return;
    if (session->result_count == GK_MAX_OPEN_RESULTS) {
        gk_error_set(
            &session->error, GK_INVALID,
            "the transaction has 100 results open, which is the limit; read or discard some");
        gk_bolt_fail(session, GK_NEO4J_INVALID_REQUEST);
        return;
    }
    if (open_result(session, request, result)) {
        gk_bolt_fail(session, NULL);
        return;
    }
    const char *const *names = gk_query_columns(result->running.query, &count);
    gk_buf *out = gk_bolt_succeed(session, auto_commit ? 2 : 3);
    gk_pack_text(out, "fields");
    gk_pack_texts(out, names, count);
    gk_pack_text(out, "t_first");
    gk_pack_int(out, gk_milliseconds_since(result->running.started_at));
    if (!auto_commit) gk_pack_text(out, "qid"), gk_pack_int(out, result->qid);
    if (auto_commit) session->state = GK_BOLT_STREAMING;
    gk_bolt_send(session);
}

/* Checks that the rows in the outbox were read from an unchanged file, and otherwise takes them
 * back. `start` is where they begin. */
static gk_status confirm_rows(gk_bolt_session *session, size_t start) {
    gk_status status = gk_lease_confirm(&session->lease, &session->error);
    if (status) session->wire.outbox.size = start;
    return status;
}

/* `unconfirmed` is where the rows begin in the outbox that have yet to be confirmed. */
static gk_status send_row(gk_bolt_session *session, gk_query *query, const gk_value *row,
                          size_t *unconfirmed) {
    size_t count;
    gk_query_columns(query, &count);
    gk_pack_struct(&session->reply, RECORD, 1);
    bool packed = gk_pack_value(&query->main.graph, &session->reply,
                                &(gk_value){GK_LIST, .as.list = {row, count, GK_NULL}});
    if (!packed) return gk_query_abort(query, &session->error);
    if (session->reply.failed) return gk_server_fail_memory(&session->budget, &session->error);
    bool flushes = gk_wire_would_flush(&session->wire, session->reply.size);
    if (flushes && confirm_rows(session, *unconfirmed)) return session->error.status;
    gk_bolt_send(session);
    if (flushes) *unconfirmed = session->wire.outbox.size;
    /* The file may have changed while the client kept the server waiting. */
    if (flushes && confirm_rows(session, *unconfirmed)) return session->error.status;
    return session->wire.channel.ended
               ? gk_fail(&session->error, GK_CANCELLED, "the client has gone")
               : GK_OK;
}

static void send_summary(gk_bolt_session *session, gk_bolt_result *result) {
    gk_bolt_close_result(session, result, GK_OK);
    if (session->state == GK_BOLT_STREAMING)
        gk_bolt_end_transaction(session), session->state = GK_BOLT_READY;
    gk_bolt_send(session);
}

static gk_bolt_result *result_of(gk_bolt_session *session, const gk_value *settings) {
    const gk_value *given = gk_map_member(settings, "qid", GK_INT);
    int64_t qid = given && given->as.integer != -1 ? given->as.integer : session->last_qid;
    for (size_t i = 0; i < session->result_count; i++)
        if (session->results[i].qid == qid) return &session->results[i];
    return NULL;
}

/* Works out `left` rows, or all if that is -1. Returns GK_DONE if the query has ended. */
static gk_status take_rows(gk_bolt_session *session, gk_query *query, int64_t left, bool sends) {
    size_t unconfirmed = session->wire.outbox.size;
    const gk_value *row;
    gk_status status = gk_lease_check(&session->lease, &session->error);
    if (status) return status;
    for (; !status && left != 0; left -= left > 0)
        if (!(status = gk_query_next(query, &row, &session->error)) && sends)
            status = send_row(session, query, row, &unconfirmed);
    return confirm_rows(session, unconfirmed) ? session->error.status : status;
}

/* Answers a PULL, or a DISCARD if `sends` is false. Discarding all the remaining rows needs no
 * work, since a query changes nothing, unless that work is to be profiled. */
static void stream(gk_bolt_session *session, const gk_value *settings, bool sends) {
    const gk_value *given = gk_map_member(settings, "n", GK_INT);
    int64_t left = given ? given->as.integer : 0;
    gk_bolt_result *result = result_of(session, settings);
    if (!result || (left <= 0 && left != -1)) {
        gk_error_set(&session->error, GK_INVALID,
                     "the request needs an open result, and an n that is -1 or above 0");
        gk_bolt_fail(session, GK_NEO4J_INVALID_REQUEST);
        return;
    }
    gk_query *query = result->running.query;
    bool skips = !sends && left == -1 && query->prepared->mode != GK_PROFILE;
    gk_status status = skips ? GK_DONE : take_rows(session, query, left, sends);
    if (status == GK_DONE && !(status = gk_bolt_summarize(session, &result->running))) {
        send_summary(session, result);
    } else if (status) {
        gk_bolt_close_result(session, result, status);
        gk_bolt_fail(session, NULL);
    } else {
        gk_reclaim_since_peak(session->server, &query->budget);
        gk_pack_text(gk_bolt_succeed(session, 1), "has_more");
        gk_buf_add_byte(&session->reply, GK_PACK_TRUE);
        gk_bolt_send(session);
    }
}

void gk_bolt_pull(gk_bolt_session *session, const gk_bolt_message *request) {
    stream(session, request->fields, true);
}

void gk_bolt_discard(gk_bolt_session *session, const gk_bolt_message *request) {
    stream(session, request->fields, false);
}
