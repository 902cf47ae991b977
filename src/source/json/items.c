#include "source/json/items.h"

#include "base/text.h"
#include "source/limits.h"
#include "value/parse/json.h"
#include "value/scan.h"

enum { BUFFER_SIZE = 16 * 1024, MAX_KEY_SIZE = 8 * 1024 };

/* This says what was last read between the items. */
typedef enum { OUTSIDE_ARRAY, AFTER_BRACKET, AFTER_ITEM, AFTER_COMMA } position;

/* A path search tracks the position in the objects around the array. */
typedef struct {
    size_t depth;   /* the depth of brackets */
    size_t matched; /* how many keys of the path lead to the current object */
    bool at_value;  /* The path's next key has just been read, with its colon. */
    bool found;     /* The array has been found in this document. */
    size_t key_size;
    uint8_t key[MAX_KEY_SIZE]; /* the last string, with its quotes */
} path_search;

typedef struct {
    gk_stream stream;
    gk_json_path path;
    path_search search;
    gk_json_item_callback on_item;
    uint64_t line;
    uint64_t item_line;
    size_t item_size;
    position between;
    size_t depth; /* the depth of brackets in the item */
    bool in_item;
    bool in_string;
    bool escaped;
    bool ending; /* The item is whole, and its line end is still to be written. */
    bool ended;
    gk_bytes rest;
    uint8_t buffer[BUFFER_SIZE];
} items_layer;

static gk_status fail_broken(const items_layer *layer, const char *how, gk_error *error) {
    return gk_fail_at(
        error, GK_BAD_DATA, layer->stream.input->name,
        layer->in_item ? layer->item_line : layer->line,
        "the JSON that starts here %s; correct it, or for one object a line set format: jsonl",
        how);
}

static gk_status fail_comma(const items_layer *layer, const char *how, gk_error *error) {
    return gk_fail_at(error, GK_BAD_DATA, layer->stream.input->name, layer->line, "the JSON %s",
                      how);
}

static gk_status start_item(items_layer *layer, gk_error *error) {
    if (layer->between == AFTER_ITEM)
        return fail_comma(layer, "lacks a comma between two items of its array; add one", error);
    if (layer->between != OUTSIDE_ARRAY) layer->between = AFTER_ITEM;
    layer->in_item = true;
    layer->item_line = layer->line;
    layer->item_size = 0;
    return layer->on_item.call ? layer->on_item.call(layer->on_item.context, layer->line, error)
                               : GK_OK;
}

