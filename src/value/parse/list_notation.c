#include "value/parse/list_notation.h"

#include <utf8proc.h>

#include "base/text.h"
#include "value/scan.h"

#define WHITE_SPACE " \t\r\n"

typedef struct {
    gk_bytes rest; /* of what stands between the brackets */
    uint8_t *out;  /* where the next item in quotes is decoded to */
    bool postgres;
    bool numbers;
} list_reader;

static bool scan_white_space(gk_bytes *text) {
    const uint8_t *start = text->data;
    while (gk_scan_any(text, WHITE_SPACE))
        continue;
    return text->data > start;
}

/* Reads what follows a backslash in a string of JSON, Python or DuckDB. */
static bool scan_escape(gk_bytes *text, int32_t *code) {
    static const char letters[] = "\"'\\/bfnrt";
    uint8_t letter = gk_scan_any(text, letters);
    if (letter) return (*code = (uint8_t) "\"'\\/\b\f\n\r\t"[strchr(letters, letter) - letters]);
    if (gk_scan_text(text, "x")) return gk_scan_hex(text, 2, code);
    if (gk_scan_text(text, "U00"))
        return gk_scan_hex(text, 6, code) && utf8proc_codepoint_valid(*code);
    return gk_scan_unicode_escape(text, code);
}

/* In PostgreSQL's notation a backslash only protects the next byte. */
static bool scan_quoted(list_reader *reader, uint8_t quote, gk_bytes *item) {
    gk_bytes *text = &reader->rest;
    item->data = reader->out;
    while (!gk_scan_any(text, (char[]){(char)quote, '\0'})) {
        int32_t code;
        if (gk_scan_text(text, "\\") && !reader->postgres) {
            if (!scan_escape(text, &code)) return false;
            reader->out += utf8proc_encode_char(code, reader->out);
            continue;
        }
        if (text->size == 0) return false;
        *reader->out++ = text->data[0];
        *text = gk_bytes_after(*text, 1);
    }
    item->size = (size_t)(reader->out - item->data);
    return true;
}

/* An item such as b'x' or np.str_('x') is a program's expression, and not the value itself. */
static bool ends_in_quoted_text(gk_bytes item) {
    item.size -= item.data[item.size - 1] == ')';
    uint8_t last = item.size ? item.data[item.size - 1] : 0;
    return (last == '\'' || last == '"') && memchr(item.data, last, item.size - 1);
}

/* The commas of a tuple or a call, as in [(1, 2)], have cut it up. */
static bool has_open_parenthesis(gk_bytes item) {
    const uint8_t *open = memrchr(item.data, '(', item.size);
    return open && !memchr(open, ')', (size_t)(item.data + item.size - open));
}

/* A semicolon ends an item in square brackets too, and so makes [a;b] a fault: that is one item to
 * DuckDB, and two to a person. */
static bool scan_bare(list_reader *reader, gk_bytes *item) {
    const char *stops = reader->postgres  ? ",{}\"\\"
                        : reader->numbers ? ",;[]" WHITE_SPACE
                                          : ",;[]{}";
    gk_bytes *text = &reader->rest;
    size_t size = 0;
    while (size < text->size && !strchr(stops, text->data[size]))
        size++;
    *item = gk_text_trim((gk_bytes){text->data, size});
    *text = gk_bytes_after(*text, size);
    return item->size && !gk_text_is_word(*item, "null") && !ends_in_quoted_text(*item) &&
           (reader->postgres ||
            !(gk_bytes_equal(*item, gk_bytes_of("None")) || has_open_parenthesis(*item)));
}

/* NumPy prints no commas, so blanks alone separate numbers, and items in quotes. */
static bool scan_items(list_reader *reader, gk_list_buffer *buffer) {
    gk_bytes *text = &reader->rest;
    bool commas = false;
    bool blanks = false;
    for (scan_white_space(text); text->size; scan_white_space(text)) {
        gk_bytes item;
        uint8_t quote = gk_scan_any(text, reader->postgres ? "\"" : "\"'");
        if (quote ? !scan_quoted(reader, quote, &item)
                  : (blanks && !reader->numbers) || !scan_bare(reader, &item))
            return false;
        gk_list_buffer_add(buffer, item);
        bool spaced = scan_white_space(text);
        if (gk_scan_text(text, ",")) {
            commas = true;
            if (reader->postgres && !text->size) return false;
        } else if (text->size) {
            if (!spaced || reader->postgres) return false;
            blanks = true;
        }
    }
    return !(commas && blanks);
}

/* Whether the bracket that opens the text is closed before its end, as in [1] and [2]. */
static bool closes_early(gk_bytes inside) {
    size_t depth = 0;
    for (size_t i = 0; i < inside.size; i++) {
        depth += inside.data[i] == '[';
        if (inside.data[i] == ']' && depth-- == 0) return true;
    }
    return false;
}

gk_enclosure gk_split_enclosed(gk_bytes text, bool numbers, gk_list_buffer *buffer) {
    text = gk_text_trim(text);
    uint8_t open = text.size >= 2 ? gk_scan_any(&text, "[{(") : 0;
    if (!open || text.data[--text.size] != (open == '(' ? ')' : open + 2)) return GK_NOT_ENCLOSED;
    bool quoted = text.size && (text.data[0] == '\'' || text.data[0] == '"');
    if (open == '(' && text.size && !quoted && !(numbers && memchr(text.data, ',', text.size)))
        return GK_NOT_ENCLOSED;
    list_reader reader = {text, gk_buf_array(&buffer->text, text.size, 1), open == '{', numbers};
    if (!reader.out || scan_items(&reader, buffer)) return GK_ENCLOSED;
    buffer->items.size = 0;
    return open == '[' && !quoted && closes_early(text) ? GK_NOT_ENCLOSED : GK_ENCLOSED_BADLY;
}
