/* Runs numbered tasks on several threads.
 *
 * Tasks start in order of number. The first failure stops them all and becomes the result. Two
 * things let parallel work produce one deterministic stream:
 *
 * - An ordered section, as in OpenMP, admits the tasks one at a time and in order. If any task
 *   enters it, every task must.
 * - A commit function is called for each task in order, after the task has run. Whichever worker
 *   finds a commit due makes it, so that no worker waits for its turn. */
#ifndef GK_BASE_PARALLEL_H
#define GK_BASE_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

typedef struct gk_task_group gk_task_group;

typedef struct {
    gk_task_group *group;
    size_t number;
    unsigned worker; /* which thread runs it; below the number of workers */
    gk_error *error;
} gk_task;

typedef gk_status (*gk_task_function)(void *context, const gk_task *task);

/* Runs the tasks. The calling thread is worker 0. If a thread cannot be started, the others do its
 * share. */
gk_status gk_parallel_for(unsigned workers, size_t tasks, gk_task_function run, void *context,
                          gk_error *error);

/* Returns how far a task may run ahead of the commits. What tasks leave for their commits can
 * therefore lie in a ring of this many entries. */
static inline size_t gk_parallel_window(unsigned workers) {
    return (size_t)2 * workers;
}

/* Does the same as gk_parallel_for, and commits each task in order. */
gk_status gk_parallel_for_ordered(unsigned workers, size_t tasks, gk_task_function run,
                                  gk_task_function commit, void *context, gk_error *error);

/* Waits for all earlier tasks to leave the ordered section. Returns GK_CANCELLED once another task
 * has failed. */
gk_status gk_task_enter_ordered(const gk_task *task);
void gk_task_leave_ordered(const gk_task *task);

/* Returns whether another task has failed, so that a long one can stop early. */
bool gk_task_cancelled(const gk_task *task);

#endif
