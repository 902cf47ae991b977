#include "mapping/load/converter.h"

#include <stdio.h>

void gk_converter_init(gk_converter *converter, gk_load *load, gk_worker *worker) {
    gk_buf empty = {.budget = load->budget};
    *converter = (gk_converter){
        worker,       .list = {empty, empty},  .text = empty,         .label_numbers = empty,
        .row = empty, .first_ordinals = empty, .member_texts = empty, .placed = empty};
    gk_string_set_init(&converter->made_before, empty.budget);
    gk_string_set_init(&converter->list_items, empty.budget);
    gk_string_set_init(&converter->label_names, empty.budget);
    gk_deriver_init(&converter->deriver, empty.budget);
}

void gk_converter_release(gk_converter *converter) {
    gk_binding_release(&converter->binding);
    gk_deriver_release(&converter->deriver);
    gk_buf_release(&converter->list.items);
    gk_buf_release(&converter->list.text);
    gk_string_set_release(&converter->list_items);
    gk_buf_release(&converter->text);
    gk_string_set_release(&converter->label_names);
    gk_buf_release(&converter->label_numbers);
    gk_buf_release(&converter->row);
    gk_string_set_release(&converter->made_before);
    gk_buf_release(&converter->first_ordinals);
    gk_buf_release(&converter->member_texts);
    gk_buf_release(&converter->placed);
}

gk_status gk_converter_start(gk_converter *converter, gk_load *load, gk_source_schema *schema,
                             gk_error *error) {
    converter->error = error;
    converter->source = schema->source->plan;
    gk_buf_reset(&converter->row, GK_MIB);
    if (!gk_buf_room(&converter->row, 0)) return gk_fail_memory(error, load->budget);
    gk_status status = gk_deriver_start(&converter->deriver, schema, error);
    if (status || converter->binding.schema == schema) return status;
    return gk_bind(&converter->binding, load, schema, &converter->deriver.eval.zones, error);
}

/* Two rules may read one column, and its fault is noted once. */
void gk_convert_fault(gk_converter *converter, gk_problem_kind kind, uint32_t column,
                      const char *format, ...) {
    bool record = converter->bad && column == converter->last_bad_column && column != GK_NO_COLUMN;
    converter->bad = true;
    converter->last_bad_column = column;
    if (record || converter->status) return;
    char reason[sizeof converter->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    const gk_column_names *heading = &converter->binding.schema->heading;
    converter->status =
        gk_problem_add(converter->worker, converter->origin, kind,
                       column == GK_NO_COLUMN ? NULL : gk_column_names_at(heading, column), reason,
                       converter->error);
}
