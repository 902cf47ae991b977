/* Reads a table's stream as lists of Python's values, so that rows can be had without pyarrow.
 * _native.pyi gives the arguments of these calls. */
#ifndef PYTHON_COLUMNS_H
#define PYTHON_COLUMNS_H

#include <Python.h>

PyObject *native_names(PyObject *module, PyObject *stream);
PyObject *native_next_columns(PyObject *module, PyObject *arguments);

#endif
