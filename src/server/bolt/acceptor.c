#include "server/bolt/acceptor.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/bolt/connection.h"

enum { PAUSE_MS = 10 };

typedef struct {
    gk_server *server;
    int fd;
    bool over_limit;
} connection;

/* Runs a connection's thread. Once it has lowered the count, the server may be freed. */
static void *serve(void *context) {
    connection accepted = *(connection *)context;
    gk_free(context);
    gk_bolt_serve(accepted.server, accepted.fd, accepted.over_limit);
    accepted.server->metrics.connections[GK_BOLT]--;
    return NULL;
}

static void start_thread(gk_server *server, int fd, const pthread_attr_t *attributes) {
    connection *accepted = gk_alloc(NULL, 1, sizeof *accepted);
    size_t others = server->metrics.connections[GK_BOLT]++;
    pthread_t thread;
    if (accepted) *accepted = (connection){server, fd, others >= server->options.connections};
    if (accepted && pthread_create(&thread, attributes, serve, accepted) == 0) return;
    server->metrics.connections[GK_BOLT]--;
    gk_free(accepted);
    close(fd);
}

/* Accepts until the server drains. While there is no room, clients wait in the kernel's queue. */
static void *accept_all(void *context) {
    gk_server *server = context;
    struct pollfd fds[] = {{server->draining.fd, POLLIN, 0}, {server->sockets[GK_BOLT], POLLIN, 0}};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, GK_STACK_SIZE);
    while (poll(fds, 2, -1), !server->draining.is_set) {
        bool has_room = server->metrics.connections[GK_BOLT] <
                        server->options.connections + GK_EXCESS_CONNECTIONS;
        int fd = has_room ? accept4(fds[1].fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK) : -1;
        if (fd >= 0)
            start_thread(server, fd, &attributes);
        else
            poll(fds, 1, PAUSE_MS);
    }
    pthread_attr_destroy(&attributes);
    return NULL;
}

gk_status gk_bolt_start(gk_server *server, gk_error *error) {
    int cause = pthread_create(&server->acceptor, NULL, accept_all, server);
    server->has_acceptor = cause == 0;
    return cause ? gk_fail_system(error, cause, "cannot start a thread") : GK_OK;
}

void gk_bolt_stop_accepting(gk_server *server) {
    if (server->has_acceptor) pthread_join(server->acceptor, NULL);
}
