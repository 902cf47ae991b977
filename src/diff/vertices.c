/* A task compares one pair of ranges of a key space, and its commit numbers the classes and records
 * the changes, in order. In between, a task of vertices with keys holds a byte for each key, and
 * one of vertices without keys holds their classes. */
#include "diff/vertices.h"

#include "base/parallel.h"
#include "diff/ranges.h"
#include "diff/unmatched.h"
#include "diff/worker.h"
#include "value/key.h"

/* What became of a key, beside the kinds of change. */
enum { UNCHANGED = GK_CHANGE_KINDS };

typedef struct {
    gk_buf outcomes;
    gk_buf classes[2];
} task_result;

typedef struct {
    gk_diff *diff;
    gk_buf pairs;
    task_result *results; /* a ring */
    size_t ring_size;
    uint64_t rank; /* the classes so far */
} vertex_job;

/* A position in a range of one store, and the window of rows that it is in. */
typedef struct {
    gk_diff_worker *worker;
    size_t side;
    const gk_key_space *space;    /* NULL if the store lacks it */
    const gk_key_space *key_form; /* the other store's space, if keys must be encoded as in that */
    gk_id id;
    gk_id end;
    size_t left; /* in the window; the next two are at the current row */
    const gk_bytes *key;
    const XXH128_hash_t *content;
} cursor;

static const gk_key_space *space_of(const gk_diff *diff, size_t side, size_t owner) {
    return gk_schema_key_space(diff->sides[side].schema, gk_diff_owner(diff, owner)->name);
}

static bool have_like_keys(const gk_key_space *a, const gk_key_space *b) {
    bool same = a && b && a->key_count == b->key_count;
    for (size_t i = 0; same && i < a->key_count; i++)
        same = a->key[i].type == b->key[i].type;
    return same;
}

static void start(gk_diff_worker *worker, const gk_range_pair *pair, cursor at[2]) {
    for (size_t side = 0; side < 2; side++)
        at[side] = (cursor){worker, side, space_of(worker->diff, side, pair->owner),
                            .id = pair->first[side], .end = pair->end[side]};
    const gk_key_space *a = at[0].space, *b = at[1].space;
    /* A key that may be partial has other bytes, in the same order. */
    if (have_like_keys(a, b) && a->partial_key != b->partial_key)
        at[a->partial_key].key_form = a->partial_key ? a : b;
}

static gk_status recode_keys(cursor *at, gk_scan *scan, gk_error *error) {
    gk_buf recoded = {.budget = scan->arena.budget};
    gk_bytes *keys = gk_arena_take(&scan->arena, at->left, sizeof *keys);
    bool valid = keys != NULL;
    for (size_t i = 0; valid && i < at->left; i++) {
        gk_value parts[GK_MAX_KEY_PARTS];
        recoded.size = 0;
        valid = gk_key_read(at->key[i], at->space, &scan->arena, parts);
        if (valid) gk_key_add(&recoded, at->key_form, parts);
        keys[i] = (gk_bytes){(uint8_t *)gk_arena_text(&scan->arena, gk_buf_bytes(&recoded)),
                             recoded.size};
    }
    bool failed = recoded.failed || scan->arena.failed;
    gk_buf_release(&recoded);
    at->key = keys;
    if (failed) return gk_fail_memory(error, recoded.budget);
    return valid ? GK_OK : gk_fail_malformed(error, scan->keys.table);
}

static gk_status read_keys(cursor *at, gk_error *error) {
    gk_scan *scan = &at->worker->scans[at->side].keys;
    gk_vertex_batch batch;
    gk_status status = gk_scan_vertices(scan, at->id, at->end, GK_SCAN_KEYS, &batch, error);
    at->key = batch.keys;
    at->left = batch.count;
    return status || !at->key_form ? status : recode_keys(at, scan, error);
}

/* Returns the content that all vertices of a space have: its labels, and the names of its key. */
static XXH128_hash_t shared_content(const gk_key_space *space) {
    XXH128_hash_t sum = {0};
    for (size_t i = 0; i < space->label_count; i++)
        gk_content_add(&sum, gk_hash(gk_bytes_of(space->labels[i]), 0), GK_LABEL, (gk_bytes){0});
    for (size_t i = 0; !space->hidden_key && i < space->key_count; i++)
        gk_content_add(&sum, gk_hash(gk_bytes_of(space->key[i].name), 0), GK_NULL,
                       (gk_bytes){(const uint8_t *)&i, sizeof i});
    return sum;
}

