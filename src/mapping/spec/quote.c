#include "mapping/spec/quote.h"

#include "base/text.h"
#include "value/scan.h"

static bool is_plain_name(const char *name) {
    static const char *const words[] = {"and",  "or",    "xor",      "not",     "is",       "in",
                                        "case", "when",  "then",     "else",    "end",      "null",
                                        "true", "false", "starts",   "ends",    "contains", "where",
                                        "nan",  "inf",   "infinity", "distinct"};
    bool plain = *name && !gk_is_digit(*name);
    for (const char *at = name; *at; at++)
        plain &= gk_is_letter(*at) || gk_is_digit(*at) || *at == '_';
    for (size_t i = 0; i < GK_COUNT(words); i++)
        plain &= !gk_text_is_word(gk_bytes_of(name), words[i]);
    return plain;
}

void gk_add_identifier(gk_buf *out, const char *name) {
    const char *quote = is_plain_name(name) ? "" : "`";
    gk_buf_add_text(out, quote);
    for (; *name; name++)
        gk_buf_format(out, *name == '`' ? "`%c" : "%c", *name);
    gk_buf_add_text(out, quote);
}

void gk_add_string_literal(gk_buf *out, const char *text) {
    gk_buf_add_byte(out, '\'');
    for (const uint8_t *at = (const uint8_t *)text; *at; at++)
        gk_buf_format(out, *at < ' ' ? "\\u%04x" : strchr("'\\", *at) ? "\\%c" : "%c", *at);
    gk_buf_add_byte(out, '\'');
}
