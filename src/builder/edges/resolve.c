/* A record in the spool has no key. Its value has this layout, with a length before each of the
 * last four parts:
 *
 *     origin   type   two key spaces   flags   two keys   identity   cells */
#include "builder/edges/resolve.h"

#include "base/parallel.h"
#include "builder/edges/link.h"
#include "builder/edges/record.h"
#include "builder/vertices/feed.h"

enum { BATCH_BYTES = 4096, SPOOL_HEADER = GK_ORIGIN_SIZE + 3 * GK_NUMBER + 1 };

/* An edge on its way in. Its key spaces, or indexes, have the registry's numbers. */
typedef struct {
    gk_edge_body body;
    uint16_t spaces[2];
    gk_bytes keys[2];
} named_edge;

/* Moves every batch one stage on. The oldest is then done, and is the next to fill. */
static gk_status advance(gk_worker *worker, gk_error *error) {
    unsigned newest = worker->filling + GK_LOOKUP_STAGES;
    for (unsigned stage = GK_LOOKUP_STAGES; stage-- > 0;)
        gk_lookup_find(&worker->builder->lookup,
                       &worker->batches[(newest - stage) % GK_LOOKUP_STAGES].ends, stage);
    worker->filling = (newest + 1) % GK_LOOKUP_STAGES;
    gk_edge_sink sink = gk_edge_sink_of(worker, GK_OUTGOING);
    gk_edge_batch *done = &worker->batches[worker->filling];
    gk_status status = GK_OK;
    for (size_t i = 0, count = done->ends.count / 2; !status && i < count; i++) {
        const gk_probe *ends = &done->ends.probes[2 * i];
        bool found = ends[0].vertex != GK_NO_VERTEX && ends[1].vertex != GK_NO_VERTEX;
        status = found ? gk_edge_add(sink, &done->bodies[i], ends[0].vertex, ends[1].vertex, error)
                       : gk_edge_link(worker, &done->bodies[i], &done->ends, 2 * i, error);
    }
    done->ends.count = 0;
    gk_buf_reset(&done->bytes, 16 * BATCH_BYTES);
    return status;
}

static gk_status flush(gk_worker *worker, gk_error *error) {
    gk_status status = GK_OK;
    for (unsigned stage = 0; !status && stage < GK_LOOKUP_STAGES; stage++)
        status = advance(worker, error);
    return status;
}

gk_status gk_edges_flush(gk_builder *builder, gk_error *error) {
    gk_status status = GK_OK;
    for (unsigned i = 0; !status && i < builder->workspace.tuning.workers; i++)
        status = flush(&builder->workers[i], error);
    return status;
}

gk_status gk_feed_free_buffers(gk_worker *worker, gk_error *error) {
    gk_status status = worker->builder->resolving ? flush(worker, error) : GK_OK;
    for (gk_sorter_id id = 0; !status && id < GK_SORTERS; id++)
        status = gk_sink_spill_large(&worker->sinks[id], error);
    gk_buf_reset(&worker->scratch, 0);
    gk_buf_reset(&worker->facts, 0);
    return status;
}

/* A batch's bytes may move only while it is empty. A very large edge waits for all others to leave,
 * so that there is at most one in the ring. */
static gk_status start_batch(gk_worker *worker, size_t size, gk_error *error) {
    gk_status status = size > GK_MIB ? flush(worker, error) : advance(worker, error);
    gk_buf *bytes = &worker->batches[worker->filling].bytes;
    if (!status) gk_buf_room(bytes, gk_max(size, BATCH_BYTES));
    return status ? status : gk_buf_check(bytes, error);
}

GK_INLINE uint8_t *keep(uint8_t *at, gk_bytes bytes, gk_bytes *copy) {
    copy->data = at;
    copy->size = bytes.size;
    return bytes.size ? gk_copy_padded(at, bytes) : at;
}

GK_INLINE size_t rank_of(const gk_builder *builder, const named_edge *edge, size_t end) {
    if (edge->body.matching[end] == GK_BY_KEY)
        return builder->registry.spaces.ranks[edge->spaces[end]];
    return builder->catalog.schema.key_space_count +
           builder->registry.index_ranks[edge->spaces[end]];
}

