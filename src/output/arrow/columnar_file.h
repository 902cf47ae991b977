/* Writes a table as a Parquet or an Arrow IPC file, through the helper program.
 *
 *   a part of the table --batches--> helper --bytes--> text_sink
 *
 * Several threads can write one Parquet file. Each has a helper encode its part as a row group,
 * which takes nearly all the time. Only then does it wait for its turn, learn where in the file the
 * group goes, and fetch the bytes. The footers of the groups are merged at the end. A part that
 * outgrows twice the usual size takes its turn early, and goes on in further groups.
 *
 * A thread and its helper each hold a batch and a compressed row group. A file holds the footers.
 *
 * Call order: write each part, with the turns in order; finish; release. */
#ifndef GK_OUTPUT_ARROW_COLUMNAR_FILE_H
#define GK_OUTPUT_ARROW_COLUMNAR_FILE_H

#include "columnar/helper.h"
#include "columnar/magic.h"
#include "output/arrow/table.h"
#include "output/common/text_sink.h"

/* The most rows in a batch, which suits the processor's cache. */
enum { GK_COLUMNAR_BATCH_ROWS = 16384 };

/* Zero it and set the first four members to start. The sink need not be open until the first turn.
 */
typedef struct {
    gk_columnar_format format;
    gk_arrow_table *table;
    gk_helper_pool *helpers;
    gk_text_sink *sink;
    gk_buf footers;
} gk_columnar_file;

/* Gives the number of parts into which to cut a table, so that each makes a row group
 * of the usual size. It goes by the first batch. */
gk_status gk_columnar_count_parts(gk_arrow_table *table, uint32_t *parts, gk_error *error);

typedef struct {
    uint32_t number;
    uint32_t count; /* of all parts; 1 for an IPC file */
    gk_poll poll;
    /* Is called before each write, with the poll's context, unless it is NULL. It returns when the
     * earlier parts have been written. */
    gk_status (*take_turn)(void *context, gk_error *error);
} gk_columnar_part;

gk_status gk_columnar_file_write(gk_columnar_file *file, const gk_columnar_part *part,
                                 gk_error *error);

/* Adds the end of the file to the sink, which the caller then finishes. */
gk_status gk_columnar_file_finish(gk_columnar_file *file, gk_error *error);

void gk_columnar_file_release(gk_columnar_file *file);

#endif
