/* Symbolic values: expressions that are composed from each other, and written out later.
 *
 * A term belongs to no source. When a source's rule uses one, the writer gives that source the
 * `let` and `each` steps that the term needs, under names that clash with no column. */
#ifndef GK_DIALECT_GRAFLO_TERM_H
#define GK_DIALECT_GRAFLO_TERM_H

#include "dialect/common/yaml_builder.h"

/* A term is a column of the files, an expression that is written out wherever it is used, or a
 * step. */
typedef enum { GK_TERM_COLUMN, GK_TERM_INLINE, GK_TERM_LET, GK_TERM_EACH } gk_term_kind;

/* A NULL term stands for null where it is used as a value, and for true as a condition. */
typedef struct {
    gk_term_kind kind;
    const char *name;    /* the column's name, or the name that is wanted for the step */
    gk_type type;        /* GK_NULL if it may be any */
    const char *pattern; /* the expression, with a placeholder for each part */
    gk_ptrs parts;       /* gk_term */
    gk_yaml_location at;
} gk_term;

/* Returns an inline term. In the format, @ takes a term, # takes a text to be quoted, and ~ takes a
 * text as it is. Nothing adds parentheses, so a term that may become an operand needs its own. */
const gk_term *gk_term_make(gk_translator *tr, gk_type type, const char *format, ...);

const gk_term *gk_term_column(gk_translator *tr, const char *name, gk_type type);

/* Returns a term that evaluates `value` only once for a row. */
const gk_term *gk_term_let(gk_translator *tr, const char *name, const gk_term *value);

/* Returns a term that stands for each element of a list in turn. */
const gk_term *gk_term_each(gk_translator *tr, const char *name, gk_type type, const gk_term *list);

const gk_term *gk_term_and(gk_translator *tr, const gk_term *a, const gk_term *b);
const gk_term *gk_term_coalesce(gk_translator *tr, const gk_term *a, const gk_term *b);

/* Returns a term that is the value where the condition holds, and null elsewhere. */
const gk_term *gk_term_only_if(gk_translator *tr, const gk_term *condition, const gk_term *value);

/* Returns the condition that a value is neither null nor the empty string. */
const gk_term *gk_term_is_filled(gk_translator *tr, const gk_term *value);

/* Joins one or more terms, with a separator between them. */
const gk_term *gk_term_join(gk_translator *tr, const gk_ptrs *terms, const char *separator);

/* Returns a term with some of its subterms replaced. In `pairs`, old terms and their replacements
 * alternate. Every subterm that is visited is added there, so that shared ones stay shared. */
const gk_term *gk_term_replace(gk_translator *tr, const gk_term *term, gk_ptrs *pairs);

/* Writes terms into one source of the mapping. */
typedef struct {
    gk_translator *tr;
    gk_yaml *source;
    const gk_yaml *columns; /* the columns of the files, whose names no step may take */
    gk_ptrs steps;          /* the steps written so far */
} gk_term_writer;

/* Returns a term as an expression, and adds the steps that it needs to the source. */
const char *gk_term_write(gk_term_writer *writer, const gk_term *term);

/* Returns the name of a column that holds the term. If one must be added, it is named after
 * `wanted`. */
const char *gk_term_write_column(gk_term_writer *writer, const gk_term *term, const char *wanted);

#endif
