#include "value/describe.h"

#include "base/text.h"
#include "value/json_writer.h"

void gk_print_clipped(gk_buf *out, const gk_value *value) {
    enum { SHOWN_BYTES = 200 };
    size_t start = out->size;
    if (value->type == GK_STRING)
        gk_buf_add_text(out, gk_quote(gk_value_text(value)).text);
    else
        gk_print_json(out, value);
    if (out->size - start <= SHOWN_BYTES) return;
    out->size = start + gk_text_valid_prefix((gk_bytes){out->data + start, SHOWN_BYTES});
    gk_buf_add_text(out, "...");
}

void gk_print_described(gk_buf *out, const gk_value *value) {
    if (value->type != GK_NULL)
        gk_buf_format(out, "the %s ", gk_type_code_name((gk_type_code)value->type));
    gk_print_clipped(out, value);
}
