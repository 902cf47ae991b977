/* Binds a parsed query: gives every variable its slot, numbers the parameters, looks
 * names up in the store, and refuses what is wrong whatever the data.
 *
 * It walks the clauses in order, and each expression from the leaves up. Slots are numbered as they
 * are met, so those of a clause or a statement form a range, and a lower slot comes from before it
 * or from outside. */
#ifndef GK_QUERY_BIND_BINDER_H
#define GK_QUERY_BIND_BINDER_H

#include "query/prepared.h"

/* Binds the tree in place. It also fills the query's `variables`, `subqueries` and `notes`. */
bool gk_bind_query(gk_prepared *query, gk_statement *statement);

#endif
