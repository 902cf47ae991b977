#include "builder/merge/merger.h"

#include "builder/report/problem.h"

typedef struct {
    uint32_t order; /* whether it is a label, above its name */
    gk_type_code code;
    bool collected; /* its values are in the collector */
    gk_row_id place;
    size_t offset; /* in the payloads */
    size_t size;
    size_t capacity;
} slot;

void gk_merger_init(gk_merger *merger, bool of_edges, gk_budget *budget) {
    *merger = (gk_merger){.of_edges = of_edges,
                          .key.budget = budget,
                          .slots.budget = budget,
                          .payloads.budget = budget};
    gk_collector_init(&merger->collector, budget);
}

void gk_merger_release(gk_merger *merger) {
    gk_buf_release(&merger->key);
    gk_buf_release(&merger->slots);
    gk_buf_release(&merger->payloads);
    gk_collector_release(&merger->collector);
}

static gk_cell cell_in(const gk_merger *merger, const slot *held) {
    return (gk_cell){
        (uint16_t)held->order, held->code, {merger->payloads.data + held->offset, held->size}};
}

/* A value that outgrows its room gets twice as much, so that many replacements waste little. */
static bool hold(gk_merger *merger, slot *held, gk_cell cell, gk_row_id place) {
    if (cell.payload.size > held->capacity || !merger->payloads.data) {
        held->offset = merger->payloads.size;
        held->capacity = gk_max(cell.payload.size, 2 * held->capacity);
        if (!gk_buf_extend(&merger->payloads, held->capacity)) return false;
    }
    memcpy(merger->payloads.data + held->offset, cell.payload.data, cell.payload.size);
    held->code = cell.code;
    held->size = cell.payload.size;
    held->place = place;
    return true;
}

static slot *insert_slot(gk_merger *merger, size_t at, uint32_t order) {
    size_t count = GK_LENGTH(slot, &merger->slots);
    if (!gk_buf_extend(&merger->slots, sizeof(slot))) return NULL;
    slot *added = GK_ITEMS(slot, &merger->slots) + at;
    memmove(added + 1, added, (count - at) * sizeof(slot));
    *added = (slot){.order = order};
    return added;
}

static gk_on_conflict rule_for(const gk_merger *merger, const gk_builder *builder, uint16_t name) {
    if (merger->of_edges) return merger->on_conflict;
    const gk_space_entry *space = gk_name_table_ranked(&builder->registry.spaces,
                                                       gk_load_number(merger->key.data, GK_NUMBER));
    const char *property = builder->catalog.dictionaries[GK_VERTEX_PROPERTIES].names[name];
    for (size_t i = 0; i < space->exception_count; i++)
        if (strcmp(space->exceptions[i].property, property) == 0)
            return space->exceptions[i].on_conflict;
    return merger->on_conflict;
}

static gk_counts *counts_of(const gk_merger *merger, gk_worker *worker) {
    return merger->of_edges ? &worker->edges : &worker->vertices;
}

static gk_status replace(gk_merger *merger, slot *held, gk_cell cell, gk_row_id place,
                         gk_error *error) {
    held->collected = false;
    return hold(merger, held, cell, place) ? GK_OK : gk_fail_memory(error, merger->slots.budget);
}

static bool is_empty_list(gk_cell cell) {
    return cell.code & GK_LIST && cell.payload.size == 0;
}

static gk_status collect(gk_merger *merger, slot *held, gk_cell cell, gk_error *error) {
    bool added = (held->collected || gk_collector_add(&merger->collector, cell_in(merger, held))) &&
                 gk_collector_add(&merger->collector, cell);
    held->collected = merger->collected = true;
    return added ? GK_OK : gk_fail_memory(error, merger->slots.budget);
}

/* A value from a base is no conflict: it stays under `first`, and is otherwise replaced or
 * collected. Once a row has given or confirmed it, it is that row's. */
