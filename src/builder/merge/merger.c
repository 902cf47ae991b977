#include "builder/merge/merger.h"

#include "builder/bad_rows/problem.h"

typedef struct {
    uint32_t order; /* 1 for a label and 0 for a property, above the number of its name */
    gk_type_code code;
    bool collected;   /* its values are in the collector */
    gk_row_id row_id; /* the first row to give or confirm the value */
    gk_origin since;  /* where it got that value */
    size_t offset;    /* in the payloads */
    size_t size;
    size_t capacity;
} merged_cell;

void gk_merger_init(gk_merger *merger, gk_builder *builder, bool of_edges) {
    gk_budget *budget = &builder->workspace.budget;
    *merger = (gk_merger){builder, of_edges, .key.budget = budget, .cells.budget = budget,
                          .payloads.budget = budget};
    gk_collector_init(&merger->collector, budget);
}

void gk_merger_release(gk_merger *merger) {
    gk_worker *worker = merger->builder->workers;
    if (!merger->is_trial)
        gk_counts_add(merger->of_edges ? &worker->edges : &worker->vertices, &merger->counts);
    gk_buf_release(&merger->key);
    gk_buf_release(&merger->cells);
    gk_buf_release(&merger->payloads);
    gk_collector_release(&merger->collector);
}

static void forget(gk_merger *merger) {
    if (merger->collected) gk_collector_release(&merger->collector);
    merger->exists = merger->has_origin = merger->is_from_base = merger->collected = false;
    merger->cells.size = 0;
    gk_buf_reset(&merger->payloads, GK_MIB);
}

gk_status gk_merger_start(gk_merger *merger, const gk_record *record, gk_error *error) {
    forget(merger);
    merger->on_conflict = merger->of_edges
                              ? gk_record_edge_type(merger->builder, record)->on_conflict
                              : gk_record_key_space(merger->builder, record)->on_conflict;
    merger->replaced = merger->deleted = (gk_origin){0};
    merger->key.size = 0;
    gk_buf_add_bytes(&merger->key, gk_record_key(record));
    return gk_buf_check(&merger->key, error);
}

static uint32_t order_of(uint16_t name, bool is_label) {
    return (uint32_t)is_label << 16 | name;
}

static merged_cell *find_cell(const gk_merger *merger, uint32_t order) {
    merged_cell *cells = GK_ITEMS(merged_cell, &merger->cells);
    size_t count = GK_LENGTH(merged_cell, &merger->cells);
    size_t low = 0;
    for (size_t size = count; size > 0; size /= 2)
        low += (cells[low + size / 2].order < order) * (size - size / 2);
    return low < count && cells[low].order == order ? &cells[low] : NULL;
}

gk_origin gk_merger_since(const gk_merger *merger, uint16_t name, bool is_label) {
    const merged_cell *found = find_cell(merger, order_of(name, is_label));
    return found ? found->since : merger->created;
}

static gk_cell cell_in(const gk_merger *merger, const merged_cell *current) {
    return (gk_cell){(uint16_t)current->order,
                     current->code,
                     {merger->payloads.data + current->offset, current->size}};
}

/* A value that outgrows its room gets twice as much, so that many replacements waste little. */
static bool store_cell(gk_merger *merger, merged_cell *current, gk_cell cell, gk_origin origin) {
    if (cell.payload.size > current->capacity || !merger->payloads.data) {
        current->offset = merger->payloads.size;
        current->capacity = gk_max(cell.payload.size, 2 * current->capacity);
        if (!gk_buf_extend(&merger->payloads, current->capacity)) return false;
    }
    memcpy(merger->payloads.data + current->offset, cell.payload.data, cell.payload.size);
    current->code = cell.code;
    current->size = cell.payload.size;
    current->row_id = origin.row_id;
    current->since = origin;
    return true;
}

static merged_cell *insert_cell(gk_merger *merger, size_t at, uint32_t order) {
    size_t count = GK_LENGTH(merged_cell, &merger->cells);
    if (!gk_buf_extend(&merger->cells, sizeof(merged_cell))) return NULL;
    merged_cell *added = GK_ITEMS(merged_cell, &merger->cells) + at;
    memmove(added + 1, added, (count - at) * sizeof(merged_cell));
    *added = (merged_cell){.order = order};
    return added;
}

