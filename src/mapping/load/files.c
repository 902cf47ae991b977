#include "mapping/load/files.h"

#include <stdlib.h>

#include "base/glob.h"
#include "source/arrow/dataset.h"
#include "source/arrow/file_source.h"
#include "source/arrow/stream_source.h"
#include "store/store.h"

/* A dialect reads a pipe for its header, and then gives the source the path of its copy. */
static void name_copy(const gk_mapping *mapping, gk_input *input) {
    for (size_t i = 0; i < GK_LENGTH(gk_input, &mapping->copies); i++) {
        const gk_input *pipe = &GK_ITEMS(gk_input, &mapping->copies)[i];
        struct stat copy;
        if (fstat(pipe->copy.fd, &copy) || !gk_same_file(&copy, &input->file)) continue;
        input->name = pipe->name;
        input->unchecked = pipe->unchecked;
    }
}

static const char *find_command(const gk_mapping *mapping, const char *name) {
    for (size_t i = 0; i < mapping->command_count; i++)
        if (strcmp(mapping->commands[i].name, name) == 0) return mapping->commands[i].value;
    return NULL;
}

static const gk_stream_binding *find_stream(const gk_mapping *mapping, const char *name) {
    for (size_t i = 0; i < mapping->stream_count; i++)
        if (strcmp(mapping->streams[i].name, name) == 0) return &mapping->streams[i];
    return NULL;
}

static const gk_input *find_received(const gk_mapping *mapping, const char *name) {
    for (size_t i = 0; i < GK_LENGTH(gk_input, &mapping->copies); i++) {
        const gk_input *input = &GK_ITEMS(gk_input, &mapping->copies)[i];
        if (input->received && strcmp(input->path, name) == 0) return input;
    }
    return NULL;
}

/* The path must last as long as the load. */
static gk_status add_file(const gk_load *load, gk_load_source *source, const char *path,
                          size_t root, gk_buf *files, gk_error *error) {
    gk_load_file file = {{path, path, find_command(load->mapping, path), .copy = GK_TEMP_FILE_INIT,
                          .stream = find_stream(load->mapping, path)},
                         .source = source};
    const gk_input *received = find_received(load->mapping, path);
    if (received) file.input = *received;
    if (GK_LENGTH(gk_load_file, files) == GK_MAX_FILES)
        return gk_fail(error, GK_INVALID,
                       "there are more than 16 million files, which is the limit");
    gk_status status =
        file.input.command || file.input.stream ? GK_OK : gk_input_init(&file.input, path, error);
    file.input.root = root;
    name_copy(load->mapping, &file.input);
    if (!status) gk_buf_add(files, &file, sizeof file);
    return status ? status : gk_buf_check(files, error);
}

/* Adds what a glob has matched, or a folder. Those of Parquet files are read as a data set. */
static gk_status add_found(gk_load *load, gk_load_source *source, gk_texts paths, size_t root,
                           gk_buf *files, gk_error *error) {
    gk_buf data = {0};
    gk_status status =
        source->plan->query
            ? GK_OK
            : gk_dataset_list(paths.items, paths.count, root,
                              source->plan->format == GK_FORMAT_ARROW, &load->arena, &data, error);
    const gk_dataset_file *found = GK_ITEMS(gk_dataset_file, &data);
    for (size_t i = 0; !status && i < GK_LENGTH(gk_dataset_file, &data); i++)
        status = add_file(load, source, found[i].path, found[i].root, files, error);
    for (size_t i = 0; !status && data.size == 0 && i < paths.count; i++)
        status = add_file(load, source, paths.items[i], root, files, error);
    gk_buf_release(&data);
    return status;
}

/* Returns the length of the folders before a pattern's first wildcard. */
static size_t literal_length(const char *pattern) {
    size_t size = strcspn(pattern, "*?[{\\");
    while (size && pattern[size - 1] != '/')
        size--;
    return size;
}

