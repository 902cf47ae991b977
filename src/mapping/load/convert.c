#include "mapping/load/convert.h"

#include "mapping/load/cast.h"
#include "mapping/load/emit.h"
#include "mapping/load/json_columns.h"
#include "mapping/load/keys.h"
#include "mapping/load/name_lists.h"
#include "mapping/load/properties.h"

static gk_bound_rule *current_rule(const gk_converter *converter) {
    return &converter->binding.rules[converter->rule];
}

static gk_rule_output *current_output(const gk_converter *converter) {
    return &converter->outputs[converter->rule];
}

/* Returns whether a row should stay in a selection. It is the converter's current row. */
typedef bool (*row_test)(gk_converter *converter);

static gk_selection filter_rows(gk_converter *converter, gk_selection selection, row_test keep) {
    uint16_t *kept = gk_converter_take(converter, selection.count, sizeof *kept);
    size_t count = 0;
    for (size_t i = 0; !converter->status && i < selection.count; i++) {
        converter->row = selection.rows[i];
        if (keep(converter)) kept[count++] = selection.rows[i];
    }
    return (gk_selection){kept, converter->status ? 0 : count};
}

static bool has_text(const gk_converter *converter, uint32_t column) {
    gk_field field = gk_converter_field(converter, column);
    return !gk_field_is_blank(&field);
}

static bool passes(const gk_converter *converter, uint32_t test) {
    gk_field field = gk_converter_field(converter, test);
    return gk_field_box_of(&field)->value.as.boolean;
}

static bool passes_any(const gk_converter *converter, uint32_t test) {
    return test != GK_NO_COLUMN && passes(converter, test);
}

static bool passes_when(const gk_converter *converter, const gk_bound_rule *bound) {
    return bound->test_column == GK_NO_COLUMN || passes(converter, bound->test_column);
}

/* An edge is not wanted if an end is not, or is deleted by the same row. Neither then are the
 * references that serve no other edge. */
static bool is_wanted(gk_converter *converter) {
    const gk_bound_rule *bound = current_rule(converter);
    size_t row = converter->row;
    bool wanted = passes_when(converter, bound);
    bool is_edge = bound->kind == GK_RULE_EDGE;
    for (size_t i = 0;
         (is_edge || (bound->kind == GK_RULE_REFERENCE && !bound->rule->role)) && i < 2; i++) {
        size_t end = bound->rule->ends[i];
        if (is_edge) wanted &= !(converter->outputs[end].flags[row] & GK_UNWANTED);
        if (end < converter->rule)
            wanted &= gk_converter_action(converter, end, row) != GK_ACTION_DELETE;
    }
    if (!wanted) current_output(converter)->flags[row] = GK_UNWANTED;
    return wanted;
}

static void find_actions(gk_converter *converter, gk_selection selection) {
    const gk_bound_rule *bound = current_rule(converter);
    uint8_t *actions = current_output(converter)->actions;
    for (size_t i = 0; actions && i < selection.count; i++) {
        size_t row = converter->row = selection.rows[i];
        actions[row] = passes_any(converter, bound->delete_column)   ? GK_ACTION_DELETE
                       : passes_any(converter, bound->update_column) ? GK_ACTION_UPDATE
                                                                     : GK_ACTION_ADD;
    }
}

static void find_deleting_rows(gk_converter *converter) {
    const gk_binding *binding = &converter->binding;
    for (const gk_bound_rule *bound = binding->rules; bound < binding->rules + binding->rule_count;
         bound++)
        for (size_t row = 0; bound->rule->deletes && row < converter->rows->count; row++) {
            converter->row = row;
            converter->deleting[row] |=
                passes(converter, bound->delete_column) && passes_when(converter, bound);
        }
}

static bool deletes(gk_converter *converter) {
    return gk_converter_action(converter, converter->rule, converter->row) == GK_ACTION_DELETE;
}

/* Returns the plan for the label or type in the current row, or NULL if it names none or a bad one.
 */
