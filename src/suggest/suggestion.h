/* The tables and columns that suggest.c works out a mapping for, in these stages:
 *
 *   inputs.h         gathers the files into tables. csv_layout.h and json_layout.h find how each is
 *                    written
 *   columns.h        reads a table's first rows, for its columns and what to look for in them
 *   scan.h           reads every row once, on all threads, for each column's profile.h
 *   types.h          chooses each column's type and null markers
 *   fits.h           lists the keys that each column might refer to, as evidence.h weighs them
 *   relations.h      chooses keys and references by those weights, with composite.h, and then
 *                    shapes.h chooses which rows are edges
 *   naming.h         names the labels and edge types
 *   write_mapping.h  writes the mapping
 *   trial.h          runs it dry, for the exact counts that samples cannot give. If that refutes a
 *                    choice, the stages from relations.h on run again
 *
 * Files with neo4j-admin's or Neptune's headers go from types.h to import.h instead.
 *
 * Memory is a few KiB for each column. The hashes of the columns that may be keys go to a temporary
 * file. */
#ifndef GK_SUGGEST_SUGGESTION_H
#define GK_SUGGEST_SUGGESTION_H

#include "base/progress.h"
#include "base/spill_file.h"
#include "columnar/helper.h"
#include "graphkiln/suggest.h"
#include "source/source.h"
#include "suggest/profile.h"
#include "suggest/words.h"

enum { GK_MOST_KEY_COLUMNS = 5, GK_MAX_SLICES = 64 };

typedef struct gk_suggest_table gk_suggest_table;
typedef struct gk_suggest_column gk_suggest_column;

/* A comment for the mapping. */
typedef struct {
    const char *text; /* NULL if there is none */
    bool unsure;
    const char *other; /* the YAML of the other reading, or NULL */
} gk_suggest_note;

/* How well a column fits a key. Weights are log odds against its being a plain value. */
typedef struct {
    gk_suggest_column *key;
    double by_name; /* the part of the weight that comes from the column's naming that key */
    double weight;
    double share;                              /* of its sampled values that the key has */
    uint64_t matched[GK_KMV_SAMPLE_SIZE / 64]; /* a bit for each of those */
} gk_fit;

/* What a column refers to. A composite reference belongs to its last column. */
typedef struct {
    gk_suggest_table *target; /* NULL if there is none, or if each slice has its own */
    bool sliced;
    gk_suggest_column *by; /* the target's column that it matches, if that is not the key */
    gk_suggest_column *parts[GK_MOST_KEY_COLUMNS];
    size_t part_count; /* 0 unless it is composite */
    gk_buf members;    /* gk_suggest_table *: all its targets, if they share an id space */
    double weight;
    bool unsure;
    gk_suggest_table *alternative; /* the other reading's target, or NULL for a plain value */
    bool embeds;                   /* The object that holds the column is the target's vertex. */
    bool has_sentinel;             /* Its least value, such as 0, stands for none. */
    const char *type;
    bool replaces;
} gk_link;

/* Columns of text may hold lists. */
typedef struct {
    char delimiter; /* 0 if there is none */
    bool brackets;
    bool spaced;
    bool unsure;
} gk_list_style;

/* A column of a file, a member of the objects in such a column, or a slice. A slice is those values
 * of a column that belong to one label, such as the users among user:12 and page:7. */
struct gk_suggest_column {
    gk_suggest_table *table;
    const char *name;
    gk_words words;
    size_t number;     /* in its table */
    size_t place;      /* among a JSON source's keys */
    const char *fault; /* why it cannot be read, or NULL */
    gk_type given; /* without a declaration: a string, an int, a float, or GK_JSON for any other */

    /* The first rows settle these. */
    bool is_list;
    bool json_text;
    bool same_numbers; /* Two of its texts spell one number. */
    bool may_be_key;
    gk_list_style list;
    gk_profile_rules rules;
    gk_suggest_column *parent;
    const char *member; /* its name in the parent's objects */
    gk_suggest_column *first_member;
    gk_suggest_column *next_member;
    uint32_t *first_hashes; /* one for each of the first rows, or NULL */

    /* A column whose values say their own label has a slice for each label. The label is in the
     * selector, or else is the value's prefix. */
    gk_suggest_column *selector;
    gk_buf slices;                  /* gk_suggest_column * */
    gk_suggest_column *sliced_from; /* set in a slice */
    bool prefixed;
    bool lacks_slices; /* Some value has none, or there are too many. */

    bool whole;         /* Its floats are whole, and are ints if it is a key or a reference. */
    gk_type type;       /* of its values, or of the items of its lists */
    const char *format; /* its date_format, or NULL */
    gk_profile profile;
    gk_suggest_note doubt;
    unsigned nulls; /* the markers that stand for no value in it */

