/* A temporary file that is written from start to end, and then read through a map. */
#ifndef GK_BASE_SPILL_FILE_H
#define GK_BASE_SPILL_FILE_H

#include "base/buf.h"
#include "base/temp_file.h"

/* Zero it and open the file to start. */
typedef struct {
    gk_temp_file file;
    gk_buf pending;
    uint64_t size; /* of the file */
    gk_bytes map;
} gk_spill_file;

gk_status gk_spill_file_add(gk_spill_file *spill, const void *data, size_t size, gk_error *error);

/* Writes what is pending, so that the file can be read. */
gk_status gk_spill_file_flush(gk_spill_file *spill, gk_error *error);

/* Ends the writing, and sets `map`. */
gk_status gk_spill_file_map(gk_spill_file *spill, gk_error *error);

void gk_spill_file_release(gk_spill_file *spill);

#endif
