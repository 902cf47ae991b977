#include "builder/edges/merge_in.h"

#include "builder/edges/record.h"
#include "builder/edges/triples.h"
#include "builder/merge/units.h"
#include "store/scan/scan.h"

enum { RANGE_BLOCKS = 2 };

/* The edges of one chunk of the base. */
typedef struct {
    gk_chunk chunk;
    gk_edge_list list;
    gk_edge_span all;
} edge_chunk;

static gk_edge_triple edge_at(const edge_chunk *read, size_t index) {
    gk_edge_triple edge;
    gk_edge_list_triples(&read->list, index, 1, read->all.types, &edge);
    return edge;
}

static const gk_table *table_of(const gk_builder *builder) {
    return &builder->base.store->tables[GK_TABLE_IN];
}

static gk_status decode(const gk_builder *builder, edge_chunk *read, gk_error *error) {
    const gk_schema *schema = &builder->base.store->catalog.schema;
    gk_status status = gk_adjacency_decode(&read->chunk, schema, &read->list, error);
    read->all =
        (gk_edge_span){&read->list, 0, status ? 0 : read->list.count, schema->edge_type_count};
    return status;
}

/* A range has what comes after the first edge of its first block, and after all that are parallel
 * to that, since those may have begun in an earlier block. */
typedef struct {
    gk_edge_triple first; /* that edge, as the base has it */
    gk_edge_triple place; /* the least of the new edges that the range may have */
} range_start;

static gk_status find_start(const gk_builder *builder, size_t block, range_start *start,
                            gk_error *error) {
    edge_chunk read;
    bool lasts;
    bool is_end = block == table_of(builder)->block_count;
    *start = is_end ? (range_start){GK_LAST_TRIPLE, GK_LAST_TRIPLE} : (range_start){0};
    if (block == 0 || is_end) return GK_OK;
    gk_status status = gk_table_seek_block(table_of(builder), block, &read.chunk, error);
    if (!status) status = decode(builder, &read, error);
    if (status) return status;
    start->first = edge_at(&read, 0);
    start->place = gk_triple_place(builder, start->first, &lasts);
    if (lasts) start->place = gk_triple_after(start->place);
    return GK_OK;
}

typedef struct {
    const gk_edge_layout *layout;
    gk_edge_triple bound;
} edge_bound;

static bool is_below(const void *context, const gk_record *record) {
    const edge_bound *below = context;
    return gk_triple_precedes(gk_edge_of_record(below->layout, record), below->bound);
}

typedef struct {
    const gk_edge_layout *layout;
    gk_bytes changes;
    gk_edge_triple next; /* the edge of the first of those, or GK_LAST_TRIPLE */
    bool removes;
    uint64_t count; /* of the edges that have been written */
    gk_triple_encoder encoder;
} edge_stream;

static void take_change(edge_stream *stream) {
    stream->next = GK_LAST_TRIPLE;
    if (!stream->changes.size) return;
    gk_record record = gk_changes_take(&stream->changes);
    stream->next = gk_edge_of_record(stream->layout, &record);
    stream->removes = record.value_size;
}

static void write_edges(edge_stream *stream, const gk_edge_triple *edges, size_t count) {
    gk_triples_encode(&stream->encoder, edges, count);
    stream->count += count;
}

/* Writes some of the base's edges, and applies the changes that do not come after them. */
static void merge_edges(edge_stream *stream, const gk_edge_triple *edges, size_t at, size_t end) {
    while (at < end) {
        size_t stop = gk_triples_search(edges, at, end, stream->next);
        write_edges(stream, edges + at, stop - at);
        if ((at = stop) == end) return;
        if (stream->removes)
            at += gk_triples_equal(edges[at], stream->next);
        else
            write_edges(stream, &stream->next, 1);
        take_change(stream);
    }
}

static gk_edge_triple place_after(const gk_edge_layout *layout, const uint8_t *change) {
    gk_record record = gk_change_at(change);
    return gk_triple_after(gk_edge_of_record(layout, &record));
}

