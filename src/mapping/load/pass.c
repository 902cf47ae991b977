/* Reads files on all workers.
 *
 * A few files are open at a time, each in a lane. A worker takes chunks from its own lane, which
 * moves on to the next file when one ends. Once no file is left to open, it helps in the others. So
 * many small or compressed files are read side by side, and one large one is shared. The order in
 * which rows arrive does not matter, since each carries its place.
 *
 * A row that is too long for a worker's share of the memory is read by one worker at a time, which
 * then gives back all that it has taken. */
#include "base/parallel.h"
#include "builder/builder.h"
#include "mapping/load/convert.h"
#include "source/csv/row_errors.h"

enum { MOST_LANES = 16 };

typedef struct {
    pthread_mutex_t lock;
    gk_csv_file csv;
    gk_source_schema *sheet; /* NULL if no file is open */
    size_t file;
    uint64_t counted; /* bytes of it that the meter knows of */
} lane;

typedef struct {
    gk_load *run;
    gk_buf files; /* their numbers */
    atomic_size_t next_file;
    lane lanes[MOST_LANES];
    size_t lane_count;
    pthread_mutex_t long_rows;
} pass;

typedef struct {
    gk_csv_chunk chunk;
    gk_source_schema *sheet;
    size_t file;
    uint64_t file_bytes;
    gk_csv_rows rows;
    gk_converter converter;
} hand;

/* Counts the lines of a file that has been read to its end, and those above its first row. */
static void count_file(gk_load *run, const lane *from) {
    gk_load_file *file = &run->files[from->file];
    gk_line_counts lines = from->csv.above;
    lines.read = from->csv.line - 1;
    pthread_mutex_lock(&run->lock);
    gk_line_counts_add(&file->source->counts.lines, &lines);
    file->guessed_lines = from->csv.guessed_lines;
    file->source->stated_rows += from->csv.stated_rows;
    file->unended = from->csv.unended;
    pthread_mutex_unlock(&run->lock);
}

/* GK_DONE if no file is left. */
static gk_status open_next(pass *job, lane *from, gk_error *error) {
    gk_status status = GK_OK;
    while (!status && !from->sheet) {
        gk_csv_close(&from->csv);
        size_t next = atomic_fetch_add(&job->next_file, 1);
        if (next >= GK_LENGTH(size_t, &job->files)) return GK_DONE;
        from->file = GK_ITEMS(size_t, &job->files)[next];
        from->counted = 0;
        status = gk_load_open_file(job->run, from->file, &from->csv, &from->sheet, error);
        if (!status && !from->sheet) count_file(job->run, from);
    }
    return status;
}

static gk_status take_chunk(pass *job, lane *from, hand *own, gk_error *error) {
    gk_status status;
    while (!(status = open_next(job, from, error))) {
        status = gk_csv_read_chunk(&from->csv, &from->sheet->layout.dialect,
                                   job->run->builder->tuning.chunk, &own->chunk, error);
        if (status != GK_DONE) break;
        count_file(job->run, from);
        from->sheet = NULL;
    }
    if (status) {
        from->sheet = NULL;
        return status;
    }
    uint64_t offset = gk_max(gk_stream_offset(from->csv.stream), from->counted);
    own->sheet = from->sheet;
    own->file = from->file;
    own->file_bytes = offset - from->counted;
    from->counted = offset;
    return GK_OK;
}

static gk_status note_unsound(hand *own, gk_row_id place, gk_error *error) {
    gk_buf *why = &own->converter.text;
    why->size = 0;
    const char *column = gk_csv_explain_row(&own->rows, why);
    gk_problem_kind kind =
        own->rows.state == GK_ROW_NOT_TEXT ? GK_PROBLEM_ENCODING : GK_PROBLEM_MALFORMED;
    const char *reason = gk_buf_text(why);
    if (why->failed) return gk_fail_memory(error, why->budget);
    return gk_problem_add(own->converter.worker, (gk_origin){place, 0}, kind, column, reason,
                          error);
}

