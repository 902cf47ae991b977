#include <inttypes.h>

#include "builder/base_scan.h"

#include "base/parallel.h"
#include "base/text.h"
#include "builder/bases.h"
#include "builder/edges/record.h"
#include "builder/vertices/feed.h"
#include "store/scan/scan.h"

enum { TASK_ROWS = 64 * 1024, STAND_IN_SIZE = 16 };

struct scan_task;

typedef struct {
    gk_builder *builder;
    gk_store *store;
    uint32_t number; /* among the bases */
    gk_arena arena;
    uint16_t *numbers[GK_DICTIONARIES]; /* the registry's number for each of the store's names */
    const gk_space_entry **spaces;
    gk_temp_file file;
    gk_bytes new_ids; /* that file: `id_size` bytes for each vertex */
    size_t id_size;
    uint64_t total; /* of the vertices or edges that are being read */
    gk_status (*take)(struct scan_task *own, gk_id first, gk_id end, size_t *count);
} base_job;

/* What one task works with. */
typedef struct scan_task {
    const base_job *job;
    gk_worker *worker;
    gk_scan scan;
    gk_buf bytes;
    gk_error *error;
} scan_task;

static gk_status number_names(base_job *job, gk_dictionary_id id, gk_error *error) {
    const gk_dictionary *names = &job->store->catalog.dictionaries[id];
    uint16_t *numbers = job->numbers[id] =
        gk_arena_alloc(&job->arena, names->count, sizeof *numbers);
    gk_status status = numbers ? GK_OK : gk_fail_memory(error, job->arena.budget);
    for (size_t i = 0; !status && i < names->count; i++)
        status = gk_registry_name(&job->builder->registry, id, gk_bytes_of(names->names[i]),
                                  &numbers[i], error);
    return status;
}

static gk_status prepare(base_job *job, gk_error *error) {
    const gk_schema *schema = &job->store->catalog.schema;
    job->spaces = gk_arena_alloc(&job->arena, schema->key_space_count, sizeof(void *));
    gk_status status = job->spaces ? GK_OK : gk_fail_memory(error, job->arena.budget);
    for (size_t i = 0; !status && i < schema->key_space_count; i++)
        job->spaces[i] = gk_registry_find_space(&job->builder->registry,
                                                gk_bytes_of(schema->key_spaces[i].name));
    for (gk_dictionary_id id = 0; !status && id < GK_DICTIONARIES; id++)
        status = number_names(job, id, error);
    return status;
}

/* Writes a stand-in for a missing key or identity, which sorts before those of any row. */
static gk_bytes stand_in(uint8_t *at, const base_job *job, gk_id id) {
    gk_store64(at, GK_BASE_ROW);
    gk_store64_big(at + 8, (uint64_t)job->number << 48 | id);
    return (gk_bytes){at, STAND_IN_SIZE};
}

/* Gives the next vertices, with stand-ins for their keys if they have none. */
static gk_status read_vertices(scan_task *own, gk_id first, gk_id end, unsigned parts,
                               gk_vertex_batch *batch) {
    gk_status status = gk_scan_vertices(&own->scan, first, end, parts, batch, own->error);
    if (status || batch->space->key_count) return status;
    gk_bytes *keys = gk_arena_take(&own->scan.arena, batch->count, sizeof *keys);
    uint8_t *bytes = gk_arena_take(&own->scan.arena, batch->count, STAND_IN_SIZE);
    if (!keys || !bytes) return gk_fail_memory(own->error, own->scan.arena.budget);
    for (size_t i = 0; i < batch->count; i++)
        keys[i] = stand_in(bytes + i * STAND_IN_SIZE, own->job, first + i);
    batch->keys = keys;
    return GK_OK;
}

static const gk_space_entry *entry_of(const base_job *job, const gk_key_space *space) {
    return job->spaces[space - job->store->catalog.schema.key_spaces];
}

/* A label that the whole key space no longer gives becomes a column that every vertex has. */
static bool add_shared_labels(scan_task *own, gk_vertex_batch *batch) {
    const gk_key_space *space = batch->space;
    const gk_space_entry *entry = entry_of(own->job, space);
    gk_column_group *group = &batch->columns;
    if (space->label_count <= entry->space.label_count) return true;
    gk_group_column *columns =
        gk_arena_take(&own->scan.arena, group->column_count + space->label_count, sizeof *columns);
    if (!columns) return false;
    for (size_t i = 0; i < group->column_count; i++)
        columns[i] = group->columns[i];
    group->columns = columns;
    for (size_t i = 0; i < space->label_count; i++) {
        uint16_t name =
            (uint16_t)gk_catalog_find(&own->job->store->catalog, GK_LABELS, space->labels[i]);
        if (!gk_space_gives_label(entry, own->job->numbers[GK_LABELS][name]))
            columns[group->column_count++] =
                (gk_group_column){name, .values = {GK_LABEL, .count = batch->count}};
    }
    return true;
}

