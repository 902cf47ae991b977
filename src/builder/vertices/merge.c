#include "builder/vertices/merge.h"

#include "builder/merge/splice.h"
#include "builder/merge/units.h"
#include "builder/vertices/constraints.h"
#include "builder/vertices/encode.h"
#include "store/encoding/keys.h"
#include "value/key.h"

/* Leaving a row out may bring a base's value back, and so make another row bad. */
enum { MOST_TRIALS = 16 };

typedef struct {
    gk_splice splice;
    gk_key_cursor cursor;
    gk_buf keys;       /* gk_bytes: those of the result */
    gk_buf tombstones; /* gk_tombstone */
    gk_merger merger;

    /* These are of the current unit. */
    size_t space;
    const gk_bytes *base_keys;
    uint64_t *new_ids; /* by row of the base, with ids from 0 */
    size_t first;      /* the rows of the base that are the unit's */
    size_t end;
    size_t row; /* the next of those */
    gk_space_constraints constraints;
    char padding[64]; /* keeps two workers off one cache line */
} vertex_worker;

typedef struct {
    gk_merge merge;
    vertex_worker *workers;
    gk_string_set left_out; /* origins */
} vertex_job;

static size_t space_of(const gk_record *record) {
    return gk_load_number(record->data, GK_NUMBER_SIZE);
}

static gk_bytes key_of(const gk_record *record) {
    return gk_bytes_after(gk_record_key(record), GK_NUMBER_SIZE);
}

static const gk_key_space *base_space_of(const gk_base *base, gk_id vertex) {
    return gk_schema_key_space_of(&base->store->catalog.schema, vertex);
}

/* Gives up to `count` keys of the base in the splice's arena: fewer if they exceed `limit` bytes.
 */
static gk_status read_keys(vertex_worker *own, gk_id first, size_t *count, size_t limit,
                           gk_error *error) {
    const gk_base *base = &own->merger.builder->base;
    gk_arena *arena = &own->splice.arena;
    bool has_keys = base_space_of(base, first)->key_count;
    gk_bytes *keys = has_keys ? gk_arena_take(arena, *count, sizeof *keys)
                              : gk_base_stand_ins(base, first, *count, arena);
    own->base_keys = keys;
    if (!keys) return gk_fail_memory(error, arena->budget);
    return has_keys ? gk_keys_read(&own->cursor, first, count, limit, arena, keys, error) : GK_OK;
}

/* Cutting into units */

/* The changes of a key space, or those of them that are below a key. */
typedef struct {
    size_t space;
    const gk_bytes *key;
} vertex_bound;

static bool is_within(const void *context, const gk_record *record) {
    const vertex_bound *bound = context;
    return space_of(record) == bound->space &&
           (!bound->key || gk_bytes_compare(key_of(record), *bound->key) < 0);
}

/* A chunk of columns has bounded the size of its keys too, but other ranges have not. */
static gk_status find_range(vertex_worker *own, const gk_key_space *space, gk_id first, gk_id *end,
                            gk_error *error) {
    bool is_chunk;
    gk_status status = gk_splice_find_range(&own->splice, first, space->first + space->count, end,
                                            &is_chunk, error);
    if (status || is_chunk || !space->key_count || gk_key_is_word(space)) return status;
    size_t count = *end - first;
    status = read_keys(own, first, &count, GK_MIB / 4, error);
    *end = first + count;
    return status;
}

static gk_status cut_space(vertex_job *job, size_t number, gk_error *error) {
    const gk_builder *builder = job->merge.builder;
    const gk_store *store = builder->base.store;
    const gk_key_space *space =
        store ? gk_schema_key_space(&store->catalog.schema, builder->catalog.spaces[number].name)
              : NULL;
    vertex_worker *own = job->workers;
    gk_id first = space ? space->first : 0;
    gk_id limit = space ? first + space->count : 0;
    gk_status status = GK_OK;
    do {
        gk_id end = first;
        gk_arena_reset(&own->splice.arena);
        if (first < limit) status = find_range(own, space, first, &end, error);
        if (!status && end < limit) status = read_keys(own, end, &(size_t){1}, SIZE_MAX, error);
        if (status) return status;
        vertex_bound bound = {number, end < limit ? own->base_keys : NULL};
        gk_merge_add_range(&job->merge, first, end, is_within, &bound);
        first = end;
    } while (first < limit);
    return GK_OK;
}

/* Applying a unit's changes */

