#include "mapping/load/convert.h"

#include "base/text.h"
#include "mapping/load/cast.h"
#include "mapping/load/emit.h"
#include "mapping/load/members.h"
#include "value/parse/digits.h"

#include <stdarg.h>
#include <stdio.h>

static bool has_text(const gk_converter *converter, uint32_t column) {
    const gk_field *field = &converter->fields[column];
    return !gk_field_is_null(converter->source, field) && gk_text_trim(gk_field_bytes(field)).size;
}

static gk_element_plan *find_named_plan(gk_converter *converter, gk_bound_rule *bound) {
    if (!has_text(converter, bound->name_column)) return bound->fixed;
    gk_value given = gk_convert_given(converter, bound->name_column);
    gk_bytes name = gk_convert_name(converter, bound->name_column, &given);
    if (name.size == 0) return NULL;
    gk_element_plan *element = NULL;
    if (!converter->status)
        converter->status =
            gk_binding_element_plan(&converter->binding, bound, name, &element, converter->error);
    if (converter->status) return NULL;
    if (element->fault)
        gk_convert_fault(converter, GK_PROBLEM_NAME, bound->name_column, "%s", element->fault);
    return element->fault ? NULL : element;
}

/* NULL if the row names no label or type, or a bad one. */
static inline gk_element_plan *find_plan(gk_converter *converter, gk_bound_rule *bound) {
    return bound->name_column == GK_NO_COLUMN ? bound->fixed : find_named_plan(converter, bound);
}

static bool column_has_text(const gk_converter *converter, const char *name) {
    uint32_t column = gk_column_names_find(&converter->binding.schema->heading, name);
    return column < GK_SEVERAL_COLUMNS && has_text(converter, column);
}

/* Whether a vertex or reference without a label has anything else, which would be lost. */
static bool has_more_than_label(const gk_converter *converter, const gk_rule *rule) {
    bool more = rule->takes_rest || (rule->key.count == 0 && rule->take_count == 0);
    more |= rule->members && column_has_text(converter, rule->members);
    for (size_t i = 0; i < rule->key.count; i++)
        more |= column_has_text(converter, rule->key.items[i]);
    for (size_t i = 0; i < rule->take_count; i++)
        more |= column_has_text(converter, rule->takes[i].column);
    return more;
}

static void fault_unnamed(gk_converter *converter, const gk_bound_rule *bound) {
    if (has_text(converter, bound->name_column)) return;
    gk_convert_fault(
        converter, GK_PROBLEM_NAME, bound->name_column, "the %s is empty; fill it in, or %s",
        bound->rule->kind == GK_RULE_EDGE ? "edge type" : "label",
        GK_ADVICE(converter->source->csv.rules.advice, no_type, "give a default in the mapping"));
}

/* Reads the commonest spellings of the commonest types, which need no gk_value. */
GK_INLINE bool read_plain_word(const gk_property_plan *target, gk_bytes text, uint64_t *word) {
    double real;
    if (target->code == GK_INT)
        return gk_parse_plain_int(text, (int64_t *)word) && *word - target->least <= target->span;
    if (target->code == GK_DATE)
        return gk_parse_date(text, &target->spelling, (int64_t *)word) == GK_PARSE_OK;
    if (target->code != GK_FLOAT || gk_parse_float(text, &target->spelling, &real) != GK_PARSE_OK)
        return false;
    *word = gk_float_bits(real);
    return true;
}

static void check_given(gk_converter *converter, const gk_property_plan *target,
                        bool may_be_empty_text) {
    if (has_text(converter, target->column) ||
        (may_be_empty_text && converter->fields[target->column].quoted))
        return;
    gk_convert_fault(converter, GK_PROBLEM_VALUE, target->column,
                     "%s is required, but is empty; fill it in", target->property);
}

