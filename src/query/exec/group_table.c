#include "query/exec/group_table.h"

#include "query/exec/accumulate.h"

typedef struct gk_aggregate_state {
    gk_buf accumulators;
    gk_row_set seen; /* for DISTINCT: a value and, if there are keys, its group */
    bool is_full;
    gk_row_sorter overflow; /* of that set */
} aggregate_state;

/* The groups from `first` up to those of the next entry were first met in this block. */
typedef struct {
    uint32_t block;
    uint32_t first;
} block_start;

void gk_group_table_release(gk_group_table *table) {
    for (size_t i = 0; i < table->aggregate_count; i++) {
        gk_buf_release(&table->aggregates[i].accumulators);
        gk_row_set_release(&table->aggregates[i].seen);
        gk_row_sorter_release(&table->aggregates[i].overflow);
    }
    gk_free(table->aggregates);
    gk_row_set_release(&table->keys);
    gk_arena_release(&table->arena);
    gk_buf_release(&table->blocks);
    gk_row_sorter_release(&table->overflow);
    *table = (gk_group_table){0};
}

/* Gives new groups their accumulators. */
static bool set_count(gk_executor *worker, gk_group_table *table, const gk_group_layout *layout,
                      size_t count) {
    aggregate_state *state = table->aggregates;
    for (const gk_item *item = layout->aggregates; count > table->count && item;
         item = item->next, state++) {
        gk_buf_add_zeros(&state->accumulators,
                         (count - table->count) * gk_aggregate_size(item->expr));
        if (state->accumulators.failed) return gk_eval_fail_memory(&worker->eval);
    }
    table->count = count;
    return true;
}

bool gk_group_table_clear(gk_executor *worker, gk_group_table *table,
                          const gk_group_layout *layout) {
    if (!table->aggregates)
        table->aggregates =
            gk_alloc(worker->budget, layout->aggregate_count, sizeof(aggregate_state));
    if (!table->aggregates) return gk_eval_fail_memory(&worker->eval);
    table->aggregate_count = layout->aggregate_count;
    table->arena.budget = table->blocks.budget = worker->budget;
    for (aggregate_state *state = table->aggregates;
         state < table->aggregates + table->aggregate_count; state++) {
        state->accumulators.budget = worker->budget;
        state->is_full = false;
        gk_buf_reset(&state->accumulators, 4 * GK_KIB);
        gk_row_set_clear(&state->seen);
        if (state->overflow.added) gk_row_sorter_release(&state->overflow);
    }
    gk_row_set_clear(&table->keys);
    gk_arena_reset(&table->arena);
    table->count = table->blocks.size = 0;
    table->is_full = false;
    return set_count(worker, table, layout, layout->key_count == 0);
}

static size_t size_of(const gk_group_table *table) {
    size_t size = gk_row_set_size(&table->keys) + gk_arena_size(&table->arena);
    for (size_t i = 0; i < table->aggregate_count; i++)
        size += table->aggregates[i].accumulators.capacity +
                gk_row_set_size(&table->aggregates[i].seen);
    return size;
}

/* Notes whether a set must stop growing. In a split pipeline that is a failure. */
static bool check_room(gk_executor *worker, bool *is_full, size_t held) {
    *is_full = *is_full || gk_should_spill(worker, held);
    return !*is_full || !worker->query->splitter ||
           !gk_fail(&worker->failure, GK_BUSY, "the groups must spill");
}

