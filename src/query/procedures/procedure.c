#include "query/procedures/procedure.h"

#include "value/copy.h"

bool gk_yield(gk_invocation *call, const gk_value *values, size_t count) {
    size_t width = call->procedure->width;
    if (call->eval->error->status || !gk_eval_tick(call->eval)) return false;
    gk_value *row = gk_buf_extend(call->rows, width * sizeof *row);
    bool copied = row != NULL;
    for (size_t i = 0; copied && i < width; i++) {
        row[i] = i < count ? values[i] : gk_null();
        copied = gk_value_deep_copy(&call->eval->arena, &row[i]);
    }
    return copied || gk_eval_fail_memory(call->eval);
}

gk_value gk_text_list(gk_eval *eval, const char *const *texts, size_t count) {
    gk_value list;
    gk_value *items = gk_eval_list(eval, count, &list);
    for (size_t i = 0; items && i < count; i++)
        items[i] = gk_string(texts[i]);
    return items ? list : gk_null();
}

gk_value gk_taken_text(gk_eval *eval) {
    gk_value text;
    return gk_eval_take_text(eval, &text) ? text : gk_null();
}

void gk_add_quoted_name(gk_buf *out, const char *name) {
    gk_buf_add_byte(out, '`');
    for (; *name; name++) {
        if (*name == '`') gk_buf_add_byte(out, '`');
        gk_buf_add_byte(out, (uint8_t)*name);
    }
    gk_buf_add_byte(out, '`');
}

const char *gk_name_argument(gk_invocation *call, size_t argument) {
    const gk_value *given = &call->arguments[argument];
    return given->type ? gk_name_of_text(call->eval, gk_value_text(given)) : "";
}
