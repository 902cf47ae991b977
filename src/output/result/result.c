/* Writes a query's rows as a table, as CSV, as JSON lines, or as a Parquet or an Arrow file. */
#include "output/result/result.h"

#include "base/text.h"
#include "output/arrow/columnar_file.h"
#include "output/common/csv_quote.h"
#include "output/common/text_sink.h"
#include "output/json/query_value.h"
#include "output/result/cypher_text.h"
#include "output/result/text_table.h"
#include "query/query.h"
#include "store/scan/reader.h"
#include "value/print.h"
#include "value/scan.h"

typedef struct {
    gk_query *query;
    const gk_result_options *options;
    const char *const *names;
    size_t width;
    gk_text_sink sink;
    gk_json_writer json; /* writes to the sink */
    gk_buf cell;
    gk_text_table table;
    gk_result_counts counts;
} writer;

static void add_escaped(gk_buf *out, gk_bytes text) {
    while (text.size) {
        char piece[256];
        text = gk_bytes_after(text, gk_text_escape(text, piece, sizeof piece));
        gk_buf_add_text(out, piece);
    }
}

/* JSON keeps bidirectional controls as they are, so a value that is printed as that needs this. */
static void escape_cell(writer *w) {
    gk_buf printed = w->cell;
    w->cell = (gk_buf){printed.budget, .failed = printed.failed};
    add_escaped(&w->cell, gk_buf_bytes(&printed));
    gk_buf_release(&printed);
}

static bool may_hold_text(const gk_value *value) {
    return value->type == GK_JSON || (value->type != GK_NULL && !gk_type_is_scalar(value->type));
}

static bool add_to_table(writer *w, size_t column, const gk_value *value) {
    (void)column;
    if (value->type == GK_STRING)
        add_escaped(&w->cell, gk_value_text(value));
    else if (!gk_print_cypher_text(&w->query->main.graph, &w->cell, value))
        return false;
    if (may_hold_text(value)) escape_cell(w);
    gk_text_table_add(&w->table, gk_buf_bytes(&w->cell), gk_type_is_number(value->type),
                      &w->sink.text);
    return true;
}

/* Tells whether a spreadsheet could take the text for a formula: it starts with = @ + or -, and is
 * not just a number. */
static bool may_be_formula(gk_bytes text) {
    text = gk_text_trim(text);
    while (gk_scan_any(&text, "\r\n"))
        continue;
    if (!gk_scan_any(&text, "+-")) return gk_scan_any(&text, "=@");
    while (gk_scan_any(&text, "0123456789.,"))
        continue;
    return text.size > 0;
}

static void add_field(gk_buf *out, gk_bytes text) {
    bool plain = text.data && text.size > 0;
    for (size_t i = 0; plain && i < text.size; i++)
        plain = text.data[i] >= ' ' && !strchr(",;\"", text.data[i]);
    (plain ? gk_buf_add_bytes : gk_csv_quote)(out, text);
}

static bool add_to_csv(writer *w, size_t column, const gk_value *value) {
    if (value->type == GK_STRING && !w->options->verbatim && may_be_formula(gk_value_text(value))) {
        gk_buf_add_byte(&w->cell, '\'');
        w->counts.guarded++;
    }
    if (value->type == GK_STRING && w->options->for_terminal)
        add_escaped(&w->cell, gk_value_text(value));
    else if (gk_type_is_scalar(value->type))
        gk_print_scalar(&w->cell, value);
    else if (!gk_json_write_query_value(&(gk_json_writer){.out = &w->cell}, GK_SHAPE_APOC,
                                        &w->query->main.graph, value))
        return false;
    if (w->options->for_terminal && may_hold_text(value)) escape_cell(w);
    if (value->type != GK_NULL) add_field(&w->sink.text, gk_buf_bytes(&w->cell));
    gk_buf_add_byte(&w->sink.text, column + 1 < w->width ? ',' : '\n');
    return true;
}

static bool add_to_jsonl(writer *w, size_t column, const gk_value *value) {
    if (column == 0) gk_json_begin_object(&w->json);
    gk_json_write_name(&w->json, gk_bytes_of(w->names[column]));
    if (!gk_json_write_query_value(&w->json, GK_SHAPE_APOC, &w->query->main.graph, value))
        return false;
    if (column + 1 < w->width) return true;
    gk_json_end_object(&w->json);
    gk_json_end_line(&w->json);
    return true;
}

/* Adds a row, or the column names if `row` is NULL. */
static gk_status add_row(writer *w, const gk_value *row, gk_error *error) {
    static bool (*const formats[])(writer *, size_t,
                                   const gk_value *) = {[GK_RESULT_TABLE] = add_to_table,
                                                        [GK_RESULT_CSV] = add_to_csv,
                                                        [GK_RESULT_JSONL] = add_to_jsonl};
    bool added = true;
    for (size_t i = 0; added && i < w->width; i++) {
        gk_value value = row ? row[i] : gk_string(w->names[i]);
        w->cell.size = 0;
        added =
            formats[w->options->format](w, i, &value) &&
            (!(w->cell.failed || w->sink.text.failed) || gk_eval_fail_memory(&w->query->main.eval));
    }
    return added ? gk_text_sink_flush_if_full(&w->sink, error) : gk_query_abort(w->query, error);
}

static gk_status start_text(writer *w, gk_error *error) {
    w->names = gk_query_columns(w->query, &w->width);
    w->json.out = &w->sink.text;
    w->table.columns = w->width;
    w->table.width = gk_min(w->options->width, UINT32_MAX);
    w->sink.text.budget = &w->query->budget;
    return w->options->format == GK_RESULT_JSONL ? GK_OK : add_row(w, NULL, error);
}

