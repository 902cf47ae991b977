#include "mapping/load/declare.h"

static gk_status declare_space(gk_load *load, const gk_declaration *declaration,
                               const gk_space_entry **entry, gk_error *error) {
    gk_registry *registry = gk_builder_registry(load->builder);
    *entry = gk_registry_find_space(registry, gk_bytes_of(declaration->name));
    if (*entry) return GK_OK;
    gk_status status = gk_registry_space(registry, &declaration->space, entry, error);
    for (size_t i = 0; !status && i < declaration->index_count; i++)
        status = gk_registry_index(registry, *entry, declaration->indexes[i].items,
                                   declaration->indexes[i].count, NULL, error);
    for (size_t i = 0; !status && i < declaration->constraint_count; i++) {
        gk_constraint constraint = declaration->constraints[i];
        if (!constraint.label) constraint.label = declaration->name;
        status = gk_registry_constraint(registry, &constraint, error);
    }
    return status;
}

gk_status gk_element_plan_register(gk_load *load, gk_rule_kind kind, gk_element_plan *element,
                                   gk_error *error) {
    gk_registry *registry = gk_builder_registry(load->builder);
    gk_status status =
        kind == GK_RULE_EDGE
            ? gk_registry_type(registry, &element->declaration.type, &element->type_entry, error)
            : declare_space(load, &element->declaration, &element->space_entry, error);
    for (size_t i = 0; !status && i < element->property_count; i++) {
        gk_kept_type kept = {kind == GK_RULE_EDGE, element->declaration.name,
                             element->properties[i].property, element->properties[i].code};
        status = gk_kept_types_add(&registry->kept_types, kept, false, error);
    }
    return status || !element->by.count
               ? status
               : gk_registry_index(registry, element->space_entry, element->by.items,
                                   element->by.count, &element->index, error);
}

static void list_names(const gk_mapping *mapping, const gk_declarations *all, gk_buf *names) {
    for (size_t i = 0; i < all->count; i++)
        if (strcmp(all->items[i].name, GK_ANY_NAME) != 0)
            gk_buf_add(names, &all->items[i].name, sizeof(char *));
    for (const gk_source *source = mapping->sources;
         source < mapping->sources + mapping->source_count; source++)
        for (const gk_rule *rule = source->rules; rule < source->rules + source->rule_count; rule++)
            if (gk_rule_declarations(mapping, rule) == all && !rule->name.column)
                gk_buf_add(names, &rule->name.fixed, sizeof(char *));
}

/* What the mapping names outright is in the schema even if no row has it. Going in order of name
 * spares the builder from renumbering. */
static gk_status declare(gk_load *load, gk_rule_kind kind, gk_error *error) {
    const gk_declarations *all = gk_rule_declarations(load->mapping, &(gk_rule){.kind = kind});
    gk_buf names = {0};
    list_names(load->mapping, all, &names);
    gk_status status = gk_buf_check(&names, error);
    gk_sort_texts(GK_ITEMS(const char *, &names), GK_LENGTH(char *, &names));
    for (size_t i = 0; !status && i < GK_LENGTH(char *, &names); i++) {
        gk_element_plan element = {0};
        gk_declarations_resolve(all, GK_ITEMS(const char *, &names)[i], &element.declaration);
        status = gk_element_plan_register(load, kind, &element, error);
    }
    gk_buf_release(&names);
    return status;
}

/* The builder must know before it sorts the vertices which indexes edges will look into. */
static gk_status declare_lookups(gk_load *load, const gk_source *source, gk_error *error) {
    gk_status status = GK_OK;
    for (const gk_rule *rule = source->rules; !status && rule < source->rules + source->rule_count;
         rule++) {
        gk_element_plan element = {.by = rule->by};
        if (!rule->by.count || rule->name.column) continue;
        gk_declarations_resolve(&load->mapping->labels, rule->name.fixed, &element.declaration);
        status = gk_element_plan_register(load, rule->kind, &element, error);
    }
    return status;
}

bool gk_load_has_late_edge_types(const gk_load *load) {
    const gk_mapping *mapping = load->mapping;
    for (const gk_source *source = mapping->sources;
         source < mapping->sources + mapping->source_count; source++)
        for (size_t i = 0; !gk_source_makes_vertices(source) && i < source->rule_count; i++)
            if (source->rules[i].kind == GK_RULE_EDGE && source->rules[i].name.column) return true;
    return false;
}

gk_status gk_load_declare(gk_load *load, gk_error *error) {
    gk_registry *registry = gk_builder_registry(load->builder);
    gk_status status = gk_registry_presort(registry, GK_VERTEX_PROPERTIES, error);
    if (!status) status = gk_registry_presort(registry, GK_EDGE_PROPERTIES, error);
    if (!status) status = declare(load, GK_RULE_VERTEX, error);
    for (size_t i = 0; !status && i < load->mapping->source_count; i++)
        status = declare_lookups(load, &load->mapping->sources[i], error);
    return status ? status : declare(load, GK_RULE_EDGE, error);
}
