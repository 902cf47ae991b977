/* Encoded chunks on their way from a worker to the writer, back to back in a buffer. */
#ifndef GK_STORE_CONTAINER_CHUNK_BUFFER_H
#define GK_STORE_CONTAINER_CHUNK_BUFFER_H

#include "base/buf.h"
#include "store/format.h"

typedef struct {
    gk_table_id table;
    uint64_t position;
    size_t size; /* of the chunk, which follows */
} gk_chunk_header;

/* Returns a mark for gk_chunk_buffer_end. The caller adds the chunk's bytes in between. */
static inline size_t gk_chunk_buffer_begin(gk_buf *parcel) {
    gk_buf_extend(parcel, sizeof(gk_chunk_header));
    return parcel->size;
}

static inline void gk_chunk_buffer_end(gk_buf *parcel, size_t mark, gk_table_id table,
                                       uint64_t position) {
    gk_chunk_header tag = {table, position, parcel->size - mark};
    if (!parcel->failed) memcpy(parcel->data + mark - sizeof tag, &tag, sizeof tag);
}

/* Takes the first chunk off a parcel that is not empty. */
static inline gk_bytes gk_chunk_buffer_next(gk_bytes *parcel, gk_chunk_header *tag) {
    memcpy(tag, parcel->data, sizeof *tag);
    gk_bytes chunk = {parcel->data + sizeof *tag, tag->size};
    *parcel = gk_bytes_after(*parcel, sizeof *tag + tag->size);
    return chunk;
}

#endif
