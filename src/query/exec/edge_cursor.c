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
    return gk_runs_seek(&cursor->runs, query->graph.reader->store, cursor->direction,
                        base + filter->first_type, base + filter->end_type, &query->failure);
}

/* Moves to the next run that has edges to give. */
static gk_status next_run(gk_query *query, gk_edge_cursor *cursor) {
    const gk_schema *schema = query->graph.schema;
    gk_run_cursor *runs = &cursor->runs;
    for (;;) {
        gk_status status = runs->state == GK_RUNS_ENDED ? GK_DONE
                           : cursor->wanted == GK_ANY_VERTEX
                               ? gk_runs_next(runs, &query->failure)
                               : gk_runs_next_to(runs, cursor->wanted, &query->failure);
        if (status == GK_DONE && !(status = turn(query, cursor))) continue;
        if (status) return status;
        size_t type = runs->run.slot - cursor->vertex * schema->edge_type_count;
        cursor->type = &schema->edge_types[type];
        if (cursor->filter->types[type]) return GK_OK;
    }
}

static bool has_seen_loops(const gk_edge_cursor *cursor) {
    return cursor->direction == GK_IN && cursor->filter->directions[GK_OUT];
}

gk_status gk_edges_next(gk_query *query, gk_edge_cursor *cursor, gk_edge *edge) {
    gk_run_cursor *runs = &cursor->runs;
    for (;;) {
        gk_id other;
        if (!gk_eval_tick(&query->eval)) return query->failure.status;
        gk_status status = gk_runs_left(runs) ? GK_OK : next_run(query, cursor);
        if (!status) status = gk_runs_take(runs, &other, &query->failure);
        if (status) return status;
        if (other == cursor->vertex && has_seen_loops(cursor)) continue;
        bool out = cursor->direction == GK_OUT;
        *edge = (gk_edge){GK_RANKED + runs->rank, out ? cursor->vertex : other,
                          out ? other : cursor->vertex, cursor->type};
        if (cursor->with_ids && (status = gk_runs_id(runs, &edge->id, &query->failure)))
            return status;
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
        *count += gk_runs_left(runs);
        if (has_seen_loops(cursor)) *count -= gk_runs_count_to(runs, cursor->vertex);
    }
    return status == GK_DONE ? GK_OK : status;
}

gk_status gk_edge_identify(gk_query *query, gk_edge *edge) {
    if (!(edge->id & GK_RANKED)) return GK_OK;
    return gk_edge_find_id(query->graph.reader->store, edge, edge->id - GK_RANKED, &query->failure);
}

gk_status gk_edges_differ_by_id(gk_query *query, gk_edge a, gk_edge b) {
    gk_status status = gk_edge_identify(query, a.id & GK_RANKED ? &a : &b);
    return status || a.id != b.id ? status : GK_DONE;
}
