/* The groups of one worker: their keys, and the state of each aggregate in each.
 *
 * Once the table has had to stop growing, rows of the groups that it has still go into it, and the
 * others wait in a sorter for a later turn. The values of a DISTINCT aggregate overflow likewise.
 */
#ifndef GK_QUERY_EXEC_GROUP_TABLE_H
#define GK_QUERY_EXEC_GROUP_TABLE_H

#include "query/exec/row_set.h"
#include "query/exec/row_sorter.h"

/* The table takes rows as columns: the keys, each aggregate's arguments, and then the weights. */
typedef struct {
    const gk_item *aggregates;
    size_t aggregate_count;
    size_t key_count;
    size_t width;
} gk_group_layout;

/* All zeros is an empty table. */
typedef struct {
    size_t count;
    gk_row_set keys;
    struct gk_aggregate_state *aggregates;
    size_t aggregate_count;
    gk_arena arena; /* for what the accumulators point to */
    gk_buf blocks;  /* tells in which block of a split pipeline each group was first met */
    bool takes_all; /* It must not overflow, since its rows come from an overflow. */
    bool is_full;
    gk_row_sorter overflow;
} gk_group_table;

void gk_group_table_release(gk_group_table *table);

/* Empties the table but for its overflow, and keeps its memory if that is little. Without keys it
 * has one group even so. */
bool gk_group_table_clear(gk_executor *worker, gk_group_table *table,
                          const gk_group_layout *layout);

/* Adds rows, and gives the group of each, which is GK_NO_ROW if it has overflowed. The column of
 * weights may be NULL. */
bool gk_group_table_add(gk_executor *worker, gk_group_table *table, const gk_group_layout *layout,
                        const gk_values **columns, size_t count, uint32_t *groups);

/* Fills an empty table with the groups of the workers' tables, in the order of their first rows.
 * Those tables must outlive it, and can only be released. */
bool gk_group_table_merge(gk_executor *worker, gk_group_table *table, const gk_group_layout *layout,
                          gk_group_table *const *parts, size_t part_count);

/* Completes the aggregates, after the last row. */
bool gk_group_table_finish(gk_executor *worker, gk_group_table *table,
                           const gk_group_layout *layout);

/* Returns the keys and then the aggregates' results of `count` groups, in the arena. */
const gk_values **gk_group_table_read(gk_executor *worker, gk_group_table *table,
                                      const gk_group_layout *layout, size_t first, size_t count,
                                      gk_arena *arena);

#endif
