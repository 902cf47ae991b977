/* An entry in the heap is a vertex id, in ID_SIZE bytes, and then the key with its length. In an
 * index's entry, the id is INDEXED plus the number of the index, and the key is followed by a list
 * of ids with its length. */
#include "builder/lookup/key_lookup.h"

#include "base/hash.h"
#include "base/huge_alloc.h"
#include "base/system.h"
#include "value/key.h"

#define INDEXED ((uint64_t)1 << 47)

enum { ID_SIZE = 6, AHEAD = 16 };

void gk_lookup_init(gk_lookup *lookup, gk_workspace *workspace) {
    *lookup = (gk_lookup){workspace, .seed = gk_system_random()};
    for (size_t i = 0; i < GK_LOOKUP_FILES; i++)
        lookup->files[i] = GK_TEMP_FILE_INIT;
}

gk_status gk_lookup_open(gk_lookup *lookup, const gk_schema *schema, gk_error *error) {
    gk_status status = GK_OK;
    lookup->schema = schema;
    lookup->hash_mask = UINT64_MAX << (64 - lookup->workspace->tuning.hash_bits);
    for (size_t i = 0; !status && i < GK_LOOKUP_FILES; i++)
        status = gk_temp_file_open(&lookup->files[i], lookup->workspace->temp_dir, error);
    return status;
}

void gk_lookup_release(gk_lookup *lookup) {
    for (size_t i = 0; i < lookup->index_count; i++)
        gk_radix_index_release(&lookup->indexes[i], &lookup->workspace->budget);
    gk_free(lookup->indexes);
    lookup->indexes = NULL;
    lookup->index_count = 0;
    for (size_t i = 0; i < GK_LOOKUP_FILES; i++) {
        gk_bytes *map = &lookup->maps[i];
        if (lookup->borrowed)
            gk_huge_free(&lookup->workspace->budget, (gk_bytes){map->data, map->size + GK_SLACK});
        else
            gk_unmap(map);
        *map = (gk_bytes){0};
        gk_temp_file_close(&lookup->files[i]);
    }
    if (lookup->borrowed) gk_pager_repay(&lookup->workspace->pager, lookup->borrowed);
    lookup->borrowed = 0;
}

static inline uint64_t hash_key(const gk_lookup *lookup, size_t key_space, gk_bytes key) {
    return gk_hash(key, lookup->seed + key_space) & lookup->hash_mask;
}

static gk_status add_words(gk_lookup *lookup, const gk_key_batch *batch, gk_buf *space,
                           gk_error *error) {
    uint64_t *words = gk_buf_array(space, batch->count, sizeof *words);
    if (!words) return gk_fail_memory(error, space->budget);
    for (size_t i = 0; i < batch->count; i++)
        words[i] = gk_load64_big(batch->keys[i].data);
    return gk_temp_file_write(&lookup->files[GK_WORD_FILE], gk_buf_bytes(space),
                              batch->first * sizeof *words, error);
}

static void start_entry(gk_buf *out, uint64_t id, gk_bytes key) {
    uint8_t *at = gk_buf_room(out, ID_SIZE + GK_VARINT_MAX + key.size);
    if (at)
        gk_buf_end_at(
            out, gk_copy_padded(gk_store_varint(gk_store_number(at, id, ID_SIZE), key.size), key));
}

/* Appends entries to the heap, and their hashes to the sink. */
static gk_status add_to_heap(gk_lookup *lookup, size_t key_space, const gk_buf *entries,
                             gk_sink *hashes, gk_error *error) {
    if (entries->failed) return gk_fail_memory(error, entries->budget);
    uint64_t offset = atomic_fetch_add(&lookup->heap_size, entries->size);
    size_t buckets = GK_LENGTH(gk_bucket, &hashes->sorter->buckets);
    size_t count = 0;
    for (size_t at = 0; at < entries->size; count++) {
        gk_bytes key = gk_load_sized(entries->data + at + ID_SIZE);
        uint64_t hash = hash_key(lookup, key_space, key);
        uint8_t *record = gk_sink_add(hashes, (hash >> 32) * buckets >> 32, 8, ID_SIZE, error);
        if (!record) return error->status;
        gk_store_number(gk_store_number(record, hash, 8), offset + at, ID_SIZE);
        if (key_space >= lookup->schema->key_space_count) key = gk_load_sized(key.data + key.size);
        at = (size_t)(key.data + key.size - entries->data);
    }
    lookup->hash_count += count;
    return gk_temp_file_write(&lookup->files[GK_HEAP_FILE], gk_buf_bytes(entries), offset, error);
}

