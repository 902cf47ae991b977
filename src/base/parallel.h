/* Runs numbered tasks on several threads.
 *
 * Tasks start in order. Two things let parallel work yield one deterministic stream. The gate
 * admits tasks one at a time and in order; if any task uses it, every task must. And a crew may
 * have a last step, which is taken for each task in order, by whichever worker finds it due, so
 * that none waits for its turn. The first failure stops the crew and becomes its result. */
#ifndef GK_BASE_PARALLEL_H
#define GK_BASE_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

typedef struct gk_task_group gk_task_group;

typedef struct {
    gk_task_group *crew;
    size_t number;
    unsigned worker; /* which thread runs it; below the number of workers */
    gk_error *error;
} gk_task;

typedef gk_status (*gk_task_function)(void *context, const gk_task *task);

/* The calling thread is worker 0. If a thread cannot be started, the others do its share. */
gk_status gk_parallel_for(unsigned workers, size_t tasks, gk_task_function work, void *context,
                          gk_error *error);

/* How far a task may be ahead of the last steps: what it leaves for its own can lie in a ring of
 * this many places. */
static inline size_t gk_parallel_window(unsigned workers) {
    return (size_t)2 * workers;
}

/* As gk_parallel_for, with a last step. */
gk_status gk_parallel_for_ordered(unsigned workers, size_t tasks, gk_task_function work,
                                  gk_task_function last_step, void *context, gk_error *error);

/* Waits for all earlier tasks to leave the gate. GK_CANCELLED once another task has failed. */
gk_status gk_task_enter_ordered(const gk_task *task);
void gk_task_leave_ordered(const gk_task *task);

/* For long tasks: whether another has failed. */
bool gk_task_cancelled(const gk_task *task);

#endif