static gk_status add_pattern(gk_load *load, gk_load_source *source, const char *given,
                             gk_buf *files, gk_error *error) {
    if (find_command(load->mapping, given) || find_stream(load->mapping, given) ||
        find_received(load->mapping, given))
        return add_file(load, source, given, strlen(given), files, error);
    bool relative = !source->plan->bound && given[0] != '/' && strcmp(given, "-") != 0;
    const char *folder = relative ? load->mapping->folder : "";
    const char *path = gk_arena_format(&load->arena, "%s%s", folder, given);
    if (!path) return gk_fail_memory(error, NULL);
    struct stat file;
    if (gk_is_folder(path) && strcmp(path, "-") != 0)
        return add_found(load, source, (gk_texts){&path, 1}, strlen(path), files, error);
    if (!strpbrk(given, "*?[{") || stat(path, &file) == 0)
        return add_file(load, source, path, strlen(path), files, error);
    gk_buf matches = {0};
    gk_status status = gk_glob(folder, given, &load->arena, &matches, error);
    if (!status && matches.size == 0)
        status = gk_fail(error, GK_INVALID, "no file matches %s; correct the pattern", path);
    if (!status)
        status = add_found(
            load, source, (gk_texts){GK_ITEMS(const char *, &matches), GK_LENGTH(char *, &matches)},
            strlen(folder) + literal_length(given), files, error);
    gk_buf_release(&matches);
    return status;
}

/* Globs that overlap would double a source's edges. */
static gk_status check_distinct(const gk_load_file *files, size_t count, gk_error *error) {
    gk_string_set seen;
    gk_string_set_init(&seen, NULL);
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < count; i++) {
        char *real = gk_input_is_pipe(&files[i].input) ? NULL : realpath(files[i].input.path, NULL);
        uint32_t number = gk_string_set_add(&seen, gk_bytes_of(real ? real : files[i].input.path));
        free(real);
        if (number == GK_NO_NAME)
            status = gk_fail_memory(error, NULL);
        else if (number < i)
            status = gk_fail(error, GK_INVALID, "%s is listed twice in one source; list it once",
                             files[i].input.name);
    }
    gk_string_set_release(&seen);
    return status;
}

static gk_status add_source(gk_load *load, gk_load_source *source, gk_buf *files, gk_error *error) {
    const gk_source *plan = source->plan;
    gk_status status = GK_OK;
    source->first_file = GK_LENGTH(gk_load_file, files);
    if (plan->files.size == 0)
        status = gk_fail(error, GK_INVALID,
                         "the source has no file; give it one, or use options.binds %s=PATH",
                         plan->name);
    for (size_t i = 0; !status && i < GK_LENGTH(char *, &plan->files); i++)
        status = add_pattern(load, source, GK_ITEMS(const char *, &plan->files)[i], files, error);
    source->file_count = GK_LENGTH(gk_load_file, files) - source->first_file;
    for (size_t i = source->first_file; !status && i < source->first_file + source->file_count; i++)
        if (!GK_ITEMS(gk_load_file, files)[i].input.stream !=
            !GK_ITEMS(gk_load_file, files)[source->first_file].input.stream)
            status = gk_fail(error, GK_INVALID,
                             "%s is given both files and a stream; give it one kind", plan->name);
    if (!status)
        status = check_distinct(GK_ITEMS(gk_load_file, files) + source->first_file,
                                source->file_count, error);
    if (!status || plan->bound) return status;
    gk_source_locate_error(load->mapping, plan, error);
    return status;
}

/* A base may be replaced even if a source reads it, since all that it holds goes into the new
 * store. */
static bool is_base(const gk_bases *bases, const struct stat *file) {
    for (size_t i = 0; i < bases->count; i++)
        if (gk_same_file(&bases->stores[i]->file, file)) return true;
    return false;
}