static gk_element_plan *find_named_plan(gk_converter *converter, gk_bound_rule *bound) {
    gk_field field = gk_converter_field(converter, bound->name_column);
    if (gk_field_is_blank(&field)) return bound->fixed;
    gk_value given = gk_field_value(&field);
    gk_bytes name = gk_convert_name(converter, bound->name_column, &given);
    gk_element_plan *element = NULL;
    if (name.size == 0 || converter->status) return NULL;
    converter->status =
        gk_binding_element_plan(&converter->binding, bound, name, &element, converter->error);
    if (converter->status) return NULL;
    if (element->fault)
        gk_convert_fault(converter, GK_PROBLEM_NAME, bound->name_column, "%s", element->fault);
    return element->fault ? NULL : element;
}

static void find_plans(gk_converter *converter, gk_selection selection) {
    gk_bound_rule *bound = current_rule(converter);
    gk_element_plan **plans = current_output(converter)->plans;
    for (size_t i = 0; plans && i < selection.count; i++) {
        size_t row = converter->row = selection.rows[i];
        plans[row] = find_named_plan(converter, bound);
    }
}

static uint64_t elements_of(const gk_converter *converter, uint32_t column) {
    return column == GK_NO_COLUMN ? 0 : converter->binding.schema->columns[column].elements;
}

/* Marks the current row if an earlier one of its parent has made what the rule would now, since the
 * elements that the rule uses are the same. It then has the same origin, by which a vertex without
 * a key is known. */
static void find_repeat(gk_converter *converter, uint64_t used) {
    gk_rule_output *out = current_output(converter);
    gk_repeats *seen = &GK_ITEMS(gk_repeats, &converter->repeats)[converter->rule];
    size_t row = converter->row;
    size_t eaches = converter->source->each_count;
    uint32_t entry[GK_MAX_EACHES];
    size_t count = 0;
    for (; used; used &= used - 1)
        entry[count++] = converter->rows->positions[row * eaches + (size_t)__builtin_ctzll(used)];
    out->ordinals[row] = converter->ordinals[row] + converter->rule;
    if (current_rule(converter)->kind == GK_RULE_REFERENCE || count == eaches) return;
    if (seen->parent != converter->row_ids[row] ||
        seen->only_checking != converter->rows->only_checking) {
        seen->only_checking = converter->rows->only_checking;
        seen->parent = converter->row_ids[row];
        gk_string_set_clear(&seen->positions);
        seen->ordinals.size = 0;
    }
    uint32_t number = gk_string_set_add(&seen->positions,
                                        (gk_bytes){(const uint8_t *)entry, count * sizeof *entry});
    if (number < GK_LENGTH(uint32_t, &seen->ordinals)) {
        out->flags[row] |= GK_REPEATED;
        out->ordinals[row] = GK_ITEMS(uint32_t, &seen->ordinals)[number];
    } else {
        gk_buf_add(&seen->ordinals, &out->ordinals[row], sizeof(uint32_t));
    }
    gk_converter_check(converter, number == GK_NO_NAME || seen->ordinals.failed);
}

/* Works out which elements a rule uses. Where a list is empty, only what does not stand for one of
 * its elements is made. */
static bool has_its_elements(gk_converter *converter) {
    const gk_bound_rule *bound = current_rule(converter);
    size_t row = converter->row;
    const gk_element_plan *element = gk_converter_plan(converter, converter->rule, row);
    uint64_t values =
        (element ? element->property_elements : 0) | elements_of(converter, bound->members_column);
    bool keyed = element && element->space.key_count;
    uint64_t needed =
        elements_of(converter, bound->name_column) | (keyed ? element->key_elements : values);
    uint64_t tested = elements_of(converter, bound->test_column);
    uint64_t used = needed | values | tested;
    used |=
        elements_of(converter, bound->delete_column) | elements_of(converter, bound->update_column);
    for (gk_name_list list = 0; list < GK_NAME_LISTS; list++)
        for (size_t i = 0; i < bound->rule->lists[list].count; i++)
            used |= elements_of(converter, bound->list_columns[list][i]);
    for (size_t i = 0; bound->kind == GK_RULE_EDGE && i < 2; i++)
        used |= converter->outputs[bound->rule->ends[i]].identities[row];
    current_output(converter)->identities[row] = keyed ? needed | tested : used;
    find_repeat(converter, used);
    return !(needed & converter->rows->lacking[row]);
}

