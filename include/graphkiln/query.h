/* Runs read-only Cypher queries on a store. docs/query.md describes the language.
 *
 * A query does its work as its rows are asked for, and may be left waiting between two of them for
 * any time. It belongs to the thread that has its reader. One reader can serve several open
 * queries, and the calls of reader.h in between. */
#ifndef GRAPHKILN_QUERY_H
#define GRAPHKILN_QUERY_H

#include "graphkiln/reader.h"

GK_BEGIN_API

typedef struct gk_query gk_query;
typedef struct gk_prepared gk_prepared;

/* All zeros gives the defaults. */
typedef struct {
    const gk_property *parameters; /* These are copied, and one of type GK_JSON is parsed. */
    size_t parameter_count;
    double seconds;    /* the time that it may work before GK_TIMED_OUT; default: no limit */
    size_t memory;     /* the bytes that it may use before GK_NO_MEMORY; default: 1 GiB */
    bool reproducible; /* Functions that depend on the clock or on chance are refused. */
    /* This is called on the caller's thread, every few milliseconds of work. Returning false
     * cancels the query. */
    bool (*keep_going)(void *context);
    void *context;
    /* If this is not NULL, the text may hold several queries with semicolons between them.
     * gk_query_open opens the one at this offset and moves the offset past it, or gives GK_DONE if
     * none is left. */
    size_t *script_offset;
    /* A name that the store lacks, or a property that is compared with a constant of another type,
     * is GK_INVALID and not a note. Some such names come to light only in gk_query_next. */
    bool strict;
    /* If this is not NULL, it is where the text starts in a file, and errors are placed there. */
    const gk_error_place *origin;
    unsigned threads;     /* the most that it may use; default: one for each processor */
    const char *temp_dir; /* for sorts and groups that outgrow the memory; default: the system's. It
                             must outlive the query. */
} gk_query_options;

/* Parses and plans a query. The reader and the text must outlive it, and `options` may be NULL.
 * Gives GK_INVALID for a wrong query, GK_READ_ONLY for one that would write, and GK_UNSUPPORTED for
 * one that uses Cypher which this library lacks. A parameter gives GK_INVALID if it has no value,
 * and GK_BAD_DATA if its value is malformed or holds a vertex, an edge or a path. */
gk_status gk_query_open(gk_reader *reader, const char *text, size_t size,
                        const gk_query_options *options, gk_query **query, gk_error *error);

/* Parses and plans a query once, for gk_query_run to start with any parameters. `options` may be
 * NULL. Its parameters serve only for notes and estimates, while its `strict`, `reproducible` and
 * `origin` hold for every run. The result has a copy of the text, keeps the store open, does not
 * need the reader, and may be used by several threads at once. */
gk_status gk_query_prepare(gk_reader *reader, const char *text, size_t size,
                           const gk_query_options *options, gk_prepared **prepared,
                           gk_error *error);

/* Opens a prepared query, with the parameters and limits in `options`, which may be NULL. Gives
 * GK_INVALID unless the reader has the same gk_store as the one that prepared it. The reader must
 * outlive the query, but the prepared query may be closed sooner. */
gk_status gk_query_run(gk_reader *reader, gk_prepared *prepared, const gk_query_options *options,
                       gk_query **query, gk_error *error);

void gk_prepared_close(gk_prepared *prepared);

/* Returns whether a script ends in the middle of a query, a string or a comment, and not behind a
 * semicolon. A program that reads queries line by line should then wait for more. */
bool gk_query_is_unfinished(const char *text, size_t size);

/* These return the names of the columns, and up to ten notes. Both last until the query is closed.
 * A note is one line, safe on a terminal, about a part of the query that can never match this
 * store. */
const char *const *gk_query_columns(const gk_query *query, size_t *count);
const char *const *gk_query_notes(const gk_query *query, size_t *count);

/* Gives the next row as a value for each column, or GK_DONE after the last. The values last until
 * the next call. After a failure, every later call fails in the same way. */
gk_status gk_query_next(gk_query *query, const gk_value **row, gk_error *error);

void gk_query_close(gk_query *query);

GK_END_API

#endif
