#include "store/catalog/index_entry.h"

#include "value/key.h"

gk_value gk_indexed_value(const gk_key_space *space, gk_index_part part, gk_bytes key,
                          gk_bytes cells, gk_arena *arena) {
    gk_value values[GK_MAX_KEY_PARTS];
    gk_cell cell;
    if (part.in_key && gk_key_read(key, space, arena, values)) return values[part.number];
    if (!part.in_key && gk_cells_find(cells, (uint16_t)part.number, &cell) &&
        gk_payload_read(cell.code, cell.payload, arena, values))
        return values[0];
    return (gk_value){.type = GK_NULL};
}

bool gk_index_entry_add(gk_buf *out, const gk_catalog *catalog, size_t index, gk_id vertex,
                        gk_bytes key, gk_bytes cells, gk_arena *arena) {
    const gk_index_layout *layout = &catalog->layouts[index];
    const gk_key_space *space = &catalog->spaces[layout->space];
    for (size_t i = 0; i < catalog->indexes[index].property_count; i++) {
        gk_value value = gk_indexed_value(space, layout->parts[i], key, cells, arena);
        if (i == 0 && value.type == GK_NULL) return false;
        gk_key_add_tagged(out, &value);
    }
    gk_buf_add64_big(out, vertex);
    return true;
}
