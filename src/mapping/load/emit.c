#include "mapping/load/emit.h"

#include "base/text.h"
#include "mapping/load/cast.h"
#include "mapping/load/declare.h"

/* The labels in a column, as a list that lasts until the converter's next one. */
static gk_value labels_in(gk_converter *converter, uint32_t column) {
    gk_value list = {.type = GK_LIST};
    if (column == GK_NO_COLUMN || gk_field_is_null(converter->source, &converter->fields[column]))
        return list;
    gk_value given = gk_convert_given(converter, column);
    gk_buf *items = &converter->list.items;
    if (given.type == GK_LIST) return given;
    if (given.type != GK_STRING) {
        items->size = 0;
        gk_buf_add(items, &given, sizeof given);
    } else if (!gk_split_list(GK_STRING, gk_value_text(&given), &converter->source->numbers,
                              &converter->list)) {
        gk_convert_fault(converter, GK_PROBLEM_NAME, column,
                         "%s is in brackets, but is no sound list of labels; correct it, or set "
                         "list_delimiter to \";\" if the brackets are text",
                         gk_quote(gk_value_text(&given)).text);
    }
    converter->row.failed |= items->failed || converter->list.text.failed;
    gk_value_set_items(&list, GK_LIST, GK_ITEMS(gk_value, items), GK_LENGTH(gk_value, items));
    return list;
}

bool gk_convert_check_labels(gk_converter *converter, const gk_bound_rule *bound) {
    bool any = false;
    for (size_t i = 0; i < bound->rule->label_count; i++) {
        gk_value list = labels_in(converter, bound->label_columns[i]);
        for (size_t j = 0; j < list.as.list.count; j++)
            any |=
                gk_convert_name(converter, bound->label_columns[i], &list.as.list.items[j]).size >
                0;
    }
    return any;
}

static gk_status label_number(gk_converter *converter, gk_bytes name, uint16_t *number) {
    gk_buf *numbers = &converter->label_numbers;
    uint32_t known = gk_string_set_add(&converter->label_names, name);
    if (known == GK_NO_NAME) return gk_fail_memory(converter->error, numbers->budget);
    if (known < GK_LENGTH(uint16_t, numbers)) {
        *number = GK_ITEMS(uint16_t, numbers)[known];
        return GK_OK;
    }
    gk_status status = gk_registry_name(gk_builder_registry(converter->binding.load->builder),
                                        GK_LABELS, name, number, converter->error);
    gk_buf_add(numbers, number, sizeof *number);
    return status ? status : gk_buf_check(numbers, converter->error);
}

/* Copies the cells, to put the labels behind them. The fixed one stands in for a column without
 * any. */
static gk_status add_labels(gk_converter *converter, const gk_bound_rule *bound,
                            const gk_space_entry *space, gk_bytes *cells) {
    gk_buf *copy = &converter->text;
    gk_buf_reset(copy, GK_MIB);
    gk_buf_add_bytes(copy, *cells);
    for (size_t i = 0; i < bound->rule->label_count; i++) {
        const char *fixed = bound->rule->labels[i].fixed;
        gk_value list = labels_in(converter, bound->label_columns[i]);
        for (size_t j = 0; j <= list.as.list.count; j++) {
            gk_bytes name =
                j < list.as.list.count
                    ? gk_convert_name(converter, bound->label_columns[i], &list.as.list.items[j])
                    : gk_bytes_of(fixed ? fixed : "");
            uint16_t number = 0;
            if (name.size == 0) continue;
            gk_status status = label_number(converter, name, &number);
            if (status) return status;
            gk_feed_label(copy, cells->size, space, number);
            fixed = NULL;
        }
    }
    *cells = gk_buf_bytes(copy);
    copy->failed |= converter->row.failed;
    return gk_buf_check(copy, converter->error);
}

static gk_bytes key_of(const gk_converter *converter, const gk_rule_output *made) {
    return (gk_bytes){converter->row.data + made->key, made->cells - made->key};
}

static gk_bytes cells_of(const gk_converter *converter, const gk_rule_output *made) {
    return (gk_bytes){converter->row.data + made->cells, made->end - made->cells};
}

