#include "base/parallel.h"

#include <pthread.h>

#include "base/memory.h"

/* A worker may run a query, which is parsed and evaluated by recursion. */
enum { STACK_SIZE = 2 << 20 };

struct gk_task_group {
    gk_task_function run;
    gk_task_function commit;
    size_t window;
    void *context;
    size_t tasks;
    atomic_size_t next_task;
    atomic_uint next_worker;
    atomic_bool failed;
    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t changed;
    size_t admitted;  /* the task whose turn it is in the ordered section */
    size_t committed; /* tasks */
    bool committing;
    bool *due; /* a ring of `window` entries: which tasks wait for their commits */
    gk_status status;
    gk_error *error;
};

static void record_failure(gk_task_group *group, gk_status status, const gk_error *error) {
    pthread_mutex_lock(&group->lock);
    if (!atomic_exchange(&group->failed, true)) {
        group->status = status;
        *group->error = *error;
    }
    pthread_cond_broadcast(&group->changed);
    pthread_mutex_unlock(&group->lock);
}

/* Waits until a counter has reached a value. */
static gk_status await(gk_task_group *group, const size_t *counter, size_t value) {
    pthread_mutex_lock(&group->lock);
    while (*counter < value && !atomic_load(&group->failed))
        pthread_cond_wait(&group->changed, &group->lock);
    bool reached = *counter >= value;
    pthread_mutex_unlock(&group->lock);
    return reached ? GK_OK : GK_CANCELLED;
}

/* After a failure `committing` stays set, so that no later task is committed. */
static gk_status commit_due_tasks(gk_task_group *group, gk_task task) {
    gk_status status = GK_OK;
    pthread_mutex_lock(&group->lock);
    group->due[task.number % group->window] = true;
    while (!group->committing && group->due[group->committed % group->window]) {
        group->committing = true;
        task.number = group->committed;
        pthread_mutex_unlock(&group->lock);
        status = group->commit(group->context, &task);
        if (status) return status;
        pthread_mutex_lock(&group->lock);
        group->due[group->committed++ % group->window] = group->committing = false;
        pthread_cond_broadcast(&group->changed);
    }
    pthread_mutex_unlock(&group->lock);
    return status;
}

static gk_status run_task(gk_task_group *group, const gk_task *task) {
    if (!group->commit) return group->run(group->context, task);
    gk_status status =
        await(group, &group->committed, task->number + 1 - gk_min(task->number + 1, group->window));
    if (!status) status = group->run(group->context, task);
    return status ? status : commit_due_tasks(group, *task);
}

static void run_tasks(gk_task_group *group, unsigned worker) {
    gk_error error = {0};
    gk_task task = {.group = group, .worker = worker, .error = &error};
    while (!atomic_load(&group->failed)) {
        task.number = atomic_fetch_add(&group->next_task, 1);
        if (task.number >= group->tasks) break;
        gk_status status = run_task(group, &task);
        if (status) record_failure(group, status, &error);
    }
}

static void *run_thread(void *argument) {
    gk_task_group *group = argument;
    run_tasks(group, atomic_fetch_add(&group->next_worker, 1));
    return NULL;
}

static size_t start_threads(gk_task_group *group, pthread_t *threads, size_t wanted) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes)) return 0;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    size_t started = 0;
    while (started < wanted && !pthread_create(&threads[started], &attributes, run_thread, group))
        started++;
    pthread_attr_destroy(&attributes);
    return started;
}

gk_status gk_parallel_for_ordered(unsigned workers, size_t tasks, gk_task_function run,
                                  gk_task_function commit, void *context, gk_error *error) {
    bool due[gk_parallel_window(workers)];
    gk_task_group group = {.run = run,
                           .commit = commit,
                           .window = sizeof due,
                           .due = memset(due, 0, sizeof due),
                           .context = context,
                           .tasks = tasks,
                           .next_worker = 1,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .changed = PTHREAD_COND_INITIALIZER,
                           .error = error};
    size_t helpers = gk_max(gk_min(workers, tasks), 1) - 1;
    pthread_t *threads = helpers ? gk_alloc(NULL, helpers, sizeof *threads) : NULL;
    size_t started = threads ? start_threads(&group, threads, helpers) : 0;
    run_tasks(&group, 0);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    gk_free(threads);
    pthread_cond_destroy(&group.changed);
    pthread_mutex_destroy(&group.lock);
    return group.status;
}

gk_status gk_parallel_for(unsigned workers, size_t tasks, gk_task_function run, void *context,
                          gk_error *error) {
    return gk_parallel_for_ordered(workers, tasks, run, NULL, context, error);
}

gk_status gk_task_enter_ordered(const gk_task *task) {
    return await(task->group, &task->group->admitted, task->number);
}

void gk_task_leave_ordered(const gk_task *task) {
    gk_task_group *group = task->group;
    pthread_mutex_lock(&group->lock);
    group->admitted++;
    pthread_cond_broadcast(&group->changed);
    pthread_mutex_unlock(&group->lock);
}

bool gk_task_cancelled(const gk_task *task) {
    return atomic_load(&task->group->failed);
}
