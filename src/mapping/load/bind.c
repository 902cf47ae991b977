#include "mapping/load/bind.h"

#include <stdlib.h>

#include "base/text.h"
#include "mapping/spec/validate.h"

static void override_options(gk_parse_options *notation, const gk_property_type *typed) {
    const gk_parse_options *own = &typed->notation;
    if (own->convention || own->date_format) {
        notation->convention = own->convention;
        notation->date_format = own->date_format;
    }
    if (typed->has_zone) {
        notation->zone = own->zone;
        notation->offset = own->offset;
    }
    if (own->list_delimiter.size) {
        notation->list_delimiter = own->list_delimiter;
        notation->no_brackets = own->no_brackets;
    }
    notation->srid = own->srid;
}

static void set_limits(gk_property_plan *target, const gk_property_type *typed) {
    target->required = typed->required;
    target->least = (uint64_t)typed->least;
    target->span = (uint64_t)typed->most - target->least;
    if (typed->size || typed->keeps_dates || typed->distinct) target->kernel_type = GK_LABEL;
    if (target->kernel_type == GK_LABEL || target->span < UINT64_MAX) target->typed = typed;
}

/* `typed` may be NULL. */
static gk_property_plan make_property(const gk_binding *binding, const char *property,
                                      const gk_property_type *typed, uint32_t column) {
    const gk_source_schema *schema = binding->schema;
    const gk_source *source = schema->source->plan;
    gk_type_code code = typed ? typed->code : GK_STRING;
    gk_type type = gk_type_code_item(code);
    gk_property_plan target = {column, code, typed != NULL, .property = property,
                               .kernel_type = code};
    target.notation = gk_type_is_temporal(type) ? source->dates : source->numbers;
    target.notation.ambiguous_point = schema->semicolons;
    target.notation.zones = binding->zones;
    if (typed) override_options(&target.notation, typed);
    if (typed) set_limits(&target, typed);
    return target;
}

/* A rule may say how a key is written, but a key has one type in all sources. */
static gk_status bind_key_part(gk_binding *binding, const gk_rule *rule, gk_element_plan *element,
                               size_t part, gk_error *error) {
    const gk_new_key_space *space = &element->declaration.space;
    const char *property = rule->by.count ? rule->by.items[part] : space->key[part].name;
    const gk_property_type *declared = gk_declaration_find_type(&element->declaration, property);
    const gk_property_type *own = gk_property_types_find(rule->types, property);
    if (own && own->code != (declared ? declared->code : GK_STRING)) {
        gk_error_set(error, GK_INVALID,
                     "%s is in the key of %s, which has one type in all sources; give it the "
                     "type %s under labels",
                     gk_quote_name(property).text, gk_quote_name(space->name).text,
                     gk_type_code_name(own->code));
        gk_rule_locate_error(binding->load->mapping, rule, error);
        return GK_INVALID;
    }
    const gk_property_type *typed = own ? own : declared;
    if (typed && typed->keeps_dates) {
        gk_error_set(error, GK_INVALID, "keep_dates is not for a key, which has one type");
        gk_rule_locate_error(binding->load->mapping, rule, error);
        return GK_INVALID;
    }
    uint32_t column;
    gk_status status = gk_source_schema_column(
        binding->schema, gk_rule_key_column(rule, space, part), rule->where, &column, error);
    if (status) return status;
    gk_property_plan *target = &element->key[part];
    *target = make_property(binding, property, typed, column);
    target->only_text = !typed && binding->schema->source->plan->query;
    target->declared = true;
    element->key_elements |= binding->schema->columns[column].elements;
    return GK_OK;
}

static gk_status bind_key(gk_binding *binding, const gk_rule *rule, gk_element_plan *element,
                          gk_error *error) {
    const gk_new_key_space *space = &element->declaration.space;
    size_t count = gk_rule_key_count(rule, space);
    element->by = rule->by;
    element->space =
        (gk_key_space){space->name, space->key, count,
                       .partial_key = (space->partial_key || rule->by.count) && count > 1};
    element->key = gk_arena_alloc(&binding->arena, count, sizeof *element->key);
    gk_status status = element->key ? GK_OK : gk_fail_memory(error, binding->arena.budget);
    for (size_t i = 0; !status && i < count; i++)
        status = bind_key_part(binding, rule, element, i, error);
    element->word_key =
        !status && count == 1 && !rule->by.count && gk_type_code_is_word(element->key->code);
    return status;
}

