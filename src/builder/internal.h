/* A build in progress.
 *
 *   pass 1   feed.h --> vertices (sorter) --drain--> keys, vertex columns, the lookup, entries
 *                   \-> spool
 *   between  entries (sorter) --drain--> index
 *   pass 2   spool, feed.h --lookup--> out (sorter) --drain--> out, edge columns
 *                                                         \--> in (sorter) --drain--> in
 *
 * Bad rows go to a sorter of their own, and so are reported in input order. */
#ifndef GK_BUILDER_INTERNAL_H
#define GK_BUILDER_INTERNAL_H

#include "builder/lookup/key_lookup.h"
#include "builder/origin.h"
#include "builder/registry.h"
#include "builder/report.h"
#include "store/catalog/statistics.h"
#include "store/container/writer.h"
#include "store/encoding/column_encoder.h"

typedef enum {
    GK_VERTICES, /* key: key space, key. value: mention, cells; none if only an edge names it */
    GK_SPOOL,    /* edges that must wait for the lookup: see resolve.c */
    GK_HASHES,   /* see lookup.h */
    GK_ENTRIES,  /* key: index, entry */
    GK_OUTGOING, /* key: from, type, to, identity if unique. value: mention if unique, cells */
    GK_INCOMING, /* key: to, type, from, edge id */
    GK_PROBLEMS, /* see problem.h */
    GK_SORTERS,
} gk_sorter_id;

/* The size of a key space's, an edge type's or an index's number in a record's key. */
enum { GK_NUMBER = 2 };

typedef struct gk_front_end gk_front_end;

/* An edge, apart from the keys of its ends. */
typedef struct {
    gk_origin mention;
    uint16_t type;
    bool unique;
    bool may_lack[2];    /* either end */
    uint8_t matching[2]; /* gk_matching */
    gk_bytes identity;   /* of a unique edge */
    gk_bytes cells;
} gk_edge_body;

typedef struct {
    gk_probes ends; /* two for each edge */
    gk_edge_body bodies[GK_PROBE_BATCH / 2];
    gk_buf bytes; /* that they point into */
} gk_edge_batch;

/* All that one thread changes. */
typedef struct {
    gk_builder *builder;
    gk_sink sinks[GK_SORTERS];
    gk_edge_batch batches[GK_LOOKUP_STAGES]; /* a ring: one filling, the others in the lookup */
    unsigned filling;
    gk_buf scratch;
    gk_buf facts;   /* of a problem */
    gk_bytes *keys; /* GK_CHUNK_ROWS each, for the group being encoded */
    gk_bytes *cells;
    gk_buf parcel;
    gk_column_encoder encoder;
    gk_statistics census;
    gk_counts vertices;
    gk_counts edges;
    gk_u64_map skipped_edges; /* by file */
    char apart[64];           /* from the next worker's cache lines */
} gk_worker;

struct gk_builder {
    gk_build_options options; /* its strings are the caller's, and last only while it opens */
    gk_tuning tuning;
    gk_budget budget;
    gk_arena arena;
    const char *temp_dir;
    gk_meter meter;
    gk_atomic_file draft;
    gk_atomic_file rejects;
    gk_buf source_paths;     /* const char *: absolute, of the stores that the build reads */
    gk_store_writer *writer; /* NULL in a dry run */
    gk_registry registry;
    gk_catalog catalog;
    gk_pager pager;
    gk_sorter sorters[GK_SORTERS];
    gk_worker *workers;
    gk_lookup lookup;
    bool resolving;    /* whether pass 2 has begun */
    size_t id_size;    /* bytes of a vertex id in a record */
    unsigned id_shift; /* from a vertex id to its bucket */
    const gk_front_end *front_end;
    gk_owned_report *report;
    gk_buf properties; /* from here on: the batch inserter's */
    gk_buf row;
    bool closed;
};

/* Opens a sorter and every worker's sink into it. */
gk_status gk_sinks_open(gk_builder *builder, gk_sorter_id id, size_t buckets, gk_error *error);
gk_status gk_sinks_close(gk_builder *builder, gk_sorter_id id, gk_error *error);

#endif
