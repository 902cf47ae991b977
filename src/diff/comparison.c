#include "diff/comparison.h"

gk_status gk_diff_add_change(gk_diff *diff, const gk_change_record *change, gk_error *error) {
    gk_diff_owner(diff, change->owner)->counts[change->kind] += change->times;
    return gk_spill_file_add(&diff->changes, change, sizeof *change, error);
}

void gk_diff_release_pages(const gk_diff *diff) {
    gk_store_release_pages(diff->sides[GK_BEFORE].store);
    gk_store_release_pages(diff->sides[GK_AFTER].store);
}
