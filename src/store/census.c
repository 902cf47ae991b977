#include "store/census.h"

#include "base/hash.h"

static inline uint64_t tally_key(gk_count_kind kind, uint64_t a, uint64_t b, uint64_t c) {
    return (uint64_t)kind << 48 | a << 32 | b << 16 | c;
}

static inline uint64_t cell_hash(const gk_dictionary *names, gk_cell cell) {
    return gk_hash(cell.payload, names->hashes[cell.name] + cell.code);
}

static inline void add_element(gk_census *census, const uint64_t *words, size_t count) {
    XXH128_hash_t hash = XXH3_128bits(words, count * sizeof *words);
    census->sum[0] += hash.low64;
    census->sum[1] += hash.high64;
}

static uint64_t key_seed(const gk_key_space *space) {
    uint64_t seed = gk_hash(gk_bytes_of(space->name), 0);
    for (size_t i = 0; i < space->key_count; i++)
        seed = gk_hash(gk_bytes_of(space->key[i].name), seed + space->key[i].type);
    return seed;
}

/* A label that the key space gives counts just as one that the vertex has for itself. */
static uint64_t shared_labels_hash(const gk_key_space *space) {
    uint64_t sum = 0;
    for (size_t i = 0; i < space->label_count; i++)
        sum += gk_hash((gk_bytes){0}, gk_hash(gk_bytes_of(space->labels[i]), 0) + GK_LABEL);
    return sum;
}

void gk_census_vertices(gk_census *census, size_t space, gk_id first, const gk_bytes *keys,
                        const gk_bytes *cells, size_t count) {
    const gk_catalog *catalog = census->catalog;
    uint64_t seed = key_seed(&catalog->spaces[space]);
    uint64_t shared = shared_labels_hash(&catalog->spaces[space]);
    for (size_t i = 0; i < count; i++) {
        uint64_t words[] = {first + i, gk_hash(keys[i], seed), shared};
        for (gk_bytes rest = cells[i]; rest.size;) {
            gk_cell cell = gk_cell_next(&rest);
            gk_dictionary_id names = cell.code == GK_LABEL ? GK_LABELS : GK_VERTEX_PROPERTIES;
            words[2] += cell_hash(&catalog->dictionaries[names], cell);
            gk_tally_count(&census->tally,
                           tally_key(GK_COUNT_VERTEX_CELL, space, cell.name, cell.code));
        }
        add_element(census, words, GK_COUNT(words));
    }
}

static inline uint64_t space_of_end(gk_census *census, size_t end, gk_id vertex) {
    const gk_key_space *space = census->ends[end];
    if (!space || vertex - space->first >= space->count)
        space = census->ends[end] = gk_schema_key_space_of(&census->catalog->schema, vertex);
    return (uint64_t)(space - census->catalog->spaces);
}

void gk_census_edge(gk_census *census, gk_id from, size_t type, gk_id to, gk_bytes cells) {
    const gk_dictionary *dictionaries = census->catalog->dictionaries;
    uint64_t words[] = {from, to, dictionaries[GK_EDGE_TYPES].hashes[type], 0};
    while (cells.size) {
        gk_cell cell = gk_cell_next(&cells);
        words[3] += cell_hash(&dictionaries[GK_EDGE_PROPERTIES], cell);
        gk_tally_count(&census->tally, tally_key(GK_COUNT_EDGE_CELL, type, cell.name, cell.code));
    }
    add_element(census, words, GK_COUNT(words));
    gk_tally_count(&census->tally,
                   tally_key(GK_COUNT_CONNECTION, type, space_of_end(census, 0, from),
                             space_of_end(census, 1, to)));
}

void gk_census_merge(gk_census *census, const gk_census *other) {
    census->sum[0] += other->sum[0];
    census->sum[1] += other->sum[1];
    gk_tally_merge(&census->tally, &other->tally);
}

void gk_census_release(gk_census *census) {
    gk_tally_release(&census->tally);
}
