#include "mapping/bind.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"

static void respell(gk_spelling *spelling, const gk_typed *typed) {
    const gk_spelling *own = &typed->spelling;
    if (own->convention || own->date_format) {
        spelling->convention = own->convention;
        spelling->date_format = own->date_format;
    }
    if (typed->has_zone) {
        spelling->zone = own->zone;
        spelling->offset = own->offset;
    }
    if (own->list_delimiter.size) spelling->list_delimiter = own->list_delimiter;
    spelling->srid = own->srid;
}

static void limit(gk_slot *slot, const gk_typed *typed) {
    slot->required = typed->required;
    slot->least = (uint64_t)typed->least;
    slot->span = (uint64_t)typed->most - slot->least;
    if (typed->size || typed->keeps_dates) slot->quick = GK_NULL;
    if (!slot->quick || slot->span < UINT64_MAX) slot->typed = typed;
}

/* `typed` may be NULL. */
static gk_slot make_slot(const gk_binding *binding, const char *property, const gk_typed *typed,
                         uint32_t column) {
    const gk_sheet *sheet = binding->sheet;
    const gk_source *source = sheet->source->plan;
    gk_code code = typed ? typed->code : GK_STRING;
    gk_type type = gk_code_item(code);
    gk_slot slot = {column, code, typed != NULL, .property = property, .quick = code};
    slot.spelling = gk_type_is_temporal(type) ? source->dates : source->numbers;
    slot.spelling.doubt_point = gk_sheet_has_semicolons(sheet);
    slot.spelling.zones = binding->zones;
    if (typed) respell(&slot.spelling, typed);
    if (typed) limit(&slot, typed);
    if (type >= GK_POINT && !slot.spelling.list_delimiter.size)
        slot.spelling.list_delimiter = gk_bytes_of(";"); /* braces are theirs */
    return slot;
}

static gk_status bind_key(gk_binding *binding, const gk_rule *rule, gk_shape *shape,
                          gk_error *error) {
    const gk_new_key_space *space = &shape->declaration.space;
    size_t count = gk_rule_key_count(rule, space);
    shape->by = rule->by;
    shape->space =
        (gk_key_space){space->name, space->key, count,
                       .partial_key = (space->partial_key || rule->by.count) && count > 1};
    shape->plain = count && !shape->space.partial_key && !rule->by.count;
    shape->key = gk_arena_alloc(&binding->arena, count, sizeof *shape->key);
    if (!shape->key) return gk_fail_memory(error, binding->arena.budget);
    for (size_t i = 0; i < count; i++) {
        const char *property = rule->by.count ? rule->by.items[i] : space->key[i].name;
        uint32_t column;
        gk_status status = gk_sheet_column(binding->sheet, gk_rule_key_column(rule, space, i),
                                           rule->where, &column, error);
        if (status) return status;
        shape->key[i] =
            make_slot(binding, property, gk_declared_typed(&shape->declaration, property), column);
        shape->key[i].only_text = !shape->key[i].declared && binding->sheet->source->plan->query;
        shape->key[i].declared = true;
        shape->plain &= !shape->key[i].typed;
        if (shape->key[i].typed && shape->key[i].typed->keeps_dates)
            return gk_fail(error, GK_INVALID, "%s: keep_dates is not for a key, which has one type",
                           rule->where);
    }
    return GK_OK;
}

static const gk_slot *key_slot(const gk_shape *shape, const char *property) {
    for (size_t i = 0; i < shape->space.key_count; i++)
        if (strcmp(shape->key[i].property, property) == 0) return &shape->key[i];
    return NULL;
}

static bool in_key(const gk_shape *shape, uint32_t column) {
    for (size_t i = 0; i < shape->space.key_count; i++)
        if (shape->key[i].column == column) return true;
    return false;
}

static void claim(const gk_heading *heading, const char *property, const char **names) {
    uint32_t column = gk_heading_find(heading, property);
    if (column < GK_SEVERAL_COLUMNS &&
        (!names[column] || strcmp(gk_heading_name(heading, column), property) == 0))
        names[column] = property;
}

