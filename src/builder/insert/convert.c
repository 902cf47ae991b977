#include "builder/insert/convert.h"

#include <inttypes.h>

#include "base/text.h"
#include "batch/arrow_vector.h"
#include "batch/cells.h"
#include "builder/edges/resolve.h"
#include "builder/internal.h"
#include "builder/vertices/feed.h"

typedef struct {
    const gk_column_plan *plan;
    gk_row_work work;
    gk_worker *worker;
    gk_error *error;
    gk_name_cache labels;
    gk_budget budget; /* for the next three */
    gk_arrow_reader reader;
    gk_arena arena;
    gk_buf bytes;
    gk_row_range rows;  /* that are left */
    size_t count;       /* of those that are being converted */
    gk_vector *vectors; /* their values, by column */
} converter;

static void release_memory(converter *own) {
    gk_arrow_reader_release(&own->reader);
    gk_arena_release(&own->arena);
    gk_buf_release(&own->bytes);
}

static gk_status fail_memory(const converter *own) {
    return gk_fail_memory(own->error, &own->budget);
}

/* Returns whether a null in the key of the edges' end means that there is no edge. */
static bool may_lack_end(const gk_shape *shape) {
    return shape->change & GK_CHANGE_REPLACE && shape->kind.ends[1].space->space.key_count == 1;
}

static bool is_needed_in_key(const gk_column_plan *plan, size_t column) {
    for (size_t end = 0; end < plan->shape.end_count - may_lack_end(&plan->shape); end++) {
        const gk_key_space *space = &plan->shape.kind.ends[end].space->space;
        for (size_t i = 0; !space->partial_key && i < space->key_count; i++)
            if (plan->keys[end][i] == column) return true;
    }
    return false;
}

/* The checks below cut `count` down to the rows before a bad one. */

static gk_status check_key(converter *own, const gk_vector *values) {
    const uint8_t *null = memchr(values->types, GK_NULL, own->count);
    if (!null) return GK_OK;
    own->count = (size_t)(null - values->types);
    return gk_fail(own->error, GK_INVALID, "the key is null; fill it in, or leave the row out");
}

/* Gives a row's labels as a list, which may point to `single`. */
static gk_status get_labels(converter *own, size_t row, gk_value *single, gk_value *list) {
    if (!gk_vector_get(&own->vectors[own->plan->labels], row, &own->arena, single))
        return fail_memory(own);
    if (single->type == GK_JSON)
        return gk_fail(own->error, GK_INVALID, "a list of labels has a null; leave that out");
    if (single->type == GK_LIST)
        *list = *single;
    else
        gk_value_set_items(list, GK_LIST, single, single->type != GK_NULL);
    return GK_OK;
}

static gk_status check_labels(converter *own) {
    for (size_t row = 0; row < own->count; row++) {
        gk_value single;
        gk_value list;
        gk_status status = get_labels(own, row, &single, &list);
        for (size_t i = 0; !status && i < list.as.list.count; i++)
            status = gk_name_check(gk_value_text(&list.as.list.items[i]), own->error);
        if (status == GK_INVALID) own->count = row;
        if (status) return status;
    }
    return GK_OK;
}

static gk_status read_column(converter *own, gk_arrow_array array, size_t column) {
    gk_vector *values = &own->vectors[column];
    int64_t first = own->rows.batch->offset + (int64_t)own->rows.first;
    gk_status status = gk_arrow_read_vector(&own->reader, array, first, &own->count, &own->arena,
                                            values, own->error);
    if (status == GK_NO_MEMORY || !(own->work & GK_CHECK_ROWS)) return status;
    if (is_needed_in_key(own->plan, column) && check_key(own, values)) status = GK_INVALID;
    gk_status of_labels = column == own->plan->labels ? check_labels(own) : GK_OK;
    return of_labels ? of_labels : status;
}

/* After a bad value the other columns are still read up to its row, as one may have an earlier. */
static gk_status read_columns(converter *own) {
    gk_arrow_array batch = {&own->plan->type, own->rows.batch};
    const char *culprit = NULL;
    own->vectors = gk_arena_take(&own->arena, batch.type->child_count, sizeof *own->vectors);
    if (!own->vectors) return fail_memory(own);
    for (size_t i = 0; i < batch.type->child_count; i++) {
        gk_arrow_array column = gk_arrow_child(batch, i);
        if (own->work == GK_CHECK_ROWS && gk_arrow_needs_no_check(column)) continue;
        gk_status status = read_column(own, column, i);
        if (status == GK_NO_MEMORY) return status;
        if (status) culprit = column.type->name;
    }
    if (!culprit) return GK_OK;
    uint64_t number = own->rows.number + own->count;
    gk_error_prefix(own->error, "row %" PRIu64 ", column %s: ", number,
                    gk_quote_name(culprit).text);
    gk_error_set_place(own->error, NULL, number, 0);
    return GK_INVALID;
}

