#include "server/bolt/session.h"

#include "server/common/client_error.h"
#include "server/common/summary.h"

enum { SUCCESS = 0x70, FAILURE = 0x7F, KEPT_CAPACITY = 60 * 1024 };

void gk_bolt_close_result(gk_bolt_session *session, gk_bolt_result *result, gk_status status) {
    gk_client_query_end(session->server, &result->running, status);
    gk_buf_release(&result->text);
    *result = session->results[--session->result_count];
}

void gk_bolt_end_transaction(gk_bolt_session *session) {
    while (session->result_count)
        gk_bolt_close_result(session, session->results, GK_OK);
    gk_lease_release(&session->server->store, &session->lease);
}

gk_buf *gk_bolt_succeed(gk_bolt_session *session, size_t entries) {
    gk_pack_struct(&session->reply, SUCCESS, 1);
    gk_pack_size(&session->reply, GK_PACK_TINY_MAP, entries);
    return &session->reply;
}

void gk_bolt_send(gk_bolt_session *session) {
    session->wire.outbox.failed |= session->reply.failed;
    gk_wire_post(&session->wire, gk_buf_bytes(&session->reply));
    gk_buf_reset(&session->reply, KEPT_CAPACITY);
}

void gk_bolt_fail(gk_bolt_session *session, const char *code) {
    if (session->error.status == GK_CANCELLED && session->server->halted.is_set)
        gk_error_set(&session->error, GK_BUSY, "the server is stopping; try again");
    gk_bolt_end_transaction(session);
    gk_buf_release(&session->reply);
    gk_pack_struct(&session->reply, FAILURE, 1);
    gk_pack_size(&session->reply, GK_PACK_TINY_MAP, 2);
    gk_pack_text(&session->reply, "code");
    gk_pack_text(&session->reply, code ? code : gk_neo4j_code(&session->error));
    gk_pack_text(&session->reply, "message");
    gk_pack_text(&session->reply, gk_client_message_of(session->server, &session->error).text);
    gk_bolt_send(session);
    session->state = session->state & (GK_BOLT_CONNECTED | GK_BOLT_AUTHENTICATION | GK_BOLT_DEFUNCT)
                         ? GK_BOLT_DEFUNCT
                         : GK_BOLT_FAILED;
}

static bool is_text(const gk_value *value, const char *text) {
    return value->type == GK_STRING && gk_bytes_equal(gk_value_text(value), gk_bytes_of(text));
}

gk_notification_filter gk_bolt_filter(const gk_value *settings, gk_notification_filter filter) {
    const gk_value *severity = gk_map_member(settings, "notifications_minimum_severity", GK_STRING);
    const gk_value *hidden = gk_map_member(settings, "notifications_disabled_categories", GK_LIST);
    if (severity) filter.is_off = is_text(severity, "OFF");
    if (hidden) filter.hides_category = false;
    for (size_t i = 0; hidden && i < hidden->as.list.count; i++)
        filter.hides_category |= is_text(&hidden->as.list.items[i], GK_NOTE_CATEGORY);
    return filter;
}