/* Where repeats of a vertex are rejected, only an update can meet an earlier row's value. */
static gk_on_conflict rule_for(const gk_merger *merger, uint16_t name) {
    const gk_builder *builder = merger->builder;
    if (merger->of_edges) return merger->on_conflict;
    const gk_space_entry *space = gk_name_table_ranked(
        &builder->registry.spaces, gk_load_number(merger->key.data, GK_NUMBER_SIZE));
    const char *property = builder->catalog.dictionaries[GK_VERTEX_PROPERTIES].names[name];
    for (size_t i = 0; i < space->exception_count; i++)
        if (strcmp(space->exceptions[i].property, property) == 0)
            return space->exceptions[i].on_conflict;
    return merger->on_conflict == GK_CONFLICT_REJECT ? GK_CONFLICT_LAST : merger->on_conflict;
}

static gk_status replace(gk_merger *merger, merged_cell *current, gk_cell cell, gk_origin origin,
                         gk_error *error) {
    current->collected = false;
    return store_cell(merger, current, cell, origin) ? GK_OK
                                                     : gk_fail_memory(error, merger->cells.budget);
}

static bool is_empty_list(gk_cell cell) {
    return cell.code & GK_LIST && cell.payload.size == 0;
}

static gk_status collect(gk_merger *merger, merged_cell *current, gk_cell cell, gk_error *error) {
    bool added =
        (current->collected || gk_collector_add(&merger->collector, cell_in(merger, current))) &&
        gk_collector_add(&merger->collector, cell);
    current->collected = merger->collected = true;
    return added ? GK_OK : gk_fail_memory(error, merger->cells.budget);
}

/* A value from a base is no conflict: it stays under `first`, and is otherwise replaced or
 * collected. Once a row has given or confirmed it, it is that row's. */
static gk_status resolve_conflict(gk_merger *merger, gk_worker *worker, merged_cell *current,
                                  gk_cell cell, gk_origin origin, gk_error *error) {
    gk_cell old = cell_in(merger, current);
    bool from_base = current->row_id == GK_BASE_ROW;
    if (old.code == cell.code && gk_bytes_equal(old.payload, cell.payload)) {
        if (from_base) current->row_id = origin.row_id;
        return GK_OK;
    }
    gk_on_conflict rule = rule_for(merger, cell.name);
    if (rule == GK_CONFLICT_COLLECT) {
        if (is_empty_list(cell)) return GK_OK;
        if (is_empty_list(old)) return replace(merger, current, cell, origin, error);
        if (gk_type_code_item(old.code) == gk_type_code_item(cell.code)) {
            if (from_base) current->row_id = origin.row_id;
            current->since = origin;
            return collect(merger, current, cell, error);
        }
    }
    if (rule != GK_CONFLICT_FIRST && rule != GK_CONFLICT_LAST) {
        gk_conflict conflict = {merger->of_edges, gk_buf_bytes(&merger->key), current->row_id, old,
                                cell};
        if (!from_base)
            return merger->is_trial ? GK_OK
                                    : gk_problem_add_conflict(worker, origin, &conflict, error);
        if (merger->of_edges && !gk_origin_precedes(current->since, origin))
            return gk_fail_base_conflict(merger->builder, origin, &conflict, error);
    }
    merger->counts.overwritten++;
    return rule == GK_CONFLICT_FIRST ? GK_OK : replace(merger, current, cell, origin, error);
}

/* A removal applies only if the rule for conflicts would let a new value replace the old one. */
static void remove_cell(gk_merger *merger, gk_cell removal) {
    bool is_label = removal.code == GK_REMOVED_LABEL;
    merged_cell *current = find_cell(merger, order_of(removal.name, is_label));
    if (!current) return;
    gk_on_conflict rule = is_label ? GK_CONFLICT_LAST : rule_for(merger, removal.name);
    bool is_base_value = current->row_id == GK_BASE_ROW && !current->collected;
    if (rule == GK_CONFLICT_FIRST || (rule != GK_CONFLICT_LAST && !is_base_value)) return;
    merger->cells.size -= sizeof *current;
    memmove(current, current + 1,
            (size_t)(merger->cells.data + merger->cells.size - (uint8_t *)current));
}

static gk_status add_cells(gk_merger *merger, gk_worker *worker, gk_origin origin, gk_bytes rest,
                           gk_error *error) {
    gk_status status = GK_OK;
    while (gk_cells_start_with_change(rest))
        remove_cell(merger, gk_cell_next(&rest));
    for (size_t at = 0; !status && rest.size; at++) {
        gk_cell cell = gk_cell_next(&rest);
        uint32_t order = order_of(cell.name, cell.code == GK_LABEL);
        merged_cell *cells = GK_ITEMS(merged_cell, &merger->cells);
        while (at < GK_LENGTH(merged_cell, &merger->cells) && cells[at].order < order)
            at++;
        if (at < GK_LENGTH(merged_cell, &merger->cells) && cells[at].order == order) {
            status = resolve_conflict(merger, worker, &cells[at], cell, origin, error);
            continue;
        }
        merged_cell *added = insert_cell(merger, at, order);
        if (!added || !store_cell(merger, added, cell, origin))
            status = gk_fail_memory(error, merger->cells.budget);
    }
    return status;
}