static gk_property_plan *key_part(const gk_element_plan *element, const char *property) {
    for (size_t i = 0; i < element->space.key_count; i++)
        if (strcmp(element->key[i].property, property) == 0) return &element->key[i];
    return NULL;
}

static bool in_key(const gk_element_plan *element, uint32_t column) {
    for (size_t i = 0; i < element->space.key_count; i++)
        if (element->key[i].column == column) return true;
    return false;
}

/* Gives a property's spelling to the column that it matches. An exact match wins. */
static void spell_column(const gk_column_names *header, const char *property, const char **names) {
    uint32_t column = gk_column_names_find(header, property);
    if (column < GK_SEVERAL_COLUMNS &&
        (!names[column] || strcmp(gk_column_names_at(header, column), property) == 0))
        names[column] = property;
}

/* A column's property is spelled as the mapping has it, or else as the source's first file does. */
static void spell_properties(const gk_source_schema *schema, const gk_rule *rule,
                             const gk_declaration *entry, const char **names) {
    const gk_column_names *header = &schema->names;
    const gk_property_types all[] = {rule->types, entry->types, entry->common_types};
    for (size_t i = 0; i < GK_COUNT(all); i++)
        for (size_t j = 0; j < all[i].count; j++)
            spell_column(header, all[i].items[j].property, names);
    for (size_t i = 0; i < entry->type.identity_count; i++)
        spell_column(header, entry->type.identity[i], names);
    for (size_t i = 0; i < entry->index_count; i++)
        for (size_t j = 0; j < entry->indexes[i].count; j++)
            spell_column(header, entry->indexes[i].items[j], names);
    const gk_column_names *first = &schema->source->first_schema->names;
    for (size_t i = 0; i < gk_column_names_count(first); i++) {
        uint32_t column = gk_column_names_find(header, gk_column_names_at(first, i));
        if (column < GK_SEVERAL_COLUMNS && !names[column] &&
            gk_column_names_find(first, gk_column_names_at(header, column)) == i)
            names[column] = gk_column_names_at(first, i);
    }
}

static const gk_property_type *type_of(const gk_rule *rule, const gk_element_plan *element,
                                       const char *property) {
    const gk_property_type *own = gk_property_types_find(rule->types, property);
    return own ? own : gk_declaration_find_type(&element->declaration, property);
}

static void add_property(const gk_binding *binding, const gk_rule *rule, gk_element_plan *element,
                         const char *property, uint32_t column) {
    const gk_property_plan *part = key_part(element, property);
    if (part && part->column == column) return;
    element->properties[element->property_count++] =
        make_property(binding, property, type_of(rule, element, property), column);
    element->property_elements |= binding->schema->columns[column].elements;
}

static gk_status bind_rest(gk_binding *binding, const gk_rule *rule, gk_element_plan *element,
                           gk_error *error) {
    const gk_source_schema *schema = binding->schema;
    size_t width = gk_column_names_count(&schema->names);
    const char **names = gk_alloc(binding->arena.budget, width, sizeof *names);
    if (!names) return gk_fail_memory(error, binding->arena.budget);
    spell_properties(schema, rule, &element->declaration, names);
    for (uint32_t i = 0; i < width; i++)
        if (gk_source_schema_is_rest(schema, rule, i) && !in_key(element, i))
            add_property(binding, rule, element,
                         names[i] ? names[i] : gk_column_names_at(&schema->names, i), i);
    gk_free(names);
    return GK_OK;
}

static int compare_properties(const void *a, const void *b) {
    return strcmp(((const gk_property_plan *)a)->property, ((const gk_property_plan *)b)->property);
}

static gk_status number_property(gk_binding *binding, const gk_rule *rule, gk_property_plan *target,
                                 gk_error *error) {
    gk_dictionary_id names = rule->kind == GK_RULE_EDGE ? GK_EDGE_PROPERTIES : GK_VERTEX_PROPERTIES;
    return gk_registry_name(gk_builder_registry(binding->load->builder), names,
                            gk_bytes_of(target->property), &target->name, error);
}

