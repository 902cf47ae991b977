/* The state that the stages of a build share. No file outside src/builder includes it.
 *
 *   pass 1   vertices/feed --> VERTICES --> vertices/write --> keys, vertex columns, key lookup
 *            edges/resolve --> SPOOL                      \-> ENTRIES --> index
 *   pass 2   SPOOL, edges/resolve --key lookup--> OUTGOING --> edges/write --> out, edge columns
 *                                                                        \-> INCOMING --> in
 *
 * The names in capitals are sorters. Bad rows go to one of their own, and so are reported in input
 * order.
 *
 * The first base goes through no sorter. Where there is one, or rows may delete, VERTICES, OUTGOING
 * and INCOMING hold changes, and are merged with its tables: see merge/units.h. */
#ifndef GK_BUILDER_INTERNAL_H
#define GK_BUILDER_INTERNAL_H

#include "builder/base_reader.h"
#include "builder/edge_layout.h"
#include "builder/edge_marks.h"
#include "builder/front_end.h"
#include "builder/lookup/key_filter.h"
#include "builder/lookup/key_lookup.h"
#include "builder/owned_report.h"
#include "builder/registry.h"
#include "sort/sorted_scan.h"
#include "store/catalog/statistics.h"
#include "store/container/writer.h"
#include "store/encoding/column_encoder.h"

typedef enum {
    GK_VERTICES, /* key: key space, key. value: origin, cells; none if only an edge names it */
    GK_SPOOL,    /* edges that must wait for the lookup: see edges/spool.h */
    GK_HASHES,   /* see lookup/key_lookup.h */
    GK_ENTRIES,  /* key: index, entry */
    GK_OUTGOING, /* key: from, type, to, identity if unique. value: see gk_edge_has_origin */
    GK_INCOMING, /* key: to, type, from. value: a byte if the edge leaves the first base */
    GK_PROBLEMS, /* see bad_rows/problem.c */
    GK_SORTERS,
} gk_sorter_id;

/* The bytes that the number of a key space or an index takes in a record. */
enum { GK_NUMBER_SIZE = 2 };

_Static_assert((int)GK_GROUP_RECORDS == (int)GK_CHUNK_ROWS,
               "a group of records is encoded as one chunk");

/* All that one thread changes. */
struct gk_worker {
    gk_builder *builder;
    gk_sink sinks[GK_SORTERS];
    gk_key_filter implied; /* the keys of the vertices that edges have implied */
    gk_buf spooled;        /* a page of the spool, while its edges are resolved */
    gk_buf scratch;
    gk_buf facts;   /* of a problem */
    gk_bytes *keys; /* GK_CHUNK_ROWS each, for the group being encoded */
    gk_bytes *cells;
    gk_column_grouper grouper;
    gk_array_encoder encoder;
    gk_statistics statistics;
    gk_counts vertices;
    gk_counts edges;
    gk_u64_map skipped_edges; /* by file */
    gk_u64_map doubled_edges; /* by type: the new ones that are just like one of the base's */
    char padding[64];         /* keeps two workers off one cache line */
};

struct gk_builder {
    gk_build_options options; /* What they point to is the caller's. */
    gk_workspace workspace;
    gk_atomic_file store_file;
    gk_atomic_file rejects;
    gk_buf source_paths;     /* const char *: absolute, of the stores that the build reads */
    gk_store_writer *writer; /* NULL in a dry run without a check */
    gk_registry registry;
    gk_catalog catalog;
    gk_sorter sorters[GK_SORTERS];
    gk_worker *workers;
    gk_lookup lookup;
    gk_base base; /* the first; its store is NULL if there is none */
    gk_edge_marks marks;
    bool has_changes;           /* Rows may do more than add, and so all keep their origins. */
    bool resolving;             /* whether pass 2 has begun */
    gk_edge_layout edge_layout; /* from then on */
    const gk_front_end *front_end;
    gk_owned_report *report;
    struct gk_inserter *inserter;
};

static inline bool gk_builder_merges(const gk_builder *builder) {
    return builder->options.bases.count || builder->has_changes;
}

/* Returns whether the value of a record in GK_OUTGOING has an origin before its cells. */
static inline bool gk_edge_has_origin(const gk_builder *builder, const gk_type_entry *type) {
    return type->type.unique || builder->has_changes;
}

void gk_counts_add(gk_counts *total, const gk_counts *part);

/* Opens a sorter and every worker's sink into it. */
gk_status gk_sinks_open(gk_builder *builder, gk_sorter_id id, size_t buckets, gk_error *error);
gk_status gk_sinks_close(gk_builder *builder, gk_sorter_id id, gk_error *error);

/* Scans a sorter, which is released, and appends the chunks that `options.consume` encodes to the
 * store. */
gk_status gk_encode_sorted(gk_builder *builder, gk_sorter_id id, gk_scan_options options,
                           gk_error *error);

/* Returns the key space of a record in GK_VERTICES, once the registry is ranked. */
static inline gk_space_entry *gk_record_key_space(const gk_builder *builder,
                                                  const gk_record *record) {
    return gk_name_table_ranked(&builder->registry.spaces,
                                gk_load_number(record->data, GK_NUMBER_SIZE));
}

/* Returns the type of a record in GK_OUTGOING, once the registry is ranked. */
static inline const gk_type_entry *gk_record_edge_type(const gk_builder *builder,
                                                       const gk_record *record) {
    size_t rank = gk_edge_word_type(&builder->edge_layout, gk_load64_big(record->data));
    return gk_name_table_ranked(&builder->registry.tables[GK_EDGE_TYPES], rank);
}

#endif
