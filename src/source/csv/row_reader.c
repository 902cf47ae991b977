#include "source/csv/row_reader.h"

enum { CHUNK_SIZE = 64 * 1024 };

gk_status gk_csv_reader_open(gk_csv_reader *reader, const gk_input *input,
                             const gk_csv_options *options, gk_budget *budget, gk_error *error) {
    reader->text = (gk_text_chunk){.bytes.budget = budget};
    reader->chunk = (gk_csv_chunk){&reader->text, .marks.budget = budget};
    gk_csv_rows_init(&reader->rows, budget);
    return gk_csv_open(&reader->file, &reader->layout, input, options, gk_scanner_best(), budget,
                       error);
}

gk_status gk_csv_reader_next(gk_csv_reader *reader, gk_error *error) {
    if (gk_column_names_count(&reader->layout.column_names) == 0) return GK_DONE;
    gk_status status = reader->rows.layout ? gk_csv_rows_next(&reader->rows, error) : GK_DONE;
    while (status == GK_DONE) {
        status = gk_csv_read_chunk(&reader->file, &reader->layout.dialect, CHUNK_SIZE,
                                   &reader->chunk, error);
        if (!status)
            status = gk_csv_rows_start(&reader->rows, &reader->layout, reader->file.text.scanner,
                                       &reader->chunk, error);
        if (status) return status;
        status = gk_csv_rows_next(&reader->rows, error);
    }
    return status;
}

void gk_csv_reader_close(gk_csv_reader *reader) {
    gk_csv_rows_release(&reader->rows);
    gk_buf_release(&reader->text.bytes);
    gk_buf_release(&reader->chunk.marks);
    gk_csv_layout_release(&reader->layout);
    gk_chunker_close(&reader->file.text);
}
