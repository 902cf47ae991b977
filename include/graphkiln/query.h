/* Asking a store questions in Cypher: docs/query.md.
 *
 * A query does its work as its rows are asked for, and may be left waiting between two of them for
 * any time. It belongs to the thread that has its reader. One reader can serve several open
 * queries, and the calls of reader.h in between. */
#ifndef GRAPHKILN_QUERY_H
#define GRAPHKILN_QUERY_H

#include "graphkiln/reader.h"

GK_BEGIN_API

typedef struct gk_query gk_query;

/* All zeros gives the defaults. */
typedef struct {
    const gk_property *parameters; /* they are copied, and one of type GK_JSON is parsed */
    size_t parameter_count;
    double seconds;    /* of work, after which it fails with GK_TIMED_OUT; default: no limit */
    size_t memory;     /* default: 1 GiB */
    bool reproducible; /* refuse functions of the clock and of chance */
    /* Called every few milliseconds of work. Returning false cancels the query. */
    bool (*keep_going)(void *context);
    void *context;
    /* If not NULL, the text may hold several queries with semicolons between them. The one at this
     * offset is opened and the offset moved past it; GK_DONE if there is none. */
    size_t *script_offset;
} gk_query_options;

/* Parses and plans. The reader and the text must outlive the query, and `options` may be NULL. A
 * wrong query is GK_INVALID, one that would write GK_READ_ONLY, and one that needs what is missing
 * GK_UNSUPPORTED. */
gk_status gk_query_open(gk_reader *reader, const char *text, size_t size,
                        const gk_query_options *options, gk_query **query, gk_error *error);

/* These two last until the query is closed. A note is a line, safe on a terminal, about a part of
 * the query that can never match this store. */
const char *const *gk_query_columns(const gk_query *query, size_t *count);
const char *const *gk_query_notes(const gk_query *query, size_t *count);

/* Gives a value for each column, or GK_DONE after the last row. They last until the next call.
 * After a failure every call fails alike. */
gk_status gk_query_next(gk_query *query, const gk_value **row, gk_error *error);

void gk_query_close(gk_query *query);

GK_END_API

#endif
