/* A vector of the values that one variable or expression has in a batch of rows.
 *
 * Each row has a type and a word. The word holds an int, a float, a bool, a date or a vertex
 * itself, is 0 for null, and points to any other value. So rows are moved at nine bytes each, or at
 * eight if they have one type, whatever they hold. */
#ifndef GK_QUERY_EXEC_VALUES_H
#define GK_QUERY_EXEC_VALUES_H

#include "base/arena.h"
#include "batch/batch.h"
#include "value/type.h"

enum { GK_MIXED = 0xFF };

typedef union {
    uint64_t bits;
    int64_t integer;
    double real;
    const gk_bytes *text;  /* of a string */
    const gk_value *value; /* of any other type that is not held in the word */
} gk_word;

typedef struct {
    uint8_t type;     /* that of every row, or GK_MIXED */
    bool is_constant; /* All rows are the same as the first. */
    bool is_sequence; /* Each row is the vertex after that of the row before. */
    uint8_t *types;   /* valid only if `type` is GK_MIXED */
    gk_word *words;
    uint64_t origin; /* numbers the vector that its rows were first put in; 0 until then */
} gk_values;

/* Two lists or maps with one identity are the same, which saves looking at them. An address alone
 * would not tell, since memory is used again. */
typedef struct {
    uint64_t origin;
    uint64_t word;
} gk_identity;

static inline gk_type gk_type_at(const gk_values *values, size_t row) {
    return values->type == GK_MIXED ? values->types[row] : values->type;
}

static inline gk_identity gk_identity_at(const gk_values *values, size_t row) {
    return (gk_identity){values->origin, values->words[row].bits};
}

static inline bool gk_same_identity(gk_identity a, gk_identity b) {
    return a.origin == b.origin && a.word == b.word;
}

static inline bool gk_is_held_in_word(gk_type type) {
    return type == GK_NULL || type == GK_VERTEX || (type >= GK_INT && type <= GK_DATE);
}

/* Returns whether values of the type are equal, and ordered, as their words are as integers. */
static inline bool gk_is_integral_word(uint8_t type) {
    return type == GK_INT || type == GK_DATE || type == GK_VERTEX || type == GK_BOOL;
}

static inline void gk_values_get(const gk_values *values, size_t row, gk_value *value) {
    gk_type type = gk_type_at(values, row);
    gk_word word = values->words[row];
    if (type == GK_STRING) {
        gk_value_set_text(value, *word.text);
    } else if (!gk_is_held_in_word(type)) {
        *value = *word.value;
    } else {
        value->type = type;
        value->as.integer = word.integer;
        if (type == GK_BOOL) value->as.boolean = word.bits;
    }
}

/* Makes the word of a value. What the value points to is not copied. Returns false if the arena
 * fails. */
static inline bool gk_word_of(const gk_value *value, gk_arena *arena, gk_word *word) {
    if (gk_is_held_in_word(value->type)) {
        word->integer = value->type == GK_NULL   ? 0
                        : value->type == GK_BOOL ? value->as.boolean
                                                 : value->as.integer;
        return true;
    }
    if (value->type == GK_STRING) {
        gk_bytes *text = gk_arena_take(arena, 1, sizeof *text);
        if (text) *text = gk_value_text(value);
        return (word->text = text) != NULL;
    }
    gk_value *box = gk_arena_take(arena, 1, sizeof *box);
    if (box) *box = *value;
    return (word->value = box) != NULL;
}

/* Sets `type` for a vector of at least one row whose `types` have been filled, and returns it. */
static inline gk_values *gk_values_settle(gk_values *values, size_t count) {
    values->type =
        memcmp(values->types, values->types + 1, count - 1) ? GK_MIXED : values->types[0];
    return values;
}

/* Returns the rows from `first` on, without copying them. */
static inline gk_values gk_values_from(const gk_values *values, size_t first) {
    gk_values rest = *values;
    rest.words += first;
    if (rest.type == GK_MIXED) rest.types += first;
    return rest;
}

#endif
