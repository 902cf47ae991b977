/* Bad rows. Workers note the facts as they meet them, in a sorter keyed by mention. At the end they
 * come out in input order, and only those that are shown or written out get words. */
#ifndef GK_BUILDER_REPORT_PROBLEM_H
#define GK_BUILDER_REPORT_PROBLEM_H

#include "base/advice.h"
#include "builder/internal.h"
#include "builder/origin.h"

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
    GK_PROBLEM_KINDS,
} gk_problem_kind;

/* A problem that the front end has put in words: the fact and the remedy. `column` may be NULL. */
gk_status gk_problem_add(gk_worker *worker, gk_origin mention, gk_problem_kind kind,
                         const char *column, const char *reason, gk_error *error);

/* Without the two cells, it is a whole mention that came twice. */
typedef struct {
    bool of_edge;
    gk_bytes key; /* of the record */
    gk_row_id kept_place;
    gk_cell kept;
    gk_cell dropped;
} gk_conflict;

gk_status gk_problem_add_conflict(gk_worker *worker, gk_origin mention, const gk_conflict *conflict,
                                  gk_error *error);

/* An end that matches no vertex, or several. `end` is 0 for an edge's start and 1 for its end. */
gk_status gk_problem_add_end(gk_worker *worker, gk_origin mention, size_t end,
                             const gk_probe *probe, uint64_t matches, gk_error *error);

/* A problem on its way out. It points into its record and the catalog. */
typedef struct {
    gk_origin mention;
    gk_problem_kind kind;
    const char *property; /* of a conflict */
    size_t end;           /* of an edge's end: which. Of a conflict or a repeat: 1 for an edge's */
    const char *column;   /* if it was given in words */
    gk_bytes facts;
} gk_problem_record;

/* The same with what the front end knows of it. Any of the three may be NULL. */
typedef struct {
    gk_problem_record noted;
    const char *file;
    const char *source;
    const char *column;
} gk_located_problem;

gk_problem_record gk_problem_load(const gk_builder *builder, const gk_record *record);
const char *gk_problem_kind_name(gk_problem_kind kind);

/* The line in its file, even where the place counts items of JSON. */
uint64_t gk_row_line(const gk_builder *builder, gk_row_id place);

/* Adds "FILE:LINE". */
void gk_format_row_location(gk_buf *out, const gk_builder *builder, gk_row_id place);

/* Adds the fact and the remedy. */
void gk_format_problem(gk_buf *out, const gk_builder *builder, const gk_problem_record *problem);

/* Bad rows that do not count against max_bad_rows. */
typedef struct {
    unsigned kinds; /* a bit for each */
    uint64_t rows;
} gk_tolerance;

/* What only the front end knows about places. The batch inserter has none. */
struct gk_front_end {
    void *context;
    const char *(*file)(void *context, gk_row_id place);
    /* Where a place counts items of JSON, the line of that item; otherwise 0. */
    uint64_t (*item_line)(void *context, gk_row_id place);
    const char *(*source)(void *context, gk_row_id place);
    /* Called once for each problem, in order. Returns the column of one that is not in words. */
    const char *(*observe)(void *context, const gk_problem_record *problem);
    /* Adds a row as it stands in its file. Called in order. */
    gk_status (*raw_row)(void *context, gk_row_id place, gk_buf *row, gk_error *error);
    const gk_advice *advice;
    gk_tolerance tolerance;
};

/* Fills in the report's problems and writes the rejects. */
gk_status gk_problems_report(gk_builder *builder, gk_error *error);

#endif
