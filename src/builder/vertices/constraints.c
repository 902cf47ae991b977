#include "builder/vertices/constraints.h"

#include <math.h>

#include "builder/bad_rows/problem.h"
#include "store/catalog/index_entry.h"
#include "value/key.h"

typedef struct {
    size_t number;
    uint32_t label; /* that a vertex must have among its cells, or GK_NO_NAME */
    size_t part_count;
    gk_index_part parts[GK_MAX_KEY_PARTS];
} bound_constraint;

static bool some_base_gives(const gk_builder *builder, const char *space, const char *name) {
    for (size_t i = 0; i < builder->options.bases.count; i++) {
        const gk_label *label =
            gk_schema_label(&builder->options.bases.stores[i]->catalog.schema, name);
        for (size_t j = 0; label && j < label->use_count; j++)
            if (strcmp(label->uses[j].key_space->name, space) == 0) return true;
    }
    return false;
}

/* Returns whether any vertex of a key space may be in a constraint's scope, and have its values. */
static bool bind(const gk_builder *builder, const gk_space_entry *entry,
                 const gk_constraint *constraint, bound_constraint *bound) {
    const gk_catalog *catalog = &builder->catalog;
    uint32_t label = gk_catalog_find(catalog, GK_LABELS, constraint->label);
    bool takes_all =
        (constraint->covers_key_space && strcmp(entry->space.name, constraint->label) == 0) ||
        (label != GK_NO_NAME &&
         gk_space_gives_label(entry, builder->registry.tables[GK_LABELS].numbers[label]));
    bool applies =
        takes_all ||
        (label != GK_NO_NAME &&
         (entry->has_own_labels || some_base_gives(builder, entry->space.name, constraint->label)));
    bound->label = takes_all ? GK_NO_NAME : label;
    bound->part_count = constraint->property_count;
    for (size_t i = 0; i < constraint->property_count; i++) {
        bound->parts[i] = gk_catalog_locate(catalog, &entry->space, constraint->properties[i]);
        applies &= bound->parts[i].number != GK_NO_NAME;
    }
    return applies;
}

gk_status gk_constraints_bind(gk_space_constraints *constraints, const gk_builder *builder,
                              size_t space, gk_error *error) {
    const gk_schema *schema = &builder->catalog.schema;
    const gk_space_entry *entry = gk_name_table_ranked(&builder->registry.spaces, space);
    constraints->space = space;
    constraints->bound.size = 0;
    for (size_t i = 0; i < schema->constraint_count; i++) {
        bound_constraint bound = {.number = i};
        if (bind(builder, entry, &schema->constraints[i], &bound))
            gk_buf_add(&constraints->bound, &bound, sizeof bound);
    }
    return gk_buf_check(&constraints->bound, error);
}

void gk_constraints_release(gk_space_constraints *constraints) {
    gk_buf_release(&constraints->bound);
    gk_arena_release(&constraints->arena);
}

static bool has_label(gk_bytes cells, uint32_t label) {
    while (cells.size) {
        gk_cell cell = gk_cell_next(&cells);
        if (cell.code == GK_LABEL && cell.name == label) return true;
    }
    return false;
}

/* A float that is whole counts as the int that it equals in a query. */
static void add_value(gk_buf *out, gk_value value) {
    if (value.type == GK_FLOAT && fabs(value.as.real) < 0x1p63 &&
        trunc(value.as.real) == value.as.real)
        value = gk_int((int64_t)value.as.real);
    gk_key_add_tagged(out, &value);
}

/* Returns the last place at which a vertex changed in a way that bears on a constraint. */
static gk_origin origin_of(const gk_merger *merger, const bound_constraint *bound) {
    gk_origin last = bound->label == GK_NO_NAME
                         ? merger->created
                         : gk_merger_since(merger, (uint16_t)bound->label, true);
    for (const gk_index_part *part = bound->parts; part < bound->parts + bound->part_count;
         part++) {
        gk_origin since =
            part->in_key ? last : gk_merger_since(merger, (uint16_t)part->number, false);
        if (gk_origin_precedes(last, since)) last = since;
    }
    return last;
}

gk_status gk_constraints_add(gk_space_constraints *constraints, gk_worker *worker, gk_bytes key,
                             gk_bytes cells, const gk_merger *merger, gk_error *error) {
    const gk_key_space *space = &worker->builder->catalog.spaces[constraints->space];
    gk_buf *values = &worker->scratch;
    for (size_t i = 0; i < GK_LENGTH(bound_constraint, &constraints->bound); i++) {
        const bound_constraint *bound = &GK_ITEMS(bound_constraint, &constraints->bound)[i];
        bool applies = bound->label == GK_NO_NAME || has_label(cells, bound->label);
        gk_arena_reset(&constraints->arena);
        values->size = 0;
        for (size_t j = 0; applies && j < bound->part_count; j++) {
            gk_value value =
                gk_indexed_value(space, bound->parts[j], key, cells, &constraints->arena);
            applies = value.type != GK_NULL;
            add_value(values, value);
        }
        if (values->failed || constraints->arena.failed)
            return gk_fail_memory(error, values->budget);
        if (!applies) continue;
        uint8_t *at = gk_sink_add(&worker->sinks[GK_ENTRIES], 0, GK_NUMBER_SIZE + values->size,
                                  GK_ORIGIN_SIZE + GK_NUMBER_SIZE + key.size, error);
        if (!at) return error->status;
        at = gk_copy_padded(gk_store_number(at, bound->number, GK_NUMBER_SIZE),
                            gk_buf_bytes(values));
        at = gk_origin_store(at, merger ? origin_of(merger, bound) : worker->builder->base.origin);
        gk_copy_padded(gk_store_number(at, constraints->space, GK_NUMBER_SIZE), key);
    }
    return GK_OK;
}

