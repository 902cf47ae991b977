#include "builder/edges/parallel.h"

#include <stdio.h>

#include "builder/bad_rows/problem.h"
#include "builder/edges/record.h"

void gk_parallel_edges_init(gk_parallel_edges *run, gk_merger *merger, gk_worker *worker) {
    gk_budget *budget = &worker->builder->workspace.budget;
    *run = (gk_parallel_edges){merger, worker, .edges.budget = budget, .chains.budget = budget,
                               .scratch.budget = budget};
    gk_string_set_init(&run->contents, budget);
}

void gk_parallel_edges_release(gk_parallel_edges *run) {
    gk_buf_release(&run->edges);
    gk_string_set_release(&run->contents);
    gk_buf_release(&run->chains);
    gk_arena_release(&run->scratch);
}

void gk_parallel_edges_start(gk_parallel_edges *run, gk_origin replaced) {
    run->replaced = replaced;
    run->edges.size = run->base_count = run->live = 0;
}

static size_t edge_count(const gk_parallel_edges *run) {
    return GK_LENGTH(gk_parallel_edge, &run->edges);
}

void gk_parallel_edges_add_base(gk_parallel_edges *run, gk_bytes cells, size_t row) {
    gk_parallel_edge edge = {cells, row, .is_gone = run->replaced.row_id, .original = cells};
    gk_buf_add(&run->edges, &edge, sizeof edge);
    run->base_count = edge_count(run);
    if (edge.is_gone) run->live = run->base_count;
    run->merger->counts.deleted += edge.is_gone;
}

/* An edge's cells are overwritten where they fit, so that many updates take no more room than one.
 */
static gk_status set_cells(gk_parallel_edge *edge, gk_bytes cells, gk_arena *arena,
                           gk_error *error) {
    if (cells.size > edge->capacity || !edge->capacity) {
        edge->capacity = gk_max(cells.size + 1, 2 * edge->capacity);
        edge->cells.data = gk_arena_take(arena, edge->capacity, 1);
        if (!edge->cells.data) return gk_fail_memory(error, arena->budget);
    }
    memcpy((uint8_t *)edge->cells.data, cells.data, edge->cells.size = cells.size);
    return GK_OK;
}

/* The merger takes the edge for one of a base, so only its count of overwritten values holds. */
static gk_status update(gk_parallel_edges *run, gk_parallel_edge *edge, const gk_record *record,
                        gk_arena *arena, gk_error *error) {
    gk_merger *merger = run->merger;
    gk_counts counts = merger->counts;
    gk_record merged;
    gk_arena_reset(&run->scratch);
    gk_status status = gk_merger_start(merger, record, error);
    merger->on_conflict = GK_CONFLICT_LAST;
    if (!status) status = gk_merger_add(merger, run->worker, (gk_origin){0}, edge->cells, error);
    if (!status) status = gk_merger_add_record(merger, run->worker, record, error);
    if (!status) status = gk_merger_finish(merger, &run->scratch, &merged, error);
    counts.overwritten = merger->counts.overwritten;
    merger->counts = counts;
    return status ? status
                  : set_cells(edge, gk_cells_after_origin(gk_record_value(&merged)), arena, error);
}

static gk_status reject(gk_parallel_edges *run, const gk_type_entry *type, gk_origin origin,
                        gk_error *error) {
    const gk_front_end *front = run->worker->builder->front_end;
    char reason[2 * GK_MAX_NAME_SIZE];
    snprintf(reason, sizeof reason, "%zu %s edges match this row; %s", edge_count(run) - run->live,
             type->type.name,
             GK_ADVICE(front ? front->advice : NULL, several_edges,
                       "add a property that tells them apart to match, or set on_ambiguous: all"));
    return gk_problem_add(run->worker, origin, GK_PROBLEM_AMBIGUOUS, NULL, reason, error);
}

