#include "show.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "exit.h"

formatted format_count(uint64_t count) {
    char digits[24];
    formatted out = {0};
    int size = snprintf(digits, sizeof digits, "%" PRIu64, count);
    for (int i = 0, used = 0; i < size; i++) {
        if (i && (size - i) % 3 == 0) out.text[used++] = ',';
        out.text[used++] = digits[i];
    }
    return out;
}

formatted format_size(uint64_t bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    formatted out;
    double size = (double)bytes / 1024;
    size_t unit = 0;
    for (; size >= 1024 && unit < 3; unit++)
        size /= 1024;
    snprintf(out.text, sizeof out.text, "%.*f %s", size < 10, size, units[unit]);
    return out;
}

formatted format_time(double seconds) {
    formatted out;
    if (seconds < 1)
        snprintf(out.text, sizeof out.text, "%.0f ms", seconds * 1000);
    else if (seconds < 60)
        snprintf(out.text, sizeof out.text, "%.*f s", seconds < 10 ? 2 : 1, seconds);
    else
        snprintf(out.text, sizeof out.text, "%u min %u s", (unsigned)seconds / 60,
                 (unsigned)seconds % 60);
    return out;
}

bool is_printable(const char *text) {
    char *shown = check_alloc(gk_printable(text));
    bool is_same = strcmp(shown, text) == 0;
    free(shown);
    return is_same;
}

void show_text(FILE *out, const char *text) {
    char *printable = check_alloc(gk_printable(text));
    fputs(printable, out);
    free(printable);
}

void show_after(const char *before, const char *name) {
    fputs(before, stdout);
    show_text(stdout, name);
}

void show_value(const gk_value *value) {
    char *json = check_alloc(gk_value_json(value));
    show_text(stdout, json);
    free(json);
}

void show_properties(const gk_property *properties, size_t count, const char *before,
                     const char *between, const char *after) {
    for (size_t i = 0; i < count; i++) {
        show_after(i ? between : before, properties[i].name);
        fputs(": ", stdout);
        show_value(&properties[i].value);
    }
    if (count) fputs(after, stdout);
}

void show_identity(const gk_vertex *vertex) {
    show_text(stdout, vertex->key_space->name);
    if (vertex->key_space->key_count == 0) printf(" #%" PRIu64, vertex->id);
    for (size_t i = 0; i < vertex->key_space->key_count; i++) {
        putchar(' ');
        show_value(&vertex->key[i]);
    }
}

static void show_names(const char *before, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        show_after(i ? ", " : before, names[i]);
}

static void show_heading(const char *name, uint64_t count) {
    show_after("  ", name);
    printf(": %s", format_count(count).text);
}

/* A count is shown where not all the owners have the property. */
static void show_uses(const gk_property_use *uses, size_t count, uint64_t owners) {
    for (const gk_property_use *use = uses; use < uses + count; use++) {
        show_after("    ", use->name);
        printf(": %s", gk_type_name(use->type, use->item_type));
        if (use->count < owners) printf(", on %s", format_count(use->count).text);
        putchar('\n');
    }
}

static void show_key_space(const gk_key_space *space) {
    show_heading(space->name, space->count);
    puts(space->key_count ? "" : ", without a key");
    for (size_t i = 0; i < space->key_count; i++) {
        show_after("    ", space->key[i].name);
        printf(": %s, key%s\n", gk_type_name(space->key[i].type, GK_NULL),
               space->hidden_key ? " only" : "");
    }
    show_uses(space->properties, space->property_count, space->count);
}

static void show_edge_type(const gk_edge_type *type) {
    show_heading(type->name, type->count);
    if (type->unique) fputs(", unique", stdout);
    show_names(" with ", type->identity, type->identity_count);
    putchar('\n');
    for (size_t i = 0; i < type->connection_count; i++) {
        show_after("    ", type->connections[i].from->name);
        show_after(" -> ", type->connections[i].to->name);
        if (type->connection_count > 1)
            printf(": %s", format_count(type->connections[i].count).text);
        putchar('\n');
    }
    show_uses(type->properties, type->property_count, type->count);
}

static void show_index(const gk_index *index) {
    show_after("  ", index->key_space);
    show_names(" (", index->properties, index->property_count);
    printf("): %s\n", format_count(index->count).text);
}

void show_schema(const gk_schema *schema) {
    printf("vertices  %s\nedges     %s\n", format_count(schema->vertices).text,
           format_count(schema->edges).text);
    show_after("digest    ", schema->digest);
    puts(schema->key_space_count ? "\n\nkey spaces" : "");
    for (size_t i = 0; i < schema->key_space_count; i++)
        show_key_space(&schema->key_spaces[i]);
    if (schema->label_count) puts("\nlabels");
    for (size_t i = 0; i < schema->label_count; i++) {
        show_heading(schema->labels[i].name, schema->labels[i].count);
        putchar('\n');
    }
    if (schema->edge_type_count) puts("\nedge types");
    for (size_t i = 0; i < schema->edge_type_count; i++)
        show_edge_type(&schema->edge_types[i]);
    if (schema->index_count) puts("\nindexes");
    for (size_t i = 0; i < schema->index_count; i++)
        show_index(&schema->indexes[i]);
    if (schema->constraint_count) puts("\nunique");
    for (size_t i = 0; i < schema->constraint_count; i++) {
        show_after("  ", schema->constraints[i].label);
        show_names(" (", schema->constraints[i].properties, schema->constraints[i].property_count);
        puts(")");
    }
}
