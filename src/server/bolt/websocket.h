/* Carries a stream of bytes in a WebSocket's binary messages, whose bounds mean nothing to Bolt.
 * wslay does the framing. Nothing here touches a socket, and no message is held whole. */
#ifndef GK_SERVER_BOLT_WEBSOCKET_H
#define GK_SERVER_BOLT_WEBSOCKET_H

#include "base/buf.h"

typedef struct {
    struct wslay_event_context *context; /* NULL until it is opened */
    gk_buf frames;   /* for the caller to send and clear, after any of the calls below */
    bool has_ended;  /* The client has closed it or broken the protocol, or memory has run out. */
    bool in_data;    /* The frame that is arriving is not a control frame. */
    gk_bytes unread; /* These two are valid during gk_websocket_decode. */
    uint8_t *decoded_end;
} gk_websocket;

/* Opens a zeroed one, which must not move afterwards. Returns false when out of memory. */
bool gk_websocket_open(gk_websocket *socket);

/* Replaces bytes that have arrived by their payload, and returns its size. It answers pings. */
size_t gk_websocket_decode(gk_websocket *socket, uint8_t *data, size_t size);

/* These add a frame with the payload, and the frame that closes the WebSocket. */
void gk_websocket_encode(gk_websocket *socket, gk_bytes payload);
void gk_websocket_finish(gk_websocket *socket);

void gk_websocket_release(gk_websocket *socket);

#endif
