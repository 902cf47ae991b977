/* Finds vertices by key, and reads the properties of vertices and edges. graphkiln/reader.h
 * declares the functions; the struct is here for the layers that use a reader's cursors
 * directly. */
#ifndef GK_STORE_SCAN_READER_H
#define GK_STORE_SCAN_READER_H

#include "store/encoding/column_reader.h"
#include "store/encoding/keys.h"
#include "store/store.h"
#include "value/timezone.h"

struct gk_reader {
    gk_store *store;
    gk_key_cursor keys;
    gk_column_reader vertex_columns;
    gk_column_reader edge_columns;
    gk_zone_cache zones;
    gk_buf wanted; /* the key that is being looked for */
    /* The members from here on hold what the last call returned. */
    gk_buf key;
    gk_value parts[GK_MAX_KEY_PARTS];
    gk_buf labels;
    gk_buf properties;
    gk_arena arena;
};

#endif
