/* Edges as sorted arrays of triples, which is how they are merged. Incoming ones are turned round,
 * so that `from` is always the vertex that an edge is filed under. Types are the build's ranks. */
#ifndef GK_BUILDER_EDGES_TRIPLES_H
#define GK_BUILDER_EDGES_TRIPLES_H

#include "builder/internal.h"
#include "store/encoding/adjacency.h"

static inline bool gk_triple_precedes(gk_edge_triple a, gk_edge_triple b) {
    return a.from != b.from ? a.from < b.from : a.type != b.type ? a.type < b.type : a.to < b.to;
}

static inline bool gk_triples_equal(gk_edge_triple a, gk_edge_triple b) {
    return a.from == b.from && a.type == b.type && a.to == b.to;
}

/* Returns the least triple above another. */
static inline gk_edge_triple gk_triple_after(gk_edge_triple edge) {
    return (gk_edge_triple){edge.from, edge.type, edge.to + 1};
}

#define GK_LAST_TRIPLE ((gk_edge_triple){UINT64_MAX, 0, 0})

/* Returns the first edge from `first` to `end` that does not precede `bound`, or else `end`. */
size_t gk_triples_search(const gk_edge_triple *edges, size_t first, size_t end,
                         gk_edge_triple bound);

/* Gives edges of the first base their new ends and types, as gk_id_map_renumber does. */
size_t gk_triples_renumber(const gk_builder *builder, gk_edge_span old, gk_edge_triple *edges,
                           uint32_t *rows, size_t row);

/* Returns where an edge of the first base lies among the new ones, even if it has lost an end. No
 * earlier edge is above that, and no later one below. Gives whether it has both its ends. */
gk_edge_triple gk_triple_place(const gk_builder *builder, gk_edge_triple edge, bool *lasts);

/* Cuts sorted edges into chunks. Zero it and set its first three members to start, and for
 * GK_TABLE_OUT the list's first id. */
typedef struct {
    const gk_builder *builder;
    gk_table_id table;
    gk_buf *output;
    bool is_disordered; /* This shows a damaged base. No chunk is appended from then on. */
    gk_edge_list list;
} gk_triple_encoder;

void gk_triples_encode(gk_triple_encoder *encoder, const gk_edge_triple *edges, size_t count);

/* Appends a chunk of `count` incoming edges as it is. Returns false, and does nothing, if that
 * would leave a chunk less than half full. */
bool gk_triples_copy(gk_triple_encoder *encoder, const gk_chunk *chunk, size_t count);

gk_status gk_triples_finish(gk_triple_encoder *encoder, gk_error *error);

#endif
