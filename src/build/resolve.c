/* Edges from keys to ids. They are gathered into batches, so that the searches overlap, and a batch
 * that comes before the lookup is ready waits in the spool. In a batch an edge is
 *
 *     mention   type   two key spaces   flags   two keys   identity, if unique   cells
 *
 * with a length before each of the last four. */
#include "base/crew.h"
#include "build/edges.h"
#include "build/feed.h"
#include "build/problem.h"

enum {
    BATCH_SIZE = 4000,
    HEADER = GK_MENTION_SIZE + 3 * GK_NUMBER + 1,
    SKIP_FROM = 1, /* flags: that end may be missing */
    SKIP_TO = 2,
    UNIQUE = 4,
};

typedef struct {
    const uint8_t *header;
    gk_bytes identity;
    gk_bytes cells;
} waiting_edge;

static gk_status reject(gk_worker *worker, const waiting_edge *edge, const gk_probe *ends,
                        gk_error *error) {
    gk_mention mention = gk_mention_load(edge->header);
    bool rejected = false;
    for (size_t i = 0; i < 2; i++) {
        if (ends[i].vertex != GK_NO_VERTEX || edge->header[HEADER - 1] & SKIP_FROM << i) continue;
        gk_status status = gk_problem_add_dangling(worker, mention, i, &ends[i], error);
        if (status) return status;
        rejected = true;
    }
    *(rejected ? &worker->edges.rejected : &worker->edges.skipped) += 1;
    if (!rejected) gk_tally_add(&worker->skipped_edges, gk_place_file(mention.place), 1);
    return GK_OK;
}

static inline gk_status accept(gk_worker *worker, const waiting_edge *edge, const gk_probe *ends,
                               gk_error *error) {
    bool unique = edge->header[HEADER - 1] & UNIQUE;
    uint8_t *at = gk_edge_record(worker, GK_OUTGOING, ends[0].vertex,
                                 gk_load16(edge->header + GK_MENTION_SIZE), ends[1].vertex,
                                 edge->identity.size,
                                 (unique ? GK_MENTION_SIZE : 0) + edge->cells.size, error);
    if (!at) return error->status;
    if (unique) at = mempcpy(gk_copy_padded(at, edge->identity), edge->header, GK_MENTION_SIZE);
    if (edge->cells.size) gk_copy_padded(at, edge->cells);
    return GK_OK;
}

static inline const uint8_t *load_edge(const uint8_t *at, const uint16_t *ranks, waiting_edge *edge,
                                       gk_probe *ends) {
    edge->header = at;
    at += HEADER;
    for (size_t i = 0; i < 2; i++) {
        ends[i].key_space = ranks[gk_load16(edge->header + GK_MENTION_SIZE + GK_NUMBER * (1 + i))];
        ends[i].key = gk_load_sized(at);
        at = ends[i].key.data + ends[i].key.size;
    }
    edge->identity = edge->header[HEADER - 1] & UNIQUE ? gk_load_sized(at) : (gk_bytes){at, 0};
    edge->cells = gk_load_sized(edge->identity.data + edge->identity.size);
    return edge->cells.data + edge->cells.size;
}

static gk_status resolve(gk_worker *worker, gk_bytes batch, gk_error *error) {
    const gk_builder *builder = worker->builder;
    waiting_edge edges[GK_PROBES / 2];
    gk_probe probes[GK_PROBES];
    gk_status status = GK_OK;
    for (const uint8_t *at = batch.data, *end = at + batch.size; !status && at < end;) {
        size_t count = 0;
        for (; at < end && count < GK_COUNT(edges); count++)
            at = load_edge(at, builder->registry.spaces.ranks, &edges[count], &probes[2 * count]);
        gk_lookup_find(&builder->lookup, probes, 2 * count);
        for (size_t i = 0; !status && i < count; i++) {
            const gk_probe *ends = &probes[2 * i];
            bool found = ends[0].vertex != GK_NO_VERTEX && ends[1].vertex != GK_NO_VERTEX;
            status = found ? accept(worker, &edges[i], ends, error)
                           : reject(worker, &edges[i], ends, error);
        }
    }
    return status;
}

static gk_status spool(gk_worker *worker, gk_bytes batch, gk_error *error) {
    uint8_t *at = gk_sink_add(&worker->sinks[GK_SPOOL], 0, 0, batch.size, error);
    if (at) memcpy(at, batch.data, batch.size);
    return at ? GK_OK : error->status;
}

static gk_status flush(gk_worker *worker, gk_error *error) {
    gk_bytes batch = gk_buf_bytes(&worker->batch);
    if (batch.size == 0) return GK_OK;
    gk_status status =
        worker->builder->resolving ? resolve(worker, batch, error) : spool(worker, batch, error);
    gk_buf_reset(&worker->batch, GK_MIB);
    return status;
}

