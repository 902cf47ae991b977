#include "server/bolt/wire.h"

#include "server/bolt/upgrade.h"

enum { MAJOR = 5, LATEST_MINOR = 4, READ_AT_ONCE = 16 * 1024, KEPT_CAPACITY = 256 * 1024 };

enum { OFFER_SIZE = 20 };

static void send_frames(gk_wire *wire, double timeout) {
    gk_websocket *socket = &wire->websocket;
    wire->channel.ended |= socket->frames.failed;
    gk_channel_write(&wire->channel, gk_buf_bytes(&socket->frames), timeout, wire->wake);
    gk_buf_reset(&socket->frames, KEPT_CAPACITY);
    wire->channel.ended |= socket->has_ended;
}

/* Reads what has arrived of Bolt's own bytes. A client that pings and does not read is dropped. */
static size_t read_some(gk_wire *wire, uint8_t *data, size_t room) {
    size_t size = gk_channel_read(&wire->channel, data, room);
    if (!wire->websocket.context || !size) return size;
    size = gk_websocket_decode(&wire->websocket, data, size);
    send_frames(wire, 1);
    return size;
}

static bool read_offer(gk_wire *wire, uint8_t offer[static OFFER_SIZE], double deadline, int wake) {
    size_t size = 0;
    while (size < OFFER_SIZE && gk_channel_await(&wire->channel, deadline, wake))
        size += read_some(wire, offer + size, OFFER_SIZE - size);
    return size == OFFER_SIZE;
}

/* Reads the rest of an HTTP request's head, and answers it. */
static bool upgrade(gk_wire *wire, gk_server *server, const uint8_t start[static OFFER_SIZE],
                    double deadline) {
    char head[GK_MAX_HTTP_HEAD + 1];
    size_t size = OFFER_SIZE;
    memcpy(head, start, size);
    while (size < GK_MAX_HTTP_HEAD && !memmem(head, size, "\r\n\r\n", 4) &&
           gk_channel_await(&wire->channel, deadline, server->draining.fd))
        size += gk_channel_read(&wire->channel, head + size, GK_MAX_HTTP_HEAD - size);
    head[size] = '\0';
    if (!gk_websocket_upgrade(server, head, &wire->outbox)) return false;
    gk_wire_flush(wire);
    return gk_websocket_open(&wire->websocket);
}

int gk_wire_handshake(gk_wire *wire, gk_server *server, double deadline) {
    static const char magic[] = "\x60\x60\xB0\x17";
    uint8_t offer[OFFER_SIZE];
    if (!read_offer(wire, offer, deadline, server->draining.fd)) return -1;
    if (memcmp(offer, magic, 4) != 0 &&
        (!upgrade(wire, server, offer, deadline) ||
         !read_offer(wire, offer, deadline, server->draining.fd) || memcmp(offer, magic, 4) != 0))
        return -1;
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
        assemble(wire, (gk_bytes){bytes, read_some(wire, bytes, sizeof bytes)});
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
    if (wire->websocket.context) {
        gk_websocket_encode(&wire->websocket, gk_buf_bytes(&wire->outbox));
        send_frames(wire, wire->write_timeout);
    } else {
        gk_channel_write(&wire->channel, gk_buf_bytes(&wire->outbox), wire->write_timeout,
                         wire->wake);
    }
    gk_buf_reset(&wire->outbox, KEPT_CAPACITY);
}

void gk_wire_shrink(gk_wire *wire) {
    if (gk_wire_is_idle(wire)) {
        gk_buf_release(&wire->inbox);
        wire->taken = wire->whole = 0;
    }
    gk_buf_release(&wire->websocket.frames);
    if (!wire->outbox.size) gk_buf_release(&wire->outbox);
}

void gk_wire_close(gk_wire *wire) {
    if (wire->websocket.context) {
        gk_websocket_finish(&wire->websocket);
        send_frames(wire, 1);
        gk_websocket_release(&wire->websocket);
    }
    gk_buf_release(&wire->inbox);
    gk_buf_release(&wire->outbox);
    gk_channel_close(&wire->channel);
}