static void add_cells(gk_converter *converter, const gk_element_plan *element) {
    for (gk_property_plan *target = element->properties, *end = target + element->property_count;
         target < end; target++) {
        const gk_field *field = &converter->fields[target->column];
        uint64_t word;
        gk_value value;
        if (target->required) check_given(converter, target, target->code == GK_STRING);
        if (gk_field_is_null(converter->source, field)) continue;
        if (target->quick == GK_STRING && !field->typed)
            gk_cell_add_text(&converter->row, target->name, gk_field_bytes(field));
        else if (!field->typed && read_plain_word(target, gk_field_bytes(field), &word))
            gk_cell_add_word(&converter->row, target->name, target->code, word);
        else if (gk_convert_field(converter, target, &value))
            gk_cell_add_value(&converter->row, target->name, &value);
    }
}

GK_INLINE void add_properties(gk_converter *converter, gk_bound_rule *bound,
                              gk_element_plan *element) {
    if (element->property_count) add_cells(converter, element);
    if (bound->members_column != GK_NO_COLUMN) gk_convert_members(converter, bound, element);
}

/* Adds a key of plain ints and text, as gk_key_add would. False for any other. */
GK_INLINE bool add_plain_key(gk_converter *converter, const gk_element_plan *element) {
    for (const gk_property_plan *target = element->key, *end = target + element->space.key_count;
         target < end; target++) {
        const gk_field *field = &converter->fields[target->column];
        uint8_t *at = gk_buf_room(&converter->row, (size_t)field->size + 8);
        int64_t integer;
        if (!at || field->size == 0 || field->typed || gk_field_is_null(converter->source, field))
            return false;
        if (target->code == GK_STRING) {
            at = gk_copy_padded(at, gk_field_bytes(field));
            gk_store16(at, 0); /* a field has no NUL to escape */
            gk_buf_end_at(&converter->row, target + 1 < end ? at + 2 : at);
        } else if (target->code == GK_INT && gk_parse_plain_int(gk_field_bytes(field), &integer)) {
            gk_store64_big(at, (uint64_t)integer ^ GK_SIGN_BIT);
            gk_buf_end_at(&converter->row, at + 8);
        } else {
            return false;
        }
    }
    return true;
}

static bool is_no_key(const gk_element_plan *element, const gk_value *value) {
    return value->type == GK_NULL || (value->type == GK_STRING && value->as.string.size == 0 &&
                                      !element->declaration.empty_key);
}

static void add_parts(gk_converter *converter, const gk_element_plan *element,
                      const gk_value *parts) {
    for (size_t i = 0; i < element->by.count; i++)
        gk_key_add_tagged(&converter->row, &parts[i]);
    if (!element->by.count) gk_feed_key(&converter->row, &element->space, parts, converter->origin);
}

/* Adds a key for each item of a list, and returns whether there were any. */
static bool add_listed_keys(gk_converter *converter, const gk_element_plan *element,
                            const gk_value *list) {
    size_t first = converter->row.size;
    gk_bytes array = converter->deriver.json[element->key->column];
    for (const gk_value *item = list->as.list.items;
         item < list->as.list.items + list->as.list.count; item++) {
        gk_value part;
        gk_bytes json = gk_json_take_item(&array);
        size_t start = converter->row.size;
        if (is_no_key(element, item) ||
            !gk_convert_item(converter, element->key, item, json, &part))
            continue;
        add_parts(converter, element, &part);
        gk_buf_size_from(&converter->row, start);
    }
    return converter->row.size > first;
}

