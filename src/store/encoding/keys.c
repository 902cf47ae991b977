#include "store/encoding/keys.h"

#include "store/container/chunk_buffer.h"

enum {
    /* A search fetches a whole chunk at once, so a chunk of ordinary keys should be small. */
    WRITTEN_KEYS = 128,
    PREFETCH_SIZE = 2048,
    WRITTEN_SIZE = 32 * 1024, /* A chunk ends at the next restart once its keys are this long. */
    NUMBER_SIZE = 8,
    ENDING_BITS = 5, /* A byte has an ending's number, and then a length in these bits. */
    LONGEST_ENDING = (1 << ENDING_BITS) - 1,
};

static void add_head(gk_buf *out, uint8_t tag, const gk_bytes *keys, size_t count) {
    gk_buf_add(out, (uint8_t[]){GK_TAGGED, tag}, 2);
    gk_buf_add_varint(out, count);
    gk_buf_add_sized(out, keys[0]);
}

static void encode_numbers(gk_buf *out, const gk_bytes *keys, size_t count) {
    uint64_t distances[WRITTEN_KEYS];
    uint64_t first = gk_load64_big(keys[0].data);
    uint64_t mean_gap = (gk_load64_big(keys[count - 1].data) - first) / gk_max(count - 1, 1);
    for (size_t i = 0; i < count; i++)
        distances[i] = gk_load64_big(keys[i].data) - (first + i * mean_gap);
    add_head(out, GK_KEYS_AS_NUMBERS, keys, count);
    gk_buf_add_varint(out, mean_gap);
    gk_packed_add(out, distances, count);
}

/* How a chunk's keys divide into a shared prefix, a middle and an ending. */
typedef struct {
    size_t prefixes[WRITTEN_KEYS];
    uint8_t numbers[WRITTEN_KEYS]; /* of each key's ending */
    uint8_t lengths[WRITTEN_KEYS]; /* of what it takes from that */
    size_t owners[GK_MAX_ENDINGS]; /* the key that each ending is taken from, or 0 */
    size_t longest[GK_MAX_ENDINGS];
} key_division;

static uint64_t word_from_end(gk_bytes key, size_t skipped) {
    return gk_load64(key.data + key.size - skipped - 8);
}

/* Both keys have at least eight bytes. It may stop once it is past LONGEST_ENDING. */
static size_t common_suffix(gk_bytes a, gk_bytes b) {
    size_t limit = gk_min(gk_min(a.size, b.size), LONGEST_ENDING + 1);
    for (size_t done = 0; done < limit; done += 8) {
        size_t skipped = gk_min(done, limit - 8);
        uint64_t difference = word_from_end(a, skipped) ^ word_from_end(b, skipped);
        if (difference) return skipped + (size_t)__builtin_clzll(difference) / 8;
    }
    return limit;
}

/* A hash of a key's last eight bytes picks its ending, and the first key to pick one supplies it.
 * So the commoner an ending is, the likelier it is to be there. Returns whether endings pay. */
static bool divide_keys(key_division *division, const gk_bytes *keys, size_t count) {
    size_t saved = 0;
    for (size_t i = 1; i < count; i++) {
        gk_bytes key = keys[i];
        size_t prefix = gk_common_prefix(keys[i % GK_RESTART_KEYS ? i - 1 : 0], key);
        size_t number = key.size < 8 ? 0 : word_from_end(key, 0) * 0x9E3779B97F4A7C15U >> 61;
        size_t owner = division->owners[number];
        size_t length = 0;
        if (key.size >= 8 && owner)
            length =
                gk_min(gk_min(common_suffix(keys[owner], key), key.size - prefix), LONGEST_ENDING);
        else if (key.size >= 8)
            division->owners[number] = i;
        division->prefixes[i] = prefix;
        division->numbers[i] = (uint8_t)number;
        division->lengths[i] = (uint8_t)length;
        division->longest[number] = gk_max(division->longest[number], length);
        saved += length;
    }
    for (size_t number = 0; number < GK_MAX_ENDINGS; number++) {
        size_t owner = division->owners[number];
        if (owner)
            division->lengths[owner] = (uint8_t)gk_min(
                division->longest[number], keys[owner].size - division->prefixes[owner]);
    }
    return saved > count + GK_MAX_ENDINGS;
}

