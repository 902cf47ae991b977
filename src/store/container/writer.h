/* Packs chunks into blocks and appends those to a new LMDB file. For one thread at a time.
 *
 * The file's bytes depend on the series of chunks alone: so do block ends, commits and the size of
 * the map. It holds one open block a table and about a mebibyte of uncommitted pages. */
#ifndef GK_STORE_CONTAINER_WRITER_H
#define GK_STORE_CONTAINER_WRITER_H

#include "base/atomic_file.h"
#include "store/container/chunk_buffer.h"

typedef struct gk_store_writer gk_store_writer;

/* The draft must outlive the writer. Start `*writer` as NULL, and free it after a failure too. */
gk_status gk_store_writer_open(const gk_atomic_file *file, gk_budget *budget,
                               gk_store_writer **writer, gk_error *error);

/* Within a table, positions must not fall. */
gk_status gk_store_writer_add(gk_store_writer *writer, gk_bytes chunks, gk_error *error);

/* Adds the schema and seals the file, which is then ready to publish. Gives its size. */
gk_status gk_store_writer_finish(gk_store_writer *writer, const char *schema, uint64_t *size,
                                 gk_error *error);

void gk_store_writer_free(gk_store_writer *writer);

#endif
