#include "progress.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "show.h"
#include "signals.h"

enum { BAR = 20, PLAIN_INTERVAL = 10 };

static void describe(char *text, size_t size, const gk_progress *now) {
    int used = now->fraction >= 0 ? snprintf(text, size, "%3.0f%%", now->fraction * 100)
                                  : snprintf(text, size, "%s", "");
    if (now->rows && now->seconds > 0)
        used += snprintf(text + used, size - (size_t)used, "  %s rows/s",
                         format_count((uint64_t)((double)now->rows / now->seconds)).text);
    if (now->fraction > 0.01)
        snprintf(text + used, size - (size_t)used, "  %s left",
                 format_time(now->seconds * (1 - now->fraction) / now->fraction).text);
}

static int terminal_width(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

static void draw(progress *state, const gk_progress *now) {
    char bar[BAR + 1] = {0};
    char figures[96];
    char line[192];
    for (int i = 0; i < BAR; i++)
        bar[i] = i < (int)(now->fraction * BAR) ? '#' : '.';
    describe(figures, sizeof figures, now);
    snprintf(line, sizeof line, "%-22s %s %s", now->phase, bar, figures);
    fprintf(stderr, "\r%.*s\033[K", terminal_width() - 1, line);
    state->drawn = true;
}

static void print_plain(progress *state, const gk_progress *now) {
    char figures[96];
    if (now->phase != state->phase) {
        fprintf(stderr, "%s\n", now->phase);
    } else if (now->seconds - state->shown >= PLAIN_INTERVAL) {
        describe(figures, sizeof figures, now);
        fprintf(stderr, "%s: %s\n", now->phase, figures);
    } else {
        return;
    }
    state->phase = now->phase;
    state->shown = now->seconds;
}

static bool report(void *context, const gk_progress *now) {
    progress *state = context;
    if (!state->quiet) (state->terminal ? draw : print_plain)(state, now);
    return !signals_caught();
}

void progress_start(progress *state, bool quiet, gk_build_options *options) {
    const char *kind = getenv("TERM");
    *state = (progress){.quiet = quiet,
                        .terminal = isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0)};
    options->progress = report;
    options->context = state;
}

void progress_end(progress *state) {
    if (state->drawn) fputs("\r\033[K", stderr);
}