/* A table that has all its rows is written at once, since counting the rest may take long. */
static gk_status write_text(writer *w, gk_error *error) {
    uint64_t most = w->options->format == GK_RESULT_TABLE ? w->options->most_rows : 0;
    const gk_value *row;
    gk_status status = start_text(w, error);
    while (!status && !(status = gk_query_next(w->query, &row, error))) {
        if (!most || w->counts.rows < most) status = add_row(w, row, error);
        if (++w->counts.rows != most || status) continue;
        gk_text_table_flush(&w->table, &w->sink.text);
        status = gk_text_sink_flush(&w->sink, error);
    }
    gk_text_table_flush(&w->table, &w->sink.text);
    w->counts.cut = w->table.cut;
    w->counts.hidden_columns = w->table.hidden;
    return status == GK_DONE ? GK_OK : status;
}

static gk_status poll_query(void *context, gk_error *error) {
    const gk_query_options *options = &((const gk_query *)context)->options;
    if (!options->keep_going || options->keep_going(options->context)) return GK_OK;
    return gk_fail(error, GK_CANCELLED, "the query was cancelled");
}

/* The helper is started first, so that it loads while the query runs, and so that no query runs in
 * vain if it is missing. */
static gk_status write_columnar(writer *w, gk_error *error) {
    gk_helper_pool helpers = GK_HELPER_POOL_INIT;
    gk_helper *helper;
    gk_columnar_file file = {w->options->format == GK_RESULT_PARQUET ? GK_PARQUET : GK_IPC_FILE,
                             .helpers = &helpers, .sink = &w->sink};
    gk_arrow_table_options options = {.batch_rows = GK_COLUMNAR_BATCH_ROWS};
    gk_columnar_part whole = {.count = 1, .poll = {poll_query, w->query}};
    gk_status status = gk_helper_acquire(&helpers, 0, &helper, error);
    gk_helper_release(helper);
    if (!status) status = gk_arrow_table_from_query(w->query, &options, &file.table, error);
    if (!status) w->counts.rows = gk_arrow_table_count(file.table);
    if (!status) status = gk_columnar_file_write(&file, &whole, error);
    if (!status) status = gk_columnar_file_finish(&file, error);
    gk_columnar_file_release(&file);
    gk_arrow_table_close(file.table);
    gk_helper_pool_trim(&helpers, 0);
    return status;
}

static void release_writer(writer *w) {
    gk_text_table_release(&w->table);
    gk_buf_release(&w->cell);
    gk_text_sink_release(&w->sink);
}

gk_status gk_export_result(gk_query *query, const gk_result_options *options,
                           gk_result_counts *counts, gk_error *error) {
    gk_export_options where = {.path = options->path,
                               .force = options->force,
                               .write = options->write,
                               .context = options->context};
    writer w = {query, options, .cell.budget = &query->budget};
    if (options->format > GK_RESULT_ARROW)
        return gk_fail(error, GK_INVALID, "there is no such format");
    gk_status status = gk_text_sink_open(&w.sink, query->main.graph.reader->store, &where, error);
    if (!status)
        status = (options->format > GK_RESULT_JSONL ? write_columnar : write_text)(&w, error);
    if (!status) status = gk_text_sink_finish(&w.sink, error);
    if (counts) *counts = w.counts;
    release_writer(&w);
    return status;
}

/* Returns a writer whose sink keeps all of its text. */
static writer writer_to_memory(gk_query *query, const gk_result_options *options) {
    return (writer){query, options, .sink = {.capacity = SIZE_MAX, .file = GK_ATOMIC_FILE_INIT},
                    .json.ascii = true, .cell.budget = &query->budget};
}

/* Gives GK_DONE, and adds nothing, if the row would take the JSON past `room` bytes. */
static gk_status add_to_sample(writer *table, writer *json, const gk_value *row, size_t room,
                               gk_error *error) {
    size_t size = json->sink.text.size;
    gk_status status = add_row(json, row, error);
    if (status || json->sink.text.size <= room) return status ? status : add_row(table, row, error);
    json->sink.text.size = size;
    return GK_DONE;
}

gk_status gk_sample_result(gk_query *query, uint64_t limit, size_t room, gk_arena *arena,
                           gk_result_sample *sample, gk_error *error) {
    static const gk_result_options formats[] = {{.format = GK_RESULT_TABLE},
                                                {.format = GK_RESULT_JSONL}};
    writer table = writer_to_memory(query, &formats[0]);
    writer json = writer_to_memory(query, &formats[1]);
    const gk_value *row;
    *sample = (gk_result_sample){0};
    gk_status status = start_text(&table, error);
    if (!status) status = start_text(&json, error);
    while (!status && sample->kept < limit && !(status = gk_query_next(query, &row, error))) {
        sample->count++;
        status = add_to_sample(&table, &json, row, room, error);
        sample->kept += !status;
    }
    while (status <= GK_DONE && !(status = gk_query_next(query, &row, error)))
        sample->count++;
    if (sample->kept) gk_text_table_flush(&table.table, &table.sink.text);
    sample->table = gk_arena_text(arena, gk_bytes_of(gk_buf_text(&table.sink.text)));
    sample->json_lines = gk_arena_text(arena, gk_bytes_of(gk_buf_text(&json.sink.text)));
    if (status == GK_DONE) status = gk_buf_check(&table.sink.text, error);
    if (!status) status = gk_buf_check(&json.sink.text, error);
    release_writer(&table);
    release_writer(&json);
    return status || !arena->failed ? status : gk_fail_memory(error, NULL);
}
