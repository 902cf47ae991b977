/* Makes a prepared query of a text, by parsing, binding and planning it. */
#ifndef GK_QUERY_COMPILE_H
#define GK_QUERY_COMPILE_H

#include "query/prepared.h"

typedef struct {
    gk_reader *reader;
    gk_bytes text;
    bool copies_text;                /* so that the caller's need not outlive the query */
    const gk_query_options *options; /* with their defaults, and with any JSON parsed */
    gk_budget *pool;                 /* which is charged too, or NULL */
    gk_stopwatch *stopwatch;
    bool keeps_columns; /* as in gk_query_host */
} gk_compilation;

/* Gives GK_DONE if the options ask for the next query of a script, and it has no more. */
gk_status gk_compile(const gk_compilation *job, gk_prepared **prepared, gk_error *error);

/* Keeps the query until one more call of gk_prepared_close, and returns it. */
gk_prepared *gk_prepared_retain(gk_prepared *prepared);

/* Checks a query's syntax, which needs no store. It also tells whether the query's form alone shows
 * that it returns a row from any store. */
gk_status gk_query_parse_only(gk_bytes text, const gk_query_options *options, bool *never_empty,
                              gk_error *error);

#endif
