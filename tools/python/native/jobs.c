/* A job borrows its texts from tuples of bytes, which no other thread can change while it runs. */
#include "jobs.h"

#include <stdlib.h>
#include <sys/resource.h>

#include "arguments.h"
#include "check_request.h"
#include "errors.h"
#include "graphkiln/graphkiln.h"
#include "pace.h"
#include "streams.h"

/* What a build and a suggestion have in common. */
typedef struct {
    relay through;
    gk_build_options options;
    PyObject *progress; /* a callable, or None */
    gk_progress shown;
    int64_t next_turn; /* when progress is next shown, unless the phase changes */
    gk_suggest_input *inputs;
    gk_stream_binding *bindings; /* for those inputs that are streams */
    relayed_stream *streams;
    size_t input_count;
    size_t stream_count;
    gk_status status;
    gk_error error;
} job;

static bool show_progress(void *context) {
    const job *own = context;
    if (own->progress == Py_None) return true;
    PyObject *result = PyObject_CallFunction(own->progress, "sKdd", own->shown.phase,
                                             (unsigned long long)own->shown.rows,
                                             own->shown.fraction, own->shown.seconds);
    Py_XDECREF(result);
    return result != NULL;
}

static bool on_progress(void *context, const gk_progress *now) {
    job *own = context;
    if (now->phase == own->shown.phase && milliseconds() < own->next_turn) return true;
    own->shown = *now;
    bool goes_on = relay_call_python(&own->through, show_progress, own);
    own->next_turn = goes_on ? milliseconds() + PACE_MS : 0;
    return goes_on;
}

static bool take_input(job *own, PyObject *item) {
    gk_suggest_input *input = &own->inputs[own->input_count++];
    PyObject *source;
    int in_memory;
    if (!PyArg_ParseTuple(item, "zOp", &input->name, &source, &in_memory)) return false;
    if (PyBytes_Check(source)) return optional_text(source, &input->path);
    relayed_stream *stream = &own->streams[own->stream_count];
    *stream = (relayed_stream){&own->through, .open = source};
    input->stream = &own->bindings[own->stream_count];
    own->bindings[own->stream_count++] =
        (gk_stream_binding){input->name, relayed_stream_open, stream, in_memory};
    return true;
}

static bool job_init(job *own, PyObject *inputs, PyObject *resources) {
    gk_build_options *options = &own->options;
    Py_ssize_t memory = 0;
    bool done = PyArg_ParseTuple(resources, "InO&O", &options->threads, &memory, optional_text,
                                 &options->temp_dir, &own->progress) &&
                (own->inputs = allocate_for(inputs, sizeof *own->inputs)) &&
                (own->bindings = allocate_for(inputs, sizeof *own->bindings)) &&
                (own->streams = allocate_for(inputs, sizeof *own->streams));
    for (Py_ssize_t i = 0; done && i < PyTuple_Size(inputs); i++)
        done = take_input(own, PyTuple_GetItem(inputs, i));
    options->memory = (size_t)memory;
    options->progress = on_progress;
    options->context = own;
    return done;
}

static void job_release(job *own) {
    PyMem_Free(own->inputs);
    PyMem_Free(own->bindings);
    PyMem_Free(own->streams);
}

typedef struct {
    job common;
    const char *folder;
    char *mapping;
} suggest_job;

static void run_suggest(void *context) {
    suggest_job *own = context;
    job *common = &own->common;
    common->status = gk_suggest_inputs(common->inputs, common->input_count, own->folder,
                                       &common->options, &own->mapping, NULL, &common->error);
}

PyObject *native_suggest(PyObject *Py_UNUSED(module), PyObject *arguments) {
    suggest_job own = {0};
    PyObject *inputs, *resources, *text = NULL;
    if (PyArg_ParseTuple(arguments, "OOO&", &inputs, &resources, optional_text, &own.folder) &&
        job_init(&own.common, inputs, resources) &&
        relay_run(&own.common.through, run_suggest, &own))
        text = own.common.status ? raise_error(&own.common.error) : PyBytes_FromString(own.mapping);
    free(own.mapping);
    job_release(&own.common);
    return text;
}

typedef struct {
    job common;
    const char *mapping_path; /* NULL if there are only bases */
    const char *output;
    gk_mapping_options input;
    gk_setting *binds, *commands, *variables;
    const char **base_paths;
    gk_store **bases;
    check_request rules;
    gk_check *check;
    gk_report *report;
} build_job;

static bool take_settings(PyObject *pairs, gk_setting **settings, size_t *count) {
    gk_setting *taken = *settings = allocate_for(pairs, sizeof *taken);
    for (Py_ssize_t i = 0; taken && i < PyTuple_Size(pairs); i++, ++*count)
        if (!PyArg_ParseTuple(PyTuple_GetItem(pairs, i), "sy", &taken[i].name, &taken[i].value))
            return false;
    return taken != NULL;
}

