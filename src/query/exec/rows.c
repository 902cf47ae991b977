#include "query/exec/rows.h"

struct gk_row_column {
    struct gk_row_column *next;
    uint64_t key;
    gk_values values;
};

struct gk_loaded_slot {
    struct gk_loaded_slot *next;
    size_t slot;
    const gk_values *values;
};

gk_rows *gk_rows_pick(gk_rows *parent, gk_arena *arena, const gk_pick *picks, size_t count) {
    gk_rows *rows = gk_executor_take(parent->worker, arena, 1, sizeof *rows);
    if (rows) *rows = (gk_rows){parent->worker, arena, count, parent, .picks = picks};
    return rows;
}

gk_rows *gk_rows_repeat(gk_rows *parent, gk_arena *arena, size_t count) {
    static const gk_pick zeros[GK_BATCH_ROWS];
    return gk_rows_pick(parent, arena, zeros, count);
}

gk_values *gk_values_new(gk_executor *worker, gk_arena *arena, size_t count, uint8_t type) {
    size_t size = sizeof(gk_values) + count * (sizeof(gk_word) + (type == GK_MIXED));
    gk_values *values = gk_executor_take(worker, arena, 1, size);
    if (!values) return NULL;
    gk_word *words = (gk_word *)(values + 1);
    *values = (gk_values){type, .types = (uint8_t *)(words + count), .words = words};
    return values;
}

static gk_values *fill(const gk_rows *rows, gk_type type, gk_word word) {
    gk_values *values = gk_rows_vector(rows, (uint8_t)type);
    if (!values) return NULL;
    gk_word *words = values->words;
    values->is_constant = true;
#pragma GCC unroll 8
    for (size_t i = 0, count = rows->count; i < count; i++)
        words[i] = word;
    return values;
}

gk_values *gk_rows_constant(const gk_rows *rows, const gk_value *value) {
    gk_word word;
    if (gk_word_of(value, rows->arena, &word)) return fill(rows, value->type, word);
    gk_executor_fail_memory(rows->worker);
    return NULL;
}

static gk_values *pick_values(const gk_rows *rows, const gk_values *from) {
    const gk_pick *picks = rows->picks;
    size_t count = rows->count;
    if (picks[0] == picks[count - 1])
        return fill(rows, gk_type_at(from, picks[0]), from->words[picks[0]]);
    gk_values *values = gk_rows_vector(rows, from->type);
    if (!values) return NULL;
    gk_word *restrict words = values->words;
    const gk_word *source = from->words;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        words[i] = source[picks[i]];
    values->is_constant = from->is_constant;
    if (from->type != GK_MIXED) return values;
    for (size_t i = 0; i < count; i++)
        values->types[i] = from->types[picks[i]];
    return gk_values_settle(values, count);
}

const gk_values *gk_rows_gather(const gk_rows *rows, const gk_values *of_parent) {
    if (!rows->picks && !rows->first) return of_parent;
    gk_values *values = rows->picks
                            ? pick_values(rows, of_parent)
                            : gk_executor_take(rows->worker, rows->arena, 1, sizeof *values);
    if (values && !rows->picks) *values = gk_values_from(of_parent, rows->first);
    if (values) values->origin = of_parent->origin;
    return values;
}

bool gk_rows_set(gk_rows *rows, uint64_t key, const gk_values *values) {
    struct gk_row_column *column =
        values ? gk_executor_take(rows->worker, rows->arena, 1, sizeof *column) : NULL;
    if (!column) return false;
    *column = (struct gk_row_column){rows->columns, key, *values};
    if (!values->origin) column->values.origin = ++rows->worker->origins;
    rows->columns = column;
    return true;
}

bool gk_rows_find(gk_rows *rows, uint64_t key, const gk_values **values) {
    *values = NULL;
    for (const struct gk_row_column *column = rows->columns; column; column = column->next)
        if (column->key == key) return *values = &column->values, true;
    if (!rows->parent || (key == GK_WEIGHTS && rows->is_unweighted)) return true;
    if (!gk_rows_find(rows->parent, key, values)) return false;
    if (!*values || (!rows->picks && !rows->first)) return true;
    bool is_set = gk_rows_set(rows, key, gk_rows_gather(rows, *values));
    *values = is_set ? &rows->columns->values : NULL;
    return is_set;
}

const gk_values *gk_rows_get(gk_rows *rows, size_t slot) {
    const gk_values *values;
    if (!gk_rows_find(rows, slot, &values)) return NULL;
    return values ? values : fill(rows, GK_NULL, (gk_word){0});
}

void gk_rows_trace(const gk_rows *rows, const gk_rows *ancestor, gk_pick *origins) {
    size_t count = rows->count;
    for (size_t i = 0; i < count; i++)
        origins[i] = (gk_pick)i;
    for (; rows != ancestor; rows = rows->parent) {
        for (size_t i = 0; rows->picks && i < count; i++)
            origins[i] = rows->picks[origins[i]];
        for (size_t i = 0; rows->first && i < count; i++)
            origins[i] = (gk_pick)(origins[i] + rows->first);
    }
}

bool gk_loader_add_slot(gk_row_loader *loader, gk_rows *rows, size_t slot) {
    const gk_values *values;
    for (const struct gk_loaded_slot *known = *loader; known; known = known->next)
        if (known->slot == slot) return true;
    if (!gk_eval_tick(&rows->worker->eval) || !gk_rows_find(rows, slot, &values)) return false;
    if (!values && gk_variable_at(rows->worker->query->prepared, slot)->is_local) return true;
    if (!values && !(values = gk_rows_get(rows, slot))) return false;
    struct gk_loaded_slot *added = gk_executor_take(rows->worker, rows->arena, 1, sizeof *added);
    if (!added) return false;
    *added = (struct gk_loaded_slot){*loader, slot, values};
    *loader = added;
    return true;
}

bool gk_loader_add(gk_row_loader *loader, gk_rows *rows, const gk_expr *expr) {
    if (!expr) return true;
    for (size_t i = 0; i < expr->count; i++)
        if (!gk_loader_add(loader, rows, expr->arguments[i])) return false;
    return expr->kind != GK_EXPR_VARIABLE || gk_loader_add_slot(loader, rows, expr->slot);
}

void gk_load_row(gk_executor *worker, gk_row_loader loader, size_t row) {
    for (; loader; loader = loader->next) {
        gk_values_get(loader->values, row, &worker->eval.slots[loader->slot]);
        worker->identities[loader->slot] = gk_identity_at(loader->values, row);
    }
}
