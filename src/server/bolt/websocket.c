#include "server/bolt/websocket.h"

#include <wslay/wslay.h>

static ssize_t on_read(wslay_event_context_ptr context, uint8_t *into, size_t room, int flags,
                       void *own) {
    gk_websocket *socket = own;
    size_t size = gk_min(room, socket->unread.size);
    (void)flags;
    if (size == 0) return wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK), -1;
    memcpy(into, socket->unread.data, size);
    socket->unread = gk_bytes_after(socket->unread, size);
    return (ssize_t)size;
}

static ssize_t on_write(wslay_event_context_ptr context, const uint8_t *data, size_t size,
                        int flags, void *own) {
    (void)context, (void)flags;
    gk_buf_add(&((gk_websocket *)own)->frames, data, size);
    return (ssize_t)size;
}

static void on_frame(wslay_event_context_ptr context,
                     const struct wslay_event_on_frame_recv_start_arg *frame, void *own) {
    gk_websocket *socket = own;
    if (frame->opcode == WSLAY_TEXT_FRAME) {
        wslay_event_queue_close(context, WSLAY_CODE_UNSUPPORTED_DATA, NULL, 0);
        socket->has_ended = true;
    }
    socket->in_data = !socket->has_ended && !wslay_is_ctrl_frame(frame->opcode);
}

/* wslay hands over a payload as soon as it has read it, so this never overtakes the unread bytes.
 */
static void on_payload(wslay_event_context_ptr context,
                       const struct wslay_event_on_frame_recv_chunk_arg *chunk, void *own) {
    gk_websocket *socket = own;
    (void)context;
    if (socket->in_data)
        socket->decoded_end = mempcpy(socket->decoded_end, chunk->data, chunk->data_length);
}

bool gk_websocket_open(gk_websocket *socket) {
    static const struct wslay_event_callbacks callbacks = {.recv_callback = on_read,
                                                           .send_callback = on_write,
                                                           .on_frame_recv_start_callback = on_frame,
                                                           .on_frame_recv_chunk_callback =
                                                               on_payload};
    if (wslay_event_context_server_init(&socket->context, &callbacks, socket))
        return socket->context = NULL, false;
    wslay_event_config_set_no_buffering(socket->context, 1);
    return true;
}

/* Writes what is queued. `result` is that of the call which has queued it. */
static void write_frames(gk_websocket *socket, int result) {
    socket->has_ended |= result || wslay_event_send(socket->context) || socket->frames.failed ||
                         !wslay_event_want_read(socket->context);
}

size_t gk_websocket_decode(gk_websocket *socket, uint8_t *data, size_t size) {
    if (socket->has_ended) return 0;
    socket->unread = (gk_bytes){data, size};
    socket->decoded_end = data;
    write_frames(socket, wslay_event_recv(socket->context));
    return (size_t)(socket->decoded_end - data);
}

void gk_websocket_encode(gk_websocket *socket, gk_bytes payload) {
    struct wslay_event_msg message = {WSLAY_BINARY_FRAME, payload.data, payload.size};
    if (payload.size && !socket->has_ended)
        write_frames(socket, wslay_event_queue_msg(socket->context, &message));
}

void gk_websocket_finish(gk_websocket *socket) {
    if (!socket->has_ended)
        write_frames(socket,
                     wslay_event_queue_close(socket->context, WSLAY_CODE_NORMAL_CLOSURE, NULL, 0));
}

void gk_websocket_release(gk_websocket *socket) {
    wslay_event_context_free(socket->context);
    gk_buf_release(&socket->frames);
}
