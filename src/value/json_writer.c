#include "value/json_writer.h"

#include <math.h>

#include "base/byte_search.h"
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

/* Returns the length of the character at the start of `text` if it must be escaped, and otherwise
 * 0. Besides those that JSON demands, the other control characters and Unicode's two line breaks
 * are escaped, since YAML and scripts act on them. */
static inline size_t needs_escape(gk_bytes text, unsigned *code) {
    const uint8_t *at = text.data;
    *code = *at;
    if (*at < 0x80) return *at < ' ' || *at == '"' || *at == '\\' || *at == 0x7F;
    if (*at == 0xC2 && text.size >= 2 && (*code = at[1]) < 0xA0) return 2;
    if (*at != 0xE2 || text.size < 3 || at[1] != 0x80 || (at[2] | 1) != 0xA9) return 0;
    *code = 0x2028 + (at[2] & 1U);
    return 3;
}

/* Finds the bytes that start the characters which needs_escape looks for. */
static inline uint64_t may_need_escape(uint64_t word) {
    return gk_any_byte_below(word, ' ') | gk_any_byte_is(word, '"') | gk_any_byte_is(word, '\\') |
           gk_any_byte_is(word, 0x7F) | gk_any_byte_is(word | GK_EACH_BYTE(0x20), 0xE2);
}

void gk_print_json_string(gk_buf *out, gk_bytes text) {
    gk_buf_add_byte(out, '"');
    for (size_t plain; (plain = gk_find_byte(text, may_need_escape)) < text.size;) {
        unsigned code;
        size_t size = needs_escape(gk_bytes_after(text, plain), &code);
        gk_buf_add(out, text.data, plain + (size == 0));
        if (size) print_escape(out, code);
        text = gk_bytes_after(text, plain + gk_max(size, 1));
    }
    gk_buf_add_bytes(out, text);
    gk_buf_add_byte(out, '"');
}

/* Schemas and keys are written this way, so any change to the spelling changes the bytes of stores.
 * It is kept out of line, as exports never need it. */
__attribute__((noinline)) void gk_print_ascii_json_string(gk_buf *out, gk_bytes text,
                                                          bool like_python) {
    static const char plain[] = "\"\\\b\f\n\r\t";
    gk_buf_add_byte(out, '"');
    while (text.size) {
        unsigned code = (unsigned)gk_text_take_character(&text);
        const char *known = code && code < 0x80 ? strchr(plain, (int)code) : NULL;
        if (known)
            gk_buf_format(out, "\\%c", "\"\\bfnrt"[known - plain]);
        else if (code >= ' ' && code < (like_python ? 0x7F : 0x80))
            gk_buf_add_byte(out, (uint8_t)code);
        else if (code < 0x10000)
            gk_buf_format(out, like_python ? "\\u%04x" : "\\u%04X", code);
        else
            gk_buf_format(out, like_python ? "\\u%04x\\u%04x" : "\\u%04X\\u%04X",
                          0xD800 + ((code - 0x10000) >> 10), 0xDC00 + (code & 0x3FF));
    }
    gk_buf_add_byte(out, '"');
}

void gk_json_write_string(gk_json_writer *json, gk_bytes text) {
    gk_buf *out = gk_json_begin_raw(json);
    if (json->ascii)
        gk_print_ascii_json_string(out, text, false);
    else
        gk_print_json_string(out, text);
}

void gk_json_write_name(gk_json_writer *json, gk_bytes name) {
    gk_json_write_string(json, name);
    gk_buf_add_byte(json->out, ':');
    json->needs_comma = false;
}

void gk_json_write_text(gk_json_writer *json, const char *text) {
    if (text)
        gk_json_write_string(json, gk_bytes_of(text));
    else
        gk_buf_add_text(gk_json_begin_raw(json), "null");
}

void gk_json_write_texts(gk_json_writer *json, const char *const *texts, size_t count) {
    gk_json_begin_array(json);
    for (size_t i = 0; i < count; i++)
        gk_json_write_string(json, gk_bytes_of(texts[i]));
    gk_json_end_array(json);
}

void gk_json_write_count(gk_json_writer *json, uint64_t count) {
    gk_print_unsigned(gk_json_begin_raw(json), count);
}

/* Copies valid JSON onto one line, with the same characters escaped as in a string. */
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

static void write_items(gk_json_writer *json, const gk_value *value) {
    bool map = value->type == GK_MAP;
    const gk_value *item = value->as.list.items;
    (map ? gk_json_begin_object : gk_json_begin_array)(json);
    for (size_t i = 0; i < value->as.list.count; i++) {
        if (map) gk_json_write_name(json, gk_value_text(item++));
        gk_json_write_value(json, item++);
    }
    (map ? gk_json_end_object : gk_json_end_array)(json);
}

void gk_json_write_value(gk_json_writer *json, const gk_value *value) {
    gk_type type = value->type;
    if (type == GK_STRING) {
        gk_json_write_string(json, gk_value_text(value));
    } else if (gk_type_has_items(type)) {
        write_items(json, value);
    } else if (gk_type_is_element(type)) {
        gk_json_write_count(json, gk_element_id(value));
    } else if (type == GK_JSON) {
        print_embedded(gk_json_begin_raw(json), gk_value_text(value));
    } else {
        gk_buf *out = gk_json_begin_raw(json);
        bool quoted = gk_type_is_temporal(type) || type == GK_DURATION ||
                      (type == GK_FLOAT && !isfinite(value->as.real));
        if (quoted) gk_buf_add_byte(out, '"');
        gk_print_scalar(out, value);
        if (quoted) gk_buf_add_byte(out, '"');
    }
}

void gk_print_json(gk_buf *out, const gk_value *value) {
    gk_json_write_value(&(gk_json_writer){.out = out}, value);
}

char *gk_value_json(const gk_value *value) {
    gk_buf out = {0};
    gk_print_json(&out, value);
    const char *text = gk_buf_text(&out);
    char *copy = out.failed ? NULL : strdup(text);
    gk_buf_release(&out);
    return copy;
}