static void fault_unnamed(gk_converter *converter, const gk_bound_rule *bound) {
    if (has_text(converter, bound->name_column)) return;
    gk_convert_fault(
        converter, GK_PROBLEM_NAME, bound->name_column, "the %s is empty; fill it in, or %s",
        bound->rule->kind == GK_RULE_EDGE ? "edge type" : "label",
        GK_ADVICE(converter->source->csv.rules.advice, no_type, "give a default in the mapping"));
}

/* Returns whether the source's rules are just an edge and two references. */
static bool makes_only_an_edge(const gk_converter *converter) {
    return converter->binding.rule_count == 3 &&
           converter->binding.rules[1].kind == GK_RULE_REFERENCE &&
           converter->binding.rules[0].kind == GK_RULE_REFERENCE;
}

/* An empty end is a bad row where the source makes nothing but that edge. */
static void check_end_may_lack(gk_converter *converter, size_t end) {
    const gk_bound_rule *rules = converter->binding.rules;
    size_t row = converter->row;
    if ((converter->rows->lacking && converter->rows->lacking[row]) ||
        !makes_only_an_edge(converter) || rules[end].rule->missing == GK_MISSING_SKIP ||
        converter->outputs[end].flags[row] & GK_MADE)
        return;
    const gk_element_plan *element = gk_converter_plan(converter, end, row);
    if (!element)
        fault_unnamed(converter, &rules[end]);
    else if (gk_key_is_blank(converter, element))
        gk_convert_fault(
            converter, GK_PROBLEM_EMPTY_END, element->key->column,
            "the key of the edge's %s is empty; fill it in, or %s", end ? "end" : "start",
            GK_ADVICE(converter->source->csv.rules.advice, empty_end, "set missing: skip"));
}

static bool has_ends(const gk_converter *converter) {
    const size_t *ends = current_rule(converter)->rule->ends;
    return converter->outputs[ends[0]].flags[converter->row] &
           converter->outputs[ends[1]].flags[converter->row] & GK_MADE;
}

/* A bad row stays, so that its other faults are found too. */
static bool has_ends_or_is_bad(gk_converter *converter) {
    if (has_ends(converter)) return true;
    const gk_rule *rule = current_rule(converter)->rule;
    check_end_may_lack(converter, rule->ends[0]);
    if (!rule->replaces) check_end_may_lack(converter, rule->ends[1]);
    return converter->bad_columns[converter->row];
}

static gk_selection select_linked(gk_converter *converter, gk_selection selection) {
    const size_t *ends = current_rule(converter)->rule->ends;
    const gk_rule_output *from = &converter->outputs[ends[0]];
    size_t count = converter->rows->count;
    if (gk_min(from->made, converter->outputs[ends[1]].made) == count) return selection;
    if (!converter->any_bad && !makes_only_an_edge(converter) &&
        gk_rule_output_is_empty(from, count))
        return (gk_selection){selection.rows, 0};
    return filter_rows(converter, selection, has_ends_or_is_bad);
}

static bool column_has_text(const gk_converter *converter, const char *name) {
    uint32_t column = gk_column_names_find(&converter->binding.schema->names, name);
    return column < GK_SEVERAL_COLUMNS && has_text(converter, column);
}

/* Returns whether a vertex or reference without a label has anything else, which would be lost. */
static bool has_more_than_label(const gk_converter *converter, const gk_rule *rule) {
    bool more = rule->takes_rest || (rule->key.count == 0 && rule->take_count == 0);
    more |= rule->members && column_has_text(converter, rule->members);
    for (size_t i = 0; i < rule->key.count; i++)
        more |= column_has_text(converter, rule->key.items[i]);
    for (size_t i = 0; i < rule->take_count; i++)
        more |= column_has_text(converter, rule->takes[i].column);
    return more;
}

