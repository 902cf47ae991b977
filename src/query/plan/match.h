/* The state of planning one MATCH, shared by plan_match.c and plan_hop.c. */
#ifndef GK_QUERY_PLAN_MATCH_H
#define GK_QUERY_PLAN_MATCH_H

#include "query/plan/query_graph.h"

typedef struct {
    gk_query_graph match;
    gk_pipeline *pipeline;
    gk_row_demand demand;
    bool **possible; /* by vertex: the key spaces that its operator can give; NULL for any */
    double rows;     /* an estimate, after the operators so far */
} gk_match_planner;

/* The next operator sets this slot. */
void gk_planner_learn(gk_match_planner *p, size_t slot);

/* Leaves a condition out, and with it the uses of variables in `part` of it. */
void gk_planner_drop(gk_match_planner *p, gk_condition *condition, const gk_expr *part);
void gk_planner_drop_unused_paths(gk_match_planner *p);

/* Adds those whose variables are known. */
void gk_planner_place_conditions(gk_match_planner *p, gk_pipeline *pipeline);

/* Whether every vertex and link has its operator. */
bool gk_planner_is_done(const gk_match_planner *p);

/* Whether nothing asks more of a variable than that it is there. */
bool gk_planner_ignores(const gk_match_planner *p, size_t slot);

/* The last operator gives this many rows for each. */
void gk_planner_expect(gk_match_planner *p, double fanout);

/* Follows a link from its left end, 0, or its right. */
void gk_plan_hop(gk_match_planner *p, gk_pattern_edge *edge, size_t end);

#endif
