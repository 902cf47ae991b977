/* An entry in the heap is a vertex id, in ID_SIZE bytes, and then the key with its length. In an
 * index's entry, the id is INDEXED plus the number of the index, and the key is followed by a list
 * of ids with its length. A tombstone is the same, with an origin in place of that list. */
#include "builder/lookup/key_lookup.h"

#include "base/hash.h"
#include "base/huge_alloc.h"
#include "base/parallel.h"
#include "base/system.h"
#include "sort/sorted_scan.h"
#include "value/key.h"

#define INDEXED ((uint64_t)1 << 47)

#define GAP UINT64_MAX

enum {
    ID_SIZE = 6,
    LINE_WORDS = 8,           /* in a cache line */
    HASHES_IN_TWO_LINES = 11, /* on average; few then spill over into the next line */
    BURST = 4,                /* searches that take each step together */
    AHEAD = 16,               /* searches between a prefetch and its use */
    COPY_STEP = 4 << 20,      /* bytes that one task reads into memory */
};

void gk_lookup_init(gk_lookup *lookup, gk_workspace *workspace) {
    *lookup =
        (gk_lookup){workspace, .seed = gk_system_random(), .spread.budget = &workspace->budget};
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
    gk_pager_repay(&lookup->workspace->pager, lookup->borrowed + lookup->borrowed_for_indexes);
    lookup->borrowed = lookup->borrowed_for_indexes = 0;
    gk_buf_release(&lookup->spread);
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

static size_t tombstones_of(const gk_lookup *lookup, size_t key_space) {
    return lookup->schema->key_space_count + lookup->schema->index_count + key_space;
}

gk_status gk_lookup_add_tombstones(gk_lookup *lookup, size_t key_space, const gk_tombstone *all,
                                   size_t count, gk_sink *hashes, gk_buf *space, gk_error *error) {
    size_t number = tombstones_of(lookup, key_space);
    space->size = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t origin[GK_ORIGIN_SIZE];
        start_entry(space, INDEXED | number, all[i].key);
        gk_buf_add_sized(space, gk_bytes_between(origin, gk_origin_store(origin, all[i].origin)));
    }
    return count ? add_to_heap(lookup, number, space, hashes, error) : GK_OK;
}

/* Returns the mask for the low bits of a word, which hold its offset. Words are in order of their
 * other bits only. */
static uint64_t offset_mask(const gk_lookup *lookup) {
    return ((uint64_t)1 << gk_bit_width(lookup->heap_size)) - 1;
}

static uint64_t line_count(const gk_lookup *lookup) {
    return 2 * lookup->hash_count / HASHES_IN_TWO_LINES + 1;
}

/* Returns the first position that a hash may have, which starts a line. It rises with the hash. */
static inline size_t home_of(uint64_t hash, uint64_t lines) {
    __extension__ typedef unsigned __int128 wide;
    return (size_t)((wide)hash * lines >> 64) * LINE_WORDS;
}

static gk_status list_hashes(void *context, unsigned worker, const gk_record_group *group,
                             gk_buf *output, gk_error *error) {
    uint64_t mask = offset_mask(context);
    (void)worker;
    uint8_t *at = gk_buf_extend(output, group->count * sizeof mask);
    for (size_t i = 0; at && i < group->count; i++) {
        const uint8_t *record = group->records[i].data;
        gk_store64(at + 8 * i,
                   (gk_load64_big(record) & ~mask) | gk_load_number(record + 8, ID_SIZE));
    }
    return gk_buf_check(output, error);
}

/* Appends words to the file of hashes, each at its home or just behind the word before, and then
 * gaps up to the position `end`. */
