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
    gk_tally tally;
} gk_census;

/* Consecutive vertices of one key space. Keys are empty where the space has none. */
void gk_census_vertices(gk_census *census, size_t space, gk_id first, const gk_bytes *keys,
                        const gk_bytes *cells, size_t count);

typedef struct {
    gk_id from;
    size_t type;
    gk_id to;
} gk_link;

/* The key spaces' counts must be final. */
void gk_census_edges(gk_census *census, const gk_link *links, const gk_bytes *cells, size_t count);

void gk_census_merge(gk_census *census, const gk_census *other);

/* Ends the census, and returns the schema's JSON for the caller to free(); NULL when out of memory.
 * The catalog gives the counts of key spaces and indexes. */
char *gk_census_json(gk_census *census);

void gk_census_release(gk_census *census);

#endif
