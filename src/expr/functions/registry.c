#include "expr/functions/registry.h"

#include "base/text.h"

/* Names are ASCII, and strcasecmp(3) would follow the locale. */
static bool same_name(const char *a, const char *b) {
    while (*a && *b && (*a | 0x20) == (*b | 0x20))
        a++, b++;
    return *a == *b;
}

const gk_function *gk_function_find(const char *name, const gk_function *more,
                                    const char **nearest) {
    const gk_function *const tables[] = {more,
                                         gk_string_functions(),
                                         gk_regex_functions(),
                                         gk_list_functions(),
                                         gk_math_functions(),
                                         gk_conversion_functions(),
                                         gk_temporal_functions(),
                                         gk_span_functions(),
                                         gk_document_functions()};
    for (size_t i = !more; i < GK_COUNT(tables); i++)
        for (const gk_function *function = tables[i]; function->name; function++)
            if (same_name(name, function->name)) return function;
    gk_nearest best = {.wanted = name};
    for (size_t i = !more; i < GK_COUNT(tables); i++)
        for (const gk_function *function = tables[i]; function->name; function++)
            gk_nearest_offer(&best, function->name);
    *nearest = gk_nearest_is_slip(&best) ? best.best : NULL;
    return NULL;
}

const char *gk_argument_mismatch(char kind, gk_type type) {
    switch (kind) {
    case 's': return type == GK_STRING ? NULL : "a string";
    case 'i': return type == GK_INT ? NULL : "an int";
    case 'n': return gk_type_is_number(type) ? NULL : "a number";
    case 'l': return type == GK_LIST ? NULL : "a list";
    case 'm': return type == GK_MAP ? NULL : "a map";
    case 'v': return type == GK_VERTEX ? NULL : "a vertex";
    case 'e': return type == GK_EDGE ? NULL : "an edge";
    case 'g': return gk_type_is_element(type) ? NULL : "a vertex or an edge";
    case 'p': return type == GK_PATH ? NULL : "a path";
    case 'k':
        return type == GK_MAP || gk_type_is_element(type) ? NULL : "a map, a vertex or an edge";
    case 'z': return type == GK_STRING || type == GK_LIST ? NULL : "a string or a list";
    case 't': return gk_type_is_temporal(type) ? NULL : "a date or a time";
    default: return NULL;
    }
}

bool gk_call_check(const gk_call *call) {
    for (size_t i = 0; i < call->count; i++) {
        const char *needs =
            gk_argument_mismatch(call->expr->function->signature[i], call->arguments[i].type);
        if (needs) return gk_call_fail_type(call, i, needs);
    }
    return true;
}