/* A column's property is spelled as the mapping has it, or else as the source's first file does. */
static void spell_properties(const gk_sheet *sheet, const gk_rule *rule,
                             const gk_declaration *entry, const char **names) {
    const gk_heading *heading = &sheet->heading;
    const gk_types all[] = {rule->types, entry->types, entry->common_types};
    for (size_t i = 0; i < GK_COUNT(all); i++)
        for (size_t j = 0; j < all[i].count; j++)
            claim(heading, all[i].items[j].property, names);
    for (size_t i = 0; i < entry->type.identity_count; i++)
        claim(heading, entry->type.identity[i], names);
    for (size_t i = 0; i < entry->index_count; i++)
        for (size_t j = 0; j < entry->indexes[i].count; j++)
            claim(heading, entry->indexes[i].items[j], names);
    const gk_heading *first = &sheet->source->first_sheet->heading;
    for (size_t i = 0; i < gk_heading_width(first); i++) {
        uint32_t column = gk_heading_find(heading, gk_heading_name(first, i));
        if (column < GK_SEVERAL_COLUMNS && !names[column] &&
            gk_heading_find(first, gk_heading_name(heading, column)) == i)
            names[column] = gk_heading_name(first, i);
    }
}

static void add_slot(const gk_binding *binding, const gk_rule *rule, gk_shape *shape,
                     const char *property, uint32_t column) {
    const gk_slot *part = key_slot(shape, property);
    const gk_typed *typed = gk_types_find(rule->types, property);
    if (part && part->column == column) return;
    if (!typed) typed = gk_declared_typed(&shape->declaration, property);
    shape->slots[shape->slot_count++] = make_slot(binding, property, typed, column);
}

static bool is_left_out(const gk_sheet *sheet, const gk_rule *rule, uint32_t column) {
    const char *name = gk_heading_name(&sheet->heading, column);
    if (!rule->takes_all) return sheet->columns[column].used;
    return sheet->columns[column].hidden || gk_texts_have_alike(rule->except, name) ||
           gk_texts_have_alike(sheet->source->plan->ignore, name) ||
           (rule->name.column && gk_heading_find(&sheet->heading, rule->name.column) == column);
}

static gk_status bind_rest(gk_binding *binding, const gk_rule *rule, gk_shape *shape,
                           gk_error *error) {
    const gk_sheet *sheet = binding->sheet;
    size_t width = gk_heading_width(&sheet->heading);
    const char **names = gk_alloc(binding->arena.budget, width, sizeof *names);
    if (!names) return gk_fail_memory(error, binding->arena.budget);
    spell_properties(sheet, rule, &shape->declaration, names);
    for (uint32_t i = 0; i < width; i++)
        if (!is_left_out(sheet, rule, i) && !in_key(shape, i))
            add_slot(binding, rule, shape,
                     names[i] ? names[i] : gk_heading_name(&sheet->heading, i), i);
    gk_free(names);
    return GK_OK;
}

static int compare_slots(const void *a, const void *b) {
    return strcmp(((const gk_slot *)a)->property, ((const gk_slot *)b)->property);
}

static gk_status number_slots(gk_binding *binding, const gk_rule *rule, gk_shape *shape,
                              gk_error *error) {
    gk_dictionary_id names = rule->kind == GK_RULE_EDGE ? GK_EDGE_PROPERTIES : GK_VERTEX_PROPERTIES;
    gk_status status = GK_OK;
    qsort(shape->slots, shape->slot_count, sizeof *shape->slots, compare_slots);
    for (gk_slot *slot = shape->slots; !status && slot < shape->slots + shape->slot_count; slot++) {
        if (key_slot(shape, slot->property) ||
            (slot > shape->slots && !compare_slots(slot - 1, slot)))
            status = gk_fail(error, GK_INVALID,
                             "two columns give the property %s at %s; rename or ignore one",
                             gk_quote_name(slot->property).text, rule->where);
        else
            status = gk_registry_name(&binding->run->builder->registry, names,
                                      gk_bytes_of(slot->property), &slot->name, error);
    }
    if (status == GK_INVALID)
        gk_error_prefix(error, "%s:%" PRIu64 ": ", binding->sheet->file, binding->sheet->line);
    return status;
}

static gk_status bind_properties(gk_binding *binding, const gk_rule *rule, gk_shape *shape,
                                 gk_error *error) {
    size_t most =
        rule->take_count + (rule->takes_rest ? gk_heading_width(&binding->sheet->heading) : 0);
    shape->slots = gk_arena_alloc(&binding->arena, most, sizeof *shape->slots);
    if (!shape->slots) return gk_fail_memory(error, binding->arena.budget);
    for (size_t i = 0; i < rule->take_count; i++) {
        uint32_t column;
        gk_status status =
            gk_sheet_column(binding->sheet, rule->takes[i].column, rule->where, &column, error);
        if (status) return status;
        add_slot(binding, rule, shape, rule->takes[i].property, column);
    }
    gk_status status = rule->takes_rest ? bind_rest(binding, rule, shape, error) : GK_OK;
    return status ? status : number_slots(binding, rule, shape, error);
}

