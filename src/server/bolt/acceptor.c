/* A thread for each connection. */
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/bolt/connection.h"

enum { PAUSE_MS = 10 };

typedef struct {
    gk_server *server;
    int fd;
    bool one_too_many;
} visit;

/* Once the count is down, the server may be gone. */
static void *converse(void *context) {
    visit own = *(visit *)context;
    gk_free(context);
    gk_bolt_serve(own.server, own.fd, own.one_too_many);
    own.server->metrics.connections[GK_BOLT]--;
    return NULL;
}

static void welcome(gk_server *server, int fd, const pthread_attr_t *attributes) {
    visit *own = gk_alloc(NULL, 1, sizeof *own);
    size_t others = server->metrics.connections[GK_BOLT]++;
    pthread_t thread;
    if (own) *own = (visit){server, fd, others >= server->options.connections};
    if (own && pthread_create(&thread, attributes, converse, own) == 0) return;
    server->metrics.connections[GK_BOLT]--;
    gk_free(own);
    close(fd);
}

/* While no more can be taken, the rest wait in the kernel's queue. */
static void *accept_all(void *context) {
    gk_server *server = context;
    struct pollfd both[] = {{server->draining.fd, POLLIN, 0},
                            {server->sockets[GK_BOLT], POLLIN, 0}};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, GK_STACK_SIZE);
    while (poll(both, 2, -1), !server->draining.is_set) {
        bool has_room =
            server->metrics.connections[GK_BOLT] < server->options.connections + GK_OVERFLOW;
        int fd = has_room ? accept4(both[1].fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK) : -1;
        if (fd >= 0)
            welcome(server, fd, &attributes);
        else
            poll(both, 1, PAUSE_MS);
    }
    pthread_attr_destroy(&attributes);
    return NULL;
}

gk_status gk_bolt_start(gk_server *server, gk_error *error) {
    int cause = pthread_create(&server->acceptor, NULL, accept_all, server);
    server->has_acceptor = cause == 0;
    return cause ? gk_fail_system(error, cause, "cannot start a thread") : GK_OK;
}
