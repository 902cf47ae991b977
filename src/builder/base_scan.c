#include "builder/base_scan.h"

#include <inttypes.h>

#include "base/parallel.h"
#include "base/text.h"
#include "builder/bases.h"
#include "builder/edges/record.h"
#include "builder/vertices/feed.h"
#include "store/scan/scan.h"

enum { TASK_ROWS = 64 * 1024 };

/* What one task works with. */
typedef struct {
    gk_base *base;
    gk_worker *worker;
    gk_scan scan;
    gk_buf bytes;
    gk_error *error;
} scan_task;

/* Takes one batch from `first` on, and gives its size. */
typedef gk_status (*batch_function)(scan_task *own, gk_id first, gk_id end, size_t *count);

typedef struct {
    gk_builder *builder;
    gk_base *base;
    uint64_t total; /* of the vertices or edges that are being read */
    batch_function take;
} base_job;

/* Gives the next vertices, with stand-ins for their keys if they have none. */
static gk_status read_vertices(scan_task *own, gk_id first, gk_id end, unsigned parts,
                               gk_vertex_batch *batch) {
    gk_status status = gk_scan_vertices(&own->scan, first, end, parts, batch, own->error);
    if (status || batch->space->key_count) return status;
    batch->keys = gk_base_stand_ins(own->base, first, batch->count, &own->scan.arena);
    return batch->keys ? GK_OK : gk_fail_memory(own->error, own->scan.arena.budget);
}

static const gk_space_entry *entry_of(const gk_base *base, const gk_key_space *space) {
    return base->spaces[space - base->store->catalog.schema.key_spaces];
}

static gk_status feed_vertices(scan_task *own, gk_id first, gk_id end, size_t *count) {
    const gk_base *base = own->base;
    gk_row_id row_ids[GK_BATCH_ROWS];
    gk_vertex_batch batch;
    gk_status status = read_vertices(own, first, end, GK_SCAN_ALL, &batch);
    if (status) return status;
    const gk_bytes *cells =
        gk_base_add_shared_labels(base, batch.space, &batch.columns, &own->scan.arena)
            ? gk_column_group_rows(&batch.columns, base->numbers[GK_VERTEX_PROPERTIES],
                                   base->numbers[GK_LABELS], &own->scan.arena)
            : NULL;
    if (!cells) return gk_fail_memory(own->error, own->scan.arena.budget);
    for (size_t i = 0; i < GK_BATCH_ROWS; i++)
        row_ids[i] = GK_BASE_ROW;
    for (size_t done = 0; !status && done < batch.count; done += GK_BATCH_ROWS) {
        gk_elements vertices = {gk_select_all(gk_min(batch.count - done, GK_BATCH_ROWS)), row_ids,
                                .ordinal = base->origin.ordinal, .cells = cells + done};
        status = gk_feed_vertices(own->worker, entry_of(base, batch.space),
                                  (gk_key_vector){NULL, batch.keys + done}, &vertices, own->error);
    }
    *count = batch.count;
    return status;
}

static gk_status renumber_vertices(scan_task *own, gk_id first, gk_id end, size_t *count) {
    const gk_builder *builder = own->worker->builder;
    gk_id ids[GK_BATCH_ROWS];
    gk_vertex_batch batch;
    gk_status status =
        read_vertices(own, first, gk_min(end, first + GK_BATCH_ROWS), GK_SCAN_KEYS, &batch);
    if (status) return status;
    const gk_space_entry *entry = entry_of(own->base, batch.space);
    size_t space = builder->registry.spaces.ranks[entry->number];
    gk_lookup_find(&builder->lookup, space, (gk_key_vector){NULL, batch.keys},
                   gk_select_all(batch.count), ids);
    for (size_t i = 0; i < batch.count; i++) {
        bool deleted = entry->last_deletion &&
                       gk_lookup_tombstone(&builder->lookup, space, batch.keys[i]).row_id;
        if (!deleted && ids[i] == GK_NO_VERTEX)
            return gk_fail_damaged(own->error, own->base->store->path, "a key is malformed");
        ids[i] = gk_new_id(deleted ? 0 : ids[i], deleted);
    }
    *count = batch.count;
    return gk_id_map_write(&own->base->ids, first, ids, batch.count, 0, &own->bytes, own->error);
}

static gk_type_entry *type_of(const gk_builder *builder, const gk_base *base, size_t type) {
    return gk_name_table_entry(&builder->registry.tables[GK_EDGE_TYPES],
                               base->numbers[GK_EDGE_TYPES][type]);
}

