/* Transactions, their queries, and the rows of those a page at a time. */
#include "base/system.h"
#include "server/bolt/session.h"
#include "server/common/client_error.h"

enum { RECORD = 0x71 };

static void close_result(gk_conversation *talk, gk_open_result *result, gk_status status) {
    gk_job_end(talk->server, &result->job, status);
    gk_buf_release(&result->text);
    *result = talk->results[--talk->result_count];
}

void gk_bolt_end_transaction(gk_conversation *talk) {
    while (talk->result_count)
        close_result(talk, talk->results, GK_OK);
    gk_shelf_take_back(&talk->server->shelf, &talk->loan);
}

/* If it fails, it has replied. */
static bool start_transaction(gk_conversation *talk, const gk_value *settings) {
    const gk_value *timeout = gk_bolt_entry(settings, "tx_timeout", GK_INT);
    talk->seconds = timeout ? (double)timeout->as.integer / 1000 : 0;
    talk->last_number = -1;
    if (gk_bolt_entry(settings, "imp_user", GK_STRING)) {
        gk_error_set(&talk->error, GK_INVALID,
                     "there is only the user graphkiln, and none to impersonate");
        return gk_bolt_fail(talk, GK_NEO4J_FORBIDDEN), false;
    }
    return !gk_shelf_lend(&talk->server->shelf, &talk->loan, &talk->error) ||
           (gk_bolt_fail(talk, NULL), false);
}

void gk_bolt_begin(gk_conversation *talk, const gk_message *request) {
    if (!start_transaction(talk, request->fields)) return;
    talk->state = GK_IN_TRANSACTION;
    gk_bolt_succeed(talk, 0);
    gk_bolt_send(talk);
}

static bool keep_going(void *context) {
    gk_conversation *talk = context;
    gk_wire_listen(&talk->wire);
    return !talk->wire.resets && !talk->wire.channel.ended && !talk->server->halted.is_set &&
           !gk_socket_is_abandoned(talk->wire.channel.fd);
}

static void pack_milliseconds(gk_buf *out, const char *key, double since) {
    gk_pack_text(out, key);
    gk_pack_int(out, (int64_t)((gk_system_clock() - since) * 1000));
}

/* The request lies in the inbox, which moves when the query looks for a RESET. So the text is
 * copied, as the query copies the parameters before it first looks. */
static gk_status open_result(gk_conversation *talk, const gk_message *request,
                             gk_open_result *result) {
    *result =
        (gk_open_result){{.protocol = GK_BOLT}, ++talk->last_number, .text.budget = &talk->budget};
    talk->result_count++;
    gk_buf_add_bytes(&result->text, gk_value_text(request->fields));
    if (result->text.failed) return gk_server_fail_memory(&talk->budget, &talk->error);
    if (gk_loan_check(&talk->loan, &talk->error)) return talk->error.status;
    return gk_job_start(
        talk->server, &result->job, talk->loan.reader, gk_buf_bytes(&result->text),
        &request->fields[1],
        (gk_query_options){.seconds = talk->seconds, .keep_going = keep_going, .context = talk},
        &talk->error);
}

void gk_bolt_run(gk_conversation *talk, const gk_message *request) {
    bool alone = talk->state == GK_READY;
    gk_open_result *result = &talk->results[talk->result_count];
    size_t count;
    if (alone && !start_transaction(talk, &request->fields[2])) return;
    if (talk->result_count == GK_MAX_OPEN_RESULTS) {
        gk_error_set(
            &talk->error, GK_INVALID,
            "the transaction has 100 results open, which is the limit; read or discard some");
        gk_bolt_fail(talk, GK_NEO4J_INVALID_REQUEST);
        return;
    }
    if (open_result(talk, request, result)) {
        gk_bolt_fail(talk, NULL);
        return;
    }
    const char *const *names = gk_query_columns(result->job.query, &count);
    gk_buf *out = gk_bolt_succeed(talk, alone ? 2 : 3);
    gk_pack_text(out, "fields");
    gk_pack_texts(out, names, count);
    pack_milliseconds(out, "t_first", result->job.begun);
    if (!alone) gk_pack_text(out, "qid"), gk_pack_int(out, result->number);
    if (alone) talk->state = GK_STREAMING;
    gk_bolt_send(talk);
}

