/* Deadlines for the sockets of HTTP clients. Safe for many threads.
 *
 * libmicrohttpd's own timeout starts anew with every byte, so a client that sends a byte now and
 * then would keep its connection for ever. A thread here shuts down each socket whose deadline has
 * passed, and libmicrohttpd then finds it ended. */
#ifndef GK_SERVER_HTTP_WATCHDOG_H
#define GK_SERVER_HTTP_WATCHDOG_H

#include <pthread.h>

#include "base/error.h"

/* Its owner sets `fd`, and keeps that open for as long as it is watched. */
typedef struct gk_watched {
    int fd;
    _Atomic double deadline;
    struct gk_watched *next;
    struct gk_watched **link; /* what points to it */
} gk_watched;

typedef struct {
    pthread_mutex_t lock;
    gk_watched *first;
    double least_seconds;
    int stop;
    pthread_t thread;
} gk_watch;

/* No socket may be allowed less than `least_seconds`. It must not move afterwards. */
gk_status gk_watch_start(gk_watch *watch, double least_seconds, int stop, gk_error *error);

/* Waits for its thread, which ends once the descriptor `stop` can be read. It must be empty. */
void gk_watch_release(gk_watch *watch);

void gk_watch_add(gk_watch *watch, gk_watched *socket, double seconds);
void gk_watch_remove(gk_watch *watch, gk_watched *socket);

/* Moves its deadline to that many seconds from now, which may be INFINITY. */
void gk_watch_allow(gk_watched *socket, double seconds);

#endif
