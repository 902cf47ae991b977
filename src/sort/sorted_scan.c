#include "sort/sorted_scan.h"

#include "base/parallel.h"
#include "sort/slice.h"

/* A group is small enough that one value is quick to reach, and large enough to compress well. */
enum { USUAL_BYTES = 12 * 1024, USUAL_ROWS = 128, MOST_BYTES = 256 * 1024 };

typedef struct {
    gk_slice slice;
    gk_buf carried; /* records that earlier slices left over */
    gk_buf groups;
    char apart[64];
} hand;

typedef struct {
    gk_builder *builder;
    const gk_drain_plan *plan;
    gk_buf starts; /* each slice's first bucket, and then the number of buckets */
    hand *hands;
    gk_buf *parcels; /* a ring of those that wait for the writer */
    size_t parcel_count;
    gk_merger merger; /* from here on, used in the gate: the key that the last slice ended on */
    gk_buf carry;
    size_t carry_count;
    uint64_t position;
} draining;

static size_t before_next_number(const gk_record *records, size_t count) {
    uint16_t number = gk_load16(records->data);
    if (gk_load16(records[count - 1].data) == number) return count;
    size_t same = 1;
    while (gk_load16(records[same].data) == number)
        same++;
    return same;
}

/* The size of the first group, or 0 if records that have not come yet may belong to it. */
static size_t group_size(const gk_drain_plan *plan, const gk_record *records, size_t count,
                         bool last) {
    size_t size = 0;
    size_t bytes = 0;
    bool full = false;
    while (size < count && !full) {
        bytes += gk_record_size(&records[size++]);
        full = size == GK_CHUNK_ROWS ||
               (bytes >= USUAL_BYTES && (size >= USUAL_ROWS || bytes >= MOST_BYTES));
    }
    size_t same = plan->numbered ? before_next_number(records, size) : size;
    return full || last || same < size ? same : 0;
}

static void take_carry(draining *job, hand *own) {
    gk_buf_swap(&job->carry, &own->carried);
    own->slice.first -= job->carry_count;
    const uint8_t *at = own->carried.data;
    for (size_t i = 0; i < job->carry_count; i++)
        at = gk_record_load(at, &own->slice.first[i]);
}

static void leave_carry(draining *job, const gk_record *records, size_t count) {
    gk_buf_reset(&job->carry, GK_MIB);
    job->carry_count = count;
    for (size_t i = 0; i < count; i++) {
        gk_buf_add_varint(&job->carry, records[i].key_size);
        gk_buf_add_varint(&job->carry, records[i].value_size);
        gk_buf_add(&job->carry, records[i].data, gk_record_size(&records[i]));
    }
}

static gk_status cut(draining *job, hand *own, bool last, gk_error *error) {
    gk_status status = gk_slice_merge_ends(&own->slice, &job->merger, last, error);
    if (status) return status;
    take_carry(job, own);
    own->groups.size = 0;
    const gk_record *at = own->slice.first;
    const gk_record *end = own->slice.end;
    for (size_t size; at < end && (size = group_size(job->plan, at, (size_t)(end - at), last));
         at += size) {
        gk_group group = {job->position, at, size};
        gk_buf_add(&own->groups, &group, sizeof group);
        job->position += size;
    }
    leave_carry(job, at, (size_t)(end - at));
    status = gk_buf_check(&job->carry, error);
    return status ? status : gk_buf_check(&own->groups, error);
}

static gk_status encode(const draining *job, const hand *own, gk_error *error) {
    gk_worker *worker = own->slice.worker;
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < GK_LENGTH(gk_group, &own->groups); i++)
        status = job->plan->encode(job->plan->context, worker, &GK_ITEMS(gk_group, &own->groups)[i],
                                   error);
    return status ? status : gk_buf_check(&worker->parcel, error);
}

static gk_status write_parcel(void *context, const gk_task *task) {
    const draining *job = context;
    gk_store_writer *writer = job->builder->writer;
    gk_buf *parcel = &job->parcels[task->number % job->parcel_count];
    gk_status status =
        writer ? gk_store_writer_add(writer, gk_buf_bytes(parcel), task->error) : GK_OK;
    gk_buf_reset(parcel, job->builder->tuning.max_slice / 4);
    return status;
}

