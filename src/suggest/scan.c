#include "suggest/scan.h"

#include <inttypes.h>

#include "base/parallel.h"
#include "suggest/columns.h"
#include "suggest/csv_layout.h"
#include "suggest/profiler.h"

enum { CHUNK_SIZE = 256 * 1024, MAX_ROUNDS = 3 };

/* What the rows of a file or a table showed, apart from their values. */
typedef struct {
    gk_source_counts counts;
    uint64_t not_utf8;
    uint64_t stray_quotes;
    bool has_escapes; /* A quote follows a backslash. */
    bool has_utf8;
    uint64_t last_row;
    uint64_t total_row;
    uint64_t false_totals;
} findings;

typedef struct {
    gk_suggest_table *table;
    const gk_input *input;
    uint64_t first_id;
    pthread_mutex_t lock; /* guards the reader */
    gk_source_reader *reader;
    bool *wanted;
    bool ended;
    unsigned tasks; /* that have yet to end */
    findings found;
} scanned_file;

typedef struct {
    gk_suggestion *suggestion;
    gk_buf tables;        /* those to read in this round */
    gk_buf files;         /* scanned_file */
    gk_buf tasks;         /* size_t: the file of each */
    pthread_mutex_t lock; /* guards the tables, the findings and the hashes of keys */
} scan_job;

typedef struct {
    scan_job *job;
    scanned_file *file;
    gk_source_cursor cursor;
    gk_profiler profiler;
    findings found;
} scan_task;

static void add_findings(findings *sum, const findings *more) {
    gk_line_counts_add(&sum->counts.lines, &more->counts.lines);
    sum->counts.short_rows += more->counts.short_rows;
    sum->not_utf8 += more->not_utf8;
    sum->stray_quotes += more->stray_quotes;
    sum->has_escapes |= more->has_escapes;
    sum->has_utf8 |= more->has_utf8;
    sum->false_totals += more->false_totals + (sum->total_row && more->total_row);
    sum->last_row = gk_max(sum->last_row, more->last_row);
    sum->total_row = gk_max(sum->total_row, more->total_row);
}

static gk_status note_bad_row(void *context, uint64_t row_id, bool of_encoding, const char *column,
                              const char *reason, gk_error *error) {
    findings *found = context;
    (void)row_id, (void)column, (void)error;
    found->not_utf8 += of_encoding;
    found->stray_quotes += strstr(reason, "quote") != NULL;
    found->has_escapes |= strstr(reason, "escape") != NULL;
    return GK_OK;
}

static bool is_total(gk_bytes text) {
    static const char *const words[] = {"total", "totals", "grand total", "sum", "overall"};
    text = gk_text_trim(text);
    text.size -= text.size && text.data[text.size - 1] == ':';
    for (size_t i = 0; i < GK_COUNT(words); i++)
        if (gk_text_is_word(text, words[i])) return true;
    return false;
}

/* Takes a row of totals off a batch. Such a row ends its file, so only the last can be one. */
static void set_total_aside(scan_task *task, gk_batch *batch) {
    gk_suggest_table *table = task->file->table;
    size_t row = batch->count - 1;
    size_t first = 0;
    task->found.last_row = batch->row_ids[row];
    while (first + 1 < batch->width && !batch->columns[first][row].size)
        first++;
    gk_bytes text = gk_field_bytes(&batch->columns[first][row]);
    if (!table->may_have_total || !is_total(text)) return;
    task->found.false_totals += task->found.total_row != 0;
    task->found.total_row = batch->row_ids[--batch->count];
    pthread_mutex_lock(&task->job->lock);
    gk_suggest_column *column = gk_column_at(&table->columns, first);
    /* One test in the mapping must leave out the totals of all parts. */
    if (table->total_text &&
        (table->total_column != column || !gk_bytes_equal(text, gk_bytes_of(table->total_text))))
        task->found.false_totals++;
    table->total_rows++;
    table->total_column = column;
    table->total_text = gk_arena_text(&table->arena, text);
    pthread_mutex_unlock(&task->job->lock);
}

