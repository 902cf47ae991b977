#include "store/catalog/statistics.h"

#include "base/hash.h"

/* This inlines the hash functions, most of whose work is then done at compile time. */
#define FLAT __attribute__((flatten))

static inline uint64_t count_key(gk_count_kind kind, uint64_t a, uint64_t b, uint64_t c) {
    return (uint64_t)kind << 48 | a << 32 | b << 16 | c;
}

static inline uint64_t cell_hash(const gk_dictionary *names, gk_cell cell) {
    return gk_hash(cell.payload, names->hashes[cell.name] + cell.code);
}

static inline void add_element(gk_statistics *statistics, const uint64_t *words, size_t count) {
    XXH128_hash_t hash = XXH3_128bits(words, count * sizeof *words);
    statistics->sum[0] += hash.low64;
    statistics->sum[1] += hash.high64;
}

static uint64_t key_seed(const gk_key_space *space) {
    uint64_t seed = gk_hash(gk_bytes_of(space->name), space->hidden_key);
    for (size_t i = 0; i < space->key_count; i++)
        seed = gk_hash(gk_bytes_of(space->hidden_key ? "" : space->key[i].name),
                       seed + space->key[i].type);
    return seed;
}

/* Hashes the labels that a key space gives all its vertices. Each counts just as it would if the
 * vertex had it as a cell. */
static uint64_t shared_labels_hash(const gk_key_space *space) {
    uint64_t sum = 0;
    for (size_t i = 0; i < space->label_count; i++)
        sum += gk_hash((gk_bytes){0}, gk_hash(gk_bytes_of(space->labels[i]), 0) + GK_LABEL);
    return sum;
}

FLAT void gk_statistics_add_vertices(gk_statistics *statistics, size_t space, gk_id first,
                                     const gk_bytes *keys, const gk_bytes *cells, size_t count) {
    const gk_catalog *catalog = statistics->catalog;
    uint64_t seed = key_seed(&catalog->spaces[space]);
    uint64_t shared = shared_labels_hash(&catalog->spaces[space]);
    for (size_t i = 0; i < count; i++) {
        uint64_t words[] = {first + i, gk_hash(keys[i], seed), shared};
        for (gk_bytes rest = cells[i]; rest.size;) {
            gk_cell cell = gk_cell_next(&rest);
            gk_dictionary_id names = cell.code == GK_LABEL ? GK_LABELS : GK_VERTEX_PROPERTIES;
            words[2] += cell_hash(&catalog->dictionaries[names], cell);
            gk_u64_map_increment(&statistics->counters,
                                 count_key(GK_COUNT_VERTEX_CELL, space, cell.name, cell.code));
        }
        add_element(statistics, words, GK_COUNT(words));
    }
}

static inline bool holds(const gk_key_space *space, gk_id vertex) {
    return vertex - space->first < space->count;
}

/* Counts edges by type and key spaces. Neighbouring edges mostly share those, and are counted
 * together. */
static void count_connections(gk_statistics *statistics, const gk_edge_triple *links,
                              size_t count) {
    const gk_schema *schema = &statistics->catalog->schema;
    for (size_t start = 0, end = 1; start < count; start = end++) {
        const gk_key_space *from = gk_schema_key_space_of(schema, links[start].from);
        const gk_key_space *to = gk_schema_key_space_of(schema, links[start].to);
        while (end < count && links[end].type == links[start].type &&
               holds(from, links[end].from) && holds(to, links[end].to))
            end++;
        gk_u64_map_add(&statistics->counters,
                       count_key(GK_COUNT_CONNECTION, links[start].type,
                                 (uint64_t)(from - schema->key_spaces),
                                 (uint64_t)(to - schema->key_spaces)),
                       end - start);
    }
}

FLAT void gk_statistics_add_edges(gk_statistics *statistics, const gk_edge_triple *links,
                                  const gk_bytes *cells, size_t count) {
    const gk_dictionary *dictionaries = statistics->catalog->dictionaries;
    for (size_t i = 0; i < count; i++) {
        size_t type = links[i].type;
        uint64_t words[] = {links[i].from, links[i].to, dictionaries[GK_EDGE_TYPES].hashes[type],
                            0};
        for (gk_bytes rest = cells[i]; rest.size;) {
            gk_cell cell = gk_cell_next(&rest);
            words[3] += cell_hash(&dictionaries[GK_EDGE_PROPERTIES], cell);
            gk_u64_map_increment(&statistics->counters,
                                 count_key(GK_COUNT_EDGE_CELL, type, cell.name, cell.code));
        }
        add_element(statistics, words, GK_COUNT(words));
    }
    count_connections(statistics, links, count);
}

void gk_statistics_merge(gk_statistics *statistics, const gk_statistics *other) {
    statistics->sum[0] += other->sum[0];
    statistics->sum[1] += other->sum[1];
    gk_u64_map_merge(&statistics->counters, &other->counters);
}

void gk_statistics_release(gk_statistics *statistics) {
    gk_u64_map_release(&statistics->counters);
}
