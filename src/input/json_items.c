/* Turns a JSON array, or JSON values one after another, into one item a line, in constant memory.
 * It checks what stands between items. Inside one it follows only strings and brackets, and the
 * rest is checked when the item is parsed. */
#include <inttypes.h>

#include "input/stream.h"

enum { BUFFER_SIZE = 16 * 1024 };

/* The last thing that was passed between items. */
typedef enum { OUTSIDE_ARRAY, AFTER_BRACKET, AFTER_ITEM, AFTER_COMMA } position;

typedef struct {
    gk_stream stream;
    gk_item_watcher watcher;
    uint64_t line;
    uint64_t item_line;
    position between;
    size_t depth; /* of brackets in the item */
    bool in_item;
    bool in_string;
    bool escaped;
    bool ending; /* the item is whole, and its line end is due */
    bool ended;
    gk_bytes rest;
    uint8_t buffer[BUFFER_SIZE];
} items_layer;

static gk_status fail_broken(const items_layer *layer, const char *how, gk_error *error) {
    return gk_fail(
        error, GK_BAD_DATA,
        "%s:%" PRIu64
        ": the JSON that starts here %s; correct it, or for one object a line set format: jsonl",
        layer->stream.input->name, layer->in_item ? layer->item_line : layer->line, how);
}

static bool is_blank(uint8_t byte) {
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

static gk_status fail_comma(const items_layer *layer, const char *how, gk_error *error) {
    return gk_fail(error, GK_BAD_DATA, "%s:%" PRIu64 ": the JSON %s", layer->stream.input->name,
                   layer->line, how);
}

static gk_status start_item(items_layer *layer, gk_error *error) {
    if (layer->between == AFTER_ITEM)
        return fail_comma(layer, "lacks a comma between two items of its array; add one", error);
    if (layer->between != OUTSIDE_ARRAY) layer->between = AFTER_ITEM;
    layer->in_item = true;
    layer->item_line = layer->line;
    return layer->watcher.see ? layer->watcher.see(layer->watcher.context, layer->line, error)
                              : GK_OK;
}

/* Takes a byte that is in no item, though it may start one. */
static gk_status pass_between(items_layer *layer, uint8_t byte, gk_error *error) {
    bool outside = layer->between == OUTSIDE_ARRAY;
    if (is_blank(byte)) return GK_OK;
    if (byte == ',' && outside)
        return fail_comma(
            layer, "has a comma outside any array; remove it, or put [ and ] around the items",
            error);
    if ((byte == ',' && layer->between != AFTER_ITEM) ||
        (byte == ']' && layer->between == AFTER_COMMA))
        return fail_comma(layer, "has a comma too many in its array; remove it", error);
    if (byte == ',')
        layer->between = AFTER_COMMA;
    else if (byte == (outside ? '[' : ']'))
        layer->between = outside ? AFTER_BRACKET : OUTSIDE_ARRAY;
    else
        return start_item(layer, error);
    return GK_OK;
}

static void pass_within(items_layer *layer, uint8_t byte) {
    if (layer->in_string) {
        layer->in_string = layer->escaped || byte != '"';
        layer->escaped = !layer->escaped && byte == '\\';
    } else if (byte == '{' || byte == '[') {
        layer->depth++;
    } else if (byte == '}' || byte == ']') {
        layer->depth -= layer->depth > 0;
        layer->ending = layer->depth == 0;
    } else {
        layer->in_string = byte == '"';
    }
}

/* Takes one byte, or none if it ends an item that has no brackets. */
static gk_status step(items_layer *layer, uint8_t **out, gk_error *error) {
    uint8_t byte = layer->rest.data[0];
    bool line_end = byte == '\n' || byte == '\r';
    if (layer->in_item && !layer->depth && !layer->in_string &&
        (is_blank(byte) || byte == ',' || byte == ']')) {
        layer->ending = true;
        return GK_OK;
    }
    if (layer->in_string && line_end)
        return fail_broken(layer, "has a string that its line does not close", error);
    gk_status status = layer->in_item ? GK_OK : pass_between(layer, byte, error);
    layer->rest = gk_bytes_after(layer->rest, 1);
    layer->line += byte == '\n';
    if (!layer->in_item) return status;
    pass_within(layer, byte);
    *(*out)++ = line_end ? ' ' : byte;
    return status;
}

static gk_status refill(items_layer *layer, gk_error *error) {
    gk_stream *below = layer->stream.below;
    layer->rest.data = layer->buffer;
    gk_status status = below->read(below, layer->buffer, BUFFER_SIZE, &layer->rest.size, error);
    layer->ended = layer->rest.size == 0;
    if (status || !layer->ended || (layer->between == OUTSIDE_ARRAY && !layer->depth))
        return status;
    return fail_broken(layer, "is cut off, or lacks a closing bracket", error);
}

static gk_status read_items(gk_stream *stream, uint8_t *to, size_t size, size_t *got,
                            gk_error *error) {
    items_layer *layer = (items_layer *)stream;
    gk_status status = GK_OK;
    uint8_t *out = to;
    while (!status && out < to + size && !layer->ended) {
        if (layer->ending) {
            *out++ = '\n';
            layer->ending = layer->in_item = false;
        } else {
            status = layer->rest.size ? step(layer, &out, error) : refill(layer, error);
        }
    }
    *got = (size_t)(out - to);
    return status;
}

gk_status gk_stream_json_items(gk_stream **top, gk_item_watcher watcher, gk_error *error) {
    items_layer *layer = gk_stream_push(top, sizeof *layer);
    if (!layer) return gk_fail_memory(error, (*top)->budget);
    layer->stream.read = read_items;
    layer->watcher = watcher;
    layer->line = 1;
    return GK_OK;
}
