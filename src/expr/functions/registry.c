#include "expr/functions/registry.h"

#include "base/text.h"

/* Compares ASCII names in any letter case. strcasecmp(3) would follow the locale. */
static bool same_name(const char *a, const char *b) {
    while (*a && *b && (*a | 0x20) == (*b | 0x20))
        a++, b++;
    return *a == *b;
}

const gk_function_topic *gk_function_topics(void) {
    static const gk_function_topic all[] = {
        {gk_string_functions, "String"},
        {gk_regex_functions, "String"},
        {gk_normalize_functions, "String"},
        {gk_list_functions, "List"},
        {gk_collection_functions, "List"},
        {gk_math_functions, "Numeric"},
        {gk_vector_functions, "Vector"},
        {gk_conversion_functions, "Scalar"},
        {gk_type_functions, "Scalar"},
        {gk_temporal_functions, "Temporal"},
        {gk_temporal_format_functions, "Temporal"},
        {gk_document_functions, "Scalar"},
        {0},
    };
    return all;
}

/* Searches a table, which may be NULL. It offers the names to `nearest`, unless that is NULL. */
static const gk_function *search_table(const gk_function *table, const char *name,
                                       gk_nearest *nearest) {
    for (; table && table->name; table++) {
        if (same_name(name, table->name)) return table;
        if (nearest) gk_nearest_offer(nearest, table->name);
    }
    return NULL;
}

static const gk_function *search(const gk_function *more, const char *name, gk_nearest *nearest) {
    const gk_function *found = search_table(more, name, nearest);
    for (const gk_function_topic *topic = gk_function_topics(); !found && topic->table; topic++)
        found = search_table(topic->table(), name, nearest);
    return found;
}

const gk_function *gk_function_find(const char *name, const gk_function *more,
                                    const char **nearest) {
    const gk_function *found = search(more, name, NULL);
    if (found) return found;
    gk_nearest best = {.wanted = name};
    search(more, name, &best);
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
