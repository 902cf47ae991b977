/* Finds the vertices that have the same values where a constraint forbids that.
 *
 * Each vertex in a constraint's scope gives a record to GK_ENTRIES. Its key is the constraint's
 * number and the values, and its value is where the vertex got them and which vertex it is. So the
 * sort puts the one that had them first before its repeats.
 *
 * Call order: for each key space, bind, and add its vertices; check. */
#ifndef GK_BUILDER_VERTICES_CONSTRAINTS_H
#define GK_BUILDER_VERTICES_CONSTRAINTS_H

#include "builder/merge/merger.h"

/* The constraints that may apply to the vertices of one key space. Zero it and set the budgets to
 * start. */
typedef struct {
    size_t space;
    gk_buf bound; /* empty if there are none */
    gk_arena arena;
} gk_space_constraints;

gk_status gk_constraints_bind(gk_space_constraints *constraints, const gk_builder *builder,
                              size_t space, gk_error *error);
void gk_constraints_release(gk_space_constraints *constraints);

/* `merger` has just finished the vertex, or is NULL if it is as the first base has it. */
gk_status gk_constraints_add(gk_space_constraints *constraints, gk_worker *worker, gk_bytes key,
                             gk_bytes cells, const gk_merger *merger, gk_error *error);

/* Makes a bad row of each repeat, and leaves GK_ENTRIES empty and open. If the build may go on
 * without such rows, their origins are added to `left_out`. */
gk_status gk_constraints_check(gk_builder *builder, gk_string_set *left_out, gk_error *error);

#endif
