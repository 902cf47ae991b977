#include "store/encoding/keys.h"

#include "store/container/chunk_buffer.h"

static void encode_chunk(gk_buf *chunks, const gk_bytes *keys, size_t count) {
    gk_buf_add_varint(chunks, count);
    for (size_t i = 0; i < count; i++) {
        size_t shared = i ? gk_common_prefix(keys[i - 1], keys[i]) : 0;
        gk_bytes suffix = gk_bytes_after(keys[i], shared);
        uint8_t *at = gk_buf_room(chunks, (size_t)2 * GK_VARINT_MAX + suffix.size);
        if (!at) return;
        at = gk_store_varint(gk_store_varint(at, shared), suffix.size);
        gk_buf_end_at(chunks, gk_copy_padded(at, suffix));
    }
}

void gk_keys_encode(gk_buf *chunks, gk_table_id table, uint64_t first, const gk_bytes *keys,
                    size_t count) {
    for (size_t done = 0; done < count; done += GK_CHUNK_KEYS) {
        size_t taken = gk_min(count - done, GK_CHUNK_KEYS);
        size_t mark = gk_chunk_buffer_begin(chunks);
        encode_chunk(chunks, keys + done, taken);
        gk_chunk_buffer_end(chunks, mark, table, first + done + taken - 1);
    }
}

static gk_status take_key(gk_key_cursor *cursor, gk_error *error) {
    uint64_t shared = gk_take_varint(&cursor->rest);
    gk_bytes suffix = gk_take_sized(&cursor->rest);
    cursor->valid = false;
    if (cursor->rest.failed || shared > cursor->key.size)
        return gk_fail_malformed(error, cursor->table);
    cursor->key.size = cursor->shared = shared;
    gk_buf_add_bytes(&cursor->key, suffix);
    cursor->valid = !cursor->key.failed;
    return gk_buf_check(&cursor->key, error);
}

static gk_status enter_chunk(gk_key_cursor *cursor, gk_error *error) {
    cursor->rest = (gk_cursor){.rest = cursor->chunk.bytes};
    gk_prefetch_start(cursor->chunk.bytes, 768);
    uint64_t count = gk_take_varint(&cursor->rest);
    cursor->rest.failed |= count == 0 || count - 1 > cursor->chunk.position;
    cursor->position = cursor->chunk.position - (count - 1);
    cursor->key.size = 0;
    return take_key(cursor, error);
}

static gk_status step(gk_key_cursor *cursor, gk_error *error) {
    if (cursor->position < cursor->chunk.position) {
        cursor->position++;
        return take_key(cursor, error);
    }
    gk_status status = gk_chunk_next(&cursor->chunk, error);
    return status ? status : enter_chunk(cursor, error);
}

gk_status gk_keys_move_to(gk_key_cursor *cursor, uint64_t position, gk_error *error) {
    gk_status status = GK_OK;
    if (!cursor->valid || position < cursor->position || position > cursor->chunk.position + 1) {
        cursor->valid = false;
        status = gk_table_seek(cursor->table, position, &cursor->chunk, error);
        if (!status) status = enter_chunk(cursor, error);
    }
    while (!status && cursor->position < position)
        status = step(cursor, error);
    if (status == GK_DONE || (!status && cursor->position != position))
        return gk_fail_malformed(error, cursor->table);
    return status;
}

static bool starts_at_or_before(const void *key, const gk_chunk *chunk) {
    gk_cursor cursor = {.rest = chunk->bytes};
    gk_take_varint(&cursor); /* the count */
    gk_take_varint(&cursor); /* the shared prefix, which is empty */
    return gk_bytes_compare(gk_take_sized(&cursor), *(const gk_bytes *)key) <= 0;
}

/* Returns whether the current key is below `key`. `matched` is the length of the prefix that the
 * previous key shared with `key`. A key that shares more than that with the previous one differs
 * from `key` at the same byte, and so is below it too. */
static bool is_below(const gk_key_cursor *cursor, gk_bytes key, size_t *matched) {
    gk_bytes own = gk_buf_bytes(&cursor->key);
    if (cursor->shared > *matched) return true;
    *matched = gk_common_prefix(own, key);
    return *matched < key.size && (*matched == own.size || own.data[*matched] < key.data[*matched]);
}

gk_status gk_keys_seek(gk_key_cursor *cursor, uint64_t first, uint64_t end, gk_bytes key,
                       gk_error *error) {
    cursor->valid = false;
    gk_status status = gk_table_search(cursor->table, first, end, starts_at_or_before, &key,
                                       &cursor->chunk, error);
    if (!status) status = enter_chunk(cursor, error);
    size_t matched = 0;
    while (!status && cursor->position < end && is_below(cursor, key, &matched))
        status = step(cursor, error);
    if (status) return status;
    return cursor->position >= first && cursor->position < end ? GK_OK : GK_DONE;
}

void gk_keys_release(gk_key_cursor *cursor) {
    gk_buf_release(&cursor->key);
    cursor->valid = false;
}
