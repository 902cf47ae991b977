#include "signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int caught;

static void catch_signal(int number) {
    caught = number;
}

/* A signal that is being ignored, as under nohup, stays so. */
void signals_catch(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction old;
        struct sigaction once = {.sa_handler = catch_signal,
                                 .sa_flags = (int)SA_RESETHAND | SA_RESTART};
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(signals[i], &once, NULL);
    }
}

bool signals_caught(void) {
    return caught;
}

bool signals_keep_going(void *context) {
    (void)context;
    return !signals_caught();
}

void signals_raise_caught(void) {
    if (caught) raise(caught);
}
