#include "builder/insert/column_plan.h"

#include "base/text.h"
#include "value/key.h"

/* Finds the one column with a name, and marks it as used. */
static gk_status find_column(const gk_column_plan *plan, const char *name, bool *used,
                             size_t *number, gk_error *error) {
    gk_nearest nearest = {.wanted = name ? name : ""};
    size_t found = 0;
    for (size_t i = 0; i < plan->type.child_count; i++) {
        if (strcmp(plan->type.children[i].name, nearest.wanted) != 0) continue;
        used[ *number = i] = true;
        found++;
    }
    if (found == 1) return GK_OK;
    gk_quoted quoted = gk_quote_name(nearest.wanted);
    if (found)
        return gk_fail(error, GK_INVALID, "several columns are named %s; rename all but one",
                       quoted.text);
    for (size_t i = 0; i < plan->type.child_count; i++)
        gk_nearest_offer(&nearest, plan->type.children[i].name);
    if (gk_nearest_is_slip(&nearest))
        return gk_fail(error, GK_INVALID, "there is no column %s; did you mean %s?", quoted.text,
                       gk_quote_name(nearest.best).text);
    return gk_fail(error, GK_INVALID, "there is no column %s; name one that the schema has",
                   quoted.text);
}

static const char *type_name(const gk_arrow_type *type) {
    return type->stored ? gk_type_code_name(type->stored) : "null or union";
}

static gk_status plan_key(gk_column_plan *plan, size_t end, const gk_reference_columns *given,
                          bool *used, gk_error *error) {
    const gk_key_space *space = &plan->shape.kind.ends[end].space->space;
    bool by_name = given->key_count == 0 && plan->shape.end_count == 1;
    gk_status status = by_name ? GK_OK : gk_key_check_count(space, given->key_count, error);
    for (size_t i = 0; !status && i < space->key_count; i++) {
        const gk_key_part *part = &space->key[i];
        status = find_column(plan, by_name ? part->name : given->key[i], used, &plan->keys[end][i],
                             error);
        if (status) break;
        const gk_arrow_type *column = &plan->type.children[plan->keys[end][i]];
        if (column->stored != part->type && column->kind != GK_ARROW_NULL)
            status = gk_fail(error, GK_INVALID,
                             "column %s is of type %s, but the key part %s of %s is of type %s; "
                             "cast the column",
                             gk_quote_name(column->name).text, type_name(column),
                             gk_quote_name(part->name).text, gk_quote_name(space->name).text,
                             gk_type_code_name((gk_type_code)part->type));
    }
    return status;
}

static gk_status plan_labels(gk_column_plan *plan, const char *name, bool *used, gk_error *error) {
    gk_status status = find_column(plan, name, used, &plan->labels, error);
    if (status) return status;
    const gk_arrow_type *column = &plan->type.children[plan->labels];
    if (gk_type_code_item(column->stored) == GK_STRING || column->kind == GK_ARROW_NULL)
        return GK_OK;
    return gk_fail(error, GK_INVALID,
                   "column %s is of type %s, but labels are strings or lists of them; cast it",
                   gk_quote_name(name).text, type_name(column));
}

static gk_status plan_properties(gk_column_plan *plan, const bool *used, gk_error *error) {
    gk_shape *shape = &plan->shape;
    for (size_t i = 0; i < plan->type.child_count; i++)
        if (!used[i])
            shape->properties[shape->property_count++] =
                (gk_shape_property){plan->type.children[i].name, .position = i};
    gk_status status = gk_shape_sort_properties(shape, error);
    for (size_t i = 0; !status && i < shape->property_count; i++)
        status = gk_shape_check_value(&shape->properties[i], NULL, error);
    return status;
}

gk_status gk_column_plan_make(gk_column_plan *plan, gk_inserter *inserter,
                              const gk_column_roles *roles, const struct ArrowSchema *schema,
                              gk_error *error) {
    gk_reference ends[2];
    for (size_t i = 0; i < 2; i++)
        ends[i] = (gk_reference){roles->ends[i].key_space, .missing = roles->ends[i].missing};
    *plan = (gk_column_plan){.arena.budget = inserter->row.budget, .labels = GK_NO_LABELS};
    if (roles->part >= GK_MAX_PARTS)
        return gk_fail(error, GK_INVALID, "part is %u; give one below %d", roles->part,
                       GK_MAX_PARTS);
    gk_status status = gk_shape_start(&plan->shape, inserter->builder, roles->type, ends,
                                      roles->end_count, roles->change, error);
    if (!status)
        status = gk_arrow_type_parse(schema, &plan->arena, &inserter->zones, &plan->type, error);
    if (status) return status;
    size_t width = plan->type.child_count;
    bool *used = gk_arena_alloc(&plan->arena, width, sizeof *used);
    plan->shape.properties = gk_arena_take(&plan->arena, width, sizeof *plan->shape.properties);
    if (!used || !plan->shape.properties) return gk_fail_memory(error, plan->arena.budget);
    for (size_t i = 0; !status && i < roles->end_count; i++)
        status = plan_key(plan, i, &roles->ends[i], used, error);
    if (!status && roles->labels) status = plan_labels(plan, roles->labels, used, error);
    return status ? status : plan_properties(plan, used, error);
}

gk_status gk_column_plan_register(gk_column_plan *plan, gk_inserter *inserter,
                                  const gk_column_roles *roles, gk_error *error) {
    gk_shape *shape = &plan->shape;
    gk_status status = gk_shape_register_type(shape, inserter->builder, roles->type, error);
    for (size_t i = 0; !status && i < shape->property_count; i++)
        status = gk_shape_register_property(shape, inserter->builder, &shape->properties[i], error);
    return status;
}
