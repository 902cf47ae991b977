/* How a procedure is described and called. A SHOW command is a procedure too.
 *
 * A procedure runs once for each row that reaches its CALL, and hands all its rows to gk_yield
 * before it returns. Functions that return bool return false after a failure, which is in the
 * evaluator's error. */
#ifndef GK_QUERY_PROCEDURES_PROCEDURE_H
#define GK_QUERY_PROCEDURES_PROCEDURE_H

#include "expr/eval/call.h"
#include "query/exec/executor.h"

enum { GK_MAX_PROCEDURE_ARGUMENTS = 6 };

typedef struct {
    const char *name;
    const char *type; /* as Cypher writes it */
    bool is_verbose;  /* A SHOW command gives it only with YIELD. */
} gk_procedure_column;

/* One run of a procedure. An argument is null or has the type of the signature, and those that the
 * call leaves out are null. */
typedef struct {
    const struct gk_procedure *procedure;
    gk_executor *worker;
    gk_eval *eval;
    const gk_schema *schema;
    gk_value arguments[GK_MAX_PROCEDURE_ARGUMENTS];
    gk_buf *rows; /* a gk_value for each column of each row */
} gk_invocation;

typedef struct gk_procedure {
    gk_function function; /* its name, the types of its arguments and a variant; `run` is NULL */
    bool (*run)(gk_invocation *call);
    const gk_procedure_column *columns;
    size_t width;
    const char *description; /* NULL for a SHOW command */
    /* The name of each argument. An optional one is followed by " = " and its default. */
    const char *parameters[GK_MAX_PROCEDURE_ARGUMENTS];
    bool gives_virtual; /* Its rows have the vertices and edges of virtual.h. */
} gk_procedure;

/* Gives the members `columns` and `width` for an array. */
#define GK_COLUMNS(array) .columns = (array), .width = GK_COUNT(array)

static inline int gk_invocation_variant(const gk_invocation *call) {
    return call->procedure->function.with.variant;
}

/* Adds a row with a copy of these values. Any further columns are null. It fails if the evaluator
 * has failed before, so the values from the functions below need no checks. */
bool gk_yield(gk_invocation *call, const gk_value *values, size_t count);

#define GK_YIELD(call, ...)                                                                        \
    gk_yield(call, (const gk_value[]){__VA_ARGS__},                                                \
             sizeof((const gk_value[]){__VA_ARGS__}) / sizeof(gk_value))

/* Returns a new list of strings that point into `texts`, or null after a failure. */
gk_value gk_text_list(gk_eval *eval, const char *const *texts, size_t count);

/* Returns a new string of what is in the evaluator's `text`, or null after a failure. */
gk_value gk_taken_text(gk_eval *eval);

/* Appends a name in backticks. */
void gk_add_quoted_name(gk_buf *out, const char *name);

/* Applies gk_name_of_text to a string argument. Null gives "". */
const char *gk_name_argument(gk_invocation *call, size_t argument);

#endif
