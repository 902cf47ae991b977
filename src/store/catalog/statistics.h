/* Gathers the schema's counts and the digest from every vertex and edge, in any order. Each thread
 * gathers its own statistics, which are merged at the end. A build does this for what it writes,
 * and the verifier for what it reads. */
#ifndef GK_STORE_CATALOG_STATISTICS_H
#define GK_STORE_CATALOG_STATISTICS_H

#include "base/u64_map.h"
#include "store/catalog/connections.h"
#include "store/encoding/column_group.h"

/* These are the kinds of counter. A counter's key is its kind and three numbers of 16 bits. */
typedef enum {
    GK_COUNT_VERTEX_CELL, /* key space, name, code */
    GK_COUNT_EDGE_CELL,   /* edge type, name, code */
    GK_COUNT_CONNECTION,  /* edge type, the key spaces of its two ends */
} gk_count_kind;

static inline uint64_t gk_count_key(gk_count_kind kind, uint64_t a, uint64_t b, uint64_t c) {
    return (uint64_t)kind << 48 | a << 32 | b << 16 | c;
}

/* To start, zero the statistics, and set the catalog and the budget of the map of counters. */
typedef struct {
    const gk_catalog *catalog;
    uint64_t sum[2]; /* the sums of the low and of the high halves of the elements' hashes */
    gk_u64_map counters;
    const gk_u64_map_entry *sorted; /* the counters, once the JSON has been made */
} gk_statistics;

/* Adds consecutive vertices of one key space, one for each row of the group. If `keys` is NULL,
 * they count as those of a key space without a key. */
void gk_statistics_add_vertices(gk_statistics *statistics, size_t space, gk_id first,
                                const gk_bytes *keys, const gk_column_group *group);

typedef struct {
    gk_id from;
    size_t type;
    gk_id to;
} gk_edge_triple;

/* Adds edges, whose properties are in the rows of a group from `first_row` on. The group is NULL if
 * they have none. The counts of the key spaces must be final by then. */
void gk_statistics_add_edges(gk_statistics *statistics, const gk_edge_triple *links, size_t count,
                             const gk_column_group *group, size_t first_row);

void gk_statistics_merge(gk_statistics *statistics, const gk_statistics *other);

/* Returns the JSON to store, for the caller to free(), or NULL when out of memory. Nothing can be
 * added afterwards. The catalog gives the counts of key spaces and indexes. */
char *gk_statistics_json(gk_statistics *statistics);

/* Returns the counters of connections, once the JSON has been made. */
gk_connection_counts gk_statistics_connections(const gk_statistics *statistics);

void gk_statistics_release(gk_statistics *statistics);

#endif