/* Takes a byte that is in no item, though it may start one. */
static gk_status read_between_items(items_layer *layer, uint8_t byte, gk_error *error) {
    bool outside = layer->between == OUTSIDE_ARRAY;
    if (gk_is_white_space(byte)) return GK_OK;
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

static void read_in_string(items_layer *layer, uint8_t byte) {
    layer->in_string = layer->escaped || byte != '"';
    layer->escaped = !layer->escaped && byte == '\\';
}

static gk_status fail_no_array(const items_layer *layer, gk_error *error) {
    const char *key = layer->path.keys[gk_min(layer->search.matched, layer->path.count - 1)];
    return gk_fail_at(error, GK_BAD_DATA, layer->stream.input->name, layer->line,
                      "the JSON is no object with %s under the key %s; correct the source's items",
                      layer->search.matched + 1 < layer->path.count ? "an object" : "an array",
                      gk_quote_name(key).text);
}

static gk_status compare_key(items_layer *layer, gk_error *error) {
    path_search *search = &layer->search;
    gk_arena arena = {.budget = layer->stream.budget};
    gk_value key;
    search->at_value =
        gk_json_parse(&(gk_json_parser){.arena = &arena}, (gk_bytes){search->key, search->key_size},
                      &key) &&
        gk_bytes_equal(gk_value_text(&key), gk_bytes_of(layer->path.keys[search->matched]));
    gk_status status = arena.failed ? gk_fail_memory(error, arena.budget) : GK_OK;
    gk_arena_release(&arena);
    return status;
}

/* Takes a byte of the objects around the array. */
static gk_status follow_path(items_layer *layer, uint8_t byte, gk_error *error) {
    path_search *search = &layer->search;
    if (layer->in_string || (byte == '"' && search->depth && !search->at_value)) {
        if (!layer->in_string) search->key_size = 0;
        if (search->key_size < MAX_KEY_SIZE) search->key[search->key_size++] = byte;
        if (layer->in_string)
            read_in_string(layer, byte);
        else
            layer->in_string = true;
    } else if (!gk_is_white_space(byte) && (search->at_value || search->depth == 0)) {
        bool array = search->at_value && search->matched + 1 == layer->path.count;
        if (byte != (array ? '[' : '{')) return fail_no_array(layer, error);
        if (array) layer->between = AFTER_BRACKET;
        search->found = array || (search->found && search->depth);
        search->matched += search->at_value && !array;
        search->depth += !array;
        search->at_value = false;
    } else if (byte == '{' || byte == '[') {
        search->depth++;
    } else if ((byte == '}' || byte == ']') && --search->depth == search->matched) {
        if (!search->found) return fail_no_array(layer, error);
        search->matched -= search->matched > 0;
    } else if (byte == ':' && search->depth == search->matched + 1) {
        return compare_key(layer, error);
    }
    return GK_OK;
}

static void read_in_item(items_layer *layer, uint8_t byte) {
    if (layer->in_string) {
        read_in_string(layer, byte);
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
    bool line_end = gk_is_line_end(byte);
    if (layer->in_item && !layer->depth && !layer->in_string &&
        (gk_is_white_space(byte) || byte == ',' || byte == ']')) {
        layer->ending = true;
        return GK_OK;
    }
    if (layer->in_string && line_end)
        return fail_broken(layer, "has a string that its line does not close", error);
    gk_status status = layer->in_item ? GK_OK
                       : layer->path.count && layer->between == OUTSIDE_ARRAY
                           ? follow_path(layer, byte, error)
                           : read_between_items(layer, byte, error);
    layer->rest = gk_bytes_after(layer->rest, 1);
    layer->line += byte == '\n';
    if (!layer->in_item) return status;
    if (++layer->item_size > GK_MAX_FIELD && layer->between == OUTSIDE_ARRAY)
        return gk_fail_at(
            error, GK_BAD_DATA, layer->stream.input->name, layer->item_line,
            "the object that starts here is longer than 64 MiB, which is the limit "
            "for a row; if the rows are an array inside it, give that array's key, as "
            "in items: data");
    read_in_item(layer, byte);
    *(*out)++ = line_end ? ' ' : byte;
    return status;
}

/* Copies the bytes of an item up to the next one that step must see, which most bytes are not. */
static void copy_run(items_layer *layer, uint8_t **out, size_t room) {
    static const bool special[256] = {['\\'] = true, ['{'] = true,  ['}'] = true, ['['] = true,
                                      [']'] = true,  ['\n'] = true, ['\r'] = true};
    const uint8_t *from = layer->rest.data;
    uint8_t *to = *out;
    size_t most = gk_min(layer->rest.size, room);
    size_t size = 0;
    bool in_string = layer->in_string;
    for (; size < most; size++) {
        uint8_t byte = from[size];
        if (special[byte]) break;
        in_string ^= byte == '"';
        to[size] = byte;
    }
    layer->in_string = in_string;
    layer->rest = gk_bytes_after(layer->rest, size);
    layer->item_size += size;
    *out += size;
}

static gk_status refill(items_layer *layer, gk_error *error) {
    gk_stream *below = layer->stream.below;
    layer->rest.data = layer->buffer;
    gk_status status = below->read(below, layer->buffer, BUFFER_SIZE, &layer->rest.size, error);
    layer->ended = layer->rest.size == 0;
    if (status || !layer->ended ||
        (layer->between == OUTSIDE_ARRAY && !layer->depth && !layer->search.depth))
        return status;
    return fail_broken(layer, "is cut off, or lacks a closing bracket", error);
}

static gk_status read_items(gk_stream *stream, uint8_t *to, size_t size, size_t *got,
                            gk_error *error) {
    items_layer *layer = (items_layer *)stream;
    gk_status status = GK_OK;
    uint8_t *out = to;
    while (!status && out < to + size && !layer->ended) {
        if (layer->depth && !layer->escaped) copy_run(layer, &out, (size_t)(to + size - out) - 1);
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

gk_status gk_stream_json_items(gk_stream **top, gk_json_path path, gk_json_item_callback on_item,
                               gk_error *error) {
    items_layer *layer = gk_stream_push(top, sizeof *layer, read_items, NULL);
    if (!layer) return gk_fail_memory(error, (*top)->budget);
    layer->stream.decodes = true;
    layer->path = path;
    layer->on_item = on_item;
    layer->line = 1;
    return GK_OK;
}
