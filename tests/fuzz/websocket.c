/* The head of a request for a WebSocket, and then its frames. The first byte chooses the pieces in
 * which those arrive, which must not change their payload. */
#include "server/bolt/websocket.h"

#include "fuzz.h"
#include "server/bolt/upgrade.h"

static void answer(gk_bytes head) {
    gk_server server = {.options.address = "127.0.0.1"};
    gk_buf text = {0};
    gk_buf response = {0};
    server.auth.options = &server.options;
    gk_buf_add_bytes(&text, head);
    bool upgraded = gk_websocket_upgrade(&server, (char *)gk_buf_text(&text), &response);
    require(upgraded == gk_bytes_start_with(gk_buf_bytes(&response), gk_bytes_of("HTTP/1.1 101")));
    gk_buf_release(&text);
    gk_buf_release(&response);
}

static void decode(gk_bytes frames, size_t piece, gk_buf *payload) {
    gk_websocket socket = {0};
    require(gk_websocket_open(&socket));
    for (size_t size; (size = gk_min(piece, frames.size)); frames = gk_bytes_after(frames, size)) {
        uint8_t *data = gk_alloc(NULL, size, 1);
        gk_bytes decoded = {data,
                            gk_websocket_decode(&socket, memcpy(data, frames.data, size), size)};
        require(decoded.size <= size);
        gk_buf_add_bytes(payload, decoded);
        gk_websocket_encode(&socket, decoded);
        gk_free(data);
    }
    gk_websocket_finish(&socket);
    gk_websocket_release(&socket);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gk_bytes input = {data, size};
    size_t piece = 1 + take_choice(&input, 255);
    const uint8_t *end = input.size ? memmem(input.data, input.size, "\r\n\r\n", 4) : NULL;
    size_t head_size = end ? (size_t)(end - input.data) + 4 : input.size;
    gk_buf whole = {0};
    gk_buf pieced = {0};
    answer((gk_bytes){input.data, head_size});
    decode(gk_bytes_after(input, head_size), SIZE_MAX, &whole);
    decode(gk_bytes_after(input, head_size), piece, &pieced);
    require(gk_bytes_equal(gk_buf_bytes(&whole), gk_buf_bytes(&pieced)));
    gk_buf_release(&whole);
    gk_buf_release(&pieced);
    return 0;
}
