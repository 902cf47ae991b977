/* This follows only strings and brackets. The reader of JSON checks the rest. */
#include "suggest/json_layout.h"

#include "source/stream/open.h"
#include "value/parse/json.h"
#include "value/scan.h"

enum { FIRST_BLOCK = 4096, BLOCK = 256 * 1024 };

typedef struct {
    gk_json_layout *layout;
    gk_arena *arena;
    uint64_t tokens;
    uint8_t last; /* the first byte of the last token */
    size_t depth;
    size_t objects; /* how many of the outermost levels are objects */
    bool in_string;
    bool escaped;
    bool multiline;
    bool done;
    gk_buf *key; /* that is being read, or NULL */
    gk_buf keys[GK_MAX_JSON_PATH];
    uint64_t members;
    uint64_t object_members;
    uint64_t array_members;
    uint64_t list_members; /* that are arrays of anything */
    bool has_id;
    uint64_t last_array_member;
} walker;

static void add_array(walker *w) {
    gk_json_layout *layout = w->layout;
    w->array_members += w->last_array_member != w->members;
    w->last_array_member = w->members;
    if (layout->array_count++ >= GK_MAX_JSON_ARRAYS) return;
    const char **keys = gk_arena_alloc(w->arena, w->objects, sizeof *keys);
    gk_json_parser parser = {w->arena, .stack = {0}};
    for (size_t i = 0; keys && i < w->objects; i++) {
        gk_value key;
        gk_bytes written = gk_buf_bytes(&w->keys[i]);
        bool sound = gk_text_is_valid(written) && gk_json_parse(&parser, written, &key);
        keys[i] = gk_arena_text(w->arena, sound ? gk_value_text(&key) : gk_bytes_of(""));
    }
    gk_buf_release(&parser.stack);
    layout->arrays[layout->array_count - 1] = (gk_json_path){keys, w->objects};
}

/* The first two tokens show whether the file is JSON, and whether it is one object. */
static void check_start(walker *w, uint8_t byte) {
    if (w->tokens == 0) w->done = byte != '{' && byte != '[';
    if (w->tokens != 1) return;
    w->layout->is_json = byte == (w->last == '{' ? '"' : '{');
    w->done = !w->layout->is_json || w->last == '[';
}

static void take_token(walker *w, uint8_t byte) {
    bool on_path = w->objects && w->objects <= GK_MAX_JSON_PATH;
    check_start(w, byte);
    if (w->tokens++ && w->depth == 0) {
        *w->layout = (gk_json_layout){true, .is_lines = !w->multiline};
        w->members = 0;
        w->done = true;
    } else if (byte == '"') {
        bool is_key = on_path && w->depth == w->objects && w->last != ':';
        w->in_string = true;
        w->key = is_key ? &w->keys[w->depth - 1] : NULL;
        w->members += is_key && w->depth == 1;
        if (is_key) gk_buf_array(w->key, 0, 1), gk_buf_add_byte(w->key, byte);
    } else if (byte == '{' || byte == '[') {
        if (byte == '{' && w->last == '[' && on_path && w->depth == w->objects + 1) add_array(w);
        w->object_members += byte == '{' && w->depth == 1;
        w->list_members += byte == '[' && w->depth == 1;
        w->objects += byte == '{' && w->depth == w->objects;
        w->depth++;
    } else if ((byte == '}' || byte == ']') && w->depth) {
        w->objects -= w->depth-- == w->objects;
    }
    w->has_id |= byte == ':' && w->depth == 1 && gk_text_is_word(gk_buf_bytes(w->keys), "\"id\"");
    w->last = byte;
}

static void walk(walker *w, gk_bytes text) {
    for (const uint8_t *at = text.data; !w->done && at < text.data + text.size; at++) {
        if (w->in_string) {
            if (w->key && w->key->size <= GK_MAX_NAME_SIZE) gk_buf_add_byte(w->key, *at);
            w->in_string = w->escaped || *at != '"';
            w->escaped = !w->escaped && *at == '\\';
        } else if (gk_is_white_space(*at)) {
            w->multiline |= w->depth && gk_is_line_end(*at);
        } else {
            take_token(w, *at);
        }
    }
}

gk_status gk_find_json_layout(const gk_input *input, gk_arena *arena, gk_json_layout *layout,
                              gk_error *error) {
    walker w = {layout, arena, .tokens = 0};
    gk_stream *stream = NULL;
    gk_buf block = {0};
    *layout = (gk_json_layout){0};
    gk_status status = gk_stream_open(input, NULL, NULL, &stream, error);
    for (bool ended = false; !status && !ended && !w.done; block.size = 0) {
        status = gk_stream_read_into(stream, &block, w.tokens ? BLOCK : FIRST_BLOCK, &ended, error);
        if (!status) walk(&w, gk_buf_bytes(&block));
    }
    if (layout->array_count > GK_MAX_JSON_ARRAYS || (w.has_id && layout->array_count == 1))
        layout->array_count = 0;
    layout->other_members = w.members - gk_min(w.array_members, w.members);
    layout->is_keyed = !layout->array_count && w.members > 1 &&
                       (w.members == w.object_members || w.members == w.list_members);
    for (size_t i = 0; i < GK_MAX_JSON_PATH; i++) {
        arena->failed |= w.keys[i].failed;
        gk_buf_release(&w.keys[i]);
    }
    gk_stream_close(stream);
    gk_buf_release(&block);
    return !status && arena->failed ? gk_fail_memory(error, NULL) : status;
}
