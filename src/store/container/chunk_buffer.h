/* A chunk buffer carries encoded chunks from a worker to the store's writer. It is a gk_buf in
 * which each chunk follows a header that says where the chunk belongs. */
#ifndef GK_STORE_CONTAINER_CHUNK_BUFFER_H
#define GK_STORE_CONTAINER_CHUNK_BUFFER_H

#include "base/buf.h"
#include "store/format.h"

typedef struct {
    gk_table_id table;
    uint64_t position;
    size_t size; /* the size of the chunk that follows */
} gk_chunk_header;

/* Starts a chunk, and returns a mark for gk_chunk_buffer_end. The caller appends the chunk's bytes
 * between the two calls. */
static inline size_t gk_chunk_buffer_begin(gk_buf *chunks) {
    gk_buf_extend(chunks, sizeof(gk_chunk_header));
    return chunks->size;
}

static inline void gk_chunk_buffer_end(gk_buf *chunks, size_t mark, gk_table_id table,
                                       uint64_t position) {
    gk_chunk_header header = {table, position, chunks->size - mark};
    if (!chunks->failed) memcpy(chunks->data + mark - sizeof header, &header, sizeof header);
}

/* Takes the first chunk off a buffer that is not empty. */
static inline gk_bytes gk_chunk_buffer_next(gk_bytes *chunks, gk_chunk_header *header) {
    memcpy(header, chunks->data, sizeof *header);
    gk_bytes chunk = {chunks->data + sizeof *header, header->size};
    *chunks = gk_bytes_after(*chunks, sizeof *header + header->size);
    return chunk;
}

/* Appends a whole chunk. */
static inline void gk_chunk_buffer_copy(gk_buf *chunks, gk_bytes chunk, gk_table_id table,
                                        uint64_t position) {
    size_t mark = gk_chunk_buffer_begin(chunks);
    gk_buf_add_bytes(chunks, chunk);
    gk_chunk_buffer_end(chunks, mark, table, position);
}

#endif
