#include "query/procedures/heap.h"

static bool precedes(gk_heap_entry a, gk_heap_entry b) {
    return (a.priority < b.priority) | ((a.priority == b.priority) & (a.number < b.number));
}

/* Puts an entry in an empty place, or as far above it as it belongs. */
static void sift_up(gk_heap_entry *entries, size_t at, gk_heap_entry entry) {
    for (; at && precedes(entry, entries[(at - 1) / 2]); at = (at - 1) / 2)
        entries[at] = entries[(at - 1) / 2];
    entries[at] = entry;
}

bool gk_heap_push(gk_buf *heap, gk_heap_entry entry) {
    if (!gk_buf_extend(heap, sizeof entry)) return false;
    sift_up(GK_ITEMS(gk_heap_entry, heap), GK_LENGTH(gk_heap_entry, heap) - 1, entry);
    return true;
}

/* The gap sinks to the bottom before the last entry fills it, since that is where most belong. */
gk_heap_entry gk_heap_pop(gk_buf *heap) {
    gk_heap_entry *entries = GK_ITEMS(gk_heap_entry, heap);
    gk_heap_entry top = *entries;
    heap->size -= sizeof top;
    size_t count = GK_LENGTH(gk_heap_entry, heap);
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && precedes(entries[child + 1], entries[child]);
        entries[at] = entries[child];
    }
    sift_up(entries, at, entries[count]);
    return top;
}
