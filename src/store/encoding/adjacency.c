#include "store/encoding/adjacency.h"

#include "base/system.h"
#include "store/container/chunk_buffer.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* Packed numbers are the quickest to read, so the other forms must earn their place. A bitmap must
 * halve the size, and gaps must save one part in this many. */
enum { LEAST_GAP_SAVING = 16 };

/* The most bits in a bitmap that is written. The best width gives no more than two buckets for each
 * edge and run, so the high bits never come to this. */
enum { MOST_FLAGS = 6 * GK_CHUNK_EDGES };

typedef uint16_t position_list[GK_CHUNK_EDGES + GK_BITMAP_SPARE];

static void add_ascending(gk_buf *out, const uint64_t *values, size_t count) {
    uint64_t span = values[count - 1] - values[0];
    if (span >= count * gk_bit_width(span) / 2 || span >= MOST_FLAGS || count < 8) {
        gk_packed_add_low_bits(out, values, count, values[0], gk_packed_width(span));
        return;
    }
    uint8_t flags[MOST_FLAGS + 8];
    memset(flags, 0, span + 8);
    for (size_t i = 0; i < count; i++)
        flags[values[i] - values[0]] = 1;
    gk_buf_add_varint(out, gk_zigzag((int64_t)values[0]));
    gk_buf_add_byte(out, GK_BITMAP_WIDTH);
    gk_buf_add_varint(out, span + 1);
    gk_bitmap_add(out, flags, span + 1);
}

#ifdef __x86_64__

GK_AVX2 static inline unsigned four_continue(const uint64_t *slots) {
    __m256i equal = _mm256_cmpeq_epi64(_mm256_loadu_si256((const __m256i *)slots),
                                       _mm256_loadu_si256((const __m256i *)(slots + 1)));
    return (unsigned)_mm256_movemask_pd(_mm256_castsi256_pd(equal));
}

/* Marks eight edges at a time, and returns how many it did. */
GK_AVX2 static size_t mark_last_edges_avx2(const gk_edge_list *edges, uint8_t *bits) {
    size_t i = 0;
    for (size_t count = edges->count; i + 8 < count; i += 8)
        bits[i / 8] =
            (uint8_t) ~(four_continue(edges->slots + i) | four_continue(edges->slots + i + 4) << 4);
    return i;
}

#endif

/* Lists the slots and the ends of the runs, and returns their number. */
static size_t list_runs(const gk_edge_list *edges, uint64_t *slots, uint64_t *ends) {
    uint8_t bits[GK_CHUNK_EDGES / 8 + 8] = {0}; /* set for each edge that another slot follows */
    position_list last_edges;
    size_t count = edges->count;
    size_t i = 0;
#ifdef __x86_64__
    if (gk_system_has_avx2()) i = mark_last_edges_avx2(edges, bits);
#endif
    for (unsigned byte = 0; i + 1 < count; i++) {
        byte = (i % 8 ? byte : 0) | (unsigned)(edges->slots[i] != edges->slots[i + 1]) << i % 8;
        bits[i / 8] = (uint8_t)byte;
    }
    size_t last = gk_bitmap_list((gk_bitmap){bits, count - 1}, 0, count, last_edges);
    last_edges[last] = (uint16_t)(count - 1);
    for (size_t run = 0; run <= last; run++) {
        slots[run] = edges->slots[last_edges[run]];
        ends[run] = last_edges[run] + 1U;
    }
    return last + 1;
}

static uint64_t size_with_gaps(size_t count, size_t runs, uint64_t span, unsigned width) {
    return count * (width + 1) + runs * ((span >> width) + 1);
}

/* Returns how many low bits of each neighbour to pack, which is all of them if gaps do not pay. */
static unsigned choose_width(size_t count, size_t runs, uint64_t span) {
    unsigned whole = gk_packed_width(span);
    unsigned width = whole;
    while (width > 0 && width < 64 &&
           size_with_gaps(count, runs, span, width - 1) <= size_with_gaps(count, runs, span, width))
        width--;
    size_t limit = count * whole - count * whole / LEAST_GAP_SAVING;
    return width < whole && size_with_gaps(count, runs, span, width) <= limit ? width : whole;
}

