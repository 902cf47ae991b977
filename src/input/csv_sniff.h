/* Finds the delimiter and the header in the first lines of a file. */
#ifndef GK_INPUT_CSV_SNIFF_H
#define GK_INPUT_CSV_SNIFF_H

#include "input/csv_file.h"

typedef struct {
    gk_dialect dialect;
    gk_csv_record header; /* the first row if the header is stated; no fields if neither is there */
    size_t end;           /* of that record and its line end */
    uint64_t next_line;
    uint64_t title_lines;
} gk_sniffed;

/* `sample` is whole lines, from the file's current one on. The header's names go to `heading`. */
gk_status gk_csv_sniff(const gk_csv_file *file, gk_bytes sample, const gk_csv_options *options,
                       gk_sniffed *found, gk_heading *heading, gk_error *error);

#endif
