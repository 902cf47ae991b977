/* Enforces deadlines on the sockets of HTTP clients. It is safe for many threads.
 *
 * libmicrohttpd's own timeout starts anew with every byte, so a client that sends a byte now and
 * then would keep its connection for ever. A thread here shuts down each socket whose deadline has
 * passed, and libmicrohttpd then finds it ended. */
#ifndef GK_SERVER_HTTP_WATCHDOG_H
#define GK_SERVER_HTTP_WATCHDOG_H

#include <pthread.h>

#include "base/error.h"

/* The socket's owner sets `fd`, and keeps it open for as long as it is watched. */
typedef struct gk_watched_socket {
    int fd;
    _Atomic double deadline;
    struct gk_watched_socket *next;
    struct gk_watched_socket **link; /* the pointer that points to this one */
} gk_watched_socket;

typedef struct {
    pthread_mutex_t lock;
    gk_watched_socket *first;
    double least_seconds;
    int stop;
    pthread_t thread;
} gk_watchdog;

/* Starts the thread. No socket may get a timeout below `least_seconds`, and the struct must not
 * move afterwards. */
gk_status gk_watchdog_start(gk_watchdog *watchdog, double least_seconds, int stop, gk_error *error);

/* Waits for the thread, which ends once the descriptor `stop` is readable. No socket may be
 * left. */
void gk_watchdog_release(gk_watchdog *watchdog);

void gk_watchdog_add(gk_watchdog *watchdog, gk_watched_socket *socket, double seconds);
void gk_watchdog_remove(gk_watchdog *watchdog, gk_watched_socket *socket);

/* Moves a socket's deadline to that many seconds from now, which may be INFINITY. */
void gk_watchdog_set_timeout(gk_watched_socket *socket, double seconds);

#endif