static inline gk_status registered(gk_converter *converter, gk_rule_kind kind,
                                   gk_element_plan *element) {
    if (element->space_entry || element->type_entry) return GK_OK;
    return gk_element_plan_register(converter->binding.load, kind, element, converter->error);
}

static gk_status emit_vertex(gk_converter *converter, const gk_bound_rule *bound,
                             gk_origin origin) {
    gk_element_plan *element = bound->made.element;
    gk_bytes cells = cells_of(converter, &bound->made);
    gk_status status = registered(converter, GK_RULE_VERTEX, element);
    if (!status && bound->rule->label_count)
        status = add_labels(converter, bound, element->space_entry, &cells);
    if (status) return status;
    return gk_feed_vertex(converter->worker, element->space_entry, origin,
                          key_of(converter, &bound->made), cells, converter->error);
}

static inline gk_end end_of(const gk_converter *converter, const gk_bound_rule *end) {
    const gk_element_plan *element = end->made.element;
    return (gk_end){element->space_entry, end->rule->missing, end->rule->matching,
                    key_of(converter, &end->made), element->index};
}

/* Gives an end's keys in turn; `at` starts at 0. A key may have no bytes at all. */
static bool next_key(const gk_converter *converter, const gk_rule_output *made, size_t *at,
                     gk_bytes *key) {
    *key = key_of(converter, made);
    if (!made->listed) return (*at)++ == 0;
    if (*at == key->size) return false;
    *key = gk_load_sized(key->data + *at);
    *at = (size_t)(key->data + key->size - key_of(converter, made).data);
    return true;
}

static gk_status emit_listed(gk_converter *converter, const gk_bound_rule *bound, gk_origin origin,
                             gk_end *ends) {
    const gk_rule_output *from = &converter->binding.rules[bound->rule->ends[0]].made;
    const gk_rule_output *to = &converter->binding.rules[bound->rule->ends[1]].made;
    gk_status status = GK_OK;
    for (size_t i = 0; !status && next_key(converter, from, &i, &ends[0].key);)
        for (size_t j = 0; !status && next_key(converter, to, &j, &ends[1].key);)
            status = gk_feed_edge(converter->worker, bound->made.element->type_entry, origin, ends,
                                  cells_of(converter, &bound->made), converter->error);
    return status;
}

static gk_status emit_edge(gk_converter *converter, const gk_bound_rule *bound, gk_origin origin) {
    const gk_bound_rule *from = &converter->binding.rules[bound->rule->ends[0]];
    const gk_bound_rule *to = &converter->binding.rules[bound->rule->ends[1]];
    gk_status status = registered(converter, GK_RULE_EDGE, bound->made.element);
    if (!status) status = registered(converter, GK_RULE_REFERENCE, from->made.element);
    if (!status) status = registered(converter, GK_RULE_REFERENCE, to->made.element);
    if (status) return status;
    gk_end ends[2] = {end_of(converter, from), end_of(converter, to)};
    if (from->made.listed || to->made.listed) return emit_listed(converter, bound, origin, ends);
    return gk_feed_edge(converter->worker, bound->made.element->type_entry, origin, ends,
                        cells_of(converter, &bound->made), converter->error);
}

gk_status gk_convert_emit(gk_converter *converter) {
    const gk_bound_rule *bound = converter->binding.rules;
    gk_status status = GK_OK;
    for (uint32_t i = 0, count = (uint32_t)converter->binding.rule_count; !status && i < count;
         i++, bound++) {
        gk_origin origin = {converter->origin.row_id, converter->first_ordinal + i};
        bool edge = bound->kind == GK_RULE_EDGE;
        if (bound->kind == GK_RULE_REFERENCE || bound->made.unwanted || bound->made.repeated)
            continue;
        if (!bound->made.element)
            ++*(edge ? &converter->counts.skipped_edges : &converter->counts.skipped_vertices);
        else
            status =
                edge ? emit_edge(converter, bound, origin) : emit_vertex(converter, bound, origin);
    }
    return status;
}
