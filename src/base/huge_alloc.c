#include "base/huge_alloc.h"

#include <sys/mman.h>
#include <unistd.h>

static uint8_t *map(size_t size) {
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

/* Maps more than is needed, and gives back what lies outside an aligned stretch. */
static uint8_t *map_huge(size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size = (size + page - 1) / page * page;
    uint8_t *start = map(size + GK_HUGE_PAGE);
    if (!start) return NULL;
    size_t before = (0 - (uintptr_t)start) % GK_HUGE_PAGE;
    if (before) munmap(start, before);
    munmap(start + before + size, GK_HUGE_PAGE - before);
    madvise(start + before, size, MADV_HUGEPAGE);
    return start + before;
}

void *gk_huge_alloc(gk_budget *budget, size_t size) {
    if (!gk_budget_charge(budget, size)) return NULL;
    uint8_t *block = size >= GK_HUGE_PAGE ? map_huge(size) : map(size);
    if (!block) gk_budget_refund(budget, size);
    return block;
}

void gk_huge_free(gk_budget *budget, gk_bytes block) {
    if (!block.data) return;
    munmap((void *)block.data, block.size);
    gk_budget_refund(budget, block.size);
}

void gk_advise_huge(void *block, size_t size) {
    size_t before = (0 - (uintptr_t)block) % GK_HUGE_PAGE;
    if (size >= before + GK_HUGE_PAGE)
        madvise((uint8_t *)block + before, (size - before) / GK_HUGE_PAGE * GK_HUGE_PAGE,
                MADV_HUGEPAGE);
}
