#include "check_request.h"

#include "arguments.h"
#include "errors.h"
#include "parameters.h"

bool check_request_init(check_request *request, PyObject *tuple) {
    gk_check_options *options = &request->options;
    PyObject *paths, *parameters, *encode;
    Py_ssize_t memory;
    unsigned long long limit;
    if (!PyArg_ParseTuple(tuple, "OO!OdnKO&", &paths, &PyDict_Type, &parameters, &encode,
                          &options->query.seconds, &memory, &limit, optional_text, &options->junit))
        return false;
    options->query.memory = (size_t)memory;
    options->limit = limit;
    options->counts_only = limit == 0;
    options->option_names = keywords;
    options->option_name_count = keyword_count;
    options->paths = request->paths = take_texts(paths, "y", &options->path_count);
    if (request->paths) request->parameters = take_parameters(parameters, encode, &options->query);
    return request->parameters != NULL;
}

void check_request_release(check_request *request) {
    PyMem_Free(request->paths);
    Py_XDECREF(request->parameters);
}
