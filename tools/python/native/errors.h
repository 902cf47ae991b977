/* Turns the library's errors into Python's. */
#ifndef PYTHON_ERRORS_H
#define PYTHON_ERRORS_H

#include <Python.h>

#include "graphkiln/error.h"

/* The keywords that stand for the library's options in messages. */
extern const gk_option_name keywords[];
extern const size_t keyword_count;

/* Returns a new graphkiln.Error, or NULL with another exception raised. */
PyObject *make_error(const gk_error *error);

/* Raises a graphkiln.Error and returns NULL. If a callback has raised something, that stands. */
PyObject *raise_error(const gk_error *error);

#endif
