/* Feeds a converted row to the builder. Names from columns are registered only now, so that a bad
 * row leaves none behind. */
#include "base/text.h"
#include "build/feed.h"
#include "mapping/convert.h"

/* The labels in a column, or else the fixed one. They last until the converter's next list. */
static size_t list_labels(gk_converter *converter, const gk_bound_rule *bound, size_t index,
                          bool *from_column) {
    const char *fixed = bound->rule->labels[index].fixed;
    uint32_t column = bound->label_columns[index];
    const gk_field *field = column == GK_NO_COLUMN ? NULL : &converter->fields[column];
    gk_buf *items = &converter->list.items;
    items->size = 0;
    *from_column = field && !gk_field_is_null(converter->source, field) &&
                   gk_text_trim(gk_field_bytes(field)).size;
    gk_value whole =
        *from_column ? gk_value_from_text(gk_field_bytes(field)) : gk_string(fixed ? fixed : "");
    if (!*from_column ||
        !gk_split_list(gk_field_bytes(field), &converter->source->numbers, &converter->list)) {
        items->size = 0;
        gk_buf_add(items, &whole, sizeof whole);
    }
    converter->row.failed |= items->failed || converter->list.text.failed;
    return GK_LENGTH(gk_value, items);
}

static gk_bytes listed_label(const gk_converter *converter, size_t index) {
    return gk_text_trim(gk_value_text(&GK_ITEMS(gk_value, &converter->list.items)[index]));
}

bool gk_convert_check_labels(gk_converter *converter, const gk_bound_rule *bound) {
    bool any = false;
    for (size_t i = 0; i < bound->rule->label_count; i++) {
        bool from_column;
        for (size_t j = list_labels(converter, bound, i, &from_column); j-- > 0;)
            if (listed_label(converter, j).size > GK_MAX_NAME_SIZE)
                gk_convert_fault(
                    converter, GK_PROBLEM_NAME, bound->label_columns[i],
                    "%s is longer than 1,024 bytes, and so cannot be a label; shorten it",
                    gk_quote(listed_label(converter, j)).text);
        any |= from_column;
    }
    return any;
}

static gk_status label_number(gk_converter *converter, gk_bytes name, uint16_t *number) {
    gk_buf *numbers = &converter->label_numbers;
    uint32_t known = gk_names_add(&converter->label_names, name);
    if (known == GK_NO_NAME) return gk_fail_memory(converter->error, numbers->budget);
    if (known < GK_LENGTH(uint16_t, numbers)) {
        *number = GK_ITEMS(uint16_t, numbers)[known];
        return GK_OK;
    }
    gk_status status = gk_registry_name(&converter->worker->builder->registry, GK_LABELS, name,
                                        number, converter->error);
    gk_buf_add(numbers, number, sizeof *number);
    return status ? status : gk_buf_check(numbers, converter->error);
}

/* Copies the cells, to put the labels behind them. */
static gk_status add_labels(gk_converter *converter, const gk_bound_rule *bound,
                            const gk_space_entry *space, gk_bytes *cells) {
    gk_buf *copy = &converter->text;
    gk_buf_reset(copy, GK_MIB);
    gk_buf_add_bytes(copy, *cells);
    for (size_t i = 0; i < bound->rule->label_count; i++) {
        bool from_column;
        for (size_t j = list_labels(converter, bound, i, &from_column); j-- > 0;) {
            uint16_t number = 0;
            if (listed_label(converter, j).size == 0) continue;
            gk_status status = label_number(converter, listed_label(converter, j), &number);
            if (status) return status;
            gk_feed_label(copy, cells->size, space, number);
        }
    }
    *cells = gk_buf_bytes(copy);
    copy->failed |= converter->row.failed;
    return gk_buf_check(copy, converter->error);
}

static gk_bytes key_of(const gk_converter *converter, const gk_made *made) {
    return (gk_bytes){converter->row.data + made->key, made->cells - made->key};
}

static gk_bytes cells_of(const gk_converter *converter, const gk_made *made) {
    return (gk_bytes){converter->row.data + made->cells, made->end - made->cells};
}

static inline gk_status registered(gk_converter *converter, gk_rule_kind kind, gk_shape *shape) {
    if (shape->space_entry || shape->type_entry) return GK_OK;
    return gk_shape_register(converter->binding.run, kind, shape, converter->error);
}

static gk_status emit_vertex(gk_converter *converter, const gk_bound_rule *bound,
                             gk_mention mention) {
    gk_shape *shape = bound->made.shape;
    gk_bytes cells = cells_of(converter, &bound->made);
    gk_status status = registered(converter, GK_RULE_VERTEX, shape);
    if (!status && bound->rule->label_count)
        status = add_labels(converter, bound, shape->space_entry, &cells);
    if (status) return status;
    return gk_feed_vertex(converter->worker, shape->space_entry, mention,
                          key_of(converter, &bound->made), cells, converter->error);
}

static inline gk_end end_of(const gk_converter *converter, const gk_bound_rule *end) {
    return (gk_end){end->made.shape->space_entry, end->rule->missing,
                    key_of(converter, &end->made)};
}

static gk_status emit_edge(gk_converter *converter, const gk_bound_rule *bound,
                           gk_mention mention) {
    const gk_bound_rule *from = &converter->binding.rules[bound->rule->ends[0]];
    const gk_bound_rule *to = &converter->binding.rules[bound->rule->ends[1]];
    gk_status status = registered(converter, GK_RULE_EDGE, bound->made.shape);
    if (!status) status = registered(converter, GK_RULE_REFERENCE, from->made.shape);
    if (!status) status = registered(converter, GK_RULE_REFERENCE, to->made.shape);
    if (status) return status;
    gk_end ends[2] = {end_of(converter, from), end_of(converter, to)};
    return gk_feed_edge(converter->worker, bound->made.shape->type_entry, mention, ends,
                        cells_of(converter, &bound->made), converter->error);
}

gk_status gk_convert_emit(gk_converter *converter) {
    const gk_bound_rule *bound = converter->binding.rules;
    gk_status status = GK_OK;
    for (uint32_t i = 0, count = (uint32_t)converter->binding.rule_count; !status && i < count;
         i++, bound++) {
        gk_mention mention = {converter->mention.place, i};
        bool edge = bound->kind == GK_RULE_EDGE;
        if (bound->kind == GK_RULE_REFERENCE) continue;
        if (!bound->made.shape)
            ++*(edge ? &converter->counts.skipped_edges : &converter->counts.skipped_vertices);
        else
            status = edge ? emit_edge(converter, bound, mention)
                          : emit_vertex(converter, bound, mention);
    }
    return status;
}
