/* The variables that are visible at a point in a query, and the slots that hold them. */
#ifndef GK_QUERY_BIND_SCOPE_H
#define GK_QUERY_BIND_SCOPE_H

#include "query/prepared.h"

/* A name for a slot. A scope is a chain of symbols, the latest first, so that an inner scope can
 * share the tail of an outer one. */
typedef struct gk_symbol {
    const char *name;
    size_t slot;
    const struct gk_symbol *earlier;
} gk_symbol;

/* The binder's position in the query. It is copied to enter an inner scope. */
typedef struct {
    gk_prepared *query;
    const gk_symbol *scope;
    const gk_symbol *outer; /* the tail of `scope` from outside a subquery, which no WITH hides */
    size_t first_slot;      /* of the current statement */
    bool may_aggregate;
} gk_binder;

/* Returns the latest symbol of this name, or NULL. */
const gk_symbol *gk_symbol_find(const gk_symbol *scope, const char *name);

/* Makes a slot that has no name yet. */
bool gk_binder_new_slot(gk_binder *binder, size_t *slot, gk_static_type static_type);

/* Adds a name for `*slot` to the scope. If that is GK_NO_SLOT, it first makes a slot of the given
 * type. */
bool gk_binder_add_name(gk_binder *binder, const char *name, size_t *slot,
                        gk_static_type static_type);

/* Returns a new, bound GK_EXPR_VARIABLE for a symbol, and counts it as a use. Returns NULL after a
 * failure. */
gk_expr *gk_binder_reference(gk_binder *binder, const gk_symbol *symbol, size_t offset);

#endif
