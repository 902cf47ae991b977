/* Serves a store over HTTP, on any free port, until a line is typed: serve STORE PASSWORD */
#include <stdio.h>

#include <graphkiln/server.h>

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    gk_server_options options = {.password = argv[2], .ports = {[GK_BOLT] = GK_NO_PORT}};
    gk_server *server;
    gk_error error;

    if (gk_server_start(argv[1], &options, &server, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("http://127.0.0.1:%d\n", gk_server_port(server, GK_HTTP));
    fflush(stdout);
    getchar();
    gk_server_stop(server);
    return 0;
}
