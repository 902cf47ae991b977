/* Writes a sorter's records, in order, to a temporary file, and maps it. Unlike the groups of a
 * sorted scan, they can then be read from any place, and more than once. They lie back to back, as
 * in a page, and words have become records. */
#ifndef GK_SORT_SORTED_FILE_H
#define GK_SORT_SORTED_FILE_H

#include "base/spill_file.h"
#include "sort/sorter.h"

/* The sorter's sinks must be closed, and the sorter is released. Release the file whatever the
 * result. */
gk_status gk_sorted_file_write(gk_sorter *sorter, gk_spill_file *file, gk_error *error);

#endif
