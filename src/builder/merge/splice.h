/* The properties and labels of a unit's vertices or edges, while it is merged. Each row of the
 * result is a row of the base, which stays in its columns, or some new cells. If the rows turn out
 * to be just those of one chunk, that is copied.
 *
 * Call order: init; for each unit, start, then keep and add rows in order, then take and encode
 * each piece; release. */
#ifndef GK_BUILDER_MERGE_SPLICE_H
#define GK_BUILDER_MERGE_SPLICE_H

#include "builder/internal.h"

typedef struct {
    gk_worker *worker;
    gk_table_id table;
    gk_column_reader reader;
    gk_arena arena;       /* for what lasts as long as the unit */
    gk_column_group base; /* the unit's range, with the build's numbers for names */
    gk_bytes chunk;       /* that range as it is stored, if it is one chunk that is fit to copy */
    uint32_t *places;     /* each of its rows' in the result, if it has columns */
    size_t kept;          /* of those rows */
    gk_buf cells;         /* gk_bytes: of the new rows that have any */
    gk_buf cell_places;
    size_t count; /* of all the rows */

    gk_arena piece_arena;
    size_t done; /* These three count what has gone into pieces. */
    size_t base_done;
    size_t cells_done;
} gk_splice;

void gk_splice_init(gk_splice *splice, gk_worker *worker, gk_table_id table);
void gk_splice_release(gk_splice *splice);

/* Gives the end, at most `limit`, of a range of the base that suits a unit, and whether it is one
 * chunk. Small chunks go together, so that deletions do not leave ever smaller ones. */
gk_status gk_splice_find_range(gk_splice *splice, uint64_t first, uint64_t limit, uint64_t *end,
                               bool *is_chunk, gk_error *error);

/* Reads a range of the base, which may be empty. The registry must be ranked. */
gk_status gk_splice_start(gk_splice *splice, uint64_t first, uint64_t end, gk_error *error);

/* Returns the cells of a row of that range, in the arena. A failure shows there. */
gk_bytes gk_splice_base_cells(gk_splice *splice, size_t row);

static inline void gk_splice_keep(gk_splice *splice, size_t row) {
    if (splice->places) splice->places[row] = (uint32_t)splice->count;
    splice->count++;
    splice->kept++;
}

static inline void gk_splice_keep_rows(gk_splice *splice, const uint32_t *rows, size_t count) {
    for (size_t i = 0; splice->places && i < count; i++)
        splice->places[rows[i]] = (uint32_t)(splice->count + i);
    splice->count += count;
    splice->kept += count;
}

/* The cells must last as long as the unit. */
void gk_splice_add(gk_splice *splice, gk_bytes cells);

/* Gives the next rows as a group that suits a chunk, or GK_DONE. `keys` has those of all the rows,
 * which count towards its size, or is NULL. */
gk_status gk_splice_take_piece(gk_splice *splice, const gk_bytes *keys, gk_column_group *piece,
                               gk_error *error);

/* Appends the chunks of the last piece, whose first row has the position `first`. */
gk_status gk_splice_encode(gk_splice *splice, const gk_column_group *piece, uint64_t first,
                           gk_buf *output, gk_error *error);

#endif
