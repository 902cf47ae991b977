/* Lists: items between delimiters, or PostgreSQL's array notation. */
#include "base/text.h"
#include "value/parse.h"
#include "value/scan.h"

static void add_item(gk_list_space *space, gk_bytes text) {
    gk_value item = gk_value_from_text(text);
    gk_buf_add(&space->items, &item, sizeof item);
}

static void split_delimited(gk_bytes text, gk_bytes delimiter, gk_list_space *space) {
    for (const uint8_t *at; (at = memmem(text.data, text.size, delimiter.data, delimiter.size));) {
        add_item(space, gk_bytes_between(text.data, at));
        text = gk_bytes_between(at + delimiter.size, text.data + text.size);
    }
    add_item(space, text);
}

/* Joins each item that ends in a backslash to the next, with the delimiter in its place. */
static void join_escaped(gk_bytes text, gk_bytes delimiter, gk_list_space *space) {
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

/* Copies what follows an opening quote to `*out`, without its backslashes. */
static bool scan_quoted_item(gk_bytes *text, uint8_t **out, gk_bytes *item) {
    item->data = *out;
    while (!gk_scan_text(text, "\"")) {
        gk_scan_text(text, "\\");
        if (text->size == 0) return false;
        *(*out)++ = text->data[0];
        *text = gk_bytes_after(*text, 1);
    }
    item->size = (size_t)(*out - item->data);
    return true;
}

static bool scan_bare_item(gk_bytes *text, gk_bytes *item) {
    size_t size = 0;
    while (size < text->size && !strchr(",{}\"\\", text->data[size]))
        size++;
    *item = gk_text_trim((gk_bytes){text->data, size});
    *text = gk_bytes_after(*text, size);
    return item->size && !gk_text_is_word(*item, "null");
}

static bool split_array(gk_bytes inside, gk_list_space *space) {
    uint8_t *out = gk_buf_array(&space->text, inside.size, 1);
    if (!out || inside.size == 0) return true;
    do {
        gk_bytes item;
        gk_scan_spaces(&inside);
        if (gk_scan_text(&inside, "\"") ? !scan_quoted_item(&inside, &out, &item)
                                        : !scan_bare_item(&inside, &item))
            return false;
        add_item(space, item);
        gk_scan_spaces(&inside);
    } while (gk_scan_text(&inside, ","));
    return inside.size == 0;
}

bool gk_split_list(gk_bytes text, const gk_spelling *spelling, gk_list_space *space) {
    gk_bytes delimiter = spelling->list_delimiter;
    space->items.size = 0;
    if (!delimiter.size && text.size >= 2 && text.data[0] == '{' && text.data[text.size - 1] == '}')
        return split_array((gk_bytes){text.data + 1, text.size - 2}, space);
    if (!delimiter.size) delimiter = gk_bytes_of(";");
    split_delimited(text, delimiter, space);
    if (spelling->list_escape && memchr(text.data, '\\', text.size))
        join_escaped(text, delimiter, space);
    gk_value *items = GK_ITEMS(gk_value, &space->items);
    for (size_t i = 0; spelling->trim_items && i < GK_LENGTH(gk_value, &space->items); i++)
        gk_value_set_text(&items[i], gk_text_trim(gk_value_text(&items[i])));
    return true;
}

gk_reading gk_parse_list(gk_type item_type, gk_bytes text, const gk_spelling *spelling,
                         gk_list_space *space, gk_value *value, gk_bytes *culprit) {
    *culprit = (gk_bytes){0};
    if (!gk_split_list(text, spelling, space)) return GK_MALFORMED;
    gk_value *items = GK_ITEMS(gk_value, &space->items);
    size_t count = GK_LENGTH(gk_value, &space->items);
    for (size_t i = 0; i < count; i++) {
        *culprit = gk_value_text(&items[i]);
        if (count == 1 &&
            (!spelling->list_delimiter.size || spelling->convention == GK_DECIMAL_POINT) &&
            gk_type_is_number(item_type) && memchr(culprit->data, ',', culprit->size))
            return GK_COMMAS;
        gk_reading reading = gk_parse_scalar(item_type, *culprit, spelling, &items[i]);
        if (reading != GK_READ) return reading;
    }
    *value = (gk_value){.type = GK_LIST, .as.list = {items, count, item_type}};
    return GK_READ;
}