    uint32_t candidate; /* its number among the possible keys, plus one; or 0 */
    double key_prior;   /* how much its name and its place say that it is its table's key */
    const gk_suggest_table *named_table; /* the table orders for order_id; or NULL */
    gk_buf fits;                         /* gk_fit, best first */

    /* Trials find these. The first three are choices that one has refuted. */
    bool is_no_key;
    bool is_no_link;
    bool is_no_composite;
    uint64_t dangling;

    /* Each round of choices starts these afresh. */
    struct {
        gk_link link;
        double incoming; /* the weight of the best reference to it */
        bool is_foreign; /* It is unique, but refers to another key. */
        bool is_part;    /* of a composite reference */
        bool indexed;
        bool as_text; /* It is a key to which text refers. */
        bool trimmed;
        bool spelled_differently; /* Its alternative's key is text, in which 12.0 is not 12. */
        const char *label;        /* of a slice */
    } choice;
};

/* One file of vertices and edges alike, as APOC writes it. These are the names of its columns. */
typedef struct {
    const char *id;
    const char *labels;
    const char *ends[2];
    const char *type;
    const char *members; /* the column whose object has the properties, or NULL */
} gk_dump_layout;

typedef enum { GK_TABLE_CSV, GK_TABLE_JSON, GK_TABLE_ARROW } gk_table_kind;

/* The inputs that the caller names alike, or files with one header and, digits aside, one name. A
 * table without inputs stands for vertices that only references name. */
struct gk_suggest_table {
    gk_arena arena;
    size_t number;
    gk_table_kind kind;
    gk_buf inputs; /* gk_input */
    gk_buf paths;  /* const char *: the files and folders that the mapping lists */
    const char *stem;
    bool named; /* The stem is the caller's name for the source. */
    gk_words words;

    gk_source_options options;
    gk_json_keys keys;
    const char *format; /* if the mapping must state it */
    gk_buf signature;   /* Parts with equal signatures have the same columns. */
    char delimiter;
    bool headerless;
    gk_buf notes; /* gk_suggest_note, on how it is written */
    const gk_dump_layout *dump;

    gk_buf columns; /* gk_suggest_column *: those of the files, and then the members */
    size_t width;   /* of the files */
    size_t first_rows;
    bool may_have_total;
    gk_suggest_column *total_column; /* in which its last row has `total_text` */
    const char *total_text;
    uint64_t total_rows; /* one for each file that ends so; `rows` leaves them out */
    uint64_t rows;
    gk_kmv_sample pairs; /* of the values of its first two columns */
    unsigned nulls;      /* the markers that the source lists */

    /* Trials find these. */
    size_t false_key_size; /* the parts of the last composite key that had repeats */
    size_t false_keys;
    bool has_repeated_edges;
    bool has_repeated_ids;
    bool mirrored; /* Another source gives the same edges. */
    bool overlaps; /* Its keys are not all different from those of its id space. */
    bool embedded_conflicts;
    uint64_t conflicts;
    uint64_t repeats;
    uint64_t filtered_rows;
    uint64_t bad_rows;
    const char *first_bad_row; /* its message */

    /* Each round of choices starts these afresh. */
    struct {
        gk_suggest_column *key[GK_MOST_KEY_COLUMNS];
        size_t key_count;
        bool key_unsure;
        bool is_target;
        gk_suggest_table *space;    /* the id space that it shares with others, or NULL */
        bool is_space;              /* It is such an id space. */
        gk_suggest_column *ends[2]; /* set if its rows are edges, or may as well be */
        bool is_edges;
        bool shape_unsure;
        bool may_be_mixed;       /* Some of its rows have ends, which are among the others. */
        gk_suggest_column *kind; /* the column with each row's label or type */
        bool kind_unsure;
        bool kind_is_used;
        gk_suggest_column *identity; /* the id of each edge, or NULL */
        bool unique;
        bool replaces;
        bool collects; /* Its vertices are objects, which differ for one id. */
        const char *label;
        const char *type; /* if it has ends */
        const char *source;
    } choice;
};

/* The rules that give edges of one type. The name "*" stands for types from a column. */
typedef struct {
    const char *name;
    size_t rules;
    gk_suggest_table *table;          /* of the first rule */
    const gk_suggest_column *ends[2]; /* of that rule; NULL for the row's own vertex */
    bool has_edge_table;
    bool has_properties;
    bool unique;
    const gk_suggest_column *identity; /* if it is unique by that instead */
    uint64_t edges;                    /* that they give, */
    uint64_t largest;                  /* and that the largest of them does */
} gk_suggest_edge_type;

typedef struct {
    const gk_suggest_column *column;
    uint64_t count;
} gk_hash_block;