static bool has_plan(gk_converter *converter) {
    const gk_bound_rule *bound = current_rule(converter);
    if (current_output(converter)->plans[converter->row]) return true;
    if (bound->kind == GK_RULE_EDGE ? has_ends(converter)
                                    : has_more_than_label(converter, bound->rule))
        fault_unnamed(converter, bound);
    return false;
}

/* Checks the current row's lists of names, and that a vertex has no values if it lacks its key. */
static void check_element(gk_converter *converter, const gk_element_plan *element) {
    const gk_bound_rule *bound = current_rule(converter);
    const gk_rule_output *out = current_output(converter);
    size_t row = converter->row;
    bool has_labels = !deletes(converter) && gk_check_name_lists(converter, element);
    if (out->flags[row] & GK_MADE || bound->rule->missing == GK_MISSING_SKIP) return;
    if (deletes(converter) && gk_key_is_blank(converter, element))
        gk_convert_fault(
            converter, GK_PROBLEM_KEY, element->key->column,
            "the key of the %s to delete is empty; fill it in, or %s", element->space.name,
            GK_ADVICE(converter->source->csv.rules.advice, empty_delete, "set missing: skip"));
    if (deletes(converter)) return;
    bool has_members =
        bound->members_column != GK_NO_COLUMN && gk_cells_after_changes(out->cells[row]).size;
    if ((has_labels || has_members || gk_has_property_values(converter)) &&
        gk_key_is_blank(converter, element))
        gk_convert_fault(
            converter, GK_PROBLEM_KEY, element->key->column,
            "the key of the %s is empty, so its other values would be lost; fill it in",
            element->space.name);
}

/* A repeat is not stored, and its properties have been checked with the first of its kind. An edge
 * without an end is checked only if its row is bad, so that the first may not have been. */
static bool needs_cells(gk_converter *converter) {
    return !(current_output(converter)->flags[converter->row] & GK_REPEATED) ||
           converter->bad_columns[converter->row];
}

static bool has_any_value(const gk_converter *converter, const gk_element_plan *element) {
    const gk_bound_rule *bound = current_rule(converter);
    const gk_batch *input = converter->rows->input;
    size_t parent = gk_row_parent(converter->rows, converter->row);
    bool any = bound->members_column != GK_NO_COLUMN && has_text(converter, bound->members_column);
    for (size_t i = 0; i < element->property_count; i++)
        any |= has_text(converter, element->properties[i].column);
    for (size_t i = 0; bound->rule->takes_rest && i < input->present_count; i++)
        any |= input->present[i] >= converter->binding.schema->given &&
               !gk_field_is_blank(&input->columns[input->present[i]][parent]);
    return any;
}

/* A row that deletes needs no other field. So it skips a vertex that lacks its key, or all values
 * if it has no key. */
static bool is_not_left_blank(gk_converter *converter) {
    const gk_element_plan *element = gk_converter_plan(converter, converter->rule, converter->row);
    if (!converter->deleting[converter->row] || deletes(converter)) return true;
    return element->space.key_count ? !gk_key_is_blank(converter, element)
                                    : has_any_value(converter, element);
}

