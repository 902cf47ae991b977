#include "server/http/watchdog.h"

#include <math.h>
#include <poll.h>
#include <sys/socket.h>

#include "base/system.h"

/* Shuts down the sockets that are overdue. Returns the seconds within which no other deadline can
 * pass, not even one that is yet to be set. */
static double close_overdue(gk_watchdog *watchdog) {
    double now = gk_system_clock();
    double sleep_seconds = watchdog->least_seconds;
    pthread_mutex_lock(&watchdog->lock);
    for (const gk_watched_socket *at = watchdog->first; at; at = at->next) {
        double left = at->deadline - now;
        if (left > 0)
            sleep_seconds = fmin(sleep_seconds, left);
        else
            shutdown(at->fd, SHUT_RDWR);
    }
    pthread_mutex_unlock(&watchdog->lock);
    return sleep_seconds;
}

static void *run(void *context) {
    gk_watchdog *watchdog = context;
    struct pollfd stop = {watchdog->stop, POLLIN, 0};
    while (poll(&stop, 1, (int)ceil(close_overdue(watchdog) * 1000)) <= 0)
        continue;
    return NULL;
}

gk_status gk_watchdog_start(gk_watchdog *watchdog, double least_seconds, int stop,
                            gk_error *error) {
    *watchdog =
        (gk_watchdog){PTHREAD_MUTEX_INITIALIZER, .least_seconds = least_seconds, .stop = stop};
    int cause = pthread_create(&watchdog->thread, NULL, run, watchdog);
    return cause ? gk_fail_system(error, cause, "cannot start a thread") : GK_OK;
}

void gk_watchdog_release(gk_watchdog *watchdog) {
    pthread_join(watchdog->thread, NULL);
    pthread_mutex_destroy(&watchdog->lock);
}

void gk_watchdog_add(gk_watchdog *watchdog, gk_watched_socket *socket, double seconds) {
    gk_watchdog_set_timeout(socket, seconds);
    pthread_mutex_lock(&watchdog->lock);
    socket->link = &watchdog->first;
    socket->next = watchdog->first;
    if (socket->next) socket->next->link = &socket->next;
    watchdog->first = socket;
    pthread_mutex_unlock(&watchdog->lock);
}

void gk_watchdog_remove(gk_watchdog *watchdog, gk_watched_socket *socket) {
    pthread_mutex_lock(&watchdog->lock);
    *socket->link = socket->next;
    if (socket->next) socket->next->link = socket->link;
    pthread_mutex_unlock(&watchdog->lock);
}

void gk_watchdog_set_timeout(gk_watched_socket *socket, double seconds) {
    socket->deadline = gk_system_clock() + seconds;
}
