#include "source/source.h"

#include "base/text.h"
#include "value/json_writer.h"
#include "value/print.h"

gk_status gk_source_open(const gk_source_options *options, const gk_input *input,
                         gk_source_reader **opened, gk_error *error) {
    gk_source_reader *reader = *opened = gk_alloc(options->budget, 1, options->format->reader_size);
    if (!reader) return gk_fail_memory(error, options->budget);
    reader->options = options;
    reader->input = input;
    reader->references = 1;
    return options->format->open(reader, error);
}

static void drop_reference(gk_source_reader *reader) {
    if (!reader || atomic_fetch_sub(&reader->references, 1) > 1) return;
    reader->options->format->close(reader, true);
    gk_free(reader);
}

void gk_source_close(gk_source_reader *reader) {
    if (reader) reader->options->format->close(reader, false);
    drop_reference(reader);
}

void gk_source_cursor_init(gk_source_cursor *cursor, gk_budget *budget) {
    *cursor = (gk_source_cursor){
        .chunk.bytes.budget = budget, .arena.budget = budget, .message.budget = budget};
}

static void release_state(gk_source_cursor *cursor) {
    if (cursor->state) cursor->options->format->release_state(cursor->state);
    gk_free(cursor->state);
    cursor->state = NULL;
}

void gk_source_cursor_release(gk_source_cursor *cursor) {
    release_state(cursor);
    drop_reference(cursor->reader);
    cursor->reader = NULL;
    cursor->has_chunk = false;
    gk_buf_release(&cursor->chunk.bytes);
    gk_arena_release(&cursor->arena);
    gk_buf_release(&cursor->message);
}

gk_status gk_source_take(gk_source_reader *reader, gk_source_cursor *cursor, size_t size,
                         gk_error *error) {
    const gk_source_options *options = reader->options;
    cursor->has_chunk = cursor->is_started = false;
    if (reader->empty) return GK_DONE;
    if (cursor->options != options) release_state(cursor);
    cursor->options = options;
    if (!cursor->state) cursor->state = gk_alloc(options->budget, 1, options->format->state_size);
    if (!cursor->state) return gk_fail_memory(error, options->budget);
    atomic_fetch_add(&reader->references, 1);
    drop_reference(cursor->reader);
    cursor->reader = reader;
    gk_status status = options->format->take(reader, cursor, size, error);
    cursor->has_chunk = !status;
    return status;
}

/* Spaces around the text are ignored, unless the marker has them too. */
static bool is_null_marker(const gk_source_options *options, gk_bytes text) {
    gk_bytes trimmed = gk_text_trim(text);
    for (size_t i = 0; i < options->null_count; i++) {
        gk_bytes marker = gk_bytes_of(options->nulls[i]);
        if (gk_bytes_equal(marker.size == text.size ? text : trimmed, marker)) return true;
    }
    return false;
}

bool gk_source_prints_as_null(const gk_source_options *options, const gk_value *value,
                              gk_buf *scratch) {
    if (options->null_count == 0 || value->type == GK_STRING) return false;
    scratch->size = 0;
    (gk_type_has_items(value->type) ? gk_print_json : gk_print_scalar)(scratch, value);
    bool marked = !scratch->failed && is_null_marker(options, gk_buf_bytes(scratch));
    scratch->size = 0;
    return marked;
}

/* A marker in quotes is text. */
static void apply_null_markers(const gk_source_options *options, gk_field *fields, size_t count) {
    for (gk_field *field = fields; field < fields + count; field++)
        if (!field->quoted && is_null_marker(options, gk_field_bytes(field)))
            *field = gk_absent_field();
}

static gk_status start_chunk(gk_source_cursor *cursor, gk_error *error) {
    if (!cursor->has_chunk) return GK_DONE;
    const gk_source_format *format = cursor->options->format;
    if (cursor->is_started || !format->start) return GK_OK;
    cursor->is_started = true;
    return format->start(cursor, error);
}