/* Returns a copy, in the arena, of what has been put in `bytes`. */
static gk_bytes keep_bytes(converter *own) {
    uint8_t *copy = own->bytes.failed ? NULL : gk_arena_take(&own->arena, own->bytes.size, 1);
    gk_bytes kept = {copy, own->bytes.size};
    if (copy && kept.size) gk_copy_padded(copy, gk_buf_bytes(&own->bytes));
    own->arena.failed |= !copy;
    own->bytes.size = 0;
    return kept;
}

/* Makes keys of several parts, of none, or of a type that is neither a word nor text. */
static gk_bytes *make_any_keys(converter *own, const gk_key_space *space, const size_t *columns) {
    gk_bytes *keys = gk_arena_take(&own->arena, own->count, sizeof *keys);
    for (size_t row = 0; !own->arena.failed && row < own->count; row++) {
        gk_value parts[GK_MAX_KEY_PARTS];
        for (size_t i = 0; i < space->key_count; i++)
            gk_vector_get(&own->vectors[columns[i]], row, &own->arena, &parts[i]);
        gk_feed_key(&own->bytes, space, parts, (gk_origin){own->rows.row_id + row, 0});
        keys[row] = keep_bytes(own);
    }
    return keys;
}

static gk_key_vector make_keys(converter *own, const gk_key_space *space, const size_t *columns) {
    if (space->key_count == 1 && space->key->type == GK_STRING)
        return (gk_key_vector){NULL, own->vectors[*columns].payloads};
    if (!gk_key_is_word(space)) return (gk_key_vector){NULL, make_any_keys(own, space, columns)};
    size_t count = own->count;
    gk_type_code type = (gk_type_code)space->key->type;
    const uint64_t *values = own->vectors[*columns].words;
    uint64_t *words = gk_arena_take(&own->arena, count, sizeof *words);
    for (size_t row = 0; words && row < count; row++)
        words[row] = gk_key_word(type, values[row]);
    return (gk_key_vector){words, NULL};
}

static gk_status add_labels(converter *own, gk_bytes *cells) {
    gk_status status = GK_OK;
    for (size_t row = 0; !status && !own->arena.failed && row < own->count; row++) {
        gk_value single;
        gk_value list;
        status = get_labels(own, row, &single, &list);
        if (status || list.as.list.count == 0) continue;
        gk_buf_add_bytes(&own->bytes, cells[row]);
        for (size_t i = 0; !status && i < list.as.list.count; i++) {
            uint16_t label;
            status =
                gk_registry_cached_name(&own->worker->builder->registry, GK_LABELS, &own->labels,
                                        gk_value_text(&list.as.list.items[i]), &label, own->error);
            if (!status)
                gk_feed_label(&own->bytes, cells[row].size, own->plan->shape.kind.ends->space,
                              label);
        }
        cells[row] = keep_bytes(own);
    }
    return status;
}

static gk_status make_cells(converter *own, gk_elements *elements) {
    const gk_shape *shape = &own->plan->shape;
    bool has_labels = own->plan->labels != GK_NO_LABELS;
    if (shape->property_count == 0 && !has_labels) return GK_OK;
    gk_named_vector *columns = gk_arena_take(&own->arena, shape->property_count, sizeof *columns);
    gk_bytes *cells = gk_arena_take(&own->arena, own->count, sizeof *cells);
    if (!columns || !cells) return fail_memory(own);
    for (size_t i = 0; i < shape->property_count; i++)
        columns[i] = (gk_named_vector){shape->properties[i].number,
                                       own->vectors[shape->properties[i].position]};
    if (!gk_cells_from_columns(columns, shape->property_count, elements->selection, &own->arena,
                               cells))
        return fail_memory(own);
    elements->cells = cells;
    for (size_t row = 0; shape->change & GK_CHANGE_CLEAR && row < own->count; row++) {
        gk_cells_remove_absent(&own->bytes, columns, shape->property_count, row);
        if (own->bytes.size == 0 && !own->bytes.failed) continue;
        gk_buf_add_bytes(&own->bytes, cells[row]);
        cells[row] = keep_bytes(own);
    }
    return has_labels ? add_labels(own, cells) : GK_OK;
}

