/* Stores and tables, each in a capsule. _native.pyi gives the arguments of these calls. */
#ifndef PYTHON_STORE_H
#define PYTHON_STORE_H

#include <Python.h>

PyObject *native_open(PyObject *module, PyObject *path);
PyObject *native_close(PyObject *module, PyObject *store);
PyObject *native_schema(PyObject *module, PyObject *store);
PyObject *native_prepare(PyObject *module, PyObject *arguments);
PyObject *native_query(PyObject *module, PyObject *arguments);
PyObject *native_check(PyObject *module, PyObject *arguments);
PyObject *native_table(PyObject *module, PyObject *arguments);
PyObject *native_stream(PyObject *module, PyObject *table);

#endif
