#include "base/spill_file.h"

enum { FLUSH_SIZE = 64 * 1024 };

static gk_status flush(gk_spill_file *tape, gk_error *error) {
    gk_status status = gk_buf_check(&tape->pending, error);
    if (!status)
        status = gk_temp_file_write(&tape->file, gk_buf_bytes(&tape->pending), tape->size, error);
    tape->size += tape->pending.size;
    tape->pending.size = 0;
    return status;
}

gk_status gk_spill_file_add(gk_spill_file *tape, const void *data, size_t size, gk_error *error) {
    gk_buf_add(&tape->pending, data, size);
    return tape->pending.size >= FLUSH_SIZE ? flush(tape, error) : GK_OK;
}

gk_status gk_spill_file_map(gk_spill_file *tape, gk_error *error) {
    gk_status status = flush(tape, error);
    return status ? status : gk_temp_file_map(&tape->file, tape->size, &tape->map, error);
}

void gk_spill_file_release(gk_spill_file *tape) {
    gk_unmap(&tape->map);
    gk_temp_file_close(&tape->file);
    gk_buf_release(&tape->pending);
}
