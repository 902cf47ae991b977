/* Arrays by id, for a run that visits the same vertices or edges often and in no order.
 *
 * A lookup in the store searches a table and decodes part of a chunk. An array answers in one load,
 * but must be filled first. So it is filled by tiles of consecutive ids, each once it has been
 * missed about as often as would pay for it. A short query thus decodes nothing that it does not
 * read, and a long one takes about twice the time that the better choice would have, at worst.
 *
 * All workers share the tiles, which last as long as the run. When their memory is used up no more
 * are made, and lookups go on in the store. Answers never depend on which tiles there are. */
#ifndef GK_QUERY_EXEC_TILES_H
#define GK_QUERY_EXEC_TILES_H

#include "query/exec/executor.h"

enum { GK_TILE_SHIFT = 10, GK_TILE = 1 << GK_TILE_SHIFT };

typedef struct {
    _Atomic(void *) tile;
    atomic_uint misses;
} gk_tile_place;

typedef struct gk_tiles {
    _Atomic(gk_tile_place *) places; /* NULL until there have been some misses */
    atomic_uint misses;
} gk_tiles;

static inline gk_tile_place *gk_tile_places(gk_tiles *tiles) {
    return atomic_load_explicit(&tiles->places, memory_order_acquire);
}

/* Returns the tile of an id, or NULL. `places` may be NULL. */
static inline void *gk_tile_in(gk_tile_place *places, gk_id id) {
    return places ? atomic_load_explicit(&places[id >> GK_TILE_SHIFT].tile, memory_order_acquire)
                  : NULL;
}

static inline void *gk_tile_of(gk_tiles *tiles, gk_id id) {
    return gk_tile_in(gk_tile_places(tiles), id);
}

/* Fills a tile of `count` ids from `first` on, in the evaluator's arena. Returns NULL if it cannot.
 */
typedef void *(*gk_tile_maker)(gk_executor *worker, const void *context, gk_id first, size_t count);

typedef struct {
    gk_tiles *tiles;
    uint64_t end;   /* of the ids */
    unsigned price; /* the misses after which a tile is made */
    gk_tile_maker make;
    const void *context;
} gk_tiling;

/* Counts misses of an id. If that makes its tile due, it makes and returns it. It never fails. */
void *gk_tile_miss(gk_executor *worker, const gk_tiling *tiling, gk_id id, unsigned misses);

#endif
