#include "mapping/load/converter.h"

#include <stdio.h>

_Static_assert(GK_MAX_WARNINGS <= 8, "a row's warnings are the bits of a byte");

typedef struct {
    size_t row;
    uint32_t rule;
    gk_problem_kind kind;
    uint32_t column;
    const char *reason;
} fault;

void gk_converter_init(gk_converter *converter, gk_load *load, gk_worker *worker) {
    gk_budget *budget = load->budget;
    gk_buf empty = {.budget = budget};
    *converter = (gk_converter){worker,
                                .repeats = empty,
                                .arena.budget = budget,
                                .group_space.budget = budget,
                                .faults = empty,
                                .list = {empty, empty},
                                .json = {&converter->arena, true, .stack = empty},
                                .text = empty,
                                .bytes = empty,
                                .properties = empty,
                                .member_texts = empty,
                                .placed = empty,
                                .removals = empty};
    gk_row_buffer_init(&converter->listed_edges, worker);
    gk_string_set_init(&converter->list_items, budget);
    for (size_t i = 0; i < GK_DICTIONARIES; i++) {
        gk_name_cache_init(&converter->names[i], budget);
        gk_name_cache_init(&converter->removed_names[i], budget);
        converter->removed_names[i].of_removals = true;
    }
    gk_deriver_init(&converter->deriver, budget);
}

void gk_converter_release(gk_converter *converter) {
    for (size_t i = 0; i < GK_LENGTH(gk_repeats, &converter->repeats); i++) {
        gk_string_set_release(&GK_ITEMS(gk_repeats, &converter->repeats)[i].positions);
        gk_buf_release(&GK_ITEMS(gk_repeats, &converter->repeats)[i].ordinals);
    }
    gk_buf *buffers[] = {&converter->repeats,   &converter->faults,     &converter->list.items,
                         &converter->list.text, &converter->json.stack, &converter->text,
                         &converter->bytes,     &converter->properties, &converter->member_texts,
                         &converter->placed,    &converter->removals};
    for (size_t i = 0; i < GK_COUNT(buffers); i++)
        gk_buf_release(buffers[i]);
    gk_binding_release(&converter->binding);
    gk_deriver_release(&converter->deriver);
    gk_row_buffer_release(&converter->listed_edges);
    gk_string_set_release(&converter->list_items);
    for (size_t i = 0; i < GK_DICTIONARIES; i++) {
        gk_name_cache_release(&converter->names[i]);
        gk_name_cache_release(&converter->removed_names[i]);
    }
    gk_arena_release(&converter->arena);
    gk_arena_release(&converter->group_space);
}

gk_status gk_converter_start(gk_converter *converter, gk_load *load, gk_source_schema *schema,
                             gk_error *error) {
    const gk_source *source = converter->source = schema->source->plan;
    converter->error = error;
    while (source->each_count && GK_LENGTH(gk_repeats, &converter->repeats) < source->rule_count) {
        gk_repeats *added = gk_buf_extend(&converter->repeats, sizeof *added);
        if (!added) return gk_fail_memory(error, load->budget);
        *added = (gk_repeats){.ordinals.budget = load->budget};
        gk_string_set_init(&added->positions, load->budget);
    }
    gk_status status = gk_deriver_start(&converter->deriver, schema, error);
    if (status || converter->binding.schema == schema) return status;
    return gk_bind(&converter->binding, load, schema, &converter->deriver.eval.zones, error);
}

void gk_converter_check(gk_converter *converter, bool failed) {
    if (failed && !converter->status)
        converter->status = gk_fail_memory(converter->error, converter->arena.budget);
}

void *gk_converter_take(gk_converter *converter, size_t count, size_t size) {
    void *block = gk_arena_take(&converter->arena, count, size);
    gk_converter_check(converter, !block);
    return block;
}

gk_bytes gk_converter_keep(gk_converter *converter, const gk_buf *bytes) {
    uint8_t *copy = gk_converter_take(converter, bytes->size, 1);
    gk_converter_check(converter, bytes->failed);
    if (converter->status) return (gk_bytes){0};
    if (bytes->size) gk_copy_padded(copy, gk_buf_bytes(bytes));
    return (gk_bytes){copy, bytes->size};
}

static void report(gk_converter *converter, const fault *found) {
    const gk_source_schema *schema = converter->binding.schema;
    size_t width = gk_column_names_count(&schema->names);
    const char *column = found->column == GK_NO_COLUMN ? NULL
                         : found->column < width
                             ? gk_column_names_at(&schema->names, found->column)
                             : (const char *)gk_json_keys_name(
                                   &schema->source->keys, found->column - width + schema->given)
                                   .data;
    gk_origin origin = {converter->row_ids[found->row],
                        found->rule + (converter->ordinals ? converter->ordinals[found->row] : 0)};
    if (!converter->status)
        converter->status = gk_problem_add(converter->worker, origin, found->kind, column,
                                           found->reason, converter->error);
}

/* Two rules may read one column, and its fault is recorded once. */
void gk_convert_fault(gk_converter *converter, gk_problem_kind kind, uint32_t column,
                      const char *format, ...) {
    uint32_t *last = &converter->bad_columns[converter->row];
    bool recorded = *last == column + 2 && column != GK_NO_COLUMN;
    *last = column + 2;
    converter->any_bad = true;
    if (recorded || converter->status) return;
    char reason[sizeof converter->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    fault found = {converter->row, converter->rule, kind, column, reason};
    if (converter->source->each_count == 0) {
        report(converter, &found);
        return;
    }
    size_t row = converter->row;
    const uint16_t *parents = converter->rows->parents;
    if (row && parents[row - 1] == parents[row] && last[-1]) return;
    found.reason = gk_arena_text(&converter->arena, gk_bytes_of(reason));
    gk_buf_add(&converter->faults, &found, sizeof found);
    gk_converter_check(converter, !found.reason || converter->faults.failed);
}

void gk_converter_end_faults(gk_converter *converter, bool *bad) {
    bool is_first[GK_BATCH_ROWS];
    if (!converter->any_bad) return;
    for (size_t row = 0; row < converter->rows->count; row++) {
        size_t parent = gk_row_parent(converter->rows, row);
        is_first[row] = !bad[parent];
        bad[parent] |= converter->bad_columns[row] != 0;
    }
    const fault *faults = GK_ITEMS(fault, &converter->faults);
    for (size_t i = 0; i < GK_LENGTH(fault, &converter->faults); i++)
        if (is_first[faults[i].row]) report(converter, &faults[i]);
    converter->faults.size = 0;
}
