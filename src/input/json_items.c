/* Turns a JSON array, or JSON values one after another, into one item a line, in constant memory.
 * It follows only strings and brackets; what is inside an item is checked when that is parsed. */
#include <inttypes.h>

#include "input/stream.h"

enum { BUFFER_SIZE = 16 * 1024 };

typedef struct {
    gk_stream stream;
    gk_item_watcher watcher;
    uint64_t line;
    uint64_t item_line;
    size_t depth;
    bool in_array;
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

/* Returns whether the byte starts an item. */
static bool pass_between(items_layer *layer, uint8_t byte) {
    if (byte == (layer->in_array ? ']' : '[')) {
        layer->in_array = !layer->in_array;
        return false;
    }
    layer->in_item = !is_blank(byte) && byte != ',';
    layer->item_line = layer->line;
    return layer->in_item;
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
    bool starts = !layer->in_item && pass_between(layer, byte);
    layer->rest = gk_bytes_after(layer->rest, 1);
    layer->line += byte == '\n';
    if (!layer->in_item) return GK_OK;
    pass_within(layer, byte);
    *(*out)++ = line_end ? ' ' : byte;
    return starts && layer->watcher.see
               ? layer->watcher.see(layer->watcher.context, layer->item_line, error)
               : GK_OK;
}

static gk_status refill(items_layer *layer, gk_error *error) {
    gk_stream *below = layer->stream.below;
    layer->rest.data = layer->buffer;
    gk_status status = below->read(below, layer->buffer, BUFFER_SIZE, &layer->rest.size, error);
    layer->ended = layer->rest.size == 0;
    if (status || !layer->ended || (!layer->in_array && !layer->depth)) return status;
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
