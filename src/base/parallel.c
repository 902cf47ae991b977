#include "base/parallel.h"

#include <pthread.h>

#include "base/memory.h"

enum { STACK_SIZE = 512 * 1024 };

struct gk_task_group {
    gk_task_function work;
    gk_task_function last_step;
    size_t lead;
    void *context;
    size_t tasks;
    atomic_size_t next_task;
    atomic_uint next_worker;
    atomic_bool failed;
    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t changed;
    size_t admitted; /* the task whose turn it is at the gate */
    size_t finished; /* tasks that have had their last steps */
    bool finishing;
    bool *due; /* a ring of `lead` */
    gk_status status;
    gk_error *error;
};

static void record_failure(gk_task_group *crew, gk_status status, const gk_error *error) {
    pthread_mutex_lock(&crew->lock);
    if (!atomic_exchange(&crew->failed, true)) {
        crew->status = status;
        *crew->error = *error;
    }
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
}

/* Waits until a counter has reached a value. */
static gk_status await(gk_task_group *crew, const size_t *counter, size_t value) {
    pthread_mutex_lock(&crew->lock);
    while (*counter < value && !atomic_load(&crew->failed))
        pthread_cond_wait(&crew->changed, &crew->lock);
    bool reached = *counter >= value;
    pthread_mutex_unlock(&crew->lock);
    return reached ? GK_OK : GK_CANCELLED;
}

/* After a failure `finishing` stays set, so no later step is taken. */
static gk_status take_last_steps(gk_task_group *crew, gk_task task) {
    gk_status status = GK_OK;
    pthread_mutex_lock(&crew->lock);
    crew->due[task.number % crew->lead] = true;
    while (!crew->finishing && crew->due[crew->finished % crew->lead]) {
        crew->finishing = true;
        task.number = crew->finished;
        pthread_mutex_unlock(&crew->lock);
        status = crew->last_step(crew->context, &task);
        if (status) return status;
        pthread_mutex_lock(&crew->lock);
        crew->due[crew->finished++ % crew->lead] = crew->finishing = false;
        pthread_cond_broadcast(&crew->changed);
    }
    pthread_mutex_unlock(&crew->lock);
    return status;
}

static gk_status run_task(gk_task_group *crew, const gk_task *task) {
    if (!crew->last_step) return crew->work(crew->context, task);
    gk_status status =
        await(crew, &crew->finished, task->number + 1 - gk_min(task->number + 1, crew->lead));
    if (!status) status = crew->work(crew->context, task);
    return status ? status : take_last_steps(crew, *task);
}

static void run_tasks(gk_task_group *crew, unsigned worker) {
    gk_error error = {0};
    gk_task task = {.crew = crew, .worker = worker, .error = &error};
    while (!atomic_load(&crew->failed)) {
        task.number = atomic_fetch_add(&crew->next_task, 1);
        if (task.number >= crew->tasks) break;
        gk_status status = run_task(crew, &task);
        if (status) record_failure(crew, status, &error);
    }
}

static void *run_thread(void *argument) {
    gk_task_group *crew = argument;
    run_tasks(crew, atomic_fetch_add(&crew->next_worker, 1));
    return NULL;
}

static size_t start_threads(gk_task_group *crew, pthread_t *threads, size_t wanted) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes)) return 0;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    size_t started = 0;
    while (started < wanted && !pthread_create(&threads[started], &attributes, run_thread, crew))
        started++;
    pthread_attr_destroy(&attributes);
    return started;
}

gk_status gk_parallel_for_ordered(unsigned workers, size_t tasks, gk_task_function work,
                                  gk_task_function last_step, void *context, gk_error *error) {
    bool due[gk_parallel_window(workers)];
    gk_task_group crew = {.work = work,
                          .last_step = last_step,
                          .lead = sizeof due,
                          .due = memset(due, 0, sizeof due),
                          .context = context,
                          .tasks = tasks,
                          .next_worker = 1,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER,
                          .error = error};
    size_t helpers = gk_max(gk_min(workers, tasks), 1) - 1;
    pthread_t *threads = helpers ? gk_alloc(NULL, helpers, sizeof *threads) : NULL;
    size_t started = threads ? start_threads(&crew, threads, helpers) : 0;
    run_tasks(&crew, 0);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    gk_free(threads);
    pthread_cond_destroy(&crew.changed);
    pthread_mutex_destroy(&crew.lock);
    return crew.status;
}

gk_status gk_parallel_for(unsigned workers, size_t tasks, gk_task_function work, void *context,
                          gk_error *error) {
    return gk_parallel_for_ordered(workers, tasks, work, NULL, context, error);
}

gk_status gk_task_enter_ordered(const gk_task *task) {
    return await(task->crew, &task->crew->admitted, task->number);
}

void gk_task_leave_ordered(const gk_task *task) {
    gk_task_group *crew = task->crew;
    pthread_mutex_lock(&crew->lock);
    crew->admitted++;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
}

bool gk_task_cancelled(const gk_task *task) {
    return atomic_load(&task->crew->failed);
}