static gk_status count_chunk(gk_load *run, hand *own, gk_error *error) {
    gk_row_counts *total = &own->sheet->source->counts;
    gk_row_counts counts = own->converter.counts;
    pthread_mutex_lock(&run->lock);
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
    pthread_mutex_unlock(&run->lock);
    own->converter.counts = (gk_row_counts){0};
    return gk_meter_add(&run->builder->meter, counts.lines.rows, own->file_bytes, error);
}

static gk_status convert_row(hand *own, gk_error *error) {
    const gk_csv_rows *rows = &own->rows;
    gk_converter *converter = &own->converter;
    gk_row_id place = gk_row_id_of(own->file, rows->record.line);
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
    if (rows->state > GK_ROW_HEADER) return note_unsound(own, place, error);
    return gk_convert(converter, rows->fields, place);
}

static gk_status convert_chunk(gk_load *run, hand *own, gk_error *error) {
    gk_csv_rows *rows = &own->rows;
    gk_status status = gk_converter_start(&own->converter, run, own->sheet, error);
    if (!status)
        status = gk_csv_rows_start(rows, &own->sheet->layout, run->scanner, &own->chunk, error);
    while (!status && !(status = gk_csv_rows_next(rows, error)))
        status = convert_row(own, error);
    return status == GK_DONE ? count_chunk(run, own, error) : status;
}

static void init_hand(hand *own, pass *job, gk_worker *worker) {
    gk_buf empty = {.budget = job->run->budget};
    *own = (hand){.chunk = {empty, empty, .long_size = worker->builder->tuning.long_row,
                            .long_rows = &job->long_rows}};
    gk_csv_rows_init(&own->rows, empty.budget);
    gk_converter_init(&own->converter, worker);
}

static void release_hand(hand *own) {
    gk_converter_release(&own->converter);
    gk_csv_rows_release(&own->rows);
    gk_csv_chunk_release(&own->chunk);
}

static gk_status end_long_row(pass *job, hand *own, gk_status status, gk_error *error) {
    gk_worker *worker = own->converter.worker;
    release_hand(own);
    init_hand(own, job, worker);
    if (!status) status = gk_feed_free_buffers(worker, error);
    pthread_mutex_unlock(&job->long_rows);
    return status;
}

static gk_status work_in_lane(pass *job, lane *from, hand *own, const gk_task *task) {
    gk_status status = GK_OK;
    while (!status && !gk_task_cancelled(task)) {
        pthread_mutex_lock(&from->lock);
        status = take_chunk(job, from, own, task->error);
        pthread_mutex_unlock(&from->lock);
        if (!status) status = convert_chunk(job->run, own, task->error);
        if (own->chunk.is_long) status = end_long_row(job, own, status, task->error);
    }
    return status == GK_DONE ? GK_OK : status;
}

static gk_status work(void *context, const gk_task *task) {
    pass *job = context;
    hand own;
    init_hand(&own, job, &job->run->builder->workers[task->worker]);
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < job->lane_count; i++)
        status = work_in_lane(job, &job->lanes[(task->number + i) % job->lane_count], &own, task);
    release_hand(&own);
    return status;
}

static gk_status run_lanes(pass *job, gk_error *error) {
    unsigned workers = job->run->builder->tuning.workers;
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

gk_status gk_load_pass(gk_load *run, bool vertices, gk_error *error) {
    pass job = {.run = run, .files.budget = run->budget, .long_rows = PTHREAD_MUTEX_INITIALIZER};
    uint64_t bytes = 0;
    for (size_t i = 0; i < run->file_count; i++) {
        if (gk_source_makes_vertices(run->files[i].source->plan) != vertices) continue;
        gk_buf_add(&job.files, &i, sizeof i);
        bytes += run->files[i].input.size;
    }
    gk_status status = gk_buf_check(&job.files, error);
    if (!status && job.files.size) {
        status = gk_meter_start(&run->builder->meter,
                                vertices ? "reading vertices" : "reading edges", bytes, error);
        if (!status) status = run_lanes(&job, error);
    }
    gk_buf_release(&job.files);
    pthread_mutex_destroy(&job.long_rows);
    return status;
}
