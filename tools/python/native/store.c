/* The GIL guards a shared_store, and is released while the library works. Each call counts as a
 * user for that time. Closing only turns new users away, and the last to leave closes the file. */
#include "store.h"

#include "arguments.h"
#include "check_request.h"
#include "errors.h"
#include "graphkiln/graphkiln.h"
#include "pace.h"
#include "parameters.h"
#include "streams.h"

#define STORE_CAPSULE "graphkiln.store"
#define PREPARED_CAPSULE "graphkiln.prepared"
#define TABLE_CAPSULE "graphkiln.table"

enum { MAX_IDLE_READERS = 64 };

typedef struct {
    gk_store *store;
    bool closed;
    size_t users;
    gk_reader *idle[MAX_IDLE_READERS]; /* They are kept for their caches. */
    size_t idle_count;
} shared_store;

static void close_if_unused(shared_store *own) {
    if (!own->closed || own->users) return;
    while (own->idle_count)
        gk_reader_close(own->idle[--own->idle_count]);
    gk_store_close(own->store);
    own->store = NULL;
}

/* Returns NULL with an exception raised if the store is closed. */
static shared_store *enter(PyObject *capsule) {
    shared_store *own = PyCapsule_GetPointer(capsule, STORE_CAPSULE);
    if (own && own->closed) {
        raise_error(&(gk_error){GK_INVALID, .message = "the store is closed"});
        return NULL;
    }
    if (own) own->users++;
    return own;
}

static void leave(shared_store *own) {
    own->users--;
    close_if_unused(own);
}

static void free_store(PyObject *capsule) {
    shared_store *own = PyCapsule_GetPointer(capsule, STORE_CAPSULE);
    own->closed = true;
    close_if_unused(own);
    PyMem_Free(own);
}

PyObject *native_open(PyObject *Py_UNUSED(module), PyObject *path) {
    const char *text;
    gk_error error;
    if (!PyArg_Parse(path, "y", &text)) return NULL;
    shared_store *own = PyMem_Calloc(1, sizeof *own);
    PyObject *capsule = own ? PyCapsule_New(own, STORE_CAPSULE, free_store) : PyErr_NoMemory();
    if (!capsule) {
        PyMem_Free(own);
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    gk_status status = gk_store_open(text, &own->store, &error);
    PyEval_RestoreThread(thread);
    if (!status) return capsule;
    Py_DECREF(capsule);
    return raise_error(&error);
}

PyObject *native_close(PyObject *Py_UNUSED(module), PyObject *store) {
    shared_store *own = PyCapsule_GetPointer(store, STORE_CAPSULE);
    if (!own) return NULL;
    own->closed = true;
    close_if_unused(own);
    return Py_NewRef(Py_None);
}

PyObject *native_schema(PyObject *Py_UNUSED(module), PyObject *store) {
    shared_store *own = enter(store);
    if (!own) return NULL;
    PyObject *json = PyUnicode_FromString(gk_store_schema(own->store)->json);
    leave(own);
    return json;
}

static void free_table(PyObject *capsule) {
    gk_arrow_table_close(PyCapsule_GetPointer(capsule, TABLE_CAPSULE));
}

static PyObject *table_to_capsule(gk_arrow_table *table) {
    PyObject *capsule = PyCapsule_New(table, TABLE_CAPSULE, free_table);
    if (!capsule) gk_arrow_table_close(table);
    return capsule;
}

/* The state of a thread that runs a query without the GIL. */
typedef struct {
    PyThreadState *thread;
    int64_t next_check;
} signal_watch;

static bool check_signals(void *context) {
    signal_watch *watch = context;
    if (milliseconds() < watch->next_check) return true;
    PyEval_RestoreThread(watch->thread);
    bool raised = PyErr_Occurred() || PyErr_CheckSignals();
    PyEval_SaveThread();
    if (!raised) watch->next_check = milliseconds() + PACE_MS;
    return !raised;
}

static PyObject *list_notes(const gk_query *query) {
    size_t count;
    const char *const *notes = gk_query_notes(query, &count);
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *note = PyUnicode_FromString(notes[i]);
        if (!note || PyList_SetItem(list, (Py_ssize_t)i, note)) Py_CLEAR(list);
    }
    return list;
}

static gk_reader *borrow_reader(shared_store *own) {
    return own->idle_count ? own->idle[--own->idle_count] : NULL;
}

static void return_reader(shared_store *own, gk_reader *reader) {
    if (reader && own->idle_count < MAX_IDLE_READERS)
        own->idle[own->idle_count++] = reader;
    else
        gk_reader_close(reader);
}

/* Runs a prepared query or, if that is NULL, a text. */
static PyObject *run_query(shared_store *own, gk_prepared *prepared, const char *text, size_t size,
                           gk_query_options options) {
    gk_reader *reader = borrow_reader(own);
    gk_query *query = NULL;
    gk_arrow_table *table = NULL;
    gk_error error;
    signal_watch watch = {PyEval_SaveThread(), milliseconds() + PACE_MS};
    options.keep_going = check_signals;
    options.context = &watch;
    gk_status status = reader ? GK_OK : gk_reader_open(own->store, &reader, &error);
    if (!status)
        status = prepared ? gk_query_run(reader, prepared, &options, &query, &error)
                          : gk_query_open(reader, text, size, &options, &query, &error);
    if (!status) status = gk_arrow_table_from_query(query, NULL, &table, &error);
    PyEval_RestoreThread(watch.thread);
    if (status == GK_DONE) error = (gk_error){GK_INVALID, .message = "the query is empty"};
    PyObject *result = status ? raise_error(&error)
                              : Py_BuildValue("NN", table_to_capsule(table), list_notes(query));
    gk_query_close(query);
    return_reader(own, reader);
    return result;
}

