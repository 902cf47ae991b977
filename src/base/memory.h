/* Allocation against a budget, and an arena for things that are freed together. */
#ifndef GK_BASE_MEMORY_H
#define GK_BASE_MEMORY_H

#include <stdatomic.h>

#include "base/bytes.h"
#include "base/error.h"

/* Shared by threads. Wherever a budget is asked for, NULL means no limit. */
typedef struct gk_budget {
    size_t limit;
    struct gk_budget *parent; /* which is charged too, or NULL */
    atomic_size_t used;
    atomic_size_t peak;
    atomic_bool exceeded; /* tells a refusal by the budget from one by the system */
} gk_budget;

/* Accounts for memory that comes from elsewhere: mmap, or inside a library. */
bool gk_budget_charge(gk_budget *budget, size_t size);
void gk_budget_refund(gk_budget *budget, size_t size);

void gk_error_set_memory(gk_error *error, const gk_budget *budget);
#define gk_fail_memory(error, budget) (gk_error_set_memory(error, budget), (gk_status)GK_NO_MEMORY)

/* A zeroed array, or NULL. Blocks from these two are freed with gk_free, which accepts NULL. */
void *gk_alloc(gk_budget *budget, size_t count, size_t size);

/* As realloc(3): new bytes are not zeroed, and failure leaves the block as it was. */
void *gk_resize(gk_budget *budget, void *block, size_t size);

void gk_free(void *block);

/* Zero it and set the budget to start. What it returns stays put until reset or release. */
typedef struct {
    gk_budget *budget;
    struct gk_arena_slab *slabs;
    uint8_t *at;
    size_t left;
    bool failed; /* some allocation returned NULL */
} gk_arena;

/* A zeroed, aligned array with GK_SLACK behind it, or NULL. */
void *gk_arena_alloc(gk_arena *arena, size_t count, size_t size);

/* The same, but not zeroed. */
void *gk_arena_take(gk_arena *arena, size_t count, size_t size);

/* NUL-terminated copies, or NULL. */
char *gk_arena_text(gk_arena *arena, gk_bytes text);
char *gk_arena_format(gk_arena *arena, const char *format, ...) GK_PRINTF(2, 3);

/* The bytes that it holds, used or not. */
size_t gk_arena_size(const gk_arena *arena);

/* Ends the life of everything in it, and forgets a failure, but keeps memory for the next use. */
void gk_arena_reset(gk_arena *arena);

/* Ends the life of what came after `mark`, which is an earlier copy of the arena. */
void gk_arena_rewind(gk_arena *arena, const gk_arena *mark);

/* Frees everything; the arena can be used again. */
void gk_arena_release(gk_arena *arena);

#endif