/* Returns whether the row has the key. */
static bool add_key(gk_converter *converter, gk_rule_kind kind, const gk_element_plan *element) {
    gk_value parts[GK_MAX_KEY_PARTS];
    const gk_property_plan *absent = NULL;
    size_t present = 0;
    for (size_t i = 0; i < element->space.key_count; i++) {
        if (gk_convert_field(converter, &element->key[i], &parts[i]) &&
            !is_no_key(element, &parts[i])) {
            present++;
            continue;
        }
        parts[i].type = GK_NULL;
        if (element->key[i].required && kind == GK_RULE_VERTEX)
            check_given(converter, &element->key[i], false);
        if (!absent && !has_text(converter, element->key[i].column)) absent = &element->key[i];
    }
    if (absent && present && !element->space.partial_key)
        gk_convert_fault(converter, GK_PROBLEM_KEY, absent->column,
                         "this part of the key of %s is empty, though another is not; fill it in, "
                         "or set partial_key: true",
                         element->space.name);
    if (present == 0 && element->space.key_count) return false;
    add_parts(converter, element, parts);
    return true;
}

static bool key_is_empty(const gk_converter *converter, const gk_element_plan *element) {
    for (size_t i = 0; i < element->space.key_count; i++)
        if (has_text(converter, element->key[i].column)) return false;
    return true;
}

static void check_nothing_lost(gk_converter *converter, const gk_bound_rule *bound,
                               const gk_element_plan *element) {
    bool lost = gk_convert_check_labels(converter, bound) ||
                (converter->row.size > bound->made.cells && bound->members_column != GK_NO_COLUMN);
    for (size_t i = 0; i < element->property_count; i++)
        lost |= has_text(converter, element->properties[i].column);
    if (lost && bound->rule->missing != GK_MISSING_SKIP && key_is_empty(converter, element))
        gk_convert_fault(
            converter, GK_PROBLEM_KEY, element->key->column,
            "the key of the %s is empty, so its other values would be lost; fill it in",
            element->space.name);
}

static const gk_value *listed_keys(const gk_converter *converter, const gk_bound_rule *bound,
                                   const gk_element_plan *element) {
    if (bound->kind != GK_RULE_REFERENCE || element->space.key_count != 1 ||
        !converter->fields[element->key->column].typed)
        return NULL;
    const gk_value *value = &converter->deriver.values[element->key->column];
    return value->type == GK_LIST ? value : NULL;
}

static gk_element_plan *make_any_vertex(gk_converter *converter, gk_bound_rule *bound,
                                        gk_element_plan *element) {
    if (!element) {
        if (has_more_than_label(converter, bound->rule)) fault_unnamed(converter, bound);
        return NULL;
    }
    converter->row.size = bound->made.key;
    const gk_value *list = listed_keys(converter, bound, element);
    bool present =
        list ? add_listed_keys(converter, element, list) : add_key(converter, bound->kind, element);
    bound->made.listed = list != NULL;
    bound->made.cells = converter->row.size;
    add_properties(converter, bound, element);
    if (!present)
        check_nothing_lost(converter, bound, element);
    else if (bound->rule->label_count)
        gk_convert_check_labels(converter, bound);
    return present ? element : NULL;
}

static inline gk_element_plan *make_vertex(gk_converter *converter, gk_bound_rule *bound) {
    gk_element_plan *element = find_plan(converter, bound);
    if (!element || !element->plain || !add_plain_key(converter, element))
        return make_any_vertex(converter, bound, element);
    bound->made.cells = converter->row.size;
    bound->made.listed = false;
    add_properties(converter, bound, element);
    if (bound->rule->label_count) gk_convert_check_labels(converter, bound);
    return element;
}

/* An empty end is a bad row where the source makes nothing but that edge, which is where its rules
 * are just the edge and two references. */
static void check_end_may_lack(gk_converter *converter, size_t end) {
    gk_bound_rule *bound = &converter->binding.rules[end];
    if (converter->deriver.lacking || converter->binding.rule_count != 3 ||
        converter->binding.rules[0].rule->kind != GK_RULE_REFERENCE ||
        bound->rule->missing == GK_MISSING_SKIP || bound->made.element)
        return;
    const gk_element_plan *element = find_plan(converter, bound);
    if (!element)
        fault_unnamed(converter, bound);
    else if (key_is_empty(converter, element))
        gk_convert_fault(
            converter, GK_PROBLEM_EMPTY_END, element->key->column,
            "the key of the edge's %s is empty; fill it in, or %s", end ? "end" : "start",
            GK_ADVICE(converter->source->csv.rules.advice, empty_end, "set missing: skip"));
}

