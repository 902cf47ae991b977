#include "source/csv/row_reader.h"

enum { CHUNK_SIZE = 64 * 1024 };

gk_status gk_csv_reader_open(gk_csv_reader *scan, const gk_input *input,
                             const gk_csv_options *options, gk_budget *budget, gk_error *error) {
    scan->chunk = (gk_csv_chunk){.bytes.budget = budget, .marks.budget = budget};
    gk_csv_rows_init(&scan->rows, budget);
    return gk_csv_open(&scan->file, &scan->layout, input, options, gk_scanner_best(), budget,
                       error);
}

gk_status gk_csv_reader_next(gk_csv_reader *scan, gk_error *error) {
    if (gk_column_names_count(&scan->layout.heading) == 0) return GK_DONE;
    gk_status status = scan->rows.layout ? gk_csv_rows_next(&scan->rows, error) : GK_DONE;
    while (status == GK_DONE) {
        status =
            gk_csv_read_chunk(&scan->file, &scan->layout.dialect, CHUNK_SIZE, &scan->chunk, error);
        if (!status)
            status = gk_csv_rows_start(&scan->rows, &scan->layout, scan->file.scanner, &scan->chunk,
                                       error);
        if (status) return status;
        status = gk_csv_rows_next(&scan->rows, error);
    }
    return status;
}

void gk_csv_reader_close(gk_csv_reader *scan) {
    gk_csv_rows_release(&scan->rows);
    gk_csv_chunk_release(&scan->chunk);
    gk_csv_layout_release(&scan->layout);
    gk_csv_close(&scan->file);
}
