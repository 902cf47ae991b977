/* Encodes keys and indexed values as bytes whose byte order is the order of the values.
 * docs/format.md defines the encoding. */
#ifndef GK_VALUE_KEY_H
#define GK_VALUE_KEY_H

#include "base/buf.h"
#include "graphkiln/schema.h"
#include "value/type.h"

#define GK_SIGN_BIT ((uint64_t)1 << 63)

/* Returns whether every key of the space is exactly eight bytes. */
static inline bool gk_key_is_word(const gk_key_space *space) {
    return space->key_count == 1 && !space->partial_key &&
           gk_type_code_is_word((gk_type_code)space->key[0].type);
}

/* Returns the number whose big-endian bytes are the key of an integral or float value. */
static inline uint64_t gk_key_word(gk_type_code code, uint64_t bits) {
    return code == GK_FLOAT && bits & GK_SIGN_BIT ? ~bits : bits ^ GK_SIGN_BIT;
}

/* Appends one part of a key, which must not be GK_NULL. Text in the `last` part has no end
 * marker. */
void gk_key_add_part(gk_buf *out, const gk_value *value, bool last);

/* Appends a part as the bound of a range. A time is cut after its instant, since times compare as
 * instants whatever their offsets and zones. */
void gk_key_add_bound(gk_buf *out, const gk_value *value, bool last);

/* Appends the bytes that start every part whose string starts with `text`. */
void gk_key_add_prefix(gk_buf *out, const gk_value *text, bool last);

/* Appends a whole key. `parts` has the space's types, or GK_NULL where the space allows that. */
void gk_key_add(gk_buf *out, const gk_key_space *space, const gk_value *parts);

/* Decodes a key into key_count `parts`, which point into `key` or `arena`. Returns false if it is
 * malformed, or the arena failed. */
bool gk_key_read(gk_bytes key, const gk_key_space *space, gk_arena *arena, gk_value *parts);

/* Checks that the space has a key, and one of `count` parts. */
gk_status gk_key_check_count(const gk_key_space *space, size_t count, gk_error *error);

/* Checks that key parts from a caller are valid, and have the space's number and types. */
gk_status gk_key_check(const gk_key_space *space, const gk_value *parts, size_t count,
                       gk_error *error);

/* Appends one value of an index entry, of any type or GK_NULL. It starts with its type code and
 * marks its own end. */
void gk_key_add_tagged(gk_buf *out, const gk_value *value);

/* Reads a value that gk_key_add_tagged wrote. Returns false for GK_NULL, a list or bad bytes. */
bool gk_key_take_tagged(gk_cursor *cursor, gk_arena *arena, gk_value *value);

#endif