static void encode_strings(gk_buf *out, const gk_bytes *keys, size_t count, size_t size) {
    key_division division;
    memset(division.owners, 0, sizeof division.owners);
    memset(division.longest, 0, sizeof division.longest);
    bool has_endings = divide_keys(&division, keys, count);
    add_head(out, GK_KEYS_AS_STRINGS, keys, count);
    gk_buf_add_byte(out, has_endings ? GK_MAX_ENDINGS : 0);
    for (size_t number = 0; has_endings && number < GK_MAX_ENDINGS; number++) {
        gk_bytes owner = keys[division.owners[number]];
        gk_buf_add_sized(out, gk_bytes_after(owner, owner.size - division.longest[number]));
    }
    size_t restarts_size = (count - 1) / GK_RESTART_KEYS * 4;
    uint8_t *restarts = gk_buf_room(out, restarts_size + count * (2 * GK_VARINT_MAX + 1) + size);
    if (!restarts) return;
    uint8_t *entries = restarts + restarts_size;
    uint8_t *at = entries;
    for (size_t i = 1; i < count; i++) {
        gk_bytes middle = gk_bytes_after(keys[i], division.prefixes[i]);
        if (i % GK_RESTART_KEYS == 0)
            gk_store32(restarts + (i / GK_RESTART_KEYS - 1) * 4, (uint32_t)(at - entries));
        at = gk_store_varint(at, division.prefixes[i]);
        if (has_endings) {
            *at++ = (uint8_t)(division.numbers[i] << ENDING_BITS | division.lengths[i]);
            middle.size -= division.lengths[i];
        }
        at = gk_copy_padded(gk_store_varint(at, middle.size), middle);
    }
    gk_buf_end_at(out, at);
}

void gk_keys_encode(gk_buf *chunks, gk_table_id table, uint64_t first, const gk_bytes *keys,
                    size_t count) {
    while (count) {
        size_t taken = 0;
        size_t size = 0;
        bool are_numbers = true;
        for (size_t most = gk_min(count, WRITTEN_KEYS);
             taken < most && (size < WRITTEN_SIZE || taken % GK_RESTART_KEYS); taken++) {
            size += keys[taken].size;
            are_numbers &= keys[taken].size == NUMBER_SIZE;
        }
        size_t mark = gk_chunk_buffer_begin(chunks);
        if (are_numbers)
            encode_numbers(chunks, keys, taken);
        else
            encode_strings(chunks, keys, taken, size);
        first += taken;
        keys += taken;
        count -= taken;
        gk_chunk_buffer_end(chunks, mark, table, first - 1);
    }
}

/* Takes a chunk up to the end of its first key. */
static void take_head(gk_cursor *cursor, gk_key_chunk *keys) {
    keys->tag = gk_take_tag(cursor);
    keys->count = gk_take_varint(cursor);
    if (!keys->tag && gk_take_varint(cursor)) cursor->failed = true; /* a prefix of no key */
    keys->first_key = gk_take_sized(cursor);
}

static bool open_chunk(gk_key_chunk *keys, const gk_chunk *chunk) {
    gk_cursor cursor = {.rest = chunk->bytes};
    take_head(&cursor, keys);
    if (keys->tag > GK_KEYS_AS_STRINGS || keys->count - 1 >= GK_CHUNK_KEYS ||
        keys->count - 1 > chunk->position)
        return false;
    if (keys->tag == GK_KEYS_AS_NUMBERS) {
        keys->mean_gap = gk_take_varint(&cursor);
        keys->distances = gk_packed_take(&cursor, keys->count);
        return !cursor.failed && keys->first_key.size == NUMBER_SIZE &&
               gk_packed_at(&keys->distances, 0) == 0;
    }
    keys->ending_count = keys->tag ? gk_take_byte(&cursor) : 0;
    if (keys->ending_count > GK_MAX_ENDINGS) return false;
    for (size_t i = 0; i < keys->ending_count; i++)
        keys->endings[i] = gk_take_sized(&cursor);
    keys->restart_count = keys->tag ? (keys->count - 1) / GK_RESTART_KEYS : 0;
    keys->restarts = gk_take(&cursor, keys->restart_count * 4).data;
    keys->entries = cursor.rest;
    return !cursor.failed;
}

static uint64_t number_at(const gk_key_chunk *keys, size_t index) {
    return gk_load64_big(keys->first_key.data) + index * keys->mean_gap +
           gk_packed_at(&keys->distances, index);
}

static uint64_t first_position(const gk_key_cursor *cursor) {
    return cursor->chunk.position - (cursor->keys.count - 1);
}