/* The next three functions take one batch from `first` on, and give its size. */

static gk_status feed_vertices(scan_task *own, gk_id first, gk_id end, size_t *count) {
    const base_job *job = own->job;
    gk_row_id row_ids[GK_BATCH_ROWS];
    gk_vertex_batch batch;
    gk_status status = read_vertices(own, first, end, GK_SCAN_ALL, &batch);
    if (status) return status;
    const gk_bytes *cells =
        add_shared_labels(own, &batch)
            ? gk_column_group_rows(&batch.columns, job->numbers[GK_VERTEX_PROPERTIES],
                                   job->numbers[GK_LABELS], &own->scan.arena)
            : NULL;
    if (!cells) return gk_fail_memory(own->error, own->scan.arena.budget);
    for (size_t i = 0; i < GK_BATCH_ROWS; i++)
        row_ids[i] = GK_BASE_ROW;
    for (size_t done = 0; !status && done < batch.count; done += GK_BATCH_ROWS) {
        gk_elements vertices = {gk_select_all(gk_min(batch.count - done, GK_BATCH_ROWS)), row_ids,
                                NULL, job->number, cells + done};
        status = gk_feed_vertices(own->worker, entry_of(job, batch.space),
                                  (gk_key_vector){NULL, batch.keys + done}, &vertices, own->error);
    }
    *count = batch.count;
    return status;
}

static gk_status renumber_vertices(scan_task *own, gk_id first, gk_id end, size_t *count) {
    const base_job *job = own->job;
    const gk_builder *builder = job->builder;
    gk_id ids[GK_BATCH_ROWS];
    gk_vertex_batch batch;
    gk_status status =
        read_vertices(own, first, gk_min(end, first + GK_BATCH_ROWS), GK_SCAN_KEYS, &batch);
    if (status) return status;
    gk_lookup_find(&builder->lookup,
                   builder->registry.spaces.ranks[entry_of(job, batch.space)->number],
                   (gk_key_vector){NULL, batch.keys}, gk_select_all(batch.count), ids);
    uint8_t *at = gk_buf_array(&own->bytes, batch.count, job->id_size);
    if (!at) return gk_fail_memory(own->error, own->bytes.budget);
    for (size_t i = 0; i < batch.count; i++) {
        if (ids[i] == GK_NO_VERTEX)
            return gk_fail_damaged(own->error, job->store->path, "a key is malformed");
        at = gk_store_number(at, ids[i], job->id_size);
    }
    *count = batch.count;
    return gk_temp_file_write(&job->file, gk_buf_bytes(&own->bytes), first * job->id_size,
                              own->error);
}

static const uint8_t *new_id_at(const base_job *job, gk_id id) {
    return job->new_ids.data + id * job->id_size;
}

static gk_status feed_edge(scan_task *own, gk_id id, gk_edge_triple old, gk_bytes cells) {
    const base_job *job = own->job;
    const gk_type_entry *type = gk_name_table_entry(&job->builder->registry.tables[GK_EDGE_TYPES],
                                                    job->numbers[GK_EDGE_TYPES][old.type]);
    gk_edge_body edge = {
        {GK_BASE_ROW, job->number}, type->number, type->type.unique, .cells = cells};
    if (edge.unique) {
        own->bytes.size = 0;
        uint8_t *room = gk_buf_room(&own->bytes, STAND_IN_SIZE);
        if (!type->hidden_identity) gk_edge_add_identity(&own->bytes, type, cells);
        if (own->bytes.failed) return gk_fail_memory(own->error, own->bytes.budget);
        edge.identity = type->hidden_identity ? stand_in(room, job, id) : gk_buf_bytes(&own->bytes);
    }
    return gk_edge_add(own->worker, GK_OUTGOING, &edge,
                       gk_load_number(new_id_at(job, old.from), job->id_size),
                       gk_load_number(new_id_at(job, old.to), job->id_size), own->error);
}

static gk_status feed_edges(scan_task *own, gk_id first, gk_id end, size_t *count) {
    const base_job *job = own->job;
    gk_edge_batch batch;
    gk_status status = gk_scan_edges(&own->scan, first, end, GK_SCAN_ALL, &batch, own->error);
    if (status) return status;
    const gk_bytes *cells = gk_column_group_rows(&batch.columns, job->numbers[GK_EDGE_PROPERTIES],
                                                 NULL, &own->scan.arena);
    if (!cells) return gk_fail_memory(own->error, own->scan.arena.budget);
    for (size_t i = 0; i < batch.count; i++)
        __builtin_prefetch(new_id_at(job, batch.edges[i].to));
    for (size_t i = 0; !status && i < batch.count; i++)
        status = feed_edge(own, first + i, batch.edges[i], cells[i]);
    own->worker->edges.read += *count = batch.count;
    return status;
}