static bool keys_ascend(const gk_key_space *space, const gk_bytes *keys, size_t count) {
    bool are_words = gk_key_is_word(space);
    bool ascend = !are_words || keys->size == sizeof(uint64_t);
    for (size_t i = 1; are_words && i < count; i++)
        ascend &= keys[i].size == sizeof(uint64_t) &&
                  gk_load64_big(keys[i - 1].data) < gk_load64_big(keys[i].data);
    for (size_t i = 1; !are_words && i < count; i++)
        ascend &= gk_bytes_compare(keys[i - 1], keys[i]) < 0;
    return ascend;
}

/* Returns the first of the unit's next rows whose key is above that of a record. With `or_equal`,
 * it may also be the same. */
static size_t find_row(const vertex_worker *own, const gk_record *record, bool or_equal) {
    size_t low = own->row;
    for (size_t size = own->end - low; size > 0; size /= 2)
        if (gk_bytes_compare(own->base_keys[low + size / 2], key_of(record)) < !or_equal)
            low += size - size / 2;
    return low;
}

static size_t find_row_after(const vertex_worker *own, const uint8_t *change) {
    gk_record record = gk_change_at(change);
    return find_row(own, &record, false);
}

static size_t space_of_unit(const gk_builder *builder, const gk_unit *unit) {
    const gk_base *base = &builder->base;
    if (unit->changes.size) {
        gk_record record = gk_change_at(unit->changes.data);
        return space_of(&record);
    }
    const gk_key_space *space = base_space_of(base, unit->first);
    return builder->registry.spaces
        .ranks[base->spaces[space - base->store->catalog.spaces]->number];
}

/* One key more is read than the range has, so that the order is checked across units too. */
static gk_status start_unit(vertex_worker *own, const gk_unit *unit, gk_error *error) {
    const gk_base *base = &own->merger.builder->base;
    own->keys.size = own->tombstones.size = own->first = own->row = 0;
    own->end = unit->end - unit->first;
    gk_status status = gk_splice_start(&own->splice, unit->first, unit->end, error);
    if (status || own->end == 0) return status;
    const gk_key_space *space = base_space_of(base, unit->first);
    size_t count = own->end + (unit->end < space->first + space->count);
    if ((status = read_keys(own, unit->first, &count, SIZE_MAX, error))) return status;
    if (!keys_ascend(space, own->base_keys, count))
        return gk_fail_malformed(error, own->cursor.table);
    own->new_ids = gk_arena_take(&own->splice.arena, own->end, sizeof *own->new_ids);
    if (unit->after) own->first = own->row = find_row_after(own, unit->after);
    if (unit->up_to) own->end = find_row_after(own, unit->up_to);
    return own->new_ids ? GK_OK : gk_fail_memory(error, own->splice.arena.budget);
}

static gk_status keep_rows(vertex_worker *own, size_t end, gk_error *error) {
    gk_splice *splice = &own->splice;
    size_t first = own->row;
    gk_status status = GK_OK;
    own->row = end;
    if (first == end) return GK_OK;
    for (size_t row = first; !status && own->merger.is_trial && row < end; row++)
        status = gk_constraints_add(&own->constraints, splice->worker, own->base_keys[row],
                                    gk_splice_base_cells(splice, row), NULL, error);
    gk_buf_add(&own->keys, own->base_keys + first, (end - first) * sizeof(gk_bytes));
    for (size_t row = first; row < end; row++) {
        own->new_ids[row] = gk_new_id(splice->count, false);
        gk_splice_keep(splice, row);
    }
    return status;
}

static bool is_left_out(const vertex_job *job, const gk_record *record) {
    return gk_string_set_count(&job->left_out) && record->value_size &&
           gk_string_set_find(&job->left_out, (gk_bytes){gk_record_value(record).data,
                                                         GK_ORIGIN_SIZE}) != GK_NO_NAME;
}

/* Runs the base's row, unless `base` is NULL, and the changes with a record's key through the
 * merger. */
static gk_status merge_key(const vertex_job *job, vertex_worker *own, const gk_bytes *base,
                           gk_record *record, gk_bytes *changes, gk_error *error) {
    gk_merger *merger = &own->merger;
    gk_worker *worker = own->splice.worker;
    gk_status status = gk_merger_start(merger, record, error);
    if (!status && base)
        status = gk_merger_add(merger, worker, merger->builder->base.origin, *base, error);
    for (bool more = true; !status && more; more = gk_changes_take_same(changes, record)) {
        gk_bytes cells = gk_cells_after_origin(gk_record_value(record));
        if (!is_left_out(job, record))
            status = gk_merger_add_record(merger, worker, record, error);
        else if (gk_cells_take_action(&cells) == GK_ACTION_ADD)
            merger->counts.rejected++;
    }
    return status ? status : gk_merger_finish(merger, &own->splice.arena, record, error);
}