gk_status gk_parallel_edges_apply(gk_parallel_edges *run, const gk_record *record, gk_arena *arena,
                                  gk_error *error) {
    const gk_builder *builder = run->worker->builder;
    gk_counts *counts = &run->merger->counts;
    gk_bytes cells = gk_edge_cells(builder, record);
    gk_origin origin = builder->has_changes ? gk_origin_load(gk_record_value(record).data)
                                            : (gk_origin){UINT64_MAX, 0};
    gk_action action = gk_cells_take_action(&cells);
    size_t live = edge_count(run) - run->live;
    if (origin.row_id == GK_BASE_ROW)
        return gk_parallel_edges_add_base(run, cells, GK_NO_ROW), GK_OK;
    if (gk_origin_precedes(origin, run->replaced)) return GK_OK;
    if (action == GK_ACTION_ADD) {
        gk_parallel_edge edge = {gk_cells_after_changes(cells), GK_NO_ROW, .is_gone = false};
        gk_buf_add(&run->edges, &edge, sizeof edge);
        counts->inserted++;
        return GK_OK;
    }
    const gk_type_entry *type = gk_record_edge_type(builder, record);
    if (live > 1 && type->match == GK_MATCH_ONE) return reject(run, type, origin, error);
    gk_status status = GK_OK;
    counts->not_found += live == 0;
    counts->read += live && action == GK_ACTION_UPDATE;
    for (size_t i = run->live; !status && i < edge_count(run); i++) {
        gk_parallel_edge *edge = &GK_ITEMS(gk_parallel_edge, &run->edges)[i];
        edge->is_gone = action == GK_ACTION_DELETE;
        if (!edge->is_gone) status = update(run, edge, record, arena, error);
    }
    if (action == GK_ACTION_DELETE) {
        counts->deleted += live;
        run->live = run->base_count;
        run->edges.size = run->base_count * sizeof(gk_parallel_edge);
    }
    return status;
}

/* The bases' edges with the same cells form a chain. Its head is among the first `base_count`
 * links, by the number of those cells, and each edge's successor among the rest. Links count
 * from 1. */
static size_t *chain_base_edges(gk_parallel_edges *run) {
    const gk_parallel_edge *edges = GK_ITEMS(gk_parallel_edge, &run->edges);
    size_t count = run->base_count;
    size_t *links = gk_buf_array(&run->chains, 2 * count, sizeof *links);
    if (!links) return NULL;
    memset(links, 0, count * sizeof *links);
    gk_string_set_clear(&run->contents);
    for (size_t i = 0; i < count; i++) {
        uint32_t number = gk_string_set_add(&run->contents, edges[i].cells);
        if (number == GK_NO_NAME) return NULL;
        links[count + i] = links[number];
        links[number] = i + 1;
    }
    return links;
}

static gk_status find_twins(gk_parallel_edges *run, size_t type, gk_error *error) {
    gk_parallel_edge *edges = GK_ITEMS(gk_parallel_edge, &run->edges);
    size_t first = run->base_count;
    if (run->edges.failed || !run->base_count || first == edge_count(run))
        return gk_buf_check(&run->edges, error);
    size_t *links = chain_base_edges(run);
    if (!links) return gk_fail_memory(error, run->edges.budget);
    for (gk_parallel_edge *edge = edges + first; edge < edges + edge_count(run); edge++) {
        uint32_t number = gk_string_set_find(&run->contents, edge->cells);
        if (number == GK_NO_NAME || !links[number]) continue;
        gk_parallel_edge *twin = &edges[links[number] - 1];
        if (!twin->is_gone) {
            gk_u64_map_add(&run->worker->doubled_edges, type, 1);
            continue;
        }
        links[number] = links[run->base_count + links[number] - 1];
        twin->is_gone = false;
        edge->is_gone = true;
        run->merger->counts.inserted--;
        run->merger->counts.deleted--;
    }
    return GK_OK;
}

gk_status gk_parallel_edges_finish(gk_parallel_edges *run, size_t type, gk_error *error) {
    const gk_parallel_edge *edges = GK_ITEMS(gk_parallel_edge, &run->edges);
    gk_status status = find_twins(run, type, error);
    for (size_t i = 0; !status && i < run->base_count; i++)
        run->merger->counts.updated += !edges[i].is_gone && edges[i].capacity &&
                                       !gk_bytes_equal(edges[i].cells, edges[i].original);
    return status;
}
