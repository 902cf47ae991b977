#include "mapping/spec/inherit.h"

#include "base/text.h"
#include "builder/bases.h"
#include "store/store.h"

typedef struct {
    gk_decoder *dec;
    gk_mapping *mapping;
    const gk_store *base;
    gk_declaration *entry; /* the declaration that is being completed */
} inheritance;

/* Returns whether the mapping itself gives that setting of a declaration. */
static bool is_stated(const gk_declaration *entry, const char *key) {
    return gk_yaml_get(entry->node, key) != NULL;
}

static void fail_clash(const inheritance *in, gk_buf *why) {
    gk_decoder_fail(in->dec, in->entry->node ? in->entry->node : &(gk_yaml){0},
                    "%s in the base %s; leave it out here, to have the base's", gk_buf_text(why),
                    in->base->path);
    gk_buf_release(why);
}

/* Fails if a property's stated type, which may be NULL, is not its type in the base. `rule` is the
 * rule that states it, or NULL if the declaration does. */
static void check_type(const inheritance *in, const gk_property_type *type, gk_type_code code,
                       const gk_rule *rule) {
    gk_type_code expected = type && type->keeps_dates && gk_type_code_item(code) == GK_DATE
                                ? GK_DATETIME
                                : (gk_type_code)gk_type_code_item(code);
    if (in->dec->status || !type || gk_type_code_item(type->code) == expected) return;
    gk_decoder_fail(in->dec, rule || !in->entry->node ? &(gk_yaml){0} : in->entry->node,
                    "%s of %s has the type %s, but %s in the base %s; use that type, or build "
                    "the base again",
                    gk_quote_name(type->property).text, gk_quote_name(in->entry->name).text,
                    gk_type_code_name(type->code), gk_type_code_name(code), in->base->path);
    if (rule) gk_rule_locate_error(in->mapping, rule, in->dec->error);
}

static void check_rule_types(const inheritance *in, const gk_declarations *all,
                             const char *property, gk_type_code code) {
    const gk_mapping *mapping = in->mapping;
    for (const gk_source *source = mapping->sources;
         source < mapping->sources + mapping->source_count; source++)
        for (const gk_rule *rule = source->rules; rule < source->rules + source->rule_count; rule++)
            if (gk_rule_declarations(mapping, rule) == all && !rule->name.column &&
                strcmp(rule->name.fixed, in->entry->name) == 0)
                check_type(in, gk_property_types_find(rule->types, property), code, rule);
}

static void add_type(gk_declaration *entry, const char *property, gk_type_code code) {
    ((gk_property_type *)entry->types.items)[entry->types.count++] =
        gk_plain_property_type(property, code);
}

/* Checks a property's type against the base's, or adds the base's if none is stated. The
 * declaration's types must have room for one more. */
static void inherit_type(const inheritance *in, const char *property, gk_type_code code) {
    gk_declaration *entry = in->entry;
    const gk_property_type *type = gk_declaration_find_type(entry, property);
    check_type(in, type, code, NULL);
    if (!type) add_type(entry, property, code);
}

static bool make_room_for_types(const inheritance *in, size_t more) {
    gk_property_types *types = &in->entry->types;
    const gk_property_type *items =
        gk_copy_with_room(in->dec->arena, types->items, types->count, more, sizeof *items);
    if (items) types->items = items;
    return items != NULL;
}

static void inherit_types(const inheritance *in, const gk_declarations *all,
                          const gk_property_use *uses, size_t count) {
    if (!make_room_for_types(in, count)) return;
    for (size_t i = 0; i < count; i++) {
        gk_type_code code = gk_uses_code(uses, count, uses[i].name);
        if (code) inherit_type(in, uses[i].name, code);
        if (code) check_rule_types(in, all, uses[i].name, code);
    }
}

static void inherit_key(const inheritance *in, const gk_key_space *base) {
    gk_declaration *entry = in->entry;
    gk_new_key_space *space = &entry->space;
    if (!is_stated(entry, "key")) {
        space->key = base->key;
        space->key_count = base->key_count;
    }
    if (!is_stated(entry, "keep_key")) space->hidden_key = base->hidden_key;
    if (!is_stated(entry, "partial_key")) space->partial_key = base->partial_key;
    gk_key_part *parts =
        gk_copy_with_room(in->dec->arena, space->key, space->key_count, 0, sizeof *parts);
    if (!parts || space->key_count != base->key_count || !make_room_for_types(in, base->key_count))
        return;
    for (size_t i = 0; i < base->key_count; i++) {
        if (!base->hidden_key && strcmp(parts[i].name, base->key[i].name) != 0) continue;
        inherit_type(in, parts[i].name, (gk_type_code)base->key[i].type);
        parts[i].type = base->key[i].type;
    }
    space->key = parts;
}

static void inherit_indexes(const inheritance *in) {
    const gk_schema *schema = &in->base->catalog.schema;
    gk_declaration *entry = in->entry;
    gk_texts *indexes = gk_copy_with_room(in->dec->arena, entry->indexes, entry->index_count,
                                          schema->index_count, sizeof *indexes);
    for (const gk_index *index = schema->indexes;
         indexes && index < schema->indexes + schema->index_count; index++)
        if (strcmp(index->key_space, entry->name) == 0)
            indexes[entry->index_count++] = (gk_texts){index->properties, index->property_count};
    if (indexes) entry->indexes = indexes;
}

