#include "query/bind/type_check.h"

#include "expr/eval/call.h"

static gk_static_type type_of_call(const gk_expr *call) {
    static const struct {
        const char *name;
        gk_static_type known_type;
    } known[] = {{"nodes", {GK_LIST, GK_VERTEX}},     {"relationships", {GK_LIST, GK_EDGE}},
                 {"startNode", {GK_VERTEX, GK_NULL}}, {"endNode", {GK_VERTEX, GK_NULL}},
                 {"count", {GK_INT, GK_NULL}},        {"collect", {GK_LIST, GK_NULL}}};
    for (size_t i = 0; i < GK_COUNT(known); i++)
        if (strcmp(call->function->name, known[i].name) == 0) return known[i].known_type;
    return (gk_static_type){.type = GK_NULL};
}

static gk_static_type type_of_literal(const gk_value *value) {
    size_t count = value->type == GK_LIST ? value->as.list.count : 0;
    gk_static_type known_type = {value->type, count ? value->as.list.items->type : GK_NULL};
    for (size_t i = 1; i < count && known_type.item; i++)
        if (value->as.list.items[i].type != known_type.item) known_type.item = GK_NULL;
    return known_type;
}

static bool is_boolean(gk_expr_kind kind) {
    return kind == GK_EXPR_COMPARE || kind == GK_EXPR_NOT || kind == GK_EXPR_LABELS ||
           kind == GK_EXPR_IN_SET || (kind >= GK_EXPR_IS_NULL && kind <= GK_EXPR_MATCHES) ||
           (kind >= GK_EXPR_ALL && kind <= GK_EXPR_SINGLE);
}

gk_static_type gk_static_type_of(const gk_prepared *query, const gk_expr *expr) {
    static const gk_type of_subquery[] = {
        [GK_ANY_ROW] = GK_BOOL, [GK_ROW_COUNT] = GK_INT, [GK_ALL_VALUES] = GK_LIST};
    switch (expr->kind) {
    case GK_EXPR_LITERAL: return type_of_literal(&expr->value);
    case GK_EXPR_VARIABLE: return gk_variable_at(query, expr->slot)->static_type;
    case GK_EXPR_LIST:
    case GK_EXPR_COMPREHENSION: return (gk_static_type){.type = GK_LIST};
    case GK_EXPR_MAP: return (gk_static_type){.type = GK_MAP};
    case GK_EXPR_CALL:
    case GK_EXPR_AGGREGATE: return type_of_call(expr);
    case GK_EXPR_SUBQUERY:
        return (gk_static_type){.type = of_subquery[((const gk_subquery *)expr->annotation)->kind]};
    default: return (gk_static_type){.type = is_boolean(expr->kind) ? GK_BOOL : GK_NULL};
    }
}

static bool fail_type(gk_prepared *query, const gk_expr *expr, const char *who, const char *needs) {
    return gk_prepared_fail(query, expr->offset, "%s needs %s, but this has the type %s", who,
                            needs,
                            gk_type_code_name((gk_type_code)gk_static_type_of(query, expr).type));
}

bool gk_check_type(gk_prepared *query, const gk_expr *expr, gk_type wanted, const char *who) {
    gk_type type = gk_static_type_of(query, expr).type;
    return !type || type == wanted ||
           fail_type(query, expr, who,
                     wanted == GK_BOOL  ? "a bool"
                     : wanted == GK_INT ? "an int"
                                        : "a list");
}

static bool check_argument(gk_prepared *query, const gk_expr *argument, char kind,
                           const char *who) {
    gk_type type = gk_static_type_of(query, argument).type;
    const char *needs = type ? gk_argument_mismatch(kind, type) : NULL;
    return !needs || fail_type(query, argument, who, needs);
}

bool gk_check_argument_types(gk_prepared *query, const gk_expr *expr) {
    gk_expr *const *arguments = expr->arguments;
    bool valid = true;
    if (expr->kind == GK_EXPR_PROPERTY)
        return check_argument(query, arguments[0], 'k', "a property");
    if (expr->kind == GK_EXPR_LABELS) return check_argument(query, arguments[0], 'g', "a label");
    if (expr->kind == GK_EXPR_IN) return gk_check_type(query, arguments[1], GK_LIST, "IN");
    if (gk_expr_is_loop(expr)) return gk_check_type(query, arguments[0], GK_LIST, "IN");
    for (size_t i = 0; valid && i < expr->count; i++) {
        if (expr->kind >= GK_EXPR_SUBTRACT && expr->kind <= GK_EXPR_POWER)
            valid = check_argument(query, arguments[i], 'n', "arithmetic");
        else if (expr->function && *expr->function->signature)
            valid = check_argument(query, arguments[i], expr->function->signature[i],
                                   expr->function->name);
    }
    return valid;
}