PyObject *native_query(PyObject *Py_UNUSED(module), PyObject *arguments) {
    gk_query_options options = {0};
    PyObject *store, *query, *parameters, *encode;
    const char *text = NULL;
    Py_ssize_t size = 0, memory;
    if (!PyArg_ParseTuple(arguments, "OOO!OdnI;a query's timeout and threads must be numbers",
                          &store, &query, &PyDict_Type, &parameters, &encode, &options.seconds,
                          &memory, &options.threads))
        return NULL;
    gk_prepared *prepared = PyCapsule_IsValid(query, PREPARED_CAPSULE)
                                ? PyCapsule_GetPointer(query, PREPARED_CAPSULE)
                                : NULL;
    if (!prepared && !PyArg_Parse(query, "s#;a query must be a str", &text, &size)) return NULL;
    options.memory = (size_t)memory;
    PyObject *kept = take_parameters(parameters, encode, &options);
    shared_store *own = kept ? enter(store) : NULL;
    PyObject *result = own ? run_query(own, prepared, text, (size_t)size, options) : NULL;
    if (own) leave(own);
    Py_XDECREF(kept);
    return result;
}

static void free_prepared(PyObject *capsule) {
    gk_prepared_close(PyCapsule_GetPointer(capsule, PREPARED_CAPSULE));
}

PyObject *native_prepare(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *store;
    const char *text;
    Py_ssize_t size;
    gk_prepared *prepared;
    gk_error error;
    if (!PyArg_ParseTuple(arguments, "Os#;a query must be a str", &store, &text, &size))
        return NULL;
    shared_store *own = enter(store);
    if (!own) return NULL;
    gk_reader *reader = borrow_reader(own);
    signal_watch watch = {PyEval_SaveThread(), milliseconds() + PACE_MS};
    gk_query_options options = {.keep_going = check_signals, .context = &watch};
    gk_status status = reader ? GK_OK : gk_reader_open(own->store, &reader, &error);
    if (!status) status = gk_query_prepare(reader, text, (size_t)size, &options, &prepared, &error);
    PyEval_RestoreThread(watch.thread);
    return_reader(own, reader);
    leave(own);
    if (status) return raise_error(&error);
    PyObject *capsule = PyCapsule_New(prepared, PREPARED_CAPSULE, free_prepared);
    if (!capsule) gk_prepared_close(prepared);
    return capsule;
}

static PyObject *run_check(gk_store *store, gk_check_options options) {
    gk_check *check;
    gk_error error;
    signal_watch watch = {PyEval_SaveThread(), milliseconds() + PACE_MS};
    options.query.keep_going = check_signals;
    options.query.context = &watch;
    gk_status status = gk_check_store(store, &options, &check, &error);
    PyEval_RestoreThread(watch.thread);
    PyObject *json = status ? NULL : PyByteArray_FromStringAndSize("", 0);
    if (json)
        status = gk_check_write_json(gk_check_report_of(check),
                                     &(gk_json_output){append_bytes, json}, &error);
    gk_check_free(check);
    if (!status) return json;
    Py_XDECREF(json);
    return raise_error(&error);
}

PyObject *native_check(PyObject *Py_UNUSED(module), PyObject *arguments) {
    check_request request = {0};
    PyObject *store, *tuple;
    bool parsed =
        PyArg_ParseTuple(arguments, "OO", &store, &tuple) && check_request_init(&request, tuple);
    shared_store *own = parsed ? enter(store) : NULL;
    PyObject *json = own ? run_check(own->store, request.options) : NULL;
    if (own) leave(own);
    check_request_release(&request);
    return json;
}

static PyObject *open_table(PyObject *store, bool of_edges, const char *name,
                            const gk_arrow_table_options *options) {
    gk_arrow_table *table;
    gk_error error;
    shared_store *own = enter(store);
    if (!own) return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    gk_status status = (of_edges ? gk_arrow_table_open_edges : gk_arrow_table_open_vertices)(
        own->store, name, options, &table, &error);
    PyEval_RestoreThread(thread);
    leave(own);
    return status ? raise_error(&error) : table_to_capsule(table);
}

PyObject *native_table(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *store, *columns;
    const char *name;
    int of_edges;
    if (!PyArg_ParseTuple(arguments, "OpsO", &store, &of_edges, &name, &columns)) return NULL;
    if (columns == Py_None) return open_table(store, of_edges, name, NULL);
    gk_arrow_table_options options = {0};
    const char **names = take_texts(columns, "s", &options.column_count);
    options.columns = names;
    PyObject *table = names ? open_table(store, of_edges, name, &options) : NULL;
    PyMem_Free(names);
    return table;
}

PyObject *native_stream(PyObject *Py_UNUSED(module), PyObject *table) {
    struct ArrowArrayStream stream;
    gk_error error;
    gk_arrow_table *own = PyCapsule_GetPointer(table, TABLE_CAPSULE);
    if (!own) return NULL;
    return gk_arrow_table_stream(own, 0, 1, &stream, &error) ? raise_error(&error)
                                                             : stream_to_capsule(&stream);
}
