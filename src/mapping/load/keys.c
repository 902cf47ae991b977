#include "mapping/load/keys.h"

#include "mapping/load/cast.h"

void gk_check_required(gk_converter *converter, const gk_property_plan *target,
                       const gk_field *field, bool may_be_empty_text) {
    if (!gk_field_is_blank(field) || (may_be_empty_text && field->quoted)) return;
    gk_convert_fault(converter, GK_PROBLEM_VALUE, target->column,
                     "%s is required, but is empty; fill it in", target->property);
}

bool gk_key_is_blank(const gk_converter *converter, const gk_element_plan *element) {
    for (size_t i = 0; i < element->space.key_count; i++) {
        gk_field field = gk_converter_field(converter, element->key[i].column);
        if (!gk_field_is_blank(&field)) return false;
    }
    return true;
}

static bool is_no_key(const gk_element_plan *element, const gk_value *value) {
    return value->type == GK_NULL || (value->type == GK_STRING && value->as.string.size == 0 &&
                                      !element->declaration.empty_key);
}

static void add_key(gk_converter *converter, const gk_element_plan *element,
                    const gk_value *parts) {
    const gk_rule_output *out = &converter->outputs[converter->rule];
    size_t row = converter->row;
    gk_origin origin = {converter->row_ids[row],
                        out->ordinals ? out->ordinals[row] : converter->rule};
    for (size_t i = 0; i < element->by.count; i++)
        gk_key_add_tagged(&converter->placed, &parts[i]);
    if (!element->by.count) gk_feed_key(&converter->placed, &element->space, parts, origin);
}

/* Gives the current row what has been added as its key. */
static void keep_key(gk_converter *converter, uint8_t flags) {
    gk_rule_output *out = &converter->outputs[converter->rule];
    out->keys[converter->row] = gk_converter_keep(converter, &converter->placed);
    if (!converter->status) out->flags[converter->row] |= flags;
}

/* Makes a key of each item of the current row's list. */
static void make_listed_keys(gk_converter *converter, gk_element_plan *element,
                             const gk_field *field) {
    const gk_value *list = &gk_field_box_of(field)->value;
    gk_bytes array = gk_field_json(field);
    converter->placed.size = 0;
    for (const gk_value *item = list->as.list.items;
         item < list->as.list.items + list->as.list.count; item++) {
        gk_value part;
        gk_bytes json = gk_json_take_item(&array);
        size_t start = converter->placed.size;
        if (is_no_key(element, item) ||
            !gk_convert_item(converter, element->key, item, json, &part))
            continue;
        add_key(converter, element, &part);
        gk_buf_size_from(&converter->placed, start);
    }
    if (converter->placed.size || converter->placed.failed)
        keep_key(converter, GK_MADE | GK_LISTED);
}

/* Makes the keys of the references whose field is a list, and returns the other rows. */
static gk_selection take_lists(gk_converter *converter, gk_element_plan *element,
                               const gk_field *fields, gk_selection selection, uint16_t *others) {
    size_t count = 0;
    for (size_t i = 0; i < selection.count; i++) {
        const gk_field *field = &fields[converter->row = selection.rows[i]];
        if (field->kind == GK_FIELD_VALUE && gk_field_box_of(field)->value.type == GK_LIST)
            make_listed_keys(converter, element, field);
        else
            others[count++] = selection.rows[i];
    }
    return (gk_selection){others, count};
}

