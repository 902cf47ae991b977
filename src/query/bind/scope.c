#include "query/bind/scope.h"

enum { MAX_VARIABLES = 10000 };

const gk_symbol *gk_symbol_find(const gk_symbol *scope, const char *name) {
    while (scope && strcmp(scope->name, name) != 0)
        scope = scope->earlier;
    return scope;
}

bool gk_binder_new_slot(gk_binder *binder, size_t *slot, gk_static_type static_type) {
    gk_prepared *query = binder->query;
    *slot = gk_slot_count(query);
    if (*slot == MAX_VARIABLES)
        return gk_prepared_fail(query, query->compiler.offset,
                                "the query has more than 10,000 variables, which is the limit");
    gk_buf_add(&query->variables, &(gk_variable){.static_type = static_type}, sizeof(gk_variable));
    return !query->variables.failed || gk_eval_fail_memory(&query->eval);
}

bool gk_binder_add_name(gk_binder *binder, const char *name, size_t *slot,
                        gk_static_type static_type) {
    if (!gk_eval_tick(&binder->query->eval)) return false;
    gk_symbol *symbol = gk_prepared_alloc(binder->query, 1, sizeof *symbol);
    if (!symbol || (*slot == GK_NO_SLOT && !gk_binder_new_slot(binder, slot, static_type)))
        return false;
    *symbol = (gk_symbol){name, *slot, binder->scope};
    binder->scope = symbol;
    return true;
}

gk_expr *gk_binder_reference(gk_binder *binder, const gk_symbol *symbol, size_t offset) {
    gk_expr *variable = gk_prepared_alloc(binder->query, 1, sizeof *variable);
    if (!variable) return NULL;
    *variable = (gk_expr){GK_EXPR_VARIABLE, .offset = offset, .name = symbol->name,
                          .slot = symbol->slot, .source = gk_bytes_of(symbol->name)};
    gk_variable_at(binder->query, symbol->slot)->uses++;
    return variable;
}
