/* Answers the requests that write a file.
 *
 *    requests --batch/arrow_wire--> file_writer --bytes--> replies */
#ifndef GK_ARROW_WRITING_H
#define GK_ARROW_WRITING_H

#include "batch/arrow_wire.h"
#include "file_writer.h"

/* All zeros has no file open. */
typedef struct {
    file_writer *writer;
    gk_arena file_space;
    gk_zone_cache zones;
    gk_arrow_type type;
    gk_arena batch_space;
} writing;

/* All the bytes of the file go to this one reply buffer. */
gk_status writing_begin(writing *job, gk_cursor request, gk_buf *reply, gk_error *error);
gk_status writing_add(writing *job, gk_bytes rows, gk_error *error);
gk_status writing_end(writing *job, gk_cursor request, gk_error *error);
gk_status writing_merge(writing *job, gk_cursor request, gk_buf *reply, gk_error *error);

#endif