/* Makes the current row's key from its parts, unless it has none. */
static void make_any_key(gk_converter *converter, gk_element_plan *element,
                         const gk_vector *values) {
    bool is_vertex = converter->binding.rules[converter->rule].kind == GK_RULE_VERTEX;
    gk_value parts[GK_MAX_KEY_PARTS];
    const gk_property_plan *absent = NULL;
    size_t present = 0;
    for (size_t i = 0; i < element->space.key_count; i++) {
        if (!gk_vector_get(&values[i], converter->row, &converter->arena, &parts[i])) {
            gk_converter_check(converter, true);
            return;
        }
        if (!is_no_key(element, &parts[i])) {
            present++;
            continue;
        }
        gk_field field = gk_converter_field(converter, element->key[i].column);
        parts[i].type = GK_NULL;
        if (element->key[i].required && is_vertex)
            gk_check_required(converter, &element->key[i], &field, false);
        if (!absent && gk_field_is_blank(&field)) absent = &element->key[i];
    }
    if (absent && present && !element->space.partial_key)
        gk_convert_fault(converter, GK_PROBLEM_KEY, absent->column,
                         "this part of the key of %s is empty, though another is not; fill it in, "
                         "or set partial_key: true",
                         element->space.name);
    if (present == 0 && element->space.key_count) return;
    converter->placed.size = 0;
    if (!converter->bad_columns[converter->row]) add_key(converter, element, parts);
    keep_key(converter, GK_MADE);
}

/* Marks the selected rows that have a value as made, and lists the others. Empty text is no value.
 */
static gk_selection take_values(gk_rule_output out, gk_vector values, bool is_text,
                                gk_selection selection, uint16_t *others) {
    size_t count = 0;
    bool all = gk_selection_is_dense(selection) && !out.ordinals &&
               !memchr(values.types, GK_NULL, selection.count);
    for (size_t i = 0; all && is_text && i < selection.count; i++)
        all = values.payloads[i].size;
    if (all) memset(out.flags, GK_MADE, selection.count);
    for (size_t i = 0; !all && i < selection.count; i++) {
        size_t row = selection.rows[i];
        if (values.types[row] && (!is_text || values.payloads[row].size))
            out.flags[row] |= GK_MADE;
        else
            others[count++] = (uint16_t)row;
    }
    return (gk_selection){others, count};
}

/* These two give keys of one part to the selected rows. What they give a row without a value is not
 * used. */
static void set_words(uint64_t *keys, gk_type_code type, gk_vector values, gk_selection selection) {
    bool dense = gk_selection_is_dense(selection);
    for (size_t i = 0; dense && i < selection.count; i++)
        keys[i] = gk_key_word(type, values.words[i]);
    for (size_t i = 0; !dense && i < selection.count; i++)
        keys[selection.rows[i]] = gk_key_word(type, values.words[selection.rows[i]]);
}

static void set_strings(gk_bytes *keys, gk_vector values, gk_selection selection) {
    bool dense = gk_selection_is_dense(selection);
    if (dense) memcpy(keys, values.payloads, selection.count * sizeof *keys);
    for (size_t i = 0; !dense && i < selection.count; i++)
        keys[selection.rows[i]] = values.payloads[selection.rows[i]];
}

void gk_convert_keys(gk_converter *converter, gk_element_plan *element, gk_selection selection) {
    const gk_source_schema *schema = converter->binding.schema;
    gk_rule_output out = converter->outputs[converter->rule];
    size_t parts = element->space.key_count;
    gk_vector values[GK_MAX_KEY_PARTS];
    uint16_t others[GK_BATCH_ROWS];
    for (size_t i = 0; i < parts; i++) {
        const gk_field *fields = gk_row_fields(converter->rows, element->key[i].column, selection,
                                               &converter->group_space);
        bool may_be_list = parts == 1 &&
                           converter->binding.rules[converter->rule].kind == GK_RULE_REFERENCE &&
                           (gk_source_is_json(converter->source) || schema->types ||
                            element->key->column >= schema->given);
        if (fields && may_be_list)
            selection = take_lists(converter, element, fields, selection, others);
        if (!gk_convert_column(converter, &element->key[i], fields, selection, &values[i])) return;
    }
    bool is_text = parts == 1 && !element->by.count && element->key->code == GK_STRING;
    if (element->word_key) set_words(out.words, element->key->code, values[0], selection);
    if (is_text) set_strings(out.keys, values[0], selection);
    if (element->word_key || is_text)
        selection = take_values(out, values[0], is_text, selection, others);
    for (size_t i = 0; !converter->status && i < selection.count; i++) {
        converter->row = selection.rows[i];
        make_any_key(converter, element, values);
    }
}
