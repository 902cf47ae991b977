#include "mapping/spec/plan.h"

#include "base/hash.h"
#include "base/text.h"

bool gk_texts_contain(gk_texts texts, const char *text) {
    for (size_t i = 0; i < texts.count; i++)
        if (strcmp(texts.items[i], text) == 0) return true;
    return false;
}

bool gk_texts_contain_name(gk_texts texts, const char *name) {
    for (size_t i = 0; i < texts.count; i++)
        if (gk_names_match_loosely(gk_bytes_of(texts.items[i]), gk_bytes_of(name))) return true;
    return false;
}

void *gk_copy_with_room(gk_arena *arena, const void *items, size_t count, size_t more,
                        size_t size) {
    void *copy = gk_arena_alloc(arena, count + more, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

bool gk_declarations_reserve(gk_declarations *all, size_t more, gk_arena *arena) {
    size_t slots = (size_t)2 << gk_bit_width(all->count + more); /* The index never has to grow. */
    gk_declarations copy = {gk_arena_alloc(arena, all->count + more, sizeof *all->items),
                            0,
                            {gk_arena_alloc(arena, slots, sizeof(uint64_t)), slots, 0},
                            all->common_types};
    if (arena->failed) return false;
    for (size_t i = 0; i < all->count; i++)
        gk_declarations_add(&copy, &all->items[i]);
    *all = copy;
    return true;
}

gk_declaration *gk_declarations_add(gk_declarations *all, const gk_declaration *entry) {
    gk_hash_index_add(&all->by_name, gk_hash(gk_bytes_of(entry->name), 0), NULL);
    all->items[all->count] = *entry;
    return &all->items[all->count++];
}

typedef struct {
    const gk_declaration *items;
    const char *name;
} name_search;

static bool has_name(const void *key, size_t item) {
    const name_search *search = key;
    return strcmp(search->items[item].name, search->name) == 0;
}

gk_declaration *gk_declarations_find(const gk_declarations *all, const char *name) {
    size_t found = gk_hash_index_find(&all->by_name, gk_hash(gk_bytes_of(name), 0), has_name,
                                      &(name_search){all->items, name});
    return found == GK_NO_ITEM ? NULL : &all->items[found];
}

gk_declaration *gk_declarations_match(const gk_declarations *all, const char *name) {
    gk_declaration *own = gk_declarations_find(all, name);
    return own ? own : gk_declarations_find(all, GK_ANY_NAME);
}

bool gk_declarations_resolve(const gk_declarations *all, const char *name, gk_declaration *found) {
    const gk_declaration *entry = gk_declarations_match(all, name);
    *found = entry ? *entry : (gk_declaration){0};
    found->name = found->space.name = found->type.name = name;
    found->common_types = all->common_types;
    return entry != NULL;
}

size_t gk_key_part_number(const gk_new_key_space *space, const char *property) {
    size_t part = 0;
    while (part < space->key_count && strcmp(space->key[part].name, property) != 0)
        part++;
    return part;
}

const gk_property_type *gk_property_types_find(gk_property_types types, const char *property) {
    for (size_t i = 0; i < types.count; i++)
        if (strcmp(types.items[i].property, property) == 0) return &types.items[i];
    return NULL;
}

const gk_property_type *gk_declaration_find_type(const gk_declaration *entry,
                                                 const char *property) {
    const gk_property_type *own = gk_property_types_find(entry->types, property);
    return own ? own : gk_property_types_find(entry->common_types, property);
}

gk_type_code gk_declaration_type_code(const gk_declaration *entry, const char *property) {
    const gk_property_type *typed = gk_declaration_find_type(entry, property);
    return typed ? typed->code : GK_NULL;
}

const gk_declarations *gk_rule_declarations(const gk_mapping *mapping, const gk_rule *rule) {
    return rule->kind == GK_RULE_EDGE ? &mapping->edge_types : &mapping->labels;
}

static void locate_error(const gk_mapping *mapping, gk_yaml_location at, gk_error *error) {
    gk_error_locate(error, at.path ? at.path : mapping->path, at.line);
}

void gk_rule_locate_error(const gk_mapping *mapping, const gk_rule *rule, gk_error *error) {
    locate_error(mapping, rule->node->at, error);
}

void gk_source_locate_error(const gk_mapping *mapping, const gk_source *source, gk_error *error) {
    locate_error(mapping, source->node->at, error);
}

const char *gk_rule_column(const gk_rule *rule, const char *property, const char *otherwise) {
    for (size_t i = 0; i < rule->take_count; i++)
        if (strcmp(rule->takes[i].property, property) == 0) return rule->takes[i].column;
    return otherwise;
}

const char *gk_rule_key_column(const gk_rule *rule, const gk_new_key_space *space, size_t part) {
    if (part < rule->key.count) return rule->key.items[part];
    if (rule->by.count) return rule->by.items[part];
    return gk_rule_column(rule, space->key[part].name, space->key[part].name);
}

void gk_source_infer_format(gk_source *source, const char *path) {
    static const struct {
        const char *extension;
        gk_format format;
    } known[] = {{"csv", GK_FORMAT_CSV},
                 {"tsv", GK_FORMAT_CSV},
                 {"json", GK_FORMAT_JSON},
                 {"jsonl", GK_FORMAT_JSONL},
                 {"ndjson", GK_FORMAT_JSONL}};
    for (const char *dot = basename(path); !source->format_stated && (dot = strchr(dot, '.'));) {
        gk_bytes extension = {(const uint8_t *)++dot, 0};
        extension.size = strcspn(dot, ".");
        for (size_t i = 0; i < GK_COUNT(known); i++)
            if (gk_text_is_word(extension, known[i].extension)) source->format = known[i].format;
    }
}

bool gk_source_reads(const gk_source *source, const char *column) {
    for (size_t i = 0; i < source->input_count; i++)
        if (strcmp(source->inputs[i].column, column) == 0) return true;
    return false;
}

bool gk_source_derives(const gk_source *source, const char *column) {
    for (size_t i = 0; i < source->step_count; i++)
        if (source->steps[i].name && strcmp(source->steps[i].name, column) == 0) return true;
    return false;
}

/* A reference counts if its label comes from a column, since that may add a key space. */
bool gk_source_makes_vertices(const gk_source *source) {
    for (size_t i = 0; i < source->rule_count; i++) {
        const gk_rule *rule = &source->rules[i];
        if (rule->kind == GK_RULE_VERTEX || rule->missing == GK_MISSING_CREATE ||
            (rule->kind == GK_RULE_REFERENCE && rule->name.column))
            return true;
    }
    return false;
}

bool gk_source_takes_rest(const gk_source *source) {
    for (size_t i = 0; i < source->rule_count; i++)
        if (source->rules[i].takes_rest) return true;
    return false;
}

bool gk_source_may_have_key_in(const gk_mapping *mapping, const gk_source *source,
                               const char *column) {
    bool any_label = false; /* Some rule takes its label from a column, and names no key. */
    for (const gk_rule *rule = source->rules; rule < source->rules + source->rule_count; rule++)
        any_label |= rule->kind != GK_RULE_EDGE && rule->name.column && !rule->key.count;
    for (size_t i = 0; any_label && i < mapping->labels.count; i++) {
        const gk_new_key_space *space = &mapping->labels.items[i].space;
        for (size_t j = 0; j < space->key_count; j++)
            if (gk_names_match_loosely(gk_bytes_of(space->key[j].name), gk_bytes_of(column)))
                return true;
    }
    return false;
}

bool gk_mapping_changes(const gk_mapping *mapping) {
    for (size_t i = 0; i < mapping->source_count; i++)
        for (size_t j = 0; j < mapping->sources[i].rule_count; j++)
            if (gk_rule_changes(&mapping->sources[i].rules[j])) return true;
    return false;
}