static gk_status protect_inputs(const gk_load *load, const char *output, gk_error *error) {
    struct stat file;
    struct stat other;
    const gk_buf *others = &load->mapping->inputs;
    if (!output || stat(output, &file)) return GK_OK;
    bool input = false;
    for (size_t i = 0; i < GK_LENGTH(char *, others); i++)
        input |= stat(GK_ITEMS(char *, others)[i], &other) == 0 && gk_same_file(&file, &other);
    for (size_t i = 0; i < load->file_count; i++)
        input |= gk_same_file(&file, &load->files[i].input.file);
    if (!input) return GK_OK;
    return gk_fail(error, GK_EXISTS,
                   "%s is an input of this build, and is never replaced; write to another file",
                   output);
}

gk_status gk_load_find_files(gk_load *load, const char *path, const gk_build_options *options,
                             gk_error *error) {
    gk_buf files = {0};
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < load->mapping->source_count; i++)
        status = add_source(load, &load->sources[i], &files, error);
    load->files = GK_ITEMS(gk_load_file, &files);
    load->file_count = GK_LENGTH(gk_load_file, &files);
    struct stat output;
    if (!status && !(path && stat(path, &output) == 0 && is_base(&options->bases, &output)))
        status = protect_inputs(load, path, error);
    if (!status) status = protect_inputs(load, options->check.output, error);
    return status ? status : protect_inputs(load, options->rejects, error);
}

/* Sources that name the same pipe share one copy of it. */
static gk_status copy_pipe(gk_load *load, size_t number, gk_error *error) {
    gk_input *input = &load->files[number].input;
    for (size_t i = 0; i < number; i++) {
        const gk_input *earlier = &load->files[i].input;
        if (!gk_input_is_pipe(earlier) || !gk_same_file(&earlier->file, &input->file) ||
            earlier->command != input->command || earlier->stream != input->stream)
            continue;
        input->copy = earlier->copy;
        input->received = earlier->received;
        input->size = earlier->size;
        input->borrowed = true;
        return GK_OK;
    }
    gk_meter *meter = &load->workspace->meter;
    gk_status status =
        meter->phase_count ? GK_OK : gk_meter_start(meter, "receiving input", 0, error);
    return status ? status
                  : (input->stream ? gk_input_receive : gk_input_spool)(
                        input, load->workspace->temp_dir, gk_meter_poll, meter, error);
}

/* The first file with any bytes decides, unless the mapping states a format for its own files. */
static bool is_arrow(const gk_load *load, const gk_load_source *source) {
    const gk_source *plan = source->plan;
    if (plan->query || (gk_yaml_get(plan->node, "format") && !plan->bound))
        return plan->format == GK_FORMAT_ARROW;
    for (size_t i = 0; i < source->file_count; i++) {
        const gk_input *input = &gk_load_source_file(load, source, i)->input;
        if (input->size) return input->stream || gk_input_is_columnar(input);
    }
    return false;
}

static gk_status settle_arrow(gk_load *load, size_t number, gk_error *error) {
    const gk_load_source *source = &load->sources[number];
    gk_input **inputs = gk_arena_take(&load->arena, source->file_count, sizeof *inputs);
    if (!inputs) return gk_fail_memory(error, NULL);
    load->own_mapping.sources[number].format = GK_FORMAT_ARROW;
    for (size_t i = 0; i < source->file_count; i++)
        inputs[i] = &gk_load_source_file(load, source, i)->input;
    return inputs[0]->stream || gk_dataset_set_partitions(inputs, source->file_count, &load->arena)
               ? GK_OK
               : gk_fail_memory(error, NULL);
}

gk_status gk_load_receive_files(gk_load *load, gk_error *error) {
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < load->file_count; i++)
        if (gk_input_is_pipe(&load->files[i].input) && !load->files[i].input.received &&
            !load->files[i].source->plan->query)
            status = copy_pipe(load, i, error);
    for (size_t i = 0; !status && i < load->mapping->source_count; i++)
        if (is_arrow(load, &load->sources[i])) status = settle_arrow(load, i, error);
    return status;
}

void gk_load_release_files(gk_load *load) {
    for (size_t i = 0; i < load->file_count; i++) {
        gk_input *input = &load->files[i].input;
        if (!input->borrowed) gk_received_stream_free(input->received);
        gk_input_release(input);
    }
    gk_free(load->files);
}
