#include "query/exec/edge_cursor.h"

#include "store/scan/reader.h"

gk_status gk_edge_filter_test(gk_query *query, const gk_edge_filter *filter,
                              const gk_value *element) {
    for (const gk_path_predicate *predicate = filter->predicates; predicate;
         predicate = predicate->next) {
        gk_truth truth;
        if (predicate->of_vertices != (element->type == GK_VERTEX)) continue;
        query->eval.slots[predicate->loop->slot] = *element;
        if (!gk_evaluate_truth(&query->eval, predicate->loop->arguments[1], &truth))
            return query->failure.status;
        if (truth != (predicate->loop->kind == GK_EXPR_ALL ? GK_TRUE : GK_FALSE)) return GK_DONE;
    }
    return GK_OK;
}

/* Starts on the next direction that the filter allows, or returns GK_DONE. */
static gk_status turn(gk_query *query, gk_edge_cursor *cursor) {
    const gk_edge_filter *filter = cursor->filter;
    while (cursor->turns < 2 && !filter->directions[cursor->turns])
        cursor->turns++;
    if (cursor->turns == 2) return GK_DONE;
    cursor->direction = (gk_direction)cursor->turns++;
    uint64_t base = cursor->vertex * query->graph.schema->edge_type_count;
    const gk_table *table = &query->graph.reader->store
                                 ->tables[cursor->direction == GK_OUT ? GK_TABLE_OUT : GK_TABLE_IN];
    return gk_runs_reseek(&cursor->runs, table, base + filter->first_type, base + filter->end_type,
                          &query->failure);
}

/* Returns the position of the run's first edge whose other end is at least `vertex`. */
static size_t search_run(const gk_run_cursor *runs, gk_id vertex) {
    size_t low = runs->at;
    for (size_t size = runs->end - runs->at; size > 0; size /= 2)
        low += (gk_runs_neighbour(runs, low + size / 2) < vertex) * (size - size / 2);
    return low;
}

/* Moves to the next run that has edges to give. */
static gk_status next_run(gk_query *query, gk_edge_cursor *cursor) {
    const gk_schema *schema = query->graph.schema;
    gk_run_cursor *runs = &cursor->runs;
    for (;;) {
        gk_status status = gk_runs_next(runs, &query->failure);
        if (status == GK_DONE && !(status = turn(query, cursor))) continue;
        if (status) return status;
        size_t type = runs->slot - cursor->vertex * schema->edge_type_count;
        if (!cursor->filter->types[type]) continue;
        cursor->type = &schema->edge_types[type];
        if (cursor->wanted == GK_ANY_VERTEX) return GK_OK;
        runs->at = search_run(runs, cursor->wanted);
        runs->end = search_run(runs, cursor->wanted + 1);
        if (runs->at < runs->end) return GK_OK;
    }
}

static bool has_seen_loops(const gk_edge_cursor *cursor) {
    return cursor->direction == GK_IN && cursor->filter->directions[GK_OUT];
}

gk_status gk_edges_next(gk_query *query, gk_edge_cursor *cursor, gk_edge *edge) {
    const gk_schema *schema = query->graph.schema;
    gk_run_cursor *runs = &cursor->runs;
    for (;;) {
        if (!gk_eval_tick(&query->eval)) return query->failure.status;
        gk_status status = runs->at == runs->end ? next_run(query, cursor) : GK_OK;
        if (status) return status;
        gk_id other = gk_runs_neighbour(runs, runs->at);
        bool out = cursor->direction == GK_OUT;
        *edge = (gk_edge){gk_runs_id(runs, runs->at++), out ? cursor->vertex : other,
                          out ? other : cursor->vertex, cursor->type};
        if (other >= schema->vertices || edge->id >= schema->edges)
            return gk_fail_malformed(&query->failure, runs->chunk.table);
        if (other == cursor->vertex && has_seen_loops(cursor)) continue;
        if (!cursor->filter->predicates) return GK_OK;
        status = gk_edge_filter_test(query, cursor->filter, &(gk_value){GK_EDGE, .as.edge = *edge});
        if (!status)
            status = gk_edge_filter_test(query, cursor->filter,
                                         &(gk_value){GK_VERTEX, .as.vertex = other});
        if (status != GK_DONE) return status;
    }
}

gk_status gk_edges_count(gk_query *query, gk_edge_cursor *cursor, uint64_t *count) {
    gk_run_cursor *runs = &cursor->runs;
    gk_status status = GK_OK;
    for (; !status; status = next_run(query, cursor)) {
        *count += runs->end - runs->at;
        if (has_seen_loops(cursor))
            *count -= search_run(runs, cursor->vertex + 1) - search_run(runs, cursor->vertex);
    }
    return status == GK_DONE ? GK_OK : status;
}
