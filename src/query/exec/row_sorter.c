#include "query/exec/row_sorter.h"

#include "expr/eval/order_key.h"
#include "value/copy.h"
#include "value/serial.h"

enum {
    BLOCK_SIZE = 4, /* A row's place is its worker's block, and then its number. */
    NUMBER_SIZE = 6,
    PLACE_SIZE = BLOCK_SIZE + NUMBER_SIZE,
    LEAST_SHARED = 256, /* bytes */
    SHARED = GK_MIXED,  /* stands in the place of a type, before the address of a shared value */
    LEAST_SORTED = 64,
    DISK_FOR_MEMORY = 32
};

typedef struct gk_shared_value {
    gk_identity identity;
    bool is_large;
    const gk_value *copy; /* NULL until a second row has it */
} shared_value;

struct gk_spill_space {
    gk_workspace workspace;
    gk_query *query;
    pthread_t thread; /* the main worker's, while it sorts */
    uint64_t bytes;   /* of the records that the run's sorters have on disk */
};

typedef struct gk_spilled_rows {
    struct gk_spill_space *space;
    uint64_t bytes;
    gk_sorter sorter;
    gk_sink sink;
    gk_spill_file file;
} spilled_rows;

void gk_spill_space_close(struct gk_spill_space *space) {
    if (space) gk_workspace_release(&space->workspace);
    gk_free(space);
}

void gk_row_sorter_release(gk_row_sorter *sorter) {
    spilled_rows *spilled = sorter->spilled;
    if (spilled) {
        spilled->space->bytes -= spilled->bytes;
        gk_sink_release(&spilled->sink);
        gk_sorter_release(&spilled->sorter);
        gk_spill_file_release(&spilled->file);
    }
    gk_free(spilled);
    gk_free(sorter->shared);
    gk_buf_release(&sorter->records);
    gk_buf_release(&sorter->scratch);
    gk_arena_release(&sorter->arena);
    gk_arena_release(&sorter->shared_values);
    *sorter = (gk_row_sorter){0};
}

/* A third of the budget leaves room for arrays to double, and for the tiles. */
bool gk_should_spill(const gk_executor *worker, size_t held) {
    const gk_budget *budget = worker->budget;
    const gk_budget *pool = budget->parent;
    size_t tiles = worker->query->tile_budget.used;
    return (held > budget->limit / 32 && budget->used > tiles + budget->limit / 3) ||
           (pool && held > pool->limit / 32 && pool->used > pool->limit / 2);
}

static size_t count_in_memory(const gk_row_sorter *sorter) {
    return GK_LENGTH(gk_record, &sorter->records);
}

/* Spilling */

/* Any of the sort's threads may report its progress, but only the caller's checks the limits. */
static bool keep_going(void *context, const gk_progress *progress) {
    struct gk_spill_space *space = context;
    (void)progress;
    return !pthread_equal(pthread_self(), space->thread) ||
           space->query->main.eval.hooks->poll(&space->query->main.eval);
}

static bool open_space(gk_executor *worker) {
    gk_query *query = worker->query;
    gk_build_options options = {.threads = query->options.threads,
                                .memory = gk_max(query->options.memory / 4, GK_LEAST_MEMORY),
                                .temp_dir = query->options.temp_dir,
                                .tuning = "keep=0"};
    if (query->spill_space) return true;
    if (query->spare_threads) options.threads = 1;
    if (!(query->spill_space = gk_alloc(worker->budget, 1, sizeof *query->spill_space)))
        return gk_eval_fail_memory(&worker->eval);
    options.progress = keep_going;
    options.context = query->spill_space;
    query->spill_space->query = query;
    query->spill_space->workspace.budget.parent = worker->budget;
    return !gk_workspace_init(&query->spill_space->workspace, &options, NULL, &worker->failure);
}

static bool spill_record(gk_executor *worker, spilled_rows *spilled, const gk_record *record) {
    gk_query *query = worker->query;
    size_t size = gk_record_size(record);
    spilled->bytes += size;
    spilled->space->bytes += size;
    query->has_filled_disk = spilled->space->bytes / DISK_FOR_MEMORY > query->options.memory;
    if (query->has_filled_disk)
        return !gk_fail(&worker->failure, GK_NO_MEMORY,
                        "the query needs more on disk than 32 times its limit of %zu MiB; narrow "
                        "it, or raise options.memory",
                        query->options.memory / GK_MIB);
    uint8_t *at =
        gk_sink_add(&spilled->sink, 0, record->key_size, record->value_size, &worker->failure);
    if (at) memcpy(at, record->data, size);
    return at != NULL;
}