static gk_status make_shape(gk_binding *binding, const gk_rule *rule, const char *name,
                            gk_shape **made, gk_error *error) {
    gk_shape *shape = *made = gk_arena_alloc(&binding->arena, 1, sizeof *shape);
    if (!shape) return gk_fail_memory(error, binding->arena.budget);
    gk_declaration_for(gk_rule_declarations(binding->run->mapping, rule), name,
                       &shape->declaration);
    gk_buf why = {0};
    bool misfit = rule->kind != GK_RULE_EDGE && gk_rule_misfit(rule, &shape->declaration, &why);
    gk_status status = misfit ? gk_fail(error, GK_INVALID, "%s", gk_buf_text(&why))
                              : bind_key(binding, rule, shape, error);
    gk_buf_release(&why);
    return status ? status : bind_properties(binding, rule, shape, error);
}

/* Checks a name from a column. Without an entry for any name, it may be a declared one misspelt. */
static gk_status check_name(const gk_mapping *mapping, const gk_rule *rule, const char **name,
                            gk_error *error) {
    const gk_declarations *all = gk_rule_declarations(mapping, rule);
    if (gk_declared(all, *name) || gk_declared(all, GK_ANY_NAME)) return GK_OK;
    for (size_t i = 0; i < all->count; i++) {
        if (!gk_names_alike(gk_bytes_of(all->items[i].name), gk_bytes_of(*name))) continue;
        *name = all->items[i].name;
        return GK_OK;
    }
    if (rule->kind == GK_RULE_EDGE || all->count == 0 ||
        (rule->name.fixed && strcmp(rule->name.fixed, *name) == 0))
        return GK_OK;
    return gk_fail(error, GK_INVALID,
                   "the label %s is not under labels; add it there, or add \"*\" for all others",
                   gk_quote_name(*name).text);
}

/* What is wrong with one name from a column makes its rows bad, and does not stop the build. */
static gk_status make_named_shape(gk_binding *binding, const gk_rule *rule, const char *name,
                                  gk_shape **shape, gk_error *error) {
    gk_status status = check_name(binding->run->mapping, rule, &name, error);
    if (!status) status = make_shape(binding, rule, name, shape, error);
    if (status != GK_INVALID) return status;
    *shape = gk_arena_alloc(&binding->arena, 1, sizeof **shape);
    if (*shape) (*shape)->fault = gk_arena_text(&binding->arena, gk_bytes_of(error->message));
    return binding->arena.failed ? gk_fail_memory(error, binding->arena.budget) : GK_OK;
}

gk_status gk_binding_shape(gk_binding *binding, gk_bound_rule *bound, gk_bytes name,
                           gk_shape **shape, gk_error *error) {
    uint32_t number = gk_names_add(&bound->names, name);
    if (number == GK_NO_NAME) return gk_fail_memory(error, binding->arena.budget);
    if (number < GK_LENGTH(void *, &bound->shapes)) {
        *shape = GK_ITEMS(gk_shape *, &bound->shapes)[number];
        return GK_OK;
    }
    if (number > GK_MAX_NAMES)
        return gk_fail(error, GK_BAD_DATA,
                       "%s: the column %s of %s has more than 65,535 different names, which is the "
                       "limit; make it a property",
                       bound->rule->where, gk_quote_name(bound->rule->name.column).text,
                       binding->sheet->file);
    gk_status status =
        make_named_shape(binding, bound->rule, gk_names_text(&bound->names, number), shape, error);
    gk_buf_add(&bound->shapes, shape, sizeof(void *));
    return status ? status : gk_buf_check(&bound->shapes, error);
}

gk_status gk_declare_space(gk_run *run, const gk_declaration *declaration,
                           const gk_space_entry **entry, gk_error *error) {
    gk_registry *registry = &run->builder->registry;
    *entry = gk_registry_find_space(registry, gk_bytes_of(declaration->name));
    if (*entry) return GK_OK;
    gk_status status = gk_registry_space(registry, &declaration->space, entry, error);
    for (size_t i = 0; !status && i < declaration->index_count; i++)
        status = gk_registry_index(registry, *entry, declaration->indexes[i].items,
                                   declaration->indexes[i].count, NULL, error);
    return status;
}

