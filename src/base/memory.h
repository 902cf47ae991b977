/* Allocates memory against a budget. */
#ifndef GK_BASE_MEMORY_H
#define GK_BASE_MEMORY_H

#include <stdatomic.h>

#include "base/bytes.h"
#include "base/error.h"

/* A limit on memory, which threads may share. Wherever a budget is asked for, NULL means no limit.
 */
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

/* Returns a zeroed array, or NULL. Blocks from gk_alloc and gk_resize are freed with gk_free, which
 * accepts NULL. */
void *gk_alloc(gk_budget *budget, size_t count, size_t size);

/* Works as realloc(3) does: new bytes are not zeroed, and a failure leaves the block as it was. */
void *gk_resize(gk_budget *budget, void *block, size_t size);

void gk_free(void *block);

#endif
