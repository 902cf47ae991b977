#include "store/encoding/frames.h"

#include "store/format.h"

/* In so small a frame, short matches and a hash table larger than the first-level cache cost much
 * time and save little space. */
enum {
    ZSTD_LEVEL = 1,
    ZSTD_SHORTEST_MATCH = 7,
    ZSTD_TABLE_BITS = 10,
    ZSTD_MEMORY = 640 * 1024, /* about what a context takes */
    LEAST_COMPRESSED = 64,
    LEAST_SAVING = 16, /* A blob stays raw unless zstd saves this fraction of it. */
};

void gk_compressor_release(gk_compressor *compressor) {
    if (compressor->zstd) gk_budget_refund(compressor->budget, ZSTD_MEMORY);
    ZSTD_freeCCtx(compressor->zstd);
    compressor->zstd = NULL;
}

static bool start_zstd(gk_compressor *compressor) {
    if (compressor->zstd) return true;
    if (!gk_budget_charge(compressor->budget, ZSTD_MEMORY)) return false;
    compressor->zstd = ZSTD_createCCtx();
    if (!compressor->zstd) {
        gk_budget_refund(compressor->budget, ZSTD_MEMORY);
        return false;
    }
    ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_compressionLevel, ZSTD_LEVEL);
    ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_minMatch, ZSTD_SHORTEST_MATCH);
    ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_hashLog, ZSTD_TABLE_BITS);
    return true;
}

/* With room for its worst case, zstd fails only for lack of memory. */
void gk_blob_add(gk_compressor *compressor, gk_buf *out, gk_bytes bytes) {
    if (compressor && bytes.size >= LEAST_COMPRESSED) {
        size_t bound = ZSTD_compressBound(bytes.size);
        uint8_t *at = start_zstd(compressor) ? gk_buf_room(out, 1 + bound) : NULL;
        size_t size =
            at ? ZSTD_compress2(compressor->zstd, at + 1, bound, bytes.data, bytes.size) : 0;
        compressor->failed |= !at || ZSTD_isError(size);
        if (!at || compressor->failed) return;
        if (size <= bytes.size - bytes.size / LEAST_SAVING) {
            *at = GK_BLOB_ZSTD;
            out->size += 1 + size;
            return;
        }
    }
    gk_buf_add_byte(out, GK_BLOB_RAW);
    gk_buf_add_bytes(out, bytes);
}

/* A value that fills a frame has one to itself, and is compressed where it lies. */
size_t gk_frame_add(gk_compressor *compressor, gk_buf *out, const gk_bytes *payloads,
                    size_t count) {
    uint8_t gathered[2 * GK_FRAME_SIZE + GK_SLACK];
    uint8_t *end = gathered;
    size_t taken = 0;
    while (taken < count && end < gathered + GK_FRAME_SIZE && payloads[taken].size <= GK_FRAME_SIZE)
        end = gk_copy_padded(end, payloads[taken++]);
    gk_blob_add(compressor, out, taken ? gk_bytes_between(gathered, end) : payloads[0]);
    return gk_max(taken, 1);
}

void gk_frames_add(gk_compressor *compressor, gk_buf *out, const gk_array *values,
                   gk_arena *scratch) {
    size_t most = gk_min(values->count, 2 * (gk_array_bytes(values) / GK_FRAME_SIZE) + 1);
    uint64_t *ends = gk_arena_take(scratch, 2 * most, sizeof *ends);
    if (!ends) return;
    uint64_t *stored_ends = ends + most;
    size_t start = out->size;
    size_t count = 0;
    for (size_t done = 0, end = 0; done < values->count; count++) {
        size_t taken = gk_frame_add(compressor, out, values->payloads + done, values->count - done);
        for (; taken; taken--)
            end += values->payloads[done++].size;
        ends[count] = end;
        stored_ends[count] = out->size - start;
    }
    gk_buf_size_from(out, start);
    gk_buf_add_varint(out, count);
    gk_packed_add(out, ends, count);
    gk_packed_add(out, stored_ends, count);
}