static inline gk_element_plan *make_edge(gk_converter *converter, gk_bound_rule *bound) {
    const gk_bound_rule *rules = converter->binding.rules;
    const size_t *ends = bound->rule->ends;
    bool has_ends = rules[ends[0]].made.element && rules[ends[1]].made.element;
    if (!has_ends) {
        check_end_may_lack(converter, ends[0]);
        check_end_may_lack(converter, ends[1]);
        if (!converter->bad) return NULL;
    }
    gk_element_plan *element = find_plan(converter, bound);
    if (element) add_properties(converter, bound, element);
    if (!element && has_ends) fault_unnamed(converter, bound);
    return element;
}

static uint64_t elements_of(const gk_converter *converter, uint32_t column) {
    return column == GK_NO_COLUMN ? 0 : converter->binding.schema->columns[column].elements;
}

/* Notes whether an earlier element has made what the rule would now, since the elements that the
 * rule uses are the same. It then has the same mention, by which a vertex without a key is known.
 */
static void find_repeat(gk_converter *converter, gk_bound_rule *bound, uint64_t used) {
    uint32_t entry[1 + GK_MAX_EACHES] = {(uint32_t)(bound - converter->binding.rules)};
    size_t count = 1;
    for (; used; used &= used - 1)
        entry[count++] = converter->deriver.positions[__builtin_ctzll(used)];
    if (converter->only_checking || bound->kind == GK_RULE_REFERENCE ||
        count > converter->source->each_count)
        return;
    gk_buf *ordinals = &converter->first_ordinals;
    uint32_t number = gk_string_set_add(&converter->made_before,
                                        (gk_bytes){(const uint8_t *)entry, count * sizeof *entry});
    bound->made.repeated = number < GK_LENGTH(uint32_t, ordinals);
    if (bound->made.repeated)
        converter->origin.ordinal = GK_ITEMS(uint32_t, ordinals)[number];
    else
        gk_buf_add(ordinals, &converter->origin.ordinal, sizeof(uint32_t));
    converter->row.failed |= number == GK_NO_NAME || ordinals->failed;
}

/* Works out which elements a rule uses. Where a list is empty, only what does not stand for one of
 * its elements is made, and the result is false for the rest. */
static bool follow_elements(gk_converter *converter, gk_bound_rule *bound) {
    const gk_bound_rule *rules = converter->binding.rules;
    const gk_element_plan *element = find_plan(converter, bound);
    uint64_t values =
        (element ? element->property_elements : 0) | elements_of(converter, bound->members_column);
    bool keyed = element && element->space.key_count;
    uint64_t needed =
        elements_of(converter, bound->name_column) | (keyed ? element->key_elements : values);
    uint64_t tested = elements_of(converter, bound->test_column);
    uint64_t used = needed | values | tested;
    for (size_t i = 0; i < bound->rule->label_count; i++)
        used |= elements_of(converter, bound->label_columns[i]);
    for (size_t i = 0; bound->kind == GK_RULE_EDGE && i < 2; i++)
        used |= rules[bound->rule->ends[i]].made.identity;
    bound->made.identity = keyed ? needed | tested : used;
    bound->made.repeated = false;
    find_repeat(converter, bound, used);
    return !(needed & converter->deriver.lacking);
}

static bool is_unwanted(const gk_converter *converter, const gk_bound_rule *bound) {
    const gk_bound_rule *rules = converter->binding.rules;
    const size_t *ends = bound->rule->ends;
    if (bound->test_column != GK_NO_COLUMN && !gk_convert_passes(converter, bound->test_column))
        return true;
    return bound->kind == GK_RULE_EDGE &&
           (rules[ends[0]].made.unwanted || rules[ends[1]].made.unwanted);
}