gk_status gk_edges_flush(gk_builder *builder, gk_error *error) {
    gk_status status = GK_OK;
    for (unsigned i = 0; !status && i < builder->tuning.workers; i++)
        status = flush(&builder->workers[i], error);
    return status;
}

/* A vertex with no mention: it merges into any other with its key, and else stands for itself. */
static gk_status create(gk_worker *worker, const gk_end *end, gk_error *error) {
    uint8_t *at = gk_sink_add(&worker->sinks[GK_VERTICES], 0, GK_NUMBER + end->key.size, 0, error);
    if (at) gk_copy_padded(gk_store_number(at, end->space->number, GK_NUMBER), end->key);
    return at ? GK_OK : error->status;
}

static gk_bytes identity_of(gk_buf *identity, const gk_type_entry *type, gk_bytes cells) {
    identity->size = 0;
    gk_buf_room(identity, 0);
    for (size_t i = 0; i < type->type.identity_count; i++) {
        gk_cell cell;
        if (!gk_cells_find(cells, type->identity[i], &cell)) cell = (gk_cell){0};
        gk_buf_add_byte(identity, cell.code);
        gk_buf_add_sized(identity, cell.payload);
    }
    return gk_buf_bytes(identity);
}

static inline uint8_t *store_sized(uint8_t *at, gk_bytes bytes) {
    return gk_copy_padded(gk_store_varint(at, bytes.size), bytes);
}

static inline uint8_t *store_header(uint8_t *at, const gk_type_entry *type, gk_mention mention,
                                    const gk_end *ends) {
    at = gk_mention_store(at, mention);
    gk_store16(at, type->number);
    gk_store16(at + 2, ends[0].space->number);
    gk_store16(at + 4, ends[1].space->number);
    at[6] = (uint8_t)((ends[0].missing == GK_MISSING_SKIP ? SKIP_FROM : 0) |
                      (ends[1].missing == GK_MISSING_SKIP ? SKIP_TO : 0) |
                      (type->type.unique ? UNIQUE : 0));
    return at + 7;
}

gk_status gk_feed_edge(gk_worker *worker, const gk_type_entry *type, gk_mention mention,
                       const gk_end ends[static 2], gk_bytes cells, gk_error *error) {
    for (size_t i = 0; i < 2; i++)
        if (ends[i].missing == GK_MISSING_CREATE && create(worker, &ends[i], error))
            return error->status;
    gk_bytes identity =
        type->type.unique ? identity_of(&worker->scratch, type, cells) : (gk_bytes){0};
    uint8_t *at = gk_buf_room(&worker->batch, HEADER + 4 * GK_VARINT_MAX + ends[0].key.size +
                                                  ends[1].key.size + identity.size + cells.size);
    if (!at || worker->scratch.failed) return gk_fail_memory(error, worker->batch.budget);
    at = store_sized(store_sized(store_header(at, type, mention, ends), ends[0].key), ends[1].key);
    if (type->type.unique) at = store_sized(at, identity);
    gk_buf_end_at(&worker->batch, store_sized(at, cells));
    worker->edges.read++;
    return worker->batch.size >= BATCH_SIZE ? flush(worker, error) : GK_OK;
}

static gk_status resolve_page(void *context, const gk_task *task) {
    gk_builder *builder = context;
    gk_worker *worker = &builder->workers[task->worker];
    const gk_bucket *spool = GK_ITEMS(gk_bucket, &builder->sorters[GK_SPOOL].buckets);
    const gk_page *page = &GK_ITEMS(gk_page, &spool->pages)[task->number];
    uint8_t *data;
    gk_status status = gk_pager_load(&builder->pager, page, &worker->batch, &data, task->error);
    for (const uint8_t *at = data; !status && at < data + page->size;) {
        gk_record batch;
        at = gk_record_load(at, &batch);
        status = resolve(worker, gk_record_value(&batch), task->error);
    }
    gk_buf_reset(&worker->batch, GK_MIB);
    gk_pager_drop(&builder->pager, page, 1);
    return status ? status : gk_meter_add(&builder->meter, 0, 1, task->error);
}

gk_status gk_edges_start_resolving(gk_builder *builder, gk_error *error) {
    gk_sorter *spool = &builder->sorters[GK_SPOOL];
    size_t pages = GK_LENGTH(gk_page, &GK_ITEMS(gk_bucket, &spool->buckets)->pages);
    builder->resolving = true;
    builder->id_size = gk_number_size(builder->catalog.schema.vertices);
    while (gk_edge_buckets(builder) > builder->tuning.buckets)
        builder->id_shift++;
    gk_status status = gk_sinks_open(builder, GK_OUTGOING, gk_edge_buckets(builder), error);
    if (!status && pages) status = gk_meter_start(&builder->meter, "linking edges", pages, error);
    if (!status) status = gk_crew_run(builder->tuning.workers, pages, resolve_page, builder, error);
    gk_sorter_release(spool);
    return status;
}
