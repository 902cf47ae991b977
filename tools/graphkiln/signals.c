#include "signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <time.h>

enum { ECHO_MILLISECONDS = 250 };

static atomic_int caught;
static atomic_llong first_caught_at;

/* timeout(1) signals both a process and its group, so a signal that comes again at once is the same
 * request. */
static void catch_signal(int number) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long long milliseconds = now.tv_sec * 1000LL + now.tv_nsec / 1000000;
    long long first = 0;
    caught = number;
    if (atomic_compare_exchange_strong(&first_caught_at, &first, milliseconds) ||
        milliseconds - first < ECHO_MILLISECONDS)
        return;
    signals_raise_caught();
}

/* A signal that is being ignored, as under nohup, stays so. */
static void set_handler(void (*handler)(int)) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction old;
        struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}

void signals_catch(void) {
    set_handler(catch_signal);
}

void signals_release(void) {
    set_handler(SIG_DFL);
}

bool signals_caught(void) {
    return caught;
}

bool signals_keep_going(void *context) {
    (void)context;
    return !signals_caught();
}

bool signals_forget_interrupt(void) {
    int expected = SIGINT;
    if (!atomic_compare_exchange_strong(&caught, &expected, 0)) return false;
    first_caught_at = 0;
    return true;
}

void signals_raise_caught(void) {
    int number = caught;
    if (!number) return;
    signal(number, SIG_DFL);
    raise(number);
}
