#include <inttypes.h>

#include "builder/base_scan.h"

#include "base/parallel.h"
#include "base/text.h"
#include "builder/bases.h"
#include "builder/edges/record.h"
#include "builder/row_buffer.h"
#include "builder/vertices/feed.h"
#include "store/encoding/adjacency.h"
#include "store/scan/reader.h"
#include "store/store.h"

enum { TASK_VERTICES = 32 * 1024, TASK_BLOCKS = 2 };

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
} base_job;

/* What one task works with. */
typedef struct {
    const base_job *job;
    gk_worker *worker;
    gk_reader *reader;
    gk_buf cells;
    gk_buf bytes;
    gk_error *error;
    gk_row_buffer vertices;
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

static gk_status start_task(scan_task *own, const base_job *job, const gk_task *task) {
    gk_budget *budget = &job->builder->workspace.budget;
    *own = (scan_task){job, &job->builder->workers[task->worker], .cells.budget = budget,
                       .bytes.budget = budget, .error = task->error};
    gk_row_buffer_init(&own->vertices, own->worker);
    if (!gk_buf_room(&own->cells, 0) || !gk_buf_room(&own->bytes, 0))
        return gk_fail_memory(task->error, budget);
    gk_status status = gk_reader_open(job->store, &own->reader, task->error);
    if (!status)
        own->reader->vertex_columns.arena.budget = own->reader->edge_columns.arena.budget = budget;
    return status;
}

static gk_status end_task(scan_task *own, gk_status status, uint64_t done) {
    if (!status) status = gk_row_buffer_flush(&own->vertices, own->error);
    gk_row_buffer_release(&own->vertices);
    gk_reader_close(own->reader);
    gk_buf_release(&own->cells);
    gk_buf_release(&own->bytes);
    gk_store_release_pages(own->job->store);
    return status ? status
                  : gk_meter_add(&own->job->builder->workspace.meter, done, done, own->error);
}

/* Appends a stand-in for a missing key or identity, which sorts before those of any row. */
static void add_stand_in(gk_buf *out, const base_job *job, gk_id id) {
    gk_buf_add64(out, GK_BASE_ROW);
    gk_buf_add64_big(out, (uint64_t)job->number << 48 | id);
}

static gk_status add_key(scan_task *own, const gk_key_space *space, gk_id id) {
    gk_key_cursor *keys = &own->reader->keys;
    gk_status status = space->key_count ? gk_keys_move_to(keys, id, own->error) : GK_OK;
    if (space->key_count)
        gk_buf_add_bytes(&own->bytes, gk_buf_bytes(&keys->key));
    else
        add_stand_in(&own->bytes, own->job, id);
    return status ? status : gk_buf_check(&own->bytes, own->error);
}

/* A label that the whole key space no longer gives becomes the vertex's own. */
static void add_shared_labels(scan_task *own, const gk_key_space *space,
                              const gk_space_entry *entry) {
    const base_job *job = own->job;
    for (size_t i = 0; space->label_count > entry->space.label_count && i < space->label_count; i++)
        gk_feed_label(&own->cells, 0, entry,
                      job->numbers[GK_LABELS][gk_catalog_find(&job->store->catalog, GK_LABELS,
                                                              space->labels[i])]);
}

static gk_status feed_vertex(scan_task *own, gk_id id) {
    const base_job *job = own->job;
    const gk_schema *schema = &job->store->catalog.schema;
    const gk_key_space *space = gk_schema_key_space_of(schema, id);
    const gk_space_entry *entry = job->spaces[space - schema->key_spaces];
    own->bytes.size = own->cells.size = 0;
    gk_status status = add_key(own, space, id);
    if (!status)
        status =
            gk_columns_copy(&own->reader->vertex_columns, id, job->numbers[GK_VERTEX_PROPERTIES],
                            job->numbers[GK_LABELS], &own->cells, own->error);
    add_shared_labels(own, space, entry);
    if (!status) status = gk_buf_check(&own->cells, own->error);
    return status ? status
                  : gk_row_buffer_add(&own->vertices, &(gk_row_kind){.ends[0].space = entry},
                                      (gk_origin){GK_BASE_ROW, job->number},
                                      (gk_bytes[2]){gk_buf_bytes(&own->bytes)},
                                      gk_buf_bytes(&own->cells), own->error);
}

static gk_id end_of_task(const base_job *job, const gk_task *task) {
    return gk_min((task->number + 1) * TASK_VERTICES, job->store->catalog.schema.vertices);
}

static gk_status feed_vertices(void *context, const gk_task *task) {
    gk_id first = task->number * TASK_VERTICES;
    gk_id end = end_of_task(context, task);
    scan_task own;
    gk_status status = start_task(&own, context, task);
    for (gk_id id = first; !status && id < end; id++)
        status = feed_vertex(&own, id);
    return end_task(&own, status, end - first);
}

/* Appends to `cells` the new ids of a batch of vertices, which are all of one key space. */
static gk_status find_ids(scan_task *own, const gk_key_space *space, gk_id first, size_t count) {
    const gk_builder *builder = own->job->builder;
    const gk_space_entry *entry =
        own->job->spaces[space - own->job->store->catalog.schema.key_spaces];
    gk_bytes keys[GK_BATCH_ROWS];
    gk_id ids[GK_BATCH_ROWS];
    gk_status status = GK_OK;
    own->bytes.size = 0;
    for (size_t i = 0; !status && i < count; i++) {
        size_t start = own->bytes.size;
        status = add_key(own, space, first + i);
        keys[i].size = own->bytes.size - start;
    }
    uint8_t *out = gk_buf_extend(&own->cells, count * own->job->id_size);
    if (status || !out) return status ? status : gk_fail_memory(own->error, own->cells.budget);
    for (size_t i = 0, at = 0; i < count; at += keys[i++].size)
        keys[i].data = own->bytes.data + at;
    gk_lookup_find(&builder->lookup, builder->registry.spaces.ranks[entry->number],
                   (gk_key_vector){NULL, keys}, gk_select_all(count), ids);
    for (size_t i = 0; i < count; i++) {
        if (ids[i] == GK_NO_VERTEX) return gk_fail_malformed(own->error, own->reader->keys.table);
        out = gk_store_number(out, ids[i], own->job->id_size);
    }
    return GK_OK;
}

static gk_status renumber_vertices(void *context, const gk_task *task) {
    const base_job *job = context;
    gk_id first = task->number * TASK_VERTICES;
    gk_id end = end_of_task(job, task);
    scan_task own;
    gk_status status = start_task(&own, job, task);
    for (gk_id id = first; !status && id < end;) {
        enum { KEYS_AT_ONCE = 128 };
        const gk_key_space *space = gk_schema_key_space_of(&job->store->catalog.schema, id);
        size_t count = gk_min(gk_min(end, space->first + space->count) - id, KEYS_AT_ONCE);
        status = find_ids(&own, space, id, count);
        id += count;
    }
    if (!status)
        status = gk_temp_file_write(&job->file, gk_buf_bytes(&own.cells), first * job->id_size,
                                    task->error);
    return end_task(&own, status, 0);
}

static const uint8_t *new_id_at(const base_job *job, gk_id id) {
    return job->new_ids.data + id * job->id_size;
}

static gk_status feed_edge(scan_task *own, const gk_type_entry *type, gk_id id, gk_id from,
                           gk_id to) {
    const base_job *job = own->job;
    size_t id_size = job->id_size;
    gk_edge_body edge = {{GK_BASE_ROW, job->number}, type->number, .unique = type->type.unique};
    own->bytes.size = own->cells.size = 0;
    gk_status status =
        gk_columns_copy(&own->reader->edge_columns, id, job->numbers[GK_EDGE_PROPERTIES], NULL,
                        &own->cells, own->error);
    if (status) return status;
    edge.cells = gk_buf_bytes(&own->cells);
    if (type->hidden_identity)
        add_stand_in(&own->bytes, job, id);
    else if (edge.unique)
        gk_edge_add_identity(&own->bytes, type, edge.cells);
    if (own->bytes.failed) return gk_fail_memory(own->error, own->bytes.budget);
    edge.identity = gk_buf_bytes(&own->bytes);
    return gk_edge_add(own->worker, GK_OUTGOING, &edge,
                       gk_load_number(new_id_at(job, from), id_size),
                       gk_load_number(new_id_at(job, to), id_size), own->error);
}

static gk_status feed_chunk(scan_task *own, const gk_chunk *chunk, uint64_t *fed) {
    const base_job *job = own->job;
    const gk_schema *schema = &job->store->catalog.schema;
    const gk_name_table *types = &job->builder->registry.tables[GK_EDGE_TYPES];
    const gk_type_entry *type = NULL;
    gk_edge_list list;
    gk_id from = 0;
    gk_status status = gk_adjacency_decode(chunk, schema, &list, own->error);
    for (size_t i = 0; !status && i < list.count; i++)
        __builtin_prefetch(new_id_at(job, list.neighbours[i]));
    for (size_t i = 0; !status && i < list.count; i++, ++*fed) {
        if (i == 0 || list.slots[i] != list.slots[i - 1]) {
            from = list.slots[i] / schema->edge_type_count;
            type = gk_name_table_entry(
                types, job->numbers[GK_EDGE_TYPES][list.slots[i] % schema->edge_type_count]);
        }
        status = feed_edge(own, type, list.first_id + i, from, list.neighbours[i]);
    }
    return status;
}

static gk_status feed_edges(void *context, const gk_task *task) {
    const base_job *job = context;
    size_t first = task->number * TASK_BLOCKS;
    uint64_t fed = 0;
    gk_chunk chunk;
    scan_task own;
    gk_status status = start_task(&own, job, task);
    if (!status)
        status = gk_table_seek_block(&job->store->tables[GK_TABLE_OUT], first, &chunk, task->error);
    while (!status && chunk.block < first + TASK_BLOCKS) {
        status = feed_chunk(&own, &chunk, &fed);
        if (!status) status = gk_chunk_next(&chunk, task->error);
    }
    own.worker->edges.read += fed;
    return end_task(&own, status == GK_DONE ? GK_OK : status, fed);
}

static gk_status run_tasks(base_job *job, uint64_t count, size_t each, gk_task_function work,
                           gk_error *error) {
    return gk_parallel_for(job->builder->workspace.tuning.workers, (count + each - 1) / each, work,
                           job, error);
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
    return run_tasks(job, schema->vertices, TASK_VERTICES, feed_vertices, error);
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
    if (!status) status = run_tasks(job, schema->vertices, TASK_VERTICES, renumber_vertices, error);
    if (!status)
        status =
            gk_temp_file_map(&job->file, schema->vertices * job->id_size, &job->new_ids, error);
    return status ? status
                  : run_tasks(job, job->store->tables[GK_TABLE_OUT].block_count, TASK_BLOCKS,
                              feed_edges, error);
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
