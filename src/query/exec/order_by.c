#include "query/exec/order_by.h"

#include "base/u64_map.h"
#include "expr/eval/compare.h"
#include "query/exec/operators.h"
#include "value/copy.h"

/* A list or map that many rows have in one slot, and that is therefore held only once. */
typedef struct {
    uint64_t version;
    gk_value copy; /* GK_NULL until a second row has it */
} shared_value;

typedef struct {
    gk_op op;
    const gk_clause *clause;
    gk_slots carried;
    size_t key_count;
    size_t width; /* of a row: its keys, then the carried values */
    shared_value *shared;
    gk_arena shared_arena;   /* for the shared values */
    gk_budget shared_budget; /* measures that arena */
    size_t in_use;           /* its size after the last compaction */
    gk_buf rows;             /* pointers into the arena */
    gk_arena arena;
    gk_value *row;
    uint64_t next;
    uint64_t end;
} sort_op;

typedef gk_value *row;

static size_t row_count(const sort_op *own) {
    return GK_LENGTH(row, &own->rows);
}

static int compare(const sort_op *own, const gk_value *a, const gk_value *b) {
    for (const gk_item *key = own->clause->order; key; key = key->next) {
        int order = gk_order(a++, b++);
        if (order) return key->descending ? -order : order;
    }
    return 0;
}

/* Sorts the rows. Unlike qsort(3), it stays in the budget and can be stopped. `spare` holds half
 * the rows. */
static bool merge_sort(gk_eval *eval, const sort_op *own, row *rows, size_t count, row *spare) {
    size_t half = count / 2;
    if (half == 0) return true;
    if (!merge_sort(eval, own, rows, half, spare) ||
        !merge_sort(eval, own, rows + half, count - half, spare))
        return false;
    memcpy(spare, rows, half * sizeof(row));
    for (size_t left = 0, right = half, out = 0; left < half; out++) {
        if (!gk_eval_tick(eval)) return false;
        rows[out] = right < count && compare(own, rows[right], spare[left]) < 0 ? rows[right++]
                                                                                : spare[left++];
    }
    return true;
}

static bool sort_rows(gk_query *query, sort_op *own) {
    row *spare = gk_alloc(&query->budget, row_count(own) / 2, sizeof(row));
    bool sorted =
        spare ? merge_sort(&query->eval, own, GK_ITEMS(row, &own->rows), row_count(own), spare)
              : gk_eval_fail_memory(&query->eval);
    gk_free(spare);
    return sorted;
}

/* Behind a row's values lies a flag for each, which says that it is shared. */
static bool *shared_flags(const sort_op *own, gk_value *values) {
    return (bool *)(values + own->width);
}

static size_t row_size(const sort_op *own) {
    return own->width * (sizeof(gk_value) + sizeof(bool));
}

static row copy_row(sort_op *own, gk_value *values) {
    row copy = gk_arena_take(&own->arena, 1, row_size(own));
    const bool *shared = shared_flags(own, values);
    if (copy) memcpy(copy, values, row_size(own));
    for (size_t i = 0; copy && i < own->width; i++)
        if (!shared[i] && !gk_value_deep_copy(&own->arena, &copy[i])) return NULL;
    return copy;
}

static void carry(const gk_query *query, sort_op *own, size_t number) {
    size_t slot = own->carried.items[number];
    shared_value *shared = &own->shared[number];
    gk_value *value = &own->row[own->key_count + number];
    *value = query->eval.slots[slot];
    bool again = gk_type_has_items(value->type) && shared->version == query->versions[slot];
    if (again && shared->copy.type == GK_NULL)
        shared->copy = *value, gk_value_deep_copy(&own->shared_arena, &shared->copy);
    if (again) *value = shared->copy;
    if (!again) shared->version = query->versions[slot], shared->copy.type = GK_NULL;
    shared_flags(own, own->row)[own->key_count + number] = again;
}

/* Moves a shared value of that column to the new shared arena, unless an earlier row has done so.
 * `moved` has that row's number, plus one, by the old address of the items. */
static void move_shared(sort_op *own, gk_u64_map *moved, size_t number, size_t column,
                        gk_value *value) {
    uintptr_t address = gk_item_count(value) ? (uintptr_t)value->as.list.items : 0;
    size_t place = address ? gk_u64_map_get(moved, address) : 0;
    if (place)
        *value = GK_ITEMS(row, &own->rows)[place - 1][column];
    else if (gk_value_deep_copy(&own->shared_arena, value) && address)
        gk_u64_map_add(moved, address, number + 1);
}

/* Frees the shared values that no row has any more. It waits until their memory has doubled, so
 * that a large one is not copied each time rows are dropped. */
