/* Bolt's handshake, and the framing of its messages in chunks.
 *
 * Bytes are assembled into whole messages as soon as they arrive, so that a RESET is seen while the
 * requests before it still wait or run. */
#ifndef GK_SERVER_BOLT_WIRE_H
#define GK_SERVER_BOLT_WIRE_H

#include "base/buf.h"
#include "server/bolt/channel.h"
#include "server/bolt/websocket.h"
#include "server/common/instance.h"

typedef struct {
    gk_channel channel;
    gk_websocket websocket; /* It is open only if the client has asked for it. */
    size_t limit;           /* on the size of a message */
    bool too_large;         /* a message passed the limit, and no more is read */
    gk_buf inbox;           /* messages, each behind its length as a u64 */
    size_t taken;           /* the bytes of the inbox that have been handed out */
    size_t whole;           /* where the incomplete message starts in the inbox */
    size_t chunk_left;      /* the bytes that the current chunk still lacks */
    unsigned header;        /* 256 plus the first byte of half a chunk header, or 0 */
    size_t resets;          /* the number of RESETs among the waiting messages */
    gk_buf outbox;
    double write_timeout; /* this and `wake` are for gk_channel_write */
    int wake;
} gk_wire;

/* Agrees on a version from Bolt 5.0 to 5.4, and returns the minor version, or -1. The client may
 * open a WebSocket first. */
int gk_wire_handshake(gk_wire *wire, gk_server *server, double deadline);

/* Reads what has arrived, without waiting. Messages that were handed out are no longer valid. */
void gk_wire_receive(gk_wire *wire);

/* Hands out the next message, or returns false if no whole message is waiting. */
bool gk_wire_take(gk_wire *wire, gk_bytes *message);

/* Tells whether nothing is waiting, not even a part of a message. */
static inline bool gk_wire_is_idle(const gk_wire *wire) {
    return wire->taken == wire->inbox.size;
}

/* Adds a message to the outbox, which is flushed whenever it has enough for a chunk. */
void gk_wire_post(gk_wire *wire, gk_bytes message);
void gk_wire_flush(gk_wire *wire);

/* Tells whether posting a message of this size would flush the outbox. */
static inline bool gk_wire_would_flush(const gk_wire *wire, size_t size) {
    return wire->outbox.size + size + 4 >= UINT16_MAX;
}

/* Frees the buffers that are empty. */
void gk_wire_shrink(gk_wire *wire);

void gk_wire_close(gk_wire *wire);

#endif
