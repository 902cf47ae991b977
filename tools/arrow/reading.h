/* Answers the requests that read a file.
 *
 *    file_reader --batches--> parquet_types --> batch/arrow_wire --> replies
 *
 * A batch may be of any size, and goes out in as many replies as it needs. */
#ifndef GK_ARROW_READING_H
#define GK_ARROW_READING_H

#include "batch/arrow_wire.h"
#include "file_reader.h"

/* All zeros has no file open. */
typedef struct {
    file_reader *reader;
    bool is_parquet;
    gk_arena file_space;
    gk_zone_cache zones;
    struct ArrowSchema schema;

    gk_arena piece_space;
    gk_arrow_type type; /* of the columns that are being read */
    size_t reply_size;
    size_t reply_rows;   /* how many will probably fill a reply */
    size_t since_forget; /* the bytes sent since mapped pages were last let go */

    gk_arena batch_space;
    struct ArrowArray batch;
    struct ArrowArray in_nanos;
    const struct ArrowArray *mended;
    int64_t sent; /* rows of the batch */
} reading;

gk_status reading_open(reading *job, int fd, gk_cursor request, gk_buf *reply, gk_error *error);
gk_status reading_start(reading *job, gk_cursor request, gk_error *error);
gk_status reading_next(reading *job, gk_buf *reply, gk_error *error);

#endif
