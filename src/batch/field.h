/* A field is one value of a row as its source gave it, before any cast. Most are text that still
 * lies in the source's buffer. A value that has a type already stays in its vector, or is kept in
 * a box.
 *
 * A field's text has no NUL, is never NULL, and has GK_SLACK. */
#ifndef GK_BATCH_FIELD_H
#define GK_BATCH_FIELD_H

#include "base/arena.h"
#include "value/type.h"

typedef enum {
    GK_FIELD_TEXT,
    GK_FIELD_JSON_STRING, /* The text stands between the quotes of a JSON string. */
    GK_FIELD_BOXED_TEXT,  /* A box before the text has the JSON that it was decoded from. */
    GK_FIELD_JSON_NUMBER, /* The text is a JSON number. */
    GK_FIELD_VALUE,       /* A box before the text has the value. The text only stands in for it. */
    GK_FIELD_TYPED, /* It has no text, and points at a word or a payload as a vector has them. */
} gk_field_kind;

typedef struct {
    const uint8_t *data;
    uint32_t size;
    bool quoted;  /* If it is empty, it is the empty string rather than absent. */
    bool encoded; /* In CSV, it has doubled quotes or escapes that are yet to be decoded. */
    uint8_t kind; /* gk_field_kind */
    /* What it is stored as unless a type is declared. GK_NULL stands for its value's own type. */
    gk_type_code type;
} gk_field;

typedef struct {
    gk_value value;
    gk_bytes json; /* the JSON that it came from; `data` is NULL if there is none */
} gk_field_box;

static inline gk_bytes gk_field_bytes(const gk_field *field) {
    return (gk_bytes){field->data, field->size};
}

static inline bool gk_field_is_absent(const gk_field *field) {
    return field->size == 0 && !field->quoted;
}

static inline bool gk_field_is_text(const gk_field *field) {
    return field->kind < GK_FIELD_JSON_NUMBER;
}

/* Returns the box of a field of one of the two kinds that have one. */
static inline const gk_field_box *gk_field_box_of(const gk_field *field) {
    return (const gk_field_box *)(const void *)field->data - 1;
}

gk_field gk_absent_field(void);

/* Returns whether a field is absent, or has only spaces. */
bool gk_field_is_blank(const gk_field *field);

/* Returns a field's value, which is GK_NULL if it is absent and a string if it is text. */
gk_value gk_field_value(const gk_field *field);

/* Returns the JSON that a field came from. Its data is NULL if there is none. */
gk_bytes gk_field_json(const gk_field *field);

/* Returns a field for a value, whose parts it borrows. `json` may be empty. If the arena fails, the
 * field is absent. */
gk_field gk_field_of(gk_arena *arena, const gk_value *value, gk_bytes json);

/* Does the same for a value that only spells one of `type`, as digits spell an int that may be too
 * large. So it is cast to that type unless another is declared. */
gk_field gk_field_of_type(gk_arena *arena, const gk_value *value, gk_bytes json, gk_type_code type);

#endif
