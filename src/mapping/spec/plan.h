/* The plan: what a mapping means, however it was written. docs/mapping.md describes the settings.
 *
 *   gk_mapping
 *     labels, edge_types  a gk_declaration each: key, property types, indexes, conflict rules
 *     sources             a gk_source each: its files and their format, and
 *       steps             expressions that derive columns and filter rows (let, each, where)
 *       rules             the vertices, references and edges that each row gives
 *
 * parser.h fills the plan in, and mapping/load runs it. All of it lies in the mapping's arena,
 * except for the members that are a gk_buf. */
#ifndef GK_MAPPING_SPEC_PLAN_H
#define GK_MAPPING_SPEC_PLAN_H

#include "base/hash_table.h"
#include "builder/front_end.h"
#include "expr/expr.h"
#include "graphkiln/mapping.h"
#include "mapping/spec/yaml.h"
#include "source/csv/file.h"
#include "source/json/items.h"
#include "value/parse.h"

/* The name of the declaration that applies to every label or edge type without one of its own. */
#define GK_ANY_NAME "*"

typedef struct {
    const char *const *items;
    size_t count;
} gk_texts;

/* An entry under `types`: how the text of a property is parsed, and which values it may have. */
typedef struct {
    const char *property;
    gk_type_code code;
    gk_parse_options notation; /* What is set here overrides the source's options. */
    bool has_zone;             /* `notation` has a time zone of its own. */
    bool required;
    bool keeps_dates; /* In a datetime property, a value without a time stays a date. */
    bool distinct;    /* A list keeps only the first of equal items. */
    int64_t least;    /* the range of an int */
    int64_t most;
    size_t size; /* the items of a list or the characters of a string; 0 for any number */
} gk_property_type;

typedef struct {
    const gk_property_type *items;
    size_t count;
} gk_property_types;

/* An entry under `labels` or `edge_types`. */
typedef struct {
    const char *name;
    gk_new_key_space space; /* for a label */
    gk_new_edge_type type;  /* for an edge type */
    gk_property_types types;
    gk_property_types common_types; /* the mapping's top-level `types`, for other properties */
    bool empty_key;                 /* The empty string is a key like any other. */
    const gk_texts *indexes;
    size_t index_count;
    const gk_constraint *constraints; /* One without a label is for the declaration's own. */
    size_t constraint_count;
    const gk_yaml *node; /* the entry as it was written, or NULL */
} gk_declaration;

/* It grows by gk_declarations_reserve and gk_declarations_add. */
typedef struct {
    gk_declaration *items;
    size_t count;
    gk_hash_table by_name; /* a hash index, whose slots lie in an arena */
    gk_property_types common_types;
} gk_declarations;

/* Where a label or an edge type comes from: a row's value in `column`, and failing that `fixed`.
 * Either may be NULL. */
typedef struct {
    const char *column;
    const char *fixed;
} gk_name_spec;

typedef struct {
    const gk_name_spec *items;
    size_t count;
} gk_name_specs;

/* The lists of names that a vertex or an edge may have. */
typedef enum {
    GK_EXTRA_LABELS,
    GK_REMOVED_LABELS,
    GK_REMOVED_PROPERTIES,
    GK_NAME_LISTS
} gk_name_list;

/* An item under `properties`: a property, and the column that gives its value. */
typedef struct {
    const char *property;
    const char *column;
} gk_property_column;

typedef enum { GK_RULE_VERTEX, GK_RULE_REFERENCE, GK_RULE_EDGE } gk_rule_kind;

/* One thing that each row gives: a vertex, an edge, or a reference, which is an edge's end that
 * names a vertex by its key. */
typedef struct {
    gk_rule_kind kind;
    const char *where;   /* "PATH:LINE" of the rule, for messages */
    const gk_yaml *node; /* the rule as it was written */
    const char *role;    /* the name by which the source's edges refer to a vertex, or NULL */
    gk_name_spec name;   /* its label or edge type */
    gk_texts key;        /* the key's columns; if there are none, see gk_rule_key_column */
    const gk_property_column *takes; /* the properties that it lists */
    size_t take_count;
    bool takes_rest; /* It also takes the columns that nothing else uses. */
    bool takes_all;  /* The rest is every column, used or not, that is not in `except`. */
    gk_texts except;
    const char *members;     /* the column whose object gives further properties, or NULL */
    gk_property_types types; /* These override the types of its label or edge type. */
    const char *when;        /* the column of the test that a row must pass, or NULL */
    gk_name_specs lists[GK_NAME_LISTS];
    const char *deletes; /* These two are the columns of tests too, or NULL. */
    const char *updates;
    bool clears;   /* An absent value removes the property. */
    bool replaces; /* The edges of its type from its start give way to it. */
    gk_missing missing;
    gk_texts by; /* indexed properties that a reference matches, in place of the key */
    gk_matching matching;
    /* An edge's start and end, as indexes of earlier rules. A reference has those of its edge. */
    size_t ends[2];
} gk_rule;

