#include "store/catalog/statistics.h"

#include "base/hash.h"
#include "store/encoding/packed.h"

/* This inlines the hash functions, most of whose work is then done at compile time. */
#define FLAT __attribute__((flatten))

/* Elements are hashed this many at a time, so that their sums stay in the first-level cache. */
enum { TILE_ROWS = 1024 };

/* The values of a column that belong to some consecutive rows. */
typedef struct {
    size_t start;
    size_t end;
} index_range;

static index_range values_of(const gk_group_column *column, size_t first_row, size_t count) {
    return (index_range){gk_group_rank(column, first_row),
                         gk_group_rank(column, first_row + count)};
}

/* Adds the hash of each value to the sum of its row. This is compiled once for each kind of value.
 */
GK_INLINE void hash_values(const gk_group_column *column, gk_type_code code, index_range range,
                           uint64_t seed, size_t first_row, uint64_t *restrict sums) {
    for (size_t i = range.start; i < range.end; i++) {
        uint8_t word[8];
        gk_bytes payload = {word, 0};
        if (gk_type_code_is_word(code))
            payload.size = gk_min(gk_payload_store_word(word, code, column->values.words[i]), 8);
        else if (code != GK_LABEL)
            payload = column->values.payloads[i];
        sums[gk_group_row(column, i) - first_row] += gk_hash(payload, seed);
    }
}

/* Does the same for whole numbers whose payloads are all `size` bytes long. */
GK_INLINE void hash_numbers(const gk_group_column *column, size_t size, index_range range,
                            uint64_t seed, size_t first_row, uint64_t *restrict sums) {
    for (size_t i = range.start; i < range.end; i++) {
        uint8_t payload[8];
        gk_payload_store_word(payload, GK_INT, column->values.words[i]);
        sums[gk_group_row(column, i) - first_row] += gk_hash((gk_bytes){payload, size}, seed);
    }
}

/* Returns the size that the payloads of some whole numbers all have, or 0. It is common for dates,
 * years and ids to have one, and the hash of a fixed size takes half the time. */
static size_t common_size(const gk_group_column *column, index_range range) {
    uint8_t payload[8];
    gk_packed_range values =
        gk_packed_range_of(column->values.words + range.start, range.end - range.start);
    size_t size = gk_payload_store_word(payload, GK_INT, (uint64_t)values.least);
    bool same =
        values.least > 0 && size == gk_payload_store_word(payload, GK_INT, (uint64_t)values.most);
    return same ? size : 0;
}

/* Gives each of some rows the sum of the hashes of its cells. */
FLAT static void hash_cells(const gk_catalog *catalog, gk_dictionary_id properties,
                            const gk_column_group *group, size_t first_row, size_t count,
                            uint64_t *restrict sums) {
    memset(sums, 0, count * sizeof *sums);
    for (size_t i = 0; group && i < group->column_count; i++) {
        const gk_group_column *column = &group->columns[i];
        gk_type_code code = column->values.code;
        const gk_dictionary *names =
            &catalog->dictionaries[code == GK_LABEL ? GK_LABELS : properties];
        uint64_t seed = names->hashes[column->name] + code;
        index_range range = values_of(column, first_row, count);
        size_t size = gk_type_code_is_integral(code) ? common_size(column, range) : 0;
        if (size == 1)
            hash_numbers(column, 1, range, seed, first_row, sums);
        else if (size == 2)
            hash_numbers(column, 2, range, seed, first_row, sums);
        else if (size == 4)
            hash_numbers(column, 4, range, seed, first_row, sums);
        else if (code == GK_LABEL)
            hash_values(column, GK_LABEL, range, seed, first_row, sums);
        else if (code == GK_FLOAT)
            hash_values(column, GK_FLOAT, range, seed, first_row, sums);
        else if (gk_type_code_is_integral(code))
            hash_values(column, GK_INT, range, seed, first_row, sums);
        else
            hash_values(column, GK_STRING, range, seed, first_row, sums);
    }
}

