#include "show.h"

#include <inttypes.h>
#include <stdlib.h>

#include "exit.h"

figure count_of(uint64_t count) {
    char digits[24];
    figure out = {0};
    int size = snprintf(digits, sizeof digits, "%" PRIu64, count);
    for (int i = 0, used = 0; i < size; i++) {
        if (i && (size - i) % 3 == 0) out.text[used++] = ',';
        out.text[used++] = digits[i];
    }
    return out;
}

figure size_of(uint64_t bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    figure out;
    double size = (double)bytes / 1024;
    size_t unit = 0;
    for (; size >= 1024 && unit < 3; unit++)
        size /= 1024;
    snprintf(out.text, sizeof out.text, "%.*f %s", size < 10, size, units[unit]);
    return out;
}

figure time_of(double seconds) {
    figure out;
    if (seconds < 1)
        snprintf(out.text, sizeof out.text, "%.0f ms", seconds * 1000);
    else if (seconds < 60)
        snprintf(out.text, sizeof out.text, "%.*f s", seconds < 10 ? 2 : 1, seconds);
    else
        snprintf(out.text, sizeof out.text, "%u min %u s", (unsigned)seconds / 60,
                 (unsigned)seconds % 60);
    return out;
}

static void show_and_free(FILE *out, char *text) {
    fputs(needed(text), out);
    free(text);
}

void show_text(FILE *out, const char *text) {
    show_and_free(out, gk_printable(text));
}

void show_value(FILE *out, const gk_value *value) {
    show_and_free(out, gk_value_json(value));
}