gk_status gk_lookup_add(gk_lookup *lookup, const gk_key_batch *batch, gk_sink *hashes,
                        gk_buf *space, gk_error *error) {
    if (gk_key_is_word(&lookup->schema->key_spaces[batch->key_space]))
        return add_words(lookup, batch, space, error);
    space->size = 0;
    for (size_t i = 0; i < batch->count; i++)
        start_entry(space, batch->first + i, batch->keys[i]);
    return add_to_heap(lookup, batch->key_space, space, hashes, error);
}

static gk_bytes value_of(gk_bytes entry) {
    return (gk_bytes){entry.data, entry.size - 8};
}

gk_status gk_lookup_add_entries(gk_lookup *lookup, const gk_key_batch *batch, gk_sink *hashes,
                                gk_buf *space, gk_error *error) {
    const gk_bytes *end = batch->keys + batch->count;
    space->size = 0;
    for (const gk_bytes *at = batch->keys; at < end;) {
        const gk_bytes *next = at + 1;
        while (next < end && gk_bytes_equal(value_of(*at), value_of(*next)))
            next++;
        start_entry(space, INDEXED | batch->key_space, value_of(*at));
        gk_buf_add_varint(space, (size_t)(next - at) * ID_SIZE);
        for (; at < next; at++)
            gk_buf_add(space, at->data + at->size - ID_SIZE, ID_SIZE);
    }
    return add_to_heap(lookup, batch->key_space, space, hashes, error);
}

/* Returns the mask for the low bits of a word, which hold its offset. Words are in order of their
 * other bits only. */
static uint64_t offset_mask(const gk_lookup *lookup) {
    return ((uint64_t)1 << gk_bit_width(lookup->heap_size)) - 1;
}

gk_status gk_lookup_add_hashes(gk_lookup *lookup, uint64_t first, const gk_record *records,
                               size_t count, gk_buf *space, gk_error *error) {
    uint64_t mask = offset_mask(lookup);
    uint64_t *words = gk_buf_array(space, count, sizeof *words);
    if (!words) return gk_fail_memory(error, space->budget);
    for (size_t i = 0; i < count; i++)
        words[i] =
            (gk_load64_big(records[i].data) & ~mask) | gk_load_number(records[i].data + 8, ID_SIZE);
    return gk_temp_file_write(&lookup->files[GK_HASH_FILE], gk_buf_bytes(space),
                              first * sizeof *words, error);
}

static gk_status read_into_memory(gk_lookup *lookup, gk_lookup_file file, size_t size,
                                  gk_error *error) {
    uint8_t *copy = gk_huge_alloc(&lookup->workspace->budget, size + GK_SLACK);
    if (!copy) return gk_fail_memory(error, &lookup->workspace->budget);
    lookup->maps[file] = (gk_bytes){copy, size};
    gk_status status = gk_temp_file_pad(&lookup->files[file], size, error);
    return status ? status : gk_temp_file_read(&lookup->files[file], copy, size, 0, error);
}

/* A file is mapped in small pages, so nearly every search of a large one also misses the TLB. A
 * copy gets huge pages, and is made if the pager can spare the memory. */
