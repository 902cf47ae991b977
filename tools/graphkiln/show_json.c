#include "show_json.h"

#include <inttypes.h>

#include "show.h"

void show_json_name(const char *before, const char *name) {
    gk_value value = gk_string(name);
    fputs(before, stdout);
    show_value(stdout, &value);
}

void show_json_identity(const gk_vertex *vertex) {
    printf("\"id\":\"%" PRIu64 "\"", vertex->id);
    show_json_name(",\"key_space\":", vertex->key_space->name);
    fputs(",\"key\":[", stdout);
    for (size_t i = 0; i < vertex->key_space->key_count; i++) {
        if (i) putchar(',');
        show_value(stdout, &vertex->key[i]);
    }
    putchar(']');
}

void show_json_names(const char *member, const char *const *names, size_t count) {
    printf(",\"%s\":[", member);
    for (size_t i = 0; i < count; i++)
        show_json_name(i ? "," : "", names[i]);
    putchar(']');
}

void show_json_properties(const gk_property *properties, size_t count) {
    fputs(",\"properties\":{", stdout);
    for (size_t i = 0; i < count; i++) {
        show_json_name(i ? "," : "", properties[i].name);
        putchar(':');
        show_value(stdout, &properties[i].value);
    }
    putchar('}');
}
