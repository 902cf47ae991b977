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

typedef struct gk_sketch_table gk_sketch_table;

typedef struct {
    const char *name;
    gk_words words;
    gk_profile profile;
    gk_type type;
    const char *doubt; /* that keeps it text */
    gk_type nearly;    /* but for a few values */
    bool whole;        /* floats, taken for ints if they prove to be keys or references */
    uint64_t absent;
    bool candidate;               /* for the key */
    gk_sketch_table *target;      /* that it refers to */
    const gk_sketch_table *maybe; /* or might */
    bool misspelt; /* it would, but that one is text and writes its numbers otherwise */
    bool unsure;   /* of the target */
    const char *edge_type;
    uint64_t dangling;
} gk_sketch_column;

/* Files with one header and, digits aside, one name. A table without files stands for vertices
 * that only edges name. */
struct gk_sketch_table {
    gk_buf inputs;
    const char *stem;
    gk_words words;
    gk_csv_options csv;
    bool headerless;
    bool semicolons;
    unsigned markers;
    uint64_t rows;
    uint64_t short_rows; /* where the files have a habit of those */
    gk_sketch_column *columns;
    size_t width;
    gk_sketch_column *best; /* of its candidates, until that is settled, */
    double strength;        /* and how good */
    gk_sketch_column *key;
    bool key_unsure;
    gk_sketch_column *ends[2]; /* if its rows are edges */
    const char *source;
    const char *name; /* its label or edge type */
    uint64_t conflicts;
    const char *fault; /* the first of its bad rows */
    uint64_t faults;
};

typedef struct {
    gk_arena arena;
    gk_buf tables; /* pointers */
    gk_containment overlap;
    gk_string_set names; /* given out so far */
} gk_sketch;

static inline size_t gk_sketch_count(const gk_sketch *sketch) {
    return GK_LENGTH(gk_sketch_table *, &sketch->tables);
}

static inline gk_sketch_table *gk_sketch_at(const gk_sketch *sketch, size_t number) {
    return GK_ITEMS(gk_sketch_table *, &sketch->tables)[number];
}

/* NULL when out of memory. */
gk_sketch_table *gk_sketch_add_table(gk_sketch *sketch, size_t width);

gk_status gk_sketch_add_file(gk_sketch *sketch, const char *path, gk_error *error);
gk_status gk_sketch_read(gk_sketch *sketch, unsigned threads, gk_error *error);

/* The share of a column's sampled values that a candidate has. */
static inline double gk_sketch_share(const gk_sketch *sketch, const gk_sketch_column *column,
                                     const gk_sketch_column *candidate) {
    return gk_containment_share(&sketch->overlap, &column->profile.sample, (uintptr_t)candidate);
}

/* Whether the mapping takes a column for a reference. */
static inline bool gk_sketch_refers(const gk_sketch_table *table, const gk_sketch_column *column) {
    return table->ends[0] ? column == table->ends[0] || column == table->ends[1]
                          : column->target != NULL;
}

bool gk_sketch_is_target(const gk_sketch *sketch, const gk_sketch_table *table);

/* Failures of these show in the arena and the buffer. */
void gk_sketch_link(gk_sketch *sketch);
void gk_sketch_name(gk_sketch *sketch);
void gk_sketch_write(const gk_sketch *sketch, const char *folder, gk_buf *out);

#endif
