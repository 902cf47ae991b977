#include "diff/class_map.h"

void gk_class_map_init(gk_class_map *map, gk_budget *budget) {
    map->blocks = map->listed = (gk_spill_file){GK_TEMP_FILE_INIT, .pending.budget = budget};
    map->listed_count = map->count = 0;
}

gk_status gk_class_map_open(gk_class_map *map, const char *folder, gk_error *error) {
    gk_status status = gk_temp_file_open(&map->blocks.file, folder, error);
    return status ? status : gk_temp_file_open(&map->listed.file, folder, error);
}

void gk_class_map_release(gk_class_map *map) {
    gk_spill_file_release(&map->blocks);
    gk_spill_file_release(&map->listed);
}

gk_status gk_class_map_close_block(gk_class_map *map, gk_error *error) {
    uint64_t entry = map->open[0];
    uint64_t irregular = entry & GK_KEYLESS;
    gk_status status = GK_OK;
    for (size_t i = 0; i < map->count; i++)
        irregular |= map->open[i] ^ (entry + i);
    if (irregular) {
        entry = GK_LISTED | map->listed_count;
        map->listed_count += map->count;
        status = gk_spill_file_add(&map->listed, map->open, map->count * sizeof entry, error);
    }
    map->count = 0;
    return status ? status : gk_spill_file_add(&map->blocks, &entry, sizeof entry, error);
}

gk_status gk_class_map_finish(gk_class_map *map, gk_error *error) {
    gk_status status = map->count ? gk_class_map_close_block(map, error) : GK_OK;
    if (!status) status = gk_spill_file_map(&map->blocks, error);
    return status ? status : gk_spill_file_map(&map->listed, error);
}
