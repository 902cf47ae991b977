#include "server/common/reclaim.h"

#include <malloc.h>

void gk_reclaim(gk_server *server, size_t freed) {
    /* The next request finds this much at once, so it does not add up. */
    if (freed < 256 * GK_KIB) return;
    size_t allowance = gk_min(server->options.total_memory / 16, 32 * GK_MIB);
    if (atomic_fetch_add(&server->freed_memory, freed) + freed < allowance) return;
    server->freed_memory = 0;
    malloc_trim(0);
}
