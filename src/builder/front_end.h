/* What a front end, such as a mapping, tells the builder about its input. The builder knows rows
 * only by their ids, and calls back to have those put in words. */
#ifndef GK_BUILDER_FRONT_END_H
#define GK_BUILDER_FRONT_END_H

#include "base/advice.h"
#include "base/buf.h"
#include "builder/origin.h"

/* One thread's way into a builder. */
typedef struct gk_worker gk_worker;

/* How an edge finds an end. GK_BY_KEY uses the key. The others use a value in an index, and differ
 * in what they make of several vertices with that value: a bad row, an edge to the one with the
 * least id, an edge to each, or no edge. */
typedef enum { GK_BY_KEY, GK_BY_ONE, GK_BY_FIRST, GK_BY_ALL, GK_BY_ONE_OR_SKIP } gk_matching;

/* The kinds of bad row, which docs/bad-rows.md lists. */
typedef enum {
    GK_PROBLEM_MALFORMED,
    GK_PROBLEM_ENCODING,
    GK_PROBLEM_VALUE,
    GK_PROBLEM_KEY,
    GK_PROBLEM_NAME,
    GK_PROBLEM_CONFLICT,
    GK_PROBLEM_DANGLING,
    GK_PROBLEM_AMBIGUOUS,
    GK_PROBLEM_DUPLICATE,
    GK_PROBLEM_EMPTY_END,
    GK_PROBLEM_UNIQUE,
    GK_PROBLEM_KINDS,
} gk_problem_kind;

static inline const char *gk_problem_kind_name(gk_problem_kind kind) {
    static const char *const names[] = {"malformed", "encoding",  "value",    "key",
                                        "name",      "conflict",  "dangling", "ambiguous",
                                        "duplicate", "empty_end", "unique"};
    return names[kind];
}

/* A problem as it comes out of the sort. It points into its record and into the catalog. */
typedef struct {
    gk_origin origin;
    gk_problem_kind kind;
    const char *property; /* of a conflict, or one that must be unique */
    size_t end;           /* which end of an edge; for a conflict or a duplicate, 1 if of an edge */
    const char *column;   /* NULL unless the front end worded the problem */
    gk_bytes facts;
} gk_problem_record;

/* Bad rows that do not count against max_bad_rows. */
typedef struct {
    unsigned kinds; /* a bit for each gk_problem_kind */
    uint64_t rows;
} gk_tolerance;

typedef struct {
    void *context;
    const char *(*file)(void *context, gk_row_id row_id);
    /* Returns the line of a JSON item, where the row's id counts items, and otherwise 0. */
    uint64_t (*item_line)(void *context, gk_row_id row_id);
    const char *(*source)(void *context, gk_row_id row_id);
    /* Is called once for each problem, in order. Returns the column of one that the builder found.
     */
    const char *(*observe)(void *context, const gk_problem_record *problem);
    /* Appends a row as it stands in its file. It is called in input order. */
    gk_status (*raw_row)(void *context, gk_row_id row_id, gk_buf *row, gk_error *error);
    /* Returns whether the row's file has no lines, so that its id counts rows. */
    bool (*counts_rows)(void *context, gk_row_id row_id);
    const gk_advice *advice;
    gk_tolerance tolerance;
    bool has_late_edge_types; /* It may register edge types during pass 2. */
    bool has_changes;         /* Its rows may do more than add: see change.h. */
} gk_front_end;

#endif
