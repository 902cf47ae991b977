/* The tables and columns that suggest.c works out a mapping for, in these stages:
 *
 *   tables.h          gathers the inputs into tables, by their names and their columns
 *   profile_tables.h  reads every row for the types and a sample of each column, and then looks for
 *                     the samples in the columns that could be keys
 *   relations.h       chooses keys and references, from those counts and from names
 *   naming.h          names the labels and edge types
 *   write_mapping.h   writes the mapping
 *   suggest.c         tries it in a dry run, which gives the exact counts that samples cannot */
#ifndef GK_SUGGEST_SUGGESTION_H
#define GK_SUGGEST_SUGGESTION_H

#include "base/progress.h"
#include "columnar/helper.h"
#include "graphkiln/suggest.h"
#include "source/source.h"
#include "suggest/profile.h"
#include "suggest/words.h"

typedef struct gk_suggest_table gk_suggest_table;

typedef struct {
    const char *name;
    gk_words words;
    gk_profile profile;
    gk_type type;
    /* The type that it has without a declaration: a string in CSV. Of Arrow's other types only ints
     * and floats can link tables, and all the rest count as GK_JSON. */
    gk_type given;
    const char *fault; /* why it cannot be read, or NULL */
    const char *doubt; /* why it stays text, from gk_profile_doubt; or NULL */
    gk_type near_type; /* the type that all but a few values have */
    bool whole;        /* Its floats are whole, and become ints if it is a key or a reference. */
    bool digits;       /* It is a column of strings in Arrow data, and they all spell ints. */
    uint64_t absent;
    bool candidate;                          /* It could be the key. */
    gk_suggest_table *target;                /* the table that it refers to */
    const gk_suggest_table *possible_target; /* a table that it may refer to */
    bool spelled_differently; /* That table's key is text, and spells numbers differently. */
    bool unsure;              /* The target is in doubt. */
    const char *edge_type;
    uint64_t dangling;
} gk_suggest_column;

/* The inputs that the caller names alike, or files with one header and, digits aside, one name. A
 * table without inputs stands for vertices that only edges name. */
struct gk_suggest_table {
    gk_buf inputs; /* gk_input */
    gk_buf paths;  /* const char *: the files and folders that the mapping lists */
    const char *stem;
    bool named;         /* The stem is the caller's name for the source. */
    bool typed;         /* It is Arrow data, whose parts may differ in their columns. */
    gk_bytes signature; /* of such a table's first file, if others may join it */
    gk_words words;
    gk_source_options options;
    bool headerless;
    bool semicolons;
    unsigned markers;
    uint64_t rows;
    uint64_t short_rows; /* counted only if the files have many */
    gk_suggest_column *columns;
    size_t width;
    gk_suggest_column *best; /* the best candidate, until the key is chosen */
    double strength;         /* how much that candidate looks like a key */
    gk_suggest_column *key;
    bool key_unsure;
    gk_suggest_column *ends[2]; /* set if its rows are edges */
    const char *source;
    const char *name; /* its label or edge type */
    uint64_t conflicts;
    const char *first_bad_row; /* its message */
    uint64_t bad_rows;
};

typedef struct {
    gk_arena arena;
    gk_buf tables; /* pointers */
    gk_containment containment;
    gk_string_set names; /* the names given out so far */
    const char *temp_dir;
    gk_helper_pool helpers;
    gk_meter meter;
} gk_suggestion;

static inline size_t gk_suggest_table_count(const gk_suggestion *suggestion) {
    return GK_LENGTH(gk_suggest_table *, &suggestion->tables);
}

static inline gk_suggest_table *gk_suggest_table_at(const gk_suggestion *suggestion,
                                                    size_t number) {
    return GK_ITEMS(gk_suggest_table *, &suggestion->tables)[number];
}

/* Returns the share of a column's sampled values that a candidate key has. */
static inline double gk_suggest_containment(const gk_suggestion *suggestion,
                                            const gk_suggest_column *column,
                                            const gk_suggest_column *candidate) {
    return gk_containment_share(&suggestion->containment, &column->profile.sample,
                                (uintptr_t)candidate);
}

/* Returns whether the mapping takes a column for a reference. */
static inline bool gk_suggest_is_reference(const gk_suggest_table *table,
                                           const gk_suggest_column *column) {
    return table->ends[0] ? column == table->ends[0] || column == table->ends[1]
                          : column->target != NULL;
}

#endif