/* A member's convention cannot be inferred, since it has no column of its own. */
gk_status gk_binding_member(gk_binding *binding, gk_bound_rule *bound,
                            const gk_element_plan *element, gk_bytes name,
                            gk_property_plan **target, gk_error *error) {
    uint8_t entry[sizeof(void *) + GK_MAX_NAME_SIZE];
    memcpy(mempcpy(entry, &element, sizeof(void *)), name.data, name.size);
    uint32_t number =
        gk_string_set_add(&bound->members, (gk_bytes){entry, sizeof(void *) + name.size});
    if (number < GK_LENGTH(void *, &bound->member_plans)) {
        *target = GK_ITEMS(gk_property_plan *, &bound->member_plans)[number];
        return GK_OK;
    }
    if (number == GK_NO_NAME) return gk_fail_memory(error, binding->arena.budget);
    const char *property = gk_string_set_text(&bound->members, number) + sizeof(void *);
    gk_property_plan *part = key_part(element, property);
    *target = part ? part : gk_arena_alloc(&binding->arena, 1, sizeof **target);
    gk_buf_add(&bound->member_plans, target, sizeof(void *));
    if (!*target || bound->member_plans.failed) return gk_fail_memory(error, binding->arena.budget);
    if (part) return GK_OK;
    **target = make_property(binding, property, type_of(bound->rule, element, property),
                             bound->members_column);
    (*target)->inferred = true;
    return number_property(binding, bound->rule, *target, error);
}

gk_status gk_binding_late_key(gk_binding *binding, gk_bound_rule *bound,
                              const gk_element_plan *element, size_t key, gk_property_plan **target,
                              gk_error *error) {
    const gk_source_schema *schema = binding->schema;
    uint64_t entry = (uint64_t)element->number << 32 | key;
    uint64_t known = gk_u64_map_get(&bound->late_plans, entry);
    if (known) {
        *target = GK_ITEMS(gk_property_plan *, &bound->late_list)[known - 1];
        return GK_OK;
    }
    *target = gk_arena_alloc(&binding->arena, 1, sizeof **target);
    gk_buf_add(&bound->late_list, target, sizeof(void *));
    gk_u64_map_add(&bound->late_plans, entry, GK_LENGTH(void *, &bound->late_list));
    if (!*target || bound->late_list.failed || bound->late_plans.failed)
        return gk_fail_memory(error, binding->arena.budget);
    **target = make_property(
        binding, (const char *)gk_json_keys_name(&schema->source->keys, key).data, NULL,
        (uint32_t)(key - schema->given + gk_column_names_count(&schema->names)));
    return number_property(binding, bound->rule, *target, error);
}

/* Finds the properties that a batch of JSON can give only if it has their column. */
static bool index_by_column(gk_binding *binding, gk_element_plan *element) {
    size_t given = binding->schema->given;
    element->constant = gk_arena_alloc(&binding->arena, element->property_count, sizeof(void *));
    element->by_column = gk_arena_alloc(&binding->arena, given, sizeof(void *));
    for (size_t i = 0; !binding->arena.failed && i < element->property_count; i++) {
        gk_property_plan *target = &element->properties[i];
        if (target->required || target->column >= given || element->by_column[target->column])
            element->constant[element->constant_count++] = target;
        else
            element->by_column[target->column] = target;
    }
    return !binding->arena.failed;
}

static gk_status number_properties(gk_binding *binding, const gk_rule *rule,
                                   gk_element_plan *element, gk_error *error) {
    gk_status status = GK_OK;
    qsort(element->properties, element->property_count, sizeof *element->properties,
          compare_properties);
    for (gk_property_plan *target = element->properties;
         !status && target < element->properties + element->property_count; target++) {
        if (key_part(element, target->property) ||
            (target > element->properties && !compare_properties(target - 1, target)))
            status = gk_fail(error, GK_INVALID,
                             "two columns give the property %s at %s; rename or ignore one",
                             gk_quote_name(target->property).text, rule->where);
        else
            status = number_property(binding, rule, target, error);
    }
    if (status == GK_INVALID) gk_error_locate(error, binding->schema->file, binding->schema->line);
    return status;
}

static gk_status bind_properties(gk_binding *binding, const gk_rule *rule, gk_element_plan *element,
                                 gk_error *error) {
    size_t most =
        rule->take_count + (rule->takes_rest ? gk_column_names_count(&binding->schema->names) : 0);
    element->properties = gk_arena_alloc(&binding->arena, most, sizeof *element->properties);
    if (!element->properties) return gk_fail_memory(error, binding->arena.budget);
    for (size_t i = 0; i < rule->take_count; i++) {
        uint32_t column;
        gk_status status = gk_source_schema_column(binding->schema, rule->takes[i].column,
                                                   rule->where, &column, error);
        if (status) return status;
        add_property(binding, rule, element, rule->takes[i].property, column);
    }
    gk_status status = rule->takes_rest ? bind_rest(binding, rule, element, error) : GK_OK;
    if (!status) status = number_properties(binding, rule, element, error);
    if (status || !binding->schema->source->options.keys) return status;
    return index_by_column(binding, element) ? GK_OK : gk_fail_memory(error, binding->arena.budget);
}