/* Adds the rows without a number to a sorter, by their first columns. */
static bool overflow(gk_executor *worker, gk_row_sorter *sorter, const gk_values *const *columns,
                     size_t key_count, size_t width, const uint32_t *numbers, size_t count) {
    gk_arena arena = {.budget = worker->budget};
    gk_pick picks[GK_BATCH_ROWS];
    gk_rows rows = {worker, &arena, .picks = picks};
    for (size_t row = 0; row < count; row++)
        if (numbers[row] == GK_NO_ROW) picks[rows.count++] = (gk_pick)row;
    if (!rows.count) return true;
    gk_sort_key *keys = gk_executor_take(worker, &arena, key_count, sizeof *keys);
    const gk_values **picked = gk_executor_take(worker, &arena, width, sizeof(gk_values *));
    bool added = keys && picked;
    for (size_t i = 0; added && i < width; i++) {
        picked[i] = columns[i] ? gk_rows_gather(&rows, columns[i])
                               : gk_rows_constant(&rows, &(gk_value){GK_INT, .as.integer = 1});
        if (i < key_count) keys[i] = (gk_sort_key){.values = picked[i]};
        added = picked[i];
    }
    added =
        added && gk_row_sorter_add(worker, sorter,
                                   &(gk_sort_input){rows.count, keys, key_count, picked, width});
    gk_arena_release(&arena);
    return added;
}

/* Adds the values that are not null, and have a group, to the set of a DISTINCT aggregate. */
static bool add_distinct(gk_executor *worker, const gk_group_layout *layout,
                         const gk_expr *aggregate, aggregate_state *state,
                         const gk_aggregate_input *input, gk_admission admission) {
    uint8_t types[GK_BATCH_ROWS];
    gk_word words[2][GK_BATCH_ROWS];
    uint32_t numbers[GK_BATCH_ROWS];
    gk_values kept[2] = {{GK_MIXED, .types = types, .words = words[0]},
                         {GK_INT, .words = words[1]}};
    const gk_values *columns[] = {&kept[0], &kept[1]};
    size_t width = 1 + (layout->key_count > 0);
    size_t count = 0;
    for (size_t row = 0; row < input->count; row++) {
        types[count] = (uint8_t)gk_type_at(input->values, row);
        words[0][count] = input->values->words[row];
        words[1][count].bits = input->groups[row];
        count += types[count] != GK_NULL && input->groups[row] != GK_NO_ROW;
    }
    if (!count) return true;
    gk_values_settle(&kept[0], count);
    /* A list must fit in memory in any case, and must keep the order of its rows. */
    if (gk_can_merge(aggregate) &&
        !check_room(worker, &state->is_full, gk_row_set_size(&state->seen)))
        return false;
    return gk_row_set_add(worker, &state->seen, columns, width, count,
                          state->is_full ? GK_LEAVE_OUT : admission, numbers) &&
           (!state->is_full ||
            overflow(worker, &state->overflow, columns, width, width, numbers, count));
}

static bool take_percentiles(gk_executor *worker, const gk_expr *aggregate, aggregate_state *state,
                             const gk_aggregate_input *input, const gk_values *percentiles) {
    for (size_t row = 0; row < input->count; row++) {
        gk_value given;
        if (input->groups[row] == GK_NO_ROW || gk_type_at(input->values, row) == GK_NULL) continue;
        gk_values_get(percentiles, row, &given);
        if (!gk_aggregate_take_percentile(
                &worker->eval,
                gk_accumulator_at(aggregate, &state->accumulators, input->groups[row]), &given))
            return !gk_executor_fail_in(worker, aggregate);
    }
    return true;
}

static bool find_groups(gk_executor *worker, gk_group_table *table, const gk_group_layout *layout,
                        const gk_values **columns, size_t count, uint32_t *groups) {
    const block_start *starts = GK_ITEMS(block_start, &table->blocks);
    size_t known = GK_LENGTH(block_start, &table->blocks);
    if (worker->query->splitter && (!known || starts[known - 1].block != worker->block))
        gk_buf_add(&table->blocks, &(block_start){worker->block, (uint32_t)table->count},
                   sizeof(block_start));
    if (table->blocks.failed) return gk_eval_fail_memory(&worker->eval);
    return (table->takes_all || check_room(worker, &table->is_full, size_of(table))) &&
           gk_row_set_add(worker, &table->keys, columns, layout->key_count, count,
                          table->is_full ? GK_LEAVE_OUT : GK_COPY_IN, groups) &&
           set_count(worker, table, layout, table->keys.count) &&
           (!table->is_full || overflow(worker, &table->overflow, columns, layout->key_count,
                                        layout->width, groups, count));
}