/* Moves to the next chunk that must be decoded. If no id has changed, it copies those on the way
 * that end before both `high` and the next change. */
static gk_status pass_chunks(const gk_builder *builder, edge_stream *stream, gk_edge_triple high,
                             gk_chunk *chunk, gk_error *error) {
    const gk_schema *schema = &builder->base.store->catalog.schema;
    bool may_copy = builder->base.ids.is_identity && schema->format == GK_FORMAT && stream->count &&
                    schema->edge_type_count == builder->catalog.schema.edge_type_count;
    gk_id limit = gk_min(high.from, stream->next.from);
    gk_edge_chunk edges;
    gk_status status;
    while (!(status = gk_chunk_next(chunk, error)) && may_copy &&
           chunk->position / schema->edge_type_count < limit && gk_edge_chunk_open(&edges, chunk) &&
           gk_triples_copy(&stream->encoder, chunk, edges.edge_count))
        stream->count += edges.edge_count;
    return status;
}

static gk_status merge_range(const gk_builder *builder, const gk_unit *unit, edge_stream *stream,
                             gk_error *error) {
    range_start start;
    range_start next;
    edge_chunk read;
    gk_edge_triple edges[GK_CHUNK_EDGES];
    gk_status status = find_start(builder, unit->first, &start, error);
    if (!status) status = find_start(builder, unit->end, &next, error);
    if (status) return status;
    gk_edge_triple low = unit->after ? place_after(stream->layout, unit->after) : start.place;
    gk_edge_triple high = unit->up_to ? place_after(stream->layout, unit->up_to) : next.place;
    if (!gk_triple_precedes(low, high)) return GK_OK;
    status = gk_table_seek_block(table_of(builder), unit->first, &read.chunk, error);
    while (!status && !(status = decode(builder, &read, error))) {
        bool is_last = gk_triple_precedes(next.first, edge_at(&read, read.all.count - 1));
        size_t count = gk_triples_renumber(builder, read.all, edges, NULL, 0);
        size_t first = count && gk_triple_precedes(edges[0], low)
                           ? gk_triples_search(edges, 0, count, low)
                           : 0;
        size_t end = gk_triples_search(edges, first, count, high);
        merge_edges(stream, edges, first, end);
        status = is_last || end < count ? GK_DONE
                                        : pass_chunks(builder, stream, high, &read.chunk, error);
    }
    return status == GK_DONE ? GK_OK : status;
}

static gk_status write_unit(void *context, const gk_task *task, const gk_unit *unit,
                            gk_buf *output) {
    gk_builder *builder = context;
    edge_stream stream = {&builder->edge_layout, unit->changes,
                          .encoder = {builder, GK_TABLE_IN, .output = output}};
    take_change(&stream);
    gk_status status = merge_range(builder, unit, &stream, task->error);
    for (; !gk_triples_equal(stream.next, GK_LAST_TRIPLE); take_change(&stream))
        if (!stream.removes) write_edges(&stream, &stream.next, 1);
    if (!status) status = gk_triples_finish(&stream.encoder, task->error);
    return status ? status : gk_meter_add(&builder->workspace.meter, stream.count, 1, task->error);
}

gk_status gk_edges_merge_in(gk_builder *builder, gk_error *error) {
    size_t blocks = table_of(builder)->block_count;
    gk_merge merge;
    gk_status status = gk_merge_open(&merge, builder, GK_INCOMING, error);
    if (!status && blocks == 0) status = gk_fail_malformed(error, table_of(builder));
    for (size_t first = 0; !status && first < blocks; first += RANGE_BLOCKS) {
        size_t end = gk_min(first + RANGE_BLOCKS, blocks);
        range_start next;
        status = find_start(builder, end, &next, error);
        if (!status)
            gk_merge_add_range(&merge, first, end, is_below,
                               &(edge_bound){&builder->edge_layout, next.place});
    }
    if (!status)
        status = gk_merge_run(&merge, "merging incoming edges", write_unit, builder, error);
    gk_merge_release(&merge);
    return status;
}