static gk_status read_chunk(scan_task *task, gk_error *error) {
    const gk_text_chunk *chunk = &task->cursor.chunk;
    bool is_csv = task->file->table->kind == GK_TABLE_CSV;
    uint64_t before = task->profiler.rows;
    gk_status status;
    gk_batch batch;
    if (is_csv && !chunk->ascii && !task->found.has_utf8)
        task->found.has_utf8 = gk_is_mostly_utf8(gk_buf_bytes(&chunk->bytes));
    while (!(status = gk_source_next(&task->cursor, &batch, error))) {
        if (is_csv) set_total_aside(task, &batch);
        gk_profiler_add(&task->profiler, &batch, task->cursor.reader);
    }
    if (status != GK_DONE) return status;
    pthread_mutex_lock(&task->job->lock);
    status = gk_profiler_write_hashes(&task->profiler, &task->job->suggestion->key_hashes, error);
    pthread_mutex_unlock(&task->job->lock);
    return status ? status
                  : gk_meter_add(&task->job->suggestion->meter, task->profiler.rows - before, 1,
                                 error);
}

static gk_status take_chunk(scanned_file *file, gk_source_cursor *cursor, gk_error *error) {
    pthread_mutex_lock(&file->lock);
    gk_status status = file->ended ? GK_DONE : GK_OK;
    if (!status && !file->reader) {
        status = gk_source_open(&file->table->options, file->input, &file->reader, error);
        if (!status && !file->reader->empty &&
            !(file->wanted = gk_want_columns(file->table, file->reader)))
            status = gk_fail_memory(error, NULL);
    }
    if (!status) status = gk_source_take(file->reader, cursor, CHUNK_SIZE, error);
    file->ended |= status > GK_DONE;
    pthread_mutex_unlock(&file->lock);
    return status;
}

static void close_file(scanned_file *file) {
    if (file->reader) file->found.counts.lines.comments += file->reader->totals.lines.comments;
    gk_source_close(file->reader);
    gk_free(file->wanted);
    file->reader = NULL;
    file->wanted = NULL;
}

static gk_status scan_file(void *context, const gk_task *own) {
    scan_job *job = context;
    scanned_file *file =
        GK_ITEMS(scanned_file, &job->files) + GK_ITEMS(size_t, &job->tasks)[own->number];
    scan_task task = {job, file, .found = {.last_row = 0}};
    gk_source_cursor_init(&task.cursor, NULL);
    task.cursor.first_id = file->first_id;
    task.cursor.near_header_is_data = true;
    task.cursor.on_bad_row = note_bad_row;
    task.cursor.context = &task.found;
    gk_status status = gk_profiler_init(&task.profiler, file->table, own->error);
    while (!status && !gk_task_cancelled(own) &&
           !(status = take_chunk(file, &task.cursor, own->error)))
        status = read_chunk(&task, own->error);
    task.found.counts = task.cursor.counts;
    gk_source_cursor_release(&task.cursor);
    pthread_mutex_lock(&job->lock);
    if (status == GK_DONE) status = gk_profiler_merge(&task.profiler, own->error);
    add_findings(&file->found, &task.found);
    if (--file->tasks == 0) close_file(file);
    pthread_mutex_unlock(&job->lock);
    gk_profiler_release(&task.profiler);
    return status;
}

/* Threads share a large file, unless there are files enough for all. */
static void add_tasks(scan_job *job, gk_suggest_table *table) {
    unsigned threads = job->suggestion->options.threads;
    size_t count = GK_LENGTH(gk_input, &table->inputs);
    table->rows = table->total_rows = 0;
    memset(&table->pairs, 0, sizeof table->pairs);
    table->total_text = NULL;
    table->options.read_ahead = threads > 1;
    for (size_t i = 0; i < count; i++) {
        const gk_input *input = GK_ITEMS(gk_input, &table->inputs) + i;
        size_t number = GK_LENGTH(scanned_file, &job->files);
        scanned_file file = {
            table, input, (uint64_t)i << 40, PTHREAD_MUTEX_INITIALIZER,
            .tasks =
                count >= 4 * threads ? 1 : (unsigned)gk_min(threads, 1 + input->size / CHUNK_SIZE)};
        gk_buf_add(&job->files, &file, sizeof file);
        for (unsigned j = 0; j < file.tasks; j++)
            gk_buf_add(&job->tasks, &number, sizeof number);
    }
}

static void add_notes(gk_suggest_table *table, const findings *found) {
    uint64_t comments = found->counts.lines.comments;
    uint64_t short_rows = found->counts.short_rows;
    if (comments && table->options.csv.dialect.comment.size)
        gk_suggest_add_note(table, false, NULL, "%" PRIu64 " line%s a comment", comments,
                            comments == 1 ? " is" : "s are each");
    if (short_rows)
        gk_suggest_add_note(
            table, true, "missing_fields: error",
            "%" PRIu64
            " rows end early. Their last columns are taken to be empty. To refuse them, use",
            short_rows);
}

