#include "server/http/watchdog.h"

#include <math.h>
#include <poll.h>
#include <sys/socket.h>

#include "base/system.h"

/* Returns the seconds for which no other deadline can pass, not even one that is yet to be set. */
static double end_overdue(gk_watch *watch) {
    double now = gk_system_clock();
    double calm = watch->least_seconds;
    pthread_mutex_lock(&watch->lock);
    for (const gk_watched *at = watch->first; at; at = at->next) {
        double left = at->deadline - now;
        if (left > 0)
            calm = fmin(calm, left);
        else
            shutdown(at->fd, SHUT_RDWR);
    }
    pthread_mutex_unlock(&watch->lock);
    return calm;
}

static void *keep_watch(void *context) {
    gk_watch *watch = context;
    struct pollfd stop = {watch->stop, POLLIN, 0};
    while (poll(&stop, 1, (int)ceil(end_overdue(watch) * 1000)) <= 0)
        continue;
    return NULL;
}

gk_status gk_watch_start(gk_watch *watch, double least_seconds, int stop, gk_error *error) {
    *watch = (gk_watch){PTHREAD_MUTEX_INITIALIZER, .least_seconds = least_seconds, .stop = stop};
    int cause = pthread_create(&watch->thread, NULL, keep_watch, watch);
    return cause ? gk_fail_system(error, cause, "cannot start a thread") : GK_OK;
}

void gk_watch_release(gk_watch *watch) {
    pthread_join(watch->thread, NULL);
    pthread_mutex_destroy(&watch->lock);
}

void gk_watch_add(gk_watch *watch, gk_watched *socket, double seconds) {
    gk_watch_allow(socket, seconds);
    pthread_mutex_lock(&watch->lock);
    socket->link = &watch->first;
    socket->next = watch->first;
    if (socket->next) socket->next->link = &socket->next;
    watch->first = socket;
    pthread_mutex_unlock(&watch->lock);
}

void gk_watch_remove(gk_watch *watch, gk_watched *socket) {
    pthread_mutex_lock(&watch->lock);
    *socket->link = socket->next;
    if (socket->next) socket->next->link = socket->link;
    pthread_mutex_unlock(&watch->lock);
}

void gk_watch_allow(gk_watched *socket, double seconds) {
    socket->deadline = gk_system_clock() + seconds;
}
