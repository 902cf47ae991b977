/* Encodes record batches as a Parquet or an Arrow IPC file with Arrow's C++ library. The bytes go
 * to a callback: those of an IPC file as the batches come, and those of a Parquet file, which has
 * one row group, when it is finished.
 *
 * Call order: open; add any number of batches; finish; close. */
#ifndef GK_ARROW_FILE_WRITER_H
#define GK_ARROW_FILE_WRITER_H

#include "file_reader.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct file_writer file_writer;

typedef struct {
    void (*add)(void *context, const void *data, size_t size);
    void *context;
} file_output;

/* It releases the schema. The writer is to be closed whatever the result. */
bool file_writer_open(gk_columnar_format format, struct ArrowSchema *schema, file_output output,
                      file_writer **writer, arrow_failure *failure);
void file_writer_close(file_writer *writer);

/* It releases the batch, and keeps no pointer into it. */
bool file_writer_add(file_writer *writer, struct ArrowArray *batch, arrow_failure *failure);

/* The offsets in a Parquet file's footer are those that it would have `shift` bytes further on. */
bool file_writer_finish(file_writer *writer, uint64_t shift, arrow_failure *failure);

typedef struct {
    const uint8_t *data;
    size_t size;
} parquet_footer;

/* Gives one footer with the row groups of one or more. Each ends with its size and the magic. */
bool merge_footers(const parquet_footer *footers, size_t count, file_output output,
                   arrow_failure *failure);

#ifdef __cplusplus
}
#endif

#endif
