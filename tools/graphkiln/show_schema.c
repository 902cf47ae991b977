/* A schema for people to read, from its JSON. */
#include <jansson.h>

#include "show.h"

static uint64_t count_in(const json_t *object) {
    return (uint64_t)json_integer_value(json_object_get(object, "count"));
}

static void show_member(FILE *out, const json_t *object, const char *key) {
    show_text(out, json_string_value(json_object_get(object, key)));
}

static void show_names(FILE *out, const json_t *names) {
    for (size_t i = 0; i < json_array_size(names); i++) {
        fputs(i ? ", " : "", out);
        show_text(out, json_string_value(json_array_get(names, i)));
    }
}

static void show_heading(FILE *out, const char *name, const json_t *entry) {
    fputs("  ", out);
    show_text(out, name);
    fprintf(out, ": %s", count_of(count_in(entry)).text);
}

/* A count is shown where not every owner has the property. */
static void show_properties(FILE *out, const json_t *owner) {
    const char *name;
    const char *type;
    json_t *types;
    json_t *count;
    json_object_foreach(json_object_get(owner, "properties"), name, types) {
        json_object_foreach(types, type, count) {
            uint64_t having = (uint64_t)json_integer_value(count);
            fputs("    ", out);
            show_text(out, name);
            fprintf(out, ": %s", type);
            if (having < count_in(owner)) fprintf(out, ", on %s", count_of(having).text);
            fputc('\n', out);
        }
    }
}

static void show_key_space(FILE *out, const char *name, const json_t *space) {
    const json_t *key = json_object_get(space, "key");
    show_heading(out, name, space);
    fputs(json_array_size(key) ? "\n" : ", without a key\n", out);
    for (size_t i = 0; i < json_array_size(key); i++) {
        fputs("    ", out);
        show_member(out, json_array_get(key, i), "name");
        fputs(": ", out);
        show_member(out, json_array_get(key, i), "type");
        fputs(json_is_true(json_object_get(space, "hidden_key")) ? ", key only\n" : ", key\n", out);
    }
    show_properties(out, space);
}

static void show_label(FILE *out, const char *name, const json_t *label) {
    show_heading(out, name, label);
    fputc('\n', out);
}

static void show_edge_type(FILE *out, const char *name, const json_t *type) {
    const json_t *connections = json_object_get(type, "connections");
    const json_t *identity = json_object_get(type, "identity");
    show_heading(out, name, type);
    if (json_is_true(json_object_get(type, "unique")))
        fputs(json_array_size(identity) ? ", unique with " : ", unique", out);
    show_names(out, identity);
    fputc('\n', out);
    for (size_t i = 0; i < json_array_size(connections); i++) {
        const json_t *connection = json_array_get(connections, i);
        fputs("    ", out);
        show_member(out, connection, "from");
        fputs(" -> ", out);
        show_member(out, connection, "to");
        if (json_array_size(connections) > 1)
            fprintf(out, ": %s", count_of(count_in(connection)).text);
        fputc('\n', out);
    }
    show_properties(out, type);
}

static void show_section(FILE *out, const char *title, json_t *section,
                         void (*show)(FILE *, const char *, const json_t *)) {
    const char *name;
    json_t *entry;
    if (json_object_size(section)) fprintf(out, "\n%s\n", title);
    json_object_foreach(section, name, entry) {
        show(out, name, entry);
    }
}

static void show_indexes(FILE *out, const json_t *indexes) {
    for (size_t i = 0; i < json_array_size(indexes); i++) {
        const json_t *index = json_array_get(indexes, i);
        fputs(i ? "  " : "\nindexes\n  ", out);
        show_member(out, index, "key_space");
        fputs(" (", out);
        show_names(out, json_object_get(index, "properties"));
        fprintf(out, "): %s\n", count_of(count_in(index)).text);
    }
}

void show_schema(FILE *out, const gk_schema *schema) {
    json_t *root = needed(json_loads(schema->json, 0, NULL));
    fprintf(out, "vertices  %s\nedges     %s\ndigest    ", count_of(schema->vertices).text,
            count_of(schema->edges).text);
    show_text(out, schema->digest);
    fputc('\n', out);
    show_section(out, "key spaces", json_object_get(root, "key_spaces"), show_key_space);
    show_section(out, "labels", json_object_get(root, "labels"), show_label);
    show_section(out, "edge types", json_object_get(root, "edge_types"), show_edge_type);
    show_indexes(out, json_object_get(root, "indexes"));
    json_decref(root);
}
