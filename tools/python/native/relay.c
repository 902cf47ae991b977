#include "relay.h"

#include <errno.h>

/* A signal's arrival interrupts the wait. */
static void wait_for(sem_t *semaphore) {
    while (sem_wait(semaphore))
        continue;
}

static bool ask(relay *own, bool (*callback)(void *), void *argument, bool needs_gil) {
    pthread_mutex_lock(&own->turn);
    own->callback = callback;
    own->argument = argument;
    own->needs_gil = needs_gil;
    sem_post(&own->asked);
    wait_for(&own->answered);
    bool succeeded = own->succeeded;
    pthread_mutex_unlock(&own->turn);
    return succeeded;
}

bool relay_call(relay *own, bool (*callback)(void *argument), void *argument) {
    return ask(own, callback, argument, false);
}

bool relay_call_python(relay *own, bool (*callback)(void *argument), void *argument) {
    return ask(own, callback, argument, true);
}

static void *run_job(void *context) {
    relay *own = context;
    own->work(own->job);
    own->callback = NULL;
    sem_post(&own->asked);
    return NULL;
}

/* An exception is put aside, because releasing a stream may run more Python code. */
static bool answer_with_gil(relay *own, PyThreadState *thread) {
    if (own->raised[0]) return false;
    PyEval_RestoreThread(thread);
    bool succeeded = !PyErr_CheckSignals() && own->callback(own->argument);
    PyErr_Fetch(&own->raised[0], &own->raised[1], &own->raised[2]);
    PyEval_SaveThread();
    return succeeded;
}

static void serve(relay *own, PyThreadState *thread) {
    for (wait_for(&own->asked); own->callback; wait_for(&own->asked)) {
        own->succeeded =
            own->needs_gil ? answer_with_gil(own, thread) : own->callback(own->argument);
        sem_post(&own->answered);
    }
}

bool relay_run(relay *own, void (*work)(void *job), void *job) {
    pthread_t worker;
    *own = (relay){work, job, .turn = PTHREAD_MUTEX_INITIALIZER};
    sem_init(&own->asked, 0, 0);
    sem_init(&own->answered, 0, 0);
    int cause = pthread_create(&worker, NULL, run_job, own);
    if (cause) {
        errno = cause;
        PyErr_SetFromErrno(PyExc_OSError);
    } else {
        PyThreadState *thread = PyEval_SaveThread();
        serve(own, thread);
        pthread_join(worker, NULL);
        PyEval_RestoreThread(thread);
        PyErr_Restore(own->raised[0], own->raised[1], own->raised[2]);
    }
    sem_destroy(&own->asked);
    sem_destroy(&own->answered);
    return !PyErr_Occurred();
}
