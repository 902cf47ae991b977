#include "base/spill_file.h"

enum { FLUSH_SIZE = 64 * 1024 };

static gk_status flush(gk_tape *tape, gk_error *error) {
    gk_status status = gk_buf_check(&tape->pending, error);
    if (!status)
        status = gk_scratch_write(&tape->file, gk_buf_bytes(&tape->pending), tape->size, error);
    tape->size += tape->pending.size;
    tape->pending.size = 0;
    return status;
}

gk_status gk_tape_add(gk_tape *tape, const void *data, size_t size, gk_error *error) {
    gk_buf_add(&tape->pending, data, size);
    return tape->pending.size >= FLUSH_SIZE ? flush(tape, error) : GK_OK;
}

gk_status gk_tape_map(gk_tape *tape, gk_error *error) {
    gk_status status = flush(tape, error);
    return status ? status : gk_scratch_map(&tape->file, tape->size, &tape->map, error);
}

void gk_tape_release(gk_tape *tape) {
    gk_unmap(&tape->map);
    gk_scratch_close(&tape->file);
    gk_buf_release(&tape->pending);
}