static bool take_bases(build_job *own, PyObject *paths) {
    return (own->base_paths = take_texts(paths, "y", &own->input.bases.count)) &&
           (own->input.bases.stores = own->bases = allocate_for(paths, sizeof *own->bases));
}

static bool build_init(build_job *own, PyObject *arguments) {
    gk_mapping_options *input = &own->input;
    gk_build_options *options = &own->common.options;
    PyObject *inputs, *resources, *bases, *commands, *variables, *check;
    int force, dry_run;
    unsigned long long max_bad_rows;
    if (!PyArg_ParseTuple(arguments, "OOO&O&O&OOOO&ppKO&O", &inputs, &resources, optional_text,
                          &own->mapping_path, optional_text, &input->text, optional_text,
                          &own->output, &bases, &commands, &variables, optional_text,
                          &input->schema, &force, &dry_run, &max_bad_rows, optional_text,
                          &options->rejects, &check) ||
        (check != Py_None && !check_request_init(&own->rules, check)) ||
        !job_init(&own->common, inputs, resources) || !take_bases(own, bases) ||
        !take_settings(commands, &own->commands, &input->command_count) ||
        !take_settings(variables, &own->variables, &input->variable_count) ||
        !(own->binds = allocate_for(inputs, sizeof *own->binds)))
        return false;
    for (size_t i = 0; i < own->common.input_count; i++) {
        const gk_suggest_input *given = &own->common.inputs[i];
        if (given->path) own->binds[input->bind_count++] = (gk_setting){given->name, given->path};
    }
    input->binds = own->binds;
    input->commands = own->commands;
    input->variables = own->variables;
    input->streams = own->common.bindings;
    input->stream_count = own->common.stream_count;
    input->temp_dir = options->temp_dir;
    options->force = force;
    options->dry_run = dry_run;
    options->max_bad_rows = max_bad_rows;
    return true;
}

static gk_status build_from_mapping(build_job *own, gk_error *error) {
    gk_mapping *mapping;
    gk_status status = gk_mapping_read(own->mapping_path, &own->input, &mapping, error);
    if (!status)
        status = gk_mapping_build(mapping, own->output, &own->common.options, &own->report, error);
    gk_mapping_free(mapping);
    return status;
}

static gk_status merge_bases(build_job *own, gk_error *error) {
    gk_builder *builder;
    own->common.options.bases = own->input.bases;
    gk_status status = gk_builder_open(own->output, &own->common.options, &builder, error);
    if (!status) status = gk_builder_finish(builder, &own->report, error);
    gk_builder_free(builder);
    return status;
}

/* Any base may be the output under another name, so the lock comes before the bases are opened. */
static void run_build(void *context) {
    build_job *own = context;
    gk_build_options *options = &own->common.options;
    gk_error *error = &own->common.error;
    gk_lock *lock = NULL;
    gk_status status = GK_OK;
    if (own->rules.paths)
        status = gk_check_build(own->output, &own->rules.options, options, &own->check, error);
    if (!status && own->input.bases.count && options->force && !options->dry_run)
        status = gk_lock_acquire(own->output, options, &lock, error);
    options->lock = lock;
    for (size_t i = 0; !status && i < own->input.bases.count; i++)
        status = gk_store_open(own->base_paths[i], &own->bases[i], error);
    if (!status)
        status = own->mapping_path ? build_from_mapping(own, error) : merge_bases(own, error);
    for (size_t i = 0; i < own->input.bases.count; i++)
        gk_store_close(own->bases[i]);
    gk_lock_release(lock);
    own->common.status = status;
}

static PyObject *describe_outcome(const build_job *own) {
    const gk_error *failure = own->common.status ? &own->common.error : NULL;
    if (!own->report) return raise_error(&own->common.error);
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    gk_build_outcome outcome = {own->report,
                                failure,
                                failure || own->common.options.dry_run ? NULL : own->output,
                                (uint64_t)usage.ru_maxrss * 1024,
                                keywords,
                                keyword_count,
                                gk_check_report_of(own->check)};
    gk_error error;
    PyObject *json = PyByteArray_FromStringAndSize("", 0);
    if (!json) return NULL;
    if (!gk_build_write_json(&outcome, &(gk_json_output){append_bytes, json}, &error))
        return Py_BuildValue("NN", json, failure ? make_error(failure) : Py_NewRef(Py_None));
    Py_DECREF(json);
    return raise_error(&error);
}

PyObject *native_build(PyObject *Py_UNUSED(module), PyObject *arguments) {
    build_job own = {0};
    bool ran = build_init(&own, arguments) && relay_run(&own.common.through, run_build, &own);
    PyObject *outcome = ran ? describe_outcome(&own) : NULL;
    gk_report_free(own.report);
    gk_check_free(own.check);
    check_request_release(&own.rules);
    PyMem_Free(own.binds);
    PyMem_Free(own.commands);
    PyMem_Free(own.variables);
    PyMem_Free(own.base_paths);
    PyMem_Free(own.bases);
    job_release(&own.common);
    return outcome;
}
