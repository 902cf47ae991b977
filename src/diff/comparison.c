#include "diff/comparison.h"

enum { STEPS_AT_ONCE = 64 * 1024 };

gk_status gk_diff_add_change(gk_diff *diff, const gk_change_record *change, gk_error *error) {
    gk_diff_owner(diff, change->owner)->counts[change->kind] += change->times;
    return gk_spill_file_add(&diff->changes, change, sizeof *change, error);
}

gk_status gk_diff_count_step(gk_diff *diff, gk_error *error) {
    if (++diff->steps % STEPS_AT_ONCE) return GK_OK;
    gk_store_release_pages(diff->sides[GK_BEFORE].store);
    gk_store_release_pages(diff->sides[GK_AFTER].store);
    return gk_meter_add(&diff->workspace.meter, STEPS_AT_ONCE, STEPS_AT_ONCE, error);
}
