/* Small conversions between the arguments and results of Python and those of the library. */
#ifndef PYTHON_ARGUMENTS_H
#define PYTHON_ARGUMENTS_H

#include <Python.h>

/* Returns zeroed room for a tuple's items, or NULL with an exception raised. */
void *allocate_for(PyObject *tuple, size_t size);

/* Converts bytes to a text, and None to NULL. */
int optional_text(PyObject *object, void *text);

/* Returns an array, for PyMem_Free, of the texts that it borrows from a tuple, or NULL with an
 * exception raised. `format` is "y" for bytes, or "s" for str. */
const char **take_texts(PyObject *tuple, const char *format, size_t *count);

/* Serves as the `write` of a gk_json_output whose context is a bytearray. */
int append_bytes(void *bytes, const void *data, size_t size);

#endif
