#include "builder/edges/link.h"

#include "builder/edges/record.h"
#include "builder/report/problem.h"

typedef struct {
    gk_matches matches; /* not yet gone through */
    uint64_t count;
    gk_id least;
} end_state;

static end_state count_matches(const gk_lookup *lookup, const gk_probes *batch, size_t at,
                               gk_matching matching) {
    gk_id own = batch->probes[at].vertex;
    end_state end = {.count = own != GK_NO_VERTEX, .least = own};
    if (own != GK_NO_VERTEX || matching == GK_BY_KEY) return end;
    end.matches = gk_lookup_matches(lookup, batch, at);
    for (gk_matches each = end.matches; gk_matches_next_piece(&each);) {
        end.count += each.left;
        end.least = gk_min(end.least, gk_matches_take(&each));
    }
    return end;
}

/* Returns the next vertex of an end, or GK_NO_VERTEX. */
static gk_id next_vertex(end_state *end, gk_matching matching) {
    if (matching == GK_BY_ALL && end->count > 1)
        return end->matches.left || gk_matches_next_piece(&end->matches)
                   ? gk_matches_take(&end->matches)
                   : GK_NO_VERTEX;
    gk_id only = end->least;
    end->least = GK_NO_VERTEX;
    return only;
}

/* Every edge past the first counts as one more that was read. */
static gk_status add_all(gk_worker *worker, const gk_edge_body *edge, end_state *ends,
                         gk_error *error) {
    gk_edge_sink sink = gk_edge_sink_of(worker, GK_OUTGOING);
    gk_status status = GK_OK;
    worker->edges.read--;
    for (gk_id from;
         !status && (from = next_vertex(&ends[0], edge->matching[0])) != GK_NO_VERTEX;) {
        end_state others = ends[1];
        for (gk_id to; !status && (to = next_vertex(&others, edge->matching[1])) != GK_NO_VERTEX;
             worker->edges.read++)
            status = gk_edge_add(sink, edge, from, to, error);
    }
    return status;
}

gk_status gk_edge_link(gk_worker *worker, const gk_edge_body *edge, const gk_probes *batch,
                       size_t at, gk_error *error) {
    end_state ends[2];
    bool rejected = false;
    for (size_t i = 0; i < 2; i++) {
        ends[i] = count_matches(&worker->builder->lookup, batch, at + i, edge->matching[i]);
        bool allowed = ends[i].count == 0 ? edge->may_lack[i]
                                          : ends[i].count == 1 || edge->matching[i] != GK_BY_ONE;
        if (edge->matching[i] == GK_BY_NONE && ends[i].count > 1) ends[i].count = 0;
        if (allowed) continue;
        gk_status status = gk_problem_add_end(worker, edge->origin, i, &batch->probes[at + i],
                                              ends[i].count, error);
        if (status) return status;
        rejected = true;
    }
    if (!rejected && ends[0].count && ends[1].count) return add_all(worker, edge, ends, error);
    *(rejected ? &worker->edges.rejected : &worker->edges.skipped) += 1;
    if (!rejected) gk_u64_map_add(&worker->skipped_edges, gk_row_id_file(edge->origin.row_id), 1);
    return GK_OK;
}