/* Copies part of a chunk to a buffer. A block has at least 16 bytes after any chunk. */
static inline uint8_t *copy_from_chunk(uint8_t *to, gk_bytes from) {
    if (from.size <= 16)
        memcpy(to, from.data, 16);
    else
        memcpy(to, from.data, from.size);
    return to + from.size;
}

/* Turns the current key into the one that the next entry describes. */
static inline bool take_entry(gk_key_cursor *cursor) {
    const gk_key_chunk *keys = &cursor->keys;
    gk_cursor rest = cursor->rest;
    uint64_t shared = gk_take_varint(&rest);
    gk_bytes ending = {rest.rest.data, 0};
    if (keys->ending_count) {
        size_t code = gk_take_byte(&rest);
        size_t number = code >> ENDING_BITS;
        size_t length = code & LONGEST_ENDING;
        if (number >= keys->ending_count || length > keys->endings[number].size) return false;
        ending = gk_bytes_after(keys->endings[number], keys->endings[number].size - length);
    }
    gk_bytes middle = gk_take_sized(&rest);
    if (rest.failed || shared > cursor->key.size) return false;
    cursor->rest = rest;
    cursor->key.size = cursor->shared = shared;
    uint8_t *at = gk_buf_room(&cursor->key, middle.size + ending.size);
    if (at) gk_buf_end_at(&cursor->key, copy_from_chunk(copy_from_chunk(at, middle), ending));
    return at;
}

/* Moves to a restart of a chunk of strings. Restart 0 is the first key. */
static bool restart_at(gk_key_cursor *cursor, size_t restart) {
    const gk_key_chunk *keys = &cursor->keys;
    cursor->position = first_position(cursor) + restart * GK_RESTART_KEYS;
    cursor->rest = (gk_cursor){.rest = keys->entries};
    cursor->key.size = 0;
    gk_buf_add_bytes(&cursor->key, keys->first_key);
    if (restart) gk_take(&cursor->rest, gk_load32(keys->restarts + (restart - 1) * 4));
    bool valid = !restart || take_entry(cursor);
    cursor->shared = 0;
    return valid && !cursor->key.failed;
}

/* Moves to a key of the cursor's chunk. */
static gk_status move_within_chunk(gk_key_cursor *cursor, uint64_t position, gk_error *error) {
    const gk_key_chunk *keys = &cursor->keys;
    size_t index = position - first_position(cursor);
    bool valid = index < keys->count;
    if (valid && keys->tag == GK_KEYS_AS_NUMBERS) {
        cursor->position = position;
        cursor->key.size = cursor->shared = 0;
        gk_buf_add64_big(&cursor->key, number_at(keys, index));
    } else if (valid) {
        size_t restart = gk_min(index / GK_RESTART_KEYS, keys->restart_count);
        if (!cursor->valid || position < cursor->position ||
            cursor->position - first_position(cursor) < restart * GK_RESTART_KEYS)
            valid = restart_at(cursor, restart);
        for (; valid && cursor->position < position; cursor->position++)
            valid = take_entry(cursor);
    }
    cursor->valid = valid && !cursor->key.failed;
    if (cursor->valid) return GK_OK;
    return cursor->key.failed ? gk_buf_check(&cursor->key, error)
                              : gk_fail_malformed(error, cursor->table);
}

static gk_status enter_chunk(gk_key_cursor *cursor, gk_error *error) {
    gk_prefetch_start(cursor->chunk.bytes, PREFETCH_SIZE);
    return open_chunk(&cursor->keys, &cursor->chunk) ? GK_OK
                                                     : gk_fail_malformed(error, cursor->table);
}

gk_status gk_keys_move_to(gk_key_cursor *cursor, uint64_t position, gk_error *error) {
    if (!cursor->valid || position - first_position(cursor) >= cursor->keys.count) {
        gk_status status = cursor->valid && position == cursor->chunk.position + 1
                               ? gk_chunk_next(&cursor->chunk, error)
                               : gk_table_seek(cursor->table, position, &cursor->chunk, error);
        cursor->valid = false;
        if (!status) status = enter_chunk(cursor, error);
        if (status) return status == GK_DONE ? gk_fail_malformed(error, cursor->table) : status;
    }
    return move_within_chunk(cursor, position, error);
}

