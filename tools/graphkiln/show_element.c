#include "show_element.h"

#include <inttypes.h>

#include "show.h"

void show_name(const char *name) {
    gk_value value = gk_string(name);
    show_value(stdout, &value);
}

void show_json_properties(const gk_property *properties, size_t count) {
    putchar('{');
    for (size_t i = 0; i < count; i++) {
        fputs(i ? "," : "", stdout);
        show_name(properties[i].name);
        putchar(':');
        show_value(stdout, &properties[i].value);
    }
    putchar('}');
}

void show_properties(const gk_property *properties, size_t count, const char *before,
                     const char *between) {
    for (size_t i = 0; i < count; i++) {
        fputs(i ? between : before, stdout);
        show_text(stdout, properties[i].name);
        fputs(": ", stdout);
        show_value(stdout, &properties[i].value);
    }
}

void show_identity(const gk_vertex *vertex, bool json) {
    size_t parts = vertex->key_space->key_count;
    if (json) {
        printf("\"id\":\"%" PRIu64 "\",\"key_space\":", vertex->id);
        show_name(vertex->key_space->name);
        fputs(",\"key\":[", stdout);
    } else {
        show_text(stdout, vertex->key_space->name);
        if (parts == 0) printf(" #%" PRIu64, vertex->id);
    }
    for (size_t i = 0; i < parts; i++) {
        fputs(!json ? " " : i ? "," : "", stdout);
        show_value(stdout, &vertex->key[i]);
    }
    if (json) putchar(']');
}

void show_json_names(const char *const *names, size_t count) {
    putchar('[');
    for (size_t i = 0; i < count; i++) {
        fputs(i ? "," : "", stdout);
        show_name(names[i]);
    }
    putchar(']');
}