/* Feeds a replacement for each edge, and then selects those that have an end, in `rows`. */
static gk_status feed_replacements(converter *own, const gk_row_kind *edges_kind,
                                   gk_elements *edges, uint16_t *rows) {
    gk_row_kind kind =
        gk_replacement_kind(edges_kind->type, edges_kind->ends[0], GK_ACTION_REPLACE);
    gk_elements replacements = {edges->selection, edges->row_ids, .action = kind.action};
    size_t count = 0;
    for (size_t row = 0; row < own->count; row++)
        if (!may_lack_end(&own->plan->shape) ||
            own->vectors[*own->plan->keys[1]].types[row] != GK_NULL)
            rows[count++] = (uint16_t)row;
    edges->selection = (gk_selection){rows, count};
    return gk_feed_rows(own->worker, &kind, &replacements, own->error);
}

/* Converts the next `count` rows. If its own budget runs out, it has fed none of them. */
static gk_status convert_slice(converter *own) {
    gk_status status = read_columns(own);
    if (status || !(own->work & GK_FEED_ROWS)) return status;
    gk_row_id row_ids[GK_BATCH_ROWS];
    gk_row_kind kind = own->plan->shape.kind;
    gk_elements elements = {gk_select_all(own->count), .row_ids = row_ids, .action = kind.action};
    uint16_t rows[GK_BATCH_ROWS];
    for (size_t row = 0; row < elements.selection.count; row++)
        row_ids[row] = own->rows.row_id + row;
    for (size_t i = 0; i < own->plan->shape.end_count; i++)
        kind.ends[i].keys = make_keys(own, &kind.ends[i].space->space, own->plan->keys[i]);
    status = make_cells(own, &elements);
    if (!status && own->arena.failed) status = fail_memory(own);
    if (!status && own->plan->shape.change & GK_CHANGE_REPLACE)
        status = feed_replacements(own, &kind, &elements, rows);
    if (status || elements.selection.count == 0) return status;
    return gk_feed_rows(own->worker, &kind, &elements, own->error);
}

static gk_status convert_long_row(converter *own, gk_inserter *inserter) {
    size_t limit = own->budget.limit;
    pthread_mutex_lock(&inserter->long_row);
    own->budget.limit = SIZE_MAX;
    own->count = 1;
    gk_status status = convert_slice(own);
    release_memory(own);
    own->budget.limit = limit;
    if (!status) status = gk_feed_free_buffers(own->worker, own->error);
    pthread_mutex_unlock(&inserter->long_row);
    return status;
}

/* Converts some rows, and says how many to try next. Those that take more than the arena keeps from
 * one use to the next are too many. */
static gk_status convert_some(converter *own, gk_inserter *inserter, size_t *wanted) {
    size_t tried = own->count = gk_min(*wanted, own->rows.count);
    gk_arena_reset(&own->arena);
    atomic_store(&own->budget.exceeded, false);
    gk_status status = convert_slice(own);
    bool exceeded = status == GK_NO_MEMORY && atomic_load(&own->budget.exceeded);
    *wanted = exceeded || gk_arena_size(&own->arena) > GK_MIB ? tried / 2 : tried + tried / 4 + 1;
    *wanted = gk_clamp(*wanted, 1, gk_batch_capacity(own->plan->type.child_count));
    if (!exceeded) return status;
    release_memory(own);
    own->count = 0;
    return tried == 1 ? convert_long_row(own, inserter) : GK_OK;
}

gk_status gk_convert_rows(gk_inserter *inserter, const gk_column_plan *plan, gk_row_work work,
                          gk_row_range rows, gk_error *error) {
    gk_workspace *workspace = &inserter->builder->workspace;
    converter own = {plan,
                     work,
                     gk_inserter_borrow(inserter),
                     error,
                     .budget = {.limit = 2 * workspace->tuning.long_row, &workspace->budget},
                     .reader.checked = !(work & GK_CHECK_ROWS),
                     .rows = rows};
    own.reader.arena.budget = own.reader.text.budget = &own.budget;
    own.arena.budget = own.bytes.budget = &own.budget;
    gk_name_cache_init(&own.labels, &workspace->budget);
    gk_status status = GK_OK;
    for (size_t wanted = gk_batch_capacity(plan->type.child_count); !status && own.rows.count;) {
        status = convert_some(&own, inserter, &wanted);
        gk_row_range_take(&own.rows, own.count);
    }
    release_memory(&own);
    gk_name_cache_release(&own.labels);
    gk_inserter_give_back(inserter, own.worker);
    return status == GK_NO_MEMORY ? gk_fail_memory(error, &workspace->budget) : status;
}
