#include "sort/sorted_scan.h"

#include "base/parallel.h"
#include "sort/partition.h"
#include "sort/slice.h"

/* A group ends with the record that takes it to this size. It is large enough to pay for a
 * dictionary or a table of symbols, and stays in the second-level cache while it is encoded. */
enum { GROUP_BYTES = 256 * 1024 };

typedef struct {
    gk_slice slice;
    gk_buf carried; /* records that earlier slices left over */
    gk_buf groups;
    gk_buf output;
    char padding[64]; /* keeps two workers off one cache line */
} scan_worker;

typedef struct {
    gk_sorter *sorter;
    gk_workspace *workspace;
    const gk_scan_options *options;
    bool as_words;
    gk_buf starts; /* each slice's first bucket, and then the number of buckets */
    scan_worker *workers;
    gk_buf *outputs; /* a ring of those that wait to be written */
    size_t output_count;

    /* The rest is used in the ordered section alone. */
    gk_open_run run;
    gk_buf carry; /* the records that do not make a whole group yet */
    size_t carry_count;
    uint64_t position;
} scan_job;

static size_t before_next_number(const gk_record *records, size_t count) {
    uint16_t number = gk_load16(records->data);
    if (gk_load16(records[count - 1].data) == number) return count;
    size_t same = 1;
    while (gk_load16(records[same].data) == number)
        same++;
    return same;
}

/* Returns the size of the first group, or 0 if records that have not come yet may belong to it. */
static size_t group_size(const gk_scan_options *options, const gk_record *records, size_t count,
                         bool last) {
    size_t size = 0;
    size_t bytes = 0;
    bool full = false;
    while (size < count && !full) {
        bytes += gk_record_size(&records[size++]) - options->uncounted;
        full = size == GK_GROUP_RECORDS || bytes >= GROUP_BYTES;
    }
    size_t same = options->numbered ? before_next_number(records, size) : size;
    return full || last || same < size ? same : 0;
}

static void take_carry(scan_job *job, scan_worker *own) {
    gk_buf_swap(&job->carry, &own->carried);
    own->slice.first -= job->carry_count;
    const uint8_t *at = own->carried.data;
    for (size_t i = 0; i < job->carry_count; i++)
        at = gk_record_load(at, &own->slice.first[i]);
}

static void leave_carry(scan_job *job, const gk_record *records, size_t count) {
    gk_buf_reset(&job->carry, GK_MIB);
    job->carry_count = count;
    for (size_t i = 0; i < count; i++) {
        gk_buf_add_varint(&job->carry, records[i].key_size);
        gk_buf_add_varint(&job->carry, records[i].value_size);
        gk_buf_add(&job->carry, records[i].data, gk_record_size(&records[i]));
    }
}

static gk_status cut_groups(scan_job *job, scan_worker *own, bool last, gk_error *error) {
    gk_status status = gk_slice_combine_ends(&own->slice, &job->run, last, error);
    if (status) return status;
    take_carry(job, own);
    own->groups.size = 0;
    const gk_record *at = own->slice.first;
    const gk_record *end = own->slice.end;
    for (size_t size; at < end && (size = group_size(job->options, at, (size_t)(end - at), last));
         at += size) {
        gk_record_group group = {job->position, at, size, NULL};
        gk_buf_add(&own->groups, &group, sizeof group);
        job->position += size;
    }
    leave_carry(job, at, (size_t)(end - at));
    status = gk_buf_check(&job->carry, error);
    return status ? status : gk_buf_check(&own->groups, error);
}

static gk_status cut_word_groups(scan_job *job, scan_worker *own, uint64_t *words, bool last,
                                 gk_error *error) {
    const uint64_t *end = words + own->slice.loaded;
    words -= GK_LENGTH(uint64_t, &job->carry);
    if (job->carry.size) memcpy(words, job->carry.data, job->carry.size);
    own->groups.size = job->carry.size = 0;
    while (last ? words < end : end - words >= GK_GROUP_RECORDS) {
        gk_record_group group = {job->position, NULL,
                                 gk_min((size_t)(end - words), GK_GROUP_RECORDS), words};
        gk_buf_add(&own->groups, &group, sizeof group);
        job->position += group.count;
        words += group.count;
    }
    gk_buf_add(&job->carry, words, (size_t)(end - words) * sizeof *words);
    gk_status status = gk_buf_check(&job->carry, error);
    return status ? status : gk_buf_check(&own->groups, error);
}

static gk_status consume(const scan_job *job, const gk_task *task) {
    scan_worker *own = &job->workers[task->worker];
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < GK_LENGTH(gk_record_group, &own->groups); i++)
        status = job->options->consume(job->options->context, task->worker,
                                       &GK_ITEMS(gk_record_group, &own->groups)[i], &own->output,
                                       task->error);
    return status ? status : gk_buf_check(&own->output, task->error);
}

