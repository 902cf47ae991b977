/* Turns Python's values into a query's parameters. */
#ifndef PYTHON_PARAMETERS_H
#define PYTHON_PARAMETERS_H

#include <Python.h>

#include "graphkiln/query.h"

/* Sets the options' parameters from a dict. A value of any but the built-in types is first given to
 * `encode`, which _values.py describes. Returns an object that owns all that the parameters point
 * to, or NULL with an exception raised. */
PyObject *take_parameters(PyObject *dict, PyObject *encode, gk_query_options *options);

#endif
