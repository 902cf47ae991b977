/* An arena is a stack of slabs, and hands out the newest from its start to its end. */
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/arena.h"

enum { FULL_SLAB = 64 * 1024 };

struct gk_arena_slab {
    alignas(max_align_t) struct gk_arena_slab *next;
    size_t size;
    size_t total; /* of its size and those of the slabs before it */
};

size_t gk_arena_size(const gk_arena *arena) {
    return arena->slabs ? arena->slabs->total : 0;
}

/* Slabs start small, since most arenas stay so, and double up to a limit. */
static bool add_slab(gk_arena *arena, size_t needed) {
    size_t usual = arena->slabs ? gk_min(2 * arena->slabs->size, FULL_SLAB) : 512;
    size_t size = gk_max(needed, usual);
    struct gk_arena_slab *slab = gk_resize(arena->budget, NULL, sizeof *slab + size + GK_SLACK);
    if (!slab) return false;
    *slab = (struct gk_arena_slab){arena->slabs, size, gk_arena_size(arena) + size};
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

void gk_arena_end_at(gk_arena *arena, const uint8_t *end) {
    size_t unused = (size_t)(arena->at - end) / alignof(max_align_t) * alignof(max_align_t);
    arena->at -= unused;
    arena->left += unused;
}

/* Several slabs are replaced by one that holds as much, so that the same use needs no more. */
void gk_arena_reset(gk_arena *arena) {
    size_t total = gk_arena_size(arena);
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