/* The rest of this file is the combiner of a sorted scan, which meets the repeats. */

typedef struct {
    gk_builder *builder;
    gk_string_set *left_out; /* or NULL */
    pthread_mutex_t lock;    /* guards that */
    gk_buf *firsts;          /* for each state, the value of the first record */
} check_job;

static bool applies(void *context, const gk_record *record) {
    (void)context;
    (void)record;
    return true;
}

static gk_status add_repeat(check_job *job, gk_worker *worker, gk_bytes first,
                            const gk_record *repeat, gk_error *error) {
    gk_bytes value = gk_record_value(repeat);
    gk_violation violation = {
        &job->builder->catalog.schema.constraints[gk_load_number(repeat->data, GK_NUMBER_SIZE)],
        gk_bytes_after(gk_record_key(repeat), GK_NUMBER_SIZE),
        {gk_bytes_after(first, GK_ORIGIN_SIZE), gk_bytes_after(value, GK_ORIGIN_SIZE)},
        {gk_origin_load(first.data), gk_origin_load(value.data)}};
    gk_status status = gk_problem_add_violation(worker, &violation, error);
    if (status || !job->left_out) return status;
    pthread_mutex_lock(&job->lock);
    uint32_t number = gk_string_set_add(job->left_out, (gk_bytes){value.data, GK_ORIGIN_SIZE});
    pthread_mutex_unlock(&job->lock);
    return number == GK_NO_NAME ? gk_fail_memory(error, job->firsts->budget) : GK_OK;
}

static gk_status add_run(void *context, size_t state, unsigned thread, const gk_record_group *run,
                         gk_error *error) {
    check_job *job = context;
    gk_buf *first = &job->firsts[state];
    size_t start = first->size == 0;
    if (start) {
        gk_bytes value = gk_record_value(run->records);
        uint8_t *copy = gk_buf_extend(first, value.size);
        if (!copy) return gk_fail_memory(error, first->budget);
        memcpy(copy, value.data, value.size);
    }
    gk_status status = GK_OK;
    for (size_t i = start; !status && i < run->count; i++)
        status = add_repeat(job, &job->builder->workers[thread], gk_buf_bytes(first),
                            &run->records[i], error);
    return status;
}

static gk_status end_run(void *context, size_t state, gk_arena *arena, gk_record *combined,
                         gk_error *error) {
    ((check_job *)context)->firsts[state].size = 0;
    *combined = (gk_record){.data = gk_arena_take(arena, 0, 1)};
    return combined->data ? GK_OK : gk_fail_memory(error, arena->budget);
}

static gk_status pass_over(void *context, unsigned thread, const gk_record_group *group,
                           gk_buf *output, gk_error *error) {
    (void)context, (void)thread, (void)group, (void)output, (void)error;
    return GK_OK;
}

gk_status gk_constraints_check(gk_builder *builder, gk_string_set *left_out, gk_error *error) {
    const gk_front_end *front = builder->front_end;
    bool may_go_on =
        builder->options.max_bad_rows || (front && front->tolerance.kinds >> GK_PROBLEM_UNIQUE & 1);
    size_t count = builder->workspace.tuning.workers + 1;
    gk_buf firsts[count];
    for (size_t i = 0; i < count; i++)
        firsts[i] = (gk_buf){.budget = &builder->workspace.budget};
    check_job job = {builder, may_go_on ? left_out : NULL, PTHREAD_MUTEX_INITIALIZER, firsts};
    gk_combiner combiner = {&job, applies, add_run, end_run};
    gk_scan_options options = {pass_over, .combiner = &combiner};
    gk_sorter *sorter = &builder->sorters[GK_ENTRIES];
    gk_status status = gk_sinks_close(builder, GK_ENTRIES, error);
    if (!status)
        status = gk_meter_start(&builder->workspace.meter, "sorting unique values",
                                gk_sorter_count(sorter), error);
    if (!status) status = gk_sorted_scan(sorter, &options, error);
    for (size_t i = 0; i < count; i++)
        gk_buf_release(&firsts[i]);
    pthread_mutex_destroy(&job.lock);
    return status ? status : gk_sinks_open(builder, GK_ENTRIES, 1, error);
}
