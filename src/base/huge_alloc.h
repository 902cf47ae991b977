/* Large blocks straight from the kernel, in huge pages where their size allows. */
#ifndef GK_BASE_HUGE_ALLOC_H
#define GK_BASE_HUGE_ALLOC_H

#include "base/memory.h"

#define GK_HUGE_PAGE (2 * GK_MIB)

/* Zeroed memory, or NULL. Untouched parts take none of the machine's. */
void *gk_huge_alloc(gk_budget *budget, size_t size);

/* Accepts a slab whose data is NULL. */
void gk_huge_free(gk_budget *budget, gk_bytes slab);

#endif
