/* Holds bytes as blobs, each of which is raw or one zstd frame. The values of a column are cut into
 * many small blobs, which are its frames, so that one value is read without the rest. A plain
 * column has a single blob. */
#ifndef GK_STORE_ENCODING_FRAMES_H
#define GK_STORE_ENCODING_FRAMES_H

#include <zstd.h>

#include "store/encoding/column_group.h"
#include "store/encoding/packed.h"

/* A frame ends with the value that takes it to this size. Reading one takes about 7 microseconds.
 * Twice the size would save a twentieth of the space, and take 10. */
enum { GK_FRAME_SIZE = 4096 };

/* Zero it and set the budget to start. It remembers a lack of memory. */
typedef struct {
    gk_budget *budget;
    ZSTD_CCtx *zstd;
    bool failed;
} gk_compressor;

void gk_compressor_release(gk_compressor *compressor);

/* Appends a blob, compressed if that pays. This and the next two leave blobs raw if the compressor
 * is NULL. */
void gk_blob_add(gk_compressor *compressor, gk_buf *out, gk_bytes bytes);

/* Appends a blob of the payloads that the first frame takes, and returns their number. */
size_t gk_frame_add(gk_compressor *compressor, gk_buf *out, const gk_bytes *payloads, size_t count);

/* Appends the frames of some payloads, and their index. */
void gk_frames_add(gk_compressor *compressor, gk_buf *out, const gk_array *values,
                   gk_arena *scratch);

typedef struct {
    size_t count;
    gk_packed ends; /* where each frame ends, once it is decompressed */
    gk_packed stored_ends;
    gk_bytes stored;
    const uint8_t **kept; /* those that have been decompressed; NULL until one is */
} gk_frames;

gk_frames gk_frames_take(gk_cursor *cursor);

/* Takes the rest of a cursor as a single blob of `size` bytes. */
gk_frames gk_frames_take_blob(gk_cursor *cursor, size_t size);

/* Copies `size` bytes from `start` on. A frame of which it needs only a part is kept in `kept` for
 * later calls. It creates `*zstd` if that is needed and NULL. Returns false if the frames are
 * malformed, or when out of memory, which then shows in the arena. */
bool gk_frames_copy(gk_frames *frames, size_t start, size_t size, uint8_t *out, ZSTD_DCtx **zstd,
                    gk_arena *kept);

#endif
