#include "server/bolt/wire.h"

enum { MAJOR = 5, LATEST_MINOR = 4, READ_AT_ONCE = 16 * 1024, KEPT_CAPACITY = 256 * 1024 };

int gk_wire_handshake(gk_wire *wire, double deadline, int wake) {
    uint8_t offer[20];
    size_t size = 0;
    while (size < sizeof offer && gk_channel_await(&wire->channel, deadline, wake))
        size += gk_channel_read(&wire->channel, offer + size, sizeof offer - size);
    if (size < sizeof offer) return -1;
    if (memcmp(offer, "\x60\x60\xB0\x17", 4) != 0) {
        gk_buf_add_text(
            &wire->outbox,
            "HTTP/1.0 400 Bad Request\r\n\r\nThis port is for Bolt, without WebSockets.\n");
        return -1;
    }
    int minor = -1;
    /* An offer is a spare byte, the number of earlier minor versions that will do, the minor
     * version and the major version. */
    for (const uint8_t *at = offer + 4; minor < 0 && at < offer + sizeof offer; at += 4)
        if (at[3] == MAJOR && at[2] - at[1] <= LATEST_MINOR)
            minor = at[2] < LATEST_MINOR ? at[2] : LATEST_MINOR;
    gk_buf_add(&wire->outbox,
               (uint8_t[]){0, 0, minor < 0 ? 0 : (uint8_t)minor, minor < 0 ? 0 : MAJOR}, 4);
    return minor;
}

static bool is_reset(gk_bytes message) {
    return gk_bytes_equal(message, gk_bytes_of("\xB0\x0F"));
}

/* Handles a chunk's header. An empty chunk ends a message, and is ignored between two messages. */
static void start_chunk(gk_wire *wire, size_t size) {
    gk_buf *inbox = &wire->inbox;
    wire->chunk_left = size;
    if (inbox->size == wire->whole) {
        if (size) gk_buf_add64(inbox, 0);
        return;
    }
    gk_bytes message = gk_bytes_after(gk_buf_bytes(inbox), wire->whole + 8);
    wire->too_large = message.size + size > wire->limit;
    if (size || wire->too_large) return;
    gk_store64(inbox->data + wire->whole, message.size);
    wire->whole = inbox->size;
    wire->resets += is_reset(message);
}

static void assemble(gk_wire *wire, gk_bytes bytes) {
    while (bytes.size && !wire->too_large && !wire->inbox.failed) {
        size_t size = gk_min(wire->chunk_left, bytes.size);
        if (size) {
            gk_buf_add(&wire->inbox, bytes.data, size);
            wire->chunk_left -= size;
        } else if (wire->header) {
            start_chunk(wire, (wire->header & 0xFF) << 8 | *bytes.data);
            wire->header = 0;
        } else {
            wire->header = 256U + *bytes.data;
        }
        bytes = gk_bytes_after(bytes, gk_max(size, 1));
    }
}

/* Nothing is read while a message's worth is waiting, which holds back a client that is far
 * ahead. */
void gk_wire_receive(gk_wire *wire) {
    uint8_t bytes[READ_AT_ONCE];
    gk_buf *inbox = &wire->inbox;
    if (wire->taken) memmove(inbox->data, inbox->data + wire->taken, inbox->size - wire->taken);
    inbox->size -= wire->taken;
    wire->whole -= wire->taken;
    wire->taken = 0;
    if (inbox->size == 0 && !inbox->failed) gk_buf_reset(inbox, KEPT_CAPACITY);
    if (wire->whole < wire->limit)
        assemble(wire, (gk_bytes){bytes, gk_channel_read(&wire->channel, bytes, sizeof bytes)});
}

bool gk_wire_take(gk_wire *wire, gk_bytes *message) {
    if (wire->taken == wire->whole) return false;
    *message =
        (gk_bytes){wire->inbox.data + wire->taken + 8, gk_load64(wire->inbox.data + wire->taken)};
    wire->taken += 8 + message->size;
    wire->resets -= is_reset(*message);
    return true;
}

void gk_wire_post(gk_wire *wire, gk_bytes message) {
    for (size_t size = 1; size; message = gk_bytes_after(message, size)) {
        size = gk_min(message.size, UINT16_MAX);
        gk_buf_add(&wire->outbox, (uint8_t[]){(uint8_t)(size >> 8), (uint8_t)size}, 2);
        gk_buf_add(&wire->outbox, message.data, size);
        if (wire->outbox.size >= UINT16_MAX || wire->outbox.failed) gk_wire_flush(wire);
    }
}

void gk_wire_flush(gk_wire *wire) {
    wire->channel.ended |= wire->outbox.failed;
    gk_channel_write(&wire->channel, gk_buf_bytes(&wire->outbox), wire->write_timeout, wire->wake);
    gk_buf_reset(&wire->outbox, KEPT_CAPACITY);
}

void gk_wire_shrink(gk_wire *wire) {
    if (gk_wire_is_idle(wire)) {
        gk_buf_release(&wire->inbox);
        wire->taken = wire->whole = 0;
    }
    if (!wire->outbox.size) gk_buf_release(&wire->outbox);
}

void gk_wire_close(gk_wire *wire) {
    gk_buf_release(&wire->inbox);
    gk_buf_release(&wire->outbox);
    gk_channel_close(&wire->channel);
}
