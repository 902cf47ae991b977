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
                                         gk_temporal_format_functions(),
                                         gk_normalize_functions(),
                                         gk_collection_functions(),
                                         gk_vector_functions(),
                                         gk_type_functions(),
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

const char *gk_missing_function_remedy(const char *name) {
    static const char no_pattern[] = "a pattern is not supported here, so give a map of parts";
    static const char *const missing[][2] = {
        {"vector", "a list of numbers serves as a vector"},
        {"vector_dimension_count", "use size on a list"},
        {"vector_distance", "use vector.similarity.euclidean or vector.similarity.cosine on lists"},
        {"vector_norm", "write sqrt(reduce(s = 0.0, x IN list | s + x * x))"},
        {"uuid", "keep a UUID as a string, such as randomUUID() gives"},
        {"uuid.leastSignificantBits", "keep a UUID as a string"},
        {"uuid.mostSignificantBits", "keep a UUID as a string"},
        {"time", no_pattern},
        {"zoned_time", no_pattern},
        {"localtime", no_pattern},
        {"local_time", no_pattern},
        {"duration", no_pattern},
        {"file", "a mapping reads files, and has rowPlace()"},
        {"linenumber", "a mapping reads files, and has rowPlace()"},
        {"graph.byName", "a store has one graph"},
        {"graph.byElementId", "a store has one graph"},
    };
    for (size_t i = 0; i < GK_COUNT(missing); i++)
        if (same_name(name, missing[i][0])) return missing[i][1];
    return NULL;
}
