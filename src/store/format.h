/* The constants of the file format, which docs/format.md specifies.
 *
 * A store is a handful of tables. A table is a series of chunks, each decoded on its own and filed
 * under the last position that it covers. Chunks are packed into blocks, and a block is one LMDB
 * value that fills whole pages.
 *
 * Format 2 is a superset of format 1, so a decoder never asks which of them it reads. A chunk in an
 * encoding that format 1 lacks starts with GK_TAGGED and then a tag, which names the encoding. */
#ifndef GK_STORE_FORMAT_H
#define GK_STORE_FORMAT_H

#include "base/bytes.h"
#include "base/error.h"

enum {
    GK_FORMAT = 2,            /* the format that a build writes, and the latest that is read */
    GK_LMDB_DATA_VERSION = 1, /* the layout of LMDB's pages, which is that of its 0.9 releases */
    GK_TAGGED = 0,            /* Every other chunk starts with a count, which is not 0. */
    GK_PAGE_HEADER_SIZE = 16, /* what LMDB puts before a value that has pages to itself */
    GK_BLOCK_SIZE = 65536,    /* the bytes that a block's pages hold, unless its chunks are large */
    GK_BLOCK_KEY_SIZE = 24,   /* last position, sequence number, checksum */
    GK_BLOCK_ENTRY_SIZE = 12, /* a chunk's position and end */
    GK_BLOCK_FOOTER_SIZE = 4, /* the number of chunks */
    /* These are the most keys, edges, rows and connections that one chunk holds. */
    GK_CHUNK_KEYS = 4096,
    GK_CHUNK_EDGES = 512,
    GK_CHUNK_ROWS = 8192,
    GK_CHUNK_ITEMS = 1 << 17, /* in the lists of one column, if they are taken apart */
    GK_CHUNK_CONNECTIONS = 1024,
};

/* Takes the tag that a chunk starts with. If it has none, this takes nothing and returns 0. */
static inline unsigned gk_take_tag(gk_cursor *cursor) {
    const uint8_t *start = cursor->rest.data;
    if (cursor->rest.size < 2 || start[0] != GK_TAGGED || start[1] == 0) return 0;
    cursor->rest = gk_bytes_after(cursor->rest, 2);
    return start[1];
}

/* These constants describe chunks of keys. */
enum {
    GK_KEYS_AS_NUMBERS = 1, /* These two are tags. */
    GK_KEYS_AS_STRINGS = 2,
    GK_RESTART_KEYS = 16, /* the keys from one restart to the next */
    GK_MAX_ENDINGS = 8,
};

/* This is the tag of a chunk of connections. */
enum { GK_CONNECTIONS_PACKED = 1 };

/* These constants describe chunks of edges. */
enum {
    GK_EDGES_WITH_GAPS = 1, /* a tag */
    GK_BITMAP_WIDTH = 255,  /* in place of a packed array's width: a bitmap follows */
};

/* These constants describe how a column holds its values. */
enum {
    GK_MAX_SCALE = 15, /* the most decimal places that a packed float has */
    GK_UNSCALED = 255, /* in place of a scale: the floats' bits follow as a blob */
    GK_BLOB_RAW = 0,
    GK_BLOB_ZSTD = 1,
    GK_TAGGED_COLUMN = 128, /* is added to the code of a column that is not plain */
    GK_ROW_LIST = 0,
    GK_ROW_BITMAP = 1,
    GK_ROWS_PER_RANK = 256,
    GK_SIZES_PER_MARK = 32,
    GK_SEGMENT_INTEGERS = 128,
    GK_RANGE_TEXT_SIZE = 16,
    GK_TIME_FIELDS = 3, /* seconds, nanoseconds and offset */
};

/* The tag that the values of a tagged column start with. */
typedef enum {
    GK_ARRAY_INTEGERS = 1,
    GK_ARRAY_DECIMALS,
    GK_ARRAY_SINGLES,
    GK_ARRAY_DOUBLES,
    GK_ARRAY_FRAMES,
    GK_ARRAY_SYMBOLS,
    GK_ARRAY_TIMES,
    GK_ARRAY_LISTS,
    GK_ARRAY_DICTIONARY,
} gk_array_encoding;

/* These are the tables. Each comment says what a position in that table is. */
typedef enum {
    GK_TABLE_KEYS,           /* a vertex id */
    GK_TABLE_VERTEX_COLUMNS, /* a vertex id */
    GK_TABLE_INDEX,          /* an entry's number, counted through all indexes */
    GK_TABLE_OUT,            /* a vertex id times the number of edge types, plus an edge type */
    GK_TABLE_EDGE_COLUMNS,   /* an edge id */
    GK_TABLE_IN,             /* as in GK_TABLE_OUT */
    GK_TABLE_SCHEMA,         /* always 0, since there is one chunk */
    GK_TABLE_CONNECTIONS,    /* a connection's number, counted through all edge types */
    GK_TABLES,
} gk_table_id;

static inline const char *gk_table_name(gk_table_id table) {
    static const char *const names[GK_TABLES] = {
        "keys", "vertex_columns", "index", "out", "edge_columns", "in", "schema", "connections"};
    return names[table];
}

#define gk_fail_damaged(error, path, what)                                                         \
    gk_fail(error, GK_DAMAGED, "%s is damaged: %s; restore it from a copy or build it again",      \
            path, what)

#endif
