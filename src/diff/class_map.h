/* Maps the vertices of one store to their classes, in two mapped temporary files.
 *
 * Classes mostly count up by one from vertex to vertex. A block of vertices in which they do is
 * kept as its first class alone. So where stores differ little the map stays in the processor's
 * cache, and an edge's ends cost no wait for memory.
 *
 * Call order: open; add each vertex's class; finish; get, from any threads; release. */
#ifndef GK_DIFF_CLASS_MAP_H
#define GK_DIFF_CLASS_MAP_H

#include "base/spill_file.h"

/* This bit is in the class of a vertex without a key. */
#define GK_KEYLESS ((uint64_t)1 << 63)
/* This one is in the entry of a block whose classes are listed. The rest is their index. */
#define GK_LISTED GK_KEYLESS

enum { GK_CLASS_BLOCK = 512 };

typedef struct {
    gk_spill_file blocks; /* an entry of eight bytes for each block */
    gk_spill_file listed; /* the classes of the other blocks */
    uint64_t listed_count;
    size_t count; /* in the open block */
    uint64_t open[GK_CLASS_BLOCK];
} gk_class_map;

/* Makes a map that can be opened or released. */
void gk_class_map_init(gk_class_map *map, gk_budget *budget);
gk_status gk_class_map_open(gk_class_map *map, const char *folder, gk_error *error);
void gk_class_map_release(gk_class_map *map);

gk_status gk_class_map_close_block(gk_class_map *map, gk_error *error);

static inline gk_status gk_class_map_add(gk_class_map *map, uint64_t class, gk_error *error) {
    map->open[map->count++] = class;
    return map->count < GK_CLASS_BLOCK ? GK_OK : gk_class_map_close_block(map, error);
}

gk_status gk_class_map_finish(gk_class_map *map, gk_error *error);

static inline uint64_t gk_class_map_get(const gk_class_map *map, uint64_t vertex) {
    uint64_t entry = GK_ITEMS(const uint64_t, &map->blocks.map)[vertex / GK_CLASS_BLOCK] +
                     vertex % GK_CLASS_BLOCK;
    return entry & GK_LISTED ? GK_ITEMS(const uint64_t, &map->listed.map)[entry ^ GK_LISTED]
                             : entry;
}

#endif
