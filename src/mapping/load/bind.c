#include "mapping/load/bind.h"

#include "base/text.h"

/* Checks a name from a column. Without an entry for any name, it may be a declared one misspelt. */
static gk_status check_name(const gk_mapping *mapping, const gk_rule *rule, const char **name,
                            gk_error *error) {
    const gk_declarations *all = gk_rule_declarations(mapping, rule);
    if (gk_declarations_find(all, *name) || gk_declarations_find(all, GK_ANY_NAME)) return GK_OK;
    for (size_t i = 0; i < all->count; i++) {
        if (!gk_names_match_loosely(gk_bytes_of(all->items[i].name), gk_bytes_of(*name))) continue;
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
                                  gk_element_plan **shape, gk_error *error) {
    gk_status status = check_name(binding->run->mapping, rule, &name, error);
    if (!status) status = gk_element_plan_make(binding, rule, name, shape, error);
    if (status != GK_INVALID) return status;
    *shape = gk_arena_alloc(&binding->arena, 1, sizeof **shape);
    if (*shape) (*shape)->fault = gk_arena_text(&binding->arena, gk_bytes_of(error->message));
    return binding->arena.failed ? gk_fail_memory(error, binding->arena.budget) : GK_OK;
}

gk_status gk_binding_element_plan(gk_binding *binding, gk_bound_rule *bound, gk_bytes name,
                                  gk_element_plan **shape, gk_error *error) {
    uint32_t number = gk_string_set_add(&bound->names, name);
    if (number == GK_NO_NAME) return gk_fail_memory(error, binding->arena.budget);
    if (number < GK_LENGTH(void *, &bound->shapes)) {
        *shape = GK_ITEMS(gk_element_plan *, &bound->shapes)[number];
        return GK_OK;
    }
    if (number > GK_MAX_NAMES)
        return gk_fail(error, GK_BAD_DATA,
                       "%s: the column %s of %s has more than 65,535 different names, which is the "
                       "limit; make it a property",
                       bound->rule->where, gk_quote_name(bound->rule->name.column).text,
                       binding->sheet->file);
    gk_status status = make_named_shape(binding, bound->rule,
                                        gk_string_set_text(&bound->names, number), shape, error);
    gk_buf_add(&bound->shapes, shape, sizeof(void *));
    return status ? status : gk_buf_check(&bound->shapes, error);
}

static gk_status bind_column(const gk_binding *binding, const gk_rule *rule, gk_name_spec naming,
                             uint32_t *column, gk_error *error) {
    *column = GK_NO_COLUMN;
    return naming.column
               ? gk_source_schema_column(binding->sheet, naming.column, rule->where, column, error)
               : GK_OK;
}

static gk_status bind_rule(gk_binding *binding, const gk_rule *rule, gk_bound_rule *bound,
                           gk_error *error) {
    bound->rule = rule;
    bound->kind = rule->kind;
    bound->test_column = rule->when
                             ? gk_column_names_find_exactly(&binding->sheet->heading, rule->when)
                             : GK_NO_COLUMN;
    bound->guarded =
        rule->when || (rule->kind == GK_RULE_EDGE && (binding->rules[rule->ends[0]].guarded ||
                                                      binding->rules[rule->ends[1]].guarded));
    bound->shapes.budget = binding->arena.budget;
    bound->member_slots.budget = binding->arena.budget;
    gk_string_set_init(&bound->names, binding->arena.budget);
    gk_string_set_init(&bound->members, binding->arena.budget);
    bound->label_columns = gk_arena_alloc(&binding->arena, rule->label_count, sizeof(uint32_t));
    if (!bound->label_columns) return gk_fail_memory(error, binding->arena.budget);
    gk_status status = bind_column(binding, rule, rule->name, &bound->name_column, error);
    if (!status)
        status = bind_column(binding, rule, (gk_name_spec){rule->members, NULL},
                             &bound->members_column, error);
    for (size_t i = 0; !status && i < rule->label_count; i++)
        status = bind_column(binding, rule, rule->labels[i], &bound->label_columns[i], error);
    if (status || !rule->name.fixed) return status;
    return gk_element_plan_make(binding, rule, rule->name.fixed, &bound->fixed, error);
}

static uint32_t *bind_alerts(gk_binding *binding, gk_row_checks alerts) {
    uint32_t *columns = gk_arena_alloc(&binding->arena, alerts.count, sizeof *columns);
    for (size_t i = 0; columns && i < alerts.count; i++)
        columns[i] = gk_column_names_find_exactly(&binding->sheet->heading, alerts.items[i].test);
    return columns;
}

gk_status gk_bind(gk_binding *binding, gk_load *run, gk_source_schema *sheet, gk_zone_cache *zones,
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

static bool all_text(const gk_property_plan *slots, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (gk_type_code_item(slots[i].code) != GK_STRING) return false;
    return true;
}

bool gk_binding_takes_names_for_values(const gk_binding *binding, bool exact) {
    const gk_column_names *heading = &binding->sheet->layout.heading;
    size_t width = gk_column_names_count(heading);
    for (size_t i = 0; exact && width > 1 && i < width; i++)
        if (strlen(gk_column_names_at(heading, i)) > 1) return false;
    for (size_t i = 0; i < binding->rule_count; i++) {
        const gk_element_plan *shape = binding->rules[i].fixed;
        if (shape && !(all_text(shape->key, shape->space.key_count) &&
                       all_text(shape->slots, shape->slot_count)))
            return false;
    }
    return true;
}

void gk_binding_release(gk_binding *binding) {
    for (size_t i = 0; i < binding->rule_count; i++) {
        gk_string_set_release(&binding->rules[i].names);
        gk_buf_release(&binding->rules[i].shapes);
        gk_string_set_release(&binding->rules[i].members);
        gk_buf_release(&binding->rules[i].member_slots);
    }
    gk_arena_release(&binding->arena);
    *binding = (gk_binding){0};
}
