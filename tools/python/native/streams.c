#include "streams.h"

#include <errno.h>

#define CAPSULE "arrow_array_stream"

static void free_capsule(PyObject *capsule) {
    struct ArrowArrayStream *stream = PyCapsule_GetPointer(capsule, CAPSULE);
    if (stream->release) stream->release(stream);
    PyMem_Free(stream);
}

PyObject *stream_to_capsule(struct ArrowArrayStream *stream) {
    struct ArrowArrayStream *moved = PyMem_Malloc(sizeof *moved);
    PyObject *capsule = moved ? PyCapsule_New(moved, CAPSULE, free_capsule) : PyErr_NoMemory();
    if (moved) *moved = *stream;
    if (capsule) return capsule;
    stream->release(stream);
    PyMem_Free(moved);
    return NULL;
}

struct ArrowArrayStream *stream_in_capsule(PyObject *capsule) {
    struct ArrowArrayStream *stream = PyCapsule_GetPointer(capsule, CAPSULE);
    if (!stream || stream->release) return stream;
    PyErr_SetString(PyExc_ValueError, "the Arrow stream has been read already");
    return NULL;
}

/* These run on the relay's thread. The stream is called without the GIL, which its producer may
 * need on other threads. */

static bool open_stream(void *context) {
    relayed_stream *own = context;
    PyObject *capsule = PyObject_CallNoArgs(own->open);
    struct ArrowArrayStream *stream = capsule ? stream_in_capsule(capsule) : NULL;
    if (stream) {
        own->stream = *stream;
        stream->release = NULL;
    }
    Py_XDECREF(capsule);
    return stream != NULL;
}

static bool get_schema(void *context) {
    relayed_stream *own = context;
    return !(own->cause = own->stream.get_schema(&own->stream, own->out));
}

static bool get_next(void *context) {
    relayed_stream *own = context;
    return !(own->cause = own->stream.get_next(&own->stream, own->out));
}

static bool get_last_error(void *context) {
    relayed_stream *own = context;
    *(const char **)own->out = own->stream.get_last_error(&own->stream);
    return true;
}

static bool release(void *context) {
    relayed_stream *own = context;
    own->stream.release(&own->stream);
    return true;
}

/* The rest runs on the job's thread. */

static int forward(struct ArrowArrayStream *proxy, bool (*call)(void *), void *out) {
    relayed_stream *own = proxy->private_data;
    own->out = out;
    return relay_call(own->through, call, own) ? 0 : own->cause;
}

static int forward_get_schema(struct ArrowArrayStream *proxy, struct ArrowSchema *out) {
    return forward(proxy, get_schema, out);
}

static int forward_get_next(struct ArrowArrayStream *proxy, struct ArrowArray *out) {
    return forward(proxy, get_next, out);
}

static const char *forward_get_last_error(struct ArrowArrayStream *proxy) {
    const char *message = NULL;
    forward(proxy, get_last_error, &message);
    return message;
}

static void forward_release(struct ArrowArrayStream *proxy) {
    forward(proxy, release, NULL);
    proxy->release = NULL;
}

int relayed_stream_open(void *context, struct ArrowArrayStream *proxy) {
    relayed_stream *own = context;
    if (!relay_call_python(own->through, open_stream, own)) return ECANCELED;
    *proxy = (struct ArrowArrayStream){forward_get_schema, forward_get_next, forward_get_last_error,
                                       forward_release, own};
    return 0;
}
