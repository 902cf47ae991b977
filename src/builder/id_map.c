#include "builder/id_map.h"

enum { MIXED = 1, UNSEEN = 3, MIXED_SHARE = 8 };

gk_status gk_id_map_open(gk_id_map *map, const gk_workspace *workspace, uint64_t count, gk_id most,
                         gk_error *error) {
    map->count = count;
    map->size = gk_new_id(most, true) <= UINT32_MAX ? sizeof(uint32_t) : sizeof(uint64_t);
    map->range_bits = gk_bit_width(count / GK_ID_RANGES);
    for (size_t i = 0; i < GK_ID_RANGES; i++)
        atomic_init(&map->shifts[i], UNSEEN);
    return gk_temp_file_open(&map->file, workspace->temp_dir, error);
}

void gk_id_map_release(gk_id_map *map) {
    gk_unmap(&map->entries);
    gk_temp_file_close(&map->file);
}

static void note_shift(atomic_uint_least64_t *range, uint64_t shift) {
    uint64_t known = UNSEEN;
    if (shift & 1 || !(atomic_compare_exchange_strong(range, &known, shift) || known == shift))
        atomic_store(range, MIXED);
}

gk_status gk_id_map_write(gk_id_map *map, gk_id first, const uint64_t *entries, size_t count,
                          gk_id shift, gk_buf *scratch, gk_error *error) {
    size_t size = map->size;
    uint8_t *at = gk_buf_array(scratch, count, size);
    if (!at) return gk_fail_memory(error, scratch->budget);
    for (size_t i = 0; i < count;) {
        size_t range = (first + i) >> map->range_bits;
        uint64_t usual = entries[i] - gk_new_id(i, false);
        uint64_t differences = 0;
        for (size_t end = gk_min(count, ((range + 1) << map->range_bits) - first); i < end; i++) {
            differences |= (entries[i] - gk_new_id(i, false)) ^ usual;
            gk_store64(at + i * size, entries[i] + gk_new_id(shift, false));
        }
        note_shift(&map->shifts[range],
                   differences ? MIXED : usual + gk_new_id(shift - first, false));
    }
    return gk_temp_file_write(&map->file, gk_buf_bytes(scratch), first * size, error);
}

gk_status gk_id_map_seal(gk_id_map *map, gk_error *error) {
    size_t mixed = 0;
    map->is_identity = true;
    for (size_t i = 0; i < GK_ID_RANGES; i++) {
        mixed += map->shifts[i] == MIXED;
        map->is_identity &= map->shifts[i] == 0 || map->shifts[i] == UNSEEN;
    }
    map->is_sparse = mixed * MIXED_SHARE <= map->count >> map->range_bits;
    gk_status status = gk_temp_file_map(&map->file, map->count * map->size, &map->entries, error);
    gk_temp_file_close(&map->file);
    return status;
}

/* A copy of what a lookup needs, which no store to an edge can alias. `size` is 0 for a sparse map.
 */
typedef struct {
    const gk_id_map *map;
    const uint8_t *entries;
    unsigned range_bits;
    size_t size;
} finder;

GK_INLINE uint64_t find(finder in, gk_id old) {
    if (in.size == sizeof(uint32_t)) return gk_load32(in.entries + old * in.size);
    if (in.size) return gk_load64(in.entries + old * in.size);
    uint64_t shift =
        atomic_load_explicit(&in.map->shifts[old >> in.range_bits], memory_order_relaxed);
    return __builtin_expect(shift == MIXED, 0) ? gk_id_map_get(in.map, old)
                                               : gk_new_id(old, false) + shift;
}

/* This is compiled once for each way to find an id, and for one type or several. The neighbours lie
 * all over the file. They are fetched first, in a loop with so little else that many misses
 * overlap. */
GK_INLINE size_t renumber(const gk_id_map *map, size_t size, gk_edge_span old, size_t types,
                          gk_edge_triple *edges, uint32_t *rows, size_t row) {
    finder in = {map, map->entries.data, map->range_bits, size};
    const uint64_t *slots = old.list->slots + old.first;
    const uint64_t *neighbours = old.list->neighbours + old.first;
    gk_edge_triple *next = edges;
    size_t fetched = size ? old.count : 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < fetched; i++)
        __builtin_prefetch(in.entries + neighbours[i] * size);
#pragma GCC unroll 4
    for (size_t i = 0; i < old.count; i++) {
        uint64_t from = find(in, slots[i] / types);
        uint64_t to = find(in, neighbours[i]);
        if (__builtin_expect(((from | to) & 1) != 0, 0)) continue;
        *next++ = (gk_edge_triple){from >> 1, slots[i] % types, to >> 1};
        if (rows) *rows++ = (uint32_t)(row + i);
    }
    return (size_t)(next - edges);
}

GK_INLINE size_t renumber_by(const gk_id_map *map, size_t size, gk_edge_span old,
                             gk_edge_triple *edges, uint32_t *rows, size_t row) {
    if (old.types > 1) return renumber(map, size, old, old.types, edges, rows, row);
    return rows ? renumber(map, size, old, 1, edges, rows, row)
                : renumber(map, size, old, 1, edges, NULL, 0);
}

size_t gk_id_map_renumber(const gk_id_map *map, gk_edge_span old, gk_edge_triple *edges,
                          uint32_t *rows, size_t row) {
    if (map->is_sparse) return renumber_by(map, 0, old, edges, rows, row);
    if (map->size == sizeof(uint32_t))
        return renumber_by(map, sizeof(uint32_t), old, edges, rows, row);
    return renumber(map, sizeof(uint64_t), old, old.types, edges, rows, row);
}
