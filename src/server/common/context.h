/* What a server's threads share.
 *
 * Each connection has a thread, so a client that is slow holds up only itself. A request borrows a
 * reader from the shelf, and all that it allocates is charged to the pool. Stopping has two steps:
 * when draining, connections end as soon as they are idle; when halted, at once. */
#ifndef GK_SERVER_COMMON_CONTEXT_H
#define GK_SERVER_COMMON_CONTEXT_H

#include "query/query.h"
#include "server/common/auth.h"
#include "server/common/metrics.h"
#include "server/common/store_handle.h"
#include "server/http/watchdog.h"

/* Connections past the limit that are still taken, only to be told so. */
enum { GK_OVERFLOW = 64 };

/* For a client that has not shown the password. */
enum { GK_LOGIN_SECONDS = 10 };

/* Of a connection's thread, which parses and evaluates by recursion. */
enum { GK_STACK_SIZE = 8 << 20 };

/* A flag that poll(2) can wait for. */
typedef struct {
    atomic_bool is_set;
    int fd;
} gk_latch;

struct gk_server {
    char *path;
    gk_server_options options;
    gk_guard guard;
    gk_shelf shelf;
    gk_budget pool;
    gk_metrics metrics;
    int sockets[GK_PROTOCOLS]; /* that listen, or -1 */
    gk_latch draining;
    gk_latch halted;
    atomic_size_t requests; /* over HTTP, that are under way */
    struct MHD_Daemon *http;
    gk_watch watch; /* over its sockets */
    bool has_watch;
    pthread_t acceptor; /* for Bolt */
    bool has_acceptor;
};

/* Returns a budget for what a request or a Bolt connection allocates outside its queries. */
static inline gk_budget gk_server_budget(gk_server *server) {
    return (gk_budget){.limit = server->options.query_memory + 4 * server->options.message_size,
                       .parent = &server->pool};
}

#endif