static gk_status feed_edge(scan_task *own, gk_id id, gk_edge_triple link, gk_bytes cells) {
    const gk_type_entry *type = type_of(own->worker->builder, own->base, link.type);
    gk_edge_body edge = {own->base->origin, type, .cells = cells};
    own->bytes.size = 0;
    uint8_t *room = gk_buf_room(&own->bytes, GK_STAND_IN_SIZE);
    if (!type->hidden_identity) gk_edge_add_identity(&own->bytes, type, cells);
    if (own->bytes.failed) return gk_fail_memory(own->error, own->bytes.budget);
    edge.identity =
        type->hidden_identity ? gk_base_stand_in(own->base, id, room) : gk_buf_bytes(&own->bytes);
    return gk_edge_add(own->worker, &edge, link.from, link.to, own->error);
}

/* Gives the next edges that keep their ends, with the new ones, and the row of each. */
static gk_status read_edges(scan_task *own, gk_id first, gk_id end, unsigned parts,
                            gk_edge_batch *batch, uint32_t **rows) {
    gk_status status = gk_scan_edges(&own->scan, first, end, parts, batch, own->error);
    if (status) return status;
    end = first + batch->count;
    gk_edge_triple *edges = gk_arena_take(&own->scan.arena, batch->count, sizeof *edges);
    *rows = gk_arena_take(&own->scan.arena, batch->count, sizeof **rows);
    if (!edges || !*rows) return gk_fail_memory(own->error, own->scan.arena.budget);
    batch->edges = edges;
    batch->count = 0;
    for (gk_edge_span span;
         first < end && !(status = gk_scan_edge_span(&own->scan, first, end, &span, own->error));
         first += span.count)
        batch->count += gk_id_map_renumber(&own->base->ids, span, edges + batch->count,
                                           *rows + batch->count, first - batch->first);
    return status;
}

static gk_status feed_edges(scan_task *own, gk_id first, gk_id end, size_t *count) {
    gk_edge_batch batch;
    uint32_t *rows;
    gk_status status = read_edges(own, first, end, GK_SCAN_COLUMNS, &batch, &rows);
    if (status) return status;
    const gk_bytes *cells = gk_column_group_rows(
        &batch.columns, own->base->numbers[GK_EDGE_PROPERTIES], NULL, &own->scan.arena);
    if (!cells) return gk_fail_memory(own->error, own->scan.arena.budget);
    for (size_t i = 0; !status && i < batch.count; i++)
        status = feed_edge(own, first + rows[i], batch.edges[i], cells[rows[i]]);
    own->worker->edges.read += *count = batch.columns.row_count;
    own->worker->edges.deleted += *count - batch.count;
    return status;
}

static gk_status feed_lone_edge(scan_task *own, gk_id id, gk_edge_triple link, gk_arena *arena) {
    gk_column_group group;
    gk_arena_reset(arena);
    gk_status status =
        gk_columns_read_group(&own->scan.edge_columns, id, 1, arena, &group, own->error);
    if (status) return status;
    const gk_bytes *cells =
        gk_column_group_rows(&group, own->base->numbers[GK_EDGE_PROPERTIES], NULL, arena);
    return cells ? feed_edge(own, id, link, *cells) : gk_fail_memory(own->error, arena->budget);
}

static gk_status feed_marked_edges(scan_task *own, gk_id first, gk_id end, size_t *count) {
    const gk_builder *builder = own->worker->builder;
    gk_arena arena = {.budget = own->bytes.budget};
    gk_edge_batch batch;
    uint32_t *rows;
    gk_status status = read_edges(own, first, end, 0, &batch, &rows);
    for (size_t i = 0; !status && i < batch.count; i++) {
        gk_edge_triple link = batch.edges[i];
        if (gk_edge_is_marked(&builder->marks, type_of(builder, own->base, link.type), link))
            status = feed_lone_edge(own, first + rows[i], link, &arena);
    }
    gk_arena_release(&arena);
    *count = batch.columns.row_count;
    return status;
}

static gk_status run_task(void *context, const gk_task *task) {
    const base_job *job = context;
    gk_workspace *workspace = &job->builder->workspace;
    gk_id first = task->number * TASK_ROWS;
    gk_id end = gk_min(first + TASK_ROWS, job->total);
    scan_task own = {job->base, &job->builder->workers[task->worker],
                     .bytes.budget = &workspace->budget, .error = task->error};
    gk_status status = GK_OK;
    gk_scan_init(&own.scan, job->base->store, &workspace->budget);
    for (size_t at = first, count = 0; !status && at < end; at += count)
        status = job->take(&own, at, end, &count);
    gk_scan_release(&own.scan);
    gk_buf_release(&own.bytes);
    if (job->take != feed_marked_edges || task->number % 16 == 0)
        gk_store_release_pages(job->base->store);
    uint64_t done = job->take == renumber_vertices ? 0 : end - first;
    return status ? status : gk_meter_add(&workspace->meter, done, done, task->error);
}

