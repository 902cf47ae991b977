/* An open store and a thread's reader of it, for the layers that read more than the public API. */
#ifndef GK_STORE_STORE_H
#define GK_STORE_STORE_H

#include "graphkiln/reader.h"
#include "store/adjacency.h"
#include "store/catalog.h"
#include "store/columns.h"
#include "store/keys.h"
#include "value/zone.h"

struct gk_store {
    char *path;
    uint64_t size;
    size_t page_size;
    struct MDB_env *env;
    gk_table tables[GK_TABLES];
    gk_catalog catalog;
};

struct gk_reader {
    gk_store *store;
    gk_key_cursor keys;
    gk_column_reader vertex_columns;
    gk_column_reader edge_columns;
    gk_zones zones;
    gk_buf wanted; /* a key being looked for */
    gk_buf key;    /* from here on: what the last call returned */
    gk_value parts[GK_MAX_KEY_PARTS];
    gk_buf labels;
    gk_buf properties;
    gk_arena arena;
};

struct gk_walk {
    gk_store *store;
    gk_direction direction;
    gk_run_cursor runs;
    gk_id vertex; /* of the current run */
    const gk_edge_type *type;
};

#endif
