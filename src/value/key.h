/* Keys as bytes whose byte order is the order of the values. docs/format.md defines them. */
#ifndef GK_VALUE_KEY_H
#define GK_VALUE_KEY_H

#include "base/buf.h"
#include "graphkiln/schema.h"
#include "value/type.h"

#define GK_SIGN_BIT ((uint64_t)1 << 63)

/* Whether every key of the space is exactly eight bytes. */
static inline bool gk_key_is_word(const gk_key_space *space) {
    return space->key_count == 1 && !space->partial_key &&
           gk_type_code_is_word((gk_type_code)space->key[0].type);
}

/* Adds one part of a key that is not GK_NULL. Text that is `last` needs no end marker. */
void gk_key_add_part(gk_buf *out, const gk_value *value, bool last);

/* The same without what cannot bound a range: times compare as instants, whatever their offsets. */
void gk_key_add_bound(gk_buf *out, const gk_value *value, bool last);

/* Adds the bytes with which a part starts if its text starts with this one. */
void gk_key_add_prefix(gk_buf *out, const gk_value *text, bool last);

/* Adds a key. `parts` has the space's types, or GK_NULL where the space allows. */
void gk_key_add(gk_buf *out, const gk_key_space *space, const gk_value *parts);

/* Decodes a key into key_count `parts`, which point into `key` or `arena`. False if it is
 * malformed, or the arena failed. */
bool gk_key_read(gk_bytes key, const gk_key_space *space, gk_arena *arena, gk_value *parts);

/* Checks key parts from a caller against the space. */
gk_status gk_key_check(const gk_key_space *space, const gk_value *parts, size_t count,
                       gk_error *error);

/* Adds one value of an index entry: any type or GK_NULL, led by its code and self-delimiting. */
void gk_key_add_tagged(gk_buf *out, const gk_value *value);

/* The reverse, for a value that is present and no list. */
bool gk_key_take_tagged(gk_cursor *cursor, gk_arena *arena, gk_value *value);

#endif
