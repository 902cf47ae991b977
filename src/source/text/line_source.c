#include "source/text/line_source.h"

gk_status gk_line_source_open(gk_source_reader *reader, gk_error *error) {
    const gk_source_options *options = reader->options;
    gk_chunker *file = &((gk_line_reader *)reader)->file;
    gk_status status = gk_chunker_open(file, reader->input, options->csv.encoding, options->scanner,
                                       options->budget, error);
    file->read_ahead = options->read_ahead;
    return status ? status
                  : gk_chunker_skip(file, options->csv.skip, &reader->totals.lines.skipped, error);
}

void gk_line_source_close(gk_source_reader *reader, bool for_good) {
    (void)for_good;
    gk_chunker_close(&((gk_line_reader *)reader)->file);
}

gk_status gk_line_source_take(gk_source_reader *reader, gk_source_cursor *cursor, size_t size,
                              gk_error *error) {
    gk_chunker *file = &((gk_line_reader *)reader)->file;
    gk_status status = gk_lines_read_chunk(file, size, &cursor->chunk, error);
    gk_source_note_progress(reader, file);
    return status;
}

gk_status gk_line_source_start(gk_source_cursor *cursor, gk_error *error) {
    (void)error;
    *(gk_lines *)cursor->state = gk_lines_of(&cursor->chunk, cursor->options->csv.dialect.comment);
    return GK_OK;
}

gk_status gk_line_source_next(gk_source_cursor *cursor, gk_line *line, gk_error *error) {
    while (gk_lines_next(cursor->state, line, &cursor->counts.lines)) {
        cursor->counts.lines.rows++;
        if (line->is_text && line->text.size <= GK_MAX_FIELD) return GK_OK;
        if (line->is_text)
            gk_explain_too_long(&cursor->message, line->text);
        else
            gk_explain_not_text(&cursor->message, line->text, cursor->options->csv.rules.advice);
        gk_status status = gk_source_reject(cursor, line->number, !line->is_text, NULL, error);
        if (status) return status;
    }
    return GK_DONE;
}

gk_status gk_line_source_find_row(gk_source_cursor *cursor, uint64_t number, gk_buf *text,
                                  gk_error *error) {
    gk_line line = {0};
    (void)error;
    while (line.number < number)
        if (!gk_lines_next(cursor->state, &line, &cursor->counts.lines)) return GK_DONE;
    gk_buf_add_bytes(text, line.text);
    return GK_OK;
}
