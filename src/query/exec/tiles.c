#include "query/exec/tiles.h"

#include "base/huge_alloc.h"

enum { MISSES_BEFORE_PLACES = 64 };

/* Adds to a counter that is below its goal. Returns true to the one caller that makes it reach
 * that.
 */
static bool reaches(atomic_uint *counter, unsigned amount, unsigned goal) {
    if (atomic_load_explicit(counter, memory_order_relaxed) >= goal) return false;
    unsigned before = atomic_fetch_add_explicit(counter, amount, memory_order_relaxed);
    return before < goal && before + amount >= goal;
}

/* Tiles are the first thing to do without when memory is short. */
static bool has_room(const gk_executor *worker) {
    const gk_budget *pool = worker->budget->parent;
    const gk_budget *own = &worker->query->tile_budget;
    return !own->exceeded && worker->budget->used < worker->budget->limit / 2 &&
           (!pool || pool->used < pool->limit / 2);
}

/* Once there are many tiles, the next ones get a slab of huge pages. */
static void reserve(gk_executor *worker) {
    enum { MANY = 1024 * 1024, LOW = 128 * 1024, SLAB = 16 * 1024 * 1024 };
    gk_arena *tiles = &worker->tiles;
    const gk_budget *budget = tiles->budget;
    const gk_budget *pool = worker->budget->parent;
    if (gk_arena_size(tiles) < MANY || tiles->left >= LOW || (pool && pool->limit < 64 * SLAB) ||
        (budget->limit - budget->used) / gk_executor_count(worker->query) < 2 * SLAB)
        return;
    uint8_t *slab = gk_arena_take(tiles, SLAB, 1);
    tiles->failed = false;
    if (!slab) return;
    gk_advise_huge(slab, SLAB);
    gk_arena_end_at(tiles, slab);
}

static void *make_tile(gk_executor *worker, const gk_tiling *tiling, gk_id first) {
    if (worker->failure.status) return NULL; /* The recovery below would forget that failure. */
    reserve(worker);
    gk_arena outer = worker->eval.arena;
    gk_arena mark = worker->eval.arena = worker->tiles;
    void *tile = tiling->make(worker, tiling->context, first, gk_min(tiling->end - first, GK_TILE));
    if (!tile) gk_arena_rewind(&worker->eval.arena, &mark);
    worker->tiles = worker->eval.arena;
    worker->tiles.failed = false;
    worker->eval.arena = outer;
    /* What is wrong with the store shows when it is read itself. */
    if (!tile) gk_eval_recover(&worker->eval);
    return tile;
}

void *gk_tile_miss(gk_executor *worker, const gk_tiling *tiling, gk_id id, unsigned misses) {
    gk_tiles *tiles = tiling->tiles;
    gk_tile_place *places = gk_tile_places(tiles);
    if (!places) {
        /* The places of a large store take a while to clear. */
        size_t count = (tiling->end >> GK_TILE_SHIFT) + 1;
        unsigned price = MISSES_BEFORE_PLACES + (unsigned)gk_min(count / 64, UINT16_MAX);
        if (!reaches(&tiles->misses, misses, price) || !has_room(worker)) return NULL;
        places = gk_arena_alloc(&worker->tiles, count, sizeof *places);
        atomic_store_explicit(&tiles->places, places, memory_order_release);
        if (!places) return NULL;
    }
    gk_tile_place *place = &places[id >> GK_TILE_SHIFT];
    if (!reaches(&place->misses, misses, tiling->price) || !has_room(worker)) return NULL;
    void *tile = make_tile(worker, tiling, id - id % GK_TILE);
    atomic_store_explicit(&place->tile, tile, memory_order_release);
    return tile;
}
