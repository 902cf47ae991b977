#include "value/parse/list.h"

#include <utf8proc.h>

#include "base/text.h"
#include "value/parse/scalar.h"
#include "value/scan.h"

typedef enum {
    NOT_ENCLOSED, /* The text is no list in brackets, though it may have some: "[1] or [2]". */
    ENCLOSED,
    ENCLOSED_BADLY, /* The list is malformed or nested, has a null, or can be read in two ways. */
} enclosure;

static inline void add_item(gk_list_buffer *buffer, gk_bytes text) {
    gk_value item = gk_value_from_text(text);
    gk_buf_add(&buffer->items, &item, sizeof item);
}

#define WHITE_SPACE " \t\r\n"

typedef struct {
    gk_bytes rest; /* the unread text between the brackets */
    uint8_t *out;  /* where the next quoted item is decoded to */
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

/* Takes a quoted item, after its opening quote. In PostgreSQL's notation a backslash only protects
 * the next byte. */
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

/* Detects an item such as b'x' or np.str_('x'), which is a program's expression and not the value
 * itself. */
static bool ends_in_quoted_text(gk_bytes item) {
    item.size -= item.data[item.size - 1] == ')';
    uint8_t last = item.size ? item.data[item.size - 1] : 0;
    return (last == '\'' || last == '"') && memchr(item.data, last, item.size - 1);
}

/* Detects a piece of a tuple or a call that was cut at its commas, as in [(1, 2)]. */
static bool has_open_parenthesis(gk_bytes item) {
    const uint8_t *open = memrchr(item.data, '(', item.size);
    return open && !memchr(open, ')', (size_t)(item.data + item.size - open));
}

/* Takes an item without quotes. A semicolon ends an item in square brackets too, which makes [a;b]
 * an error: that is one item to DuckDB, and two to a person. */
static bool scan_unquoted(list_reader *reader, gk_bytes *item) {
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

/* Takes all the items. NumPy prints no commas, so blanks alone may separate numbers or quoted
 * items. */
static bool scan_items(list_reader *reader, gk_list_buffer *buffer) {
    gk_bytes *text = &reader->rest;
    bool commas = false;
    bool blanks = false;
    for (scan_white_space(text); text->size; scan_white_space(text)) {
        gk_bytes item;
        uint8_t quote = gk_scan_any(text, reader->postgres ? "\"" : "\"'");
        if (quote ? !scan_quoted(reader, quote, &item)
                  : (blanks && !reader->numbers) || !scan_unquoted(reader, &item))
            return false;
        add_item(buffer, item);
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

/* Returns whether the opening bracket is closed before the text ends, as in "[1] and [2]". */
static bool closes_early(gk_bytes inside) {
    size_t depth = 0;
    for (size_t i = 0; i < inside.size; i++) {
        depth += inside.data[i] == '[';
        if (inside.data[i] == ']' && depth-- == 0) return true;
    }
    return false;
}

/* Splits a list in brackets into strings. Spaces alone may separate `numbers`. */
static enclosure split_enclosed(gk_bytes text, bool numbers, gk_list_buffer *buffer) {
    text = gk_text_trim(text);
    uint8_t open = text.size >= 2 ? gk_scan_any(&text, "[{(") : 0;
    if (!open || text.data[--text.size] != (open == '(' ? ')' : open + 2)) return NOT_ENCLOSED;
    bool quoted = text.size && (text.data[0] == '\'' || text.data[0] == '"');
    if (open == '(' && text.size && !quoted && !(numbers && memchr(text.data, ',', text.size)))
        return NOT_ENCLOSED;
    list_reader reader = {text, gk_buf_array(&buffer->text, text.size, 1), open == '{', numbers};
    if (!reader.out || scan_items(&reader, buffer)) return ENCLOSED;
    buffer->items.size = 0;
    return open == '[' && !quoted && closes_early(text) ? NOT_ENCLOSED : ENCLOSED_BADLY;
}

static void split_delimited(gk_bytes text, gk_bytes delimiter, gk_list_buffer *buffer) {
    for (const uint8_t *at; (at = memmem(text.data, text.size, delimiter.data, delimiter.size));) {
        add_item(buffer, gk_bytes_between(text.data, at));
        text = gk_bytes_between(at + delimiter.size, text.data + text.size);
    }
    add_item(buffer, text);
}

static void split_at_blanks(gk_bytes text, gk_list_buffer *buffer) {
    while (text.size) {
        size_t size = 0;
        while (size < text.size && !gk_is_blank(text.data[size]))
            size++;
        if (size) add_item(buffer, (gk_bytes){text.data, size});
        text = gk_bytes_after(text, gk_max(size, 1));
    }
}

/* Joins each item that ends in a backslash to the next, with the delimiter in its place. */
static void join_escaped(gk_bytes text, gk_bytes delimiter, gk_list_buffer *buffer) {
    gk_value *items = GK_ITEMS(gk_value, &buffer->items);
    size_t count = GK_LENGTH(gk_value, &buffer->items);
    uint8_t *out = gk_buf_array(&buffer->text, text.size, 1);
    const uint8_t *start = out;
    size_t kept = 0;
    for (size_t i = 0; out && i < count; i++) {
        gk_bytes piece = gk_value_text(&items[i]);
        bool escaped = i + 1 < count && piece.size && piece.data[piece.size - 1] == '\\';
        out = mempcpy(out, piece.data, piece.size - escaped);
        if (escaped) {
            out = mempcpy(out, delimiter.data, delimiter.size);
            continue;
        }
        gk_value_set_text(&items[kept++], gk_bytes_between(start, out));
        start = out;
    }
    buffer->items.size = kept * sizeof *items;
}

static void split_plainly(gk_bytes text, const gk_parse_options *options, gk_list_buffer *buffer) {
    gk_bytes delimiter = options->list_delimiter;
    if (!delimiter.size) delimiter = gk_bytes_of(";");
    if (gk_delimiter_is_blanks(delimiter))
        split_at_blanks(text, buffer);
    else
        split_delimited(text, delimiter, buffer);
    if (options->list_escape && memchr(text.data, '\\', text.size))
        join_escaped(text, delimiter, buffer);
}

/* Splits a list of either kind. In a list of points or JSON, brackets belong to the items. */
static enclosure split(gk_type item_type, gk_bytes text, const gk_parse_options *options,
                       gk_list_buffer *buffer) {
    bool may_enclose = item_type < GK_POINT && !options->no_brackets;
    buffer->items.size = 0;
    enclosure form =
        may_enclose ? split_enclosed(text, gk_type_is_number(item_type), buffer) : NOT_ENCLOSED;
    if (form == NOT_ENCLOSED) split_plainly(text, options, buffer);
    gk_value *items = GK_ITEMS(gk_value, &buffer->items);
    for (size_t i = 0; options->trim_items && !form && i < GK_LENGTH(gk_value, &buffer->items); i++)
        gk_value_set_text(&items[i], gk_text_trim(gk_value_text(&items[i])));
    return form;
}

bool gk_split_list(gk_type item_type, gk_bytes text, const gk_parse_options *options,
                   gk_list_buffer *buffer) {
    return split(item_type, text, options, buffer) != ENCLOSED_BADLY;
}

/* Returns whether a number in a list has commas or spaces that may be meant to separate several. */
static bool may_be_several(gk_bytes number, bool alone, const gk_parse_options *options) {
    bool stated = options->list_delimiter.size;
    if (alone && memchr(number.data, ',', number.size))
        return !stated || options->convention == GK_DECIMAL_POINT;
    number = gk_text_trim(number);
    return !stated && memchr(number.data, ' ', number.size);
}

gk_parse_result gk_parse_list(gk_type item_type, gk_bytes text, const gk_parse_options *options,
                              gk_list_buffer *buffer, gk_value *value, gk_bytes *bad_item) {
    static const gk_parse_options printed = {.convention = GK_DECIMAL_POINT};
    *bad_item = (gk_bytes){0};
    enclosure form = split(item_type, text, options, buffer);
    if (form == ENCLOSED_BADLY) return GK_PARSE_MALFORMED;
    gk_value *items = GK_ITEMS(gk_value, &buffer->items);
    size_t count = GK_LENGTH(gk_value, &buffer->items);
    bool numbers = gk_type_is_number(item_type);
    for (size_t i = 0; i < count; i++) {
        *bad_item = gk_value_text(&items[i]);
        if (numbers && may_be_several(*bad_item, count == 1, options))
            return GK_PARSE_MAYBE_SEVERAL;
        /* A program prints its numbers with a decimal point, but may quote text as it found it. */
        bool bare = form && bad_item->data > text.data && bad_item->data < text.data + text.size;
        gk_parse_result result =
            gk_parse_scalar(item_type, *bad_item, bare && numbers ? &printed : options, &items[i]);
        if (result != GK_PARSE_OK) return result;
    }
    *value = (gk_value){.type = GK_LIST, .as.list = {items, count, item_type}};
    return GK_PARSE_OK;
}
