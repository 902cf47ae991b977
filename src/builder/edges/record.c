#include "builder/edges/record.h"

void gk_edge_add_identity(gk_buf *out, const gk_type_entry *type, gk_bytes cells) {
    for (size_t i = 0; i < type->type.identity_count; i++) {
        gk_cell cell;
        if (!gk_cells_find(cells, type->identity[i], &cell)) cell = (gk_cell){0};
        gk_buf_add_byte(out, cell.code);
        gk_buf_add_sized(out, cell.payload);
    }
}
