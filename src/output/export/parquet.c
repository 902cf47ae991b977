/* Exports a store as a folder of Parquet files, with a mapping that builds it again.
 *
 *   plan    a table for each key space and edge type, cut into parts of a row group each
 *   keys    key_table.h, for the ends of edges
 *   write   output/arrow/columnar_file.h: the parts of all the tables are one series of tasks
 *
 * The tasks take their turns in order, so the files are written one after another while any number
 * of threads encode. Where parts are cut depends on the store alone. */
#include "base/parallel.h"
#include "base/text.h"
#include "output/arrow/columnar_file.h"
#include "output/export/folder.h"
#include "output/export/formats.h"
#include "output/export/key_table.h"
#include "output/export/parquet_mapping.h"
#include "source/limits.h"

static const gk_folder_naming naming = {{"vertices", "edges"}, ".parquet", "mapping.yaml"};

typedef struct {
    gk_columnar_file file;
    uint32_t parts;
    size_t first_task;
} table_writer;

typedef struct {
    gk_exporter *exporter;
    gk_export_folder folder;
    gk_helper_pool helpers;
    gk_key_table keys;
    size_t count; /* of tables */
    gk_table_file *tables;
    table_writer *writers;
    /* The rest belongs to the task whose turn it is. Files are finished some at a time. */
    gk_text_sink sinks[GK_MAX_OPEN_FILES];
    size_t open_count;
} parquet_export;

typedef struct {
    parquet_export *job;
    const gk_task *task;
    size_t table;
    bool has_turn;
} running_task;

/* Only the calling thread, which is worker 0, may ask the caller whether to go on. */
static gk_status poll_task(void *context, gk_error *error) {
    const running_task *own = context;
    gk_exporter asker = {.options = own->job->exporter->options, .error = error};
    if (gk_task_cancelled(own->task)) return gk_fail(error, GK_CANCELLED, "another task failed");
    return own->task->worker == 0 ? gk_export_poll(&asker) : GK_OK;
}

static gk_status enter_turn(running_task *own, gk_error *error) {
    if (!own->has_turn && gk_task_enter_ordered(own->task))
        return gk_fail(error, GK_CANCELLED, "another task failed");
    own->has_turn = true;
    return GK_OK;
}

/* A failure waits for its turn too, so that the first in order is the one that is reported. */
static gk_status end_task(running_task *own, gk_status status) {
    gk_error ignored;
    if (status != GK_CANCELLED && enter_turn(own, &ignored)) return GK_CANCELLED;
    if (!status) gk_task_leave_ordered(own->task);
    return status;
}

/* The key spaces come first, and then the edge types. */
static const char *table_name(const gk_schema *schema, size_t table) {
    size_t spaces = schema->key_space_count;
    return table < spaces ? schema->key_spaces[table].name
                          : schema->edge_types[table - spaces].name;
}

static gk_status plan_table(void *context, const gk_task *task) {
    parquet_export *job = context;
    const gk_schema *schema = job->exporter->schema;
    running_task own = {job, task, task->number, false};
    gk_table_rows rows = {job->exporter->store, .keys = &job->keys.keys};
    if (task->number < schema->key_space_count)
        rows.space = &schema->key_spaces[task->number];
    else
        rows.type = &schema->edge_types[task->number - schema->key_space_count];
    gk_arrow_table **table = &job->tables[task->number].table;
    table_writer *writer = &job->writers[task->number];
    gk_arrow_table_options options = {.batch_rows = GK_COLUMNAR_BATCH_ROWS};
    gk_status status =
        gk_arrow_table_open_keyed(rows, &options, (gk_poll){poll_task, &own}, table, task->error);
    writer->file = (gk_columnar_file){GK_PARQUET, *table, .helpers = &job->helpers};
    if (!status && gk_arrow_table_type(*table)->child_count > GK_MAX_COLUMNS)
        status = gk_fail(task->error, GK_BAD_DATA,
                         "%s needs more than 16,384 columns, which no build would read; export the "
                         "store as jsonl",
                         gk_quote_name(table_name(schema, task->number)).text);
    if (!status) status = gk_columnar_count_parts(*table, &writer->parts, task->error);
    return end_task(&own, status);
}

static gk_status take_turn(void *context, gk_error *error) {
    running_task *own = context;
    parquet_export *job = own->job;
    gk_columnar_file *file = &job->writers[own->table].file;
    gk_status status = enter_turn(own, error);
    if (status || file->sink) return status;
    file->sink = &job->sinks[job->open_count++];
    return gk_text_sink_open_in(file->sink, job->exporter->store, &job->folder.files,
                                job->tables[own->table].name, error);
}

