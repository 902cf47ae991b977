#include "errors.h"

const gk_option_name keywords[] = {
    {"force", "force=True"}, {"dry_run", "dry_run=True"}, {"memory", "memory="},
    {"threads", "threads="}, {"temp_dir", "temp_dir="},   {"max_bad_rows", "max_bad_rows="},
    {"rejects", "rejects="}, {"bases", "base="},          {"binds", "sources="},
    {"streams", "sources="}, {"commands", "commands="},   {"variables", "variables="},
    {"schema", "schema="},   {"seconds", "timeout="},     {"columns", "columns="},
    {"junit", "junit="},
};

const size_t keyword_count = sizeof keywords / sizeof *keywords;

PyObject *make_error(const gk_error *error) {
    char message[2 * sizeof error->message];
    gk_rename_options(error->message, keywords, keyword_count, message, sizeof message);
    PyObject *module = PyImport_ImportModule("graphkiln._errors");
    PyObject *made =
        module ? PyObject_CallMethod(module, "from_library", "iy", error->status, message) : NULL;
    Py_XDECREF(module);
    return made;
}

PyObject *raise_error(const gk_error *error) {
    PyObject *made = PyErr_Occurred() ? NULL : make_error(error);
    if (made) PyErr_SetObject((PyObject *)Py_TYPE(made), made);
    Py_XDECREF(made);
    return NULL;
}
