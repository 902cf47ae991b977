/* Lists: items between delimiters, or in the brackets of some program's notation. */
#include "base/text.h"
#include "value/parse/list_notation.h"
#include "value/scan.h"

static void split_delimited(gk_bytes text, gk_bytes delimiter, gk_list_buffer *space) {
    for (const uint8_t *at; (at = memmem(text.data, text.size, delimiter.data, delimiter.size));) {
        gk_list_buffer_add(space, gk_bytes_between(text.data, at));
        text = gk_bytes_between(at + delimiter.size, text.data + text.size);
    }
    gk_list_buffer_add(space, text);
}

static void split_at_blanks(gk_bytes text, gk_list_buffer *space) {
    while (text.size) {
        size_t size = 0;
        while (size < text.size && !gk_is_blank(text.data[size]))
            size++;
        if (size) gk_list_buffer_add(space, (gk_bytes){text.data, size});
        text = gk_bytes_after(text, gk_max(size, 1));
    }
}

/* Joins each item that ends in a backslash to the next, with the delimiter in its place. */
static void join_escaped(gk_bytes text, gk_bytes delimiter, gk_list_buffer *space) {
    gk_value *items = GK_ITEMS(gk_value, &space->items);
    size_t count = GK_LENGTH(gk_value, &space->items);
    uint8_t *out = gk_buf_array(&space->text, text.size, 1);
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
    space->items.size = kept * sizeof *items;
}

static void split_plainly(gk_bytes text, const gk_parse_options *spelling, gk_list_buffer *space) {
    gk_bytes delimiter = spelling->list_delimiter;
    if (!delimiter.size) delimiter = gk_bytes_of(";");
    if (gk_delimiter_is_blanks(delimiter))
        split_at_blanks(text, space);
    else
        split_delimited(text, delimiter, space);
    if (spelling->list_escape && memchr(text.data, '\\', text.size))
        join_escaped(text, delimiter, space);
}

/* Brackets belong to the items where those are points or JSON. */
static gk_enclosure split(gk_type item_type, gk_bytes text, const gk_parse_options *spelling,
                          gk_list_buffer *space) {
    bool may_enclose = item_type < GK_POINT && !spelling->no_brackets;
    space->items.size = 0;
    gk_enclosure enclosure = may_enclose
                                 ? gk_split_enclosed(text, gk_type_is_number(item_type), space)
                                 : GK_NOT_ENCLOSED;
    if (enclosure == GK_NOT_ENCLOSED) split_plainly(text, spelling, space);
    gk_value *items = GK_ITEMS(gk_value, &space->items);
    for (size_t i = 0; spelling->trim_items && !enclosure && i < GK_LENGTH(gk_value, &space->items);
         i++)
        gk_value_set_text(&items[i], gk_text_trim(gk_value_text(&items[i])));
    return enclosure;
}

bool gk_split_list(gk_type item_type, gk_bytes text, const gk_parse_options *spelling,
                   gk_list_buffer *space) {
    return split(item_type, text, spelling, space) != GK_ENCLOSED_BADLY;
}

/* Whether a number in a list has marks that may be meant to separate several. */
static bool may_be_several(gk_bytes number, bool alone, const gk_parse_options *spelling) {
    bool stated = spelling->list_delimiter.size;
    if (alone && memchr(number.data, ',', number.size))
        return !stated || spelling->convention == GK_DECIMAL_POINT;
    number = gk_text_trim(number);
    return !stated && memchr(number.data, ' ', number.size);
}

gk_parse_result gk_parse_list(gk_type item_type, gk_bytes text, const gk_parse_options *spelling,
                              gk_list_buffer *space, gk_value *value, gk_bytes *culprit) {
    static const gk_parse_options printed = {.convention = GK_DECIMAL_POINT};
    *culprit = (gk_bytes){0};
    gk_enclosure enclosure = split(item_type, text, spelling, space);
    if (enclosure == GK_ENCLOSED_BADLY) return GK_PARSE_MALFORMED;
    gk_value *items = GK_ITEMS(gk_value, &space->items);
    size_t count = GK_LENGTH(gk_value, &space->items);
    bool numbers = gk_type_is_number(item_type);
    for (size_t i = 0; i < count; i++) {
        *culprit = gk_value_text(&items[i]);
        if (numbers && may_be_several(*culprit, count == 1, spelling))
            return GK_PARSE_MAYBE_SEVERAL;
        /* A program prints its numbers with a decimal point, but may quote text as it found it. */
        bool bare = enclosure && culprit->data > text.data && culprit->data < text.data + text.size;
        gk_parse_result reading =
            gk_parse_scalar(item_type, *culprit, bare && numbers ? &printed : spelling, &items[i]);
        if (reading != GK_PARSE_OK) return reading;
    }
    *value = (gk_value){.type = GK_LIST, .as.list = {items, count, item_type}};
    return GK_PARSE_OK;
}
