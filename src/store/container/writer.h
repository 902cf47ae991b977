/* Packs chunks into blocks and appends those to a new LMDB file. The order of calls is open, add
 * any number of times, finish and free, by one thread at a time.
 *
 * The ends of blocks, the commits and the size of the map follow from the series of chunks alone,
 * and so the file's bytes do too. The writer holds one open block for each table, and about a
 * mebibyte of uncommitted pages. */
#ifndef GK_STORE_CONTAINER_WRITER_H
#define GK_STORE_CONTAINER_WRITER_H

#include "base/atomic_file.h"
#include "store/container/chunk_buffer.h"

typedef struct gk_store_writer gk_store_writer;

/* Starts a store in `file`, which must outlive the writer. Set `*writer` to NULL first, and free it
 * after a failure too. */
gk_status gk_store_writer_open(gk_atomic_file *file, gk_budget *budget, gk_store_writer **writer,
                               gk_error *error);

/* Adds the chunks of a chunk buffer. Within a table, their positions must not decrease. */
gk_status gk_store_writer_add(gk_store_writer *writer, gk_bytes chunks, gk_error *error);

/* Adds the schema and seals the file, which is then ready to publish. Gives the file's size. */
gk_status gk_store_writer_finish(gk_store_writer *writer, const char *schema, uint64_t *size,
                                 gk_error *error);

void gk_store_writer_free(gk_store_writer *writer);

#endif
