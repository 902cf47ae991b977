/* The operators that match a path pattern by its automaton.
 *
 * One gives every trail, depth first. The other gives the shortest few to each end. It searches
 * breadth first from the start, and for each end that this reaches, it walks back along the trails
 * of one length after another. The distances cut off every branch that could not arrive in time. If
 * the end is known, a search from there meets the first halfway.
 *
 * A greater length is worth trying only if some branch that was cut off can still arrive without an
 * edge that it has taken. After the first few lengths a second search checks that, since a dense
 * region behind a bridge would otherwise be walked through in every way. */
#ifndef GK_QUERY_EXEC_PATTERN_PATHS_H
#define GK_QUERY_EXEC_PATTERN_PATHS_H

#include "query/exec/automaton.h"
#include "query/exec/hop.h"

typedef struct {
    gk_automaton forward; /* from the hop's start */
    gk_automaton backward;
    gk_slots read;  /* those of earlier operators that the tests need */
    gk_slots given; /* those within the pattern that need columns */
} gk_pattern_plan;

void gk_add_pattern_trails(gk_prepared *query, gk_pipeline *pipeline, const gk_hop *hop,
                           const gk_pattern_plan *plan);

/* Gives, for each end, the shortest of the trails for which `tests` gives a row: as many as `count`
 * says, or one if that is NULL. With `in_groups`, it gives all of so many lengths. */
void gk_add_selected_trails(gk_prepared *query, gk_pipeline *pipeline, const gk_hop *hop,
                            const gk_pattern_plan *plan, const gk_expr *count, bool in_groups,
                            gk_pipeline tests);

#endif
