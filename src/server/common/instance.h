/* The state that a server's threads share.
 *
 * Each connection has a thread, so a slow client holds up only itself. A request leases a reader
 * from the store handle, and all that it allocates is charged to the pool. Stopping has two steps:
 * while the server drains, connections end as soon as they are idle; once it has halted, they end
 * at once. */
#ifndef GK_SERVER_COMMON_INSTANCE_H
#define GK_SERVER_COMMON_INSTANCE_H

#include "query/query.h"
#include "server/common/auth.h"
#include "server/common/metrics.h"
#include "server/common/store_handle.h"

/* So many connections beyond the limit are still accepted, only to be told about the limit. */
enum { GK_EXCESS_CONNECTIONS = 64 };

/* The time that a client has to give the password. */
enum { GK_LOGIN_SECONDS = 10 };

/* The stack of a connection's thread, which parses and evaluates by recursion. */
enum { GK_STACK_SIZE = 8 << 20 };

/* A flag that poll(2) can wait for. */
typedef struct {
    atomic_bool is_set;
    int fd;
} gk_latch;

struct gk_server {
    char *path;
    gk_server_options options;
    gk_auth auth;
    gk_store_handle store;
    gk_budget pool;
    atomic_size_t freed_memory; /* since the heaps were last trimmed */
    gk_plan_cache plans;
    atomic_int spare_threads; /* the helpers that its queries may still start */
    gk_metrics metrics;
    int sockets[GK_PROTOCOLS]; /* the listening sockets, or -1 */
    gk_latch draining;
    gk_latch halted;
    atomic_size_t requests;      /* the HTTP requests that are under way */
    struct gk_http_daemon *http; /* NULL unless it was started */
    pthread_t acceptor;          /* accepts Bolt connections */
    bool has_acceptor;
};

/* Returns a budget for what a request or a Bolt connection allocates outside its queries. */
static inline gk_budget gk_server_budget(gk_server *server) {
    return (gk_budget){.limit = server->options.query_memory + 4 * server->options.message_size,
                       .parent = &server->pool};
}

#endif