/* Changes how a table is read if the findings call for that, and returns whether it has. */
static bool revise(gk_suggest_table *table, const findings *found) {
    gk_csv_options *csv = &table->options.csv;
    bool recode =
        table->kind == GK_TABLE_CSV && found->not_utf8 && !found->has_utf8 && !csv->encoding;
    bool plain = csv->dialect.quote == '"' && csv->dialect.escape == GK_NO_BYTE;
    bool unquote = plain && found->stray_quotes && table->delimiter == '\t';
    bool escape =
        plain && !unquote && found->has_escapes && !gk_delimiter_is_blanks(csv->dialect.delimiter);
    if (recode) gk_assume_legacy_encoding(table, gk_bytes_of(""));
    if (escape) {
        csv->dialect.escape = '\\';
        csv->dialect.escape_in_quotes = true;
        gk_suggest_add_note(
            table, true, NULL,
            "a backslash in quotes is taken to escape a quote or another backslash");
    }
    if (unquote) {
        csv->dialect.quote = GK_NO_BYTE;
        gk_suggest_add_note(table, true, "quote: '\"'",
                            "some quotes do not pair up, so all are taken for text. If they "
                            "enclose fields, correct those and use");
    }
    table->may_have_total &= !found->false_totals;
    return recode || escape || unquote || found->false_totals || gk_add_late_columns(table);
}

/* Leaves the tables that need another round in the job. */
static void end_round(scan_job *job, bool last) {
    scanned_file *files = GK_ITEMS(scanned_file, &job->files);
    size_t count = GK_LENGTH(scanned_file, &job->files);
    findings found = {0};
    job->tables.size = 0;
    for (size_t i = 0; i < count; i++) {
        gk_suggest_table *table = files[i].table;
        findings *own = &files[i].found;
        close_file(&files[i]);
        pthread_mutex_destroy(&files[i].lock);
        own->false_totals += own->total_row && own->total_row != own->last_row;
        own->total_row = 0;
        add_findings(&found, own);
        if (i + 1 < count && files[i + 1].table == table) continue;
        if (!last && revise(table, &found))
            gk_buf_add(&job->tables, &table, sizeof(void *));
        else
            add_notes(table, &found);
        found = (findings){0};
    }
    job->files.size = job->tasks.size = 0;
}

/* The columns of JSON stay as they are, with those that came late. */
static gk_status prepare_table(void *context, const gk_task *task) {
    scan_job *job = context;
    gk_suggest_table *table = gk_table_at(&job->tables, task->number);
    bool again = table->columns.size > 0;
    gk_status status =
        again && table->kind == GK_TABLE_JSON ? GK_OK : gk_find_columns(table, task->error);
    gk_suggest_column *column;
    for (size_t i = 0; !status && (column = gk_column_at(&table->columns, i)); i++) {
        table->may_have_total |= !again && column->rules.open & GK_AS_NUMBER && table->width > 1;
        if (again) memset(&column->profile, 0, sizeof column->profile);
        gk_suggest_release_columns(&column->slices);
    }
    return status ? status : gk_meter_add(&job->suggestion->meter, 0, 1, task->error);
}

gk_status gk_scan_tables(gk_suggestion *suggestion, gk_error *error) {
    unsigned threads = suggestion->options.threads;
    scan_job job = {suggestion, .lock = PTHREAD_MUTEX_INITIALIZER};
    gk_buf_add_bytes(&job.tables, gk_buf_bytes(&suggestion->tables));
    gk_status status = gk_meter_start(&suggestion->meter, "finding types", 0, error);
    if (!status)
        status =
            gk_temp_file_open(&suggestion->key_hashes.file, suggestion->options.temp_dir, error);
    for (int round = 1; !status && job.tables.size; round++) {
        size_t count = GK_LENGTH(void *, &job.tables);
        status = gk_parallel_for(threads, count, prepare_table, &job, error);
        for (size_t i = 0; !status && i < count; i++)
            add_tasks(&job, gk_table_at(&job.tables, i));
        if (!status && (job.files.failed || job.tasks.failed)) status = gk_fail_memory(error, NULL);
        if (!status)
            status =
                gk_parallel_for(threads, GK_LENGTH(size_t, &job.tasks), scan_file, &job, error);
        end_round(&job, status || round == MAX_ROUNDS);
    }
    suggestion->failed |= job.tables.failed;
    gk_buf_release(&job.tables);
    gk_buf_release(&job.files);
    gk_buf_release(&job.tasks);
    pthread_mutex_destroy(&job.lock);
    return status ? status : gk_suggestion_check(suggestion, error);
}