gk_status gk_source_next(gk_source_cursor *cursor, gk_batch *batch, gk_error *error) {
    const gk_source_options *options = cursor->options;
    gk_status status = start_chunk(cursor, error);
    if (status) return status;
    do {
        gk_arena_reset(&cursor->arena);
        status = options->format->next(cursor, batch, error);
        if (cursor->arena.failed) return gk_fail_memory(error, options->budget);
    } while (!status && batch->count == 0);
    if (status || options->null_count == 0) return status;
    for (size_t i = 0; i < (batch->present ? batch->present_count : batch->width); i++)
        apply_null_markers(options,
                           (gk_field *)batch->columns[batch->present ? batch->present[i] : i],
                           batch->count);
    return GK_OK;
}

gk_status gk_source_find_row(gk_source_cursor *cursor, uint64_t line, gk_buf *text,
                             gk_error *error) {
    gk_status status = start_chunk(cursor, error);
    return status ? status : cursor->options->format->find_row(cursor, line, text, error);
}

/* The items of a list are copied, since an expression may share them. */
static void trim_text(gk_arena *arena, gk_value *value) {
    if (value->type == GK_STRING) gk_value_set_text(value, gk_text_trim(gk_value_text(value)));
    if (value->type != GK_LIST) return;
    gk_value *items = gk_arena_take(arena, value->as.list.count, sizeof *items);
    for (size_t i = 0; items && i < value->as.list.count; i++) {
        items[i] = value->as.list.items[i];
        if (items[i].type == GK_STRING) trim_text(arena, &items[i]);
    }
    if (items) value->as.list.items = items;
}

gk_field gk_source_field_of(const gk_source_options *options, gk_arena *arena, gk_value value,
                            gk_bytes json) {
    const gk_csv_row_rules *rules = &options->csv.rules;
    if (rules->trim == GK_TRIM_BOTH) trim_text(arena, &value);
    gk_bytes text = value.type == GK_STRING ? gk_value_text(&value) : json;
    bool absent = value.type == GK_STRING && text.size == 0
                      ? rules->empty == GK_EMPTY_ABSENT
                      : options->null_count && text.data && is_null_marker(options, text);
    gk_field field = absent ? gk_absent_field() : gk_field_of(arena, &value, json);
    if (gk_field_is_text(&field) && field.size) field.quoted = false;
    return field;
}

gk_status gk_source_start_batch(gk_source_cursor *cursor, size_t width, gk_batch *batch,
                                gk_batch_space *space, gk_error *error) {
    /* Columns that lie a power of two apart would compete for the same lines of the cache. */
    size_t capacity = gk_batch_capacity(width);
    gk_arena *arena = &cursor->arena;
    *space = (gk_batch_space){gk_arena_take(arena, capacity, sizeof *space->row_ids),
                              gk_arena_take(arena, capacity * width, sizeof *space->fields),
                              capacity - (capacity > 16 ? 4 : 0)};
    const gk_field **columns = gk_arena_take(arena, width, sizeof(gk_field *));
    if (arena->failed) return gk_fail_memory(error, arena->budget);
    for (size_t i = 0; i < width; i++)
        columns[i] = space->fields + i * space->capacity;
    *batch = (gk_batch){.row_ids = space->row_ids, .width = width, .columns = columns};
    return GK_OK;
}

gk_status gk_source_reject(gk_source_cursor *cursor, uint64_t line, bool of_encoding,
                           const char *column, gk_error *error) {
    const char *reason = gk_buf_text(&cursor->message);
    gk_status status = gk_buf_check(&cursor->message, error);
    if (!status && cursor->on_bad_row)
        status = cursor->on_bad_row(cursor->context, cursor->first_id + line, of_encoding, column,
                                    reason, error);
    cursor->message.size = 0;
    return status;
}

void gk_source_note_progress(gk_source_reader *reader, const gk_chunker *file) {
    reader->offset = gk_stream_offset(file->stream);
    reader->totals.lines.read = file->line - 1;
    reader->totals.unended = file->unended;
}

void gk_line_counts_add(gk_line_counts *total, const gk_line_counts *more) {
    total->read += more->read;
    total->rows += more->rows;
    total->continued += more->continued;
    total->headers += more->headers;
    total->repeated_headers += more->repeated_headers;
    total->titles += more->titles;
    total->comments += more->comments;
    total->blank += more->blank;
    total->skipped += more->skipped;
}