static bool start_spilling(gk_executor *worker, gk_row_sorter *sorter) {
    if (worker->query->splitter) return !gk_fail(&worker->failure, GK_BUSY, "the rows must spill");
    if (!open_space(worker)) return false;
    spilled_rows *spilled = sorter->spilled = gk_alloc(worker->budget, 1, sizeof *spilled);
    if (!spilled) return gk_eval_fail_memory(&worker->eval);
    *spilled = (spilled_rows){worker->query->spill_space, .file.file = GK_TEMP_FILE_INIT};
    if (gk_sorter_open(&spilled->sorter, &spilled->space->workspace, 1, &worker->failure) ||
        gk_sink_open(&spilled->sink, &spilled->sorter, &worker->failure))
        return false;
    for (size_t i = 0; i < count_in_memory(sorter); i++)
        if (!spill_record(worker, spilled, &GK_ITEMS(gk_record, &sorter->records)[i])) return false;
    gk_buf_release(&sorter->records);
    gk_arena_release(&sorter->arena);
    sorter->cutoff.size = 0;
    return true;
}

static bool sort_on_disk(gk_executor *worker, gk_row_sorter *sorter) {
    spilled_rows *spilled = sorter->spilled;
    if (gk_sink_close(&spilled->sink, &worker->failure)) return false;
    sorter->count = gk_sorter_count(&spilled->sorter);
    gk_error error;
    spilled->space->thread = pthread_self();
    gk_status status = gk_meter_start(&spilled->space->workspace.meter, "sorting", 0, &error);
    if (!status) status = gk_sorted_file_write(&spilled->sorter, &spilled->file, &error);
    if (status && !worker->failure.status) worker->failure = error;
    if (status) return false;
    sorter->unread = spilled->file.map.data;
    return true;
}

/* Adding */

static bool sort_in_memory(gk_executor *worker, gk_row_sorter *sorter) {
    size_t count = count_in_memory(sorter);
    if (count < 2) return true;
    gk_buf sorted = {.budget = worker->budget};
    gk_record *records = gk_buf_array(&sorted, count, sizeof *records);
    uint64_t *words = gk_resize(worker->budget, NULL, 2 * count * sizeof *words);
    if (records && words) {
        gk_radix_sort(GK_ITEMS(gk_record, &sorter->records), records, words, count);
        gk_buf_swap(&sorted, &sorter->records);
    }
    gk_buf_release(&sorted);
    gk_free(words);
    return (records && words) || gk_eval_fail_memory(&worker->eval);
}

static bool copy_record(gk_arena *arena, gk_record *record) {
    uint8_t *copy = gk_arena_take(arena, gk_record_size(record), 1);
    if (copy) record->data = memcpy(copy, record->data, gk_record_size(record));
    return copy != NULL;
}

static bool keep_wanted(gk_executor *worker, gk_row_sorter *sorter) {
    if (!sort_in_memory(worker, sorter)) return false;
    gk_record *records = GK_ITEMS(gk_record, &sorter->records);
    gk_arena old = sorter->arena;
    bool copied = true;
    sorter->arena = (gk_arena){.budget = old.budget};
    sorter->records.size = sorter->wanted * sizeof *records;
    for (size_t i = 0; copied && i < sorter->wanted; i++)
        copied = copy_record(&sorter->arena, &records[i]);
    gk_arena_release(&old);
    sorter->cutoff = gk_record_key(&records[sorter->wanted - 1]);
    return copied || gk_eval_fail_memory(&worker->eval);
}

static void add_key(gk_buf *out, gk_sort_key key, size_t row) {
    gk_value value;
    size_t start = out->size;
    gk_values_get(key.values, row, &value);
    gk_add_order_key(out, &value);
    for (size_t i = start; key.descending && i < out->size; i++)
        out->data[i] = (uint8_t)~out->data[i];
}

/* Returns whether the row whose key starts with the bytes in `scratch` comes after all that are
 * wanted. A key that ran out of memory tells nothing. */
static bool is_cut_off(const gk_row_sorter *sorter) {
    const gk_buf *start = &sorter->scratch;
    size_t size = gk_min(start->size, sorter->cutoff.size);
    return size && !start->failed && memcmp(start->data, sorter->cutoff.data, size) > 0;
}

