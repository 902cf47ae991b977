/* What the writers of files need of a table, beyond graphkiln/table.h. */
#ifndef GK_OUTPUT_ARROW_TABLE_H
#define GK_OUTPUT_ARROW_TABLE_H

#include "batch/arrow_type.h"
#include "graphkiln/table.h"
#include "output/arrow/table_scan.h"

/* Lets long work be stopped: `check` is called often, and its failure ends the work. */
typedef struct {
    gk_status (*check)(void *context, gk_error *error);
    void *context;
} gk_poll;

/* Opens the table of some rows as an export has it, in which keys take the place of ids. Only a key
 * space without a key has `_id`, and an edge has a column for each part of each key that its ends
 * can have. It needs `rows.keys`. Its streams fail on a value that is too long for a source. */
gk_status gk_arrow_table_open_keyed(gk_table_rows rows, const gk_arrow_table_options *options,
                                    gk_poll poll, gk_arrow_table **table, gk_error *error);

/* Returns the type of its record batches, whose children are the columns. */
const gk_arrow_type *gk_arrow_table_type(const gk_arrow_table *table);

uint64_t gk_arrow_table_count(const gk_arrow_table *table);

/* Returns what each column of a store's table holds. */
const gk_table_column *gk_arrow_table_columns(const gk_arrow_table *table);

/* Gives the next batch of a table's stream, or GK_DONE. Unlike get_next, it keeps the status. */
gk_status gk_arrow_table_next(struct ArrowArrayStream *stream, struct ArrowArray *batch,
                              gk_error *error);

#endif
