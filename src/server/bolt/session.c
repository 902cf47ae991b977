/* The replies that every request shares. */
#include "server/bolt/session.h"

#include "server/common/client_error.h"

enum { SUCCESS = 0x70, FAILURE = 0x7F, KEPT = 60 * 1024 };

gk_buf *gk_bolt_succeed(gk_conversation *talk, size_t entries) {
    gk_pack_struct(&talk->reply, SUCCESS, 1);
    gk_pack_size(&talk->reply, GK_PACK_TINY_MAP, entries);
    return &talk->reply;
}

void gk_bolt_send(gk_conversation *talk) {
    talk->wire.outbox.failed |= talk->reply.failed;
    gk_wire_post(&talk->wire, gk_buf_bytes(&talk->reply));
    gk_buf_reset(&talk->reply, KEPT);
}

void gk_bolt_fail(gk_conversation *talk, const char *code) {
    if (talk->error.status == GK_CANCELLED && talk->server->halted.is_set)
        gk_error_set(&talk->error, GK_BUSY, "the server is stopping; try again");
    gk_bolt_end_transaction(talk);
    gk_buf_release(&talk->reply);
    gk_pack_struct(&talk->reply, FAILURE, 1);
    gk_pack_size(&talk->reply, GK_PACK_TINY_MAP, 2);
    gk_pack_text(&talk->reply, "code");
    gk_pack_text(&talk->reply, code ? code : gk_neo4j_code(&talk->error));
    gk_pack_text(&talk->reply, "message");
    gk_pack_text(&talk->reply, gk_client_message_of(talk->server, &talk->error).text);
    gk_bolt_send(talk);
    talk->state = talk->state & (GK_NEW | GK_UNKNOWN_USER | GK_OVER) ? GK_OVER : GK_FAILED;
}

const gk_value *gk_bolt_entry(const gk_value *map, const char *key, gk_type type) {
    const gk_value *value = map->type == GK_MAP ? gk_map_find(map, gk_bytes_of(key)) : NULL;
    return value && value->type == type ? value : NULL;
}
