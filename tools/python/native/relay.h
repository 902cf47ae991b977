/* Runs a long job on a thread of its own, and its callbacks on the thread that asked for the job.
 *
 * The library reports progress from any of its threads, but Python handles a signal only on its
 * main thread, and a user's generator may be tied to the thread that made it. So the calling thread
 * does none of the work. It waits without the GIL, and runs each callback while the job waits for
 * it. */
#ifndef PYTHON_RELAY_H
#define PYTHON_RELAY_H

#include <Python.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

/* All zeros is ready to run. */
typedef struct {
    void (*work)(void *job);
    void *job;
    pthread_mutex_t turn; /* held for the length of a callback */
    sem_t asked;
    sem_t answered;
    bool (*callback)(void *argument); /* NULL when the job is done */
    void *argument;
    bool needs_gil;
    bool succeeded;
    PyObject *raised[3]; /* the first exception, as PyErr_Fetch gives it */
} relay;

/* Needs the GIL, and returns when `work` has. Returns false with an exception raised if a callback
 * or a signal handler has raised one, or if there is no thread to be had. */
bool relay_run(relay *own, void (*work)(void *job), void *job);

/* These two are for the job's threads, and return what the callback returns. The first calls it
 * without the GIL. The second handles any signals and then calls it with the GIL, unless something
 * has raised an exception. A callback that raises one returns false. */
bool relay_call(relay *own, bool (*callback)(void *argument), void *argument);
bool relay_call_python(relay *own, bool (*callback)(void *argument), void *argument);

#endif