/* Reads the next window, if the last is used up and the range is not. */
static gk_status refill(cursor *at, gk_error *error) {
    if (at->left || at->id == at->end) return GK_OK;
    gk_arena *arena = &at->worker->scans[at->side].keys.arena;
    gk_status status = read_keys(at, error);
    if (status) return status;
    XXH128_hash_t shared = shared_content(at->space);
    XXH128_hash_t *contents = gk_arena_take(arena, at->left, sizeof *contents);
    if (!(at->content = contents)) return gk_fail_memory(error, arena->budget);
    for (size_t i = 0; i < at->left; i++)
        contents[i] = shared;
    return gk_diff_read_contents(
        at->worker, &(gk_content_window){at->side, at->id, at->left, .contents = contents}, error);
}

static inline void advance(cursor *at) {
    at->id++;
    at->left--;
    at->key++;
    at->content++;
}

/* Returns whether both cursors are at a row or at their ends, and not both at their ends. */
static inline bool can_step(const cursor at[2]) {
    return (at[0].left || at[0].id == at[0].end) && (at[1].left || at[1].id == at[1].end) &&
           (at[0].left || at[1].left);
}

static void join_keyed(cursor at[2], gk_buf *outcomes) {
    while (can_step(at)) {
        int order = !at[0].left ? 1 : !at[1].left ? -1 : gk_bytes_compare(*at[0].key, *at[1].key);
        gk_buf_add_byte(outcomes, order < 0                                        ? GK_REMOVED
                                  : order > 0                                      ? GK_ADDED
                                  : XXH128_isEqual(*at[0].content, *at[1].content) ? UNCHANGED
                                                                                   : GK_CHANGED);
        if (order <= 0) advance(&at[0]);
        if (order >= 0) advance(&at[1]);
    }
}

/* Vertices without keys cancel where they stand at the same place, and otherwise go to the sort. */
static gk_status pair_keyless(cursor at[2], size_t owner, gk_buf classes[2], gk_error *error) {
    gk_status status = GK_OK;
    while (!status && can_step(at)) {
        bool same = at[0].left && at[1].left && XXH128_isEqual(*at[0].content, *at[1].content);
        for (cursor *own = at; !status && own < at + 2; own++) {
            if (!own->left) continue;
            gk_unmatched vertex = {owner, .content = *own->content, .ref.id = own->id};
            uint64_t class =
                GK_KEYLESS | XXH3_64bits_withSeed(own->content, sizeof *own->content, owner);
            gk_buf_add(&classes[own->side], &class, sizeof class);
            if (!same) status = gk_unmatched_add(own->worker, own->side, &vertex, error);
            advance(own);
        }
    }
    return status;
}

static gk_status compare_pair(void *context, const gk_task *task) {
    vertex_job *job = context;
    const gk_range_pair *pair = &GK_ITEMS(gk_range_pair, &job->pairs)[task->number];
    task_result *result = &job->results[task->number % job->ring_size];
    cursor at[2];
    start(&job->diff->workers[task->worker], pair, at);
    bool keyed = at[at[0].id == at[0].end].space->key_count > 0;
    gk_status status = GK_OK;
    result->outcomes.size = result->classes[0].size = result->classes[1].size = 0;
    while (!status && (at[0].id < at[0].end || at[1].id < at[1].end)) {
        status = refill(&at[0], task->error);
        if (!status) status = refill(&at[1], task->error);
        if (!status && keyed) join_keyed(at, &result->outcomes);
        if (!status && !keyed) status = pair_keyless(at, pair->owner, result->classes, task->error);
    }
    bool failed = result->outcomes.failed || result->classes[0].failed || result->classes[1].failed;
    return !status && failed ? gk_fail_memory(task->error, result->outcomes.budget) : status;
}

