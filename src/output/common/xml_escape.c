#include "output/common/xml_escape.h"

#include "base/byte_search.h"
#include "value/print.h"

/* Returns the size of the character at `at` if XML has no way to write it, and otherwise 0. */
static size_t forbidden_size(const uint8_t *at, const uint8_t *end) {
    if (*at < ' ') return *at != '\t' && *at != '\n' && *at != '\r';
    return *at == 0xEF && end - at > 2 && at[1] == 0xBF && at[2] >= 0xBE ? 3 : 0;
}

static inline uint64_t may_be_forbidden(uint64_t word) {
    return gk_any_byte_below(word, ' ') | gk_any_byte_is(word, 0xEF);
}

/* One bit tells '"' from '&', and one '<' from '>'. */
static inline uint64_t may_need_escape(uint64_t word) {
    return may_be_forbidden(word) | gk_any_byte_is(word | GK_EACH_BYTE('"' ^ '&'), '&') |
           gk_any_byte_is(word | GK_EACH_BYTE('<' ^ '>'), '>') | gk_any_byte_is(word, 0x7F);
}

bool gk_xml_lacks_character(gk_bytes text) {
    for (size_t at; (at = gk_find_byte(text, may_be_forbidden)) < text.size;) {
        if (forbidden_size(text.data + at, text.data + text.size)) return true;
        text = gk_bytes_after(text, at + 1);
    }
    return false;
}

/* Adds the byte or the forbidden character that the text starts with, and returns its size. */
static size_t escape_first(gk_buf *out, gk_bytes text) {
    const uint8_t *at = text.data;
    size_t forbidden = forbidden_size(at, at + text.size);
    if (forbidden) {
        gk_buf_format(out, "\\u%04x", forbidden == 1 ? *at : 0xFFFE + (at[2] & 1));
    } else if (*at == '<' || *at == '>' || *at == '&') {
        gk_buf_add_text(out, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
    } else if (*at < 0x80) {
        gk_buf_add_text(out, "&#");
        gk_print_unsigned(out, *at);
        gk_buf_add_byte(out, ';');
    } else {
        gk_buf_add_byte(out, *at);
    }
    return gk_max(forbidden, 1);
}

void gk_xml_escape(gk_buf *out, gk_bytes text) {
    for (size_t plain; (plain = gk_find_byte(text, may_need_escape)) < text.size;) {
        gk_buf_add(out, text.data, plain);
        text = gk_bytes_after(text, plain + escape_first(out, gk_bytes_after(text, plain)));
    }
    gk_buf_add_bytes(out, text);
}
