#include "mapping/load/pass.h"

#include "base/parallel.h"
#include "mapping/load/convert.h"
#include "mapping/load/json_columns.h"

enum { MOST_LANES = 16 };

typedef struct {
    pthread_mutex_t lock;
    gk_source_reader *reader; /* NULL if no file is open */
    gk_source_schema *schema;
    size_t file;
    uint64_t counted; /* bytes of it that the meter knows of */
} lane;

typedef struct {
    gk_load *load;
    gk_buf files; /* their numbers */
    atomic_size_t next_file;
    lane lanes[MOST_LANES];
    size_t lane_count;
    pthread_mutex_t long_rows;
} pass;

typedef struct {
    gk_source_cursor cursor;
    gk_source_schema *schema;
    uint64_t file_bytes;
    gk_converter converter;
} chunk_reader;

static void close_lane(lane *from) {
    gk_source_close(from->reader);
    from->reader = NULL;
}

/* Opens the next file, unless one is open. Returns GK_DONE if none is left. */
static gk_status open_next(pass *job, lane *from, gk_error *error) {
    if (from->reader) return GK_OK;
    size_t next = atomic_fetch_add(&job->next_file, 1);
    if (next >= GK_LENGTH(size_t, &job->files)) return GK_DONE;
    from->file = GK_ITEMS(size_t, &job->files)[next];
    from->counted = 0;
    return gk_load_open_file(job->load, from->file, &from->reader, &from->schema, error);
}

static gk_status take_chunk(pass *job, lane *from, chunk_reader *own, gk_error *error) {
    gk_status status;
    while (!(status = open_next(job, from, error))) {
        status = gk_load_take_chunk(job->load, from->file, from->reader, &own->cursor, error);
        if (status != GK_DONE) break;
        job->load->files[from->file].totals = from->reader->totals;
        close_lane(from);
    }
    if (status) {
        close_lane(from);
        return status;
    }
    uint64_t offset = gk_max(from->reader->offset, from->counted);
    own->schema = from->schema;
    own->file_bytes = offset - from->counted;
    from->counted = offset;
    return GK_OK;
}

static gk_status record_bad_row(void *worker, uint64_t row_id, bool of_encoding, const char *column,
                                const char *reason, gk_error *error) {
    return gk_problem_add(worker, (gk_origin){row_id, 0},
                          of_encoding ? GK_PROBLEM_ENCODING : GK_PROBLEM_MALFORMED, column, reason,
                          error);
}

static gk_status count_chunk(gk_load *load, chunk_reader *own, gk_error *error) {
    gk_load_source *source = own->schema->source;
    gk_source_counts read = own->cursor.counts;
    gk_row_counts counts = own->converter.counts;
    pthread_mutex_lock(&load->lock);
    gk_line_counts_add(&source->read.lines, &read.lines);
    source->read.rows_near_header += read.rows_near_header;
    source->read.short_rows += read.short_rows;
    source->read.long_rows += read.long_rows;
    source->counts.filtered_rows += counts.filtered_rows;
    source->counts.skipped_vertices += counts.skipped_vertices;
    source->counts.skipped_edges += counts.skipped_edges;
    for (size_t i = 0; i < GK_MAX_WARNINGS; i++)
        source->counts.warnings[i] += counts.warnings[i];
    pthread_mutex_unlock(&load->lock);
    own->cursor.counts = (gk_source_counts){0};
    own->converter.counts = (gk_row_counts){0};
    return gk_meter_add(&load->workspace->meter, read.lines.rows, own->file_bytes, error);
}

static gk_status convert_chunk(gk_load *load, chunk_reader *own, gk_error *error) {
    gk_status status = gk_converter_start(&own->converter, load, own->schema, error);
    if (status) return status;
    own->cursor.header_is_data = gk_binding_takes_names_for_values(&own->converter.binding, true);
    own->cursor.near_header_is_data =
        gk_binding_takes_names_for_values(&own->converter.binding, false);
    for (gk_batch batch; !status && !(status = gk_source_next(&own->cursor, &batch, error));)
        status = gk_convert(&own->converter, &batch);
    if (status != GK_DONE) return status;
    /* A key of JSON counts even if only a bad row has it, which may be in no batch. */
    gk_load_source *source = own->schema->source;
    status = gk_json_columns_admit(load, source, gk_json_keys_count(&source->keys), error);
    return status ? status : count_chunk(load, own, error);
}