static bool compact_shared(gk_query *query, sort_op *own) {
    if (own->shared_budget.used <= 2 * own->in_use) return true;
    const row *rows = GK_ITEMS(row, &own->rows);
    gk_u64_map moved = {.budget = &query->budget};
    gk_arena old = own->shared_arena;
    own->shared_arena = (gk_arena){.budget = old.budget};
    for (size_t column = own->key_count; column < own->width; column++) {
        gk_value *latest = &own->shared[column - own->key_count].copy;
        for (size_t i = 0; i < row_count(own); i++)
            if (shared_flags(own, rows[i])[column])
                move_shared(own, &moved, i, column, &rows[i][column]);
        if (latest->type != GK_NULL) move_shared(own, &moved, row_count(own), column, latest);
    }
    bool swept = !own->shared_arena.failed && !moved.failed;
    gk_arena_release(&old);
    gk_u64_map_release(&moved);
    own->in_use = own->shared_budget.used;
    return swept || gk_eval_fail_memory(&query->eval);
}

static bool keep_best(gk_query *query, sort_op *own, size_t wanted) {
    if (!sort_rows(query, own)) return false;
    row *rows = GK_ITEMS(row, &own->rows);
    gk_arena old = own->arena;
    own->arena = (gk_arena){.budget = old.budget};
    own->rows.size = wanted * sizeof(row);
    for (size_t i = 0; i < wanted; i++)
        rows[i] = copy_row(own, rows[i]);
    gk_arena_release(&old);
    return own->arena.failed ? gk_eval_fail_memory(&query->eval) : compact_shared(query, own);
}

static bool take_row(gk_query *query, sort_op *own, const gk_value *worst) {
    gk_value *value = own->row;
    for (const gk_item *key = own->clause->order; key; key = key->next)
        if (!gk_evaluate(&query->eval, key->expr, value++)) return false;
    if (worst && compare(own, own->row, worst) >= 0) return true;
    for (size_t i = 0; i < own->carried.count; i++)
        carry(query, own, i);
    row copy = copy_row(own, own->row);
    gk_buf_add(&own->rows, &copy, sizeof(row));
    return (copy && !own->rows.failed && !own->shared_arena.failed) ||
           gk_eval_fail_memory(&query->eval);
}

static void release(gk_op *op) {
    sort_op *own = (sort_op *)op;
    gk_buf_release(&own->rows);
    gk_arena_release(&own->arena);
    gk_arena_release(&own->shared_arena);
    own->in_use = 0;
    for (size_t i = 0; own->shared && i < own->carried.count; i++)
        own->shared[i].copy.type = GK_NULL;
}

static bool take_all(gk_query *query, sort_op *own) {
    if (!gk_slice_bounds(query, own->clause, &own->next, &own->end)) return false;
    own->end += own->next;
    size_t wanted = gk_max(own->end, 1);
    const gk_value *worst = NULL;
    gk_status status = gk_pull(query, own->op.inner, true);
    for (; !status; status = gk_pull(query, own->op.inner, false)) {
        if (!take_row(query, own, worst)) return false;
        if (row_count(own) / 2 < gk_max(wanted, 32)) continue;
        if (!keep_best(query, own, wanted)) return false;
        worst = GK_ITEMS(row, &own->rows)[wanted - 1];
    }
    return status == GK_DONE && sort_rows(query, own);
}

static gk_status next(gk_query *query, gk_op *op, bool first) {
    sort_op *own = (sort_op *)op;
    if (first) {
        release(op);
        if (!take_all(query, own)) return query->failure.status;
    }
    if (own->next >= gk_min(own->end, row_count(own))) return GK_DONE;
    const gk_value *values = GK_ITEMS(row, &own->rows)[own->next++] + own->key_count;
    for (size_t i = 0; i < own->carried.count; i++)
        gk_query_set(query, own->carried.items[i], &values[i]);
    return GK_OK;
}

void gk_add_sort(gk_query *query, gk_pipeline *pipeline, const gk_clause *clause,
                 gk_slots carried) {
    static const gk_op_kind kinds[] = {{"Sort", sizeof(sort_op), next, release},
                                       {"Top", sizeof(sort_op), next, release}};
    sort_op *op = gk_op_wrap(query, pipeline, &kinds[clause->limit != NULL]);
    if (!op) return;
    op->clause = clause;
    op->carried = carried;
    op->key_count = gk_item_list_length(clause->order);
    op->width = op->key_count + carried.count;
    op->shared = gk_query_alloc(query, carried.count, sizeof *op->shared);
    op->shared_budget = (gk_budget){.limit = SIZE_MAX, .parent = &query->budget};
    op->shared_arena.budget = &op->shared_budget;
    op->rows.budget = op->arena.budget = &query->budget;
    op->row = gk_query_alloc(query, 1, row_size(op));
    for (const gk_item *key = clause->order; key; key = key->next)
        gk_op_describe(query, pipeline, "%.*s%s%s", GK_SHOWN(key->expr->source),
                       key->descending ? " DESC" : "", key->next ? ", " : "");
}
