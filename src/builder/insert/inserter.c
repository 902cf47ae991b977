#include "builder/insert/inserter.h"

#include "builder/internal.h"

gk_inserter *gk_inserter_new(gk_builder *builder) {
    gk_budget *budget = &builder->workspace.budget;
    size_t workers = builder->workspace.tuning.workers;
    gk_inserter *inserter = gk_alloc(budget, 1, sizeof *inserter + workers * sizeof(void *));
    if (!inserter) return NULL;
    *inserter = (gk_inserter){builder,
                              .long_row = PTHREAD_MUTEX_INITIALIZER,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .row_counts.budget = budget,
                              .shapes.budget = budget,
                              .shape_arena.budget = budget,
                              .row.budget = budget,
                              .pool_lock = PTHREAD_MUTEX_INITIALIZER,
                              .returned = PTHREAD_COND_INITIALIZER,
                              .idle_count = workers};
    gk_string_set_init(&inserter->signatures, budget);
    gk_row_buffer_init(&inserter->buffer, builder->workers);
    for (size_t i = 0; i < workers; i++)
        inserter->idle[i] = &builder->workers[i];
    return inserter;
}

static void release_memory(gk_inserter *inserter) {
    gk_u64_map_release(&inserter->row_counts);
    gk_zone_cache_release(&inserter->zones);
    gk_string_set_release(&inserter->signatures);
    gk_buf_release(&inserter->shapes);
    gk_arena_release(&inserter->shape_arena);
    gk_buf_release(&inserter->row);
    gk_row_buffer_release(&inserter->buffer);
}

void gk_inserter_free(gk_inserter *inserter) {
    if (!inserter) return;
    release_memory(inserter);
    pthread_mutex_destroy(&inserter->long_row);
    pthread_mutex_destroy(&inserter->lock);
    pthread_mutex_destroy(&inserter->pool_lock);
    pthread_cond_destroy(&inserter->returned);
    gk_free(inserter);
}

gk_status gk_inserter_check_open(const gk_inserter *inserter, gk_error *error) {
    return atomic_load(&inserter->closed)
               ? gk_fail(error, GK_INVALID, "the builder has finished or failed; free it")
               : GK_OK;
}

gk_status gk_inserter_enter(gk_inserter *inserter, gk_error *error) {
    pthread_mutex_lock(&inserter->lock);
    return gk_inserter_check_open(inserter, error);
}

gk_status gk_inserter_settle(gk_inserter *inserter, gk_status status) {
    if (status && status != GK_INVALID) atomic_store(&inserter->closed, true);
    return status;
}

gk_status gk_inserter_leave(gk_inserter *inserter, gk_status status) {
    gk_inserter_settle(inserter, status);
    pthread_mutex_unlock(&inserter->lock);
    return status;
}

/* A part takes the place of a file in a row's id, so rows sort by part however calls interleave. */
gk_status gk_inserter_number_rows(gk_inserter *inserter, uint32_t part, uint64_t count,
                                  gk_row_id *first, gk_error *error) {
    uint64_t before = gk_u64_map_get(&inserter->row_counts, part);
    *first = gk_row_id_of(part, before + 1);
    if ((before + count) >> GK_LINE_BITS)
        return gk_fail(error, GK_BAD_DATA, "a part has fewer than 2^%d rows; use several",
                       GK_LINE_BITS);
    if (count) gk_u64_map_add(&inserter->row_counts, part, count);
    gk_builder *builder = inserter->builder;
    builder->report->report.rows += count;
    if (builder->options.bases.count && !builder->has_changes) builder->has_changes = true;
    return inserter->row_counts.failed ? gk_fail_memory(error, inserter->row_counts.budget) : GK_OK;
}

gk_worker *gk_inserter_borrow(gk_inserter *inserter) {
    pthread_mutex_lock(&inserter->pool_lock);
    while (inserter->idle_count == 0)
        pthread_cond_wait(&inserter->returned, &inserter->pool_lock);
    gk_worker *worker = inserter->idle[--inserter->idle_count];
    pthread_mutex_unlock(&inserter->pool_lock);
    return worker;
}

void gk_inserter_give_back(gk_inserter *inserter, gk_worker *worker) {
    pthread_mutex_lock(&inserter->pool_lock);
    inserter->idle[inserter->idle_count++] = worker;
    pthread_cond_signal(&inserter->returned);
    pthread_mutex_unlock(&inserter->pool_lock);
}

size_t gk_inserter_idle_workers(gk_inserter *inserter) {
    pthread_mutex_lock(&inserter->pool_lock);
    size_t count = inserter->idle_count;
    pthread_mutex_unlock(&inserter->pool_lock);
    return count;
}

gk_status gk_inserter_flush(gk_inserter *inserter, gk_error *error) {
    inserter->buffer.worker = gk_inserter_borrow(inserter);
    gk_status status = gk_row_buffer_flush(&inserter->buffer, error);
    gk_inserter_give_back(inserter, inserter->buffer.worker);
    return status;
}

gk_status gk_inserter_close(gk_inserter *inserter, gk_error *error) {
    gk_status status = gk_inserter_enter(inserter, error);
    if (!status) status = gk_inserter_flush(inserter, error);
    atomic_store(&inserter->closed, true);
    release_memory(inserter);
    return gk_inserter_leave(inserter, status);
}
