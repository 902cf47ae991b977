/* Bad rows. A worker records the facts of a problem as it meets them, in a sorter that is keyed by
 * origin. They come out in input order, and only those that are shown or written get words. */
#ifndef GK_BUILDER_BAD_ROWS_PROBLEM_H
#define GK_BUILDER_BAD_ROWS_PROBLEM_H

#include "builder/front_end.h"
#include "graphkiln/builder.h"
#include "sort/record.h"
#include "value/cell.h"

/* Records a problem that the front end has worded: the fact, and then the remedy. `column` may be
 * NULL. */
gk_status gk_problem_add(gk_worker *worker, gk_origin origin, gk_problem_kind kind,
                         const char *column, const char *reason, gk_error *error);

/* Two values for one property or, without the two cells, a vertex or edge that may not come twice.
 */
typedef struct {
    bool of_edge;
    gk_bytes key; /* of the record */
    gk_row_id kept_row;
    gk_cell kept;
    gk_cell dropped;
} gk_conflict;

gk_status gk_problem_add_conflict(gk_worker *worker, gk_origin origin, const gk_conflict *conflict,
                                  gk_error *error);

/* Records an end that matches no vertex, or several. `end` is 0 for the start of an edge and 1 for
 * its end, and `lookup_number` is that of a key space or an index in the key lookup. */
gk_status gk_problem_add_end(gk_worker *worker, gk_origin origin, size_t end, size_t lookup_number,
                             gk_bytes key, uint64_t matches, gk_error *error);

/* Two vertices with the same values where a constraint forbids that. Their keys are those of their
 * records, and the values are as in an index. */
typedef struct {
    const gk_constraint *constraint;
    gk_bytes values;
    gk_bytes keys[2];
    gk_origin origins[2]; /* of the rows that gave them those values, the earlier first */
} gk_violation;

/* Records the later row as bad. Fails with GK_BAD_DATA if there is no such row. */
gk_status gk_problem_add_violation(gk_worker *worker, const gk_violation *violation,
                                   gk_error *error);

/* Fails because parallel edges of a base differ, which are to become one. */
gk_status gk_fail_base_conflict(const gk_builder *builder, gk_origin origin,
                                const gk_conflict *conflict, gk_error *error);

/* A problem with what the front end knows of it. Any of the three strings may be NULL. */
typedef struct {
    gk_problem_record record;
    const char *file;
    const char *source;
    const char *column;
} gk_located_problem;

gk_problem_record gk_problem_load(const gk_builder *builder, const gk_record *record);

/* Returns the line of a row in its file, even where the row's id counts JSON items. */
uint64_t gk_row_line(const gk_builder *builder, gk_row_id row_id);

/* Appends "FILE:LINE", or "FILE, row N". */
void gk_format_row_location(gk_buf *out, const gk_builder *builder, gk_row_id row_id);

/* Appends the fact and the remedy. */
void gk_format_problem(gk_buf *out, const gk_builder *builder, const gk_problem_record *problem);

#endif
