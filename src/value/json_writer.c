#include <math.h>

#include "base/text.h"
#include "value/print.h"

static void print_escape(gk_buf *out, unsigned code) {
    static const char plain[] = "\"\\\n\r\t";
    const char *known = code && code < 0x80 ? strchr(plain, (int)code) : NULL;
    if (known)
        gk_buf_format(out, "\\%c", "\"\\nrt"[known - plain]);
    else
        gk_buf_format(out, "\\u%04x", code);
}

/* The length of a character at the start of `text` that must be escaped, or 0. Beside JSON's own,
 * those are the other controls and Unicode's two line breaks, which YAML and scripts act on. */
static inline size_t needs_escape(gk_bytes text, unsigned *code) {
    const uint8_t *at = text.data;
    *code = *at;
    if (*at < 0x80) return *at < ' ' || *at == '"' || *at == '\\' || *at == 0x7F;
    if (*at == 0xC2 && text.size >= 2 && (*code = at[1]) < 0xA0) return 2;
    if (*at != 0xE2 || text.size < 3 || at[1] != 0x80 || (at[2] | 1) != 0xA9) return 0;
    *code = 0x2028 + (at[2] & 1U);
    return 3;
}

void gk_print_json_string(gk_buf *out, gk_bytes text) {
    size_t done = 0;
    gk_buf_add_byte(out, '"');
    for (size_t i = 0; i < text.size; i++) {
        unsigned code;
        size_t size = needs_escape(gk_bytes_after(text, i), &code);
        if (size == 0) continue;
        gk_buf_add(out, text.data + done, i - done);
        print_escape(out, code);
        done = i + size;
        i = done - 1;
    }
    if (done < text.size) gk_buf_add_bytes(out, gk_bytes_after(text, done));
    gk_buf_add_byte(out, '"');
}

/* Sound JSON, on one line and as safe as a string is. */
static void print_embedded(gk_buf *out, gk_bytes text) {
    bool in_string = false;
    for (size_t i = 0; i < text.size; i++) {
        uint8_t byte = text.data[i];
        unsigned code;
        size_t size = byte >= 0x7F ? needs_escape(gk_bytes_after(text, i), &code) : 0;
        if (size) {
            print_escape(out, code);
            i += size - 1;
        } else if (in_string || byte > ' ') {
            gk_buf_add(out, text.data + i, byte == '\\' ? 2 : 1);
            i += byte == '\\';
            in_string ^= byte == '"';
        }
    }
}

static void print_items(gk_buf *out, const gk_value *value) {
    bool map = value->type == GK_MAP;
    gk_buf_add_byte(out, map ? '{' : '[');
    for (size_t i = 0; i < gk_item_count(value); i++) {
        if (i) gk_buf_add_byte(out, map && i % 2 ? ':' : ',');
        gk_print_json(out, &value->as.list.items[i]);
    }
    gk_buf_add_byte(out, map ? '}' : ']');
}

void gk_print_json(gk_buf *out, const gk_value *value) {
    gk_type type = value->type;
    if (gk_type_has_items(type)) {
        print_items(out, value);
    } else if (gk_type_is_element(type)) {
        gk_print_unsigned(out, gk_element_id(value));
    } else if (type == GK_STRING || type == GK_JSON) {
        (type == GK_STRING ? gk_print_json_string : print_embedded)(out, gk_value_text(value));
    } else {
        bool quoted = gk_type_is_temporal(type) || type == GK_DURATION ||
                      (type == GK_FLOAT && !isfinite(value->as.real));
        if (quoted) gk_buf_add_byte(out, '"');
        gk_print_scalar(out, value);
        if (quoted) gk_buf_add_byte(out, '"');
    }
}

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

char *gk_value_json(const gk_value *value) {
    gk_buf out = {0};
    gk_print_json(&out, value);
    const char *text = gk_buf_text(&out);
    char *copy = out.failed ? NULL : strdup(text);
    gk_buf_release(&out);
    return copy;
}