/* These two copy keys from the current one on, and return their number. */
static size_t copy_numbers(const gk_key_cursor *cursor, size_t count, gk_arena *arena,
                           gk_bytes *keys) {
    size_t index = cursor->position - first_position(cursor);
    uint8_t *at = gk_arena_take(arena, count, NUMBER_SIZE);
    gk_key_chunk chunk = cursor->keys;
    for (size_t i = 0; at && i < count; i++, at += NUMBER_SIZE) {
        gk_store64_big(at, number_at(&chunk, index + i));
        keys[i] = (gk_bytes){at, NUMBER_SIZE};
    }
    return count;
}

static size_t copy_string(const gk_key_cursor *cursor, gk_arena *arena, gk_bytes *key) {
    uint8_t *at = gk_arena_take(arena, cursor->key.size, 1);
    *key = (gk_bytes){at, cursor->key.size};
    if (at) gk_copy_padded(at, gk_buf_bytes(&cursor->key));
    return 1;
}

gk_status gk_keys_read(gk_key_cursor *cursor, uint64_t first, size_t *count, size_t limit,
                       gk_arena *arena, gk_bytes *keys, gk_error *error) {
    size_t done = 0;
    for (size_t size = 0; done < *count && size <= limit; size += cursor->key.size) {
        gk_status status = gk_keys_move_to(cursor, first + done, error);
        if (status) return status;
        size_t left = gk_min(*count - done, cursor->chunk.position + 1 - cursor->position);
        done += cursor->keys.tag == GK_KEYS_AS_NUMBERS
                    ? copy_numbers(cursor, left, arena, keys + done)
                    : copy_string(cursor, arena, keys + done);
    }
    *count = done;
    return arena->failed ? gk_fail_memory(error, arena->budget) : GK_OK;
}

/* Returns a key's first eight bytes as a number, with zeros for those that it lacks. */
static uint64_t leading_number(gk_bytes key) {
    return __builtin_bswap64(gk_load64(key.data) & gk_byte_mask(gk_min(key.size, NUMBER_SIZE)));
}

/* A search that a malformed chunk leads astray finds nothing. */
static gk_bytes first_key_of(const gk_chunk *chunk) {
    gk_cursor cursor = {.rest = chunk->bytes};
    gk_key_chunk keys;
    take_head(&cursor, &keys);
    return keys.first_key;
}

static uint64_t summarize(const gk_chunk *chunk) {
    return leading_number(first_key_of(chunk));
}

static bool starts_at_or_before(const void *key, const gk_chunk *chunk) {
    return gk_bytes_compare(first_key_of(chunk), *(const gk_bytes *)key) <= 0;
}

/* Returns the index of the first key that is not below `key`, or of the last key if all are. */
static size_t search_numbers(const gk_key_chunk *keys, gk_bytes key) {
    uint64_t wanted = leading_number(key);
    size_t low = 0;
    for (size_t size = keys->count - 1; size > 0; size /= 2)
        low += (number_at(keys, low + size / 2) < wanted) * (size - size / 2);
    return low;
}

/* Returns the index of the last restart that is not above `key`, or of the first key. */
static size_t search_restarts(gk_key_cursor *cursor, gk_bytes key) {
    size_t low = 0;
    for (size_t high = cursor->keys.restart_count + 1; high > low + 1;) {
        size_t middle = low + (high - low) / 2;
        bool passes =
            restart_at(cursor, middle) && gk_bytes_compare(gk_buf_bytes(&cursor->key), key) <= 0;
        *(passes ? &low : &high) = middle;
    }
    return low * GK_RESTART_KEYS;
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
    gk_chunk_search search = {first, end, summarize, leading_number(key), starts_at_or_before,
                              &key};
    cursor->valid = false;
    gk_status status =
        first < end ? gk_table_search(cursor->table, &search, &cursor->chunk, error) : GK_DONE;
    if (!status) status = enter_chunk(cursor, error);
    if (status) return status;
    size_t index = cursor->keys.tag == GK_KEYS_AS_NUMBERS ? search_numbers(&cursor->keys, key)
                                                          : search_restarts(cursor, key);
    status = move_within_chunk(cursor, first_position(cursor) + index, error);
    for (size_t matched = 0; !status && is_below(cursor, key, &matched);)
        status = cursor->position + 1 < end ? gk_keys_move_to(cursor, cursor->position + 1, error)
                                            : GK_DONE;
    if (status) return status;
    return cursor->position >= first && cursor->position < end ? GK_OK : GK_DONE;
}

void gk_keys_release(gk_key_cursor *cursor) {
    gk_buf_release(&cursor->key);
    cursor->valid = false;
}
