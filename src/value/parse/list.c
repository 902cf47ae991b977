/* Lists: items between delimiters, or in the brackets of some program's notation. */
#include "base/text.h"
#include "value/parse/list_notation.h"
#include "value/scan.h"

static void split_delimited(gk_bytes text, gk_bytes delimiter, gk_list_buffer *buffer) {
    for (const uint8_t *at; (at = memmem(text.data, text.size, delimiter.data, delimiter.size));) {
        gk_list_buffer_add(buffer, gk_bytes_between(text.data, at));
        text = gk_bytes_between(at + delimiter.size, text.data + text.size);
    }
    gk_list_buffer_add(buffer, text);
}

static void split_at_blanks(gk_bytes text, gk_list_buffer *buffer) {
    while (text.size) {
        size_t size = 0;
        while (size < text.size && !gk_is_blank(text.data[size]))
            size++;
        if (size) gk_list_buffer_add(buffer, (gk_bytes){text.data, size});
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

/* Brackets belong to the items where those are points or JSON. */
static gk_enclosure split(gk_type item_type, gk_bytes text, const gk_parse_options *options,
                          gk_list_buffer *buffer) {
    bool may_enclose = item_type < GK_POINT && !options->no_brackets;
    buffer->items.size = 0;
    gk_enclosure enclosure = may_enclose
                                 ? gk_split_enclosed(text, gk_type_is_number(item_type), buffer)
                                 : GK_NOT_ENCLOSED;
    if (enclosure == GK_NOT_ENCLOSED) split_plainly(text, options, buffer);
    gk_value *items = GK_ITEMS(gk_value, &buffer->items);
    for (size_t i = 0; options->trim_items && !enclosure && i < GK_LENGTH(gk_value, &buffer->items);
         i++)
        gk_value_set_text(&items[i], gk_text_trim(gk_value_text(&items[i])));
    return enclosure;
}

bool gk_split_list(gk_type item_type, gk_bytes text, const gk_parse_options *options,
                   gk_list_buffer *buffer) {
    return split(item_type, text, options, buffer) != GK_ENCLOSED_BADLY;
}

/* Whether a number in a list has marks that may be meant to separate several. */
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
    gk_enclosure enclosure = split(item_type, text, options, buffer);
    if (enclosure == GK_ENCLOSED_BADLY) return GK_PARSE_MALFORMED;
    gk_value *items = GK_ITEMS(gk_value, &buffer->items);
    size_t count = GK_LENGTH(gk_value, &buffer->items);
    bool numbers = gk_type_is_number(item_type);
    for (size_t i = 0; i < count; i++) {
        *bad_item = gk_value_text(&items[i]);
        if (numbers && may_be_several(*bad_item, count == 1, options))
            return GK_PARSE_MAYBE_SEVERAL;
        /* A program prints its numbers with a decimal point, but may quote text as it found it. */
        bool bare =
            enclosure && bad_item->data > text.data && bad_item->data < text.data + text.size;
        gk_parse_result result =
            gk_parse_scalar(item_type, *bad_item, bare && numbers ? &printed : options, &items[i]);
        if (result != GK_PARSE_OK) return result;
    }
    *value = (gk_value){.type = GK_LIST, .as.list = {items, count, item_type}};
    return GK_PARSE_OK;
}
