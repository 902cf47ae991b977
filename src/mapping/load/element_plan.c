/* Makes a shape: which columns of a sheet a rule reads for one label or edge type, and as what. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "mapping/load/bind.h"

static void respell(gk_parse_options *spelling, const gk_property_type *typed) {
    const gk_parse_options *own = &typed->spelling;
    if (own->convention || own->date_format) {
        spelling->convention = own->convention;
        spelling->date_format = own->date_format;
    }
    if (typed->has_zone) {
        spelling->zone = own->zone;
        spelling->offset = own->offset;
    }
    if (own->list_delimiter.size) {
        spelling->list_delimiter = own->list_delimiter;
        spelling->no_brackets = own->no_brackets;
    }
    spelling->srid = own->srid;
}

static void limit(gk_property_plan *slot, const gk_property_type *typed) {
    slot->required = typed->required;
    slot->least = (uint64_t)typed->least;
    slot->span = (uint64_t)typed->most - slot->least;
    if (typed->size || typed->keeps_dates || typed->distinct) slot->quick = GK_NULL;
    if (!slot->quick || slot->span < UINT64_MAX) slot->typed = typed;
}

/* `typed` may be NULL. */
static gk_property_plan make_slot(const gk_binding *binding, const char *property,
                                  const gk_property_type *typed, uint32_t column) {
    const gk_source_schema *sheet = binding->sheet;
    const gk_source *source = sheet->source->plan;
    gk_type_code code = typed ? typed->code : GK_STRING;
    gk_type type = gk_type_code_item(code);
    gk_property_plan slot = {column, code, typed != NULL, .property = property, .quick = code};
    slot.spelling = gk_type_is_temporal(type) ? source->dates : source->numbers;
    slot.spelling.doubt_point = gk_source_schema_has_semicolons(sheet);
    slot.spelling.zones = binding->zones;
    if (typed) respell(&slot.spelling, typed);
    if (typed) limit(&slot, typed);
    return slot;
}

/* A rule may say how a key is written, but a key has one type in all sources. */
static gk_status bind_key_part(gk_binding *binding, const gk_rule *rule, gk_element_plan *shape,
                               size_t part, gk_error *error) {
    const gk_new_key_space *space = &shape->declaration.space;
    const char *property = rule->by.count ? rule->by.items[part] : space->key[part].name;
    const gk_property_type *declared = gk_declaration_find_type(&shape->declaration, property);
    const gk_property_type *own = gk_property_types_find(rule->types, property);
    if (own && own->code != (declared ? declared->code : GK_STRING))
        return gk_fail(error, GK_INVALID,
                       "%s: %s is in the key of %s, which has one type in all sources; give it the "
                       "type %s under labels",
                       rule->where, gk_quote_name(property).text, gk_quote_name(space->name).text,
                       gk_type_code_name(own->code));
    const gk_property_type *typed = own ? own : declared;
    if (typed && typed->keeps_dates)
        return gk_fail(error, GK_INVALID, "%s: keep_dates is not for a key, which has one type",
                       rule->where);
    uint32_t column;
    gk_status status = gk_source_schema_column(
        binding->sheet, gk_rule_key_column(rule, space, part), rule->where, &column, error);
    if (status) return status;
    gk_property_plan *slot = &shape->key[part];
    *slot = make_slot(binding, property, typed, column);
    slot->only_text = !typed && binding->sheet->source->plan->query;
    slot->declared = true;
    shape->key_elements |= binding->sheet->columns[column].elements;
    shape->plain &= !slot->typed;
    return GK_OK;
}

static gk_status bind_key(gk_binding *binding, const gk_rule *rule, gk_element_plan *shape,
                          gk_error *error) {
    const gk_new_key_space *space = &shape->declaration.space;
    size_t count = gk_rule_key_count(rule, space);
    shape->by = rule->by;
    shape->space =
        (gk_key_space){space->name, space->key, count,
                       .partial_key = (space->partial_key || rule->by.count) && count > 1};
    shape->plain = count && !shape->space.partial_key && !rule->by.count;
    shape->key = gk_arena_alloc(&binding->arena, count, sizeof *shape->key);
    gk_status status = shape->key ? GK_OK : gk_fail_memory(error, binding->arena.budget);
    for (size_t i = 0; !status && i < count; i++)
        status = bind_key_part(binding, rule, shape, i, error);
    return status;
}