static void add_high_bits(gk_buf *out, const gk_edge_list *edges, const uint64_t *ends, size_t runs,
                          size_t buckets, uint64_t base, unsigned width) {
    uint8_t flags[MOST_FLAGS + 8];
    uint16_t passed[GK_CHUNK_EDGES] = {0}; /* the buckets of the run that ends before each edge */
    size_t count = edges->count;
    memset(flags, 0, count + runs * buckets + 8);
    for (size_t run = 0; run + 1 < runs; run++)
        passed[ends[run]] = (uint16_t)buckets;
    size_t earlier = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        earlier += passed[i];
        flags[i + earlier + ((edges->neighbours[i] - base) >> width)] = 1;
    }
    gk_bitmap_add(out, flags, count + runs * buckets);
}

void gk_adjacency_encode(gk_buf *chunks, gk_table_id table, const gk_edge_list *edges) {
    uint64_t slots[GK_CHUNK_EDGES];
    uint64_t ends[GK_CHUNK_EDGES];
    size_t runs = list_runs(edges, slots, ends);
    gk_packed_range range = gk_packed_range_of(edges->neighbours, edges->count);
    uint64_t base = (uint64_t)range.least;
    uint64_t span = (uint64_t)range.most - base;
    unsigned width = choose_width(edges->count, runs, span);
    size_t buckets = width < gk_packed_width(span) ? (span >> width) + 1 : 0;
    size_t mark = gk_chunk_buffer_begin(chunks);
    gk_buf_add(chunks, (uint8_t[]){GK_TAGGED, GK_EDGES_WITH_GAPS}, 2);
    gk_buf_add_varint(chunks, edges->count);
    gk_buf_add_varint(chunks, runs);
    if (table == GK_TABLE_OUT) gk_buf_add_varint(chunks, edges->first_id);
    gk_buf_add_varint(chunks, buckets);
    add_ascending(chunks, slots, runs);
    add_ascending(chunks, ends, runs);
    if (buckets) add_high_bits(chunks, edges, ends, runs, buckets, base, width);
    gk_packed_add_low_bits(chunks, edges->neighbours, edges->count, base, width);
    gk_chunk_buffer_end(chunks, mark, table, slots[runs - 1]);
}

GK_INLINE void take_ascending(gk_cursor *cursor, size_t count, gk_ascending *numbers) {
    uint64_t base = (uint64_t)gk_unzigzag(gk_take_varint(cursor));
    unsigned width = gk_take_byte(cursor);
    if (width == GK_BITMAP_WIDTH)
        *numbers = (gk_ascending){{.base = base}, gk_bitmap_take(cursor, gk_take_varint(cursor))};
    else
        *numbers = (gk_ascending){.packed = gk_packed_take_bits(cursor, count, base, width)};
}

bool gk_edge_chunk_open(gk_edge_chunk *edges, const gk_chunk *chunk) {
    gk_cursor cursor = {.rest = chunk->bytes};
    bool has_id = chunk->table->id == GK_TABLE_OUT;
    unsigned tag = gk_take_tag(&cursor);
    edges->edge_count = gk_take_varint(&cursor);
    edges->run_count = gk_take_varint(&cursor);
    edges->first_id = tag && has_id ? gk_take_varint(&cursor) : 0;
    edges->buckets = tag ? gk_take_varint(&cursor) : 0;
    edges->last_slot = chunk->position;
    if (tag > GK_EDGES_WITH_GAPS || edges->edge_count > GK_CHUNK_EDGES ||
        edges->run_count - 1 >= edges->edge_count || edges->buckets > GK_BITMAP_MAX)
        return false;
    take_ascending(&cursor, edges->run_count, &edges->slots);
    take_ascending(&cursor, edges->run_count, &edges->ends);
    edges->high = gk_bitmap_take(
        &cursor, edges->buckets ? edges->edge_count + edges->run_count * edges->buckets : 0);
    edges->low = gk_packed_take(&cursor, edges->edge_count);
    if (!tag && has_id) edges->first_id = gk_take_varint(&cursor);
    return !cursor.failed && (!edges->buckets || edges->low.width < 64);
}

/* Returns the number at `index`, given that none from there on is below `floor`. */
static inline uint64_t next_number(const gk_ascending *numbers, size_t index, uint64_t floor) {
    uint64_t base = numbers->packed.base;
    if (!numbers->bitmap.bits) return gk_packed_at(&numbers->packed, index);
    size_t at = gk_bitmap_next(numbers->bitmap, floor > base ? floor - base : 0);
    return at < numbers->bitmap.size ? base + at : UINT64_MAX;
}

