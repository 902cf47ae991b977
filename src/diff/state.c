#include "diff/state.h"

enum { FLUSH_SIZE = 64 * 1024, STEPS_AT_ONCE = 64 * 1024 };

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

gk_status gk_diff_note(gk_diff *diff, const gk_noted_change *change, gk_error *error) {
    gk_diff_owner(diff, change->owner)->counts[change->kind] += change->times;
    return gk_tape_add(&diff->changes, change, sizeof *change, error);
}

gk_status gk_diff_step(gk_diff *diff, gk_error *error) {
    if (++diff->steps % STEPS_AT_ONCE) return GK_OK;
    gk_store_unload(diff->sides[GK_BEFORE].store);
    gk_store_unload(diff->sides[GK_AFTER].store);
    return gk_meter_add(&diff->builder->meter, STEPS_AT_ONCE, STEPS_AT_ONCE, error);
}