static gk_status settle(gk_merger *merger, gk_worker *worker, slot *held, gk_cell cell,
                        gk_origin mention, gk_error *error) {
    gk_cell old = cell_in(merger, held);
    bool from_base = held->place == GK_BASE_ROW;
    if (old.code == cell.code && gk_bytes_equal(old.payload, cell.payload)) {
        if (from_base) held->place = mention.place;
        return GK_OK;
    }
    gk_on_conflict rule = rule_for(merger, worker->builder, cell.name);
    if (rule == GK_CONFLICT_COLLECT) {
        if (is_empty_list(cell)) return GK_OK;
        if (is_empty_list(old)) return replace(merger, held, cell, mention.place, error);
        if (gk_type_code_item(old.code) == gk_type_code_item(cell.code)) {
            if (from_base) held->place = mention.place;
            return collect(merger, held, cell, error);
        }
    }
    if (rule != GK_CONFLICT_FIRST && rule != GK_CONFLICT_LAST && !from_base) {
        gk_conflict conflict = {merger->of_edges, gk_buf_bytes(&merger->key), held->place, old,
                                cell};
        return gk_problem_add_conflict(worker, mention, &conflict, error);
    }
    counts_of(merger, worker)->overwritten++;
    return rule == GK_CONFLICT_FIRST ? GK_OK : replace(merger, held, cell, mention.place, error);
}

static gk_status add_mention(gk_merger *merger, gk_worker *worker, gk_bytes value,
                             gk_error *error) {
    gk_origin mention = gk_origin_load(value.data);
    bool again = merger->mentioned && merger->first.place != GK_BASE_ROW;
    if (again && merger->on_conflict == GK_CONFLICT_REJECT) {
        gk_conflict repeat = {merger->of_edges, gk_buf_bytes(&merger->key),
                              .kept_place = merger->first.place};
        counts_of(merger, worker)->rejected++;
        return gk_problem_add_conflict(worker, mention, &repeat, error);
    }
    if (!again) merger->first = mention;
    merger->mentioned = true;
    gk_status status = GK_OK;
    size_t at = 0;
    for (gk_bytes cells = gk_cells_after_origin(value); !status && cells.size; at++) {
        gk_cell cell = gk_cell_next(&cells);
        uint32_t order = (uint32_t)(cell.code == GK_LABEL) << 16 | cell.name;
        slot *slots = GK_ITEMS(slot, &merger->slots);
        while (at < GK_LENGTH(slot, &merger->slots) && slots[at].order < order)
            at++;
        if (at < GK_LENGTH(slot, &merger->slots) && slots[at].order == order) {
            status = settle(merger, worker, &slots[at], cell, mention, error);
            continue;
        }
        slot *added = insert_slot(merger, at, order);
        if (!added || !hold(merger, added, cell, mention.place))
            status = gk_fail_memory(error, merger->slots.budget);
    }
    return status;
}

gk_status gk_merger_add(gk_merger *merger, gk_worker *worker, gk_on_conflict on_conflict,
                        const gk_record *records, size_t count, gk_error *error) {
    if (!merger->open) {
        merger->open = true;
        merger->mentioned = merger->collected = false;
        merger->on_conflict = on_conflict;
        merger->key.size = merger->slots.size = 0;
        gk_buf_reset(&merger->payloads, GK_MIB);
        gk_buf_add_bytes(&merger->key, gk_record_key(records));
    }
    gk_status status = gk_buf_check(&merger->key, error);
    for (size_t i = 0; !status && i < count; i++)
        if (records[i].value_size)
            status = add_mention(merger, worker, gk_record_value(&records[i]), error);
    return status;
}

static bool take_lists(gk_merger *merger) {
    bool taken = true;
    for (size_t i = 0; taken && i < GK_LENGTH(slot, &merger->slots); i++) {
        slot *held = &GK_ITEMS(slot, &merger->slots)[i];
        gk_cell list = {(uint16_t)held->order, held->code | GK_LIST, {0}};
        if (held->collected)
            taken = gk_collector_take(&merger->collector, &list) &&
                    hold(merger, held, list, held->place);
    }
    gk_collector_release(&merger->collector);
    return taken;
}

static size_t value_size(const gk_merger *merger) {
    size_t size = merger->mentioned ? GK_ORIGIN_SIZE : 0;
    for (size_t i = 0; i < GK_LENGTH(slot, &merger->slots); i++)
        size += gk_cell_size(GK_ITEMS(slot, &merger->slots)[i].size);
    return size;
}

gk_status gk_merger_close(gk_merger *merger, gk_arena *arena, gk_record *merged, gk_error *error) {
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
    if (merger->mentioned) at = gk_origin_store(at, merger->first);
    for (size_t i = 0; i < GK_LENGTH(slot, &merger->slots); i++)
        at = gk_cell_store(at, cell_in(merger, &GK_ITEMS(slot, &merger->slots)[i]));
    return GK_OK;
}