static gk_status spread_hashes(gk_lookup *lookup, gk_bytes sorted, uint64_t end, gk_error *error) {
    uint64_t mask = offset_mask(lookup);
    uint64_t lines = line_count(lookup);
    uint64_t first = lookup->hash_positions;
    uint64_t next = first;
    for (size_t at = 0; at < sorted.size; at += 8)
        next = gk_max(next, home_of(gk_load64(sorted.data + at) & ~mask, lines)) + 1;
    lookup->hash_positions = gk_max(next, end);
    uint64_t *words = gk_buf_array(&lookup->spread, lookup->hash_positions - first, sizeof *words);
    if (!words) return gk_fail_memory(error, lookup->spread.budget);
    memset(words, 0xFF, lookup->spread.size);
    next = first;
    for (size_t at = 0; at < sorted.size; at += 8) {
        uint64_t word = gk_load64(sorted.data + at);
        next = gk_max(next, home_of(word & ~mask, lines));
        words[next++ - first] = word;
    }
    return gk_temp_file_write(&lookup->files[GK_HASH_FILE], gk_buf_bytes(&lookup->spread),
                              first * sizeof *words, error);
}

static gk_status write_hashes(void *context, gk_bytes sorted, gk_error *error) {
    return spread_hashes(context, sorted, 0, error);
}

/* Every home exists, and a line of gaps ends every search. */
static gk_status sort_hashes(gk_lookup *lookup, gk_sorter *hashes, gk_error *error) {
    gk_scan_options options = {.consume = list_hashes, lookup, write_hashes, lookup};
    gk_status status = gk_sorted_scan(hashes, &options, error);
    uint64_t end =
        gk_max(lookup->hash_positions + 1, line_count(lookup) * LINE_WORDS + 1) + LINE_WORDS;
    if (!status) status = spread_hashes(lookup, (gk_bytes){0}, end, error);
    gk_buf_release(&lookup->spread);
    return status;
}

typedef struct {
    const gk_temp_file *file;
    uint8_t *copy;
    size_t size;
} copy_job;

static gk_status copy_part(void *context, const gk_task *task) {
    const copy_job *job = context;
    size_t start = task->number * COPY_STEP;
    return gk_temp_file_read(job->file, job->copy + start, gk_min(job->size - start, COPY_STEP),
                             start, task->error);
}

static gk_status read_into_memory(gk_lookup *lookup, gk_lookup_file file, size_t size,
                                  gk_error *error) {
    copy_job job = {&lookup->files[file],
                    gk_huge_alloc(&lookup->workspace->budget, size + GK_SLACK), size};
    if (!job.copy) return gk_fail_memory(error, &lookup->workspace->budget);
    lookup->maps[file] = (gk_bytes){job.copy, size};
    gk_status status = gk_temp_file_pad(job.file, size, error);
    return status ? status
                  : gk_parallel_for(lookup->workspace->tuning.workers,
                                    (size + COPY_STEP - 1) / COPY_STEP, copy_part, &job, error);
}

/* A file is mapped in small pages, so nearly every search of a large one also misses the TLB. A
 * copy gets huge pages, and is made if the pager can spare the memory. */
