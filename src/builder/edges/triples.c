#include "builder/edges/triples.h"

#include "store/container/chunk_buffer.h"

/* The edge is usually near, so a few strides mispredict less than a binary search would. */
size_t gk_triples_search(const gk_edge_triple *edges, size_t first, size_t end,
                         gk_edge_triple bound) {
    if (first == end || gk_triple_precedes(edges[end - 1], bound)) return end;
    for (size_t stride = 64; stride; stride /= 8)
        while (first + stride < end && gk_triple_precedes(edges[first + stride - 1], bound))
            first += stride;
    return first;
}

static size_t rank_of(const gk_builder *builder, size_t type) {
    return builder->registry.tables[GK_EDGE_TYPES]
        .ranks[builder->base.numbers[GK_EDGE_TYPES][type]];
}

size_t gk_triples_renumber(const gk_builder *builder, gk_edge_span old, gk_edge_triple *edges,
                           uint32_t *rows, size_t row) {
    size_t types = old.types;
    size_t count = gk_id_map_renumber(&builder->base.ids, old, edges, rows, row);
    for (size_t i = 0, end = rank_of(builder, types - 1) != types - 1 ? count : 0; i < end; i++)
        edges[i].type = rank_of(builder, edges[i].type);
    return count;
}

gk_edge_triple gk_triple_place(const gk_builder *builder, gk_edge_triple edge, bool *lasts) {
    uint64_t from = gk_id_map_get(&builder->base.ids, edge.from);
    uint64_t to = gk_id_map_get(&builder->base.ids, edge.to);
    *lasts = !((from | to) & 1);
    if (from & 1) return (gk_edge_triple){from >> 1, 0, 0};
    return (gk_edge_triple){from >> 1, rank_of(builder, edge.type), to >> 1};
}

static void flush(gk_triple_encoder *encoder) {
    gk_edge_list *list = &encoder->list;
    if (list->count && !encoder->is_disordered)
        gk_adjacency_encode(encoder->output, encoder->table, list);
    list->first_id += list->count;
    list->count = 0;
}

void gk_triples_encode(gk_triple_encoder *encoder, const gk_edge_triple *edges, size_t count) {
    gk_edge_list *list = &encoder->list;
    size_t types = encoder->builder->catalog.schema.edge_type_count;
    for (size_t size; count; edges += size, count -= size) {
        size_t start = list->count;
        size = gk_min(count, GK_CHUNK_EDGES - start);
        uint64_t slot = start ? list->slots[start - 1] : 0;
        uint64_t neighbour = start ? list->neighbours[start - 1] : 0;
        uint64_t falls = 0;
#pragma GCC unroll 4
        for (size_t i = 0; i < size; i++) {
            uint64_t next = edges[i].from * types + edges[i].type;
            falls |= next - slot - (edges[i].to < neighbour);
            list->neighbours[start + i] = neighbour = edges[i].to;
            list->slots[start + i] = slot = next;
        }
        encoder->is_disordered |= falls >> 63;
        list->count += size;
        if (list->count == GK_CHUNK_EDGES) flush(encoder);
    }
}

bool gk_triples_copy(gk_triple_encoder *encoder, const gk_chunk *chunk, size_t count) {
    size_t pending = encoder->list.count;
    if (count < GK_CHUNK_EDGES / 2 || (pending && pending < GK_CHUNK_EDGES / 2)) return false;
    flush(encoder);
    gk_chunk_buffer_copy(encoder->output, chunk->bytes, encoder->table, chunk->position);
    return true;
}

gk_status gk_triples_finish(gk_triple_encoder *encoder, gk_error *error) {
    flush(encoder);
    if (!encoder->is_disordered) return GK_OK;
    return gk_fail_malformed(error, &encoder->builder->base.store->tables[encoder->table]);
}
