#include "source/query/result_file.h"

#include <math.h>

#include "base/text.h"
#include "value/json_writer.h"

enum { WRITTEN_AT_ONCE = 64 * 1024 };

/* Returns the type of a value, or of a list's items, if JSON would lose it, and otherwise
 * GK_NULL. */
static gk_type_code hidden_type(const gk_value *value) {
    if (value->type == GK_FLOAT) return isfinite(value->as.real) ? GK_NULL : GK_FLOAT;
    if (value->type != GK_LIST)
        return value->type >= GK_DATE && value->type <= GK_POINT ? (gk_type_code)value->type
                                                                 : GK_NULL;
    const gk_value *items = value->as.list.items;
    gk_type type = value->as.list.count ? items->type : value->as.list.item_type;
    bool hidden = value->as.list.count == 0;
    if (!gk_type_is_scalar(type)) return GK_NULL;
    for (size_t i = 0; i < value->as.list.count; i++) {
        if (items[i].type != type) return GK_NULL;
        hidden |= hidden_type(&items[i]) != GK_NULL;
    }
    return hidden ? (gk_type_code)(GK_LIST | type) : GK_NULL;
}

static gk_status add_row(gk_buf *out, const char *const *names, const gk_value *row, size_t width,
                         gk_error *error) {
    bool typed = false;
    gk_json_writer json = {.out = out};
    gk_json_begin_object(&json);
    for (size_t i = 0; i < width; i++) {
        if (gk_value_holds_elements(&row[i]))
            return gk_fail(
                error, GK_INVALID,
                "the column %s holds a vertex or an edge; return its key or its properties",
                gk_quote_name(names[i]).text);
        gk_json_write_name(&json, gk_bytes_of(names[i]));
        gk_json_write_value(&json, &row[i]);
        typed |= hidden_type(&row[i]) != GK_NULL;
    }
    gk_json_end_object(&json);
    for (size_t i = 0; typed && i < width; i++) {
        gk_buf_add_byte(out, i ? ' ' : '\t');
        gk_buf_add_text(out, hidden_type(&row[i]) ? gk_type_code_name(hidden_type(&row[i])) : "-");
    }
    gk_buf_add_byte(out, '\n');
    return gk_buf_check(out, error);
}

static gk_status write_out(gk_input *input, gk_buf *text, gk_error *error) {
    gk_status status = gk_temp_file_write(&input->copy, gk_buf_bytes(text), input->size, error);
    input->size += text->size;
    text->size = 0;
    return status;
}

gk_status gk_input_spool_query(gk_input *input, gk_query *query, const char *folder,
                               gk_error *error) {
    size_t width;
    const char *const *names = gk_query_columns(query, &width);
    const gk_value *row;
    gk_buf text = {0};
    gk_status status = gk_temp_file_open(&input->copy, folder, error);
    input->size = 0;
    while (!status && !(status = gk_query_next(query, &row, error))) {
        status = add_row(&text, names, row, width, error);
        if (!status && text.size >= WRITTEN_AT_ONCE) status = write_out(input, &text, error);
    }
    if (status == GK_DONE) status = write_out(input, &text, error);
    gk_buf_release(&text);
    return status;
}

gk_bytes gk_row_cut_types(gk_bytes *line) {
    const uint8_t *tab = memchr(line->data, '\t', line->size);
    gk_bytes types = gk_bytes_after(*line, tab ? (size_t)(tab - line->data) + 1 : line->size);
    line->size -= types.size + (tab != NULL);
    return types;
}

static bool restore(gk_eval *eval, gk_type type, gk_bytes json, gk_value *value) {
    gk_bytes text = value->type == GK_STRING ? gk_value_text(value) : json;
    return value->type == type ||
           !gk_parse_standalone(type, text, (gk_parse_options){.zones = &eval->zones}, value,
                                eval->error);
}

bool gk_row_restore_type(gk_eval *eval, gk_bytes *types, gk_bytes json, gk_value *value) {
    const uint8_t *space = types->size ? memchr(types->data, ' ', types->size) : NULL;
    gk_bytes name = space ? gk_bytes_between(types->data, space) : *types;
    gk_type_code code = name.size > 1 ? gk_type_code_from_name(name) : GK_NULL;
    *types = gk_bytes_after(*types, name.size + (space != NULL));
    if (!(code & GK_LIST)) return !code || restore(eval, (gk_type)code, json, value);
    value->as.list.item_type = gk_type_code_item(code);
    for (size_t i = 0; i < value->as.list.count; i++)
        if (!restore(eval, gk_type_code_item(code), gk_json_take_item(&json),
                     (gk_value *)&value->as.list.items[i]))
            return false;
    return true;
}
