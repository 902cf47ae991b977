/* Evaluating expressions. Each thread has its own gk_eval.
 *
 * New values lie in its arena, which the caller resets between rows, so once that has grown to fit
 * a row nothing more is allocated. Every string has GK_SLACK, if those in the slots do. Functions
 * here return false on failure, which is GK_BAD_DATA if the values are at fault. */
#ifndef GK_EXPR_EVAL_EVAL_H
#define GK_EXPR_EVAL_EVAL_H

#include <time.h>

#include "expr/expr.h"
#include "expr/regex.h"
#include "value/parse.h"
#include "value/parse/json.h"

#define GK_MAX_ITEMS ((size_t)1 << 26) /* of a list that is made */
#define GK_MAX_TEXT (256 * GK_MIB)

typedef struct gk_eval gk_eval;

/* What a query adds to the evaluator. */
typedef struct {
    bool (*evaluate)(gk_eval *eval, const gk_expr *expr, gk_value *value);
    /* Of a vertex or an edge. `access` is the node that asks. */
    bool (*property)(gk_eval *eval, const gk_expr *access, const gk_value *element, gk_bytes name,
                     gk_value *value);
    bool (*poll)(gk_eval *eval); /* fails if the query should stop */
} gk_eval_hooks;

struct gk_eval {
    gk_value *slots;            /* the variables; the caller owns them */
    const gk_eval_hooks *hooks; /* or NULL */
    unsigned ticks;
    const gk_expr *failed_expr; /* the innermost node of the first failure */
    struct timespec now;      /* what the functions of the clock give; 0 where there must be none */
    bool strict;              /* a conversion that fails is an error, and not null */
    bool text_columns;        /* as from CSV, so text may well stand for a number */
    gk_bytes row;             /* the text of a mapping's row, if that is JSON */
    uint64_t place[2];        /* the number of the row's file in its source, and its line */
    gk_parse_options numbers; /* for toInteger and toFloat */
    gk_parse_options spelling; /* of dates and times */
    gk_error *error;
    gk_arena arena;
    gk_buf text; /* scratch */
    gk_json_parser json;
    gk_zone_cache zones;
    gk_matcher *matcher;
    gk_regex *regex; /* the last one compiled from a pattern that was no literal */
    gk_buf pattern;  /* a byte for whether it must match a whole text, and then that pattern */
};

/* It must not move afterwards. */
void gk_eval_init(gk_eval *eval, gk_budget *budget);
void gk_eval_release(gk_eval *eval);

bool gk_evaluate(gk_eval *eval, const gk_expr *expr, gk_value *value);

/* Adds a scalar to `text`, as toString() gives it. A strict evaluator writes it as an export does.
 */
void gk_eval_add_text(gk_eval *eval, const gk_value *scalar);

/* Cypher's three truth values. */
typedef enum { GK_FALSE, GK_TRUE, GK_UNKNOWN } gk_truth;

bool gk_evaluate_truth(gk_eval *eval, const gk_expr *expr, gk_truth *truth);

/* Every loop whose length depends on data calls this. */
static inline bool gk_eval_tick(gk_eval *eval) {
    return ++eval->ticks % 32 || !eval->hooks || eval->hooks->poll(eval);
}

/* The rest is for the evaluator's own files, and its host. */

/* These set the error and return false. */
bool gk_eval_fail(gk_eval *eval, const char *format, ...) GK_PRINTF(2, 3);
bool gk_eval_fail_memory(gk_eval *eval);
bool gk_eval_fail_overflow(gk_eval *eval);

/* "size needs a string or a list, not the int 5". */
bool gk_eval_fail_type(gk_eval *eval, const char *who, const char *needs, const gk_value *value);

/* Makes `list` a list for the caller to fill, or returns NULL. */
gk_value *gk_eval_list(gk_eval *eval, size_t count, gk_value *list);

/* Items may be shared, so a value can be far larger than the memory that it takes. Whatever puts
 * values into another checks the result with this. */
bool gk_eval_check_size(gk_eval *eval, const gk_value *value);

/* Makes `value` a string of what is in `text`, and empties that. */
bool gk_eval_take_text(gk_eval *eval, gk_value *value);

/* The regular expression of a node: its own, or else `pattern` compiled. NULL on failure. */
const gk_regex *gk_eval_regex(gk_eval *eval, const gk_expr *expr, const gk_value *pattern);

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

/* Keeps every digit of an int. */
static inline long double gk_long_real_of(const gk_value *number) {
    return number->type == GK_INT ? (long double)number->as.integer : number->as.real;
}

static inline double gk_real_of(const gk_value *number) {
    return number->type == GK_INT ? (double)number->as.integer : number->as.real;
}

/* Text never equals a number, so `age > 30` on text would quietly hold for no row. A strict
 * evaluator fails instead. */
bool gk_check_comparable(gk_eval *eval, const gk_value *a, const gk_value *b, bool ordered);

gk_truth gk_compare(gk_comparison comparison, const gk_value *a, const gk_value *b);

/* -1, 0 or 1, of two numbers, strings, bools or temporal values of one type. NaN is greatest. */
int gk_compare_alike(const gk_value *a, const gk_value *b);

/* GK_EXPR_ADD to GK_EXPR_POWER. */
bool gk_calculate(gk_eval *eval, gk_expr_kind kind, const gk_value *a, const gk_value *b,
                  gk_value *result);
bool gk_calculate_temporal(gk_eval *eval, gk_expr_kind kind, const gk_value *a, const gk_value *b,
                           gk_value *result);

/* The operator IN; the kinds of node for which gk_expr_is_loop holds; and a property, an index
 * or a slice. */
bool gk_is_in(gk_eval *eval, const gk_value *item, const gk_value *list, gk_value *value);
bool gk_evaluate_loop(gk_eval *eval, const gk_expr *loop, gk_value *value);
bool gk_evaluate_access(gk_eval *eval, const gk_expr *expr, gk_value *value);

/* A part of a date, time, duration or point, such as its year. */
bool gk_component(gk_eval *eval, const gk_value *whole, gk_bytes name, gk_value *value);

#endif