static gk_status commit_pair(void *context, const gk_task *task) {
    vertex_job *job = context;
    gk_diff *diff = job->diff;
    const gk_range_pair *pair = &GK_ITEMS(gk_range_pair, &job->pairs)[task->number];
    const task_result *result = &job->results[task->number % job->ring_size];
    gk_change_record change = {0, pair->owner, 1, {{.id = pair->first[0]}, {.id = pair->first[1]}}};
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < result->outcomes.size; i++, job->rank++) {
        change.kind = result->outcomes.data[i];
        if (change.kind != UNCHANGED) status = gk_diff_add_change(diff, &change, task->error);
        for (size_t side = change.kind == GK_ADDED; !status && side <= (change.kind != GK_REMOVED);
             change.refs[side++].id++)
            status = gk_class_map_add(&diff->sides[side].classes, job->rank, task->error);
    }
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; !status && i < GK_LENGTH(uint64_t, &result->classes[side]); i++)
            status = gk_class_map_add(&diff->sides[side].classes,
                                      GK_ITEMS(uint64_t, &result->classes[side])[i], task->error);
    return status;
}

static gk_status order_keys(gk_diff *diff, size_t owner, const gk_id ids[2], int *order,
                            gk_error *error) {
    cursor at[2];
    start(diff->workers, &(gk_range_pair){{ids[0], ids[1]}, {ids[0] + 1, ids[1] + 1}, owner}, at);
    gk_status status = read_keys(&at[0], error);
    if (!status) status = read_keys(&at[1], error);
    if (!status) *order = gk_bytes_compare(*at[0].key, *at[1].key);
    return status;
}

/* Keys of different types never match, and then each store's vertices are taken by themselves. */
static gk_status cut_space(vertex_job *job, size_t owner, gk_error *error) {
    enum { BYTES_PER_ROW = 8 };
    gk_diff *diff = job->diff;
    const gk_key_space *spaces[] = {space_of(diff, 0, owner), space_of(diff, 1, owner)};
    uint64_t most = gk_max(diff->workspace.tuning.chunk / BYTES_PER_ROW, 1);
    bool alike = have_like_keys(spaces[0], spaces[1]);
    gk_range_pair whole = {.owner = owner};
    gk_status status = GK_OK;
    for (size_t side = 0; !status && side < 2; side++) {
        if (!spaces[side]) continue;
        if (!alike) whole = (gk_range_pair){.owner = owner};
        whole.first[side] = spaces[side]->first;
        whole.end[side] = spaces[side]->first + spaces[side]->count;
        if (!alike) status = gk_ranges_cut(diff, whole, most, NULL, &job->pairs, error);
    }
    if (!alike) return status;
    return gk_ranges_cut(diff, whole, most, spaces[0]->key_count ? order_keys : NULL, &job->pairs,
                         error);
}

gk_status gk_diff_vertices(gk_diff *diff, gk_error *error) {
    unsigned workers = diff->workspace.tuning.workers;
    gk_buf empty = {.budget = &diff->workspace.budget};
    vertex_job job = {diff, empty, .ring_size = gk_parallel_window(workers)};
    job.results = gk_alloc(empty.budget, job.ring_size, sizeof *job.results);
    if (!job.results) return gk_fail_memory(error, empty.budget);
    for (size_t i = 0; i < job.ring_size; i++)
        job.results[i] = (task_result){empty, {empty, empty}};
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < GK_LENGTH(gk_change_count, &diff->counts); i++)
        if (!gk_diff_owner(diff, i)->of_edges) status = cut_space(&job, i, error);
    if (!status)
        status = gk_parallel_for_ordered(workers, GK_LENGTH(gk_range_pair, &job.pairs),
                                         compare_pair, commit_pair, &job, error);
    for (size_t i = 0; i < job.ring_size; i++) {
        gk_buf_release(&job.results[i].outcomes);
        gk_buf_release(&job.results[i].classes[0]);
        gk_buf_release(&job.results[i].classes[1]);
    }
    gk_free(job.results);
    gk_buf_release(&job.pairs);
    if (!status) status = gk_class_map_finish(&diff->sides[0].classes, error);
    return status ? status : gk_class_map_finish(&diff->sides[1].classes, error);
}
