/* What a mapping means, apart from how it was written. All of it lies in the mapping's arena. */
#ifndef GK_MAPPING_SPEC_PLAN_H
#define GK_MAPPING_SPEC_PLAN_H

#include "builder/report/problem.h"
#include "expr/expr.h"
#include "graphkiln/mapping.h"
#include "mapping/spec/yaml.h"
#include "source/csv/file.h"
#include "value/parse.h"

#define GK_ANY_NAME "*"

typedef struct {
    const char *const *items;
    size_t count;
} gk_texts;

/* Whether a name is among them, as columns' names are matched. */
bool gk_texts_contain_name(gk_texts texts, const char *name);

typedef struct {
    const char *property;
    gk_type_code code;
    gk_parse_options spelling; /* what is set here stands in for the source's */
    bool has_zone;
    bool required;
    bool keeps_dates; /* of a datetime: a value without a time is a date */
    bool distinct;    /* of a list: it keeps only the first of equal items */
    int64_t least;    /* of an int */
    int64_t most;
    size_t size; /* items of a list or characters of a string; 0 for any number */
} gk_property_type;

typedef struct {
    const gk_property_type *items;
    size_t count;
} gk_property_types;

/* An entry under `labels` or `edge_types`. */
typedef struct {
    const char *name;
    gk_new_key_space space; /* whichever of the two applies */
    gk_new_edge_type type;
    gk_property_types types;
    gk_property_types common_types; /* the mapping's, for the other properties */
    bool empty_key;                 /* the empty string is a key like any other */
    const gk_texts *indexes;
    size_t index_count;
    const gk_yaml *node; /* as it was written, or NULL */
} gk_declaration;

typedef struct {
    const gk_declaration *items;
    size_t count;
    gk_property_types common_types;
} gk_declarations;

/* A label or an edge type: that in a column, else the fixed one. Either may be NULL. */
typedef struct {
    const char *column;
    const char *fixed;
} gk_name_spec;

typedef struct {
    const char *property;
    const char *column;
} gk_property_column;

typedef enum { GK_RULE_VERTEX, GK_RULE_REFERENCE, GK_RULE_EDGE } gk_rule_kind;

/* One thing to make of each row. */
typedef struct {
    gk_rule_kind kind;
    const char *where; /* in the mapping, for messages */
    const char *role;
    gk_name_spec name;
    gk_texts key; /* columns; if none, those that give the key's properties or have their names */
    const gk_property_column *takes;
    size_t take_count;
    bool takes_rest;
    bool takes_all; /* the rest is every column, used or not, but for these */
    gk_texts except;
    const char *members;     /* the column whose object gives further properties, or NULL */
    gk_property_types types; /* before those of its label or edge type */
    const char *when;        /* the test that a row must pass */
    const gk_name_spec *labels;
    size_t label_count;
    gk_missing missing;
    gk_texts by; /* indexed properties that a reference matches, in place of the key */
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
    bool is_test;      /* a let of a condition, which is no column of the user's */
    uint64_t elements; /* a bit for each `each` that it is or depends on */
    unsigned each;     /* the number of its own bit, if it is one */
    bool is_read;      /* by another step, */
    bool feeds_others; /* and by one that is no filter or test */
} gk_step;

/* A column that the steps read. */
typedef struct {
    const char *column;
    const char *where;
    size_t slot;
} gk_step_input;

enum { GK_MAX_WARNINGS = 8, GK_MAX_EACHES = 64 };

/* An entry under `warn` or `reject`. */
typedef struct {
    const char *text;
    const char *test;
} gk_row_check;

typedef struct {
    const gk_row_check *items;
    size_t count;
} gk_row_checks;

typedef enum { GK_FORMAT_CSV, GK_FORMAT_JSONL, GK_FORMAT_JSON, GK_FORMAT_LINES } gk_format;

