/* Counts and the digest, gathered from every vertex and edge in any order, on any number of
 * threads. A build takes a census of what it writes, and verification of what it reads. */
#ifndef GK_STORE_CATALOG_STATISTICS_H
#define GK_STORE_CATALOG_STATISTICS_H

#include "base/u64_map.h"
#include "store/catalog/catalog.h"

/* What the tally counts. A key is one of these and three numbers of 16 bits. */
typedef enum {
    GK_COUNT_VERTEX_CELL, /* key space, name, code */
    GK_COUNT_EDGE_CELL,   /* edge type, name, code */
    GK_COUNT_CONNECTION,  /* edge type, the key spaces of its two ends */
} gk_count_kind;

/* Zero it, and set the catalog and the tally's budget, to start. */
typedef struct {
    const gk_catalog *catalog;
    uint64_t sum[2]; /* of the elements' hashes, low and high halves apart */
    gk_u64_map tally;
} gk_statistics;

/* Consecutive vertices of one key space. Keys are empty where the space has none. */
void gk_statistics_add_vertices(gk_statistics *statistics, size_t space, gk_id first,
                                const gk_bytes *keys, const gk_bytes *cells, size_t count);

typedef struct {
    gk_id from;
    size_t type;
    gk_id to;
} gk_edge_triple;

/* The key spaces' counts must be final. */
void gk_statistics_add_edges(gk_statistics *statistics, const gk_edge_triple *links,
                             const gk_bytes *cells, size_t count);

void gk_statistics_merge(gk_statistics *statistics, const gk_statistics *other);

/* Ends the census, and returns the schema's JSON for the caller to free(); NULL when out of memory.
 * The catalog gives the counts of key spaces and indexes. */
char *gk_statistics_json(gk_statistics *statistics);

void gk_statistics_release(gk_statistics *statistics);

#endif
