/* A Bolt connection. After the first byte come its raw bytes; or those behind the log-on, in
 * chunks; or messages parted by FF FF, which are put in chunks here. */
#include <sys/socket.h>

#include "server/bolt/connection.h"
#include "server/bolt/wire.h"
#include "small_store.h"

static const char log_on[] = "\x60\x60\xB0\x17\0\0\4\5\0\0\0\0\0\0\0\0\0\0\0\0"
                             "\0\3\xB1\x01\xA0\0\0"
                             "\0\x25\xB1\x6A\xA2\x89principal\x89graphkiln\x8B"
                             "credentials\x81p\0\0";

static gk_server *the_server(void) {
    static gk_server *server;
    gk_server_options options = {"p",
                                 .ports = {GK_NO_PORT, GK_NO_PORT},
                                 .message_size = 2000,
                                 .idle_seconds = 0.01,
                                 .query_seconds = 0.01,
                                 .query_memory = 8 * GK_MIB};
    gk_error error;
    require(server || !gk_server_start(small_store_path(), &options, &server, &error));
    return server;
}

static void add_messages(gk_wire *wire, gk_bytes input) {
    while (input.size) {
        const uint8_t *end = memmem(input.data, input.size, "\xFF\xFF", 2);
        size_t size = end ? (size_t)(end - input.data) : input.size;
        gk_wire_post(wire, (gk_bytes){input.data, size});
        input = gk_bytes_after(input, end ? size + 2 : size);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gk_bytes input = {data, size};
    unsigned form = take_choice(&input, 3);
    gk_wire client = {.write_timeout = 1, .wake = -1};
    int ends[2];
    if (form) gk_buf_add(&client.outbox, log_on, sizeof log_on - 1);
    if (form == 2)
        add_messages(&client, input);
    else
        gk_buf_add_bytes(&client.outbox, input);
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    client.channel.fd = ends[0];
    gk_wire_flush(&client);
    shutdown(ends[0], SHUT_WR);
    gk_bolt_serve(the_server(), ends[1], false);
    gk_plan_cache_reset(&the_server()->plans, the_server()->plans.store);
    require(the_server()->pool.used == 0);
    gk_buf_release(&client.outbox);
    close(ends[0]);
    return 0;
}