gk_status gk_shape_register(gk_run *run, gk_rule_kind kind, gk_shape *shape, gk_error *error) {
    gk_registry *registry = &run->builder->registry;
    if (kind == GK_RULE_EDGE)
        return gk_registry_type(registry, &shape->declaration.type, &shape->type_entry, error);
    gk_status status = gk_declare_space(run, &shape->declaration, &shape->space_entry, error);
    return status || !shape->by.count
               ? status
               : gk_registry_index(registry, shape->space_entry, shape->by.items, shape->by.count,
                                   &shape->index, error);
}

static gk_status bind_column(const gk_binding *binding, const gk_rule *rule, gk_naming naming,
                             uint32_t *column, gk_error *error) {
    *column = GK_NO_COLUMN;
    return naming.column
               ? gk_sheet_column(binding->sheet, naming.column, rule->where, column, error)
               : GK_OK;
}

static gk_status bind_rule(gk_binding *binding, const gk_rule *rule, gk_bound_rule *bound,
                           gk_error *error) {
    bound->rule = rule;
    bound->kind = rule->kind;
    bound->test_column =
        rule->when ? gk_heading_find_exactly(&binding->sheet->heading, rule->when) : GK_NO_COLUMN;
    bound->guarded =
        rule->when || (rule->kind == GK_RULE_EDGE && (binding->rules[rule->ends[0]].guarded ||
                                                      binding->rules[rule->ends[1]].guarded));
    bound->shapes.budget = binding->arena.budget;
    gk_names_init(&bound->names, binding->arena.budget);
    bound->label_columns = gk_arena_alloc(&binding->arena, rule->label_count, sizeof(uint32_t));
    if (!bound->label_columns) return gk_fail_memory(error, binding->arena.budget);
    gk_status status = bind_column(binding, rule, rule->name, &bound->name_column, error);
    for (size_t i = 0; !status && i < rule->label_count; i++)
        status = bind_column(binding, rule, rule->labels[i], &bound->label_columns[i], error);
    if (status || !rule->name.fixed) return status;
    return make_shape(binding, rule, rule->name.fixed, &bound->fixed, error);
}

static uint32_t *bind_alerts(gk_binding *binding, gk_alerts alerts) {
    uint32_t *columns = gk_arena_alloc(&binding->arena, alerts.count, sizeof *columns);
    for (size_t i = 0; columns && i < alerts.count; i++)
        columns[i] = gk_heading_find_exactly(&binding->sheet->heading, alerts.items[i].test);
    return columns;
}

gk_status gk_bind(gk_binding *binding, gk_run *run, gk_sheet *sheet, gk_zones *zones,
                  gk_error *error) {
    const gk_source *source = sheet->source->plan;
    gk_binding_release(binding);
    *binding = (gk_binding){run, sheet, zones, .arena.budget = run->budget};
    binding->rules = gk_arena_alloc(&binding->arena, source->rule_count, sizeof *binding->rules);
    binding->warning_columns = bind_alerts(binding, source->warnings);
    binding->rejection_columns = bind_alerts(binding, source->rejections);
    gk_status status = binding->arena.failed ? gk_fail_memory(error, run->budget) : GK_OK;
    for (size_t i = 0; !status && i < source->rule_count; i++)
        status =
            bind_rule(binding, &source->rules[i], &binding->rules[binding->rule_count++], error);
    return status;
}

static bool all_text(const gk_slot *slots, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (gk_code_item(slots[i].code) != GK_STRING) return false;
    return true;
}

bool gk_binding_takes_names_for_values(const gk_binding *binding) {
    const gk_heading *heading = &binding->sheet->layout.heading;
    size_t width = gk_heading_width(heading);
    for (size_t i = 0; width > 1 && i < width; i++)
        if (strlen(gk_heading_name(heading, i)) > 1) return false;
    for (size_t i = 0; i < binding->rule_count; i++) {
        const gk_shape *shape = binding->rules[i].fixed;
        if (shape && !(all_text(shape->key, shape->space.key_count) &&
                       all_text(shape->slots, shape->slot_count)))
            return false;
    }
    return true;
}

void gk_binding_release(gk_binding *binding) {
    for (size_t i = 0; i < binding->rule_count; i++) {
        gk_names_release(&binding->rules[i].names);
        gk_buf_release(&binding->rules[i].shapes);
    }
    gk_arena_release(&binding->arena);
    *binding = (gk_binding){0};
}
