#include "show_element.h"

#include <inttypes.h>

#include "show.h"

void show_properties(const gk_property *properties, size_t count, const char *before,
                     const char *between, const char *after) {
    for (size_t i = 0; i < count; i++) {
        fputs(i ? between : before, stdout);
        show_text(stdout, properties[i].name);
        fputs(": ", stdout);
        show_value(stdout, &properties[i].value);
    }
    if (count) fputs(after, stdout);
}

void show_identity(const gk_vertex *vertex) {
    show_text(stdout, vertex->key_space->name);
    if (vertex->key_space->key_count == 0) printf(" #%" PRIu64, vertex->id);
    for (size_t i = 0; i < vertex->key_space->key_count; i++) {
        putchar(' ');
        show_value(stdout, &vertex->key[i]);
    }
}