bool gk_group_table_add(gk_executor *worker, gk_group_table *table, const gk_group_layout *layout,
                        const gk_values **columns, size_t count, uint32_t *groups) {
    if (layout->key_count == 0)
        memset(groups, 0, count * sizeof *groups);
    else if (!find_groups(worker, table, layout, columns, count, groups))
        return false;
    const gk_values **arguments = columns + layout->key_count;
    aggregate_state *state = table->aggregates;
    for (const gk_item *item = layout->aggregates; item; item = item->next, state++) {
        const gk_expr *aggregate = item->expr;
        gk_aggregate_input input = {count, groups, arguments[0], columns[layout->width - 1]};
        if (aggregate->count == 2 &&
            !take_percentiles(worker, aggregate, state, &input, arguments[1]))
            return false;
        if (gk_aggregate_is_distinct(aggregate)
                ? !add_distinct(worker, layout, aggregate, state, &input, GK_COPY_IN)
                : !gk_accumulate(worker, aggregate, &input, &state->accumulators, &table->arena))
            return false;
        arguments += aggregate->count;
    }
    return true;
}

/* Merging */

typedef struct {
    gk_group_table *table;
    size_t next_block;
    uint32_t *numbers; /* of its groups, in the merged table */
} merged_part;

/* Returns the part whose next block comes first, or NULL. */
static merged_part *earliest(merged_part *parts, size_t count) {
    merged_part *best = NULL;
    for (merged_part *part = parts; part < parts + count; part++)
        if (part->next_block < GK_LENGTH(block_start, &part->table->blocks) &&
            (!best || GK_ITEMS(block_start, &part->table->blocks)[part->next_block].block <
                          GK_ITEMS(block_start, &best->table->blocks)[best->next_block].block))
            best = part;
    return best;
}

static bool merge_keys(gk_executor *worker, gk_group_table *table, const gk_group_layout *layout,
                       merged_part *parts, size_t part_count, gk_arena *arena) {
    gk_values *views = gk_executor_take(worker, arena, layout->key_count, sizeof *views);
    const gk_values **columns =
        gk_executor_take(worker, arena, layout->key_count, sizeof(gk_values *));
    if (!views || !columns) return false;
    for (merged_part *part; (part = earliest(parts, part_count));) {
        const block_start *start = &GK_ITEMS(block_start, &part->table->blocks)[part->next_block++];
        size_t end = part->next_block < GK_LENGTH(block_start, &part->table->blocks)
                         ? start[1].first
                         : part->table->count;
        for (size_t first = start->first; first < end; first += GK_BATCH_ROWS) {
            for (size_t i = 0; i < layout->key_count; i++)
                views[i] = gk_row_set_column(&part->table->keys, i, first), columns[i] = &views[i];
            if (!gk_eval_tick(&worker->eval) ||
                !gk_row_set_add(worker, &table->keys, columns, layout->key_count,
                                gk_min(end - first, GK_BATCH_ROWS), GK_BORROW,
                                part->numbers + first))
                return false;
        }
    }
    return !layout->key_count || set_count(worker, table, layout, table->keys.count);
}

/* Reads rows of a DISTINCT aggregate's set, or of its overflow, as its input. */
static gk_aggregate_input input_of(const gk_values *values, const gk_values *groups, size_t count,
                                   const uint32_t *renumbering, uint32_t *numbers) {
    for (size_t i = 0; i < count; i++) {
        numbers[i] = groups ? (uint32_t)groups->words[i].bits : 0;
        if (renumbering) numbers[i] = renumbering[numbers[i]];
    }
    return (gk_aggregate_input){count, numbers, values, NULL};
}

