#include "store/scan/neighbours.h"

#include "store/encoding/adjacency.h"

/* A chunk whose runs are shorter than this is decoded whole, and otherwise only the wanted runs. */
enum { SHORT_RUN = 6, RECIPROCAL_BITS = 42 };

typedef struct {
    const gk_neighbour_lists *lists;
    const gk_schema *schema;
    uint64_t first_slot;
    uint64_t slot_count;
    uint64_t reciprocal; /* of the number of types, which is exact for 26 bits */
    size_t total;
} reader;

static inline size_t vertex_of(const reader *own, uint64_t offset) {
    return offset * own->reciprocal >> RECIPROCAL_BITS;
}

/* No branch depends on an edge's type. `ends` gets the total after each vertex that has edges. */
static size_t take_edges(const reader *own, const gk_edge_list *edges, gk_id *restrict out) {
    uint32_t *restrict ends = own->lists->starts + 1;
    gk_id *first_ids = own->lists->first_ids;
    uint64_t types = own->schema->edge_type_count;
    uint64_t type = own->lists->type;
    size_t first = 0;
    size_t end = edges->count;
    size_t count = 0;
    while (first < end && edges->slots[first] < own->first_slot)
        first++;
    while (first < end && edges->slots[end - 1] - own->first_slot >= own->slot_count)
        end--;
    for (size_t i = first; i < end; i++) {
        uint64_t offset = edges->slots[i] - own->first_slot;
        size_t vertex = vertex_of(own, offset);
        bool is_wanted = offset - vertex * types == type;
        out[count] = edges->neighbours[i];
        if (first_ids && is_wanted) first_ids[vertex] = edges->first_id + i - (own->total + count);
        count += is_wanted;
        ends[vertex] = (uint32_t)(own->total + count);
    }
    return count;
}

static bool take_runs(const reader *own, const gk_edge_chunk *edges, gk_id *out, size_t *count) {
    const gk_neighbour_lists *lists = own->lists;
    gk_run run;
    for (bool valid = gk_run_first(edges, &run); valid; valid = gk_run_next(edges, &run)) {
        uint64_t offset = run.slot - own->first_slot;
        size_t vertex = vertex_of(own, offset);
        size_t size = run.end - run.start;
        if (offset < own->slot_count &&
            offset - vertex * own->schema->edge_type_count == lists->type) {
            if (lists->neighbours && !gk_run_read(edges, &run, size, out + *count)) return false;
            if (lists->first_ids)
                lists->first_ids[vertex] = edges->first_id + run.start - (own->total + *count);
            lists->starts[vertex + 1] = (uint32_t)(own->total + (*count += size));
        }
        if (run.index + 1 == edges->run_count)
            return edges->first_id <= own->schema->edges - edges->edge_count &&
                   edges->edge_count <= own->schema->edges &&
                   (!lists->neighbours || !*count ||
                    gk_packed_all_below(out, *count, own->schema->vertices));
    }
    return false;
}

static gk_status take_chunk(reader *own, const gk_chunk *chunk, gk_error *error) {
    gk_buf *neighbours = own->lists->neighbours;
    gk_edge_chunk edges;
    gk_edge_list list;
    gk_id unused[GK_CHUNK_EDGES];
    gk_id *out = neighbours ? (gk_id *)(void *)gk_buf_room(neighbours, sizeof unused) : unused;
    size_t count = 0;
    if (!out) return gk_fail_memory(error, neighbours->budget);
    if (!gk_edge_chunk_open(&edges, chunk)) return gk_fail_malformed(error, chunk->table);
    if (edges.edge_count < SHORT_RUN * edges.run_count) {
        gk_status status = gk_adjacency_decode(chunk, own->schema, &list, error);
        if (status) return status;
        count = take_edges(own, &list, out);
    } else if (!take_runs(own, &edges, out, &count)) {
        return gk_fail_malformed(error, chunk->table);
    }
    if (neighbours) neighbours->size += count * sizeof *out;
    own->total += count;
    return GK_OK;
}

gk_status gk_read_neighbours(const gk_store *store, const gk_neighbour_lists *lists,
                             gk_error *error) {
    const gk_schema *schema = &store->catalog.schema;
    uint64_t types = schema->edge_type_count;
    reader own = {lists,
                  schema,
                  lists->first * types,
                  lists->count * types,
                  ((uint64_t)1 << RECIPROCAL_BITS) / types + 1,
                  .total = 0};
    gk_chunk chunk;
    memset(lists->starts, 0, (lists->count + 1) * sizeof *lists->starts);
    gk_status status =
        gk_table_seek(&store->tables[lists->direction == GK_OUT ? GK_TABLE_OUT : GK_TABLE_IN],
                      own.first_slot, &chunk, error);
    while (!status && !(status = take_chunk(&own, &chunk, error))) {
        if (own.total > lists->most) return GK_DONE;
        if (chunk.position >= own.first_slot + own.slot_count) break;
        status = gk_chunk_next(&chunk, error);
    }
    if (status > GK_DONE) return status;
    for (size_t i = 0; i < lists->count; i++) {
        lists->starts[i + 1] = (uint32_t)gk_max(lists->starts[i + 1], lists->starts[i]);
        if (!lists->first_ids || lists->starts[i + 1] == lists->starts[i]) continue;
        lists->first_ids[i] += lists->starts[i];
        if (lists->first_ids[i] >= schema->edges ||
            schema->edges - lists->first_ids[i] < lists->starts[i + 1] - lists->starts[i])
            return gk_fail_malformed(error, chunk.table);
    }
    return GK_OK;
}