/* Returns whether a record is all that there is of a vertex, and is fit to be stored as it is. */
static bool stands_alone(const vertex_job *job, gk_record record, gk_bytes changes) {
    return !gk_cells_start_with_change(gk_cells_after_origin(gk_record_value(&record))) &&
           !is_left_out(job, &record) && !gk_changes_take_same(&changes, &record);
}

/* Applies the changes with the next key. */
static gk_status apply_next(const vertex_job *job, vertex_worker *own, gk_bytes *changes,
                            gk_error *error) {
    gk_splice *splice = &own->splice;
    gk_merger *merger = &own->merger;
    gk_record record = gk_changes_take(changes);
    gk_bytes key = key_of(&record);
    gk_status status = keep_rows(own, find_row(own, &record, true), error);
    bool in_base = own->row < own->end && gk_bytes_equal(own->base_keys[own->row], key);
    if (!in_base && !merger->is_trial && stands_alone(job, record, *changes)) {
        gk_bytes value = gk_record_value(&record);
        merger->counts.created += value.size == 0;
        merger->counts.inserted += !value.size || gk_origin_load(value.data).row_id != GK_BASE_ROW;
        gk_buf_add(&own->keys, &key, sizeof key);
        gk_splice_add(splice, gk_cells_after_origin(value));
        return status;
    }
    gk_bytes base = in_base ? gk_splice_base_cells(splice, own->row) : (gk_bytes){0};
    if (!status) status = merge_key(job, own, in_base ? &base : NULL, &record, changes, error);
    if (status) return status;
    gk_bytes cells = gk_cells_after_origin(gk_record_value(&record));
    bool was_deleted = merger->deleted.row_id;
    if (was_deleted)
        gk_buf_add(&own->tombstones, &(gk_tombstone){key, merger->deleted}, sizeof(gk_tombstone));
    if (in_base) own->new_ids[own->row++] = gk_new_id(splice->count, was_deleted);
    if (!merger->exists) return GK_OK;
    if (merger->is_trial)
        return gk_constraints_add(&own->constraints, splice->worker, key, cells, merger, error);
    gk_buf_add(&own->keys, &key, sizeof key);
    if (in_base && gk_bytes_equal(base, cells))
        gk_splice_keep(splice, own->row - 1);
    else
        gk_splice_add(splice, cells);
    return GK_OK;
}

static gk_status apply_changes(const vertex_job *job, vertex_worker *own, const gk_unit *unit,
                               gk_error *error) {
    gk_status status = start_unit(own, unit, error);
    for (gk_bytes changes = unit->changes; !status && changes.size;)
        status = apply_next(job, own, &changes, error);
    if (!status) status = keep_rows(own, own->end, error);
    if (!status && (own->keys.failed || own->tombstones.failed || own->splice.arena.failed))
        return gk_fail_memory(error, own->keys.budget);
    return status;
}

static gk_status add_tombstones(vertex_worker *own, gk_error *error) {
    gk_worker *worker = own->splice.worker;
    gk_space_entry *entry = gk_name_table_ranked(&worker->builder->registry.spaces, own->space);
    const gk_tombstone *all = GK_ITEMS(gk_tombstone, &own->tombstones);
    size_t count = GK_LENGTH(gk_tombstone, &own->tombstones);
    for (size_t i = 0; i < count; i++)
        for (gk_row_id last = entry->last_deletion; last < all[i].origin.row_id;)
            atomic_compare_exchange_weak(&entry->last_deletion, &last, all[i].origin.row_id);
    return gk_lookup_add_tombstones(&worker->builder->lookup, own->space, all, count,
                                    &worker->sinks[GK_HASHES], &worker->scratch, error);
}

static gk_status write_unit(void *context, const gk_task *task, const gk_unit *unit,
                            gk_buf *output) {
    vertex_job *job = context;
    vertex_worker *own = &job->workers[task->worker];
    gk_worker *worker = own->splice.worker;
    gk_error *error = task->error;
    gk_id id = 0;
    own->space = space_of_unit(worker->builder, unit);
    gk_status status = apply_changes(job, own, unit, error);
    if (!status) status = gk_merge_take_ids(&job->merge, task, own->splice.count, &id);
    if (!status) status = add_tombstones(own, error);
    if (!status && own->first < own->end)
        status = gk_id_map_write(&worker->builder->base.ids, unit->first + own->first,
                                 own->new_ids + own->first, own->end - own->first, id,
                                 &worker->scratch, error);
    const gk_bytes *keys = GK_ITEMS(gk_bytes, &own->keys);
    for (gk_column_group piece;
         !status && !(status = gk_splice_take_piece(&own->splice, keys, &piece, error));
         id += piece.row_count) {
        gk_key_batch batch = {own->space, id, keys + own->splice.done - piece.row_count,
                              piece.row_count};
        status = gk_vertices_encode(worker, &batch, &piece, NULL, output, error);
        if (!status) status = gk_splice_encode(&own->splice, &piece, id, output, error);
    }
    return status == GK_DONE ? GK_OK : status;
}

