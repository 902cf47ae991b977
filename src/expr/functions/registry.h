/* Finds a function by its name. Each of the other sources here fills one of the tables below.
 *
 * To add a function, write it in the source for its topic, give it a row in the table at the end of
 * that source, and describe it in docs/expressions.md. eval/call.h explains a row. */
#ifndef GK_EXPR_FUNCTIONS_REGISTRY_H
#define GK_EXPR_FUNCTIONS_REGISTRY_H

#include "expr/eval/call.h"

/* Each table ends with a row whose name is NULL. */
const gk_function *gk_string_functions(void);
const gk_function *gk_regex_functions(void);
const gk_function *gk_list_functions(void);
const gk_function *gk_math_functions(void);
const gk_function *gk_conversion_functions(void);
const gk_function *gk_temporal_functions(void);
const gk_function *gk_temporal_format_functions(void);
const gk_function *gk_document_functions(void);
const gk_function *gk_normalize_functions(void);
const gk_function *gk_collection_functions(void);
const gk_function *gk_vector_functions(void);
const gk_function *gk_type_functions(void);

typedef struct {
    const gk_function *(*table)(void);
    const char *category; /* as SHOW FUNCTIONS gives it */
} gk_function_topic;

/* Returns all the tables above, and then a row of zeros. */
const gk_function_topic *gk_function_topics(void);

typedef enum { GK_LEADING = 1, GK_TRAILING = 2, GK_BOTH_SIDES = 3 } gk_sides;
typedef enum { GK_NFC, GK_NFD, GK_NFKC, GK_NFKD } gk_normal_form;

/* These are in no table, since keywords call them: trim(... FROM ...), IS TYPED, IS NORMALIZED. */
const gk_function *gk_trim_from_function(gk_sides sides);
const gk_function *gk_type_predicate_function(bool negated);
const gk_function *gk_normalized_predicate_function(bool negated);

/* Returns what to use instead of a function that graphkiln lacks, or that takes fewer arguments
 * than in Neo4j. For any other name it returns NULL. */
const char *gk_missing_function_remedy(const char *name);

/* Finds a function in any letter case. The table `more` is searched first, unless it is NULL. If
 * there is no such function, returns NULL and sets `nearest` to the name that was probably meant,
 * or to NULL. */
const gk_function *gk_function_find(const char *name, const gk_function *more,
                                    const char **nearest);

#endif
