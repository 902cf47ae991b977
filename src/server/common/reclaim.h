/* Gives freed memory back to the system.
 *
 * malloc has heaps for different threads, and keeps what is freed in each for later use there. One
 * small block that lives on, such as a cached plan, holds all that was freed below it. So the heaps
 * together can be many times as large as all that was ever allocated at one time. */
#ifndef GK_SERVER_COMMON_RECLAIM_H
#define GK_SERVER_COMMON_RECLAIM_H

#include "server/common/instance.h"

/* Counts bytes that have been freed, and trims the heaps whenever those add up to a small part of
 * the limit on memory. */
void gk_reclaim(gk_server *server, size_t freed);

/* Does so with what a budget has freed since its peak, and starts a new peak. */
static inline void gk_reclaim_since_peak(gk_server *server, gk_budget *budget) {
    gk_reclaim(server, atomic_exchange(&budget->peak, budget->used) - budget->used);
}

#endif
