/* This knows only how the library's tables lay their values out. It gives a date or a time as a
 * count and a struct as a tuple, and `decode` in _values.py says what those stand for. */
#include "columns.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "errors.h"
#include "streams.h"

/* Some consecutive values of an array. */
typedef struct {
    const struct ArrowSchema *type;
    const struct ArrowArray *array;
    int64_t start; /* in the buffers, so with the array's offset */
    int64_t count;
} slice;

static slice child_slice(slice parent, int64_t child, int64_t start, int64_t count) {
    const struct ArrowArray *array = parent.array->children[child];
    return (slice){parent.type->children[child], array, array->offset + start, count};
}

static bool bit(const uint8_t *bits, int64_t index) {
    return bits[index / 8] >> index % 8 & 1;
}

static PyObject *read_values(slice values, PyObject *decode);

/* Returns a list with a list of values for each field of a struct. */
static PyObject *read_fields(slice rows, PyObject *decode) {
    PyObject *fields = PyList_New(rows.type->n_children);
    for (int64_t i = 0; fields && i < rows.type->n_children; i++) {
        PyObject *field = read_values(child_slice(rows, i, rows.start, rows.count), decode);
        if (!field || PyList_SetItem(fields, i, field)) Py_CLEAR(fields);
    }
    return fields;
}

/* Returns a struct's fields, or the items of all the lists, or else None. */
static PyObject *read_children(slice values, PyObject *decode) {
    if (values.type->format[0] != '+' || !values.count) return Py_NewRef(Py_None);
    if (values.type->format[1] == 's') return read_fields(values, decode);
    const int64_t *ends = (const int64_t *)values.array->buffers[1] + values.start;
    return read_values(child_slice(values, 0, ends[0], ends[values.count] - ends[0]), decode);
}

static PyObject *read_nested(slice values, int64_t row, PyObject *children) {
    if (values.type->format[1] == 'L') {
        const int64_t *ends = (const int64_t *)values.array->buffers[1] + values.start;
        return PyList_GetSlice(children, ends[row] - ends[0], ends[row + 1] - ends[0]);
    }
    PyObject *fields = PyTuple_New(values.type->n_children);
    for (int64_t i = 0; fields && i < values.type->n_children; i++)
        PyTuple_SetItem(fields, i, Py_NewRef(PyList_GetItem(PyList_GetItem(children, i), row)));
    return fields;
}

static PyObject *read_value(slice values, int64_t row, PyObject *children) {
    const char *format = values.type->format;
    const void *const *buffers = values.array->buffers;
    int64_t at = values.start + row;
    if (*format == 'n' || (buffers[0] && !bit(buffers[0], at))) return Py_NewRef(Py_None);
    if (*format == '+' && strchr("sL", format[1])) return read_nested(values, row, children);
    const int64_t *words = buffers[1];
    switch (*format == 't' ? format[1] == 'd' ? 'i' : 'l' : *format) {
    case 'b': return PyBool_FromLong(bit(buffers[1], at));
    case 'i': return PyLong_FromLong(((const int32_t *)buffers[1])[at]);
    case 'l': return PyLong_FromLong(words[at]);
    case 'g': return PyFloat_FromDouble(((const double *)buffers[1])[at]);
    case 'U':
        return PyUnicode_DecodeUTF8((const char *)buffers[2] + words[at], words[at + 1] - words[at],
                                    NULL);
    default: return PyErr_Format(PyExc_SystemError, "a table has the Arrow type %s", format);
    }
}

static PyObject *list_names(const struct ArrowSchema *type) {
    PyObject *names = PyList_New(type->n_children);
    for (int64_t i = 0; names && i < type->n_children; i++) {
        PyObject *name = PyUnicode_FromString(type->children[i]->name);
        if (!name || PyList_SetItem(names, i, name)) Py_CLEAR(names);
    }
    return names;
}

/* Metadata is a count of pairs, and then each key and value behind its size. */
static const char *take_metadata(const char **at, int32_t *size) {
    memcpy(size, *at, sizeof *size);
    *at += sizeof *size + (size_t)*size;
    return *at - *size;
}

/* Returns the name of the type's extension, which is not NUL-terminated, or NULL. */
static const char *find_extension(const struct ArrowSchema *type, int32_t *size) {
    static const char wanted[] = "ARROW:extension:name";
    int32_t pairs, key_size;
    if (!type->metadata) return NULL;
    memcpy(&pairs, type->metadata, sizeof pairs);
    for (const char *at = type->metadata + sizeof pairs; pairs--;) {
        const char *key = take_metadata(&at, &key_size);
        const char *value = take_metadata(&at, size);
        if (key_size == sizeof wanted - 1 && !memcmp(key, wanted, sizeof wanted - 1)) return value;
    }
    return NULL;
}

static PyObject *read_values(slice values, PyObject *decode) {
    PyObject *children = read_children(values, decode);
    PyObject *list = children ? PyList_New(values.count) : NULL;
    for (int64_t row = 0; list && row < values.count; row++) {
        PyObject *value = read_value(values, row, children);
        if (!value || PyList_SetItem(list, row, value)) Py_CLEAR(list);
    }
    Py_XDECREF(children);
    int32_t size = 0;
    const char *format = values.type->format;
    const char *extension = find_extension(values.type, &size);
    if (!list || !(extension || *format == 't' || strcmp(format, "+s") == 0)) return list;
    return PyObject_CallFunction(decode, "Nsz#N", list, format, extension, (Py_ssize_t)size,
                                 list_names(values.type));
}

static PyObject *raise_stream_error(struct ArrowArrayStream *stream, int cause) {
    gk_error error = {.status = cause == ENOMEM ? GK_NO_MEMORY : GK_DAMAGED};
    const char *message = stream->get_last_error(stream);
    snprintf(error.message, sizeof error.message, "%s", message ? message : strerror(cause));
    return raise_error(&error);
}

PyObject *native_names(PyObject *Py_UNUSED(module), PyObject *stream) {
    struct ArrowSchema type;
    struct ArrowArrayStream *own = stream_in_capsule(stream);
    if (!own) return NULL;
    int cause = own->get_schema(own, &type);
    if (cause) return raise_stream_error(own, cause);
    PyObject *names = list_names(&type);
    type.release(&type);
    return names;
}

static PyObject *read_batch(struct ArrowArrayStream *stream, const struct ArrowArray *batch,
                            PyObject *decode) {
    struct ArrowSchema type;
    int cause = stream->get_schema(stream, &type);
    if (cause) return raise_stream_error(stream, cause);
    PyObject *columns = read_fields((slice){&type, batch, batch->offset, batch->length}, decode);
    type.release(&type);
    return columns;
}

PyObject *native_next_columns(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule, *decode;
    struct ArrowArray batch;
    if (!PyArg_ParseTuple(arguments, "OO", &capsule, &decode)) return NULL;
    struct ArrowArrayStream *stream = stream_in_capsule(capsule);
    if (!stream) return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    int cause = stream->get_next(stream, &batch);
    PyEval_RestoreThread(thread);
    if (cause) return raise_stream_error(stream, cause);
    if (!batch.release) return Py_NewRef(Py_None);
    PyObject *columns = read_batch(stream, &batch, decode);
    batch.release(&batch);
    return columns;
}