static gk_status map_files(gk_lookup *lookup, gk_error *error) {
    uint64_t sizes[GK_LOOKUP_FILES] = {[GK_HASH_FILE] = lookup->hash_positions * sizeof(uint64_t),
                                       [GK_HEAP_FILE] = lookup->heap_size};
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

static const uint64_t *words_in(const gk_lookup *lookup, gk_lookup_file file) {
    return (const uint64_t *)(const void *)lookup->maps[file].data;
}

static bool build_index(gk_lookup *lookup, const gk_key_space *space, gk_radix_index *index) {
    double share = (double)space->count / (double)(lookup->schema->vertices + 1);
    gk_radix_options options = {(size_t)(share * (double)(lookup->workspace->tuning.directory +
                                                          lookup->borrowed_for_indexes)),
                                lookup->workspace->tuning.portable};
    return gk_radix_index_build(index, words_in(lookup, GK_WORD_FILE) + space->first, space->count,
                                options, &lookup->workspace->budget);
}

static gk_status index_space(void *context, const gk_task *task) {
    gk_lookup *lookup = context;
    const gk_key_space *space = &lookup->schema->key_spaces[task->number];
    return !gk_key_is_word(space) || build_index(lookup, space, &lookup->indexes[task->number])
               ? GK_OK
               : gk_fail_memory(task->error, &lookup->workspace->budget);
}

gk_status gk_lookup_seal(gk_lookup *lookup, gk_sorter *hashes, gk_error *error) {
    size_t spaces = lookup->schema->key_space_count;
    gk_status status = sort_hashes(lookup, hashes, error);
    if (!status) status = map_files(lookup, error);
    if (status) return status;
    size_t wanted = lookup->maps[GK_WORD_FILE].size / sizeof(uint64_t) * GK_RADIX_BYTES_PER_WORD;
    wanted -= gk_min(wanted, lookup->workspace->tuning.directory);
    if (wanted && gk_pager_lend(&lookup->workspace->pager, wanted))
        lookup->borrowed_for_indexes = wanted;
    lookup->indexes = gk_alloc(&lookup->workspace->budget, spaces, sizeof *lookup->indexes);
    if (!lookup->indexes) return gk_fail_memory(error, &lookup->workspace->budget);
    lookup->index_count = spaces;
    return gk_parallel_for(lookup->workspace->tuning.workers, spaces, index_space, lookup, error);
}

void gk_lookup_visit(const gk_lookup *lookup, void (*visit)(void *context, gk_id id, gk_bytes key),
                     void *context) {
    const uint8_t *heap = lookup->maps[GK_HEAP_FILE].data;
    for (uint64_t at = 0; at < lookup->heap_size;) {
        gk_id id = gk_load_number(heap + at, ID_SIZE);
        gk_bytes key = gk_load_sized(heap + at + ID_SIZE);
        if (id & INDEXED)
            key = gk_load_sized(key.data + key.size);
        else
            visit(context, id, key);
        at = (uint64_t)(key.data + key.size - heap);
    }
}

/* Returns the first word that is not below a hash, searching from its home. Within a line the words
 * ascend, since gaps come last. */
GK_INLINE const uint64_t *search_from(const uint64_t *at, uint64_t hash) {
    while (__builtin_expect(at[LINE_WORDS - 1] < hash, 0))
        at += LINE_WORDS;
    at += (size_t)(at[3] < hash) * 4;
    at += (size_t)(at[1] < hash) * 2;
    return at + (at[0] < hash);
}

/* No offset is as great as the mask, so a gap has no hash. */
GK_INLINE bool has_hash(uint64_t word, uint64_t hash, uint64_t mask) {
    return word - hash < mask;
}

gk_matches gk_lookup_matches(const gk_lookup *lookup, size_t key_space, gk_bytes value) {
    uint64_t hash = hash_key(lookup, key_space, value) & ~offset_mask(lookup);
    const uint64_t *home = words_in(lookup, GK_HASH_FILE) + home_of(hash, line_count(lookup));
    return (gk_matches){lookup, key_space, value, hash, .word = search_from(home, hash)};
}

bool gk_matches_next_piece(gk_matches *matches) {
    uint64_t mask = offset_mask(matches->lookup);
    while (has_hash(*matches->word, matches->hash, mask)) {
        const uint8_t *entry = matches->lookup->maps[GK_HEAP_FILE].data + (*matches->word++ & mask);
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

gk_origin gk_lookup_tombstone(const gk_lookup *lookup, size_t key_space, gk_bytes key) {
    gk_matches found = gk_lookup_matches(lookup, tombstones_of(lookup, key_space), key);
    return gk_matches_next_piece(&found) ? gk_origin_load(found.ids) : (gk_origin){0};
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
GK_INLINE gk_id match_key(const uint8_t *heap, uint64_t mask, gk_id first, uint64_t count,
                          gk_bytes key, uint64_t hash, const uint64_t *word) {
    for (; has_hash(*word, hash, mask); word++) {
        const uint8_t *entry = heap + (*word & mask);
        gk_id id = gk_load_number(entry, ID_SIZE);
        if (gk_padded_equal(gk_load_sized(entry + ID_SIZE), key) && id - first < count) return id;
    }
    return GK_NO_VERTEX;
}

/* The searches are pipelined, so that their cache misses overlap. Each one fetches its home line of
 * hashes, now and then the next line, and then its entry in the heap. */
__attribute__((flatten)) static void find_by_hash(const gk_lookup *lookup, size_t key_space,
                                                  const gk_bytes *keys, size_t count,
                                                  gk_id *vertices) {
    gk_lookup own = {.seed = lookup->seed, .hash_mask = lookup->hash_mask & ~offset_mask(lookup)};
    const uint64_t *all = words_in(lookup, GK_HASH_FILE);
    const uint8_t *heap = lookup->maps[GK_HEAP_FILE].data;
    uint64_t mask = offset_mask(lookup);
    uint64_t lines = line_count(lookup);
    bool is_index = key_space >= lookup->schema->key_space_count;
    gk_key_space space = is_index ? (gk_key_space){0} : lookup->schema->key_spaces[key_space];
    uint64_t hashes[GK_BATCH_ROWS];
    const uint64_t *words[GK_BATCH_ROWS];
    for (size_t step = 0; step < count + 3 * AHEAD; step += BURST) {
        const uint8_t *entries[BURST];
        size_t first = step;
        for (size_t i = first; i < gk_min(first + BURST, count); i++)
            words[i] = all + home_of(hashes[i] = hash_key(&own, key_space, keys[i]), lines);
        for (size_t i = first; i < gk_min(first + BURST, count); i++)
            __builtin_prefetch(words[i]);
        first -= AHEAD;
        for (size_t i = first; i < gk_min(first + BURST, count); i++)
            __builtin_prefetch(words[i] +=
                               LINE_WORDS * (size_t)(words[i][LINE_WORDS - 1] < hashes[i]));
        first -= AHEAD;
        for (size_t i = first; i < gk_min(first + BURST, count); i++)
            entries[i - first] = heap + (*(words[i] = search_from(words[i], hashes[i])) & mask);
        for (size_t i = first; i < gk_min(first + BURST, count); i++) {
            __builtin_prefetch(entries[i - first]);
            __builtin_prefetch(entries[i - first] + ID_SIZE + keys[i].size);
        }
        first -= AHEAD;
        for (size_t i = first; i < gk_min(first + BURST, count); i++)
            vertices[i] = is_index ? only_match((gk_matches){lookup, key_space, keys[i], hashes[i],
                                                             .word = words[i]})
                                   : match_key(heap, mask, space.first, space.count, keys[i],
                                               hashes[i], words[i]);
    }
}

void gk_lookup_find(const gk_lookup *lookup, size_t key_space, gk_key_vector keys,
                    gk_selection selection, gk_id *vertices) {
    _Static_assert((int)GK_BATCH_ROWS <= (int)GK_RADIX_BATCH, "a batch is searched for at once");
    bool dense = gk_selection_is_dense(selection);
    if (selection.count == 0) return;
    if (key_space >= lookup->index_count || !lookup->indexes[key_space].words) {
        gk_bytes selected[GK_BATCH_ROWS];
        for (size_t i = 0; !dense && i < selection.count; i++)
            selected[i] = keys.bytes[selection.rows[i]];
        find_by_hash(lookup, key_space, dense ? keys.bytes : selected, selection.count, vertices);
        return;
    }
    uint64_t words[GK_BATCH_ROWS];
    dense &= keys.words != NULL;
    for (size_t i = 0; !dense && i < selection.count; i++)
        words[i] = gk_key_vector_word(keys, selection.rows[i]);
    gk_radix_index_find(&lookup->indexes[key_space], dense ? keys.words : words, selection.count,
                        lookup->schema->key_spaces[key_space].first, vertices);
}