/* The rows have one plan, and either all delete or none does. */
static void convert_group(gk_converter *converter, gk_element_plan *element,
                          gk_selection selection) {
    const gk_bound_rule *bound = current_rule(converter);
    uint8_t *flags = current_output(converter)->flags;
    gk_arena_reset(&converter->group_space);
    if (converter->deleting && bound->kind == GK_RULE_VERTEX)
        selection = filter_rows(converter, selection, is_not_left_blank);
    if (selection.count == 0) return;
    if (bound->kind != GK_RULE_EDGE) gk_convert_keys(converter, element, selection);
    gk_selection fresh =
        converter->source->each_count ? filter_rows(converter, selection, needs_cells) : selection;
    converter->row = selection.rows[0];
    converter->properties.size = 0;
    bool needs_properties = !deletes(converter) || element->declaration.type.identity_count;
    if (!converter->status && needs_properties) gk_convert_properties(converter, element, fresh);
    bool has_labels = gk_rule_has_name_lists(bound->rule);
    bool is_plain = gk_selection_is_dense(selection) && !converter->source->each_count;
    if (bound->kind == GK_RULE_EDGE && is_plain) memset(flags, GK_MADE, selection.count);
    for (size_t i = 0; bound->kind == GK_RULE_EDGE && !is_plain && i < selection.count; i++)
        flags[selection.rows[i]] |= GK_MADE;
    bool all_made = is_plain && !has_labels && flags[0] == GK_MADE &&
                    memcmp(flags, flags + 1, selection.count - 1) == 0;
    size_t made = all_made ? selection.count : 0;
    for (size_t i = 0; !all_made && i < selection.count; i++) {
        size_t row = selection.rows[i];
        made += flags[row] == GK_MADE;
        if ((flags[row] & GK_MADE && !has_labels) || converter->status) continue;
        converter->row = row;
        check_element(converter, element);
    }
    current_output(converter)->made += made;
}

static void convert_groups(gk_converter *converter, gk_selection selection) {
    uint64_t numbers[GK_BATCH_ROWS];
    size_t count;
    if (current_output(converter)->plans) selection = filter_rows(converter, selection, has_plan);
    for (size_t i = 0; i < selection.count; i++) {
        size_t row = converter->row = selection.rows[i];
        numbers[row] =
            2 * gk_converter_plan(converter, converter->rule, row)->number + deletes(converter);
    }
    const gk_selection *groups = gk_group_rows(selection, numbers, &converter->arena, &count);
    gk_converter_check(converter, !groups);
    for (size_t i = 0; groups && !converter->status && i < count; i++)
        convert_group(converter, gk_converter_plan(converter, converter->rule, groups[i].rows[0]),
                      groups[i]);
}

static void allocate_output(gk_converter *converter) {
    const gk_bound_rule *bound = current_rule(converter);
    gk_rule_output *out = current_output(converter);
    gk_arena *arena = &converter->arena;
    size_t count = converter->rows->count;
    *out = (gk_rule_output){.flags = gk_arena_alloc(arena, count, sizeof *out->flags)};
    if (bound->rule->deletes || bound->rule->updates)
        out->actions = gk_arena_alloc(arena, count, sizeof *out->actions);
    if (bound->name_column != GK_NO_COLUMN)
        out->plans = gk_arena_alloc(arena, count, sizeof(void *));
    if (bound->kind != GK_RULE_EDGE) {
        out->words = gk_arena_take(arena, count, sizeof *out->words);
        out->keys = gk_arena_take(arena, count, sizeof *out->keys);
    }
    if (converter->source->each_count) {
        out->identities = gk_arena_alloc(arena, count, sizeof *out->identities);
        out->ordinals = gk_arena_take(arena, count, sizeof *out->ordinals);
    }
    gk_converter_check(converter, arena->failed);
}

static void run_rule(gk_converter *converter) {
    const gk_bound_rule *bound = current_rule(converter);
    bool has_each = converter->source->each_count;
    gk_selection selection = gk_select_all(converter->rows->count);
    allocate_output(converter);
    if (converter->status) return;
    if (bound->guarded) selection = filter_rows(converter, selection, is_wanted);
    for (size_t i = 0;
         converter->source->step_count && bound->kind != GK_RULE_REFERENCE && i < selection.count;
         i++)
        converter->wanted[converter->rows->parents[selection.rows[i]]] = true;
    find_actions(converter, selection);
    bool needs_plans_first = has_each || bound->rule->replaces;
    if (needs_plans_first) find_plans(converter, selection);
    if (has_each) selection = filter_rows(converter, selection, has_its_elements);
    if (bound->kind == GK_RULE_EDGE) selection = select_linked(converter, selection);
    if (!needs_plans_first) find_plans(converter, selection);
    if (current_output(converter)->plans || bound->rule->deletes)
        convert_groups(converter, selection);
    else if (selection.count)
        convert_group(converter, bound->fixed, selection);
}

