/* Chooses access paths, and estimates how many rows a step gives. The counts are the schema's. A
 * constraint's selectivity comes from sample.h, or else is a fixed guess. */
#ifndef GK_QUERY_PLAN_ESTIMATE_H
#define GK_QUERY_PLAN_ESTIMATE_H

#include "query/plan/query_graph.h"

/* Chooses the best way to search a key space for the vertex, given the slots that are known so far.
 * If `space` is NULL it looks for a way by id, and returns false if there is none. */
bool gk_choose_access(const gk_query_graph *match, const gk_pattern_vertex *vertex,
                      const gk_key_space *space, gk_access *access);

/* Returns how many vertices a search for this one looks at. */
double gk_estimate_search(const gk_query_graph *match, const gk_pattern_vertex *vertex);

/* Returns the share of the vertices with its labels that meet its constraints. */
double gk_estimate_selectivity(const gk_query_graph *match, const gk_pattern_vertex *vertex);

/* Returns the mean number of matching edges of a vertex at one end, in a direction as seen from
 * there, or in both. */
double gk_estimate_degree(const gk_query_graph *match, const gk_pattern_edge *edge, size_t end,
                          gk_direction direction);
double gk_estimate_total_degree(const gk_query_graph *match, const gk_pattern_edge *edge,
                                size_t end);

/* Returns how many rows each row becomes if the edge is followed from that end. */
double gk_estimate_fanout(const gk_query_graph *match, const gk_pattern_edge *edge, size_t end);

/* Returns whether a search for the vertex may use a hash table. */
bool gk_is_hashed(const gk_query_graph *match, const gk_pattern_vertex *vertex);

/* These estimate the items of a list, and the values that a constraint lets its subject have. */
double gk_estimate_length(const gk_prepared *query, const gk_expr *list);
double gk_estimate_values(const gk_prepared *query, const gk_property_filter *constraint);

#endif
