/* The options of a check, as both a store and a build take them. */
#ifndef PYTHON_CHECK_REQUEST_H
#define PYTHON_CHECK_REQUEST_H

#include <Python.h>
#include <stdbool.h>

#include "graphkiln/check.h"

/* Zero it to start. */
typedef struct {
    gk_check_options options;
    const char **paths;
    PyObject *parameters; /* owns what the options' parameters point to */
} check_request;

/* Reads the tuple that _native.pyi calls Check, which must outlive the request. Returns false with
 * an exception raised. Release the request in either case. */
bool check_request_init(check_request *request, PyObject *tuple);
void check_request_release(check_request *request);

#endif