static gk_status run_tasks(gk_builder *builder, gk_base *base, uint64_t total, batch_function take,
                           gk_error *error) {
    base_job job = {builder, base, total, take};
    return gk_parallel_for(builder->workspace.tuning.workers, (total + TASK_ROWS - 1) / TASK_ROWS,
                           run_task, &job, error);
}

static gk_status scan_edges(gk_builder *builder, gk_base *base, gk_error *error) {
    const gk_schema *schema = &base->store->catalog.schema;
    if (schema->edges == 0) return GK_OK;
    gk_status status = gk_id_map_open(&base->ids, &builder->workspace, schema->vertices,
                                      builder->catalog.schema.vertices, error);
    if (!status) status = run_tasks(builder, base, schema->vertices, renumber_vertices, error);
    if (!status) status = gk_id_map_seal(&base->ids, error);
    return status ? status : run_tasks(builder, base, schema->edges, feed_edges, error);
}

static gk_status scan_later_bases(gk_builder *builder, bool edges, gk_error *error) {
    gk_bases bases = builder->options.bases;
    uint64_t total = 0;
    for (size_t i = 1; i < bases.count; i++)
        total += edges ? bases.stores[i]->catalog.schema.edges
                       : bases.stores[i]->catalog.schema.vertices;
    gk_status status =
        total ? gk_meter_start(&builder->workspace.meter,
                               edges ? "reading base edges" : "reading base vertices", total, error)
              : GK_OK;
    for (size_t i = 1; !status && i < bases.count; i++) {
        gk_base base;
        status = gk_base_open(&base, bases.stores[i], i, &builder->registry, error);
        if (!status)
            status = edges ? scan_edges(builder, &base, error)
                           : run_tasks(builder, &base, base.store->catalog.schema.vertices,
                                       feed_vertices, error);
        gk_base_release(&base);
    }
    return status;
}

static void report_base(gk_builder *builder, const gk_store *store) {
    const gk_schema *schema = &store->catalog.schema;
    gk_report_note(builder->report,
                   "%" PRIu64 " of the vertices read, and %" PRIu64
                   " of the edges, are from the base %s",
                   schema->vertices, schema->edges, store->path);
    if (store->seal.optional_features.size)
        gk_report_warn(builder->report,
                       "%s has features that this graphkiln lacks, and so does the new store: %s",
                       store->path, gk_quote(gk_buf_bytes(&store->seal.optional_features)).text);
    for (size_t i = 0; schema->edges && i < schema->edge_type_count; i++) {
        const gk_type_entry *type =
            gk_registry_find_type(&builder->registry, gk_bytes_of(schema->edge_types[i].name));
        if (type->hidden_identity)
            gk_report_warn(
                builder->report,
                "%s does not keep %s of its %s edges, so new ones are added and never update those",
                store->path, type->type.identity[0], type->type.name);
    }
}

static gk_status open_first_base(gk_builder *builder, gk_store *store, gk_error *error) {
    const gk_schema *schema = &store->catalog.schema;
    gk_status status = gk_base_open(&builder->base, store, 0, &builder->registry, error);
    for (size_t i = 0; !status && i < schema->edge_type_count; i++) {
        gk_type_entry *type = type_of(builder, &builder->base, i);
        type->becomes_unique =
            type->type.unique && !type->hidden_identity && !schema->edge_types[i].unique;
    }
    builder->workers->vertices.read += schema->vertices;
    builder->workers->edges.read += schema->edges;
    if (!status && !gk_edge_marks_init(&builder->marks, schema->edges, &builder->workspace.budget))
        return gk_fail_memory(error, &builder->workspace.budget);
    return status;
}

gk_status gk_bases_feed_vertices(gk_builder *builder, gk_error *error) {
    gk_bases bases = builder->options.bases;
    gk_status status = gk_bases_declare(builder, error);
    for (size_t i = 0; !status && i < bases.count; i++)
        report_base(builder, bases.stores[i]);
    if (!status && bases.count) status = open_first_base(builder, bases.stores[0], error);
    return status ? status : scan_later_bases(builder, false, error);
}

gk_status gk_bases_feed_edges(gk_builder *builder, gk_error *error) {
    gk_status status = scan_later_bases(builder, true, error);
    if (status || !gk_any_edge_is_marked(&builder->registry) || !builder->base.store) return status;
    uint64_t total = builder->base.store->catalog.schema.edges;
    status = gk_meter_start(&builder->workspace.meter, "finding changed edges", total, error);
    return status ? status : run_tasks(builder, &builder->base, total, feed_marked_edges, error);
}