/* Returns whether the declaration of GK_ANY_NAME applies to a base's key space. If it states a
 * different key, it is meant for other labels. */
static bool wildcard_applies(const gk_declaration *any, const gk_key_space *base) {
    bool same = any->space.key_count == base->key_count;
    for (size_t i = 0; same && i < base->key_count; i++)
        same = strcmp(any->space.key[i].name, base->key[i].name) == 0;
    return same || !is_stated(any, "key");
}

/* Returns the declaration of a name, and adds one if there is none. `all` must have room for it. */
static gk_declaration *find_or_add(gk_declarations *all, const char *name, bool *added) {
    gk_declaration *entry = gk_declarations_find(all, name);
    *added = !entry;
    if (entry) return entry;
    gk_declaration copy;
    gk_declarations_resolve(all, name, &copy);
    return gk_declarations_add(all, &copy);
}

static void inherit_space(inheritance *in, const gk_key_space *base) {
    gk_declarations *all = &in->mapping->labels;
    gk_new_key_space shared = {0};
    gk_buf why = {0};
    bool added;
    gk_declaration *entry = in->entry = find_or_add(all, base->name, &added);
    if (added && !wildcard_applies(entry, base))
        *entry = (gk_declaration){base->name, .space.name = base->name,
                                  .common_types = all->common_types};
    gk_bases_space(in->mapping->bases, base->name, in->dec->arena, &shared);
    if (!is_stated(entry, "label")) {
        entry->space.labels = shared.labels;
        entry->space.label_count = shared.label_count;
    }
    if (!is_stated(entry, "on_conflict")) entry->space.on_conflict = GK_CONFLICT_LAST;
    inherit_key(in, base);
    if (!in->dec->arena->failed && gk_space_clashes(&entry->space, base, &why))
        fail_clash(in, &why);
    inherit_types(in, all, base->properties, base->property_count);
    inherit_indexes(in);
}

static void inherit_edge_type(inheritance *in, const gk_edge_type *base) {
    gk_declarations *all = &in->mapping->edge_types;
    gk_buf why = {0};
    bool added;
    gk_declaration *entry = in->entry = find_or_add(all, base->name, &added);
    gk_new_edge_type *type = &entry->type;
    bool keeps_own = type->match ? !base->unique || !added
                                 : is_stated(entry, "unique") && (!added || type->hidden_identity);
    if (!keeps_own)
        *type = (gk_new_edge_type){base->name, base->unique, base->identity, base->identity_count,
                                   .on_conflict = type->on_conflict};
    /* Edges that differ are a conflict when their type becomes unique, as in a fresh build. */
    bool becomes_unique = type->unique && !type->hidden_identity && !base->unique;
    if (!is_stated(entry, "on_conflict") && !becomes_unique) type->on_conflict = GK_CONFLICT_LAST;
    if (gk_edge_type_clashes(&entry->type, base, &why)) fail_clash(in, &why);
    inherit_types(in, all, base->properties, base->property_count);
}

/* A property without values has its type only as a default, since no value can contradict another.
 */
static void inherit_kept_types(inheritance *in) {
    const gk_catalog *catalog = &in->base->catalog;
    for (size_t first = 0, end = 0; first < catalog->kept_type_count; first = end) {
        const gk_kept_type *kept = catalog->kept_types;
        while (end < catalog->kept_type_count && kept[end].of_edges == kept[first].of_edges &&
               strcmp(kept[end].owner, kept[first].owner) == 0)
            end++;
        const gk_declarations *all =
            kept[first].of_edges ? &in->mapping->edge_types : &in->mapping->labels;
        in->entry = gk_declarations_find(all, kept[first].owner);
        if (!in->entry || !make_room_for_types(in, end - first)) continue;
        for (size_t i = first; i < end; i++)
            if (!gk_declaration_find_type(in->entry, kept[i].name))
                add_type(in->entry, kept[i].name, kept[i].code);
    }
}

void gk_plan_inherit(gk_decoder *dec, gk_mapping *mapping) {
    for (size_t i = 0; !dec->status && i < mapping->bases.count; i++) {
        inheritance in = {dec, mapping, mapping->bases.stores[i], NULL};
        const gk_schema *schema = &in.base->catalog.schema;
        if (!gk_declarations_reserve(&mapping->labels, schema->key_space_count, dec->arena) ||
            !gk_declarations_reserve(&mapping->edge_types, schema->edge_type_count, dec->arena))
            break;
        for (size_t j = 0; !dec->status && j < schema->key_space_count; j++)
            inherit_space(&in, &schema->key_spaces[j]);
        for (size_t j = 0; !dec->status && j < schema->edge_type_count; j++)
            inherit_edge_type(&in, &schema->edge_types[j]);
    }
    gk_decoder_check_memory(dec);
    for (size_t i = 0; !dec->status && i < mapping->bases.count; i++)
        inherit_kept_types(&(inheritance){dec, mapping, mapping->bases.stores[i], NULL});
    gk_decoder_check_memory(dec);
}
