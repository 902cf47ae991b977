/* Arrow streams in and out of the capsules in which Python's libraries pass them:
 * https://arrow.apache.org/docs/format/CDataInterface/PyCapsuleInterface.html */
#ifndef PYTHON_STREAMS_H
#define PYTHON_STREAMS_H

#include "relay.h"

#include "graphkiln/mapping.h"

/* Moves a stream into a new capsule. On failure it releases the stream, and returns NULL. */
PyObject *stream_to_capsule(struct ArrowArrayStream *stream);

/* Returns the stream that a capsule owns, or NULL with an exception raised. */
struct ArrowArrayStream *stream_in_capsule(PyObject *capsule);

/* A user's stream, which a job reads through its relay. */
typedef struct {
    relay *through;
    PyObject *open; /* borrowed; it returns a capsule */
    struct ArrowArrayStream stream;
    void *out; /* the argument and the result of the call that is being relayed */
    int cause;
} relayed_stream;

/* The `open` of a gk_stream_binding whose context is a relayed_stream. */
int relayed_stream_open(void *context, struct ArrowArrayStream *proxy);

#endif