static void count_if_new(gk_merger *merger) {
    if (!merger->exists || merger->is_from_base) return;
    merger->counts.inserted++;
    merger->counts.created += !merger->has_origin;
}

static void apply_deletion(gk_merger *merger, gk_origin origin) {
    count_if_new(merger);
    if (merger->exists || merger->is_from_base)
        merger->counts.deleted++;
    else
        merger->counts.not_found++;
    forget(merger);
    merger->deleted = origin;
}

gk_status gk_merger_add(gk_merger *merger, gk_worker *worker, gk_origin origin, gk_bytes cells,
                        gk_error *error) {
    gk_action action = gk_cells_take_action(&cells);
    if (origin.row_id == GK_BASE_ROW && action == GK_ACTION_ADD && !merger->is_from_base) {
        merger->is_from_base = true;
        merger->base = cells;
    }
    if (gk_origin_precedes(origin, merger->replaced)) return GK_OK;
    if (action == GK_ACTION_DELETE) return apply_deletion(merger, origin), GK_OK;
    if (action == GK_ACTION_UPDATE && !merger->exists) return merger->counts.not_found++, GK_OK;
    if (!merger->exists) merger->created = origin;
    merger->exists = true;
    if (action == GK_ACTION_IMPLY) return GK_OK;
    merger->counts.read += action == GK_ACTION_UPDATE;
    bool again = merger->has_origin && merger->first.row_id != GK_BASE_ROW;
    bool updates_vertex = action == GK_ACTION_UPDATE && !merger->of_edges;
    if (again && !updates_vertex && merger->on_conflict == GK_CONFLICT_REJECT) {
        gk_conflict repeat = {merger->of_edges, gk_buf_bytes(&merger->key),
                              .kept_row = merger->first.row_id};
        merger->counts.rejected++;
        return merger->is_trial ? GK_OK : gk_problem_add_conflict(worker, origin, &repeat, error);
    }
    if (!again) merger->first = origin;
    merger->has_origin = true;
    return add_cells(merger, worker, origin, cells, error);
}

/* Where no row can delete, a vertex that an edge implies needs no origin. */
gk_status gk_merger_add_record(gk_merger *merger, gk_worker *worker, const gk_record *record,
                               gk_error *error) {
    gk_bytes value = gk_record_value(record);
    if (value.size)
        return gk_merger_add(merger, worker, gk_origin_load(value.data),
                             gk_cells_after_origin(value), error);
    if (!merger->exists) merger->created = (gk_origin){0};
    merger->exists = true;
    return GK_OK;
}

static bool take_lists(gk_merger *merger) {
    bool taken = true;
    for (size_t i = 0; taken && i < GK_LENGTH(merged_cell, &merger->cells); i++) {
        merged_cell *current = &GK_ITEMS(merged_cell, &merger->cells)[i];
        gk_cell list = {(uint16_t)current->order, current->code | GK_LIST, {0}};
        if (current->collected)
            taken = gk_collector_take(&merger->collector, &list) &&
                    store_cell(merger, current, list, current->since);
    }
    gk_collector_release(&merger->collector);
    merger->collected = false;
    return taken;
}

static size_t value_size(const gk_merger *merger) {
    size_t size = merger->has_origin ? GK_ORIGIN_SIZE : 0;
    for (size_t i = 0; i < GK_LENGTH(merged_cell, &merger->cells); i++)
        size += gk_cell_size(GK_ITEMS(merged_cell, &merger->cells)[i].size);
    return size;
}

gk_status gk_merger_finish(gk_merger *merger, gk_arena *arena, gk_record *merged, gk_error *error) {
    if (merger->collected && !take_lists(merger)) return gk_fail_memory(error, arena->budget);
    size_t size = value_size(merger);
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
    count_if_new(merger);
    if (merger->is_from_base && !merger->exists)
        merger->counts.deleted++;
    else if (merger->is_from_base)
        merger->counts.updated +=
            !gk_bytes_equal(merger->base, gk_cells_after_origin(gk_record_value(merged)));
    return GK_OK;
}
