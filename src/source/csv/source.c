#include "source/csv/source.h"

#include "source/csv/row_errors.h"

typedef struct {
    gk_source_reader reader;
    gk_csv_file file;
    gk_csv_layout layout;
} csv_reader;

typedef struct {
    gk_csv_chunk chunk;
    gk_csv_rows rows;
} csv_state;

static gk_status open_csv(gk_source_reader *reader, gk_error *error) {
    csv_reader *own = (csv_reader *)reader;
    const gk_source_options *options = reader->options;
    const gk_csv_layout *layout = &own->layout;
    gk_status status = gk_csv_open(&own->file, &own->layout, reader->input, &options->csv,
                                   options->scanner, options->budget, error);
    if (status) return status;
    own->file.text.read_ahead = options->read_ahead;
    reader->empty = gk_column_names_count(&layout->column_names) == 0;
    reader->columns = &layout->column_names;
    reader->signature = gk_buf_bytes(&layout->signature);
    reader->header = gk_buf_bytes(&layout->raw_header);
    reader->header_line = own->file.header_line;
    reader->semicolons = gk_bytes_equal(layout->dialect.delimiter, gk_bytes_of(";"));
    reader->spaced = layout->dialect.spaced && !options->csv.dialect.spaced;
    reader->totals =
        (gk_source_totals){own->file.above, own->file.guessed_lines, own->file.stated_rows, false};
    gk_source_note_progress(reader, &own->file.text);
    return GK_OK;
}

static void close_csv(gk_source_reader *reader, bool for_good) {
    csv_reader *own = (csv_reader *)reader;
    gk_chunker_close(&own->file.text);
    if (for_good) gk_csv_layout_release(&own->layout);
}

static gk_status take_chunk(gk_source_reader *reader, gk_source_cursor *cursor, size_t size,
                            gk_error *error) {
    csv_reader *own = (csv_reader *)reader;
    csv_state *state = cursor->state;
    if (!state->chunk.text) {
        state->chunk = (gk_csv_chunk){&cursor->chunk, .marks.budget = reader->options->budget};
        gk_csv_rows_init(&state->rows, reader->options->budget);
    }
    gk_status status =
        gk_csv_read_chunk(&own->file, &own->layout.dialect, size, &state->chunk, error);
    gk_source_note_progress(reader, &own->file.text);
    return status;
}

static gk_status start_rows(gk_source_cursor *cursor, gk_error *error) {
    csv_state *state = cursor->state;
    return gk_csv_rows_start(&state->rows, &((csv_reader *)cursor->reader)->layout,
                             cursor->options->scanner, &state->chunk, error);
}

/* Returns whether a row that has the header's names is data. Behind a byte-order mark it never is.
 */
static bool is_data(const gk_source_cursor *cursor, const gk_csv_rows *rows) {
    return !gk_bytes_start_with(rows->record.raw, gk_bytes_of("\uFEFF")) &&
           (rows->state == GK_ROW_HEADER ? cursor->header_is_data : cursor->near_header_is_data);
}

/* Takes one row by the whole grammar, and adds it to the batch if it is good. */
static gk_status take_any_row(gk_source_cursor *cursor, gk_batch *batch,
                              const gk_batch_space *space, gk_error *error) {
    gk_csv_rows *rows = &((csv_state *)cursor->state)->rows;
    gk_source_counts *counts = &cursor->counts;
    gk_status status = gk_csv_rows_next(rows, error);
    if (status) return status;
    if (rows->state > GK_ROW_HEADER) {
        counts->lines.rows++;
        const char *column = gk_csv_explain_row(rows, &cursor->message);
        return gk_source_reject(cursor, rows->record.line, rows->state == GK_ROW_NOT_TEXT, column,
                                error);
    }
    if (rows->state && !is_data(cursor, rows)) {
        counts->lines.repeated_headers++;
        return GK_OK;
    }
    counts->rows_near_header += rows->state != GK_ROW_OK;
    for (size_t i = 0; i < batch->width; i++)
        space->fields[i * space->capacity + batch->count] = rows->fields[i];
    space->row_ids[batch->count++] = cursor->first_id + rows->record.line;
    return GK_OK;
}

static void count_chunk(gk_source_counts *counts, const gk_csv_rows *rows) {
    gk_line_counts_add(&counts->lines, &rows->lines);
    counts->long_rows += rows->long_rows;
    counts->short_rows += rows->short_rows;
}

static gk_status next_batch(gk_source_cursor *cursor, gk_batch *batch, gk_error *error) {
    gk_csv_rows *rows = &((csv_state *)cursor->state)->rows;
    gk_batch_space space;
    if (rows->cursor.at == rows->cursor.bytes.size) {
        count_chunk(&cursor->counts, rows);
        return GK_DONE;
    }
    gk_status status = gk_source_start_batch(cursor, gk_column_names_count(cursor->reader->columns),
                                             batch, &space, error);
    if (status) return status;
    while (!status && batch->count < space.capacity) {
        uint64_t id = cursor->first_id + rows->cursor.line;
        size_t plain = gk_csv_rows_take_plain(rows, space.fields + batch->count, space.capacity,
                                              space.capacity - batch->count);
        for (size_t i = 0, first = batch->count; i < plain; i++)
            space.row_ids[first + i] = id + i;
        batch->count += plain;
        if (batch->count < space.capacity) status = take_any_row(cursor, batch, &space, error);
    }
    cursor->counts.lines.rows += batch->count;
    return status == GK_DONE ? GK_OK : status;
}

static gk_status find_row(gk_source_cursor *cursor, uint64_t line, gk_buf *text, gk_error *error) {
    gk_csv_cursor *at = &((csv_state *)cursor->state)->rows.cursor;
    gk_csv_record record = {0};
    (void)error;
    while (record.line < line)
        if (!gk_csv_split(at, &record, NULL, 0)) return GK_DONE;
    gk_buf_add_bytes(text, record.raw);
    return GK_OK;
}

static void release_state(void *context) {
    csv_state *state = context;
    gk_buf_release(&state->chunk.marks);
    gk_csv_rows_release(&state->rows);
}

const gk_source_format *gk_csv_source(void) {
    static const gk_source_format format = {sizeof(csv_reader), sizeof(csv_state), open_csv,
                                            close_csv,          take_chunk,        start_rows,
                                            next_batch,         find_row,          release_state};
    return &format;
}