static inline void add_element(uint64_t sum[2], const uint64_t *words, size_t count) {
    XXH128_hash_t hash = XXH3_128bits(words, count * sizeof *words);
    sum[0] += hash.low64;
    sum[1] += hash.high64;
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
                                     const gk_bytes *keys, const gk_column_group *group) {
    const gk_catalog *catalog = statistics->catalog;
    uint64_t seed = key_seed(keys ? &catalog->spaces[space]
                                  : &(gk_key_space){.name = catalog->spaces[space].name});
    uint64_t shared = shared_labels_hash(&catalog->spaces[space]);
    uint64_t sum[2] = {statistics->sum[0], statistics->sum[1]};
    uint64_t cells[TILE_ROWS];
    for (size_t done = 0; done < group->row_count; done += TILE_ROWS) {
        size_t count = gk_min(group->row_count - done, TILE_ROWS);
        hash_cells(catalog, GK_VERTEX_PROPERTIES, group, done, count, cells);
        for (size_t i = 0; i < count; i++) {
            gk_bytes key = keys ? keys[done + i] : (gk_bytes){0};
            uint64_t words[] = {first + done + i, gk_hash(key, seed), shared + cells[i]};
            add_element(sum, words, GK_COUNT(words));
        }
    }
    memcpy(statistics->sum, sum, sizeof sum);
    for (size_t i = 0; i < group->column_count; i++) {
        const gk_group_column *column = &group->columns[i];
        gk_u64_map_add(&statistics->counters,
                       gk_count_key(GK_COUNT_VERTEX_CELL, space, column->name, column->values.code),
                       column->values.count);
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
                       gk_count_key(GK_COUNT_CONNECTION, links[start].type,
                                    (uint64_t)(from - schema->key_spaces),
                                    (uint64_t)(to - schema->key_spaces)),
                       end - start);
    }
}

/* Counts the values of a column by edge type. Most columns belong to one type, and so make one run.
 */
static void count_edge_cells(gk_statistics *statistics, const gk_edge_triple *links, size_t count,
                             const gk_group_column *column, size_t first_row) {
    index_range range = values_of(column, first_row, count);
    bool one_type = statistics->catalog->schema.edge_type_count == 1;
    for (size_t start = range.start, end; start < range.end; start = end) {
        size_t type = links[gk_group_row(column, start) - first_row].type;
        end = one_type ? range.end : start + 1;
        while (end < range.end && links[gk_group_row(column, end) - first_row].type == type)
            end++;
        gk_u64_map_add(&statistics->counters,
                       gk_count_key(GK_COUNT_EDGE_CELL, type, column->name, column->values.code),
                       end - start);
    }
}

FLAT void gk_statistics_add_edges(gk_statistics *statistics, const gk_edge_triple *links,
                                  size_t count, const gk_column_group *group, size_t first_row) {
    const uint64_t *types = statistics->catalog->dictionaries[GK_EDGE_TYPES].hashes;
    uint64_t sum[2] = {statistics->sum[0], statistics->sum[1]};
    uint64_t cells[TILE_ROWS];
    for (size_t done = 0; done < count; done += TILE_ROWS) {
        size_t size = gk_min(count - done, TILE_ROWS);
        hash_cells(statistics->catalog, GK_EDGE_PROPERTIES, group, first_row + done, size, cells);
        for (size_t i = 0; i < size; i++) {
            const gk_edge_triple *link = &links[done + i];
            uint64_t words[] = {link->from, link->to, types[link->type], cells[i]};
            add_element(sum, words, GK_COUNT(words));
        }
    }
    memcpy(statistics->sum, sum, sizeof sum);
    for (size_t i = 0; group && i < group->column_count; i++)
        count_edge_cells(statistics, links, count, &group->columns[i], first_row);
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
