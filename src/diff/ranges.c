#include "diff/ranges.h"

/* Moves one range's end back to its first row that is not before the other range's end. */
static gk_status cut_back(gk_diff *diff, gk_range_pair *pair, size_t side, gk_row_order order,
                          gk_error *error) {
    gk_id ids[2] = {pair->end[0], pair->end[1]};
    for (gk_id low = pair->first[side]; low < pair->end[side];) {
        int found;
        ids[side] = low + (pair->end[side] - low) / 2;
        gk_status status = order(diff, pair->owner, ids, &found, error);
        if (status) return status;
        if (side == GK_BEFORE ? found < 0 : found > 0)
            low = ids[side] + 1;
        else
            pair->end[side] = ids[side];
    }
    return GK_OK;
}

/* Each side takes as many rows as it may. The one that has got further then gives some back. */
gk_status gk_ranges_cut(gk_diff *diff, gk_range_pair whole, uint64_t most, gk_row_order order,
                        gk_buf *pairs, gk_error *error) {
    gk_status status = GK_OK;
    while (!status && (whole.first[0] < whole.end[0] || whole.first[1] < whole.end[1])) {
        gk_range_pair pair = whole;
        bool goes_on[2];
        for (size_t side = 0; side < 2; side++) {
            goes_on[side] = whole.end[side] - whole.first[side] > most;
            if (goes_on[side]) pair.end[side] = whole.first[side] + most;
        }
        int found = goes_on[1] - goes_on[0];
        if (order && goes_on[0] && goes_on[1])
            status = order(diff, pair.owner, pair.end, &found, error);
        if (order && !status && found) status = cut_back(diff, &pair, found < 0, order, error);
        gk_buf_add(pairs, &pair, sizeof pair);
        if (order && goes_on[0] && goes_on[1]) gk_diff_release_pages(diff);
        memcpy(whole.first, pair.end, sizeof whole.first);
    }
    return status ? status : gk_buf_check(pairs, error);
}