/* Moves to the run at `index`, which starts at the edge `start` and has at least the slot given. */
static inline bool enter_run(const gk_edge_chunk *edges, gk_run *run, size_t index, size_t start,
                             uint64_t least_slot) {
    uint64_t slot = next_number(&edges->slots, index, least_slot);
    size_t end = next_number(&edges->ends, index, start + 1);
    bool valid =
        slot >= least_slot && start < end &&
        (index + 1 == edges->run_count ? slot == edges->last_slot && end == edges->edge_count
                                       : slot < edges->last_slot && end < edges->edge_count);
    if (valid) *run = (gk_run){index, slot, start, start, end, 0};
    return valid;
}

bool gk_run_first(const gk_edge_chunk *edges, gk_run *run) {
    return enter_run(edges, run, 0, 0, 0);
}

bool gk_run_next(const gk_edge_chunk *edges, gk_run *run) {
    return enter_run(edges, run, run->index + 1, run->end, run->slot + 1);
}

/* Returns the index of the first run whose slot is at least `slot`, which is above this run's. */
static size_t find_run(const gk_edge_chunk *edges, const gk_run *run, uint64_t slot) {
    const gk_ascending *slots = &edges->slots;
    size_t next = run->index + 1;
    if (slots->bitmap.bits)
        return run->index + gk_bitmap_rank(slots->bitmap, run->slot - slots->packed.base,
                                           gk_min(slot - slots->packed.base, slots->bitmap.size));
    if (gk_packed_at(&slots->packed, next) >= slot) return next;
    return gk_packed_search(&slots->packed, next, edges->run_count, slot);
}

/* Returns the index of the first edge of a later run. */
static size_t find_start(const gk_edge_chunk *edges, const gk_run *run, size_t index) {
    const gk_ascending *ends = &edges->ends;
    if (index == run->index + 1) return run->end;
    if (!ends->bitmap.bits) return gk_packed_at(&ends->packed, index - 1);
    return ends->packed.base + gk_bitmap_select(ends->bitmap, true, run->end - ends->packed.base,
                                                index - 1 - run->index);
}

bool gk_run_seek(const gk_edge_chunk *edges, gk_run *run, uint64_t slot) {
    if (slot <= run->slot) {
        run->at = run->start;
        run->bucket = 0;
        return true;
    }
    size_t index = find_run(edges, run, slot);
    return index > run->index && index < edges->run_count &&
           enter_run(edges, run, index, find_start(edges, run, index), slot);
}

/* Moves to the start of a later bucket. */
static void enter_bucket(const gk_edge_chunk *edges, gk_run *run, size_t bucket) {
    size_t bit = gk_run_bit(edges, run);
    size_t skipped = bucket - run->bucket - 1;
    size_t passed = gk_bitmap_select(edges->high, false, bit, skipped) - bit - skipped;
    run->at += gk_min(passed, run->end - run->at);
    run->bucket = bucket;
}

static size_t bucket_of(const gk_edge_chunk *edges, gk_id neighbour) {
    if (!edges->buckets || neighbour < edges->low.base) return 0;
    return gk_min((neighbour - edges->low.base) >> edges->low.width, edges->buckets - 1);
}

void gk_run_approach(const gk_edge_chunk *edges, gk_run *run, gk_id neighbour) {
    size_t bucket = bucket_of(edges, neighbour);
    if (bucket > run->bucket) enter_bucket(edges, run, bucket);
}

void gk_run_search(const gk_edge_chunk *edges, gk_run *run, gk_id neighbour) {
    size_t end = run->end;
    if (edges->buckets) {
        size_t bucket = bucket_of(edges, neighbour);
        if (bucket < run->bucket) return;
        gk_run_approach(edges, run, neighbour);
        gk_run after = *run;
        enter_bucket(edges, &after, bucket + 1);
        end = after.at;
        neighbour -= bucket << edges->low.width;
    }
    run->at = gk_packed_search(&edges->low, run->at, end, neighbour);
}

void gk_run_skip(const gk_edge_chunk *edges, gk_run *run, size_t count) {
    if (edges->buckets && count) {
        size_t bit = gk_run_bit(edges, run);
        size_t last = gk_bitmap_select(edges->high, true, bit, count - 1);
        run->bucket += gk_max(last - bit, count - 1) - (count - 1);
    }
    run->at += count;
}

