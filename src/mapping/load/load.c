#include "mapping/load/load.h"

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
