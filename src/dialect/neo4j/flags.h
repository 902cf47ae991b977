/* Parses neo4j-admin's flags, and the few that graphkiln adds to them. flags.c has the table of
 * flags, and also implements gk_mapping_flag. */
#ifndef GK_DIALECT_NEO4J_FLAGS_H
#define GK_DIALECT_NEO4J_FLAGS_H

#include "dialect/common/yaml_builder.h"

typedef struct {
    const gk_setting *items;
    size_t count;
} gk_flag_list;

/* A text is NULL unless its flag was given. */
typedef struct {
    const char *delimiter;
    const char *array_delimiter;
    const char *vector_delimiter;
    const char *quote;    /* empty for none */
    const char *encoding; /* by iconv's name for it */
    const char *id_type;
    const char *pattern_style;
    const char *input_type;
    const char *bad_tolerance;
    const char *config;
    const char *multiline;
    const char *skip_lines;
    const char *stage;
    const char *timezone; /* from the file that `config` names */
    bool legacy_quoting;
    bool trim;
    bool trim_is_false; /* The flag was given as false, which differs from leaving it out. */
    bool skip_headers;
    bool skip_headers_is_false;
    bool ignore_empty;
    bool ignore_extra;
    bool normalize_types;
    bool skip_duplicates;
    bool skip_bad_edges;
    bool update_all;
    bool incremental;
    bool create_missing;
    bool empty_arrays;
    bool keep_edge_ids;
    bool update_single;
    gk_yaml *nulls;
    gk_ptrs groups; /* gk_setting: each --nodes and --relationships, in order */
} gk_neo4j_flags;

/* These two return a flag's value, or its default. */
static inline const char *gk_neo4j_quote(const gk_neo4j_flags *flags) {
    return flags->quote ? flags->quote : "\"";
}

static inline const char *gk_neo4j_array_delimiter(const gk_neo4j_flags *flags) {
    return flags->array_delimiter ? flags->array_delimiter : ";";
}

void gk_neo4j_read_flags(gk_translator *tr, const gk_flag_list *list, gk_neo4j_flags *given);

#endif