/* Without the properties that identify its edges, a rule would find none of them. */
static gk_status check_identity(const gk_binding *binding, const gk_rule *rule,
                                const gk_element_plan *element, gk_error *error) {
    const gk_new_edge_type *type = &element->declaration.type;
    bool may_come = rule->members || (rule->takes_rest && binding->schema->source->options.keys);
    for (size_t i = 0; (rule->deletes || rule->updates) && !may_come && i < type->identity_count;
         i++)
        if (!bsearch(&(gk_property_plan){.property = type->identity[i]}, element->properties,
                     element->property_count, sizeof *element->properties, compare_properties))
            return gk_fail_at(
                error, GK_INVALID, binding->schema->file, binding->schema->line,
                "%s edges are told apart by %s, which %s does not take; give it that property",
                type->name, gk_quote_name(type->identity[i]).text, rule->where);
    return GK_OK;
}

/* Makes a plan in the binding's arena. Fails with GK_INVALID if the rule does not fit. */
static gk_status make_element_plan(gk_binding *binding, const gk_rule *rule, const char *name,
                                   gk_element_plan **made, gk_error *error) {
    gk_element_plan *element = *made = gk_arena_alloc(&binding->arena, 1, sizeof *element);
    if (!element) return gk_fail_memory(error, binding->arena.budget);
    gk_declarations_resolve(gk_rule_declarations(binding->load->mapping, rule), name,
                            &element->declaration);
    gk_status status = gk_rule_check(rule, &element->declaration, error);
    if (!status) status = bind_key(binding, rule, element, error);
    if (!status) status = bind_properties(binding, rule, element, error);
    return status ? status : check_identity(binding, rule, element, error);
}

/* Checks a name from a column. If no declaration matches it, it may be a declared name in another
 * spelling, which then takes its place. */
