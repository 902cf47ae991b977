#include "mapping/load/key_types.h"

#include "mapping/load/source_schema.h"

/* After a failure, no more files are opened. */
typedef struct {
    gk_load *load;
    gk_status status;
    gk_error *error;
} inference;

/* `seen` is GK_NULL until a column has shown a type. pandas makes floats of ints once one is
 * missing, and as strings "1" and "1.0" would be two keys. So ints and floats together are ints. */
static void add_type(gk_type_code *seen, gk_type_code type) {
    if (!type || type == *seen) return;
    bool are_numbers = gk_type_is_number((gk_type)*seen) && gk_type_is_number((gk_type)type);
    *seen = !*seen ? type : are_numbers ? GK_INT : GK_STRING;
}

/* Every part counts, so that the type does not depend on which of them comes first. */
static void add_column(inference *own, const gk_load_source *source, const char *name,
                       gk_type_code *seen) {
    if (source->plan->format != GK_FORMAT_ARROW || gk_source_derives(source->plan, name))
        add_type(seen, GK_STRING);
    for (size_t i = 0; !own->status && *seen != GK_STRING && i < source->file_count; i++) {
        gk_source_schema *schema;
        own->status = gk_load_file_schema(own->load, source->first_file + i, &schema, own->error);
        if (own->status || !schema) continue;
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
    return gk_rule_column(rule, property, rule->takes_rest ? property : NULL);
}

/* Returns the type of the columns from which the rules of one kind take a property, or GK_NULL. */
static gk_type_code type_in_rules(inference *own, gk_rule_kind kind, const gk_declaration *entry,
                                  size_t part, const char *property) {
    const gk_load *load = own->load;
    gk_type_code seen = GK_NULL;
    for (const gk_load_source *source = load->sources;
         source < load->sources + load->mapping->source_count; source++) {
        for (const gk_rule *rule = source->plan->rules;
             rule < source->plan->rules + source->plan->rule_count; rule++) {
            if (rule->kind == GK_RULE_EDGE ||
                (!rule->name.column && strcmp(rule->name.fixed, entry->name) != 0))
                continue;
            const char *column = column_of(rule, &entry->space, part, property);
            const gk_property_type *stated = gk_property_types_find(rule->types, property);
            if (stated && stated->code == GK_STRING) return GK_STRING;
            if (column && rule->kind == kind) add_column(own, source, column, &seen);
        }
    }
    return seen;
}

/* References count only where no rule makes vertices, as in a bare list of edges. */
static gk_type_code type_of(inference *own, const gk_declaration *entry, size_t part,
                            const char *property) {
    gk_type_code type = type_in_rules(own, GK_RULE_VERTEX, entry, part, property);
    if (!type) type = type_in_rules(own, GK_RULE_REFERENCE, entry, part, property);
    return type && type != GK_JSON ? type : GK_STRING;
}

/* Declares a property's type, unless it has one or is a string, and returns whether it has. The
 * declaration's arrays belong to the caller's mapping, so they are replaced by copies. */
static bool infer(inference *own, gk_declaration *entry, const char *property) {
    gk_load *load = own->load;
    gk_new_key_space *space = &entry->space;
    size_t part = gk_key_part_number(space, property);
    if (gk_declaration_find_type(entry, property)) return false;
    gk_type_code type = type_of(own, entry, part, property);
    if (type == GK_STRING) return false;
    gk_property_type *types =
        gk_copy_with_room(&load->arena, entry->types.items, entry->types.count, 1, sizeof *types);
    gk_key_part *key =
        gk_copy_with_room(&load->arena, space->key, space->key_count, 1, sizeof *key);
    if (load->arena.failed) return false;
    types[entry->types.count++] = gk_plain_property_type(property, type);
    key[part].type = (gk_type)type;
    entry->types.items = types;
    space->key = key;
    return true;
}

/* A label that only GK_ANY_NAME declares gets a declaration of its own. */
static void infer_label(inference *own, const char *name, gk_texts by) {
    gk_declarations *labels = &own->load->own_mapping.labels;
    gk_declaration entry;
    bool changed = false;
    if (!gk_declarations_resolve(labels, name, &entry)) return;
    for (size_t i = 0; i < entry.space.key_count; i++)
        changed |= infer(own, &entry, entry.space.key[i].name);
    for (size_t i = 0; i < by.count; i++)
        changed |= infer(own, &entry, by.items[i]);
    gk_declaration *known = gk_declarations_find(labels, name);
    if (known)
        *known = entry;
    else if (changed)
        gk_declarations_add(labels, &entry);
}

gk_status gk_load_infer_key_types(gk_load *load, gk_error *error) {
    const gk_mapping *mapping = load->mapping;
    const gk_source *end = mapping->sources + mapping->source_count;
    inference own = {load, .error = error};
    bool any = false;
    size_t rules = 0;
    for (const gk_source *source = mapping->sources; source < end; source++) {
        any |= source->format == GK_FORMAT_ARROW;
        rules += source->rule_count;
    }
    any = any && gk_declarations_reserve(&load->own_mapping.labels, rules, &load->arena);
    for (const gk_source *source = mapping->sources; any && source < end; source++) {
        for (const gk_rule *rule = source->rules; rule < source->rules + source->rule_count;
             rule++) {
            if (rule->kind == GK_RULE_EDGE) continue;
            if (rule->name.fixed) infer_label(&own, rule->name.fixed, rule->by);
            for (size_t i = 0; rule->name.column && i < mapping->labels.count; i++)
                infer_label(&own, mapping->labels.items[i].name, rule->by);
        }
    }
    return !own.status && load->arena.failed ? gk_fail_memory(error, NULL) : own.status;
}