typedef struct {
    gk_arena arena;
    gk_buf tables; /* pointers */
    size_t input_tables;
    gk_buf candidates;        /* gk_suggest_column *: the possible keys */
    gk_spill_file key_hashes; /* blocks of a gk_hash_block and its hashes */
    gk_containment containment;
    gk_string_set names;      /* the names given out in this round */
    gk_buf edge_types;        /* gk_suggest_edge_type */
    gk_string_set type_names; /* of those */
    gk_build_options options;
    gk_helper_pool helpers;
    gk_meter meter;
    bool many_dangle; /* More references do than a report can list. */
    bool failed;      /* Memory ran out. */
} gk_suggestion;

static inline size_t gk_table_count(const gk_suggestion *suggestion) {
    return GK_LENGTH(gk_suggest_table *, &suggestion->tables);
}

/* These two return NULL past the last, and so can end a loop. */
static inline gk_suggest_table *gk_table_at(const gk_buf *tables, size_t number) {
    return number < GK_LENGTH(gk_suggest_table *, tables)
               ? GK_ITEMS(gk_suggest_table *, tables)[number]
               : NULL;
}

static inline gk_suggest_column *gk_column_at(const gk_buf *columns, size_t number) {
    return number < GK_LENGTH(gk_suggest_column *, columns)
               ? GK_ITEMS(gk_suggest_column *, columns)[number]
               : NULL;
}

static inline bool gk_column_is(const gk_suggest_column *column, unsigned traits) {
    return column->words.traits & traits;
}

static inline bool gk_column_is_link(const gk_suggest_column *column) {
    return column->choice.link.target || column->choice.link.sliced;
}

/* Returns a column's best fit, its second best and so on, or NULL past the last. */
static inline const gk_fit *gk_fit_at(const gk_suggest_column *column, size_t number) {
    return number < GK_LENGTH(gk_fit, &column->fits) ? GK_ITEMS(gk_fit, &column->fits) + number
                                                     : NULL;
}

/* Returns a table's key if that is one column, or else NULL. */
static inline gk_suggest_column *gk_single_key(const gk_suggest_table *table) {
    return table->choice.key_count == 1 ? table->choice.key[0] : NULL;
}

/* Returns the table that stands for a table's key space. */
static inline const gk_suggest_table *gk_space_of(const gk_suggest_table *table) {
    return table->choice.space ? table->choice.space : table;
}

/* These two return NULL when out of memory. A table's columns lie in its own arena, so that threads
 * can work on different tables. */
gk_suggest_table *gk_suggest_add_table(gk_suggestion *suggestion);
gk_suggest_column *gk_suggest_add_column(gk_suggest_table *table, gk_buf *columns, gk_bytes name);

/* Adds a table without inputs, whose one column is a key of ints. Returns NULL when out of memory.
 */
gk_suggest_table *gk_suggest_imply_table(gk_suggestion *suggestion, const gk_words *words,
                                         const char *key);

gk_suggest_column *gk_suggest_find_column(const gk_suggest_table *table, const char *name);

/* Returns whether a row may have several values of the column. */
bool gk_column_is_many(const gk_suggest_column *column);

/* Returns whether the column is one of its table's key. */
bool gk_column_is_key(const gk_suggest_column *column);

/* Returns whether the column's values can be keys: ints or strings, of which there is a sample. */
bool gk_column_can_link(const gk_suggest_column *column);

/* Returns how many rows have no value in a column that has one at most. */
uint64_t gk_column_absent(const gk_suggest_column *column);

/* Tables and keys are found by name as values are, so that the work grows with their number and not
 * with its square. `kind` tells the lists apart. */
void gk_suggest_index_name(gk_suggestion *suggestion, char kind, const char *phrase, size_t number);
size_t gk_suggest_find_name(const gk_suggestion *suggestion, char kind, const char *phrase,
                            uint32_t numbers[GK_MAX_HOLDERS]);

/* Adds a note on how a table is written. The other reading may be NULL. */
#define gk_suggest_add_note(table, unsure, other, ...)                                             \
    gk_buf_add(&(table)->notes,                                                                    \
               &(gk_suggest_note){gk_arena_format(&(table)->arena, __VA_ARGS__), unsure, other},   \
               sizeof(gk_suggest_note))

void gk_suggest_release_columns(gk_buf *columns);

/* Forgets a round's choices, and the tables that it implied. */
void gk_suggestion_reset(gk_suggestion *suggestion);

/* Fails if memory has run out in the suggestion or one of its tables. */
gk_status gk_suggestion_check(const gk_suggestion *suggestion, gk_error *error);

void gk_suggest_table_release(gk_suggest_table *table);
void gk_suggestion_release(gk_suggestion *suggestion);

#endif
