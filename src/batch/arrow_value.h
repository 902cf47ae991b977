/* Turns one value of an Arrow array into one that a store can hold. Every rule of that conversion,
 * and every message, is here. No value is rounded: what has no exact form becomes text, or is
 * refused. docs/arrow.md has the table. */
#ifndef GK_BATCH_ARROW_VALUE_H
#define GK_BATCH_ARROW_VALUE_H

#include "batch/arrow_array.h"
#include "batch/field.h"

/* What one thread reads values with. Zero it and set both budgets to start. */
typedef struct {
    bool checked; /* The values have been read before, so text and JSON need no second check. */
    bool binary_is_text; /* Binary values are UTF-8, and not to be printed in hexadecimal. */
    gk_arena arena;
    gk_buf text;
} gk_arrow_reader;

/* Frees the memory; the reader can be used again. */
void gk_arrow_reader_release(gk_arrow_reader *reader);

/* Gives the value at an index. It points into the array and the reader, and lasts until the reader
 * is next used. One that cannot be stored fails with GK_INVALID, and a message that has the value
 * and the remedy but not the place. */
gk_status gk_arrow_read_value(gk_arrow_reader *reader, gk_arrow_array array, int64_t index,
                              gk_value *value, gk_error *error);

/* Gives the value at an index as a field, which lasts until the caller resets the reader's arena. A
 * number or a time that is out of range is no failure here: its field spells it, so it can still be
 * cast to a string. Expressions see a nested value as lists and maps. */
gk_status gk_arrow_read_field(gk_arrow_reader *reader, gk_arrow_array array, int64_t index,
                              gk_field *field, gk_error *error);

/* An empty string is a value. Any other may be a null marker, as text without quotes may. */
static inline gk_field gk_arrow_text_field(gk_bytes text) {
    return (gk_field){text.data, (uint32_t)text.size, .quoted = text.size == 0};
}

/* Returns whether it is plain from the type alone that every value is there and can be stored. */
bool gk_arrow_needs_no_check(gk_arrow_array array);

/* Makes the value of a count of the kind GK_ARROW_TEMPORAL. Returns false if a store has none. */
bool gk_arrow_temporal(const gk_arrow_type *type, int64_t count, gk_value *value);

/* Does the reverse for a time or a duration, and a type that counts ticks. Returns false unless the
 * count stands for just that value, with its offset and its zone. */
bool gk_arrow_count_ticks(const gk_arrow_type *type, const gk_value *value, int64_t *count);

#endif