gk_rows *gk_row_sorter_screen(gk_row_sorter *sorter, gk_rows *rows, gk_sort_key first) {
    if (!sorter->cutoff.size) return rows;
    gk_pick *picks = gk_executor_take(rows->worker, rows->arena, rows->count, sizeof *picks);
    const gk_word *words = first.values->words;
    bool is_integral = gk_is_integral_word(first.values->type);
    /* Flipping all bits reverses the order of integers. */
    int64_t flip = -(int64_t)first.descending;
    int64_t most = INT64_MAX; /* the greatest that is not known to be cut off */
    size_t count = 0;
    for (size_t row = 0; picks && row < rows->count; row++) {
        if (is_integral && (words[row].integer ^ flip) > most) continue;
        sorter->scratch.size = 0;
        add_key(&sorter->scratch, first, row);
        if (!is_cut_off(sorter))
            picks[count++] = (gk_pick)row;
        else if (is_integral && (words[row].integer ^ flip) > INT64_MIN)
            most = (words[row].integer ^ flip) - 1;
    }
    return picks ? gk_rows_pick(rows, rows->arena, picks, count) : NULL;
}

static void add_column(gk_executor *worker, gk_row_sorter *sorter, const gk_values *column,
                       size_t row, shared_value *shared) {
    gk_buf *out = &sorter->scratch;
    gk_arena *kept = &sorter->shared_values;
    gk_value value;
    gk_values_get(column, row, &value);
    bool may_share = gk_type_has_items(value.type) && column->origin;
    if (may_share && !gk_same_identity(shared->identity, gk_identity_at(column, row)))
        *shared = (shared_value){.identity = gk_identity_at(column, row)};
    if (may_share && shared->is_large && !shared->copy &&
        gk_arena_size(kept) < worker->budget->limit / 8) {
        gk_word box;
        /* A copy that fails spoils the value. The caller sees that the arena has failed. */
        if (!gk_value_deep_copy(kept, &value) || !gk_word_of(&value, kept, &box)) return;
        shared->copy = box.value;
    }
    if (may_share && shared->copy) {
        gk_buf_add_byte(out, SHARED);
        gk_buf_add(out, &shared->copy, sizeof shared->copy);
        return;
    }
    size_t start = out->size;
    gk_value_serialize(out, &value);
    if (may_share) shared->is_large = out->size - start >= LEAST_SHARED;
}

static bool add_row(gk_executor *worker, gk_row_sorter *sorter, const gk_sort_input *input,
                    size_t row) {
    gk_buf *out = &sorter->scratch;
    out->size = 0;
    for (size_t i = 0; i < input->key_count; i++)
        add_key(out, input->keys[i], row);
    uint8_t *at = gk_buf_extend(out, PLACE_SIZE);
    if (!at) return gk_eval_fail_memory(&worker->eval);
    gk_store_number(gk_store_number(at, worker->block, BLOCK_SIZE), sorter->added++, NUMBER_SIZE);
    if (is_cut_off(sorter)) return true;
    size_t key_size = out->size;
    for (size_t i = 0; i < input->width; i++)
        add_column(worker, sorter, input->columns[i], row, &sorter->shared[i]);
    if (out->failed || sorter->shared_values.failed || out->size > GK_MAX_RECORD)
        return gk_eval_fail_memory(&worker->eval);
    gk_record record = {out->data, (uint32_t)key_size, (uint32_t)(out->size - key_size)};
    if (sorter->spilled) return spill_record(worker, sorter->spilled, &record);
    if (copy_record(&sorter->arena, &record)) gk_buf_add(&sorter->records, &record, sizeof record);
    if (sorter->arena.failed || sorter->records.failed) return gk_eval_fail_memory(&worker->eval);
    size_t count = count_in_memory(sorter);
    size_t held = gk_arena_size(&sorter->arena) + count * GK_SORT_COST;
    bool is_short = gk_should_spill(worker, held);
    if (sorter->wanted && count / 2 >= gk_max(sorter->wanted, is_short ? 0 : LEAST_SORTED / 2))
        return keep_wanted(worker, sorter);
    return !is_short || start_spilling(worker, sorter);
}

bool gk_row_sorter_add(gk_executor *worker, gk_row_sorter *sorter, const gk_sort_input *input) {
    if (!sorter->shared) {
        sorter->records.budget = sorter->scratch.budget = sorter->arena.budget =
            sorter->shared_values.budget = worker->budget;
        if (!(sorter->shared = gk_alloc(worker->budget, input->width, sizeof(shared_value))))
            return gk_eval_fail_memory(&worker->eval);
    }
    for (size_t row = 0; row < input->count; row++)
        if (!gk_eval_tick(&worker->eval) || !add_row(worker, sorter, input, row)) return false;
    return true;
}

