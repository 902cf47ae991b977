/* The extension graphkiln._native. It is on Python's limited API, so one build serves every release
 * from 3.11 on, and on the library's public one. */
#include "columns.h"
#include "graphkiln/api.h"
#include "jobs.h"
#include "store.h"

static PyObject *native_version(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    return PyUnicode_FromString(gk_version());
}

static PyMethodDef functions[] = {{"version", native_version, METH_NOARGS, NULL},
                                  {"build", native_build, METH_VARARGS, NULL},
                                  {"suggest", native_suggest, METH_VARARGS, NULL},
                                  {"open", native_open, METH_O, NULL},
                                  {"close", native_close, METH_O, NULL},
                                  {"schema", native_schema, METH_O, NULL},
                                  {"prepare", native_prepare, METH_VARARGS, NULL},
                                  {"query", native_query, METH_VARARGS, NULL},
                                  {"check", native_check, METH_VARARGS, NULL},
                                  {"table", native_table, METH_VARARGS, NULL},
                                  {"stream", native_stream, METH_O, NULL},
                                  {"names", native_names, METH_O, NULL},
                                  {"next_columns", native_next_columns, METH_VARARGS, NULL},
                                  {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "graphkiln._native",
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void) {
    return PyModuleDef_Init(&definition);
}
