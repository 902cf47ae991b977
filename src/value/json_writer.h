/* Writes JSON to a buffer, on one line and without spaces. All of graphkiln's JSON is written here.
 *
 * The writer places commas and escapes strings. It keeps no stack, so the caller closes what it
 * opens, and may empty the buffer between any two calls. A gk_json_write function adds one value,
 * and a gk_json_add function adds a member to an object. Failures are the buffer's to remember:
 *
 *   gk_json_writer json = {.out = &buffer};
 *   gk_json_begin_object(&json);
 *   gk_json_add_count(&json, "edges", 7);
 *   gk_json_end_object(&json);
 *   return gk_buf_check(&buffer, error); */
#ifndef GK_VALUE_JSON_WRITER_H
#define GK_VALUE_JSON_WRITER_H

#include "base/buf.h"
#include "value/type.h"

typedef struct {
    gk_buf *out;
    /* By default every control character is escaped, so that the text is safe on a terminal. With
     * `ascii`, so is everything beyond ASCII, in the spelling that stores have in their schema. */
    bool ascii;
    bool needs_comma; /* an item or member of the open array or object has been written */
} gk_json_writer;

/* Starts a value that the caller spells itself, and returns the buffer to add it to. */
static inline gk_buf *gk_json_begin_raw(gk_json_writer *json) {
    if (json->needs_comma) gk_buf_add_byte(json->out, ',');
    json->needs_comma = true;
    return json->out;
}

/* Adds a byte before which a comma may be due, and behind which none is. */
static inline void gk_json_open(gk_json_writer *json, uint8_t byte) {
    gk_buf_add_byte(gk_json_begin_raw(json), byte);
    json->needs_comma = false;
}

static inline void gk_json_begin_object(gk_json_writer *json) {
    gk_json_open(json, '{');
}

static inline void gk_json_end_object(gk_json_writer *json) {
    gk_buf_add_byte(json->out, '}');
    json->needs_comma = true;
}

static inline void gk_json_begin_array(gk_json_writer *json) {
    gk_json_open(json, '[');
}

static inline void gk_json_end_array(gk_json_writer *json) {
    gk_buf_add_byte(json->out, ']');
    json->needs_comma = true;
}

/* Puts the next item of an array on a new line. */
static inline void gk_json_break_line(gk_json_writer *json) {
    gk_json_open(json, '\n');
}

/* Ends a document with a line feed. Another may follow, as in JSON lines. */
static inline void gk_json_end_line(gk_json_writer *json) {
    gk_buf_add_byte(json->out, '\n');
    json->needs_comma = false;
}

/* Starts a member whose key needs no escapes, and makes room for `size` bytes of its value. Returns
 * where those go, or NULL. The caller ends the buffer behind them. */
GK_INLINE uint8_t *gk_json_begin_member(gk_json_writer *json, const char *key, size_t size) {
    size_t key_size = strlen(key);
    size_t comma = json->needs_comma;
    uint8_t *at = gk_buf_room(json->out, key_size + size + 4);
    json->needs_comma = size > 0;
    if (!at) return NULL;
    *at = ',';
    at += comma;
    *at = '"';
    memcpy(at + 1, key, key_size + 1);
    at[key_size + 1] = '"';
    at[key_size + 2] = ':';
    return at + key_size + 3;
}

/* Writes a key that needs no escapes, such as a literal. Its value must follow. */
GK_INLINE void gk_json_write_key(gk_json_writer *json, const char *key) {
    gk_buf *out = json->out;
    uint8_t *at = gk_json_begin_member(json, key, 0);
    if (at) gk_buf_end_at(out, at);
}

/* Writes any text as a key, such as the name of a property. Its value must follow. */
void gk_json_write_name(gk_json_writer *json, gk_bytes name);

void gk_json_write_string(gk_json_writer *json, gk_bytes text);

/* Writes a string, or null if `text` is NULL. */
void gk_json_write_text(gk_json_writer *json, const char *text);
void gk_json_write_texts(gk_json_writer *json, const char *const *texts, size_t count);
void gk_json_write_count(gk_json_writer *json, uint64_t count);

/* Writes a value in the forms of docs/values.md. A vertex or an edge is written as its id. */
void gk_json_write_value(gk_json_writer *json, const gk_value *value);

static inline void gk_json_add_text(gk_json_writer *json, const char *key, const char *text) {
    gk_json_write_key(json, key);
    gk_json_write_text(json, text);
}

static inline void gk_json_add_texts(gk_json_writer *json, const char *key,
                                     const char *const *texts, size_t count) {
    gk_json_write_key(json, key);
    gk_json_write_texts(json, texts, count);
}

static inline void gk_json_add_count(gk_json_writer *json, const char *key, uint64_t count) {
    gk_json_write_key(json, key);
    gk_json_write_count(json, count);
}

static inline void gk_json_add_bool(gk_json_writer *json, const char *key, bool value) {
    gk_json_write_key(json, key);
    gk_buf_add_text(gk_json_begin_raw(json), value ? "true" : "false");
}

static inline void gk_json_add_value(gk_json_writer *json, const char *key, const gk_value *value) {
    gk_json_write_key(json, key);
    gk_json_write_value(json, value);
}

/* These two begin a member's object or array, which the caller fills and ends. */
GK_INLINE void gk_json_add_object(gk_json_writer *json, const char *key) {
    gk_buf *out = json->out;
    uint8_t *at = gk_json_begin_member(json, key, 1);
    json->needs_comma = false;
    if (!at) return;
    *at = '{';
    gk_buf_end_at(out, at + 1);
}

static inline void gk_json_add_array(gk_json_writer *json, const char *key) {
    gk_json_write_key(json, key);
    gk_json_begin_array(json);
}

/* These two add a lone string or value to a buffer, where no writer is at hand. */
void gk_print_json_string(gk_buf *out, gk_bytes text);
void gk_print_json(gk_buf *out, const gk_value *value);

/* Adds a string as a writer with `ascii` does. Python also escapes DEL, and has lower-case hex. */
void gk_print_ascii_json_string(gk_buf *out, gk_bytes text, bool like_python);

#endif
