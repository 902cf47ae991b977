/* Bolt's handshake, and its messages in chunks.
 *
 * Whatever has come is put together into whole messages at once, so that a RESET is seen while the
 * requests before it still wait or run. */
#ifndef GK_SERVER_BOLT_WIRE_H
#define GK_SERVER_BOLT_WIRE_H

#include "base/buf.h"
#include "server/bolt/channel.h"

typedef struct {
    gk_channel channel;
    size_t limit;      /* of a message */
    bool too_large;    /* from here on, nothing more is taken in */
    gk_buf inbox;      /* each message behind its length as a u64 */
    size_t taken;      /* of that: what has been handed out, */
    size_t whole;      /* and where the message that is still coming starts */
    size_t chunk_left; /* of the chunk that is coming, */
    unsigned header;   /* or its first byte, plus 256 */
    size_t resets;     /* among the messages that wait */
    gk_buf outbox;
    double patience; /* these two are for gk_channel_write */
    int wake;
} gk_wire;

/* Agrees on Bolt 5.0 to 5.4, and gives the minor version; or -1. */
int gk_wire_greet(gk_wire *wire, double deadline, int wake);

/* Takes in what has come, without waiting. Messages that were handed out are no longer valid. */
void gk_wire_listen(gk_wire *wire);

/* False if no whole message waits. */
bool gk_wire_take(gk_wire *wire, gk_bytes *message);

/* Whether nothing waits, not even a part of a message. */
static inline bool gk_wire_is_quiet(const gk_wire *wire) {
    return wire->taken == wire->inbox.size;
}

/* Adds a message to the outbox, which is flushed whenever it has enough for a chunk. */
void gk_wire_post(gk_wire *wire, gk_bytes message);
void gk_wire_flush(gk_wire *wire);

void gk_wire_close(gk_wire *wire);

#endif
