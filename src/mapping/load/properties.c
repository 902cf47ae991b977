#include "mapping/load/properties.h"

#include <stdlib.h>

#include "mapping/load/cast.h"
#include "mapping/load/keys.h"
#include "mapping/load/members.h"

static void list_property(gk_converter *converter, gk_property_plan *target) {
    gk_buf_add(&converter->properties, &target, sizeof(void *));
}

/* A late key's name is registered only if a row has a value for it, so that the store's list of
 * names does not depend on where batches end. */
static void list_late_key(gk_converter *converter, const gk_element_plan *element, size_t key,
                          gk_selection selection) {
    const gk_field *fields = converter->rows->input->columns[key];
    gk_property_plan *target;
    size_t i = 0;
    while (i < selection.count &&
           gk_field_is_absent(&fields[gk_row_parent(converter->rows, selection.rows[i])]))
        i++;
    if (i == selection.count || converter->status) return;
    converter->status =
        gk_binding_late_key(&converter->binding, &converter->binding.rules[converter->rule],
                            element, key, &target, converter->error);
    if (!converter->status) list_property(converter, target);
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(gk_property_plan *const *)a)->property,
                  (*(gk_property_plan *const *)b)->property);
}

/* Lists the properties that the batch can give or clear, in order of name. A delete needs only
 * those that identify an edge. */
static void list_properties(gk_converter *converter, gk_element_plan *element,
                            gk_selection selection) {
    const gk_batch *input = converter->rows->input;
    gk_texts identity = {element->declaration.type.identity,
                         element->declaration.type.identity_count};
    converter->properties.size = 0;
    bool deletes =
        gk_converter_action(converter, converter->rule, selection.rows[0]) == GK_ACTION_DELETE;
    if (!input->present || deletes || converter->binding.rules[converter->rule].rule->clears) {
        for (size_t i = 0; i < element->property_count; i++)
            if (!deletes || gk_texts_contain(identity, element->properties[i].property))
                list_property(converter, &element->properties[i]);
        return;
    }
    for (size_t i = 0; i < element->constant_count; i++)
        list_property(converter, element->constant[i]);
    for (const uint32_t *key = input->present; key < input->present + input->present_count; key++) {
        if (*key < converter->binding.schema->given && element->by_column[*key])
            list_property(converter, element->by_column[*key]);
        else if (*key >= converter->binding.schema->given &&
                 converter->binding.rules[converter->rule].rule->takes_rest)
            list_late_key(converter, element, *key, selection);
    }
    size_t count = GK_LENGTH(void *, &converter->properties);
    if (count) qsort(converter->properties.data, count, sizeof(void *), compare_names);
}

static void cast_property(gk_converter *converter, gk_property_plan *target, gk_selection selection,
                          gk_named_vector *column) {
    const gk_field *fields =
        gk_row_fields(converter->rows, target->column, selection, &converter->group_space);
    for (size_t i = 0; fields && target->required && i < selection.count; i++)
        gk_check_required(converter, target, &fields[converter->row = selection.rows[i]],
                          target->code == GK_STRING);
    column->name = target->name;
    gk_convert_column(converter, target, fields, selection, &column->values);
}

void gk_convert_properties(gk_converter *converter, gk_element_plan *element,
                           gk_selection selection) {
    gk_bound_rule *bound = &converter->binding.rules[converter->rule];
    gk_rule_output *out = &converter->outputs[converter->rule];
    if (selection.count == 0) return;
    list_properties(converter, element, selection);
    gk_converter_check(converter, converter->properties.failed);
    gk_property_plan **properties = GK_ITEMS(gk_property_plan *, &converter->properties);
    size_t count = GK_LENGTH(void *, &converter->properties);
    if (count == 0 && bound->members_column == GK_NO_COLUMN) return;
    if (!out->cells)
        out->cells = gk_arena_alloc(&converter->arena, converter->rows->count, sizeof *out->cells);
    gk_named_vector *columns = gk_arena_take(&converter->group_space, count, sizeof *columns);
    gk_converter_check(converter, !out->cells || !columns);
    for (size_t i = 0; !converter->status && i < count; i++)
        cast_property(converter, properties[i], selection, &columns[i]);
    if (converter->status) return;
    gk_converter_check(converter, !gk_cells_from_columns(columns, count, selection,
                                                         &converter->arena, out->cells));
    bool has_members = bound->members_column != GK_NO_COLUMN;
    for (size_t i = 0;
         !converter->status && (has_members || bound->rule->clears) && i < selection.count; i++) {
        size_t row = converter->row = selection.rows[i];
        gk_buf *removals = &converter->removals;
        gk_buf_reset(removals, GK_MIB);
        if (has_members)
            out->cells[row] =
                gk_convert_members(converter, bound, element, properties, out->cells[row]);
        if (gk_converter_clears(converter)) gk_cells_remove_absent(removals, columns, count, row);
        if (removals->size == 0 && !removals->failed) continue;
        gk_buf_add_bytes(removals, out->cells[row]);
        out->cells[row] = gk_converter_keep(converter, removals);
    }
}

bool gk_has_property_values(const gk_converter *converter) {
    for (size_t i = 0; i < GK_LENGTH(void *, &converter->properties); i++) {
        gk_field field = gk_converter_field(
            converter, GK_ITEMS(gk_property_plan *, &converter->properties)[i]->column);
        if (!gk_field_is_blank(&field)) return true;
    }
    return false;
}
