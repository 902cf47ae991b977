#include "mapping/load/emit.h"

#include "base/text.h"
#include "mapping/load/cast.h"
#include "mapping/load/declare.h"

/* Returns the labels in a column of the current row, as a list that lasts until the converter's
 * next one. */
static gk_value labels_in(gk_converter *converter, uint32_t column) {
    gk_value list = {.type = GK_LIST};
    gk_field field =
        column == GK_NO_COLUMN ? gk_absent_field() : gk_converter_field(converter, column);
    if (gk_field_is_absent(&field)) return list;
    gk_value given = gk_field_value(&field);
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
    gk_converter_check(converter, items->failed || converter->list.text.failed);
    gk_value_set_items(&list, GK_LIST, GK_ITEMS(gk_value, items), GK_LENGTH(gk_value, items));
    return list;
}

/* A typed list of strings has no separators that blanks could have come with, so they are kept. */
static gk_bytes label_at(gk_converter *converter, uint32_t column, const gk_value *list,
                         size_t item) {
    const gk_value *given = &list->as.list.items[item];
    bool is_exact = list->as.list.item_type == GK_STRING &&
                    converter->source->format == GK_FORMAT_ARROW &&
                    !gk_name_fault(gk_value_text(given));
    return is_exact ? gk_value_text(given) : gk_convert_name(converter, column, given);
}

bool gk_convert_check_labels(gk_converter *converter, const gk_bound_rule *bound) {
    bool any = false;
    for (size_t i = 0; i < bound->rule->label_count; i++) {
        gk_value list = labels_in(converter, bound->label_columns[i]);
        for (size_t j = 0; j < list.as.list.count; j++)
            any |= label_at(converter, bound->label_columns[i], &list, j).size > 0;
    }
    return any;
}

/* Returns a copy of the current row's cells with its labels behind them. The fixed label stands in
 * for a column without any. */
static gk_bytes add_labels(gk_converter *converter, const gk_bound_rule *bound,
                           const gk_space_entry *space, gk_bytes cells) {
    gk_buf *copy = &converter->bytes;
    copy->size = 0;
    gk_buf_add_bytes(copy, cells);
    for (size_t i = 0; i < bound->rule->label_count; i++) {
        const char *fixed = bound->rule->labels[i].fixed;
        gk_value list = labels_in(converter, bound->label_columns[i]);
        for (size_t j = 0; !converter->status && j <= list.as.list.count; j++) {
            gk_bytes name = j < list.as.list.count
                                ? label_at(converter, bound->label_columns[i], &list, j)
                                : gk_bytes_of(fixed ? fixed : "");
            uint16_t number = 0;
            if (name.size == 0) continue;
            converter->status =
                gk_registry_label(gk_builder_registry(converter->binding.load->builder),
                                  &converter->labels, name, &number, converter->error);
            gk_feed_label(copy, cells.size, space, number);
            fixed = NULL;
        }
    }
    gk_bytes labelled = {(const uint8_t *)gk_arena_text(&converter->arena, gk_buf_bytes(copy)),
                         copy->size};
    gk_converter_check(converter, !labelled.data || copy->failed);
    return labelled;
}

/* Returns the plan that a rule has for a row, with its entry in the registry. */
static const gk_element_plan *registered_plan(gk_converter *converter, size_t rule, size_t row) {
    gk_element_plan *element = gk_converter_plan(converter, rule, row);
    if (!element->space_entry && !element->type_entry && !converter->status)
        converter->status =
            gk_element_plan_register(converter->binding.load, converter->binding.rules[rule].kind,
                                     element, converter->error);
    return element;
}

static gk_key_vector keys_of(const gk_rule_output *out, const gk_element_plan *element) {
    return (gk_key_vector){element->word_key ? out->words : NULL, out->keys};
}

static gk_elements elements_of(const gk_converter *converter, gk_selection selection) {
    return (gk_elements){selection, converter->row_ids, converter->ordinals, converter->rule,
                         converter->outputs[converter->rule].cells};
}

/* These three take rows that have the same plans. */

static void emit_vertices(gk_converter *converter, gk_selection selection) {
    const gk_bound_rule *bound = &converter->binding.rules[converter->rule];
    const gk_element_plan *element = registered_plan(converter, converter->rule, selection.rows[0]);
    gk_rule_output *out = &converter->outputs[converter->rule];
    if (bound->rule->label_count && !out->cells) {
        out->cells = gk_arena_alloc(&converter->arena, converter->rows->count, sizeof *out->cells);
        gk_converter_check(converter, !out->cells);
    }
    for (size_t i = 0; bound->rule->label_count && !converter->status && i < selection.count; i++) {
        size_t row = converter->row = selection.rows[i];
        out->cells[row] = add_labels(converter, bound, element->space_entry, out->cells[row]);
    }
    gk_elements vertices = elements_of(converter, selection);
    if (!converter->status)
        converter->status = gk_feed_vertices(converter->worker, element->space_entry,
                                             keys_of(out, element), &vertices, converter->error);
}

/* The keys of one end of an edge, taken in turn. A key may have no bytes at all. */
typedef struct {
    gk_bytes rest;
    bool listed;
    bool ended;
} key_cursor;

static key_cursor start_keys(const gk_rule_output *out, gk_key_vector keys, size_t row,
                             gk_word_buffer *buffer) {
    bool listed = out->flags[row] & GK_LISTED;
    return (key_cursor){listed ? out->keys[row] : gk_key_vector_bytes(keys, row, buffer), listed,
                        false};
}