typedef enum { GK_STEP_LET, GK_STEP_EACH, GK_STEP_WHERE } gk_step_kind;

/* An expression that is evaluated for each row, before the rules. A test is the hidden `let` that
 * holds a condition, such as that of a `when` or a `reject`. */
typedef struct {
    gk_step_kind kind;
    const char *name;  /* the column that it gives; NULL for a filter */
    const char *where; /* "PATH:LINE" of the expression */
    gk_expr *expr;
    size_t slot; /* where the evaluator keeps its value */
    bool is_test;
    uint64_t elements; /* a bit for every `each` that it depends on, itself included */
    unsigned each;     /* If it is an `each`, this is the number of its own bit. */
    bool is_read;      /* Another step reads its column. */
    bool feeds_others; /* A step that is neither a filter nor a test reads its column. */
} gk_step;

/* A column of the files that a step reads. */
typedef struct {
    const char *column;
    const char *where; /* "PATH:LINE" of the first step to read it */
    size_t slot;
} gk_step_input;

enum { GK_MAX_WARNINGS = 8, GK_MAX_EACHES = 64 };

/* An entry under `warn` or `reject`. */
typedef struct {
    const char *text; /* the message */
    const char *test; /* the column of its condition */
} gk_row_check;

typedef struct {
    const gk_row_check *items;
    size_t count;
} gk_row_checks;

typedef enum {
    GK_FORMAT_CSV,
    GK_FORMAT_JSONL,
    GK_FORMAT_JSON,
    GK_FORMAT_LINES,
    GK_FORMAT_ARROW, /* Parquet, Arrow IPC, or a caller's stream */
} gk_format;

/* An entry under `sources`. */
typedef struct {
    const char *name;
    const char *where;   /* "PATH:LINE" of the entry */
    const gk_yaml *node; /* the entry as it was written */
    gk_format format;
    bool format_stated;             /* If not, the format follows the first file's name or bytes. */
    const struct gk_regex *pattern; /* for GK_FORMAT_LINES */
    const char *query;              /* Cypher to run on the files, if they are stores */

    gk_step *steps; /* in the order in which they run */
    size_t step_count;
    unsigned each_count;
    const gk_step_input *inputs;
    size_t input_count;
    size_t slot_count;

    gk_buf files; /* const char *: paths and globs */
    bool bound;   /* The files come from the caller, and so are not relative to the mapping. */
    gk_csv_options csv;
    gk_json_path items;
    bool may_lack_columns;
    bool empty_lists; /* An empty field in quotes is an empty list. */
    bool binary_is_text;
    gk_row_checks warnings;
    gk_row_checks rejections;
    gk_texts nulls;
    gk_texts ignore;
    gk_parse_options dates;   /* how the values of temporal types are written */
    gk_parse_options numbers; /* how all other values are written */

    gk_rule *rules;
    size_t rule_count;
} gk_source;

struct gk_mapping {
    gk_arena arena;
    gk_compiler compiler;
    const char *path;
    const char *folder; /* where relative paths start: empty, or a path that ends in a slash */
    gk_declarations labels;
    gk_declarations edge_types;
    gk_source *sources;
    size_t source_count;
    gk_tolerance tolerance;
    gk_bases bases;
    const gk_setting *commands; /* the file name that stands for each output, and the command */
    size_t command_count;
    const gk_stream_binding *streams; /* each with the file name that stands for it */
    size_t stream_count;
    gk_buf inputs; /* const char *: the files that the mapping was read from */

    /* The rest is set only if the mapping was translated from another tool's import. */
    const gk_yaml *translation;
    const gk_advice *advice;
    gk_buf notes;    /* const char * */
    gk_buf warnings; /* const char * */
    gk_buf copies;   /* gk_input: pipes that were read for their headers, and borrowed streams */
};

bool gk_texts_contain(gk_texts texts, const char *text);

