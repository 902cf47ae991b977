#include "expr/functions.h"

#include "base/text.h"

const gk_function *gk_function_find(const char *name, const char **nearest) {
    const gk_function *const tables[] = {gk_string_functions(),     gk_regex_functions(),
                                         gk_list_functions(),       gk_math_functions(),
                                         gk_conversion_functions(), gk_temporal_functions(),
                                         gk_document_functions()};
    gk_nearest best = {.wanted = name};
    for (size_t i = 0; i < GK_COUNT(tables); i++) {
        for (const gk_function *function = tables[i]; function->name; function++) {
            gk_nearest_offer(&best, function->name);
            if (best.distance == 0) return function;
        }
    }
    *nearest = best.best;
    return NULL;
}

/* What is needed, or NULL if the type will do. */
static const char *unmet(char kind, gk_type type) {
    switch (kind) {
    case 's': return type == GK_STRING ? NULL : "a string";
    case 'i': return type == GK_INT ? NULL : "an int";
    case 'n': return gk_type_is_number(type) ? NULL : "a number";
    case 'l': return type == GK_LIST ? NULL : "a list";
    case 'm': return type == GK_MAP ? NULL : "a map";
    default: return NULL;
    }
}

bool gk_call_check(const gk_call *call) {
    for (size_t i = 0; i < call->count; i++) {
        const char *needs = unmet(call->expr->function->kinds[i], call->arguments[i].type);
        if (needs) return gk_call_fail_type(call, i, needs);
    }
    return true;
}