static bool merge_distinct(gk_executor *worker, const gk_group_layout *layout,
                           const gk_expr *aggregate, aggregate_state *state, aggregate_state *other,
                           const uint32_t *renumbering) {
    if (!layout->key_count && !state->seen.count) {
        gk_row_set empty = state->seen;
        state->seen = other->seen;
        other->seen = empty;
    }
    for (size_t first = 0; first < other->seen.count; first += GK_BATCH_ROWS) {
        uint32_t numbers[GK_BATCH_ROWS];
        gk_values values = gk_row_set_column(&other->seen, 0, first);
        gk_values groups = gk_row_set_column(&other->seen, other->seen.width - 1, first);
        gk_aggregate_input input =
            input_of(&values, layout->key_count ? &groups : NULL,
                     gk_min(other->seen.count - first, GK_BATCH_ROWS), renumbering, numbers);
        /* Which of two values that tie is kept matters to all but a count, unless they are ints. */
        if (gk_aggregate_kind_of(aggregate) != GK_COUNT_OF && values.type != GK_INT)
            return gk_fail_row_order(worker);
        if (!gk_eval_tick(&worker->eval) ||
            !add_distinct(worker, layout, aggregate, state, &input, GK_BORROW))
            return false;
    }
    return true;
}

static bool merge_aggregates(gk_executor *worker, gk_group_table *table,
                             const gk_group_layout *layout, const merged_part *part) {
    size_t number = 0;
    for (const gk_item *item = layout->aggregates; item; item = item->next, number++) {
        const gk_expr *aggregate = item->expr;
        aggregate_state *state = &table->aggregates[number];
        aggregate_state *other = &part->table->aggregates[number];
        if (gk_aggregate_is_distinct(aggregate) &&
            !merge_distinct(worker, layout, aggregate, state, other, part->numbers))
            return false;
        for (size_t i = 0; !gk_aggregate_is_distinct(aggregate) && i < part->table->count; i++)
            if (!gk_accumulator_merge(
                    worker, aggregate,
                    gk_accumulator_at(aggregate, &state->accumulators, part->numbers[i]),
                    gk_accumulator_at(aggregate, &other->accumulators, i), &table->arena))
                return false;
        gk_buf_release(&other->accumulators);
    }
    return true;
}

bool gk_group_table_merge(gk_executor *worker, gk_group_table *table, const gk_group_layout *layout,
                          gk_group_table *const *tables, size_t count) {
    gk_arena arena = {.budget = worker->budget};
    merged_part *parts = gk_arena_alloc(&arena, count, sizeof *parts);
    for (size_t i = 0; parts && i < count; i++) {
        parts[i] =
            (merged_part){tables[i], 0, gk_arena_alloc(&arena, tables[i]->count, sizeof(uint32_t))};
        gk_hash_table_release(&tables[i]->keys.index);
    }
    bool merged = parts && !arena.failed ? merge_keys(worker, table, layout, parts, count, &arena)
                                         : gk_eval_fail_memory(&worker->eval);
    for (size_t i = 0; parts && merged && i < count; i++)
        merged = merge_aggregates(worker, table, layout, &parts[i]);
    gk_arena_release(&arena);
    return merged;
}

/* Reading */

/* Replaces sorted rows with the same ones in the order in which they were added. */
static bool restore_order(gk_executor *worker, gk_row_sorter *sorter, size_t width) {
    gk_arena arena = {.budget = worker->budget};
    gk_row_sorter by_number = {0};
    bool moved = true;
    for (gk_sorted_rows rows; moved && sorter->read < sorter->count; gk_arena_reset(&arena))
        moved = gk_row_sorter_read(worker, sorter, width, GK_BATCH_ROWS, &arena, &rows) &&
                gk_row_sorter_add(worker, &by_number,
                                  &(gk_sort_input){rows.count,
                                                   &(gk_sort_key){.values = rows.columns[width]}, 1,
                                                   rows.columns, width});
    gk_arena_release(&arena);
    gk_row_sorter_release(sorter);
    *sorter = by_number;
    return moved && gk_row_sorter_finish(worker, sorter);
}