/* Returns whether a name is among the texts, by the loose rules that match the names of columns. */
bool gk_texts_contain_name(gk_texts texts, const char *name);

/* Copies the declarations to an arena, with room for `more`. Returns false when out of memory. */
bool gk_declarations_reserve(gk_declarations *all, size_t more, gk_arena *arena);

/* Adds a copy of a declaration with a new name, and returns it. There must be room. */
gk_declaration *gk_declarations_add(gk_declarations *all, const gk_declaration *entry);

/* Returns the declaration with exactly that name, or NULL. */
gk_declaration *gk_declarations_find(const gk_declarations *all, const char *name);

/* Returns that, or else the declaration of GK_ANY_NAME, or else NULL. */
gk_declaration *gk_declarations_match(const gk_declarations *all, const char *name);

/* Copies the declaration that matches a name, and gives the copy that name. If none matches, the
 * copy has no key and no types of its own, and the result is false. */
bool gk_declarations_resolve(const gk_declarations *all, const char *name, gk_declaration *found);

/* Returns a type without settings. */
static inline gk_property_type gk_plain_property_type(const char *property, gk_type_code code) {
    return (gk_property_type){property, code, .least = INT64_MIN, .most = INT64_MAX};
}

/* Returns a copy of an array with room for `more` items, or NULL. */
void *gk_copy_with_room(gk_arena *arena, const void *items, size_t count, size_t more, size_t size);

/* Returns the position of a property in a key, or the number of its parts if it is not there. */
size_t gk_key_part_number(const gk_new_key_space *space, const char *property);

/* These return a property's type, or NULL or GK_NULL if it has none. A declaration's own
 * types come before the mapping's common ones. */
const gk_property_type *gk_property_types_find(gk_property_types types, const char *property);
const gk_property_type *gk_declaration_find_type(const gk_declaration *entry, const char *property);
gk_type_code gk_declaration_type_code(const gk_declaration *entry, const char *property);

/* Returns the mapping's edge types for an edge, and its labels for any other rule. */
const gk_declarations *gk_rule_declarations(const gk_mapping *mapping, const gk_rule *rule);

/* These record a rule or a source as the place of an error, and put that before the message. */
void gk_rule_locate_error(const gk_mapping *mapping, const gk_rule *rule, gk_error *error);
void gk_source_locate_error(const gk_mapping *mapping, const gk_source *source, gk_error *error);

/* Returns the number of values by which a rule finds a vertex: those of `by`, or else of the
 * key. */
static inline size_t gk_rule_key_count(const gk_rule *rule, const gk_new_key_space *space) {
    return rule->by.count ? rule->by.count : space->key_count;
}

/* Returns the column that a rule lists for a property, or else `otherwise`. */
const char *gk_rule_column(const gk_rule *rule, const char *property, const char *otherwise);

/* Returns the column for one of the values that find a vertex: the one that the rule lists under
 * `key`, or else the one that gives the property, or else the one with the property's name. */
const char *gk_rule_key_column(const gk_rule *rule, const gk_new_key_space *space, size_t part);

/* Returns whether a rule may do more than add. */
static inline bool gk_rule_changes(const gk_rule *rule) {
    return rule->deletes || rule->updates || rule->replaces || rule->clears ||
           rule->lists[GK_REMOVED_LABELS].count || rule->lists[GK_REMOVED_PROPERTIES].count;
}

/* Returns whether any rule of a mapping may do more than add. */
bool gk_mapping_changes(const gk_mapping *mapping);

static inline bool gk_source_is_json(const gk_source *source) {
    return source->format == GK_FORMAT_JSON || source->format == GK_FORMAT_JSONL;
}

/* Sets the format by a file's extension, unless the format is stated or the extension is
 * unknown. */
void gk_source_infer_format(gk_source *source, const char *path);

/* Returns whether one of the source's steps reads that column of the files. */
bool gk_source_reads(const gk_source *source, const char *column);

/* Returns whether one of the source's steps gives a column of that name. */
bool gk_source_derives(const gk_source *source, const char *column);

/* Returns whether a source must be read in the first pass, before vertices have their ids. */
bool gk_source_makes_vertices(const gk_source *source);

/* Returns whether a column that no rule names may yet hold a key, since a label comes from a
 * column. */
bool gk_source_may_have_key_in(const gk_mapping *mapping, const gk_source *source,
                               const char *column);

/* Returns whether a rule takes the columns that nothing names. */
bool gk_source_takes_rest(const gk_source *source);

#endif
