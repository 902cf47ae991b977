/* Reads a key space's vertices, a type's edges or a query's rows as Arrow streams.
 * docs/arrow-tables.md gives the columns and their types.
 *
 * A table keeps its store open, and a stream its table. A batch and a schema own their memory. So
 * all of them can be closed and released in any order, and on any thread. Any number of threads may
 * share a table, and one thread at a time may use a stream. */
#ifndef GRAPHKILN_TABLE_H
#define GRAPHKILN_TABLE_H

#include "graphkiln/arrow.h"
#include "graphkiln/query.h"

GK_BEGIN_API

typedef struct gk_arrow_table gk_arrow_table;

/* All zeros gives the defaults. */
typedef struct {
    const char *const *columns; /* their names, in the order that is wanted; if NULL, all */
    size_t column_count;
    size_t batch_rows; /* the most in a batch, which also ends at about 16 MiB; default: 65,536 */
} gk_arrow_table_options;

/* These two open a table and fix its columns. The Arrow type of times and durations depends on
 * their values, so such columns are read once here. Both give GK_NOT_FOUND if there is no such key
 * space, type or column. `options` may be NULL. */
gk_status gk_arrow_table_open_vertices(gk_store *store, const char *key_space,
                                       const gk_arrow_table_options *options,
                                       gk_arrow_table **table, gk_error *error);
gk_status gk_arrow_table_open_edges(gk_store *store, const char *type,
                                    const gk_arrow_table_options *options, gk_arrow_table **table,
                                    gk_error *error);

/* Runs a query to its end, since the Arrow types depend on all the values, and keeps the rows that
 * it had left. The table needs neither the query nor the store. Beyond 8 MiB, its rows are in a
 * temporary file in the query's `temp_dir`. This fails as gk_query_next does, or with GK_NOT_FOUND
 * if the options, which may be NULL, name a column that the query lacks. The caller still closes
 * the query. */
gk_status gk_arrow_table_from_query(gk_query *query, const gk_arrow_table_options *options,
                                    gk_arrow_table **table, gk_error *error);

void gk_arrow_table_close(gk_arrow_table *table);

/* Gives a stream, for the caller to release, of one of `parts` parts of the table. They count from
 * 0, so the whole table is part 0 of 1, and a part beyond the last is GK_INVALID. All parts have
 * the same schema. Read one after another, they give each row once, by id or in the query's order.
 *
 * A stream fails with ENOMEM, or with EIO for any other cause, such as a damaged store. From then
 * on every call for a batch fails in the same way, and get_last_error has the message. */
gk_status gk_arrow_table_stream(gk_arrow_table *table, uint32_t part, uint32_t parts,
                                struct ArrowArrayStream *stream, gk_error *error);

GK_END_API

#endif