static void release_sinks(parquet_export *job) {
    for (; job->open_count; job->open_count--)
        gk_text_sink_release(&job->sinks[job->open_count - 1]);
}

static gk_status finish_table(parquet_export *job, size_t table, gk_error *error) {
    gk_status status = gk_columnar_file_finish(&job->writers[table].file, error);
    gk_columnar_file_release(&job->writers[table].file);
    if (status || (job->open_count < GK_MAX_OPEN_FILES && table + 1 < job->count)) return status;
    status = gk_export_folder_finish_files(job->sinks, job->open_count, error);
    release_sinks(job);
    return status;
}

static size_t table_of_task(const parquet_export *job, size_t task) {
    size_t low = 0;
    for (size_t size = job->count; size > 1; size -= size / 2)
        low += job->writers[low + size / 2].first_task <= task ? size / 2 : 0;
    return low;
}

static gk_status write_part(void *context, const gk_task *task) {
    parquet_export *job = context;
    running_task own = {job, task, table_of_task(job, task->number), false};
    table_writer *writer = &job->writers[own.table];
    gk_columnar_part part = {
        (uint32_t)(task->number - writer->first_task), writer->parts, {poll_task, &own}, take_turn};
    gk_status status = gk_columnar_file_write(&writer->file, &part, task->error);
    if (!status && part.number + 1 == part.count)
        status = finish_table(job, own.table, task->error);
    status = end_task(&own, status);
    gk_store_release_pages(job->exporter->store);
    return status;
}

static gk_status name_files(parquet_export *job) {
    gk_exporter *exporter = job->exporter;
    const gk_schema *schema = exporter->schema;
    size_t spaces = schema->key_space_count;
    gk_string_set taken;
    gk_string_set_init(&taken, NULL);
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < job->count; i++) {
        const char *name = job->tables[i].name = gk_export_file_name(
            &exporter->arena, &taken, &naming, i >= spaces, table_name(schema, i));
        status = gk_export_check(exporter);
        if (!status) status = gk_atomic_folder_add(&job->folder.files, name, exporter->error);
    }
    gk_string_set_release(&taken);
    return status;
}

static gk_status write_folder(parquet_export *job) {
    gk_exporter *exporter = job->exporter;
    gk_error *error = exporter->error;
    gk_status status = name_files(job);
    if (!status) status = gk_export_folder_open(&job->folder);
    if (!status && exporter->schema->edges)
        status = gk_key_table_make(&job->keys, exporter, job->folder.files.staging);
    if (!status) status = gk_parallel_for(exporter->threads, job->count, plan_table, job, error);
    size_t tasks = 0;
    for (size_t i = 0; i < job->count; tasks += job->writers[i++].parts)
        job->writers[i].first_task = tasks;
    gk_buf mapping = {0};
    if (!status) status = gk_make_parquet_mapping(&mapping, exporter->schema, job->tables, error);
    if (!status) status = gk_parallel_for(exporter->threads, tasks, write_part, job, error);
    if (!status) status = gk_export_folder_publish(&job->folder, &mapping);
    gk_buf_release(&mapping);
    return status;
}

gk_status gk_export_parquet(gk_exporter *exporter) {
    if (!exporter->options->path)
        return gk_fail(exporter->error, GK_INVALID,
                       "an export as Parquet is several files, and needs a folder");
    size_t count = exporter->schema->key_space_count + exporter->schema->edge_type_count;
    parquet_export job = {exporter,
                          .helpers = GK_HELPER_POOL_INIT,
                          .keys = GK_KEY_TABLE_INIT,
                          .count = count,
                          .tables = gk_arena_alloc(&exporter->arena, count, sizeof *job.tables),
                          .writers = gk_arena_alloc(&exporter->arena, count, sizeof *job.writers)};
    if (exporter->arena.failed) return gk_export_check(exporter);
    gk_export_folder_init(&job.folder, exporter, &naming);
    gk_status status = write_folder(&job);
    gk_helper_pool_trim(&job.helpers, 0);
    release_sinks(&job);
    for (size_t i = 0; i < count; i++) {
        gk_columnar_file_release(&job.writers[i].file);
        gk_arrow_table_close(job.tables[i].table);
    }
    gk_key_table_release(&job.keys);
    gk_atomic_folder_release(&job.folder.files);
    return status;
}
