/* How a record says that it does more than add. Its cells then start with some that no store has:
 * first an action, unless that is to add, and then the properties and labels that it removes, in
 * any order. */
#ifndef GK_BUILDER_CHANGE_H
#define GK_BUILDER_CHANGE_H

#include "batch/cells.h"
#include "value/cell.h"

typedef enum {
    GK_ACTION_ADD,    /* or upsert */
    GK_ACTION_IMPLY,  /* An edge names the vertex, which is made if it does not exist. */
    GK_ACTION_UPDATE, /* but do not make */
    GK_ACTION_DELETE,
    /* These two are for the edges of one type from one start. The first takes those of the bases
     * away, and the second those of earlier rows too. In a record both are GK_ACTION_REPLACE, whose
     * cell holds the origin before which edges go. */
    GK_ACTION_REPLACE,
    GK_ACTION_SUPERSEDE,
} gk_action;

/* These codes are no type's. An action's cell has the action in place of a name. */
enum { GK_ACTION_CELL = GK_LABEL - 3, GK_REMOVED_PROPERTY, GK_REMOVED_LABEL };

static inline bool gk_cells_start_with_change(gk_bytes cells) {
    return cells.size && cells.data[2] >= GK_ACTION_CELL && cells.data[2] < GK_LABEL;
}

/* Takes the action off some cells. */
static inline gk_action gk_cells_take_action(gk_bytes *cells) {
    bool has_action = cells->size && cells->data[2] == GK_ACTION_CELL;
    return has_action ? (gk_action)gk_cell_next(cells).name : GK_ACTION_ADD;
}

/* Returns the cells that are values and labels. */
static inline gk_bytes gk_cells_after_changes(gk_bytes cells) {
    while (gk_cells_start_with_change(cells))
        gk_cell_next(&cells);
    return cells;
}

static inline size_t gk_action_size(gk_action action) {
    return action == GK_ACTION_ADD ? 0 : gk_cell_size(0);
}

/* Writes the action's cell, if it has one, and returns its end. */
static inline uint8_t *gk_action_store(uint8_t *at, gk_action action) {
    if (action == GK_ACTION_ADD) return at;
    return gk_cell_store(at, (gk_cell){(uint16_t)action, GK_ACTION_CELL, {0}});
}

static inline void gk_cells_add_removal(gk_buf *cells, uint16_t name, bool of_label) {
    gk_cell_add(cells, (gk_cell){name, of_label ? GK_REMOVED_LABEL : GK_REMOVED_PROPERTY, {0}});
}

/* Adds a removal for each column that has no value in a row. */
static inline void gk_cells_remove_absent(gk_buf *cells, const gk_named_vector *columns,
                                          size_t width, size_t row) {
    for (size_t i = 0; i < width; i++)
        if (columns[i].values.types[row] == GK_NULL)
            gk_cells_add_removal(cells, columns[i].name, false);
}

#endif
