#include "query/bind/cardinality.h"

#include "query/bind/grouping.h"

/* A projection that only aggregates makes one row even of none. */
static bool only_aggregates(const gk_clause *projection) {
    for (const gk_item *item = projection->items; item; item = item->next)
        if (!gk_has_aggregate(item->expr)) return false;
    return !projection->star;
}

static bool may_be_zero(const gk_expr *limit) {
    return limit && (limit->kind != GK_EXPR_LITERAL || limit->value.type != GK_INT ||
                     limit->value.as.integer <= 0);
}

/* Returns whether a row is certain to leave the clause, given whether one is certain to enter. */
static bool passes_a_row(const gk_clause *clause, bool enters) {
    if (clause->where || clause->skip || may_be_zero(clause->limit)) return false;
    switch (clause->kind) {
    case GK_LET: return enters;
    case GK_PROCEDURE:
    case GK_MATCH: return enters && clause->optional;
    case GK_UNWIND: return false;
    case GK_CALL: return enters && (clause->optional || gk_is_never_empty(clause->body));
    default: return enters || only_aggregates(clause);
    }
}

bool gk_is_never_empty(const gk_statement *statement) {
    for (const gk_statement *branch = statement; branch; branch = branch->next) {
        bool certain = true;
        for (const gk_clause *clause = branch->clauses; clause; clause = clause->next)
            certain = passes_a_row(clause, certain);
        if (certain) return true;
    }
    return false;
}
