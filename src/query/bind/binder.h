/* Gives every variable its slot, and refuses what is wrong whatever the data. */
#ifndef GK_QUERY_BIND_BINDER_H
#define GK_QUERY_BIND_BINDER_H

#include "query/query.h"

/* Also lists the query's subqueries and takes its notes. */
bool gk_bind_query(gk_query *query, gk_statement *statement);

/* The rest is for the binder's own files. */

/* Names, the latest first. */
typedef struct gk_symbol {
    const char *name;
    size_t slot;
    const struct gk_symbol *earlier;
} gk_symbol;

typedef struct {
    gk_query *query;
    const gk_symbol *scope;
    const gk_symbol *outer; /* the end of it, from outside a subquery, which no WITH hides */
    size_t first_slot;      /* of the statement */
    bool may_aggregate;
} gk_binder;

/* NULL if there is none. */
const gk_symbol *gk_symbol_find(const gk_symbol *scope, const char *name);

/* Gives a name to a slot, or if that is GK_NO_SLOT to a new one of that shape. */
bool gk_binder_add_name(gk_binder *binder, const char *name, size_t *slot,
                        gk_static_type static_type);
bool gk_binder_new_slot(gk_binder *binder, size_t *slot, gk_static_type static_type);

/* These two accept NULL. A test must give a bool, and only a test may be a bare pattern. */
bool gk_bind_expr(gk_binder *binder, gk_expr *expr);
bool gk_bind_test(gk_binder *binder, gk_expr *expr);

/* Takes a note of each name that is not in `likely`, unless that is GK_DICTIONARIES. */
bool gk_bind_labels(gk_binder *binder, gk_expr *test, gk_dictionary_id likely);

bool gk_bind_projection(gk_binder *binder, gk_clause *clause);
bool gk_bind_subquery(gk_binder *binder, gk_subquery *subquery);

/* Makes a bound GK_EXPR_VARIABLE, which counts as a use. NULL after a failure. */
gk_expr *gk_binder_reference(gk_binder *binder, const gk_symbol *binding, size_t offset);

/* Of a bound expression. */
gk_static_type gk_static_type_of(const gk_query *query, const gk_expr *expr);

/* Fails if the arguments of this one node can never suit it. */
bool gk_check_argument_types(gk_query *query, const gk_expr *expr);
bool gk_check_type(gk_query *query, const gk_expr *expr, gk_type wanted, const char *who);

#endif