bool gk_row_sorter_merge(gk_executor *worker, gk_row_sorter *sorter, gk_row_sorter *other) {
    sorter->records.budget = worker->budget;
    gk_buf_add_bytes(&sorter->records, gk_buf_bytes(&other->records));
    gk_buf_release(&other->records);
    return !sorter->records.failed || gk_eval_fail_memory(&worker->eval);
}

/* Reading */

static void load_next(gk_row_sorter *sorter) {
    if (sorter->read == sorter->count) return;
    if (sorter->spilled) {
        sorter->unread = gk_record_load(sorter->unread, &sorter->next);
        if (sorter->read % (1 << 18) == 0) gk_release_pages(sorter->spilled->file.map);
        return;
    }
    const gk_record *record = &GK_ITEMS(gk_record, &sorter->records)[sorter->read];
    if (sorter->read + 16 < sorter->count) __builtin_prefetch(record[16].data);
    sorter->next = *record;
}

bool gk_row_sorter_finish(gk_executor *worker, gk_row_sorter *sorter) {
    sorter->count = count_in_memory(sorter);
    if (!(sorter->spilled ? sort_on_disk : sort_in_memory)(worker, sorter)) return false;
    load_next(sorter);
    return true;
}

static gk_bytes keys_of(const gk_record *record) {
    return (gk_bytes){record->data, record->key_size - PLACE_SIZE};
}

/* Moves past a row, and returns whether the next has the same keys. */
static bool advance(gk_row_sorter *sorter) {
    gk_bytes keys = keys_of(&sorter->next);
    sorter->read++;
    load_next(sorter);
    return sorter->read < sorter->count && gk_bytes_equal(keys, keys_of(&sorter->next));
}

void gk_row_sorter_skip(gk_row_sorter *sorter, uint64_t count) {
    for (; count && sorter->read < sorter->count; count--)
        advance(sorter);
}

static bool read_row(gk_executor *worker, const gk_record *record, size_t width, gk_arena *arena,
                     gk_values *columns, size_t row) {
    gk_cursor in = {.rest = gk_record_value(record)};
    for (size_t i = 0; i < width; i++) {
        gk_value value;
        if (*in.rest.data == SHARED) {
            memcpy(&columns[i].words[row], gk_take(&in, 1 + sizeof(gk_value *)).data + 1,
                   sizeof(gk_value *));
            columns[i].types[row] = (uint8_t)columns[i].words[row].value->type;
        } else if (!gk_value_deserialize(&in, arena, &value) ||
                   !gk_values_put(worker, arena, &columns[i], row, &value)) {
            return gk_eval_fail_memory(&worker->eval);
        }
    }
    columns[width].types[row] = GK_INT;
    columns[width].words[row].bits =
        gk_load_number(record->data + record->key_size - NUMBER_SIZE, NUMBER_SIZE);
    return true;
}

bool gk_row_sorter_read(gk_executor *worker, gk_row_sorter *sorter, size_t width, size_t most,
                        gk_arena *arena, gk_sorted_rows *out) {
    most = gk_min(gk_min(most, sorter->count - sorter->read), gk_batch_capacity(width));
    *out =
        (gk_sorted_rows){0, gk_executor_take(worker, arena, width + 1, sizeof(gk_values *)), true};
    gk_values *columns = gk_executor_take(worker, arena, width + 1, sizeof *columns);
    if (!out->columns || !columns) return false;
    for (size_t i = 0; i <= width; i++) {
        const gk_values *column = gk_values_new(worker, arena, most, GK_MIXED);
        if (!column) return false;
        columns[i] = *column;
    }
    size_t enough = gk_arena_used(arena) + gk_batch_bytes(worker);
    while (out->count < most && sorter->read < sorter->count && gk_arena_used(arena) < enough &&
           !(out->ends_key && out->count >= GK_BATCH_ROWS * 3 / 4)) {
        if (!read_row(worker, &sorter->next, width, arena, columns, out->count++)) return false;
        while (!(out->ends_key = !advance(sorter)) && sorter->drops_repeats)
            if (!gk_eval_tick(&worker->eval)) return false;
    }
    for (size_t i = 0; out->count && i <= width; i++)
        out->columns[i] = gk_values_settle(&columns[i], out->count);
    return true;
}
