/* Opens a CSV file: skips what stands above its first row, and finds how the file is written.
 *
 * A byte passes through the modules of this folder in this order:
 *
 *    file.h --> chunk.h --> tokenizer.h --> rows.h, decoder.h
 *
 * Opening consults sniffer.h for the delimiter and the header, and traits.h for what the first rows
 * show. All such judgements are made here, once, so that none depends on where chunks are cut.
 * row_reader.h runs all the steps on one thread. */
#ifndef GK_SOURCE_CSV_FILE_H
#define GK_SOURCE_CSV_FILE_H

#include "graphkiln/report.h"
#include "source/column_names.h"
#include "source/csv/options.h"
#include "source/csv/traits.h"
#include "source/text/chunker.h"

/* A layout says how a file is written. Files with equal signatures have equal layouts. */
typedef struct {
    gk_csv_dialect dialect;
    gk_csv_row_rules rules;
    gk_column_names column_names;
    gk_buf raw_header; /* empty if the file has none */
    gk_buf signature;  /* It starts with the delimiter, and the dialect points into it. */
} gk_csv_layout;

void gk_csv_layout_release(gk_csv_layout *layout);

typedef struct {
    gk_chunker text;
    uint64_t header_line;   /* 0 if the file is empty or has no header */
    uint64_t guessed_lines; /* titles and comments that were skipped without a setting */
    uint64_t stated_rows;   /* the rows that a Matrix Market header announces, or 0 */
    gk_line_counts above;   /* the lines above the first row */
    gk_csv_traits traits;
} gk_csv_file;

/* Opens a file and reads up to its first row. An empty file has a layout without columns. The
 * caller closes `text` and releases the layout, whatever the result. */
gk_status gk_csv_open(gk_csv_file *file, gk_csv_layout *layout, const gk_input *input,
                      const gk_csv_options *options, const gk_scanner *scanner, gk_budget *budget,
                      gk_error *error);

#endif
