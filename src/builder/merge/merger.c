#include "builder/merge/merger.h"

#include "builder/bad_rows/problem.h"
#include "builder/internal.h"
#include "builder/merge/collector.h"

typedef struct {
    uint32_t order; /* 1 for a label and 0 for a property, above the number of its name */
    gk_type_code code;
    bool collected; /* its values are in the collector */
    gk_row_id row_id;
    size_t offset; /* in the payloads */
    size_t size;
    size_t capacity;
} merged_cell;

typedef struct {
    bool of_edges;
    bool open;
    gk_on_conflict on_conflict;
    bool collected; /* some property's values are in the collector */
    gk_buf key;
    bool has_origin; /* It is false for a vertex that only edges have implied. */
    gk_origin first;
    gk_buf cells; /* one for each property or label, in the order of cells */
    gk_buf payloads;
    gk_collector collector;
    char padding[64]; /* keeps two workers off one cache line */
} merger_state;

typedef struct {
    gk_builder *builder;
    size_t count;
    merger_state states[];
} merger_set;

static void init_state(merger_state *merger, bool of_edges, gk_budget *budget) {
    *merger = (merger_state){.of_edges = of_edges,
                             .key.budget = budget,
                             .cells.budget = budget,
                             .payloads.budget = budget};
    gk_collector_init(&merger->collector, budget);
}

static void release_state(merger_state *merger) {
    gk_buf_release(&merger->key);
    gk_buf_release(&merger->cells);
    gk_buf_release(&merger->payloads);
    gk_collector_release(&merger->collector);
}

static gk_cell cell_in(const merger_state *merger, const merged_cell *current) {
    return (gk_cell){(uint16_t)current->order,
                     current->code,
                     {merger->payloads.data + current->offset, current->size}};
}

/* A value that outgrows its room gets twice as much, so that many replacements waste little. */
static bool store_cell(merger_state *merger, merged_cell *current, gk_cell cell, gk_row_id row_id) {
    if (cell.payload.size > current->capacity || !merger->payloads.data) {
        current->offset = merger->payloads.size;
        current->capacity = gk_max(cell.payload.size, 2 * current->capacity);
        if (!gk_buf_extend(&merger->payloads, current->capacity)) return false;
    }
    memcpy(merger->payloads.data + current->offset, cell.payload.data, cell.payload.size);
    current->code = cell.code;
    current->size = cell.payload.size;
    current->row_id = row_id;
    return true;
}

static merged_cell *insert_cell(merger_state *merger, size_t at, uint32_t order) {
    size_t count = GK_LENGTH(merged_cell, &merger->cells);
    if (!gk_buf_extend(&merger->cells, sizeof(merged_cell))) return NULL;
    merged_cell *added = GK_ITEMS(merged_cell, &merger->cells) + at;
    memmove(added + 1, added, (count - at) * sizeof(merged_cell));
    *added = (merged_cell){.order = order};
    return added;
}

static gk_on_conflict rule_for(const merger_state *merger, const gk_builder *builder,
                               uint16_t name) {
    if (merger->of_edges) return merger->on_conflict;
    const gk_space_entry *space = gk_name_table_ranked(
        &builder->registry.spaces, gk_load_number(merger->key.data, GK_NUMBER_SIZE));
    const char *property = builder->catalog.dictionaries[GK_VERTEX_PROPERTIES].names[name];
    for (size_t i = 0; i < space->exception_count; i++)
        if (strcmp(space->exceptions[i].property, property) == 0)
            return space->exceptions[i].on_conflict;
    return merger->on_conflict;
}

static gk_counts *counts_of(const merger_state *merger, gk_worker *worker) {
    return merger->of_edges ? &worker->edges : &worker->vertices;
}

static gk_status replace(merger_state *merger, merged_cell *current, gk_cell cell, gk_row_id row_id,
                         gk_error *error) {
    current->collected = false;
    return store_cell(merger, current, cell, row_id) ? GK_OK
                                                     : gk_fail_memory(error, merger->cells.budget);
}

