#include "base/memory.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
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
    if (!gk_budget_charge(budget->parent, size))
        return atomic_fetch_sub(&budget->used, size), false;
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
                     "values do; raise --memory or lower --threads",
                     budget->limit / GK_MIB);
    else
        gk_error_set(error, GK_NO_MEMORY, "out of memory%s", budget ? "; lower --memory" : "");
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

enum { FULL_SLAB = 64 * 1024 };

struct gk_arena_slab {
    alignas(max_align_t) struct gk_arena_slab *next;
    size_t size;
};

/* Slabs start small, since most arenas stay so, and double up to a limit. */
static bool add_slab(gk_arena *arena, size_t needed) {
    size_t usual = arena->slabs ? gk_min(2 * arena->slabs->size, FULL_SLAB) : 512;
    size_t size = gk_max(needed, usual);
    struct gk_arena_slab *slab = gk_resize(arena->budget, NULL, sizeof *slab + size + GK_SLACK);
    if (!slab) return false;
    *slab = (struct gk_arena_slab){arena->slabs, size};
    arena->slabs = slab;
    arena->at = (uint8_t *)(slab + 1);
    arena->left = size;
    return true;
}

void *gk_arena_take(gk_arena *arena, size_t count, size_t size) {
    bool sane = !__builtin_mul_overflow(count, size, &size) && size < SIZE_MAX / 2;
    size = (size + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
    if (!sane || ((!arena->slabs || size > arena->left) && !add_slab(arena, size))) {
        arena->failed = true;
        return NULL;
    }
    void *block = arena->at;
    arena->at += size;
    arena->left -= size;
    return block;
}

void *gk_arena_alloc(gk_arena *arena, size_t count, size_t size) {
    void *block = gk_arena_take(arena, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

/* Several slabs are replaced by one that holds as much, so that the same use needs no more. */
void gk_arena_reset(gk_arena *arena) {
    size_t total = 0;
    for (const struct gk_arena_slab *slab = arena->slabs; slab; slab = slab->next)
        total += slab->size;
    arena->failed = false;
    if (arena->slabs && (arena->slabs->next || total > GK_MIB)) {
        gk_arena_release(arena);
        if (total <= GK_MIB) add_slab(arena, total);
    } else if (arena->slabs) {
        arena->at = (uint8_t *)(arena->slabs + 1);
        arena->left = total;
    }
}

/* While slabs are still growing they are kept, so that a reset learns how much is needed. */
void gk_arena_rewind(gk_arena *arena, const gk_arena *mark) {
    if (arena->slabs != mark->slabs && arena->slabs->size < FULL_SLAB) return;
    for (struct gk_arena_slab *slab = arena->slabs, *next; slab != mark->slabs; slab = next) {
        next = slab->next;
        gk_free(slab);
    }
    *arena = (gk_arena){mark->budget, mark->slabs, mark->at, mark->left, arena->failed};
}

char *gk_arena_text(gk_arena *arena, gk_bytes text) {
    char *copy = gk_arena_alloc(arena, text.size + 1, 1);
    if (copy && text.size) memcpy(copy, text.data, text.size);
    return copy;
}

char *gk_arena_format(gk_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t capacity = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = gk_arena_alloc(arena, capacity, 1);
    if (!text) return NULL;
    va_start(arguments, format);
    vsnprintf(text, capacity, format, arguments);
    va_end(arguments);
    return text;
}

void gk_arena_release(gk_arena *arena) {
    for (struct gk_arena_slab *slab = arena->slabs, *next; slab; slab = next) {
        next = slab->next;
        gk_free(slab);
    }
    arena->slabs = NULL;
    arena->left = 0;
    arena->failed = false;
}
