#include "show_schema.h"

#include "show.h"

static void show_after(const char *before, const char *name) {
    fputs(before, stdout);
    show_text(stdout, name);
}

static void show_names(const char *before, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        show_after(i ? ", " : before, names[i]);
}

static void show_heading(const char *name, uint64_t count) {
    show_after("  ", name);
    printf(": %s", count_of(count).text);
}

/* A count is shown where not all the owners have the property. */
static void show_uses(const gk_property_use *uses, size_t count, uint64_t owners) {
    for (const gk_property_use *use = uses; use < uses + count; use++) {
        show_after("    ", use->name);
        printf(": %s", gk_type_name(use->type, use->item_type));
        if (use->count < owners) printf(", on %s", count_of(use->count).text);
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
        if (type->connection_count > 1) printf(": %s", count_of(type->connections[i].count).text);
        putchar('\n');
    }
    show_uses(type->properties, type->property_count, type->count);
}

static void show_index(const gk_index *index) {
    show_after("  ", index->key_space);
    show_names(" (", index->properties, index->property_count);
    printf("): %s\n", count_of(index->count).text);
}

void show_schema(const gk_schema *schema) {
    printf("vertices  %s\nedges     %s\n", count_of(schema->vertices).text,
           count_of(schema->edges).text);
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
}
