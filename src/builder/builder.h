/* The builder, as a front end such as a mapping sees it. It knows nothing of CSV or YAML.
 *
 * Call order: gk_builder_open; declare key spaces and edge types in the registry; feed vertices and
 * edges, from each thread through its own worker; gk_build_vertices; feed more edges;
 * gk_build_edges; add to the report; gk_build_publish; gk_builder_free. */
#ifndef GK_BUILDER_BUILDER_H
#define GK_BUILDER_BUILDER_H

#include "builder/bad_rows/problem.h"
#include "builder/edges/resolve.h"
#include "builder/owned_report.h"
#include "builder/vertices/feed.h"
#include "sort/workspace.h"

/* What these return belongs to the builder, and lasts as long as it does. The report lasts until
 * gk_build_publish hands it over. */
gk_workspace *gk_builder_workspace(gk_builder *builder);
gk_registry *gk_builder_registry(gk_builder *builder);
gk_owned_report *gk_builder_report(gk_builder *builder);

/* Returns a thread's worker. There are as many as the workspace's tuning says. */
gk_worker *gk_builder_worker(gk_builder *builder, unsigned thread);

/* The front end must last as long as the builder. */
void gk_builder_set_front_end(gk_builder *builder, const gk_front_end *front_end);

/* Ends pass 1: gives the vertices their ids, and writes them and their indexes. */
gk_status gk_build_vertices(gk_builder *builder, gk_error *error);

/* Ends pass 2: writes the edges, and completes the counts and problems in the report. */
gk_status gk_build_edges(gk_builder *builder, gk_error *error);

/* Returns how many edges from a file were skipped for a missing end, once pass 2 has ended. */
uint64_t gk_builder_skipped_edges(const gk_builder *builder, size_t file);

/* Publishes the store unless there are too many bad rows, and hands over the report. */
gk_status gk_build_publish(gk_builder *builder, gk_report **report, gk_error *error);

#endif
