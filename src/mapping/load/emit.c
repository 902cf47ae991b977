#include "mapping/load/emit.h"

#include "mapping/load/declare.h"
#include "mapping/load/name_lists.h"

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

/* The functions that follow take rows that have the same plans and the same action. */

/* Returns the current rule's elements, with the names that they add and remove among their cells.
 */
static gk_elements elements_of(gk_converter *converter, const gk_element_plan *element,
                               gk_selection selection) {
    gk_rule_output *out = &converter->outputs[converter->rule];
    gk_action action = gk_converter_action(converter, converter->rule, selection.rows[0]);
    bool has_lists = action != GK_ACTION_DELETE &&
                     gk_rule_has_name_lists(converter->binding.rules[converter->rule].rule);
    if (has_lists && !out->cells) {
        out->cells = gk_arena_alloc(&converter->arena, converter->rows->count, sizeof *out->cells);
        gk_converter_check(converter, !out->cells);
    }
    for (size_t i = 0; has_lists && !converter->status && i < selection.count; i++) {
        size_t row = converter->row = selection.rows[i];
        out->cells[row] = gk_add_name_lists(converter, element, out->cells[row]);
    }
    return (gk_elements){selection,       converter->row_ids, converter->ordinals,
                         converter->rule, out->cells,         action};
}

static void emit_vertices(gk_converter *converter, gk_selection selection) {
    const gk_element_plan *element = registered_plan(converter, converter->rule, selection.rows[0]);
    gk_elements vertices = elements_of(converter, element, selection);
    if (!converter->status)
        converter->status = gk_feed_vertices(converter->worker, element->space_entry,
                                             keys_of(&converter->outputs[converter->rule], element),
                                             &vertices, converter->error);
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

/* An update of a vertex that is not there is no error, and its edges are skipped. */
static gk_end end_of(gk_converter *converter, size_t number, size_t row) {
    const gk_element_plan *element = registered_plan(converter, number, row);
    const gk_rule *rule = converter->binding.rules[number].rule;
    return (gk_end){element->space_entry, rule->updates ? GK_MISSING_SKIP : rule->missing,
                    rule->matching, element->index, keys_of(&converter->outputs[number], element)};
}

static void emit_edges(gk_converter *converter, gk_selection selection) {
    const size_t *ends = converter->binding.rules[converter->rule].rule->ends;
    const gk_element_plan *element = registered_plan(converter, converter->rule, selection.rows[0]);
    gk_elements edges = elements_of(converter, element, selection);
    gk_row_kind kind = {element->type_entry, .action = edges.action};
    uint16_t others[GK_BATCH_ROWS];
    bool may_be_listed = false;
    for (size_t i = 0; i < 2; i++) {
        kind.ends[i] = end_of(converter, ends[i], selection.rows[0]);
        may_be_listed |= converter->outputs[ends[i]].made < converter->rows->count;
    }
    if (may_be_listed) edges.selection = emit_listed(converter, &kind, &edges, others);
    if (!converter->status && edges.selection.count)
        converter->status =
            gk_feed_edges(converter->worker, kind.type, kind.ends, &edges, converter->error);
}

/* Takes away the edges that the current row's start has of the rule's type. A start whose absent
 * values are cleared loses those of earlier rows too, so the replacement has that vertex's origin.
 */
static void emit_replacement(gk_converter *converter, size_t start) {
    const gk_rule_output *from = &converter->outputs[start];
    size_t row = converter->row;
    gk_row_kind kind = gk_replacement_kind(
        registered_plan(converter, converter->rule, row)->type_entry, end_of(converter, start, row),
        converter->binding.rules[start].rule->clears ? GK_ACTION_SUPERSEDE : GK_ACTION_REPLACE);
    gk_origin origin = {converter->row_ids[row],
                        from->ordinals ? from->ordinals[row] : (uint32_t)start};
    gk_word_buffer buffer;
    gk_bytes key;
    for (key_cursor keys = start_keys(from, kind.ends->keys, row, &buffer);
         !converter->status && next_key(&keys, &key);)
        converter->status =
            gk_row_buffer_add(&converter->listed_edges, &kind, origin, (gk_bytes[]){key, key},
                              (gk_bytes){0}, converter->error);
}

/* Without a base, the only edges to replace are those of earlier rows, under `absent: clear`. */
static bool has_edges_to_replace(const gk_converter *converter) {
    const gk_rule *rule = converter->binding.rules[converter->rule].rule;
    return rule->replaces && (converter->binding.load->has_bases ||
                              converter->binding.rules[rule->ends[0]].rule->clears);
}

/* Each good row that has the edge's start replaces, whether or not it has a new edge. But in a row
 * that deletes, an empty end says nothing, as an absent value clears nothing. */
static void emit_replacements(gk_converter *converter, const bool *bad) {
    const size_t *ends = converter->binding.rules[converter->rule].rule->ends;
    size_t start = ends[0];
    const uint8_t *flags = converter->outputs[start].flags;
    const uint8_t *end_flags = converter->outputs[ends[1]].flags;
    bool repeats_differ = converter->outputs[converter->rule].plans || converter->deleting;
    for (size_t row = 0; !converter->status && row < converter->rows->count; row++) {
        converter->row = row;
        if (converter->deleting && converter->deleting[row] &&
            !(end_flags[row] & (GK_MADE | GK_UNWANTED)))
            continue;
        if (flags[row] & GK_MADE && (repeats_differ || !(flags[row] & GK_REPEATED)) &&
            !bad[gk_row_parent(converter->rows, row)] &&
            gk_converter_plan(converter, converter->rule, row) &&
            gk_converter_action(converter, start, row) != GK_ACTION_DELETE)
            emit_replacement(converter, start);
    }
    if (!converter->status)
        converter->status = gk_row_buffer_flush(&converter->listed_edges, converter->error);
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
    const uint8_t *actions = converter->outputs[converter->rule].actions;
    bool varies = actions;
    for (size_t i = 0; actions && i < selection.count; i++)
        numbers[selection.rows[i]] = actions[selection.rows[i]];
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
        if (has_edges_to_replace(converter)) emit_replacements(converter, bad);
    }
}
