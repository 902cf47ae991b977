#include "parameters.h"

typedef struct {
    PyObject *kept; /* a list of the objects that values point into */
    PyObject *encode;
} converter;

/* Takes over a new reference, and returns a borrowed one. It passes NULL on. */
static PyObject *keep(converter *own, PyObject *object) {
    bool kept = object && !PyList_Append(own->kept, object);
    Py_XDECREF(object);
    return kept ? object : NULL;
}

/* A bytearray's bytes are aligned for any type. */
static void *allocate(converter *own, Py_ssize_t count, size_t size) {
    PyObject *room = keep(own, PyByteArray_FromStringAndSize(NULL, (count + 1) * (Py_ssize_t)size));
    return room ? PyByteArray_AsString(room) : NULL;
}

static bool convert(converter *own, PyObject *object, gk_value *value);

/* The items are copied first, because another thread may change a list or a dict. */
static bool convert_items(converter *own, PyObject *object, gk_type type, gk_value *value) {
    PyObject *copy = keep(own, type == GK_MAP ? PyDict_Items(object) : PySequence_List(object));
    Py_ssize_t count = copy ? PyList_Size(copy) : 0;
    gk_value *items =
        copy ? allocate(own, type == GK_MAP ? 2 * count : count, sizeof *items) : NULL;
    bool done = items != NULL;
    *value = (gk_value){type, .as.list = {items, (size_t)count, GK_NULL}};
    for (Py_ssize_t i = 0; done && i < count; i++) {
        PyObject *item = PyList_GetItem(copy, i);
        done = type == GK_MAP ? convert(own, PyTuple_GetItem(item, 0), &items[2 * i]) &&
                                    convert(own, PyTuple_GetItem(item, 1), &items[2 * i + 1])
                              : convert(own, item, &items[i]);
    }
    return done;
}

static bool convert_fields(converter *own, gk_type type, PyObject *fields, gk_value *value) {
    gk_datetime *time = &value->as.datetime;
    gk_duration *span = &value->as.duration;
    gk_point *point = &value->as.point;
    *value = (gk_value){.type = type};
    switch (type) {
    case GK_NULL: return convert(own, fields, value);
    case GK_DATE: return PyArg_Parse(fields, "l", &value->as.days);
    case GK_DURATION:
        return PyArg_ParseTuple(fields, "llli", &span->months, &span->days, &span->seconds,
                                &span->nanos);
    case GK_POINT:
        return PyArg_ParseTuple(fields, "iddd", &point->srid, &point->x, &point->y, &point->z);
    default:
        return PyArg_ParseTuple(fields, "liiz", &time->seconds, &time->nanos, &time->offset,
                                &time->zone);
    }
}

static bool convert_encoded(converter *own, PyObject *object, gk_value *value) {
    PyObject *encoded = keep(own, PyObject_CallFunctionObjArgs(own->encode, object, NULL));
    PyObject *fields;
    int type;
    return encoded && PyArg_ParseTuple(encoded, "iO", &type, &fields) &&
           convert_fields(own, (gk_type)type, fields, value);
}

/* Returns false for an object that is no such value, and for an int beyond 64 bits. */
static bool convert_scalar(PyObject *object, gk_value *value) {
    int overflow = 0;
    if (object == Py_None)
        *value = (gk_value){.type = GK_NULL};
    else if (PyBool_Check(object))
        *value = gk_bool(object == Py_True);
    else if (PyLong_Check(object))
        *value = gk_int(PyLong_AsLongLongAndOverflow(object, &overflow));
    else if (PyFloat_Check(object))
        *value = gk_float(PyFloat_AsDouble(object));
    else
        return false;
    return !overflow;
}

static bool convert(converter *own, PyObject *object, gk_value *value) {
    if (convert_scalar(object, value)) return true;
    if (PyUnicode_Check(object)) {
        Py_ssize_t size = 0;
        const char *text = PyUnicode_AsUTF8AndSize(object, &size);
        *value = (gk_value){GK_STRING, .as.string = {text, (size_t)size}};
        return text != NULL;
    }
    if (Py_EnterRecursiveCall(" in a parameter")) return false;
    bool done = PyDict_CheckExact(object) ? convert_items(own, object, GK_MAP, value)
                : PyList_CheckExact(object) || PyTuple_CheckExact(object)
                    ? convert_items(own, object, GK_LIST, value)
                    : convert_encoded(own, object, value);
    Py_LeaveRecursiveCall();
    return done;
}

PyObject *take_parameters(PyObject *dict, PyObject *encode, gk_query_options *options) {
    converter own = {PyList_New(0), encode};
    PyObject *pairs = own.kept ? keep(&own, PyDict_Items(dict)) : NULL;
    Py_ssize_t count = pairs ? PyList_Size(pairs) : 0;
    gk_property *parameters = pairs ? allocate(&own, count, sizeof *parameters) : NULL;
    bool done = parameters != NULL;
    for (Py_ssize_t i = 0; done && i < count; i++) {
        PyObject *value;
        done = PyArg_ParseTuple(PyList_GetItem(pairs, i), "sO;a parameter's name must be a str",
                                &parameters[i].name, &value) &&
               convert(&own, value, &parameters[i].value);
    }
    options->parameters = parameters;
    options->parameter_count = (size_t)count;
    if (!done) Py_CLEAR(own.kept);
    return own.kept;
}