bool gk_run_read(const gk_edge_chunk *edges, gk_run *run, size_t count, gk_id *neighbours) {
    position_list positions;
    size_t bit = gk_run_bit(edges, run);
    gk_packed_unpack(&edges->low, run->at, count, neighbours);
    run->at += count;
    if (!edges->buckets) return true;
    if (gk_bitmap_list(edges->high, bit, count, positions) < count) return false;
    size_t origin = bit - run->bucket;
    unsigned width = edges->low.width;
    for (size_t i = 0; i < count; i++)
        neighbours[i] += (positions[i] - origin - i) << width;
    run->bucket = positions[count - 1] - origin - (count - 1);
    return run->bucket < edges->buckets;
}

static bool list_ascending(const gk_ascending *numbers, size_t count, uint64_t *values) {
    if (numbers->bitmap.bits) {
        position_list positions;
        uint64_t base = numbers->packed.base;
        if (gk_bitmap_list(numbers->bitmap, 0, count, positions) < count) return false;
        for (size_t i = 0; i < count; i++)
            values[i] = base + positions[i];
        return values[count - 1] >= base;
    }
    bool ascends = true;
    gk_packed_unpack(&numbers->packed, 0, count, values);
    for (size_t i = 1; i < count; i++)
        ascends &= values[i - 1] < values[i];
    return ascends;
}

/* Decodes the whole chunk. No branch depends on where runs end: an edge that starts a run is
 * marked, and the sum of the marks so far is the index of an edge's run. */
static bool decode(const gk_edge_chunk *edges, gk_edge_list *list) {
    uint64_t slots[GK_CHUNK_EDGES];
    uint64_t ends[GK_CHUNK_EDGES];
    uint8_t starts_run[GK_CHUNK_EDGES] = {0};
    size_t count = edges->edge_count;
    size_t last = edges->run_count - 1;
    if (!list_ascending(&edges->slots, last + 1, slots) ||
        !list_ascending(&edges->ends, last + 1, ends) || slots[last] != edges->last_slot ||
        ends[last] != count || ends[0] - 1 >= count)
        return false;
    for (size_t run = 0; run < last; run++)
        starts_run[ends[run]] = 1;
    gk_packed_unpack(&edges->low, 0, count, list->neighbours);
    size_t buckets = edges->buckets;
    if (!buckets) {
#pragma GCC unroll 4
        for (size_t i = 0, run = 0; i < count; i++)
            list->slots[i] = slots[run += starts_run[i]];
        return true;
    }
    position_list positions;
    unsigned width = edges->low.width;
    if (gk_bitmap_list(edges->high, 0, count, positions) < count) return false;
#pragma GCC unroll 4
    for (size_t i = 0, run = 0; i < count; i++) {
        list->slots[i] = slots[run += starts_run[i]];
        size_t bucket = positions[i] - i - run * buckets;
        if (bucket >= buckets) return false;
        list->neighbours[i] += bucket << width;
    }
    return true;
}

gk_status gk_adjacency_decode(const gk_chunk *chunk, const gk_schema *schema, gk_edge_list *edges,
                              gk_error *error) {
    gk_edge_chunk opened;
    if (!gk_edge_chunk_open(&opened, chunk) || !decode(&opened, edges))
        return gk_fail_malformed(error, chunk->table);
    edges->count = opened.edge_count;
    edges->first_id = opened.first_id;
    bool valid = chunk->position < gk_adjacency_slot_count(schema) &&
                 gk_packed_all_below(edges->neighbours, edges->count, schema->vertices) &&
                 edges->count <= schema->edges && edges->first_id <= schema->edges - edges->count;
    return valid ? GK_OK : gk_fail_malformed(error, chunk->table);
}

static bool starts_at_or_before(const void *id, const gk_chunk *chunk) {
    gk_edge_chunk edges;
    return gk_edge_chunk_open(&edges, chunk) && edges.first_id <= *(const gk_id *)id;
}

gk_status gk_adjacency_seek(const gk_table *table, gk_id id, gk_chunk *chunk, gk_error *error) {
    gk_chunk_search search = {0, UINT64_MAX, .test = starts_at_or_before, &id};
    return gk_table_search(table, &search, chunk, error);
}