/* A task that fails stays in the gate, which keeps later ones from what it left half done. */
static gk_status drain_slice(void *context, const gk_task *task) {
    draining *job = context;
    hand *own = &job->hands[task->worker];
    const size_t *start = &GK_ITEMS(size_t, &job->starts)[task->number];
    bool last = task->number + 2 == GK_LENGTH(size_t, &job->starts);
    gk_bucket *buckets = GK_ITEMS(gk_bucket, &job->builder->sorters[job->plan->sorter].buckets);
    gk_status status =
        gk_slice_load(&own->slice, buckets + start[0], start[1] - start[0], task->error);
    if (!status) status = gk_task_enter_ordered(task);
    if (!status) status = cut(job, own, last, task->error);
    if (status) return status;
    gk_task_leave_ordered(task);
    status = encode(job, own, task->error);
    gk_slice_drop(&own->slice);
    gk_buf_swap(&own->slice.worker->parcel, &job->parcels[task->number % job->parcel_count]);
    if (status) return status;
    return gk_meter_add(&job->builder->meter, own->slice.loaded, own->slice.loaded, task->error);
}

static size_t list_slices(draining *job) {
    const gk_buf *buckets = &job->builder->sorters[job->plan->sorter].buckets;
    size_t count = GK_LENGTH(gk_bucket, buckets);
    uint64_t weight = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t more = gk_bucket_weight(&GK_ITEMS(gk_bucket, buckets)[i]);
        if (i == 0 || weight + more > job->builder->tuning.slice) {
            gk_buf_add(&job->starts, &i, sizeof i);
            weight = 0;
        }
        weight += more;
    }
    size_t slices = GK_LENGTH(size_t, &job->starts);
    gk_buf_add(&job->starts, &count, sizeof count);
    return slices;
}

static gk_status run(draining *job, unsigned workers, gk_error *error) {
    gk_builder *builder = job->builder;
    size_t slices = list_slices(job);
    job->hands =
        job->starts.failed ? NULL : gk_alloc(&builder->budget, workers, sizeof *job->hands);
    if (!job->hands) return gk_fail_memory(error, &builder->budget);
    gk_buf parcels[job->parcel_count = gk_parallel_window(workers)];
    job->parcels = parcels;
    for (size_t i = 0; i < job->parcel_count; i++)
        parcels[i] = (gk_buf){.budget = &builder->budget};
    for (unsigned i = 0; i < workers; i++) {
        gk_slice_init(&job->hands[i].slice, &builder->workers[i], job->plan);
        job->hands[i].carried.budget = job->hands[i].groups.budget = &builder->budget;
    }
    gk_status status =
        gk_parallel_for_ordered(workers, slices, drain_slice, write_parcel, job, error);
    for (size_t i = 0; i < job->parcel_count; i++)
        gk_buf_release(&parcels[i]);
    job->parcels = NULL;
    for (unsigned i = 0; i < workers; i++) {
        gk_slice_release(&job->hands[i].slice);
        gk_buf_release(&job->hands[i].carried);
        gk_buf_release(&job->hands[i].groups);
        gk_buf_release(&builder->workers[i].parcel);
    }
    gk_free(job->hands);
    return status;
}

gk_status gk_sorted_scan(gk_builder *builder, const gk_drain_plan *plan, gk_error *error) {
    gk_sorter *sorter = &builder->sorters[plan->sorter];
    draining job = {builder, plan, .starts.budget = &builder->budget,
                    .carry.budget = &builder->budget};
    gk_merger_init(&job.merger, plan->sorter == GK_OUTGOING, &builder->budget);
    gk_status status = gk_sorter_partition(sorter, &builder->tuning, &builder->meter, error);
    if (!status)
        status = run(&job,
                     plan->serial ? 1 : gk_tuning_workers(&builder->tuning, builder->pager.largest),
                     error);
    gk_merger_release(&job.merger);
    gk_buf_release(&job.starts);
    gk_buf_release(&job.carry);
    gk_sorter_release(sorter);
    return status;
}
