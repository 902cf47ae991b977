#include "arguments.h"

#include <errno.h>
#include <string.h>

void *allocate_for(PyObject *tuple, size_t size) {
    Py_ssize_t count = PyTuple_Size(tuple);
    if (count < 0) return NULL;
    void *items = PyMem_Calloc((size_t)count, size);
    return items ? items : PyErr_NoMemory();
}

int optional_text(PyObject *object, void *text) {
    *(char **)text = NULL;
    return object == Py_None || PyArg_Parse(object, "y", text);
}

const char **take_texts(PyObject *tuple, const char *format, size_t *count) {
    const char **texts = allocate_for(tuple, sizeof *texts);
    for (Py_ssize_t i = 0; texts && i < PyTuple_Size(tuple); i++) {
        if (PyArg_Parse(PyTuple_GetItem(tuple, i), format, &texts[i])) continue;
        PyMem_Free(texts);
        return NULL;
    }
    if (texts) *count = (size_t)PyTuple_Size(tuple);
    return texts;
}

int append_bytes(void *bytes, const void *data, size_t size) {
    Py_ssize_t used = PyByteArray_Size(bytes);
    if (PyByteArray_Resize(bytes, used + (Py_ssize_t)size)) return ENOMEM;
    memcpy(PyByteArray_AsString(bytes) + used, data, size);
    return 0;
}
