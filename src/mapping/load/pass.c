#include "mapping/load/pass.h"

#include "base/parallel.h"
#include "mapping/load/convert.h"
#include "source/csv/row_errors.h"

enum { MOST_LANES = 16 };

typedef struct {
    pthread_mutex_t lock;
    gk_csv_file csv;
    gk_source_schema *schema; /* NULL if no file is open */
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
    gk_csv_chunk chunk;
    gk_source_schema *schema;
    size_t file;
    uint64_t file_bytes;
    gk_csv_rows rows;
    gk_converter converter;
} chunk_reader;

/* Counts the lines of a file that has been read to its end, and those above its first row. */
static void count_file(gk_load *load, const lane *from) {
    gk_load_file *file = &load->files[from->file];
    gk_line_counts lines = from->csv.above;
    lines.read = from->csv.line - 1;
    pthread_mutex_lock(&load->lock);
    gk_line_counts_add(&file->source->counts.lines, &lines);
    file->guessed_lines = from->csv.guessed_lines;
    file->source->stated_rows += from->csv.stated_rows;
    file->unended = from->csv.unended;
    pthread_mutex_unlock(&load->lock);
}

/* Opens the next file that has rows. Returns GK_DONE if none is left. */
static gk_status open_next(pass *job, lane *from, gk_error *error) {
    gk_status status = GK_OK;
    while (!status && !from->schema) {
        gk_csv_close(&from->csv);
        size_t next = atomic_fetch_add(&job->next_file, 1);
        if (next >= GK_LENGTH(size_t, &job->files)) return GK_DONE;
        from->file = GK_ITEMS(size_t, &job->files)[next];
        from->counted = 0;
        status = gk_load_open_file(job->load, from->file, &from->csv, &from->schema, error);
        if (!status && !from->schema) count_file(job->load, from);
    }
    return status;
}

static gk_status take_chunk(pass *job, lane *from, chunk_reader *own, gk_error *error) {
    gk_status status;
    while (!(status = open_next(job, from, error))) {
        status = gk_csv_read_chunk(&from->csv, &from->schema->layout.dialect,
                                   job->load->workspace->tuning.chunk, &own->chunk, error);
        if (status != GK_DONE) break;
        count_file(job->load, from);
        from->schema = NULL;
    }
    if (status) {
        from->schema = NULL;
        return status;
    }
    uint64_t offset = gk_max(gk_stream_offset(from->csv.stream), from->counted);
    own->schema = from->schema;
    own->file = from->file;
    own->file_bytes = offset - from->counted;
    from->counted = offset;
    return GK_OK;
}

static gk_status record_malformed(chunk_reader *own, gk_row_id row_id, gk_error *error) {
    gk_buf *why = &own->converter.text;
    why->size = 0;
    const char *column = gk_csv_explain_row(&own->rows, why);
    gk_problem_kind kind =
        own->rows.state == GK_ROW_NOT_TEXT ? GK_PROBLEM_ENCODING : GK_PROBLEM_MALFORMED;
    const char *reason = gk_buf_text(why);
    if (why->failed) return gk_fail_memory(error, why->budget);
    return gk_problem_add(own->converter.worker, (gk_origin){row_id, 0}, kind, column, reason,
                          error);
}

static gk_status count_chunk(gk_load *load, chunk_reader *own, gk_error *error) {
    gk_row_counts *total = &own->schema->source->counts;
    gk_row_counts counts = own->converter.counts;
    pthread_mutex_lock(&load->lock);
    gk_line_counts_add(&total->lines, &counts.lines);
    gk_line_counts_add(&total->lines, &own->rows.lines);
    total->filtered_rows += counts.filtered_rows;
    total->skipped_vertices += counts.skipped_vertices;
    total->skipped_edges += counts.skipped_edges;
    total->rows_near_header += counts.rows_near_header;
    total->short_rows += own->rows.short_rows;
    total->long_rows += own->rows.long_rows;
    for (size_t i = 0; i < GK_MAX_WARNINGS; i++)
        total->warnings[i] += counts.warnings[i];
    pthread_mutex_unlock(&load->lock);
    own->converter.counts = (gk_row_counts){0};
    return gk_meter_add(&load->workspace->meter, counts.lines.rows, own->file_bytes, error);
}

static gk_status convert_row(chunk_reader *own, gk_error *error) {
    const gk_csv_rows *rows = &own->rows;
    gk_converter *converter = &own->converter;
    gk_row_id row_id = gk_row_id_of(own->file, rows->record.line);
    if (rows->state && rows->state <= GK_ROW_HEADER) {
        bool marked = gk_bytes_start_with(rows->record.raw, gk_bytes_of("\uFEFF"));
        if (marked ||
            !gk_binding_takes_names_for_values(&converter->binding, rows->state == GK_ROW_HEADER)) {
            converter->counts.lines.repeated_headers++;
            return GK_OK;
        }
        converter->counts.rows_near_header++;
    }
    converter->counts.lines.rows++;
    if (rows->state > GK_ROW_HEADER) return record_malformed(own, row_id, error);
    return gk_convert(converter, rows->fields, row_id);
}

static gk_status convert_chunk(gk_load *load, chunk_reader *own, gk_error *error) {
    gk_csv_rows *rows = &own->rows;
    gk_status status = gk_converter_start(&own->converter, load, own->schema, error);
    if (!status)
        status = gk_csv_rows_start(rows, &own->schema->layout, load->scanner, &own->chunk, error);
    while (!status && !(status = gk_csv_rows_next(rows, error)))
        status = convert_row(own, error);
    return status == GK_DONE ? count_chunk(load, own, error) : status;
}

static void init_reader(chunk_reader *own, pass *job, gk_worker *worker) {
    gk_buf empty = {.budget = job->load->budget};
    *own =
        (chunk_reader){.chunk = {empty, empty, .long_size = job->load->workspace->tuning.long_row,
                                 .long_row_lock = &job->long_rows}};
    gk_csv_rows_init(&own->rows, empty.budget);
    gk_converter_init(&own->converter, job->load, worker);
}

static void release_reader(chunk_reader *own) {
    gk_converter_release(&own->converter);
    gk_csv_rows_release(&own->rows);
    gk_csv_chunk_release(&own->chunk);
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
        if (own->chunk.is_long) status = end_long_row(job, own, status, task->error);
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

static gk_status run_lanes(pass *job, gk_error *error) {
    unsigned workers = job->load->workspace->tuning.workers;
    job->lane_count = gk_min(workers, MOST_LANES);
    for (size_t i = 0; i < job->lane_count; i++)
        pthread_mutex_init(&job->lanes[i].lock, NULL);
    gk_status status = gk_parallel_for(workers, workers, work, job, error);
    for (size_t i = 0; i < job->lane_count; i++) {
        gk_csv_close(&job->lanes[i].csv);
        pthread_mutex_destroy(&job->lanes[i].lock);
    }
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
    gk_buf_release(&job.files);
    pthread_mutex_destroy(&job.long_rows);
    return status;
}
