/* The context in which expressions are evaluated: variables, memory and the first failure. Each
 * thread has its own gk_eval.
 *
 * New values lie in its arena, which the caller resets between rows, so once the arena has grown to
 * fit a row nothing more is allocated. Every string is followed by GK_SLACK readable bytes,
 * provided that those in the slots are. A function that takes a gk_eval returns false on failure
 * and sets its `error`, whose status is GK_BAD_DATA if the values are at fault. */
#ifndef GK_EXPR_EVAL_CONTEXT_H
#define GK_EXPR_EVAL_CONTEXT_H

#include <time.h>

#include "expr/ast.h"
#include "expr/regex.h"
#include "value/parse.h"
#include "value/parse/json.h"

#define GK_MAX_ITEMS ((size_t)1 << 26) /* the longest list that an expression may make */
#define GK_MAX_TEXT (256 * GK_MIB)     /* the longest string */

typedef struct gk_eval gk_eval;

/* The callbacks through which the evaluator reaches a query's graph, subqueries and limits. */
typedef struct {
    /* Evaluates a node of a kind that only queries have. */
    bool (*evaluate)(gk_eval *eval, const gk_expr *expr, gk_value *value);
    /* Reads a property of a vertex or an edge. `access` is the node that asks for it. */
    bool (*property)(gk_eval *eval, const gk_expr *access, const gk_value *element, gk_bytes name,
                     gk_value *value);
    /* Fails if the query has run out of time or has been cancelled. */
    bool (*poll)(gk_eval *eval);
} gk_eval_hooks;

struct gk_eval {
    gk_value *slots;            /* the values of the variables; the caller owns them */
    const gk_eval_hooks *hooks; /* NULL in a mapping */
    struct gk_graph *graph;     /* likewise */
    unsigned ticks;             /* the calls of gk_eval_tick */
    const gk_expr *failed_expr; /* the innermost node of the first failure */
    struct timespec now;        /* what datetime() gives; zero if the clock may not be read */
    bool strict;                /* as in a mapping: a failed conversion is an error, not null */
    bool text_columns;          /* the input is untyped, as CSV is, so text may mean a number */
    gk_bytes row;               /* for row(): the text of a mapping's row, if that is JSON */
    uint64_t place[2];          /* for rowPlace(): the row's file, by number, and its line */
    gk_parse_options numbers;   /* for toInteger() and toFloat() */
    gk_parse_options dates;     /* for dates and times, with the default zone */
    gk_error *error;
    gk_arena arena;
    gk_buf text; /* where a new string or a part of a message is put together */
    gk_json_parser json;
    gk_zone_cache zones;
    gk_matcher *matcher;
    gk_regex *regex; /* the last pattern that was compiled because it was not a literal */
    gk_buf pattern;  /* its cache key: a byte for whether it matches whole, then its text */
};

/* Sets up a context, which must not move afterwards. The caller then sets `slots` and `error`. */
void gk_eval_init(gk_eval *eval, gk_budget *budget);
void gk_eval_release(gk_eval *eval);

/* Counts a step of work, and now and then checks whether the query must stop. Every loop whose
 * length depends on data calls this. */
static inline bool gk_eval_tick(gk_eval *eval) {
    return ++eval->ticks % 32 || !eval->hooks || eval->hooks->poll(eval);
}

/* These set the error and return false. */
bool gk_eval_fail(gk_eval *eval, const char *format, ...) GK_PRINTF(2, 3);
bool gk_eval_fail_memory(gk_eval *eval);
bool gk_eval_fail_code(gk_eval *eval, gk_error_code code, const char *message);
bool gk_eval_fail_overflow(gk_eval *eval);

/* Fails with a message such as "size needs a string or a list, not the int 5". */
bool gk_eval_fail_type(gk_eval *eval, const char *who, const char *needs, const gk_value *value);

/* Forgets a failure and any text that it cut short, before the work is tried in another way. */
void gk_eval_recover(gk_eval *eval);

/* Makes `list` a new list, and returns its items for the caller to fill, or NULL on failure. */
gk_value *gk_eval_list(gk_eval *eval, size_t count, gk_value *list);

/* Fails if a value is nested too deeply or holds too many items in all. Items may be shared, so a
 * value can be far larger than the memory that it takes. Code that puts values into a list or a map
 * checks the result with this. */
bool gk_eval_check_size(gk_eval *eval, const gk_value *value);

/* Appends a scalar to `text`, as toString() gives it. A strict evaluator writes it as an export
 * does. */
void gk_eval_add_text(gk_eval *eval, const gk_value *scalar);

/* Makes `value` a new string of what is in `text`, and empties `text`. */
bool gk_eval_take_text(gk_eval *eval, gk_value *value);

/* Returns the node's compiled pattern, or else compiles `pattern`. Returns NULL on failure. */
const gk_regex *gk_eval_regex(gk_eval *eval, const gk_expr *expr, const gk_value *pattern);

/* Cypher's three truth values. */
typedef enum { GK_FALSE, GK_TRUE, GK_UNKNOWN } gk_truth;

/* The setters below return true, so that a function can end with `return gk_set_int(...)`. */

static inline bool gk_set_null(gk_value *value) {
    value->type = GK_NULL;
    return true;
}

static inline bool gk_set_truth(gk_value *value, gk_truth truth) {
    value->type = truth == GK_UNKNOWN ? GK_NULL : GK_BOOL;
    value->as.boolean = truth == GK_TRUE;
    return true;
}

static inline bool gk_set_int(gk_value *value, int64_t integer) {
    value->type = GK_INT;
    value->as.integer = integer;
    return true;
}

static inline bool gk_set_float(gk_value *value, double real) {
    value->type = GK_FLOAT;
    value->as.real = real;
    return true;
}

/* Returns a number as a long double, which keeps every digit of an int. */
static inline long double gk_long_real_of(const gk_value *number) {
    return number->type == GK_INT ? (long double)number->as.integer : number->as.real;
}

static inline double gk_real_of(const gk_value *number) {
    return number->type == GK_INT ? (double)number->as.integer : number->as.real;
}

#endif
