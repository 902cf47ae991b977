#include "base/spill_file.h"

enum { FLUSH_SIZE = 64 * 1024 };

gk_status gk_spill_file_flush(gk_spill_file *spill, gk_error *error) {
    gk_status status = gk_buf_check(&spill->pending, error);
    if (!status)
        status =
            gk_temp_file_write(&spill->file, gk_buf_bytes(&spill->pending), spill->size, error);
    spill->size += spill->pending.size;
    spill->pending.size = 0;
    return status;
}

gk_status gk_spill_file_add(gk_spill_file *spill, const void *data, size_t size, gk_error *error) {
    gk_buf_add(&spill->pending, data, size);
    return spill->pending.size >= FLUSH_SIZE ? gk_spill_file_flush(spill, error) : GK_OK;
}

gk_status gk_spill_file_map(gk_spill_file *spill, gk_error *error) {
    gk_status status = gk_spill_file_flush(spill, error);
    return status ? status : gk_temp_file_map(&spill->file, spill->size, &spill->map, error);
}

void gk_spill_file_release(gk_spill_file *spill) {
    gk_unmap(&spill->map);
    gk_temp_file_close(&spill->file);
    gk_buf_release(&spill->pending);
}