static gk_status map_files(gk_lookup *lookup, gk_error *error) {
    uint64_t sizes[GK_LOOKUP_FILES] = {
        [GK_HASH_FILE] = lookup->hash_count * sizeof(uint64_t), [GK_HEAP_FILE] = lookup->heap_size};
    for (size_t i = 0; i < lookup->schema->key_space_count; i++) {
        const gk_key_space *space = &lookup->schema->key_spaces[i];
        if (gk_key_is_word(space))
            sizes[GK_WORD_FILE] = (space->first + space->count) * sizeof(uint64_t);
    }
    size_t total = sizes[GK_WORD_FILE] + sizes[GK_HASH_FILE] + sizes[GK_HEAP_FILE];
    lookup->borrowed = gk_pager_lend(&lookup->workspace->pager, total) ? total : 0;
    gk_status status = GK_OK;
    for (gk_lookup_file i = 0; !status && i < GK_LOOKUP_FILES; i++) {
        status = lookup->borrowed
                     ? read_into_memory(lookup, i, sizes[i], error)
                     : gk_temp_file_map(&lookup->files[i], sizes[i], &lookup->maps[i], error);
        gk_temp_file_close(&lookup->files[i]);
    }
    return status;
}

static bool build_index(gk_lookup *lookup, size_t number, gk_lookup_file file, uint64_t first,
                        uint64_t count, uint64_t ignored) {
    const gk_tuning *tuning = &lookup->workspace->tuning;
    double share = (double)count / (double)(lookup->schema->vertices + lookup->hash_count + 1);
    gk_radix_options options = {ignored, (size_t)(share * (double)tuning->directory),
                                tuning->portable};
    const uint64_t *words = (const uint64_t *)(const void *)lookup->maps[file].data + first;
    return gk_radix_index_build(&lookup->indexes[number], words, count, options,
                                &lookup->workspace->budget);
}

gk_status gk_lookup_seal(gk_lookup *lookup, gk_error *error) {
    size_t spaces = lookup->schema->key_space_count + lookup->schema->index_count;
    gk_status status = map_files(lookup, error);
    if (status) return status;
    lookup->indexes = gk_alloc(&lookup->workspace->budget, spaces + 1, sizeof *lookup->indexes);
    if (!lookup->indexes) return gk_fail_memory(error, &lookup->workspace->budget);
    lookup->index_count = spaces + 1;
    bool built =
        build_index(lookup, spaces, GK_HASH_FILE, 0,
                    lookup->maps[GK_HASH_FILE].size / sizeof(uint64_t), offset_mask(lookup));
    for (size_t i = 0; built && i < lookup->schema->key_space_count; i++) {
        const gk_key_space *space = &lookup->schema->key_spaces[i];
        if (gk_key_is_word(space))
            built = build_index(lookup, i, GK_WORD_FILE, space->first, space->count, 0);
    }
    return built ? GK_OK : gk_fail_memory(error, &lookup->workspace->budget);
}

void gk_lookup_visit(const gk_lookup *lookup, void (*visit)(void *context, gk_id id, gk_bytes key),
                     void *context) {
    const uint8_t *heap = lookup->maps[GK_HEAP_FILE].data;
    for (uint64_t at = 0; at < lookup->heap_size;) {
        gk_id id = gk_load_number(heap + at, ID_SIZE);
        if (id & INDEXED) return; /* the indexes come last */
        gk_bytes key = gk_load_sized(heap + at + ID_SIZE);
        visit(context, id, key);
        at = (uint64_t)(key.data + key.size - heap);
    }
}

static const gk_radix_index *hash_index(const gk_lookup *lookup) {
    return &lookup->indexes[lookup->index_count - 1];
}

gk_matches gk_lookup_matches(const gk_lookup *lookup, size_t key_space, gk_bytes value) {
    gk_matches matches = {lookup, key_space, value,
                          .hash = hash_key(lookup, key_space, value) & ~offset_mask(lookup)};
    gk_radix_index_search(hash_index(lookup), &matches.hash, 1, &matches.position);
    return matches;
}

bool gk_matches_next_piece(gk_matches *matches) {
    const gk_radix_index *hashes = hash_index(matches->lookup);
    uint64_t mask = offset_mask(matches->lookup);
    while (matches->position < hashes->count &&
           (hashes->words[matches->position] & ~mask) == matches->hash) {
        const uint8_t *entry =
            matches->lookup->maps[GK_HEAP_FILE].data + (hashes->words[matches->position++] & mask);
        gk_bytes value = gk_load_sized(entry + ID_SIZE);
        if (gk_load_number(entry, ID_SIZE) != (INDEXED | matches->key_space) ||
            !gk_bytes_equal(value, matches->value))
            continue;
        gk_bytes ids = gk_load_sized(value.data + value.size);
        matches->ids = ids.data;
        matches->left = ids.size / ID_SIZE;
        return true;
    }
    return false;
}

