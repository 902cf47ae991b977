/* A suggestion in the making.
 *
 *   tables.c  reads each file's first rows for its layout, and gathers files into tables
 *   survey.c  reads every row for its types and a sample of each column, then looks for the samples
 *             in the columns that could be keys
 *   links.c   chooses keys, and references from those and from the names in the files
 *   naming.c  names the labels and edge types
 *   write.c   writes the mapping
 *   suggest.c tries it in a dry run, which gives the exact counts that samples cannot */
#ifndef GK_SUGGEST_SUGGESTION_H
#define GK_SUGGEST_SUGGESTION_H

#include "graphkiln/suggest.h"
#include "source/csv/file.h"
#include "suggest/profile.h"
#include "suggest/words.h"

typedef struct gk_suggest_table gk_suggest_table;

typedef struct {
    const char *name;
    gk_words words;
    gk_profile profile;
    gk_type type;
    const char *doubt; /* that keeps it text */
    gk_type near_type; /* but for a few values */
    bool whole;        /* floats, taken for ints if they prove to be keys or references */
    uint64_t absent;
    bool candidate;                          /* for the key */
    gk_suggest_table *target;                /* that it refers to */
    const gk_suggest_table *possible_target; /* or might */
    bool spelled_differently; /* it would, but that one is text and writes its numbers otherwise */
    bool unsure;              /* of the target */
    const char *edge_type;
    uint64_t dangling;
} gk_suggest_column;

/* Files with one header and, digits aside, one name. A table without files stands for vertices
 * that only edges name. */
struct gk_suggest_table {
    gk_buf inputs;
    const char *stem;
    gk_words words;
    gk_csv_options csv;
    bool headerless;
    bool semicolons;
    unsigned markers;
    uint64_t rows;
    uint64_t short_rows; /* where the files have a habit of those */
    gk_suggest_column *columns;
    size_t width;
    gk_suggest_column *best; /* of its candidates, until that is settled, */
    double strength;         /* and how good */
    gk_suggest_column *key;
    bool key_unsure;
    gk_suggest_column *ends[2]; /* if its rows are edges */
    const char *source;
    const char *name; /* its label or edge type */
    uint64_t conflicts;
    const char *first_bad_row; /* the first of its bad rows */
    uint64_t bad_rows;
};

typedef struct {
    gk_arena arena;
    gk_buf tables; /* pointers */
    gk_containment containment;
    gk_string_set names; /* given out so far */
} gk_suggestion;

static inline size_t gk_suggest_table_count(const gk_suggestion *suggestion) {
    return GK_LENGTH(gk_suggest_table *, &suggestion->tables);
}

static inline gk_suggest_table *gk_suggest_table_at(const gk_suggestion *suggestion,
                                                    size_t number) {
    return GK_ITEMS(gk_suggest_table *, &suggestion->tables)[number];
}

/* NULL when out of memory. */
gk_suggest_table *gk_suggest_add_table(gk_suggestion *suggestion, size_t width);

gk_status gk_suggest_add_file(gk_suggestion *suggestion, const char *path, gk_error *error);
gk_status gk_suggest_profile_tables(gk_suggestion *suggestion, unsigned threads, gk_error *error);

/* The share of a column's sampled values that a candidate has. */
static inline double gk_suggest_containment(const gk_suggestion *suggestion,
                                            const gk_suggest_column *column,
                                            const gk_suggest_column *candidate) {
    return gk_containment_share(&suggestion->containment, &column->profile.sample,
                                (uintptr_t)candidate);
}

/* Whether the mapping takes a column for a reference. */
static inline bool gk_suggest_is_reference(const gk_suggest_table *table,
                                           const gk_suggest_column *column) {
    return table->ends[0] ? column == table->ends[0] || column == table->ends[1]
                          : column->target != NULL;
}

bool gk_suggest_is_target(const gk_suggestion *suggestion, const gk_suggest_table *table);

/* Failures of these show in the arena and the buffer. */
void gk_suggest_find_relations(gk_suggestion *suggestion);
void gk_suggest_assign_names(gk_suggestion *suggestion);
void gk_suggest_write_mapping(const gk_suggestion *suggestion, const char *folder, gk_buf *out);

#endif
