#include "builder/insert/shape.h"

#include <stdlib.h>

#include "base/text.h"
#include "builder/bases.h"
#include "builder/internal.h"
#include "value/validate.h"

gk_status gk_find_key_space(gk_builder *builder, const char *name, const gk_space_entry **space,
                            gk_error *error) {
    *space = gk_registry_find_space(&builder->registry, gk_given_name(name));
    gk_new_key_space inherited;
    if (*space) return GK_OK;
    if (name && gk_bases_space(builder->options.bases, name, &builder->workspace.arena, &inherited))
        return builder->workspace.arena.failed
                   ? gk_fail_memory(error, &builder->workspace.budget)
                   : gk_registry_space(&builder->registry, &inherited, space, error);
    return gk_fail(error, GK_INVALID, "there is no key space %s; declare it first",
                   gk_quote(gk_given_name(name)).text);
}

static gk_status check_change(const gk_builder *builder, const gk_shape *shape, gk_error *error) {
    unsigned change = shape->change;
    unsigned actions = change & ~(unsigned)GK_CHANGE_CLEAR;
    const gk_key_space *space = &shape->kind.ends->space->space;
    if (actions & (actions - 1) ||
        actions > (shape->end_count == 1 ? GK_CHANGE_UPDATE : GK_CHANGE_REPLACE))
        return gk_fail(error, GK_INVALID,
                       "change is %u; give at most one of GK_CHANGE_DELETE, GK_CHANGE_UPDATE and, "
                       "for an edge, GK_CHANGE_REPLACE",
                       change);
    if (actions && !space->key_count)
        return gk_fail(error, GK_INVALID, "%s has no key by which to find a vertex",
                       gk_quote_name(space->name).text);
    return change ? gk_shape_check_base(builder, error) : GK_OK;
}

gk_status gk_shape_check_base(const gk_builder *builder, gk_error *error) {
    if (builder->options.bases.count) return GK_OK;
    return gk_fail(error, GK_INVALID, "there is no base to change; give one in options.bases");
}

gk_status gk_shape_start(gk_shape *shape, gk_builder *builder, const char *type,
                         const gk_reference *ends, size_t end_count, unsigned change,
                         gk_error *error) {
    gk_action action = change & GK_CHANGE_DELETE   ? GK_ACTION_DELETE
                       : change & GK_CHANGE_UPDATE ? GK_ACTION_UPDATE
                                                   : GK_ACTION_ADD;
    *shape = (gk_shape){.kind.action = action, .end_count = end_count, .change = change};
    for (size_t i = 0; i < end_count; i++) {
        gk_end *end = &shape->kind.ends[i];
        end->missing = ends[i].missing;
        if ((unsigned)end->missing > GK_MISSING_CREATE)
            return gk_fail(error, GK_INVALID, "missing is %d; give a gk_missing",
                           (int)end->missing);
        gk_status status = gk_find_key_space(builder, ends[i].key_space, &end->space, error);
        if (status) return status;
    }
    gk_status status = check_change(builder, shape, error);
    if (status || end_count == 1) return status;
    return gk_new_edge_type_check(&(gk_new_edge_type){.name = type}, error);
}

static int compare_properties(const void *a, const void *b) {
    return strcmp(((const gk_shape_property *)a)->name, ((const gk_shape_property *)b)->name);
}

gk_status gk_shape_sort_properties(gk_shape *shape, gk_error *error) {
    const gk_key_space *space = &shape->kind.ends->space->space;
    gk_shape_property *all = shape->properties;
    for (gk_shape_property *each = all; each < all + shape->property_count; each++) {
        gk_status status = gk_name_check(gk_given_name(each->name), error);
        if (status) return status;
        for (size_t i = 0; shape->end_count == 1 && i < space->key_count; i++)
            each->is_in_key |= strcmp(space->key[i].name, each->name) == 0;
    }
    qsort(all, shape->property_count, sizeof *all, compare_properties);
    for (size_t i = 1; i < shape->property_count; i++)
        if (compare_properties(&all[i - 1], &all[i]) == 0)
            return gk_fail(error, GK_INVALID, "the property %s is given twice",
                           gk_quote_name(all[i].name).text);
    return GK_OK;
}

gk_status gk_shape_check_value(const gk_shape_property *property, const gk_value *value,
                               gk_error *error) {
    const char *fault = property->is_in_key ? "it is part of the key"
                        : value             ? gk_value_validate(value)
                                            : NULL;
    if (!fault) return GK_OK;
    return gk_fail(error, GK_INVALID, "cannot store the property %s: %s",
                   gk_quote_name(property->name).text, fault);
}

gk_status gk_shape_register_type(gk_shape *shape, gk_builder *builder, const char *type,
                                 gk_error *error) {
    if (shape->end_count == 1 || shape->kind.type) return GK_OK;
    gk_new_edge_type usual = {.name = type};
    gk_bases_edge_type(builder->options.bases, type, &usual);
    return gk_registry_type(&builder->registry, &usual, &shape->kind.type, error);
}

gk_status gk_shape_register_property(const gk_shape *shape, gk_builder *builder,
                                     gk_shape_property *property, gk_error *error) {
    if (property->is_registered) return GK_OK;
    gk_dictionary_id names = shape->end_count == 1 ? GK_VERTEX_PROPERTIES : GK_EDGE_PROPERTIES;
    gk_status status = gk_registry_name(&builder->registry, names, gk_bytes_of(property->name),
                                        &property->number, error);
    property->is_registered = !status;
    return status;
}