static gk_status convert_row(gk_converter *converter) {
    gk_bound_rule *bound = converter->binding.rules;
    bool each = converter->source->each_count;
    converter->row.size = 0;
    for (uint32_t i = 0, count = (uint32_t)converter->binding.rule_count; i < count; i++, bound++) {
        converter->origin.ordinal = converter->first_ordinal + i;
        bound->made.key = bound->made.cells = converter->row.size;
        if (bound->guarded) bound->made.unwanted = is_unwanted(converter, bound);
        if (bound->made.unwanted || (each && !follow_elements(converter, bound)))
            bound->made.element = NULL;
        else
            bound->made.element = bound->kind == GK_RULE_EDGE ? make_edge(converter, bound)
                                                              : make_vertex(converter, bound);
        bound->made.end = converter->row.size;
    }
    if (converter->status) return converter->status;
    if (converter->row.failed) return gk_fail_memory(converter->error, converter->row.budget);
    if (converter->bad) return GK_DONE;
    gk_status status = converter->only_checking ? GK_OK : gk_convert_emit(converter);
    converter->first_ordinal += (uint32_t)converter->binding.rule_count;
    return status;
}

static gk_status convert_derived_row(void *context) {
    gk_converter *converter = context;
    gk_row_checks rejections = converter->source->rejections;
    for (size_t i = 0; i < rejections.count; i++)
        if (gk_convert_passes(converter, converter->binding.rejection_columns[i]))
            gk_convert_fault(converter, GK_PROBLEM_VALUE, GK_NO_COLUMN, "%s",
                             rejections.items[i].text);
    for (size_t i = 0; i < converter->source->warnings.count; i++)
        converter->warned |=
            (unsigned)gk_convert_passes(converter, converter->binding.warning_columns[i]) << i;
    gk_status status = convert_row(converter);
    converter->wanted |= converter->binding.rule_count == 0;
    for (size_t i = 0; i < converter->binding.rule_count; i++)
        converter->wanted |= converter->binding.rules[i].kind != GK_RULE_REFERENCE &&
                             !converter->binding.rules[i].made.unwanted;
    return status;
}

static gk_status derive_rows(gk_converter *converter, const gk_field *fields, bool only_checking) {
    gk_deriver *deriver = &converter->deriver;
    converter->fields = deriver->fields;
    converter->first_ordinal = 0;
    converter->only_checking = only_checking;
    converter->wanted = false;
    converter->warned = 0;
    converter->first_ordinals.size = 0;
    gk_string_set_clear(&converter->made_before);
    deriver->eval.place[0] =
        gk_row_id_file(converter->origin.row_id) - deriver->schema->source->first_file + 1;
    deriver->eval.place[1] = gk_row_id_line(converter->origin.row_id);
    gk_status status = gk_derive(deriver, fields, convert_derived_row, converter);
    if (!deriver->faulted) return status;
    gk_error fault = *converter->error;
    status =
        gk_problem_add(converter->worker, (gk_origin){converter->origin.row_id, 0},
                       deriver->fault_kind, deriver->fault_column, fault.message, converter->error);
    return status ? status : GK_DONE;
}

/* A row that becomes many is gone through twice, since none may be fed unless all are sound. */
gk_status gk_convert(gk_converter *converter, const gk_field *fields, gk_row_id row_id) {
    gk_status status = GK_OK;
    converter->origin.row_id = row_id;
    converter->bad = false;
    if (converter->binding.schema->derived) {
        if (converter->source->each_count) status = derive_rows(converter, fields, true);
        if (!status) status = derive_rows(converter, fields, false);
        converter->counts.filtered_rows += !status && !converter->wanted;
        for (unsigned left = status ? 0 : converter->warned; left; left &= left - 1)
            converter->counts.warnings[__builtin_ctz(left)]++;
    } else {
        converter->fields = fields;
        converter->first_ordinal = 0;
        status = convert_row(converter);
    }
    return status == GK_DONE ? GK_OK : status;
}
