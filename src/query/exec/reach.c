/* Where an edge that repeats can lead, breadth first. It holds every vertex that it has reached.
 * The origin comes first if a trail may be empty, and otherwise last, if a cycle leads back to it.
 */
#include "query/exec/bfs.h"
#include "query/exec/expand.h"

typedef struct {
    gk_op op;
    gk_hop hop;
    gk_bfs bfs;
    bool gave_origin;
} reach_op;

static gk_status reach(gk_query *query, gk_op *op, bool first) {
    reach_op *own = (reach_op *)op;
    const gk_hop *hop = &own->hop;
    gk_bfs *bfs = &own->bfs;
    const gk_value *origin = &query->eval.slots[hop->from];
    gk_status status = first ? gk_edge_filter_test(query, &hop->filter, origin) : GK_OK;
    if (status) return status;
    if (first) status = gk_bfs_start(query, bfs, origin->as.vertex);
    if (first) own->gave_origin = hop->min_hops == 0;
    if (!status && !(first && own->gave_origin)) status = gk_bfs_grow(query, bfs, hop->max_hops);
    bool returns = status == GK_DONE && !own->gave_origin && bfs->cycle != GK_UNREACHED &&
                   bfs->cycle <= hop->max_hops;
    if (status && !returns) return status;
    own->gave_origin |= returns;
    gk_query_set_vertex(query, hop->to, gk_bfs_at(bfs, returns ? 0 : gk_bfs_size(bfs) - 1)->vertex);
    return GK_OK;
}

static void release_reach(gk_op *op) {
    gk_bfs_release(&((reach_op *)op)->bfs);
}

void gk_add_reach(gk_query *query, gk_pipeline *pipeline, const gk_hop *hop) {
    static const gk_op_kind kind = {"Reach", sizeof(reach_op), reach, release_reach};
    reach_op *op = gk_op_add(query, pipeline, &kind);
    if (!op) return;
    op->hop = *hop;
    gk_bfs_init(&op->bfs, &op->hop.filter, &query->budget);
}
