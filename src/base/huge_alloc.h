/* Allocates large blocks straight from the kernel, in huge pages where their size allows. */
#ifndef GK_BASE_HUGE_ALLOC_H
#define GK_BASE_HUGE_ALLOC_H

#include "base/memory.h"

#define GK_HUGE_PAGE (2 * GK_MIB)

/* Returns zeroed memory, or NULL. The parts that are never touched take no physical memory. */
void *gk_huge_alloc(gk_budget *budget, size_t size);

/* Frees a block, whose data may be NULL. */
void gk_huge_free(gk_budget *budget, gk_bytes block);

/* Asks for huge pages under a large block from elsewhere, which is yet to be touched. A table that
 * is read in no order then misses the processor's cache of pages far less. */
void gk_advise_huge(void *block, size_t size);

#endif
