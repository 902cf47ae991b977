#include "base/memory.h"

#include <stdalign.h>
#include <stdlib.h>

/* Stands before every block, so that freeing needs no size and no budget. */
typedef struct {
    alignas(max_align_t) gk_budget *budget;
    size_t size;
} header;

bool gk_budget_charge(gk_budget *budget, size_t size) {
    if (!budget) return true;
    size_t used = atomic_load(&budget->used);
    do {
        if (size > budget->limit - used) {
            atomic_store(&budget->exceeded, true);
            return false;
        }
    } while (!atomic_compare_exchange_weak(&budget->used, &used, used + size));
    if (!gk_budget_charge(budget->parent, size)) {
        atomic_fetch_sub(&budget->used, size);
        return false;
    }
    size_t peak = atomic_load(&budget->peak);
    while (peak < used + size && !atomic_compare_exchange_weak(&budget->peak, &peak, used + size))
        continue;
    return true;
}

void gk_budget_refund(gk_budget *budget, size_t size) {
    for (; budget && size; budget = budget->parent)
        atomic_fetch_sub(&budget->used, size);
}

void gk_error_set_memory(gk_error *error, const gk_budget *budget) {
    if (budget && atomic_load(&budget->exceeded))
        gk_error_set(error, GK_NO_MEMORY,
                     "this input needs more than the memory budget of %zu MiB, as very long "
                     "values do; raise options.memory or lower options.threads",
                     budget->limit / GK_MIB);
    else
        gk_error_set(error, GK_NO_MEMORY, "out of memory%s",
                     budget ? "; lower options.memory" : "");
}

void *gk_resize(gk_budget *budget, void *block, size_t size) {
    header *old = block ? (header *)block - 1 : NULL;
    size_t old_size = old ? old->size : 0;
    if (size > SIZE_MAX / 2) return NULL;
    size += sizeof(header);
    size_t growth = size > old_size ? size - old_size : 0;
    if (!gk_budget_charge(budget, growth)) return NULL;
    header *moved = realloc(old, size);
    if (!moved) {
        gk_budget_refund(budget, growth);
        return NULL;
    }
    gk_budget_refund(budget, old_size + growth - size);
    *moved = (header){budget, size};
    return moved + 1;
}

void *gk_alloc(gk_budget *budget, size_t count, size_t size) {
    if (__builtin_mul_overflow(count, size, &size)) return NULL;
    void *block = gk_resize(budget, NULL, size);
    if (block) memset(block, 0, size);
    return block;
}

void gk_free(void *block) {
    if (!block) return;
    header *start = (header *)block - 1;
    gk_budget_refund(start->budget, start->size);
    free(start);
}