static gk_status send_row(gk_conversation *talk, gk_query *query, const gk_value *row) {
    size_t count;
    gk_query_columns(query, &count);
    gk_pack_struct(&talk->reply, RECORD, 1);
    bool packed = gk_pack_value(&query->graph, &talk->reply,
                                &(gk_value){GK_LIST, .as.list = {row, count, GK_NULL}});
    if (!packed) return gk_query_abort(query, &talk->error);
    if (talk->reply.failed) return gk_server_fail_memory(&talk->budget, &talk->error);
    gk_bolt_send(talk);
    return talk->wire.channel.ended ? gk_fail(&talk->error, GK_CANCELLED, "the client has gone")
                                    : GK_OK;
}

static void pack_notes(gk_buf *out, const char *const *notes, size_t count) {
    gk_pack_text(out, "notifications");
    gk_pack_size(out, GK_PACK_TINY_LIST, count);
    for (size_t i = 0; i < count; i++) {
        const char *const entries[] = {"code",        "Graphkiln.LikelySlip",
                                       "title",       "A part of the query can never match",
                                       "description", notes[i],
                                       "severity",    "WARNING",
                                       "category",    "UNRECOGNIZED"};
        gk_pack_size(out, GK_PACK_TINY_MAP, GK_COUNT(entries) / 2);
        for (size_t j = 0; j < GK_COUNT(entries); j++)
            gk_pack_text(out, entries[j]);
    }
}

static void send_summary(gk_conversation *talk, gk_open_result *result) {
    size_t count;
    const char *const *notes = gk_query_notes(result->job.query, &count);
    gk_buf *out = gk_bolt_succeed(talk, count ? 3 : 2);
    gk_pack_text(out, "type");
    gk_pack_text(out, "r");
    pack_milliseconds(out, "t_last", result->job.begun);
    if (count) pack_notes(out, notes, count);
    close_result(talk, result, GK_OK);
    if (talk->state == GK_STREAMING) gk_bolt_end_transaction(talk), talk->state = GK_READY;
    gk_bolt_send(talk);
}

static gk_open_result *result_of(gk_conversation *talk, const gk_value *settings) {
    const gk_value *given = gk_bolt_entry(settings, "qid", GK_INT);
    int64_t number = given && given->as.integer != -1 ? given->as.integer : talk->last_number;
    for (size_t i = 0; i < talk->result_count; i++)
        if (talk->results[i].number == number) return &talk->results[i];
    return NULL;
}

/* Discarding all that is left needs no work, since nothing is written. */
static void stream(gk_conversation *talk, const gk_value *settings, bool sends) {
    const gk_value *given = gk_bolt_entry(settings, "n", GK_INT);
    int64_t left = given ? given->as.integer : 0;
    gk_open_result *result = result_of(talk, settings);
    if (!result || (left <= 0 && left != -1)) {
        gk_error_set(&talk->error, GK_INVALID,
                     "the request needs an open result, and an n that is -1 or above 0");
        gk_bolt_fail(talk, GK_NEO4J_INVALID_REQUEST);
        return;
    }
    const gk_value *row;
    gk_status status = !sends && left == -1 ? GK_DONE : gk_loan_check(&talk->loan, &talk->error);
    for (; !status && left != 0; left -= left > 0)
        if (!(status = gk_query_next(result->job.query, &row, &talk->error)) && sends)
            status = send_row(talk, result->job.query, row);
    if (status == GK_DONE) {
        send_summary(talk, result);
    } else if (status) {
        close_result(talk, result, status);
        gk_bolt_fail(talk, NULL);
    } else {
        gk_pack_text(gk_bolt_succeed(talk, 1), "has_more");
        gk_buf_add_byte(&talk->reply, GK_PACK_TRUE);
        gk_bolt_send(talk);
    }
}

void gk_bolt_pull(gk_conversation *talk, const gk_message *request) {
    stream(talk, request->fields, true);
}

void gk_bolt_discard(gk_conversation *talk, const gk_message *request) {
    stream(talk, request->fields, false);
}
