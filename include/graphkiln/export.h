/* Streams a whole store, or a query's rows, in another format. docs/export.md and docs/query.md
 * describe the formats. */
#ifndef GRAPHKILN_EXPORT_H
#define GRAPHKILN_EXPORT_H

#include "graphkiln/query.h"

GK_BEGIN_API

typedef enum {
    GK_EXPORT_JSONL,
    GK_EXPORT_NEO4J,
    GK_EXPORT_NEPTUNE,
    GK_EXPORT_GRAPHML,
    GK_EXPORT_PARQUET
} gk_export_format;

typedef struct {
    gk_export_format format;
    /* The file to write, which appears whole or not at all; if NULL, `write` gets the bytes. For
     * Neo4j, Neptune and Parquet it must be given, and is a folder. That is made if need be, and
     * its files appear together. */
    const char *path;
    bool force;  /* replace existing files, and remove those of an earlier export */
    bool strict; /* if the format cannot hold a value, write nothing and fail with GK_BAD_DATA */
    int (*write)(void *context, const void *data, size_t size); /* returns 0 or an errno value */
    /* Gets a line, safe on a terminal, for each kind of thing that the format cannot hold. If it is
     * NULL, the export is strict. What `write` and `warn` get is valid only during the call. */
    void (*warn)(void *context, const char *message);
    void *context;
    /* Is called often while the export works, or waits for another export to the same folder.
     * Returning false cancels the export. */
    bool (*keep_going)(void *context);
    unsigned threads; /* the most that work at once; default: one for each processor */
} gk_export_options;

/* Writes the store in a format. Gives GK_EXISTS if a file is in the way and `force` is not set, or
 * if that file is the store itself. The callbacks are called only on the calling thread. */
gk_status gk_export(gk_store *store, const gk_export_options *options, gk_error *error);

typedef enum {
    GK_RESULT_TABLE,
    GK_RESULT_CSV,
    GK_RESULT_JSONL,
    GK_RESULT_PARQUET,
    GK_RESULT_ARROW /* an IPC file */
} gk_result_format;

typedef struct {
    gk_result_format format;
    bool verbatim; /* in CSV, put no ' before text that a spreadsheet would take for a formula */
    bool for_terminal; /* escape control characters in CSV too */
    /* These four are as in gk_export_options. */
    int (*write)(void *context, const void *data, size_t size);
    void *context;
    const char *path;
    bool force;
    /* These limit GK_RESULT_TABLE, unless they are 0. To fit the width, it cuts long values short
     * and then leaves out the last columns. Rows beyond `most_rows` are only counted. */
    size_t width;
    uint64_t most_rows;
} gk_result_options;

typedef struct {
    uint64_t rows;
    uint64_t guarded; /* values that got a ' in front */
    uint64_t cut;     /* values of a table that were cut short */
    size_t hidden_columns;
} gk_result_counts;

/* Writes the rows that the query has left. `counts` may be NULL. For Parquet and Arrow the query
 * runs to its end first, as in gk_arrow_table_from_query. After a failure, `write` may have got a
 * part of the rows. The caller still closes the query. */
gk_status gk_export_result(gk_query *query, const gk_result_options *options,
                           gk_result_counts *counts, gk_error *error);

GK_END_API

#endif