static void init_reader(chunk_reader *own, pass *job, gk_worker *worker) {
    gk_source_cursor *cursor = &own->cursor;
    gk_source_cursor_init(cursor, job->load->budget);
    cursor->on_bad_row = record_bad_row;
    cursor->context = worker;
    cursor->chunk.long_rows = &job->long_rows;
    cursor->chunk.long_size = job->load->workspace->tuning.long_row;
    gk_converter_init(&own->converter, job->load, worker);
}

static void release_reader(chunk_reader *own) {
    gk_converter_release(&own->converter);
    gk_source_cursor_release(&own->cursor);
}

static gk_status end_long_row(pass *job, chunk_reader *own, gk_status status, gk_error *error) {
    gk_worker *worker = own->converter.worker;
    release_reader(own);
    init_reader(own, job, worker);
    if (!status) status = gk_feed_free_buffers(worker, error);
    pthread_mutex_unlock(&job->long_rows);
    return status;
}

static gk_status work_in_lane(pass *job, lane *from, chunk_reader *own, const gk_task *task) {
    gk_status status = GK_OK;
    while (!status && !gk_task_cancelled(task)) {
        pthread_mutex_lock(&from->lock);
        status = take_chunk(job, from, own, task->error);
        pthread_mutex_unlock(&from->lock);
        if (!status) status = convert_chunk(job->load, own, task->error);
        if (own->cursor.chunk.is_long) status = end_long_row(job, own, status, task->error);
    }
    return status == GK_DONE ? GK_OK : status;
}

static gk_status work(void *context, const gk_task *task) {
    pass *job = context;
    chunk_reader own;
    init_reader(&own, job, gk_builder_worker(job->load->builder, task->worker));
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < job->lane_count; i++)
        status = work_in_lane(job, &job->lanes[(task->number + i) % job->lane_count], &own, task);
    release_reader(&own);
    return status;
}

static bool uses_helpers(const pass *job) {
    for (size_t i = 0; i < GK_LENGTH(size_t, &job->files); i++) {
        const gk_load_file *file = &job->load->files[GK_ITEMS(size_t, &job->files)[i]];
        if (file->source->plan->format == GK_FORMAT_ARROW && !file->input.stream) return true;
    }
    return false;
}

/* Each worker may have a helper process, and those get a quarter of the memory between them. If one
 * alone needs more, the pager lends what it can, and it does not outlive a pass without work. */
static gk_status run_lanes(pass *job, gk_error *error) {
    gk_workspace *workspace = job->load->workspace;
    size_t share = workspace->tuning.memory / 4;
    size_t each = gk_helper_pool_process_memory(&job->load->helpers);
    if (!uses_helpers(job)) {
        if (each > share) gk_helper_pool_trim(&job->load->helpers, 0);
        each = 1;
    }
    unsigned workers = (unsigned)gk_clamp(share / each, 1, workspace->tuning.workers);
    size_t loan = gk_min(each - gk_min(each, share), workspace->pager.keep / 2);
    if (loan && !gk_pager_lend(&workspace->pager, loan)) loan = 0;
    job->lane_count = gk_min(workers, MOST_LANES);
    for (size_t i = 0; i < job->lane_count; i++)
        pthread_mutex_init(&job->lanes[i].lock, NULL);
    gk_status status = gk_parallel_for(workers, workers, work, job, error);
    for (size_t i = 0; i < job->lane_count; i++) {
        close_lane(&job->lanes[i]);
        pthread_mutex_destroy(&job->lanes[i].lock);
    }
    gk_pager_repay(&workspace->pager, loan);
    return status;
}

gk_status gk_load_pass(gk_load *load, bool vertices, gk_error *error) {
    pass job = {.load = load, .files.budget = load->budget, .long_rows = PTHREAD_MUTEX_INITIALIZER};
    uint64_t bytes = 0;
    for (size_t i = 0; i < load->file_count; i++) {
        if (gk_source_makes_vertices(load->files[i].source->plan) != vertices) continue;
        gk_buf_add(&job.files, &i, sizeof i);
        bytes += load->files[i].input.size;
    }
    gk_status status = gk_buf_check(&job.files, error);
    if (!status && job.files.size) {
        status = gk_meter_start(&load->workspace->meter,
                                vertices ? "reading vertices" : "reading edges", bytes, error);
        if (!status) status = run_lanes(&job, error);
    }
    gk_helper_pool_trim(&load->helpers, vertices);
    gk_buf_release(&job.files);
    pthread_mutex_destroy(&job.long_rows);
    return status;
}