static bool is_empty_list(gk_cell cell) {
    return cell.code & GK_LIST && cell.payload.size == 0;
}

static gk_status collect(merger_state *merger, merged_cell *current, gk_cell cell,
                         gk_error *error) {
    bool added =
        (current->collected || gk_collector_add(&merger->collector, cell_in(merger, current))) &&
        gk_collector_add(&merger->collector, cell);
    current->collected = merger->collected = true;
    return added ? GK_OK : gk_fail_memory(error, merger->cells.budget);
}

/* A value from a base is no conflict: it stays under `first`, and is otherwise replaced or
 * collected. Once a row has given or confirmed it, it is that row's. */
static gk_status resolve_conflict(merger_state *merger, gk_worker *worker, merged_cell *current,
                                  gk_cell cell, gk_origin origin, gk_error *error) {
    gk_cell old = cell_in(merger, current);
    bool from_base = current->row_id == GK_BASE_ROW;
    if (old.code == cell.code && gk_bytes_equal(old.payload, cell.payload)) {
        if (from_base) current->row_id = origin.row_id;
        return GK_OK;
    }
    gk_on_conflict rule = rule_for(merger, worker->builder, cell.name);
    if (rule == GK_CONFLICT_COLLECT) {
        if (is_empty_list(cell)) return GK_OK;
        if (is_empty_list(old)) return replace(merger, current, cell, origin.row_id, error);
        if (gk_type_code_item(old.code) == gk_type_code_item(cell.code)) {
            if (from_base) current->row_id = origin.row_id;
            return collect(merger, current, cell, error);
        }
    }
    if (rule != GK_CONFLICT_FIRST && rule != GK_CONFLICT_LAST && !from_base) {
        gk_conflict conflict = {merger->of_edges, gk_buf_bytes(&merger->key), current->row_id, old,
                                cell};
        return gk_problem_add_conflict(worker, origin, &conflict, error);
    }
    counts_of(merger, worker)->overwritten++;
    return rule == GK_CONFLICT_FIRST ? GK_OK : replace(merger, current, cell, origin.row_id, error);
}

static gk_status add_record(merger_state *merger, gk_worker *worker, gk_bytes value,
                            gk_error *error) {
    gk_origin origin = gk_origin_load(value.data);
    bool again = merger->has_origin && merger->first.row_id != GK_BASE_ROW;
    if (again && merger->on_conflict == GK_CONFLICT_REJECT) {
        gk_conflict repeat = {merger->of_edges, gk_buf_bytes(&merger->key),
                              .kept_row = merger->first.row_id};
        counts_of(merger, worker)->rejected++;
        return gk_problem_add_conflict(worker, origin, &repeat, error);
    }
    if (!again) merger->first = origin;
    merger->has_origin = true;
    gk_status status = GK_OK;
    size_t at = 0;
    for (gk_bytes rest = gk_cells_after_origin(value); !status && rest.size; at++) {
        gk_cell cell = gk_cell_next(&rest);
        uint32_t order = (uint32_t)(cell.code == GK_LABEL) << 16 | cell.name;
        merged_cell *cells = GK_ITEMS(merged_cell, &merger->cells);
        while (at < GK_LENGTH(merged_cell, &merger->cells) && cells[at].order < order)
            at++;
        if (at < GK_LENGTH(merged_cell, &merger->cells) && cells[at].order == order) {
            status = resolve_conflict(merger, worker, &cells[at], cell, origin, error);
            continue;
        }
        merged_cell *added = insert_cell(merger, at, order);
        if (!added || !store_cell(merger, added, cell, origin.row_id))
            status = gk_fail_memory(error, merger->cells.budget);
    }
    return status;
}

static bool applies(void *context, const gk_record *record) {
    const merger_set *set = context;
    return !set->states->of_edges || gk_record_edge_type(set->builder, record)->type.unique;
}