typedef struct {
    const char *name;
    const char *where;
    const gk_yaml *node; /* as it was written */
    gk_format format;
    bool format_stated; /* or else it follows the name of the first file */
    const struct gk_regex *pattern;
    const char *query; /* if its files are stores */
    gk_step *steps;    /* in the order in which they run */
    size_t step_count;
    unsigned each_count;
    const gk_step_input *inputs;
    size_t input_count;
    size_t slot_count;
    gk_buf files; /* const char *: paths and globs */
    bool bound;   /* they are the caller's, and so not relative to the mapping */
    gk_csv_options csv;
    bool may_lack_columns;
    bool empty_lists; /* an empty field in quotes is one */
    gk_row_checks warnings;
    gk_row_checks rejections;
    gk_texts nulls;
    gk_texts ignore;
    gk_parse_options dates; /* how values are written, in columns of dates and in the others */
    gk_parse_options numbers;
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
    gk_tolerance tolerance;
    gk_bases bases;
    const gk_setting *commands; /* each the name that sources have for its output, and its text */
    size_t command_count;
    const gk_yaml *translation; /* from here on: if it was another tool's import */
    const gk_advice *advice;
    gk_buf notes; /* these three: const char * */
    gk_buf warnings;
    gk_buf inputs; /* the files that it was read from */
    gk_buf copies; /* gk_input: pipes that had to be read for their headers */
};

/* A mapping with nothing in it yet, or NULL. */
gk_mapping *gk_mapping_new(const char *path);

/* Makes its plan from a tree in our own format. */
gk_status gk_mapping_plan(gk_mapping *mapping, const gk_yaml *root, gk_error *error);

/* Gives a source a path or glob in place of its own; further calls add to that. */
gk_status gk_mapping_bind(gk_mapping *mapping, const char *source, const char *path,
                          gk_error *error);

/* A whole mapping from text in our own format. */
gk_status gk_mapping_parse(gk_bytes text, const char *path, gk_mapping **mapping, gk_error *error);

/* The entry of that very name, or NULL. */
const gk_declaration *gk_declarations_find(const gk_declarations *all, const char *name);

/* The entry that governs a name: its own or the one for any name, renamed. If there is neither, one
 * without a key or types, and the result is false. */
bool gk_declarations_resolve(const gk_declarations *all, const char *name, gk_declaration *found);

/* These give NULL, or GK_NULL, unless the property has a type. */
const gk_property_type *gk_property_types_find(gk_property_types types, const char *property);
const gk_property_type *gk_declaration_find_type(const gk_declaration *entry, const char *property);
gk_type_code gk_declaration_type_code(const gk_declaration *entry, const char *property);

const gk_declarations *gk_rule_declarations(const gk_mapping *mapping, const gk_rule *rule);

/* The column that a rule names for a part of a key. */
const char *gk_rule_key_column(const gk_rule *rule, const gk_new_key_space *space, size_t part);

static inline bool gk_source_is_json(const gk_source *source) {
    return source->format == GK_FORMAT_JSON || source->format == GK_FORMAT_JSONL;
}

/* Sets the format by a file's extension, unless the format is stated or the extension unknown. */
void gk_source_infer_format(gk_source *source, const char *path);

/* Whether its steps read a column, or give one, of that name. */
bool gk_source_reads(const gk_source *source, const char *column);
bool gk_source_derives(const gk_source *source, const char *column);

/* The parts of what a rule finds a vertex by: its key, or the properties of `by`. */
static inline size_t gk_rule_key_count(const gk_rule *rule, const gk_new_key_space *space) {
    return rule->by.count ? rule->by.count : space->key_count;
}

/* Whether a source must be read before vertices have their ids. */
bool gk_source_makes_vertices(const gk_source *source);

/* Checks that rules and declarations fit each other. */
gk_status gk_plan_validate(const gk_mapping *mapping, gk_error *error);

/* Refuses a source's settings that its format, which its files' names may decide, has no use for.
 */
gk_status gk_source_check_settings(const gk_mapping *mapping, const gk_source *source,
                                   gk_error *error);

/* Why a rule cannot be used with that key space, added to `out`. False if it can. */
bool gk_rule_explain_mismatch(const gk_rule *rule, const gk_declaration *entry, gk_buf *out);

#endif
