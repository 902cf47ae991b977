#include "expr/functions/registry.h"

#include "base/text.h"

/* Compares ASCII names in any letter case. strcasecmp(3) would follow the locale. */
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
