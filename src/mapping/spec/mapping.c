#include "mapping/spec/mapping.h"

#include "base/text.h"
#include "mapping/spec/inherit.h"
#include "mapping/spec/parser.h"
#include "mapping/spec/validate.h"

/* Returns the folder of a mapping's file with its slash, or "" if the mapping comes through a
 * pipe. */
static const char *folder_of(gk_arena *arena, const char *path) {
    struct stat file;
    const char *slash = strrchr(path, '/');
    if (!slash || strncmp(path, "/dev/fd/", 8) == 0 || strcmp(path, "/dev/stdin") == 0 ||
        stat(path, &file) || !S_ISREG(file.st_mode))
        return "";
    return gk_arena_text(arena, (gk_bytes){(const uint8_t *)path, (size_t)(slash + 1 - path)});
}

const char *gk_mapping_relative_path(const char *folder, const char *path) {
    size_t size = folder ? strlen(folder) : 0;
    if (!size || strncmp(path, folder, size) != 0 || path[size] != '/') return path;
    const char *inner = path + size + strspn(path + size, "/");
    return strcmp(inner, "-") == 0 ? path : inner; /* That would be stdin. */
}

gk_mapping *gk_mapping_new(const char *path) {
    gk_mapping *mapping = gk_alloc(NULL, 1, sizeof *mapping);
    if (!mapping) return NULL;
    mapping->compiler.arena = &mapping->arena;
    mapping->path = gk_arena_text(&mapping->arena, gk_bytes_of(path));
    mapping->folder = folder_of(&mapping->arena, path);
    if (!mapping->arena.failed) return mapping;
    gk_mapping_free(mapping);
    return NULL;
}

gk_status gk_mapping_plan(gk_mapping *mapping, const gk_yaml *root, gk_error *error) {
    gk_decoder dec = {mapping->path, &mapping->arena, GK_OK, error};
    gk_plan_read(&dec, root, mapping);
    gk_plan_inherit(&dec, mapping);
    return dec.status ? dec.status : gk_plan_validate(mapping, error);
}

gk_status gk_mapping_parse(gk_bytes text, const char *path, gk_mapping **parsed, gk_error *error) {
    const gk_yaml *root;
    *parsed = gk_mapping_new(path);
    if (!*parsed) return gk_fail_memory(error, NULL);
    gk_status status = gk_yaml_parse(text, path, &(*parsed)->arena, &root, error);
    if (!status) status = gk_mapping_plan(*parsed, root, error);
    if (!status) return GK_OK;
    gk_mapping_free(*parsed);
    *parsed = NULL;
    return status;
}

gk_status gk_mapping_bind(gk_mapping *mapping, const char *name, const char *path,
                          gk_error *error) {
    const char *copy = gk_arena_text(&mapping->arena, gk_bytes_of(path));
    gk_nearest nearest = {.wanted = name};
    bool found = false;
    for (gk_source *source = mapping->sources; source < mapping->sources + mapping->source_count;
         source++) {
        gk_nearest_offer(&nearest, source->name);
        if (strcmp(source->name, name) != 0) continue;
        if (!source->bound && source->format == GK_FORMAT_ARROW)
            source->format = GK_FORMAT_CSV, source->format_stated = false;
        if (!source->bound) gk_source_infer_format(source, path);
        if (!source->bound) source->files.size = 0;
        source->bound = found = true;
        gk_buf_add(&source->files, &copy, sizeof copy);
        if (!copy || source->files.failed) return gk_fail_memory(error, NULL);
    }
    if (found) return GK_OK;
    return gk_fail(error, GK_INVALID, "%s has no source named %s; the nearest is %s", mapping->path,
                   gk_quote_name(name).text, gk_quote_name(nearest.best ? nearest.best : "").text);
}

void gk_mapping_free(gk_mapping *mapping) {
    if (!mapping) return;
    for (size_t i = 0; i < mapping->source_count; i++)
        gk_buf_release(&mapping->sources[i].files);
    for (size_t i = 0; i < GK_LENGTH(gk_input, &mapping->copies); i++)
        gk_input_release(&GK_ITEMS(gk_input, &mapping->copies)[i]);
    gk_buf_release(&mapping->copies);
    gk_buf_release(&mapping->inputs);
    gk_buf_release(&mapping->notes);
    gk_buf_release(&mapping->warnings);
    gk_compiler_release(&mapping->compiler);
    gk_arena_release(&mapping->arena);
    gk_free(mapping);
}
