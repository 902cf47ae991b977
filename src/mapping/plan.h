/* What a mapping means, apart from how it was written. All of it lies in the mapping's arena. */
#ifndef GK_MAPPING_PLAN_H
#define GK_MAPPING_PLAN_H

#include "build/registry.h"
#include "expr/expr.h"
#include "graphkiln/mapping.h"
#include "input/csv_file.h"
#include "value/parse.h"

#define GK_ANY_NAME "*"

typedef struct {
    const char *const *items;
    size_t count;
} gk_texts;

typedef struct {
    const char *property;
    gk_code code;
} gk_typed;

/* An entry under `labels` or `edge_types`. */
typedef struct {
    const char *name;
    gk_new_key_space space; /* whichever of the two applies */
    gk_new_edge_type type;
    const gk_typed *types;
    size_t type_count;
    const gk_texts *indexes;
    size_t index_count;
} gk_declaration;

typedef struct {
    const gk_declaration *items;
    size_t count;
} gk_declarations;

/* A label or an edge type: that in a column, else the fixed one. Either may be NULL. */
typedef struct {
    const char *column;
    const char *fixed;
} gk_naming;

typedef struct {
    const char *property;
    const char *column;
} gk_pick;

typedef enum { GK_RULE_VERTEX, GK_RULE_REFERENCE, GK_RULE_EDGE } gk_rule_kind;

/* One thing to make of each row. */
typedef struct {
    gk_rule_kind kind;
    const char *where; /* in the mapping, for messages */
    const char *role;
    gk_naming name;
    gk_texts key; /* columns; if none, those that give the key's properties or have their names */
    const gk_pick *takes;
    size_t take_count;
    bool takes_rest;
    const gk_naming *labels;
    size_t label_count;
    gk_missing missing;
    const char *by; /* an indexed property that a reference matches, in place of the key */
    gk_matching matching;
    size_t ends[2]; /* earlier rules */
} gk_rule;

typedef enum { GK_STEP_LET, GK_STEP_EACH, GK_STEP_WHERE } gk_step_kind;

typedef struct {
    gk_step_kind kind;
    const char *name; /* of the column that it gives; NULL for a filter */
    const char *where;
    gk_expr *expr;
    size_t slot;
    bool per_element;  /* it is an each, or depends on one */
    bool is_read;      /* by another step, */
    bool feeds_others; /* and by one that is no filter */
} gk_step;

/* A column that the steps read. */
typedef struct {
    const char *column;
    const char *where;
    size_t slot;
} gk_step_input;

typedef enum { GK_FORMAT_CSV, GK_FORMAT_JSONL, GK_FORMAT_JSON, GK_FORMAT_LINES } gk_format;

typedef struct {
    const char *name;
    const char *where;
    gk_format format;
    bool format_stated; /* or else it follows the name of the first file */
    const struct gk_regex *pattern;
    gk_step *steps; /* in the order in which they run */
    size_t step_count;
    bool has_each;
    const gk_step_input *inputs;
    size_t input_count;
    size_t slot_count;
    gk_buf files; /* const char *: paths and globs */
    bool bound;   /* they are the caller's, and so not relative to the mapping */
    gk_csv_options csv;
    gk_texts nulls;
    gk_texts ignore;
    gk_spelling dates; /* how values are written, in columns of dates and in the others */
    gk_spelling numbers;
    gk_rule *rules;
    size_t rule_count;
} gk_source;

struct gk_mapping {
    gk_arena arena;
    gk_compiler compiler;
    const char *path;
    const char *folder; /* that relative paths start from, with its slash; may be empty */
    gk_declarations labels;
    gk_declarations edge_types;
    gk_source *sources;
    size_t source_count;
};

/* As gk_mapping_read, given the text. */
gk_status gk_mapping_parse(gk_bytes text, const char *path, gk_mapping **mapping, gk_error *error);

/* The entry of that very name, or NULL. */
const gk_declaration *gk_declared(const gk_declarations *all, const char *name);

/* The entry that governs a name: its own or the one for any name, renamed. If there is neither, one
 * without a key or types, and the result is false. */
bool gk_declaration_for(const gk_declarations *all, const char *name, gk_declaration *found);

/* GK_NULL unless it is declared. */
gk_code gk_declared_type(const gk_declaration *entry, const char *property);

const gk_declarations *gk_rule_declarations(const gk_mapping *mapping, const gk_rule *rule);

/* The column that a rule names for a part of a key. */
const char *gk_rule_key_column(const gk_rule *rule, const gk_new_key_space *space, size_t part);

static inline bool gk_source_is_json(const gk_source *source) {
    return source->format == GK_FORMAT_JSON || source->format == GK_FORMAT_JSONL;
}

/* Sets the format by a file's extension, unless the format is stated or the extension unknown. */
void gk_source_follow_name(gk_source *source, const char *path);

/* Whether its steps read a column, or give one, of that name. */
bool gk_source_reads(const gk_source *source, const char *column);
bool gk_source_derives(const gk_source *source, const char *column);

/* The parts of what a rule finds a vertex by: its key, or the one property of `by`. */
static inline size_t gk_rule_key_count(const gk_rule *rule, const gk_new_key_space *space) {
    return rule->by ? 1 : space->key_count;
}

/* Whether a source must be read before vertices have their ids. */
bool gk_source_makes_vertices(const gk_source *source);

/* Checks that rules and declarations fit each other. */
gk_status gk_plan_check(const gk_mapping *mapping, gk_error *error);

/* Why a rule cannot be used with that key space, added to `out`. False if it can. */
bool gk_rule_misfit(const gk_rule *rule, const gk_declaration *entry, gk_buf *out);

#endif
