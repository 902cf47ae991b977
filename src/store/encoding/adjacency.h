/* Encodes and decodes chunks of edges, as seen from one end.
 *
 * A slot is a vertex id times the number of edge types, plus an edge type. Edges lie in order of
 * slot and then of neighbour, and the edges of one slot in one chunk are a run. Outgoing edges are
 * numbered by that order. Incoming ones have no ids here: scan/runs.h finds them.
 *
 * A chunk has the slots and the ends of its runs, each packed or as a bitmap, and its neighbours,
 * packed. Where that saves enough, only the neighbours' low bits are packed, and the rest are gaps
 * in unary, which is the code of Elias and Fano. Each run then has the same number of buckets, one
 * for each value of the high part, and a bucket is a set bit for each of its edges and a clear bit.
 * So a run's bits start at its first edge's index plus its own index times the buckets, and a run
 * can be counted, searched and read without decoding any other. */
#ifndef GK_STORE_ENCODING_ADJACENCY_H
#define GK_STORE_ENCODING_ADJACENCY_H

#include "graphkiln/schema.h"
#include "store/container/table.h"
#include "store/encoding/bitmap.h"
#include "store/encoding/packed.h"

static inline uint64_t gk_adjacency_slot_count(const gk_schema *schema) {
    return schema->vertices * schema->edge_type_count;
}

/* This holds the edges of one chunk, decoded. */
typedef struct {
    size_t count;
    gk_id first_id; /* only in GK_TABLE_OUT */
    uint64_t slots[GK_CHUNK_EDGES];
    uint64_t neighbours[GK_CHUNK_EDGES];
} gk_edge_list;

/* Appends a chunk of at least one edge to a chunk buffer. The edges must be in order. */
void gk_adjacency_encode(gk_buf *chunks, gk_table_id table, const gk_edge_list *edges);

/* Decodes a chunk of either direction, and checks its ids and ends against the schema's counts. */
gk_status gk_adjacency_decode(const gk_chunk *chunk, const gk_schema *schema, gk_edge_list *edges,
                              gk_error *error);

/* Finds the last chunk of GK_TABLE_OUT whose first id is not above `id`. */
gk_status gk_adjacency_seek(const gk_table *table, gk_id id, gk_chunk *chunk, gk_error *error);

/* The rest of this header reads parts of a chunk in place. A function that returns bool returns
 * false if the chunk is malformed. The caller checks neighbours against the number of vertices. */

/* Ascending numbers. If the bitmap has no bits they are packed, and otherwise only the base is. */
typedef struct {
    gk_packed packed;
    gk_bitmap bitmap;
} gk_ascending;

typedef struct {
    size_t edge_count;
    size_t run_count;
    gk_id first_id;
    uint64_t last_slot;
    gk_ascending slots;
    gk_ascending ends;
    size_t buckets; /* for each run, or 0 if `low` has the whole neighbours */
    gk_bitmap high;
    gk_packed low;
} gk_edge_chunk;

/* A run, and a place in it. */
typedef struct {
    size_t index;
    uint64_t slot;
    size_t start; /* These three are indexes of edges in the chunk. */
    size_t at;
    size_t end;
    size_t bucket; /* No edge from `at` on is in an earlier bucket. */
} gk_run;

bool gk_edge_chunk_open(gk_edge_chunk *edges, const gk_chunk *chunk);

/* These move to the start of a run: the chunk's first; the next, which must exist; and the first
 * from this one on whose slot is at least `slot`, which must not be above the chunk's last. */
bool gk_run_first(const gk_edge_chunk *edges, gk_run *run);
bool gk_run_next(const gk_edge_chunk *edges, gk_run *run);
bool gk_run_seek(const gk_edge_chunk *edges, gk_run *run, uint64_t slot);

/* Moves past the edges whose neighbours are below `neighbour`. */
void gk_run_search(const gk_edge_chunk *edges, gk_run *run, gk_id neighbour);

/* Moves past those of them that the high bits alone tell, which is the first step of a search. */
void gk_run_approach(const gk_edge_chunk *edges, gk_run *run, gk_id neighbour);

/* Moves past `count` edges, which the run must have. */
void gk_run_skip(const gk_edge_chunk *edges, gk_run *run, size_t count);

/* Does the same for at least one, and gives their neighbours. */
bool gk_run_read(const gk_edge_chunk *edges, gk_run *run, size_t count, gk_id *neighbours);

/* Returns the position of the place in the chunk's high bits. */
static inline size_t gk_run_bit(const gk_edge_chunk *edges, const gk_run *run) {
    return run->at + run->index * edges->buckets + run->bucket;
}

/* Moves past one edge and returns its neighbour, or UINT64_MAX if the chunk is malformed. */
static inline gk_id gk_run_take(const gk_edge_chunk *edges, gk_run *run) {
    if (!edges->buckets) return gk_packed_at(&edges->low, run->at++);
    size_t bit = gk_run_bit(edges, run);
    run->bucket += gk_bitmap_next(edges->high, bit) - bit;
    gk_id neighbour = gk_packed_at(&edges->low, run->at++) + (run->bucket << edges->low.width);
    return run->bucket < edges->buckets ? neighbour : UINT64_MAX;
}

/* Starts to bring the run's next neighbours into the processor's cache. */
static inline void gk_run_prefetch(const gk_edge_chunk *edges, const gk_run *run) {
    size_t width = edges->low.width;
    gk_prefetch_start(
        (gk_bytes){edges->low.bits + run->at * width / 8, (run->end - run->at) * width / 8 + 64},
        edges->buckets ? 128 : 192);
}

#endif
