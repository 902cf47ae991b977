/* Holds the parameters that a shell has been given. */
#ifndef PARAMETERS_H
#define PARAMETERS_H

#include "graphkiln/query.h"

/* All zeros is an empty set. Each value is the row of a query that stays open, and so has the type
 * that an expression gave it. */
typedef struct {
    gk_property *items;
    gk_query **owners;
    size_t count;
} parameter_set;

/* Sets or replaces one. A value of the type GK_JSON is parsed. */
gk_status parameters_put(parameter_set *set, gk_reader *reader, const gk_property *given,
                         gk_error *error);

/* Sets those of a text: NAME=JSON, NAME => EXPRESSION, or an expression for a map. It changes the
 * text. */
gk_status parameters_define(parameter_set *set, gk_reader *reader, char *text,
                            const gk_query_options *options, gk_error *error);

/* Prints each to stdout. */
void parameters_show(const parameter_set *set);

/* Leaves the set empty. */
void parameters_release(parameter_set *set);

#endif