static gk_status check_name(const gk_mapping *mapping, const gk_rule *rule, const char **name,
                            gk_error *error) {
    const gk_declarations *all = gk_rule_declarations(mapping, rule);
    if (gk_declarations_match(all, *name)) return GK_OK;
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
static gk_status make_named_plan(gk_binding *binding, const gk_rule *rule, const char *name,
                                 gk_element_plan **element, gk_error *error) {
    gk_status status = check_name(binding->load->mapping, rule, &name, error);
    if (!status) status = make_element_plan(binding, rule, name, element, error);
    if (status != GK_INVALID) return status;
    *element = gk_arena_alloc(&binding->arena, 1, sizeof **element);
    if (!*element) return gk_fail_memory(error, binding->arena.budget);
    (*element)->fault = gk_arena_text(&binding->arena, gk_bytes_of(error->message));
    return binding->arena.failed ? gk_fail_memory(error, binding->arena.budget) : GK_OK;
}

gk_status gk_binding_element_plan(gk_binding *binding, gk_bound_rule *bound, gk_bytes name,
                                  gk_element_plan **element, gk_error *error) {
    uint32_t number = gk_string_set_add(&bound->names, name);
    if (number == GK_NO_NAME) return gk_fail_memory(error, binding->arena.budget);
    if (number < GK_LENGTH(void *, &bound->elements)) {
        *element = GK_ITEMS(gk_element_plan *, &bound->elements)[number];
        return GK_OK;
    }
    if (number > GK_MAX_NAMES) {
        gk_error_set(error, GK_BAD_DATA,
                     "the column %s of %s has more than 65,535 different names, which is the "
                     "limit; make it a property",
                     gk_quote_name(bound->rule->name.column).text, binding->schema->file);
        gk_rule_locate_error(binding->load->mapping, bound->rule, error);
        return GK_BAD_DATA;
    }
    gk_status status = make_named_plan(binding, bound->rule,
                                       gk_string_set_text(&bound->names, number), element, error);
    if (!status) (*element)->number = number + 1;
    gk_buf_add(&bound->elements, element, sizeof(void *));
    return status ? status : gk_buf_check(&bound->elements, error);
}

static gk_status bind_column(const gk_binding *binding, const gk_rule *rule, gk_name_spec naming,
                             uint32_t *column, gk_error *error) {
    *column = GK_NO_COLUMN;
    return naming.column
               ? gk_source_schema_column(binding->schema, naming.column, rule->where, column, error)
               : GK_OK;
}

static uint32_t bind_test(const gk_binding *binding, const char *test) {
    return test ? gk_column_names_find_exactly(&binding->schema->names, test) : GK_NO_COLUMN;
}

static gk_status bind_lists(gk_binding *binding, const gk_rule *rule, gk_bound_rule *bound,
                            gk_error *error) {
    gk_status status = GK_OK;
    for (gk_name_list list = 0; !status && list < GK_NAME_LISTS; list++) {
        gk_name_specs specs = rule->lists[list];
        uint32_t *columns = bound->list_columns[list] =
            gk_arena_alloc(&binding->arena, specs.count, sizeof *columns);
        if (!columns) return gk_fail_memory(error, binding->arena.budget);
        for (size_t i = 0; !status && i < specs.count; i++)
            status = bind_column(binding, rule, specs.items[i], &columns[i], error);
    }
    return status;
}

static gk_status bind_rule(gk_binding *binding, const gk_rule *rule, gk_bound_rule *bound,
                           gk_error *error) {
    bound->rule = rule;
    bound->kind = rule->kind;
    bound->test_column = bind_test(binding, rule->when);
    bound->delete_column = bind_test(binding, rule->deletes);
    bound->update_column = bind_test(binding, rule->updates);
    bound->guarded = rule->when || binding->deletes ||
                     (rule->kind == GK_RULE_EDGE && (binding->rules[rule->ends[0]].guarded ||
                                                     binding->rules[rule->ends[1]].guarded));
    bound->elements.budget = binding->arena.budget;
    bound->late_plans.budget = bound->late_list.budget = binding->arena.budget;
    bound->member_plans.budget = binding->arena.budget;
    gk_string_set_init(&bound->names, binding->arena.budget);
    gk_string_set_init(&bound->members, binding->arena.budget);
    gk_status status = bind_column(binding, rule, rule->name, &bound->name_column, error);
    if (!status)
        status = bind_column(binding, rule, (gk_name_spec){rule->members, NULL},
                             &bound->members_column, error);
    if (!status) status = bind_lists(binding, rule, bound, error);
    if (status || !rule->name.fixed) return status;
    return make_element_plan(binding, rule, rule->name.fixed, &bound->fixed, error);
}

static uint32_t *bind_checks(gk_binding *binding, gk_row_checks checks) {
    uint32_t *columns = gk_arena_alloc(&binding->arena, checks.count, sizeof *columns);
    for (size_t i = 0; columns && i < checks.count; i++)
        columns[i] = bind_test(binding, checks.items[i].test);
    return columns;
}

gk_status gk_bind(gk_binding *binding, gk_load *load, gk_source_schema *schema,
                  gk_zone_cache *zones, gk_error *error) {
    const gk_source *source = schema->source->plan;
    gk_binding_release(binding);
    *binding = (gk_binding){load, schema, zones, .arena.budget = load->budget};
    binding->rules = gk_arena_alloc(&binding->arena, source->rule_count, sizeof *binding->rules);
    binding->warning_columns = bind_checks(binding, source->warnings);
    binding->rejection_columns = bind_checks(binding, source->rejections);
    gk_status status = binding->arena.failed ? gk_fail_memory(error, load->budget) : GK_OK;
    for (size_t i = 0; i < source->rule_count; i++)
        binding->deletes |= source->rules[i].deletes != NULL;
    for (size_t i = 0; !status && i < source->rule_count; i++)
        status =
            bind_rule(binding, &source->rules[i], &binding->rules[binding->rule_count++], error);
    return status;
}

static bool all_text(const gk_property_plan *properties, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (gk_type_code_item(properties[i].code) != GK_STRING) return false;
    return true;
}

bool gk_binding_takes_names_for_values(const gk_binding *binding, bool exact) {
    if (exact && !binding->schema->single_letters) return false;
    for (size_t i = 0; i < binding->rule_count; i++) {
        const gk_element_plan *element = binding->rules[i].fixed;
        if (element && !(all_text(element->key, element->space.key_count) &&
                         all_text(element->properties, element->property_count)))
            return false;
    }
    return true;
}

void gk_binding_release(gk_binding *binding) {
    for (size_t i = 0; i < binding->rule_count; i++) {
        gk_string_set_release(&binding->rules[i].names);
        gk_buf_release(&binding->rules[i].elements);
        gk_string_set_release(&binding->rules[i].members);
        gk_buf_release(&binding->rules[i].member_plans);
        gk_u64_map_release(&binding->rules[i].late_plans);
        gk_buf_release(&binding->rules[i].late_list);
    }
    gk_arena_release(&binding->arena);
    *binding = (gk_binding){0};
}