static gk_property_plan *key_slot(const gk_element_plan *shape, const char *property) {
    for (size_t i = 0; i < shape->space.key_count; i++)
        if (strcmp(shape->key[i].property, property) == 0) return &shape->key[i];
    return NULL;
}

static bool in_key(const gk_element_plan *shape, uint32_t column) {
    for (size_t i = 0; i < shape->space.key_count; i++)
        if (shape->key[i].column == column) return true;
    return false;
}

static void claim(const gk_column_names *heading, const char *property, const char **names) {
    uint32_t column = gk_column_names_find(heading, property);
    if (column < GK_SEVERAL_COLUMNS &&
        (!names[column] || strcmp(gk_column_names_at(heading, column), property) == 0))
        names[column] = property;
}

/* A column's property is spelled as the mapping has it, or else as the source's first file does. */
static void spell_properties(const gk_source_schema *sheet, const gk_rule *rule,
                             const gk_declaration *entry, const char **names) {
    const gk_column_names *heading = &sheet->heading;
    const gk_property_types all[] = {rule->types, entry->types, entry->common_types};
    for (size_t i = 0; i < GK_COUNT(all); i++)
        for (size_t j = 0; j < all[i].count; j++)
            claim(heading, all[i].items[j].property, names);
    for (size_t i = 0; i < entry->type.identity_count; i++)
        claim(heading, entry->type.identity[i], names);
    for (size_t i = 0; i < entry->index_count; i++)
        for (size_t j = 0; j < entry->indexes[i].count; j++)
            claim(heading, entry->indexes[i].items[j], names);
    const gk_column_names *first = &sheet->source->first_sheet->heading;
    for (size_t i = 0; i < gk_column_names_count(first); i++) {
        uint32_t column = gk_column_names_find(heading, gk_column_names_at(first, i));
        if (column < GK_SEVERAL_COLUMNS && !names[column] &&
            gk_column_names_find(first, gk_column_names_at(heading, column)) == i)
            names[column] = gk_column_names_at(first, i);
    }
}

static const gk_property_type *type_of(const gk_rule *rule, const gk_element_plan *shape,
                                       const char *property) {
    const gk_property_type *own = gk_property_types_find(rule->types, property);
    return own ? own : gk_declaration_find_type(&shape->declaration, property);
}

static void add_slot(const gk_binding *binding, const gk_rule *rule, gk_element_plan *shape,
                     const char *property, uint32_t column) {
    const gk_property_plan *part = key_slot(shape, property);
    if (part && part->column == column) return;
    shape->slots[shape->slot_count++] =
        make_slot(binding, property, type_of(rule, shape, property), column);
    shape->slot_elements |= binding->sheet->columns[column].elements;
}

static bool is_left_out(const gk_source_schema *sheet, const gk_rule *rule, uint32_t column) {
    const char *name = gk_column_names_at(&sheet->heading, column);
    if (!rule->takes_all) return sheet->columns[column].used;
    return sheet->columns[column].hidden || gk_texts_contain_name(rule->except, name) ||
           gk_texts_contain_name(sheet->source->plan->ignore, name) ||
           (rule->members && gk_column_names_find(&sheet->heading, rule->members) == column) ||
           (rule->name.column &&
            gk_column_names_find(&sheet->heading, rule->name.column) == column);
}

static gk_status bind_rest(gk_binding *binding, const gk_rule *rule, gk_element_plan *shape,
                           gk_error *error) {
    const gk_source_schema *sheet = binding->sheet;
    size_t width = gk_column_names_count(&sheet->heading);
    const char **names = gk_alloc(binding->arena.budget, width, sizeof *names);
    if (!names) return gk_fail_memory(error, binding->arena.budget);
    spell_properties(sheet, rule, &shape->declaration, names);
    for (uint32_t i = 0; i < width; i++)
        if (!is_left_out(sheet, rule, i) && !in_key(shape, i))
            add_slot(binding, rule, shape,
                     names[i] ? names[i] : gk_column_names_at(&sheet->heading, i), i);
    gk_free(names);
    return GK_OK;
}

static int compare_slots(const void *a, const void *b) {
    return strcmp(((const gk_property_plan *)a)->property, ((const gk_property_plan *)b)->property);
}

static gk_status number_slot(gk_binding *binding, const gk_rule *rule, gk_property_plan *slot,
                             gk_error *error) {
    gk_dictionary_id names = rule->kind == GK_RULE_EDGE ? GK_EDGE_PROPERTIES : GK_VERTEX_PROPERTIES;
    return gk_registry_name(&binding->run->builder->registry, names, gk_bytes_of(slot->property),
                            &slot->name, error);
}

