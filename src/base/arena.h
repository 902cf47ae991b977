/* An arena: memory for many things that are freed together. */
#ifndef GK_BASE_ARENA_H
#define GK_BASE_ARENA_H

#include "base/memory.h"

/* Zero it and set the budget to start. What it returns does not move until it is reset or released.
 */
typedef struct {
    gk_budget *budget;
    struct gk_arena_slab *slabs;
    uint8_t *at;
    size_t left;
    bool failed; /* some allocation returned NULL */
} gk_arena;

/* Returns a zeroed, aligned array with GK_SLACK behind it, or NULL. */
void *gk_arena_alloc(gk_arena *arena, size_t count, size_t size);

/* Does the same, but leaves the bytes uninitialized. */
void *gk_arena_take(gk_arena *arena, size_t count, size_t size);

/* Gives back what lies beyond `end` in the newest array. */
void gk_arena_end_at(gk_arena *arena, const uint8_t *end);

/* These return a NUL-terminated copy, or NULL. */
char *gk_arena_text(gk_arena *arena, gk_bytes text);
char *gk_arena_format(gk_arena *arena, const char *format, ...) GK_PRINTF(2, 3);

/* Returns the number of bytes that the arena holds, used or not. */
size_t gk_arena_size(const gk_arena *arena);

/* Returns that number, less what is still free in the newest slab. */
static inline size_t gk_arena_used(const gk_arena *arena) {
    return gk_arena_size(arena) - arena->left;
}

/* Frees everything in the arena and forgets a failure, but keeps memory for the next use. */
void gk_arena_reset(gk_arena *arena);

/* Frees what was allocated after `mark`, which is an earlier copy of the arena. */
void gk_arena_rewind(gk_arena *arena, const gk_arena *mark);

/* Frees everything; the arena can be used again. */
void gk_arena_release(gk_arena *arena);

#endif