/* Applies the source's `reject` and `warn`. */
static void check_rows(gk_converter *converter) {
    const gk_source *source = converter->source;
    const gk_binding *binding = &converter->binding;
    for (size_t row = 0; source->step_count && row < converter->rows->count; row++) {
        size_t parent = converter->rows->parents[converter->row = row];
        for (size_t i = 0; i < source->rejections.count; i++)
            if (passes(converter, binding->rejection_columns[i]))
                gk_convert_fault(converter, GK_PROBLEM_VALUE, GK_NO_COLUMN, "%s",
                                 source->rejections.items[i].text);
        for (size_t i = 0; i < source->warnings.count; i++)
            converter->warned[parent] |=
                (uint8_t)(passes(converter, binding->warning_columns[i]) << i);
        converter->wanted[parent] |= binding->rule_count == 0;
    }
}

static void start_rows(gk_converter *converter, const gk_rows *rows) {
    gk_arena *arena = &converter->arena;
    size_t rule_count = converter->binding.rule_count;
    gk_arena_reset(arena);
    converter->rows = rows;
    converter->rule = 0;
    converter->any_bad = false;
    converter->bad_columns = gk_arena_alloc(arena, rows->count, sizeof *converter->bad_columns);
    converter->outputs = gk_arena_take(arena, rule_count, sizeof *converter->outputs);
    gk_row_id *row_ids = rows->parents ? gk_arena_take(arena, rows->count, sizeof *row_ids) : NULL;
    uint32_t *ordinals =
        rows->elements ? gk_arena_take(arena, rows->count, sizeof *ordinals) : NULL;
    for (size_t row = 0; row_ids && row < rows->count; row++)
        row_ids[row] = rows->input->row_ids[rows->parents[row]];
    for (size_t row = 0; ordinals && row < rows->count; row++)
        ordinals[row] = rows->elements[row] * (uint32_t)rule_count;
    converter->row_ids = row_ids ? row_ids : rows->input->row_ids;
    converter->ordinals = ordinals;
    converter->deleting =
        converter->binding.deletes ? gk_arena_alloc(arena, rows->count, sizeof(bool)) : NULL;
    gk_converter_check(converter, arena->failed);
    if (!converter->status && converter->deleting) find_deleting_rows(converter);
}

static gk_status convert_rows(void *context, const gk_rows *rows, bool *bad) {
    gk_converter *converter = context;
    start_rows(converter, rows);
    if (!converter->status) check_rows(converter);
    for (; !converter->status && converter->rule < converter->binding.rule_count; converter->rule++)
        run_rule(converter);
    if (!converter->status) gk_converter_end_faults(converter, bad);
    if (!converter->status && !rows->only_checking) gk_convert_emit(converter, bad);
    gk_buf_reset(&converter->bytes, GK_MIB);
    gk_buf_reset(&converter->text, GK_MIB);
    return converter->status;
}

static gk_status reject_row(void *context, gk_row_id row_id, const char *column,
                            const char *reason) {
    gk_converter *converter = context;
    return gk_problem_add(converter->worker, (gk_origin){row_id, 0}, GK_PROBLEM_VALUE, column,
                          reason, converter->error);
}

gk_status gk_convert(gk_converter *converter, const gk_batch *batch) {
    const gk_source_schema *schema = converter->binding.schema;
    gk_status status = batch->present
                           ? gk_json_columns_admit(converter->binding.load, schema->source,
                                                   batch->width, converter->error)
                           : GK_OK;
    memset(converter->wanted, 0, batch->count * sizeof *converter->wanted);
    memset(converter->warned, 0, batch->count * sizeof *converter->warned);
    if (!status)
        status = gk_derive(&converter->deriver, batch,
                           &(gk_row_visitor){converter, convert_rows, reject_row});
    for (size_t row = 0; !status && converter->source->step_count && row < batch->count; row++) {
        if (converter->deriver.bad[row]) continue;
        converter->counts.filtered_rows += !converter->wanted[row];
        for (unsigned left = converter->warned[row]; left; left &= left - 1)
            converter->counts.warnings[__builtin_ctz(left)]++;
    }
    return status;
}