/* No survey could settle a member's convention, since it has no column of its own. */
gk_status gk_binding_member(gk_binding *binding, gk_bound_rule *bound, const gk_element_plan *shape,
                            gk_bytes name, gk_property_plan **slot, gk_error *error) {
    uint8_t entry[sizeof(void *) + GK_MAX_NAME_SIZE];
    memcpy(mempcpy(entry, &shape, sizeof(void *)), name.data, name.size);
    uint32_t number =
        gk_string_set_add(&bound->members, (gk_bytes){entry, sizeof(void *) + name.size});
    if (number < GK_LENGTH(void *, &bound->member_slots)) {
        *slot = GK_ITEMS(gk_property_plan *, &bound->member_slots)[number];
        return GK_OK;
    }
    if (number == GK_NO_NAME) return gk_fail_memory(error, binding->arena.budget);
    const char *property = gk_string_set_text(&bound->members, number) + sizeof(void *);
    gk_property_plan *part = key_slot(shape, property);
    *slot = part ? part : gk_arena_alloc(&binding->arena, 1, sizeof **slot);
    gk_buf_add(&bound->member_slots, slot, sizeof(void *));
    if (!*slot || bound->member_slots.failed) return gk_fail_memory(error, binding->arena.budget);
    if (part) return GK_OK;
    **slot =
        make_slot(binding, property, type_of(bound->rule, shape, property), bound->members_column);
    (*slot)->surveyed = true;
    return number_slot(binding, bound->rule, *slot, error);
}

static gk_status number_slots(gk_binding *binding, const gk_rule *rule, gk_element_plan *shape,
                              gk_error *error) {
    gk_status status = GK_OK;
    qsort(shape->slots, shape->slot_count, sizeof *shape->slots, compare_slots);
    for (gk_property_plan *slot = shape->slots; !status && slot < shape->slots + shape->slot_count;
         slot++) {
        if (key_slot(shape, slot->property) ||
            (slot > shape->slots && !compare_slots(slot - 1, slot)))
            status = gk_fail(error, GK_INVALID,
                             "two columns give the property %s at %s; rename or ignore one",
                             gk_quote_name(slot->property).text, rule->where);
        else
            status = number_slot(binding, rule, slot, error);
    }
    if (status == GK_INVALID)
        gk_error_prefix(error, "%s:%" PRIu64 ": ", binding->sheet->file, binding->sheet->line);
    return status;
}

static gk_status bind_properties(gk_binding *binding, const gk_rule *rule, gk_element_plan *shape,
                                 gk_error *error) {
    size_t most =
        rule->take_count + (rule->takes_rest ? gk_column_names_count(&binding->sheet->heading) : 0);
    shape->slots = gk_arena_alloc(&binding->arena, most, sizeof *shape->slots);
    if (!shape->slots) return gk_fail_memory(error, binding->arena.budget);
    for (size_t i = 0; i < rule->take_count; i++) {
        uint32_t column;
        gk_status status = gk_source_schema_column(binding->sheet, rule->takes[i].column,
                                                   rule->where, &column, error);
        if (status) return status;
        add_slot(binding, rule, shape, rule->takes[i].property, column);
    }
    gk_status status = rule->takes_rest ? bind_rest(binding, rule, shape, error) : GK_OK;
    return status ? status : number_slots(binding, rule, shape, error);
}

gk_status gk_element_plan_make(gk_binding *binding, const gk_rule *rule, const char *name,
                               gk_element_plan **made, gk_error *error) {
    gk_element_plan *shape = *made = gk_arena_alloc(&binding->arena, 1, sizeof *shape);
    if (!shape) return gk_fail_memory(error, binding->arena.budget);
    gk_declarations_resolve(gk_rule_declarations(binding->run->mapping, rule), name,
                            &shape->declaration);
    gk_buf why = {0};
    bool misfit =
        rule->kind != GK_RULE_EDGE && gk_rule_explain_mismatch(rule, &shape->declaration, &why);
    gk_status status = misfit ? gk_fail(error, GK_INVALID, "%s", gk_buf_text(&why))
                              : bind_key(binding, rule, shape, error);
    gk_buf_release(&why);
    return status ? status : bind_properties(binding, rule, shape, error);
}
