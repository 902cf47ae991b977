#include "mapping/spec/inherit.h"

#include "base/text.h"
#include "builder/bases.h"
#include "store/store.h"

typedef struct {
    gk_decoder *dec;
    gk_mapping *mapping;
    const gk_store *base;
    gk_declaration *entry;
} heir;

static bool states(const gk_declaration *entry, const char *key) {
    return gk_yaml_get(entry->node, key) != NULL;
}

static void fail_clash(const heir *h, gk_buf *why) {
    gk_decoder_fail(h->dec, h->entry->node ? h->entry->node : &(gk_yaml){0},
                    "%s in the base %s; leave it out here, to have the base's", gk_buf_text(why),
                    h->base->path);
    gk_buf_release(why);
}

/* A copy with room for more, or NULL. */
static void *widen(gk_decoder *dec, const void *items, size_t count, size_t more, size_t size) {
    void *copy = gk_decoder_alloc(dec, count + more, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

static void check_type(const heir *h, const gk_property_type *typed, gk_type_code code,
                       const char *where) {
    gk_type_code alike = typed && typed->keeps_dates && gk_type_code_item(code) == GK_DATE
                             ? GK_DATETIME
                             : (gk_type_code)gk_type_code_item(code);
    if (typed && gk_type_code_item(typed->code) != alike)
        gk_decoder_fail(
            h->dec, where || !h->entry->node ? &(gk_yaml){0} : h->entry->node,
            "%s%s%s of %s has the type %s, but %s in the base %s; use that type, or build "
            "the base again",
            where ? where : "", where ? ": " : "", gk_quote_name(typed->property).text,
            gk_quote_name(h->entry->name).text, gk_type_code_name(typed->code),
            gk_type_code_name(code), h->base->path);
}

static void check_rules(const heir *h, const gk_declarations *all, const char *property,
                        gk_type_code code) {
    const gk_mapping *mapping = h->mapping;
    for (const gk_source *source = mapping->sources;
         source < mapping->sources + mapping->source_count; source++)
        for (const gk_rule *rule = source->rules; rule < source->rules + source->rule_count; rule++)
            if (gk_rule_declarations(mapping, rule) == all && !rule->name.column &&
                strcmp(rule->name.fixed, h->entry->name) == 0)
                check_type(h, gk_property_types_find(rule->types, property), code, rule->where);
}

/* The entry's types must have room. */
static void inherit_type(const heir *h, const char *property, gk_type_code code) {
    gk_declaration *entry = h->entry;
    const gk_property_type *typed = gk_declaration_find_type(entry, property);
    check_type(h, typed, code, NULL);
    if (!typed)
        ((gk_property_type *)entry->types.items)[entry->types.count++] =
            (gk_property_type){property, code, .least = INT64_MIN, .most = INT64_MAX};
}

static bool make_room_for_types(const heir *h, size_t more) {
    gk_property_types *types = &h->entry->types;
    const gk_property_type *items = widen(h->dec, types->items, types->count, more, sizeof *items);
    if (items) types->items = items;
    return items != NULL;
}

static void inherit_types(const heir *h, const gk_declarations *all, const gk_property_use *uses,
                          size_t count) {
    if (!make_room_for_types(h, count)) return;
    for (size_t i = 0; i < count; i++) {
        gk_type_code code = gk_uses_code(uses, count, uses[i].name);
        if (code) inherit_type(h, uses[i].name, code);
        if (code) check_rules(h, all, uses[i].name, code);
    }
}

static void inherit_key(const heir *h, const gk_key_space *base) {
    gk_declaration *entry = h->entry;
    gk_new_key_space *space = &entry->space;
    if (!states(entry, "key")) {
        space->key = base->key;
        space->key_count = base->key_count;
    }
    if (!states(entry, "keep_key")) space->hidden_key = base->hidden_key;
    if (!states(entry, "partial_key")) space->partial_key = base->partial_key;
    gk_key_part *parts = widen(h->dec, space->key, space->key_count, 0, sizeof *parts);
    if (!parts || space->key_count != base->key_count || !make_room_for_types(h, base->key_count))
        return;
    for (size_t i = 0; i < base->key_count; i++) {
        if (!base->hidden_key && strcmp(parts[i].name, base->key[i].name) != 0) continue;
        inherit_type(h, parts[i].name, (gk_type_code)base->key[i].type);
        parts[i].type = base->key[i].type;
    }
    space->key = parts;
}

static void inherit_indexes(const heir *h) {
    const gk_schema *schema = gk_store_schema(h->base);
    gk_declaration *entry = h->entry;
    gk_texts *indexes =
        widen(h->dec, entry->indexes, entry->index_count, schema->index_count, sizeof *indexes);
    for (const gk_index *index = schema->indexes;
         indexes && index < schema->indexes + schema->index_count; index++)
        if (strcmp(index->key_space, entry->name) == 0)
            indexes[entry->index_count++] = (gk_texts){index->properties, index->property_count};
    if (indexes) entry->indexes = indexes;
}

/* The entry for any name is meant for others, if it has another key. */
static bool suits(const gk_declaration *any, const gk_key_space *base) {
    bool same = any->space.key_count == base->key_count;
    for (size_t i = 0; same && i < base->key_count; i++)
        same = strcmp(any->space.key[i].name, base->key[i].name) == 0;
    return same || !states(any, "key");
}

/* The declarations must have room. */
static gk_declaration *entry_for(gk_declarations *all, const char *name, bool *added) {
    gk_declaration *entry = (gk_declaration *)gk_declarations_find(all, name);
    *added = !entry;
    if (entry) return entry;
    entry = (gk_declaration *)all->items + all->count;
    gk_declarations_resolve(all, name, entry);
    all->count++;
    return entry;
}

static void inherit_space(heir *h, const gk_key_space *base) {
    gk_declarations *all = &h->mapping->labels;
    gk_new_key_space shared = {0};
    gk_buf why = {0};
    bool added;
    gk_declaration *entry = h->entry = entry_for(all, base->name, &added);
    if (added && !suits(entry, base))
        *entry = (gk_declaration){base->name, .space.name = base->name,
                                  .common_types = all->common_types};
    gk_bases_space(h->mapping->bases, base->name, h->dec->arena, &shared);
    if (!states(entry, "label")) {
        entry->space.labels = shared.labels;
        entry->space.label_count = shared.label_count;
    }
    if (!states(entry, "on_conflict")) entry->space.on_conflict = GK_CONFLICT_LAST;
    inherit_key(h, base);
    if (!h->dec->arena->failed && gk_space_clashes(&entry->space, base, &why)) fail_clash(h, &why);
    inherit_types(h, all, base->properties, base->property_count);
    inherit_indexes(h);
}

static void inherit_edge_type(heir *h, const gk_edge_type *base) {
    gk_declarations *all = &h->mapping->edge_types;
    gk_buf why = {0};
    bool added;
    gk_declaration *entry = h->entry = entry_for(all, base->name, &added);
    if (!states(entry, "unique") || (added && !entry->type.hidden_identity))
        entry->type = (gk_new_edge_type){
            base->name, base->unique, base->identity, base->identity_count, entry->type.on_conflict,
            false};
    if (!states(entry, "on_conflict")) entry->type.on_conflict = GK_CONFLICT_LAST;
    if (gk_edge_type_clashes(&entry->type, base, &why)) fail_clash(h, &why);
    inherit_types(h, all, base->properties, base->property_count);
}

static bool make_room(gk_decoder *dec, gk_declarations *all, size_t more) {
    const gk_declaration *items = widen(dec, all->items, all->count, more, sizeof *items);
    if (items) all->items = items;
    return items != NULL;
}

void gk_plan_inherit(gk_decoder *dec, gk_mapping *mapping) {
    for (size_t i = 0; !dec->status && i < mapping->bases.count; i++) {
        heir h = {dec, mapping, mapping->bases.stores[i], NULL};
        const gk_schema *schema = gk_store_schema(h.base);
        if (!make_room(dec, &mapping->labels, schema->key_space_count) ||
            !make_room(dec, &mapping->edge_types, schema->edge_type_count))
            return;
        for (size_t j = 0; j < schema->key_space_count; j++)
            inherit_space(&h, &schema->key_spaces[j]);
        for (size_t j = 0; j < schema->edge_type_count; j++)
            inherit_edge_type(&h, &schema->edge_types[j]);
    }
    gk_decoder_check_memory(dec);
}
