#include "builder/merge/units.h"

#include "sort/sorted_file.h"

enum {
    ENOUGH_BYTES = 256 * 1024, /* of changes in a unit */
    RANGE_BYTES = 64 * 1024,   /* about what is read of the base for a range, at least */
    RESIDENT_SHARE = 16,       /* Mapped pages are let go when they are this part of the memory. */
};

gk_status gk_merge_open(gk_merge *merge, gk_builder *builder, gk_sorter_id changes,
                        gk_error *error) {
    *merge = (gk_merge){builder, .units.budget = &builder->workspace.budget};
    gk_status status = gk_sorted_file_write(&builder->sorters[changes], &merge->changes, error);
    merge->rest = merge->changes.map;
    merge->run_end = merge->rest.data;
    return status;
}

void gk_merge_release(gk_merge *merge) {
    gk_spill_file_release(&merge->changes);
    gk_buf_release(&merge->units);
}

static void count_pages(gk_merge *merge, size_t bytes) {
    const gk_builder *builder = merge->builder;
    merge->unreleased += bytes + RANGE_BYTES;
    if (merge->unreleased < builder->workspace.tuning.memory / RESIDENT_SHARE) return;
    merge->unreleased = 0;
    gk_release_pages(merge->changes.map);
    if (builder->base.store) gk_store_release_pages(builder->base.store);
}

/* Returns whether a unit may end between the record `last` and the rest of the changes. */
static bool may_cut(gk_merge *merge, const uint8_t *last) {
    gk_bytes rest = merge->rest;
    gk_record record = gk_change_at(last);
    if (rest.data >= merge->run_end) {
        merge->independent = rest.data;
        while (gk_changes_take_same(&rest, &record))
            if (!merge->is_independent || !merge->is_independent(merge->builder, &record))
                merge->independent = rest.data;
        merge->run_end = rest.data;
    }
    return merge->rest.data >= merge->independent;
}

static void add_unit(gk_merge *merge, const gk_unit *unit) {
    gk_buf_add(&merge->units, unit, sizeof *unit);
    count_pages(merge, unit->changes.size);
}

void gk_merge_add_range(gk_merge *merge, uint64_t first, uint64_t end, gk_record_test belongs,
                        const void *context) {
    gk_unit unit = {first, end, .changes.data = merge->rest.data};
    const uint8_t *last = NULL;
    for (size_t count = 0; merge->rest.size; count++) {
        gk_bytes rest = merge->rest;
        gk_record record = gk_changes_take(&rest);
        if (!belongs(context, &record)) break;
        if ((count >= GK_GROUP_RECORDS || unit.changes.size >= ENOUGH_BYTES) &&
            may_cut(merge, last)) {
            unit.up_to = last;
            add_unit(merge, &unit);
            unit = (gk_unit){first, end, .changes.data = merge->rest.data, .after = last};
            count = 0;
        }
        last = merge->rest.data;
        merge->rest = rest;
        unit.changes = gk_bytes_between(unit.changes.data, rest.data);
    }
    if (first < end || unit.changes.size) add_unit(merge, &unit);
}

static gk_status run_unit(void *context, const gk_task *task) {
    gk_merge *merge = context;
    gk_buf *output = &merge->outputs[task->number % merge->output_count];
    gk_buf own = *output; /* Neighbours in the ring would share a cache line. */
    gk_status status =
        merge->apply(merge->context, task, &GK_ITEMS(gk_unit, &merge->units)[task->number], &own);
    *output = own;
    return status ? status : gk_buf_check(output, task->error);
}

static gk_status write_unit(void *context, const gk_task *task) {
    gk_merge *merge = context;
    gk_builder *builder = merge->builder;
    gk_buf *output = &merge->outputs[task->number % merge->output_count];
    gk_status status = builder->writer
                           ? gk_store_writer_add(builder->writer, gk_buf_bytes(output), task->error)
                           : GK_OK;
    count_pages(merge, output->size + GK_ITEMS(gk_unit, &merge->units)[task->number].changes.size);
    gk_buf_reset(output, GK_MIB / 2);
    return status;
}

gk_status gk_merge_run(gk_merge *merge, const char *phase, gk_unit_function apply, void *context,
                       gk_error *error) {
    gk_workspace *workspace = &merge->builder->workspace;
    unsigned threads = gk_workspace_threads(workspace);
    size_t count = GK_LENGTH(gk_unit, &merge->units);
    gk_buf outputs[merge->output_count = gk_parallel_window(threads)];
    for (size_t i = 0; i < merge->output_count; i++)
        outputs[i] = (gk_buf){.budget = &workspace->budget};
    merge->outputs = outputs;
    merge->apply = apply;
    merge->context = context;
    merge->position = 0;
    gk_status status = gk_buf_check(&merge->units, error);
    if (!status) status = gk_meter_start(&workspace->meter, phase, count, error);
    if (!status)
        status = gk_parallel_for_ordered(threads, count, run_unit, write_unit, merge, error);
    for (size_t i = 0; i < merge->output_count; i++)
        gk_buf_release(&outputs[i]);
    merge->outputs = NULL;
    return status;
}

gk_status gk_merge_take_ids(gk_merge *merge, const gk_task *task, uint64_t count, uint64_t *first) {
    gk_status status = gk_task_enter_ordered(task);
    if (status) return status;
    *first = merge->position;
    merge->position += count;
    gk_task_leave_ordered(task);
    return gk_meter_add(&merge->builder->workspace.meter, count, 1, task->error);
}