/* Trials */

static gk_status try_unit(void *context, const gk_task *task, const gk_unit *unit, gk_buf *output) {
    vertex_job *job = context;
    vertex_worker *own = &job->workers[task->worker];
    gk_builder *builder = job->merge.builder;
    gk_status status =
        gk_constraints_bind(&own->constraints, builder, space_of_unit(builder, unit), task->error);
    (void)output;
    if (!status && own->constraints.bound.size) status = apply_changes(job, own, unit, task->error);
    return status
               ? status
               : gk_meter_add(&builder->workspace.meter, unit->end - unit->first, 1, task->error);
}

static void restart_mergers(vertex_job *job, bool is_trial) {
    for (size_t i = 0; i < job->merge.builder->workspace.tuning.workers; i++) {
        job->workers[i].merger.is_trial = is_trial;
        job->workers[i].merger.counts = (gk_counts){0};
    }
}

static gk_status enforce_constraints(vertex_job *job, gk_error *error) {
    gk_builder *builder = job->merge.builder;
    gk_status status = GK_OK;
    size_t before = SIZE_MAX;
    restart_mergers(job, true);
    for (size_t trial = 0; !status && before != gk_string_set_count(&job->left_out); trial++) {
        if (trial == MOST_TRIALS)
            return gk_fail(
                error, GK_BAD_DATA,
                "rows that repeat a unique value were left out, which made others repeat "
                "one, %d times over; build without options.max_bad_rows to see the first",
                MOST_TRIALS);
        before = gk_string_set_count(&job->left_out);
        status = gk_merge_run(&job->merge, "checking unique values", try_unit, job, error);
        if (!status) status = gk_constraints_check(builder, &job->left_out, error);
    }
    restart_mergers(job, false);
    return status;
}

static gk_status run(vertex_job *job, gk_id most_ids, gk_error *error) {
    gk_builder *builder = job->merge.builder;
    gk_base *base = &builder->base;
    gk_status status = base->store
                           ? gk_id_map_open(&base->ids, &builder->workspace,
                                            base->store->catalog.schema.vertices, most_ids, error)
                           : GK_OK;
    for (size_t i = 0; !status && i < builder->catalog.schema.key_space_count; i++)
        status = cut_space(job, i, error);
    if (!status && builder->catalog.schema.constraint_count)
        status = enforce_constraints(job, error);
    if (!status) status = gk_merge_run(&job->merge, "merging vertices", write_unit, job, error);
    return status || !base->store ? status : gk_id_map_seal(&base->ids, error);
}

gk_status gk_vertices_merge(gk_builder *builder, gk_error *error) {
    gk_budget *budget = &builder->workspace.budget;
    const gk_store *store = builder->base.store;
    size_t count = builder->workspace.tuning.workers;
    gk_id most_ids = gk_sorter_count(&builder->sorters[GK_VERTICES]) +
                     (store ? store->catalog.schema.vertices : 0);
    vertex_job job = {.workers = gk_alloc(budget, count, sizeof *job.workers)};
    if (!job.workers) return gk_fail_memory(error, budget);
    gk_string_set_init(&job.left_out, budget);
    for (vertex_worker *own = job.workers; own < job.workers + count; own++) {
        gk_splice_init(&own->splice, &builder->workers[own - job.workers], GK_TABLE_VERTEX_COLUMNS);
        gk_merger_init(&own->merger, builder, false);
        own->cursor.table = store ? &store->tables[GK_TABLE_KEYS] : NULL;
        own->cursor.key.budget = own->keys.budget = own->tombstones.budget = budget;
        own->constraints.bound.budget = own->constraints.arena.budget = budget;
    }
    gk_status status = gk_merge_open(&job.merge, builder, GK_VERTICES, error);
    if (!status) status = run(&job, most_ids, error);
    for (vertex_worker *own = job.workers; own < job.workers + count; own++) {
        gk_splice_release(&own->splice);
        gk_merger_release(&own->merger);
        gk_keys_release(&own->cursor);
        gk_buf_release(&own->keys);
        gk_buf_release(&own->tombstones);
        gk_constraints_release(&own->constraints);
    }
    gk_merge_release(&job.merge);
    gk_string_set_release(&job.left_out);
    gk_free(job.workers);
    return status;
}
