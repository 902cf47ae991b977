/* Expressions that a dialect builds out of each other, and the steps of a source that give them.
 *
 * A term belongs to no source. Each source gets the lets and eaches that its own rules come to
 * need, under names that clash with no column. */
#ifndef GK_DIALECT_GRAFLO_TERM_H
#define GK_DIALECT_GRAFLO_TERM_H

#include "dialect/common/yaml_builder.h"

typedef enum { GK_TERM_COLUMN, GK_TERM_INLINE, GK_TERM_LET, GK_TERM_EACH } gk_term_kind;

/* As a value, NULL is null. As a condition, it is true. */
typedef struct {
    gk_term_kind kind;
    const char *name;    /* of the column, or that is wanted for the step */
    gk_type type;        /* GK_NULL if it may be any */
    const char *pattern; /* an expression with a mark for each part */
    gk_ptrs parts;
    gk_yaml_location at;
} gk_term;

/* In the format, @ takes a term, # text to be quoted, and ~ text as it is. What may be an operand
 * must bring its own parentheses. */
const gk_term *gk_term_make(gk_translator *tr, gk_type type, const char *format, ...);

const gk_term *gk_term_column(gk_translator *tr, const char *name, gk_type type);

/* A value that is worked out once for a row, and each element of a list. */
const gk_term *gk_term_let(gk_translator *tr, const char *name, const gk_term *value);
const gk_term *gk_term_each(gk_translator *tr, const char *name, gk_type type, const gk_term *list);

const gk_term *gk_term_and(gk_translator *tr, const gk_term *a, const gk_term *b);
const gk_term *gk_term_coalesce(gk_translator *tr, const gk_term *a, const gk_term *b);

/* The value where the condition holds, and otherwise null. */
const gk_term *gk_term_only_if(gk_translator *tr, const gk_term *condition, const gk_term *value);

/* The condition that a value is neither null nor the empty string. */
const gk_term *gk_term_is_filled(gk_translator *tr, const gk_term *value);

/* The terms with a separator between them, as one. There must be at least one. */
const gk_term *gk_term_join(gk_translator *tr, const gk_ptrs *terms, const char *separator);

/* The term with others in place of some that it is made of. `pairs` has each old and new one in
 * turn, and gets those that follow from them. */
const gk_term *gk_term_replace(gk_translator *tr, const gk_term *term, gk_ptrs *pairs);

typedef struct {
    gk_translator *tr;
    gk_yaml *source;
    const gk_yaml *columns; /* that no step may be named as */
    gk_ptrs steps;
} gk_term_writer;

/* These add the steps that the term needs. The first gives an expression, and the second a column,
 * which is named like `wanted` if it has to be made. */
const char *gk_term_write(gk_term_writer *writer, const gk_term *term);
const char *gk_term_write_column(gk_term_writer *writer, const gk_term *term, const char *wanted);

#endif
