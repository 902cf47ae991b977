#include "mapping/load/key_types.h"

#include "mapping/load/source_schema.h"

/* `seen` is GK_NULL until a column has shown a type. */
static void add_type(gk_type_code *seen, gk_type_code type) {
    if (type) *seen = !*seen || *seen == type ? type : GK_STRING;
}

static void add_column(const gk_load_source *source, const char *name, gk_type_code *seen) {
    if (source->plan->format != GK_FORMAT_ARROW || gk_source_derives(source->plan, name)) {
        add_type(seen, GK_STRING);
        return;
    }
    for (size_t i = 0; i < GK_LENGTH(gk_source_schema *, &source->schemas); i++) {
        const gk_source_schema *schema = GK_ITEMS(gk_source_schema *, &source->schemas)[i];
        uint32_t column = gk_column_names_find(&schema->names, name);
        if (column < schema->in_file)
            add_type(seen, (gk_type_code)gk_type_code_item(schema->types[column]));
    }
}

/* Returns the column from which a rule takes a property, or NULL. `part` is the property's place in
 * the key, or the key's length. */
static const char *column_of(const gk_rule *rule, const gk_new_key_space *space, size_t part,
                             const char *property) {
    if (part < space->key_count)
        return rule->by.count ? NULL : gk_rule_key_column(rule, space, part);
    for (size_t i = 0; i < rule->take_count; i++)
        if (strcmp(rule->takes[i].property, property) == 0) return rule->takes[i].column;
    return rule->takes_rest ? property : NULL;
}

/* References count only where no rule makes vertices, as in a bare list of edges. */
static gk_type_code type_of(const gk_load *load, const gk_declaration *entry, size_t part,
                            const char *property) {
    gk_type_code by_kind[GK_RULE_EDGE] = {0};
    for (const gk_load_source *source = load->sources;
         source < load->sources + load->mapping->source_count; source++) {
        for (const gk_rule *rule = source->plan->rules;
             rule < source->plan->rules + source->plan->rule_count; rule++) {
            if (rule->kind == GK_RULE_EDGE ||
                (!rule->name.column && strcmp(rule->name.fixed, entry->name) != 0))
                continue;
            const char *column = column_of(rule, &entry->space, part, property);
            if (gk_property_types_find(rule->types, property)) return GK_STRING;
            if (column) add_column(source, column, &by_kind[rule->kind]);
        }
    }
    gk_type_code type = by_kind[by_kind[GK_RULE_VERTEX] ? GK_RULE_VERTEX : GK_RULE_REFERENCE];
    return type && type != GK_JSON ? type : GK_STRING;
}

static void *copy_with_room(gk_load *load, const void *items, size_t count, size_t size) {
    void *copy = gk_arena_alloc(&load->arena, count + 1, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

/* Returns whether the declaration has changed. What it pointed to has not. */
static bool infer(gk_load *load, gk_declaration *entry, const char *property) {
    gk_new_key_space *space = &entry->space;
    size_t part = 0;
    while (part < space->key_count && strcmp(space->key[part].name, property) != 0)
        part++;
    if (gk_declaration_find_type(entry, property)) return false;
    gk_type_code type = type_of(load, entry, part, property);
    if (type == GK_STRING) return false;
    gk_property_type *types =
        copy_with_room(load, entry->types.items, entry->types.count, sizeof *types);
    gk_key_part *key = copy_with_room(load, space->key, space->key_count, sizeof *key);
    if (load->arena.failed) return false;
    types[entry->types.count++] =
        (gk_property_type){property, type, .least = INT64_MIN, .most = INT64_MAX};
    key[part].type = (gk_type)type;
    entry->types.items = types;
    space->key = key;
    return true;
}

/* A label that only GK_ANY_NAME declares gets a declaration of its own. */
static void infer_label(gk_load *load, const char *name, gk_texts by) {
    gk_declarations *labels = &load->own_mapping.labels;
    gk_declaration entry;
    bool changed = false;
    if (!gk_declarations_resolve(labels, name, &entry)) return;
    for (size_t i = 0; i < entry.space.key_count; i++)
        changed |= infer(load, &entry, entry.space.key[i].name);
    for (size_t i = 0; i < by.count; i++)
        changed |= infer(load, &entry, by.items[i]);
    const gk_declaration *own = gk_declarations_find(labels, name);
    gk_declaration *items =
        changed ? copy_with_room(load, labels->items, labels->count, sizeof *items) : NULL;
    if (!items) return;
    items[own ? (size_t)(own - labels->items) : labels->count++] = entry;
    labels->items = items;
}

gk_status gk_load_infer_key_types(gk_load *load, gk_error *error) {
    const gk_mapping *mapping = load->mapping;
    const gk_source *end = mapping->sources + mapping->source_count;
    bool any = false;
    for (const gk_source *source = mapping->sources; source < end; source++)
        any |= source->format == GK_FORMAT_ARROW;
    for (const gk_source *source = mapping->sources; any && source < end; source++) {
        for (const gk_rule *rule = source->rules; rule < source->rules + source->rule_count;
             rule++) {
            if (rule->kind == GK_RULE_EDGE) continue;
            if (rule->name.fixed) infer_label(load, rule->name.fixed, rule->by);
            for (size_t i = 0; rule->name.column && i < mapping->labels.count; i++)
                infer_label(load, mapping->labels.items[i].name, rule->by);
        }
    }
    return load->arena.failed ? gk_fail_memory(error, NULL) : GK_OK;
}