GK_INLINE gk_status resolve(gk_worker *worker, const named_edge *edge, gk_error *error) {
    size_t size =
        edge->keys[0].size + edge->keys[1].size + edge->body.identity.size + edge->body.cells.size;
    gk_edge_batch *batch = &worker->batches[worker->filling];
    if (batch->ends.count == GK_PROBE_BATCH || size >= batch->bytes.capacity - batch->bytes.size) {
        gk_status status = start_batch(worker, size, error);
        if (status) return status;
        batch = &worker->batches[worker->filling];
    }
    gk_probe *ends = &batch->ends.probes[batch->ends.count];
    gk_edge_body *body = &batch->bodies[batch->ends.count / 2];
    uint8_t *at = batch->bytes.data + batch->bytes.size;
    batch->ends.count += 2;
    batch->bytes.size += size;
    ends[0].key_space = rank_of(worker->builder, edge, 0);
    ends[1].key_space = rank_of(worker->builder, edge, 1);
    /* Copying member by member lets the compiler keep the edge in registers. */
    body->origin.row_id = edge->body.origin.row_id;
    body->origin.ordinal = edge->body.origin.ordinal;
    body->type = edge->body.type;
    body->unique = edge->body.unique;
    body->may_lack[0] = edge->body.may_lack[0];
    body->may_lack[1] = edge->body.may_lack[1];
    body->matching[0] = edge->body.matching[0];
    body->matching[1] = edge->body.matching[1];
    at = keep(keep(at, edge->keys[0], &ends[0].key), edge->keys[1], &ends[1].key);
    keep(keep(at, edge->body.identity, &body->identity), edge->body.cells, &body->cells);
    return GK_OK;
}

GK_INLINE size_t sized(gk_bytes bytes) {
    return gk_varint_size(bytes.size) + bytes.size;
}

GK_INLINE uint8_t *store_sized(uint8_t *at, gk_bytes bytes) {
    at = gk_store_varint(at, bytes.size);
    return bytes.size ? gk_copy_padded(at, bytes) : at;
}

GK_INLINE gk_status spool(gk_worker *worker, const named_edge *edge, gk_error *error) {
    const gk_edge_body *body = &edge->body;
    size_t size = SPOOL_HEADER + sized(edge->keys[0]) + sized(edge->keys[1]) +
                  sized(body->identity) + sized(body->cells);
    uint8_t *at = gk_sink_add(&worker->sinks[GK_SPOOL], 0, 0, size, error);
    if (!at) return error->status;
    at = gk_origin_store(at, body->origin);
    gk_store16(at, body->type);
    gk_store16(at + 2, edge->spaces[0]);
    gk_store16(at + 4, edge->spaces[1]);
    at[6] = (uint8_t)(body->may_lack[0] | body->may_lack[1] << 1 | body->unique << 2 |
                      (body->matching[0] * GK_MATCHINGS + body->matching[1]) << 3);
    at = store_sized(store_sized(at + 7, edge->keys[0]), edge->keys[1]);
    store_sized(store_sized(at, body->identity), body->cells);
    return GK_OK;
}

GK_INLINE gk_bytes load_next(gk_bytes before) {
    return gk_load_sized(before.data + before.size);
}

static gk_status unspool(gk_worker *worker, const uint8_t *record, gk_error *error) {
    const uint8_t *at = record + GK_ORIGIN_SIZE;
    named_edge edge = {
        {gk_origin_load(record), gk_load16(at), at[6] & 4, .may_lack = {at[6] & 1, at[6] & 2},
         .matching = {(uint8_t)((at[6] >> 3) / GK_MATCHINGS), (at[6] >> 3) % GK_MATCHINGS}},
        {gk_load16(at + 2), gk_load16(at + 4)},
        {gk_load_sized(at + 7)}};
    edge.keys[1] = load_next(edge.keys[0]);
    edge.body.identity = load_next(edge.keys[1]);
    edge.body.cells = load_next(edge.body.identity);
    return resolve(worker, &edge, error);
}

static bool identifies(const gk_type_entry *type, uint16_t name) {
    for (size_t i = 0; i < type->type.identity_count; i++)
        if (type->identity[i] == name) return true;
    return false;
}

