#include "store/encoding/offsets.h"

#include "store/format.h"

static size_t mark_count(size_t count) {
    return (count + GK_SIZES_PER_MARK - 1) / GK_SIZES_PER_MARK;
}

void gk_offsets_add(gk_buf *out, uint64_t *sizes, size_t count) {
    gk_packed_add(out, sizes, count);
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sizes[i / GK_SIZES_PER_MARK] = sum += sizes[i];
    gk_packed_add(out, sizes, mark_count(count));
}

gk_offsets gk_offsets_take(gk_cursor *cursor, size_t count) {
    gk_offsets offsets = {.count = count, .sizes = gk_packed_take(cursor, count)};
    offsets.marks = gk_packed_take(cursor, mark_count(count));
    offsets.total = gk_packed_at(&offsets.marks, mark_count(count) - 1);
    cursor->failed |= offsets.total > INT32_MAX;
    return offsets;
}

gk_offsets gk_offsets_take_sizes(gk_cursor *cursor, size_t count, gk_arena *arena) {
    uint8_t *marks = gk_arena_take(arena, mark_count(count), sizeof(uint32_t));
    gk_offsets offsets = {count, 0, gk_packed_take(cursor, count),
                          .marks = {marks, .mask = UINT32_MAX, .width = 32}};
    cursor->failed |= !marks;
    for (size_t i = 0; marks && i < count; i++) {
        uint64_t size = gk_packed_at(&offsets.sizes, i);
        cursor->failed |= size > INT32_MAX - offsets.total;
        offsets.total += size;
        gk_store32(marks + i / GK_SIZES_PER_MARK * sizeof(uint32_t), (uint32_t)offsets.total);
    }
    return offsets;
}

/* Each mark that is passed is checked, so that reading all the values shows that reading any one
 * would give the same. No size can be large enough to make a sum wrap. */
bool gk_offsets_read(gk_offsets *offsets, size_t first, size_t count, gk_bytes *views,
                     gk_interval *interval) {
    gk_packed sizes = offsets->sizes;
    size_t at = first - first % GK_SIZES_PER_MARK;
    uint64_t offset = offsets->next_offset;
    if (offsets->next >= at && offsets->next <= first)
        at = offsets->next;
    else
        offset = at ? gk_packed_at(&offsets->marks, at / GK_SIZES_PER_MARK - 1) : 0;
    uint64_t all_bits = offset;
    for (; at < first; at++) {
        uint64_t size = gk_packed_at(&sizes, at);
        all_bits |= size;
        offset += size;
    }
    interval->start = offset;
    while (at < first + count) {
        size_t mark = at / GK_SIZES_PER_MARK;
        size_t marked = gk_min((mark + 1) * GK_SIZES_PER_MARK, offsets->count);
        for (size_t end = gk_min(marked, first + count); at < end; at++) {
            uint64_t size = views[at - first].size = gk_packed_at(&sizes, at);
            all_bits |= size;
            offset += size;
        }
        if (at == marked && offset != gk_packed_at(&offsets->marks, mark)) return false;
    }
    if (all_bits > INT32_MAX || offset > offsets->total) return false;
    interval->size = offset - interval->start;
    offsets->next = at;
    offsets->next_offset = offset;
    return true;
}