static bool finish_distinct(gk_executor *worker, gk_group_table *table, bool has_keys,
                            const gk_expr *aggregate, aggregate_state *state) {
    uint32_t numbers[GK_BATCH_ROWS];
    for (size_t first = 0; first < state->seen.count; first += GK_BATCH_ROWS) {
        gk_values values = gk_row_set_column(&state->seen, 0, first);
        gk_values groups = gk_row_set_column(&state->seen, has_keys, first);
        gk_aggregate_input input =
            input_of(&values, has_keys ? &groups : NULL,
                     gk_min(state->seen.count - first, GK_BATCH_ROWS), NULL, numbers);
        if (!gk_accumulate(worker, aggregate, &input, &state->accumulators, &table->arena))
            return false;
    }
    gk_row_set_clear(&state->seen);
    if (!state->overflow.added) return true;
    gk_arena arena = {.budget = worker->budget};
    state->overflow.drops_repeats = true;
    bool added = gk_row_sorter_finish(worker, &state->overflow);
    /* A sum of floats depends on the order of its terms. */
    if (gk_aggregate_kind_of(aggregate) >= GK_SUM)
        added = added && restore_order(worker, &state->overflow, 1 + has_keys);
    for (gk_sorted_rows rows; added && state->overflow.read < state->overflow.count;) {
        gk_arena_reset(&arena);
        added = gk_eval_tick(&worker->eval) &&
                gk_row_sorter_read(worker, &state->overflow, 1 + has_keys, GK_BATCH_ROWS, &arena,
                                   &rows);
        if (!added) break;
        gk_aggregate_input input =
            input_of(rows.columns[0], has_keys ? rows.columns[1] : NULL, rows.count, NULL, numbers);
        added = gk_accumulate(worker, aggregate, &input, &state->accumulators, &table->arena);
    }
    gk_arena_release(&arena);
    gk_row_sorter_release(&state->overflow);
    return added;
}

bool gk_group_table_finish(gk_executor *worker, gk_group_table *table,
                           const gk_group_layout *layout) {
    aggregate_state *state = table->aggregates;
    for (const gk_item *item = layout->aggregates; item; item = item->next, state++)
        if (gk_aggregate_is_distinct(item->expr) &&
            !finish_distinct(worker, table, layout->key_count > 0, item->expr, state))
            return false;
    return true;
}

const gk_values **gk_group_table_read(gk_executor *worker, gk_group_table *table,
                                      const gk_group_layout *layout, size_t first, size_t count,
                                      gk_arena *arena) {
    const gk_values **columns = gk_executor_take(
        worker, arena, layout->key_count + layout->aggregate_count, sizeof(gk_values *));
    gk_values *keys = gk_executor_take(worker, arena, layout->key_count, sizeof *keys);
    if (!columns || !keys) return NULL;
    for (size_t i = 0; i < layout->key_count; i++)
        keys[i] = gk_row_set_column(&table->keys, i, first), columns[i] = &keys[i];
    size_t number = 0;
    for (const gk_item *item = layout->aggregates; item; item = item->next, number++) {
        gk_values *results = gk_values_new(worker, arena, count, GK_MIXED);
        if (!results) return NULL;
        for (size_t i = 0; i < count; i++) {
            gk_value result;
            gk_aggregate_finish(
                &worker->eval, item->expr,
                gk_accumulator_at(item->expr, &table->aggregates[number].accumulators, first + i),
                &result);
            if (!gk_values_put(worker, arena, results, i, &result)) return NULL;
        }
        columns[layout->key_count + number] = gk_values_settle(results, count);
    }
    return columns;
}