static gk_status write_output(void *context, const gk_task *task) {
    const scan_job *job = context;
    const gk_scan_options *options = job->options;
    gk_buf *output = &job->outputs[task->number % job->output_count];
    gk_status status =
        options->write ? options->write(options->write_context, gk_buf_bytes(output), task->error)
                       : GK_OK;
    gk_buf_reset(output, job->workspace->tuning.max_slice / 4);
    return status;
}

/* A task that fails stays in the ordered section, which keeps later ones from what it left half
 * done. */
static gk_status scan_slice(void *context, const gk_task *task) {
    scan_job *job = context;
    scan_worker *own = &job->workers[task->worker];
    const size_t *start = &GK_ITEMS(size_t, &job->starts)[task->number];
    bool last = task->number + 2 == GK_LENGTH(size_t, &job->starts);
    gk_bucket *buckets = GK_ITEMS(gk_bucket, &job->sorter->buckets) + start[0];
    size_t count = start[1] - start[0];
    uint64_t *words = NULL;
    gk_status status = job->as_words
                           ? gk_slice_load_words(&own->slice, buckets, count, &words, task->error)
                           : gk_slice_load(&own->slice, buckets, count, task->error);
    if (!status) status = gk_task_enter_ordered(task);
    if (!status)
        status = words ? cut_word_groups(job, own, words, last, task->error)
                       : cut_groups(job, own, last, task->error);
    if (status) return status;
    gk_task_leave_ordered(task);
    status = consume(job, task);
    gk_slice_drop(&own->slice);
    gk_buf_swap(&own->output, &job->outputs[task->number % job->output_count]);
    if (status) return status;
    return gk_meter_add(&job->workspace->meter, own->slice.loaded, own->slice.loaded, task->error);
}

static size_t list_slices(scan_job *job) {
    const gk_buf *buckets = &job->sorter->buckets;
    size_t count = GK_LENGTH(gk_bucket, buckets);
    uint64_t weight = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t more = gk_bucket_weight(&GK_ITEMS(gk_bucket, buckets)[i], job->as_words);
        if (i == 0 || weight + more > job->workspace->tuning.slice) {
            gk_buf_add(&job->starts, &i, sizeof i);
            weight = 0;
        }
        weight += more;
    }
    size_t slices = GK_LENGTH(size_t, &job->starts);
    gk_buf_add(&job->starts, &count, sizeof count);
    return slices;
}

static gk_status scan_slices(scan_job *job, unsigned threads, gk_error *error) {
    gk_budget *budget = &job->workspace->budget;
    size_t slices = list_slices(job);
    job->workers = job->starts.failed ? NULL : gk_alloc(budget, threads, sizeof *job->workers);
    if (!job->workers) return gk_fail_memory(error, budget);
    gk_buf outputs[job->output_count = gk_parallel_window(threads)];
    job->outputs = outputs;
    for (size_t i = 0; i < job->output_count; i++)
        outputs[i] = (gk_buf){.budget = budget};
    for (unsigned i = 0; i < threads; i++) {
        scan_worker *own = &job->workers[i];
        gk_slice_init(&own->slice, job->workspace, job->options->combiner, i);
        own->carried.budget = own->groups.budget = own->output.budget = budget;
    }
    gk_status status =
        gk_parallel_for_ordered(threads, slices, scan_slice, write_output, job, error);
    for (size_t i = 0; i < job->output_count; i++)
        gk_buf_release(&outputs[i]);
    job->outputs = NULL;
    for (scan_worker *own = job->workers; own < job->workers + threads; own++) {
        gk_slice_release(&own->slice);
        gk_buf_release(&own->carried);
        gk_buf_release(&own->groups);
        gk_buf_release(&own->output);
    }
    gk_free(job->workers);
    return status;
}

gk_status gk_sorted_scan(gk_sorter *sorter, const gk_scan_options *options, gk_error *error) {
    gk_workspace *workspace = sorter->workspace;
    gk_buf empty = {.budget = &workspace->budget};
    scan_job job = {sorter,        workspace,
                    options,       options->takes_words && gk_sorter_has_only_words(sorter),
                    empty,         .run.key = empty,
                    .carry = empty};
    gk_status status = gk_sorter_partition(sorter, job.as_words, error);
    if (!status)
        status = scan_slices(&job, options->serial ? 1 : gk_workspace_threads(workspace), error);
    gk_buf_release(&job.run.key);
    gk_buf_release(&job.starts);
    gk_buf_release(&job.carry);
    gk_sorter_release(sorter);
    return status;
}
