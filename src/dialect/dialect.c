/* Implements gk_mapping_read and gk_mapping_import: tells which format an import is in, and hands
 * it to that format's dialect, or straight to the plan if it is one of our own mappings. */
#include "base/text.h"
#include "dialect/common/text_file.h"
#include "dialect/graflo/graflo.h"
#include "dialect/graph_loader/graph_loader.h"
#include "dialect/neo4j/neo4j.h"
#include "dialect/translate.h"
#include "mapping/spec/mapping.h"

static bool is_script(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && gk_text_is_word(gk_bytes_of(extension), ".groovy");
}

static gk_status read_yaml(gk_mapping *mapping, gk_bytes text, const gk_mapping_options *options,
                           gk_error *error) {
    const gk_yaml *root;
    if (options->variable_count || options->schema)
        return gk_fail(error, GK_INVALID,
                       "%s is only for a Graph Loader script, whose name ends in .groovy%s",
                       options->schema ? "options.schema" : "options.variables",
                       options->schema ? ", or with --nodes" : "");
    gk_status status = gk_yaml_parse(text, mapping->path, &mapping->arena, &root, error);
    if (status) return status;
    if (gk_graflo_is_manifest(root))
        return gk_translate(mapping, options, gk_graflo_translate, root, error);
    status = gk_mapping_plan(mapping, root, error);
    for (size_t i = 0; !status && i < options->bind_count; i++)
        status = gk_mapping_bind(mapping, options->binds[i].name, options->binds[i].value, error);
    return status;
}

static gk_status read_file(gk_mapping *mapping, const gk_mapping_options *options,
                           gk_error *error) {
    gk_buf text = {0};
    if (options->text) {
        mapping->folder =
            gk_arena_text(&mapping->arena, gk_bytes_of(options->folder ? options->folder : ""));
        gk_buf_add(&text, options->text, strlen(options->text));
    } else {
        gk_buf_add(&mapping->inputs, &mapping->path, sizeof(char *));
    }
    gk_status status = mapping->inputs.failed || text.failed || !mapping->folder
                           ? gk_fail_memory(error, NULL)
                           : GK_OK;
    if (!status && !options->text) status = gk_text_file_read(mapping->path, &text, error);
    gk_bytes bytes = gk_buf_bytes(&text);
    if (!status)
        status = is_script(mapping->path)
                     ? gk_translate(mapping, options, gk_graph_loader_translate, &bytes, error)
                     : read_yaml(mapping, bytes, options, error);
    gk_buf_release(&text);
    return status;
}

/* Gives each command's output and each stream a file name, and adds a bind to that name. No dialect
 * then needs to know about either. */
static gk_status add_binds(gk_mapping *mapping, gk_mapping_options *options, gk_error *error) {
    gk_arena *arena = &mapping->arena;
    gk_setting *binds =
        gk_copy_with_room(arena, options->binds, options->bind_count,
                          options->command_count + options->stream_count, sizeof *binds);
    gk_setting *commands = gk_arena_alloc(arena, options->command_count, sizeof *commands);
    gk_stream_binding *streams = gk_arena_alloc(arena, options->stream_count, sizeof *streams);
    if (arena->failed) return gk_fail_memory(error, NULL);
    for (size_t i = 0; i < options->command_count; i++) {
        const gk_setting *given = &options->commands[i];
        commands[i].name =
            options->command_count > 1
                ? gk_arena_format(arena, "the output of %s's command (%zu)", given->name, i + 1)
                : gk_arena_format(arena, "the output of %s's command", given->name);
        commands[i].value = gk_arena_text(arena, gk_bytes_of(given->value));
        binds[options->bind_count++] = (gk_setting){given->name, commands[i].name};
    }
    for (size_t i = 0; i < options->stream_count; i++) {
        const char *source = options->streams[i].name;
        size_t earlier = 0;
        for (size_t j = 0; j < i; j++)
            earlier += strcmp(options->streams[j].name, source) == 0;
        streams[i] = options->streams[i];
        streams[i].name = earlier ? gk_arena_format(arena, "table %zu of %s", earlier + 1, source)
                                  : gk_arena_format(arena, "the table %s", source);
        binds[options->bind_count++] = (gk_setting){source, streams[i].name};
    }
    options->binds = binds;
    mapping->commands = commands;
    mapping->command_count = options->command_count;
    mapping->streams = streams;
    mapping->stream_count = options->stream_count;
    return arena->failed ? gk_fail_memory(error, NULL) : GK_OK;
}

/* Reads the file at `path`, or the flags if there are any. */
static gk_status read_any(const char *path, const gk_flag_list *flags,
                          const gk_mapping_options *given, gk_mapping **mapping, gk_error *error) {
    gk_mapping_options options = given ? *given : (gk_mapping_options){0};
    *mapping = gk_mapping_new(path);
    if (!*mapping) return gk_fail_memory(error, NULL);
    (*mapping)->bases = options.bases;
    gk_status status = add_binds(*mapping, &options, error);
    if (!status)
        status = flags ? gk_translate(*mapping, &options, gk_neo4j_translate, flags, error)
                       : read_file(*mapping, &options, error);
    if (!status) return GK_OK;
    gk_mapping_free(*mapping);
    *mapping = NULL;
    return status;
}

gk_status gk_mapping_read(const char *path, const gk_mapping_options *options, gk_mapping **mapping,
                          gk_error *error) {
    return read_any(path, NULL, options, mapping, error);
}

gk_status gk_mapping_import(const gk_setting *flags, size_t count,
                            const gk_mapping_options *options, gk_mapping **mapping,
                            gk_error *error) {
    return read_any("the command line", &(gk_flag_list){flags, count}, options, mapping, error);
}