static gk_status add_records(void *context, size_t state, unsigned thread,
                             const gk_record_group *run, gk_error *error) {
    merger_set *set = context;
    merger_state *merger = &set->states[state];
    gk_worker *worker = &set->builder->workers[thread];
    const gk_record *records = run->records;
    if (!merger->open) {
        merger->open = true;
        merger->has_origin = merger->collected = false;
        merger->on_conflict = merger->of_edges
                                  ? gk_record_edge_type(set->builder, records)->on_conflict
                                  : gk_record_key_space(set->builder, records)->on_conflict;
        merger->key.size = merger->cells.size = 0;
        gk_buf_reset(&merger->payloads, GK_MIB);
        gk_buf_add_bytes(&merger->key, gk_record_key(records));
    }
    gk_status status = gk_buf_check(&merger->key, error);
    for (size_t i = 0; !status && i < run->count; i++)
        if (records[i].value_size)
            status = add_record(merger, worker, gk_record_value(&records[i]), error);
    return status;
}

static bool take_lists(merger_state *merger) {
    bool taken = true;
    for (size_t i = 0; taken && i < GK_LENGTH(merged_cell, &merger->cells); i++) {
        merged_cell *current = &GK_ITEMS(merged_cell, &merger->cells)[i];
        gk_cell list = {(uint16_t)current->order, current->code | GK_LIST, {0}};
        if (current->collected)
            taken = gk_collector_take(&merger->collector, &list) &&
                    store_cell(merger, current, list, current->row_id);
    }
    gk_collector_release(&merger->collector);
    return taken;
}

static size_t value_size(const merger_state *merger) {
    size_t size = merger->has_origin ? GK_ORIGIN_SIZE : 0;
    for (size_t i = 0; i < GK_LENGTH(merged_cell, &merger->cells); i++)
        size += gk_cell_size(GK_ITEMS(merged_cell, &merger->cells)[i].size);
    return size;
}

static gk_status finish(void *context, size_t state, gk_arena *arena, gk_record *merged,
                        gk_error *error) {
    merger_state *merger = &((merger_set *)context)->states[state];
    if (merger->collected && !take_lists(merger)) return gk_fail_memory(error, arena->budget);
    size_t size = value_size(merger);
    merger->open = false;
    if (size > GK_MAX_RECORD)
        return gk_fail(error, GK_BAD_DATA,
                       "a merged vertex or edge is larger than 1 GiB; split it");
    uint8_t *at = gk_arena_alloc(arena, merger->key.size + size, 1);
    if (!at) return gk_fail_memory(error, arena->budget);
    *merged = (gk_record){at, (uint32_t)merger->key.size, (uint32_t)size};
    at = mempcpy(at, merger->key.data, merger->key.size);
    if (merger->has_origin) at = gk_origin_store(at, merger->first);
    for (size_t i = 0; i < GK_LENGTH(merged_cell, &merger->cells); i++)
        at = gk_cell_store(at, cell_in(merger, &GK_ITEMS(merged_cell, &merger->cells)[i]));
    return GK_OK;
}

gk_status gk_merger_init(gk_combiner *combiner, gk_builder *builder, bool of_edges,
                         gk_error *error) {
    gk_budget *budget = &builder->workspace.budget;
    size_t count = builder->workspace.tuning.workers + 1;
    merger_set *set = gk_alloc(budget, 1, sizeof *set + count * sizeof *set->states);
    *combiner = (gk_combiner){set, applies, add_records, finish};
    if (!set) return gk_fail_memory(error, budget);
    *set = (merger_set){builder, count};
    for (size_t i = 0; i < count; i++)
        init_state(&set->states[i], of_edges, budget);
    return GK_OK;
}

void gk_merger_release(gk_combiner *combiner) {
    merger_set *set = combiner->context;
    for (size_t i = 0; set && i < set->count; i++)
        release_state(&set->states[i]);
    gk_free(set);
}