static bool next_key(key_cursor *cursor, gk_bytes *key) {
    if (cursor->ended) return false;
    *key = cursor->listed ? gk_load_sized(cursor->rest.data) : cursor->rest;
    cursor->rest = gk_bytes_between(key->data + key->size, cursor->rest.data + cursor->rest.size);
    cursor->ended = cursor->rest.size == 0;
    return true;
}

/* Feeds an edge for each pair of keys in the rows where an end is a list, and returns the other
 * rows. */
static gk_selection emit_listed(gk_converter *converter, const gk_row_kind *kind,
                                const gk_elements *edges, uint16_t *others) {
    const size_t *ends = converter->binding.rules[converter->rule].rule->ends;
    const gk_rule_output *from = &converter->outputs[ends[0]];
    const gk_rule_output *to = &converter->outputs[ends[1]];
    size_t count = 0;
    for (size_t i = 0; !converter->status && i < edges->selection.count; i++) {
        size_t row = edges->selection.rows[i];
        if (!((from->flags[row] | to->flags[row]) & GK_LISTED)) {
            others[count++] = (uint16_t)row;
            continue;
        }
        gk_word_buffer buffers[2];
        gk_bytes keys[2];
        for (key_cursor starts = start_keys(from, kind->ends[0].keys, row, &buffers[0]);
             next_key(&starts, &keys[0]);)
            for (key_cursor stops = start_keys(to, kind->ends[1].keys, row, &buffers[1]);
                 !converter->status && next_key(&stops, &keys[1]);)
                converter->status =
                    gk_row_buffer_add(&converter->listed_edges, kind, gk_element_origin(edges, row),
                                      keys, gk_element_cells(edges, row), converter->error);
    }
    if (!converter->status)
        converter->status = gk_row_buffer_flush(&converter->listed_edges, converter->error);
    return (gk_selection){others, count};
}

static void emit_edges(gk_converter *converter, gk_selection selection) {
    const size_t *ends = converter->binding.rules[converter->rule].rule->ends;
    gk_row_kind kind = {
        .type = registered_plan(converter, converter->rule, selection.rows[0])->type_entry};
    gk_elements edges = elements_of(converter, selection);
    uint16_t others[GK_BATCH_ROWS];
    bool may_be_listed = false;
    for (size_t i = 0; i < 2; i++) {
        const gk_element_plan *element = registered_plan(converter, ends[i], selection.rows[0]);
        const gk_rule *rule = converter->binding.rules[ends[i]].rule;
        kind.ends[i] = (gk_end){element->space_entry, rule->missing, rule->matching, element->index,
                                keys_of(&converter->outputs[ends[i]], element)};
        may_be_listed |= converter->outputs[ends[i]].made < converter->rows->count;
    }
    if (may_be_listed) edges.selection = emit_listed(converter, &kind, &edges, others);
    if (!converter->status && edges.selection.count)
        converter->status =
            gk_feed_edges(converter->worker, kind.type, kind.ends, &edges, converter->error);
}

/* Selects the good rows of which the current rule has made something new, and counts those that it
 * has skipped. */
static gk_selection select_made(gk_converter *converter, const bool *bad, uint16_t *rows) {
    const gk_rule_output *out = &converter->outputs[converter->rule];
    bool is_edge = converter->binding.rules[converter->rule].kind == GK_RULE_EDGE;
    uint64_t *skipped =
        is_edge ? &converter->counts.skipped_edges : &converter->counts.skipped_vertices;
    size_t count = 0;
    if (out->made == converter->rows->count && !converter->any_bad) return gk_select_all(out->made);
    if (!converter->any_bad && gk_rule_output_is_empty(out, converter->rows->count)) {
        *skipped += converter->rows->count;
        return (gk_selection){rows, 0};
    }
    for (size_t row = 0; row < converter->rows->count; row++) {
        if (bad[gk_row_parent(converter->rows, row)]) continue;
        if (out->flags[row] == GK_MADE) rows[count++] = (uint16_t)row;
        *skipped += out->flags[row] == 0;
    }
    return (gk_selection){rows, count};
}

static void emit_rule(gk_converter *converter, gk_selection selection) {
    const gk_bound_rule *bound = &converter->binding.rules[converter->rule];
    bool is_edge = bound->kind == GK_RULE_EDGE;
    size_t rules[] = {converter->rule, bound->rule->ends[0], bound->rule->ends[1]};
    uint64_t numbers[GK_BATCH_ROWS];
    bool varies = false;
    for (size_t i = 0; i < (is_edge ? GK_COUNT(rules) : 1); i++) {
        gk_element_plan **plans = converter->outputs[rules[i]].plans;
        for (size_t j = 0; plans && j < selection.count; j++) {
            size_t row = selection.rows[j];
            numbers[row] = (varies ? numbers[row] << 20 : 0) | plans[row]->number;
        }
        varies |= plans != NULL;
    }
    size_t count = 1;
    const gk_selection *groups =
        varies ? gk_group_rows(selection, numbers, &converter->arena, &count) : &selection;
    gk_converter_check(converter, !groups);
    for (size_t i = 0; groups && !converter->status && i < count; i++)
        (is_edge ? emit_edges : emit_vertices)(converter, groups[i]);
}

void gk_convert_emit(gk_converter *converter, const bool *bad) {
    uint16_t rows[GK_BATCH_ROWS];
    for (converter->rule = 0; !converter->status && converter->rule < converter->binding.rule_count;
         converter->rule++) {
        if (converter->binding.rules[converter->rule].kind == GK_RULE_REFERENCE) continue;
        gk_selection selection = select_made(converter, bad, rows);
        if (selection.count) emit_rule(converter, selection);
    }
}
