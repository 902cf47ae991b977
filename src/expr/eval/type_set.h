/* Cypher's types, such as LIST<INTEGER | FLOAT> NOT NULL, as sets of values. The parser makes them
 * for type predicates, and valueType() infers them. */
#ifndef GK_EXPR_EVAL_TYPE_SET_H
#define GK_EXPR_EVAL_TYPE_SET_H

#include "expr/eval/context.h"

/* The kinds of value, in the order in which a union names them. */
enum {
    GK_KIND_NULL = 1 << 0,
    GK_KIND_BOOLEAN = 1 << 1,
    GK_KIND_STRING = 1 << 2,
    GK_KIND_INTEGER = 1 << 3,
    GK_KIND_FLOAT = 1 << 4,
    GK_KIND_DATE = 1 << 5,
    GK_KIND_LOCAL_TIME = 1 << 6,
    GK_KIND_ZONED_TIME = 1 << 7,
    GK_KIND_LOCAL_DATETIME = 1 << 8,
    GK_KIND_ZONED_DATETIME = 1 << 9,
    GK_KIND_DURATION = 1 << 10,
    GK_KIND_POINT = 1 << 11,
    GK_KIND_NODE = 1 << 12,
    GK_KIND_RELATIONSHIP = 1 << 13,
    GK_KIND_MAP = 1 << 14,
    GK_KIND_LIST = 1 << 15, /* a list of any items */
    GK_KIND_PATH = 1 << 16,
    GK_ALL_KINDS = 2 * GK_KIND_PATH - 1,
    GK_SCALAR_KINDS = GK_KIND_NODE - GK_KIND_BOOLEAN,
};

/* A union of types. All zeros is NOTHING. */
typedef struct gk_type_set {
    unsigned kinds;
    struct gk_type_set *lists; /* a chain with the T of each LIST<T> in the union */
    struct gk_type_set *next;  /* in such a chain */
} gk_type_set;

/* Adds LIST<items> to a union. Returns false when out of memory. */
bool gk_type_set_add_list(gk_type_set *type, gk_type_set items, gk_arena *arena);

/* Finds whether the value has the type. Fails only if the query must stop. */
bool gk_type_set_test(gk_eval *eval, const gk_type_set *type, const gk_value *value, bool *holds);

/* Appends the name of the narrowest type that the value has to the evaluator's text. */
bool gk_add_value_type(gk_eval *eval, const gk_value *value);

#endif