/* Gives a unique edge its identity, in `space`, and takes a hidden one out of its cells. */
static gk_status make_identity(gk_buf *space, const gk_type_entry *type, gk_bytes *identity,
                               gk_bytes *cells, gk_error *error) {
    space->size = 0;
    gk_buf_room(space, 0);
    gk_edge_add_identity(space, type, *cells);
    size_t size = space->size;
    for (gk_bytes rest = *cells; type->hidden_identity && rest.size;) {
        gk_cell cell = gk_cell_next(&rest);
        if (!identifies(type, cell.name)) gk_cell_add(space, cell);
    }
    if (space->failed) return gk_fail_memory(error, space->budget);
    *identity = (gk_bytes){space->data, size};
    if (type->hidden_identity) *cells = gk_bytes_after(gk_buf_bytes(space), size);
    return GK_OK;
}

GK_INLINE uint16_t number_of(const gk_end *end) {
    return end->matching == GK_BY_KEY ? end->space->number : end->index->number;
}

gk_status gk_feed_edge(gk_worker *worker, const gk_type_entry *type, gk_origin origin,
                       const gk_end ends[static 2], gk_bytes cells, gk_error *error) {
    bool unique = type->type.unique;
    gk_bytes parts[2] = {{0}, cells}; /* kept outside the edge, which then stays in registers */
    if ((ends[0].missing == GK_MISSING_CREATE &&
         gk_feed_implied_vertex(worker, ends[0].space, ends[0].key, error)) ||
        (ends[1].missing == GK_MISSING_CREATE &&
         gk_feed_implied_vertex(worker, ends[1].space, ends[1].key, error)) ||
        (unique && make_identity(&worker->scratch, type, &parts[0], &parts[1], error)))
        return error->status;
    named_edge edge = {
        {origin,
         type->number,
         unique,
         {ends[0].missing == GK_MISSING_SKIP, ends[1].missing == GK_MISSING_SKIP},
         {(uint8_t)ends[0].matching, (uint8_t)ends[1].matching},
         {parts[0].data, parts[0].size},
         {parts[1].data, parts[1].size}},
        {number_of(&ends[0]), number_of(&ends[1])},
        {{ends[0].key.data, ends[0].key.size}, {ends[1].key.data, ends[1].key.size}}};
    worker->edges.read++;
    return worker->builder->resolving ? resolve(worker, &edge, error) : spool(worker, &edge, error);
}

static gk_status resolve_page(void *context, const gk_task *task) {
    gk_builder *builder = context;
    gk_worker *worker = &builder->workers[task->worker];
    const gk_bucket *spooled = GK_ITEMS(gk_bucket, &builder->sorters[GK_SPOOL].buckets);
    const gk_page *page = &GK_ITEMS(gk_page, &spooled->pages)[task->number];
    uint8_t *data;
    gk_buf_reset(&worker->scratch, GK_MIB);
    gk_status status =
        gk_pager_load(&builder->workspace.pager, page, &worker->scratch, &data, task->error);
    for (const uint8_t *at = data; !status && at < data + page->size;) {
        gk_record record;
        at = gk_record_load(at, &record);
        status = unspool(worker, record.data, task->error);
    }
    gk_pager_drop(&builder->workspace.pager, page, 1);
    return status ? status : gk_meter_add(&builder->workspace.meter, page->count, 1, task->error);
}

gk_status gk_edges_start_resolving(gk_builder *builder, gk_error *error) {
    gk_sorter *spool = &builder->sorters[GK_SPOOL];
    size_t pages = GK_LENGTH(gk_page, &GK_ITEMS(gk_bucket, &spool->buckets)->pages);
    builder->resolving = true;
    builder->id_size = gk_number_size(builder->catalog.schema.vertices);
    while (gk_edge_buckets(builder) > builder->workspace.tuning.buckets)
        builder->id_shift++;
    gk_status status = gk_sinks_open(builder, GK_OUTGOING, gk_edge_buckets(builder), error);
    if (!status && pages)
        status = gk_meter_start(&builder->workspace.meter, "linking edges", pages, error);
    if (!status)
        status = gk_parallel_for(gk_workspace_threads(&builder->workspace), pages, resolve_page,
                                 builder, error);
    gk_sorter_release(spool);
    return status;
}
