#include "builder/edges/link.h"

#include "builder/bad_rows/problem.h"

typedef struct {
    gk_matches matches; /* not yet gone through */
    gk_matching matching;
    uint64_t count;
    gk_id least;
} end_state;

static end_state count_matches(const gk_builder *builder, const gk_end *of, size_t row,
                               gk_id found) {
    end_state end = {.matching = of->matching, .count = found != GK_NO_VERTEX, .least = found};
    if (found != GK_NO_VERTEX || of->matching == GK_BY_KEY) return end;
    end.matches = gk_lookup_matches(&builder->lookup, gk_end_lookup_number(of, &builder->registry),
                                    of->keys.bytes[row]);
    for (gk_matches each = end.matches; gk_matches_next_piece(&each);) {
        end.count += each.left;
        end.least = gk_min(end.least, gk_matches_take(&each));
    }
    return end;
}

/* Returns the next vertex of an end, or GK_NO_VERTEX. */
static gk_id next_vertex(end_state *end) {
    if (end->matching == GK_BY_ALL && end->count > 1)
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
    gk_status status = GK_OK;
    bool adds = edge->action == GK_ACTION_ADD;
    worker->edges.read -= adds;
    for (gk_id from; !status && (from = next_vertex(&ends[0])) != GK_NO_VERTEX;) {
        end_state others = ends[1];
        for (gk_id to; !status && (to = next_vertex(&others)) != GK_NO_VERTEX;
             worker->edges.read += adds)
            status = gk_edge_add(worker, edge, from, to, error);
    }
    return status;
}

gk_status gk_edge_link(gk_worker *worker, const gk_edge_body *edge, const gk_end given[static 2],
                       size_t row, const gk_id found[static 2], gk_error *error) {
    end_state ends[2];
    bool rejected = false;
    bool adds = edge->action == GK_ACTION_ADD;
    for (size_t i = 0; i < 2; i++) {
        gk_word_buffer buffer;
        ends[i] = count_matches(worker->builder, &given[i], row, found[i]);
        bool allowed = ends[i].count == 0 ? given[i].missing == GK_MISSING_SKIP || !adds
                                          : ends[i].count == 1 || given[i].matching != GK_BY_ONE;
        if (given[i].matching == GK_BY_ONE_OR_SKIP && ends[i].count > 1) ends[i].count = 0;
        if (allowed) continue;
        gk_status status = gk_problem_add_end(
            worker, edge->origin, i, gk_end_lookup_number(&given[i], &worker->builder->registry),
            gk_key_vector_bytes(given[i].keys, row, &buffer), ends[i].count, error);
        if (status) return status;
        rejected = true;
    }
    if (!rejected && ends[0].count && ends[1].count) return add_all(worker, edge, ends, error);
    worker->edges.not_found += !adds && !rejected && edge->action < GK_ACTION_REPLACE;
    if (!adds) return GK_OK;
    *(rejected ? &worker->edges.rejected : &worker->edges.skipped) += 1;
    if (!rejected) gk_u64_map_add(&worker->skipped_edges, gk_row_id_file(edge->origin.row_id), 1);
    return GK_OK;
}