gk_id gk_matches_take(gk_matches *matches) {
    matches->left--;
    matches->ids += ID_SIZE;
    return gk_load_number(matches->ids - ID_SIZE, ID_SIZE);
}

static gk_id only_match(gk_matches matches) {
    gk_id id = gk_matches_next_piece(&matches) ? gk_matches_take(&matches) : GK_NO_VERTEX;
    return matches.left || gk_matches_next_piece(&matches) ? GK_NO_VERTEX : id;
}

/* Compares a key with every entry that has its hash. */
GK_INLINE gk_id match_key(const gk_radix_index *hashes, const uint8_t *heap, uint64_t mask,
                          const gk_key_space *space, gk_bytes key, uint64_t hash, size_t position) {
    for (; position < hashes->count && (hashes->words[position] & ~mask) == hash; position++) {
        const uint8_t *entry = heap + (hashes->words[position] & mask);
        gk_id id = gk_load_number(entry, ID_SIZE);
        if (gk_padded_equal(gk_load_sized(entry + ID_SIZE), key) &&
            id - space->first < space->count)
            return id;
    }
    return GK_NO_VERTEX;
}

__attribute__((flatten)) static void find_by_hash(const gk_lookup *lookup, size_t key_space,
                                                  const gk_bytes *keys, gk_selection selection,
                                                  gk_id *vertices) {
    gk_radix_index hashes = *hash_index(lookup);
    const uint8_t *heap = lookup->maps[GK_HEAP_FILE].data;
    const gk_key_space *space =
        key_space < lookup->schema->key_space_count ? &lookup->schema->key_spaces[key_space] : NULL;
    uint64_t mask = offset_mask(lookup);
    uint64_t wanted[GK_BATCH_ROWS];
    for (size_t i = 0; i < selection.count; i++)
        wanted[i] = hash_key(lookup, key_space, keys[selection.rows[i]]) & ~mask;
    gk_radix_index_search(hash_index(lookup), wanted, selection.count, vertices);
    for (size_t step = 0; step < selection.count + AHEAD; step++) {
        size_t i = step;
        if (i < selection.count) {
            /* Past the last word lies GK_SLACK. */
            const uint8_t *entry = heap + (hashes.words[vertices[i]] & mask);
            __builtin_prefetch(entry);
            __builtin_prefetch(entry + ID_SIZE + keys[selection.rows[i]].size);
        }
        if ((i -= AHEAD) >= selection.count) continue;
        gk_bytes key = keys[selection.rows[i]];
        vertices[i] =
            space
                ? match_key(&hashes, heap, mask, space, key, wanted[i], vertices[i])
                : only_match((gk_matches){lookup, key_space, key, wanted[i], vertices[i], NULL, 0});
    }
}

void gk_lookup_find(const gk_lookup *lookup, size_t key_space, gk_key_vector keys,
                    gk_selection selection, gk_id *vertices) {
    _Static_assert((int)GK_BATCH_ROWS <= (int)GK_RADIX_BATCH, "a batch is searched for at once");
    const gk_radix_index *own = &lookup->indexes[key_space];
    uint64_t words[GK_BATCH_ROWS];
    if (selection.count == 0) return;
    if (!own->words) {
        find_by_hash(lookup, key_space, keys.bytes, selection, vertices);
        return;
    }
    bool is_whole = keys.words && selection.rows[selection.count - 1] == selection.count - 1;
    for (size_t i = 0; !is_whole && i < selection.count; i++)
        words[i] = gk_key_vector_word(keys, selection.rows[i]);
    gk_radix_index_find(own, is_whole ? keys.words : words, selection.count,
                        lookup->schema->key_spaces[key_space].first, vertices);
}