static gk_status run_task(void *context, const gk_task *task) {
    const base_job *job = context;
    gk_workspace *workspace = &job->builder->workspace;
    gk_id first = task->number * TASK_ROWS;
    gk_id end = gk_min(first + TASK_ROWS, job->total);
    scan_task own = {job, &job->builder->workers[task->worker], .bytes.budget = &workspace->budget,
                     .error = task->error};
    gk_status status = GK_OK;
    gk_scan_init(&own.scan, job->store, &workspace->budget);
    for (size_t at = first, count = 0; !status && at < end; at += count)
        status = job->take(&own, at, end, &count);
    gk_scan_release(&own.scan);
    gk_buf_release(&own.bytes);
    gk_store_release_pages(job->store);
    uint64_t done = job->take == renumber_vertices ? 0 : end - first;
    return status ? status : gk_meter_add(&workspace->meter, done, done, task->error);
}

static gk_status run_tasks(base_job *job, uint64_t total,
                           gk_status (*take)(scan_task *, gk_id, gk_id, size_t *),
                           gk_error *error) {
    job->total = total;
    job->take = take;
    return gk_parallel_for(job->builder->workspace.tuning.workers,
                           (total + TASK_ROWS - 1) / TASK_ROWS, run_task, job, error);
}

static gk_status scan_vertices(base_job *job, gk_error *error) {
    const gk_schema *schema = &job->store->catalog.schema;
    gk_report_note(job->builder->report,
                   "%" PRIu64 " of the vertices read, and %" PRIu64
                   " of the edges, are from the base %s",
                   schema->vertices, schema->edges, job->store->path);
    if (job->store->seal.optional_features.size)
        gk_report_warn(job->builder->report,
                       "%s has features that this graphkiln lacks, and so does the new store: %s",
                       job->store->path,
                       gk_quote(gk_buf_bytes(&job->store->seal.optional_features)).text);
    return run_tasks(job, schema->vertices, feed_vertices, error);
}

static void warn_of_hidden_identities(const base_job *job) {
    const gk_schema *schema = &job->store->catalog.schema;
    for (size_t i = 0; i < schema->edge_type_count; i++) {
        const gk_type_entry *type = gk_name_table_entry(
            &job->builder->registry.tables[GK_EDGE_TYPES], job->numbers[GK_EDGE_TYPES][i]);
        if (type->hidden_identity)
            gk_report_warn(
                job->builder->report,
                "%s does not keep %s of its %s edges, so new ones are added and never update those",
                job->store->path, type->type.identity[0], type->type.name);
    }
}

static gk_status scan_edges(base_job *job, gk_error *error) {
    const gk_schema *schema = &job->store->catalog.schema;
    if (schema->edges == 0) return GK_OK;
    warn_of_hidden_identities(job);
    job->id_size = gk_number_size(job->builder->catalog.schema.vertices);
    gk_status status = gk_temp_file_open(&job->file, job->builder->workspace.temp_dir, error);
    if (!status) status = run_tasks(job, schema->vertices, renumber_vertices, error);
    if (!status)
        status =
            gk_temp_file_map(&job->file, schema->vertices * job->id_size, &job->new_ids, error);
    return status ? status : run_tasks(job, schema->edges, feed_edges, error);
}

static gk_status scan_all(gk_builder *builder, bool edges, gk_error *error) {
    gk_bases bases = builder->options.bases;
    uint64_t total = 0;
    for (size_t i = 0; i < bases.count; i++)
        total += edges ? bases.stores[i]->catalog.schema.edges
                       : bases.stores[i]->catalog.schema.vertices;
    gk_status status =
        total ? gk_meter_start(&builder->workspace.meter,
                               edges ? "reading base edges" : "reading base vertices", total, error)
              : GK_OK;
    for (uint32_t i = 0; !status && i < bases.count; i++) {
        base_job job = {builder, bases.stores[i], i, .arena.budget = &builder->workspace.budget,
                        .file = GK_TEMP_FILE_INIT};
        status = prepare(&job, error);
        if (!status) status = (edges ? scan_edges : scan_vertices)(&job, error);
        gk_unmap(&job.new_ids);
        gk_temp_file_close(&job.file);
        gk_arena_release(&job.arena);
    }
    return status;
}

gk_status gk_bases_feed_vertices(gk_builder *builder, gk_error *error) {
    gk_status status = gk_bases_declare(builder, error);
    return status ? status : scan_all(builder, false, error);
}

gk_status gk_bases_feed_edges(gk_builder *builder, gk_error *error) {
    return scan_all(builder, true, error);
}
