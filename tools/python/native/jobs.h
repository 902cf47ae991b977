/* The calls that read sources: build and suggest. _native.pyi gives their arguments. */
#ifndef PYTHON_JOBS_H
#define PYTHON_JOBS_H

#include <Python.h>

PyObject *native_build(PyObject *module, PyObject *arguments);
PyObject *native_suggest(PyObject *module, PyObject *arguments);

#endif