gk_frames gk_frames_take(gk_cursor *cursor) {
    gk_frames frames = {.stored = gk_take_sized(cursor)};
    uint64_t count = gk_take_varint(cursor);
    cursor->failed |= count > frames.stored.size;
    frames.count = cursor->failed ? 0 : count;
    frames.ends = gk_packed_take(cursor, frames.count);
    frames.stored_ends = gk_packed_take(cursor, frames.count);
    for (size_t i = 1; i < frames.count; i++) /* A search relies on their order. */
        cursor->failed |= gk_packed_at(&frames.ends, i - 1) > gk_packed_at(&frames.ends, i);
    return frames;
}

gk_frames gk_frames_take_blob(gk_cursor *cursor, size_t size) {
    gk_bytes stored = gk_take(cursor, cursor->rest.size);
    return (gk_frames){
        1, {stored.data, .base = size}, {stored.data, .base = stored.size}, .stored = stored};
}

typedef struct {
    uint64_t start;
    uint64_t size;
    bool raw;
    gk_bytes stored; /* without the byte that says which it is */
} frame;

static bool find_frame(const gk_frames *frames, size_t number, frame *found) {
    uint64_t stored_start = number ? gk_packed_at(&frames->stored_ends, number - 1) : 0;
    gk_cursor all = {.rest = frames->stored};
    gk_take(&all, stored_start);
    gk_cursor blob = {.rest =
                          gk_take(&all, gk_packed_at(&frames->stored_ends, number) - stored_start)};
    uint8_t form = gk_take_byte(&blob);
    uint64_t start = number ? gk_packed_at(&frames->ends, number - 1) : 0;
    *found =
        (frame){start, gk_packed_at(&frames->ends, number) - start, form == GK_BLOB_RAW, blob.rest};
    if (all.failed || blob.failed || start > INT32_MAX || found->size > INT32_MAX) return false;
    if (found->raw) return blob.rest.size == found->size;
    return form == GK_BLOB_ZSTD &&
           ZSTD_getFrameContentSize(blob.rest.data, blob.rest.size) == found->size;
}

static bool decompress(const frame *from, uint8_t *out, ZSTD_DCtx **zstd, gk_arena *kept) {
    if (!*zstd) *zstd = ZSTD_createDCtx();
    kept->failed |= !*zstd;
    return *zstd && ZSTD_decompressDCtx(*zstd, out, from->size, from->stored.data,
                                        from->stored.size) == from->size;
}

static const uint8_t *keep(gk_frames *frames, size_t number, const frame *from, ZSTD_DCtx **zstd,
                           gk_arena *kept) {
    if (!frames->kept) frames->kept = gk_arena_alloc(kept, frames->count, sizeof *frames->kept);
    if (!frames->kept) return NULL;
    if (frames->kept[number]) return frames->kept[number];
    uint8_t *bytes = gk_arena_take(kept, from->size, 1);
    if (bytes && decompress(from, bytes, zstd, kept)) frames->kept[number] = bytes;
    return frames->kept[number];
}

bool gk_frames_copy(gk_frames *frames, size_t start, size_t size, uint8_t *out, ZSTD_DCtx **zstd,
                    gk_arena *kept) {
    size_t number = gk_packed_search(&frames->ends, 0, frames->count, start + 1);
    for (size_t end = start + size; start < end; number++) {
        frame from;
        if (number == frames->count || !find_frame(frames, number, &from)) return false;
        if (start < from.start || start > from.start + from.size) return false;
        size_t part = gk_min(from.start + from.size, end) - start;
        if (!from.raw && part == from.size) {
            if (!decompress(&from, out, zstd, kept)) return false;
        } else {
            const uint8_t *bytes =
                from.raw ? from.stored.data : keep(frames, number, &from, zstd, kept);
            if (!bytes) return false;
            memcpy(out, bytes + (start - from.start), part);
        }
        out += part;
        start += part;
    }
    return true;
}
