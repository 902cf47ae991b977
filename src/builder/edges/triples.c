#include "builder/edges/triples.h"

size_t gk_triples_search(const gk_edge_triple *edges, size_t first, size_t end,
                         gk_edge_triple bound) {
    if (first == end || gk_triple_precedes(edges[end - 1], bound)) return end;
    for (size_t size = end - first; size > 0; size /= 2)
        if (gk_triple_precedes(edges[first + size / 2], bound)) first += size - size / 2;
    return first;
}

static size_t rank_of(const gk_builder *builder, size_t type) {
    return builder->registry.tables[GK_EDGE_TYPES]
        .ranks[builder->base.numbers[GK_EDGE_TYPES][type]];
}

size_t gk_triples_renumber(const gk_builder *builder, gk_edge_triple *edges, size_t count,
                           uint32_t *rows) {
    size_t types = builder->base.store->catalog.schema.edge_type_count;
    count = gk_base_renumber(&builder->base, edges, count, rows);
    for (size_t i = 0; rank_of(builder, types - 1) != types - 1 && i < count; i++)
        edges[i].type = rank_of(builder, edges[i].type);
    return count;
}

gk_edge_triple gk_triple_place(const gk_builder *builder, gk_edge_triple edge, bool *lasts) {
    uint64_t from = gk_base_new_id(&builder->base, edge.from);
    uint64_t to = gk_base_new_id(&builder->base, edge.to);
    *lasts = !((from | to) & 1);
    if (from & 1) return (gk_edge_triple){from >> 1, 0, 0};
    return (gk_edge_triple){from >> 1, rank_of(builder, edge.type), to >> 1};
}

static void flush(gk_triple_encoder *encoder) {
    gk_edge_list *list = &encoder->list;
    uint64_t falls = 0;
    for (size_t i = 1; i < list->count; i++)
        falls |=
            list->slots[i] - list->slots[i - 1] - (list->neighbours[i] < list->neighbours[i - 1]);
    encoder->is_disordered |= falls >> 63;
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
        for (size_t i = 0; i < size; i++) {
            list->slots[start + i] = edges[i].from * types + edges[i].type;
            list->neighbours[start + i] = edges[i].to;
        }
        list->count += size;
        if (list->count == GK_CHUNK_EDGES) flush(encoder);
    }
}

gk_status gk_triples_finish(gk_triple_encoder *encoder, gk_error *error) {
    flush(encoder);
    if (!encoder->is_disordered) return GK_OK;
    return gk_fail_malformed(error, &encoder->builder->base.store->tables[encoder->table]);
}
