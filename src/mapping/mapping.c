/* Reading a mapping's file, and binding its sources. */
#include <errno.h>
#include <stdio.h>

#include "base/text.h"
#include "mapping/native.h"

#define LARGEST_MAPPING (16 * GK_MIB)

static gk_status read_text(const char *path, gk_buf *text, gk_error *error) {
    enum { STEP = 64 * 1024 };
    FILE *file = fopen(strcmp(path, "-") == 0 ? "/dev/stdin" : path, "rbe");
    if (!file) return gk_fail_system(error, errno, "cannot read %s", path);
    for (uint8_t *room; text->size <= LARGEST_MAPPING && !feof(file) && !ferror(file) &&
                        (room = gk_buf_room(text, STEP));)
        text->size += fread(room, 1, STEP, file);
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause) return gk_fail_system(error, cause, "cannot read %s", path);
    if (text->size <= LARGEST_MAPPING) return gk_buf_check(text, error);
    return gk_fail(error, GK_INVALID,
                   "%s is larger than 16 MiB, which is the limit for a mapping; is it a data file?",
                   path);
}

/* A mapping that comes through a pipe has no folder of its own. */
static const char *folder_of(gk_arena *arena, const char *path) {
    struct stat file;
    const char *slash = strrchr(path, '/');
    if (!slash || strncmp(path, "/dev/fd/", 8) == 0 || strcmp(path, "/dev/stdin") == 0 ||
        stat(path, &file) || !S_ISREG(file.st_mode))
        return "";
    return gk_arena_text(arena, (gk_bytes){(const uint8_t *)path, (size_t)(slash + 1 - path)});
}

static gk_status read_plan(gk_mapping *mapping, gk_bytes text, gk_error *error) {
    const gk_node *root;
    mapping->compiler.arena = &mapping->arena;
    gk_form form = {mapping->path, &mapping->arena, GK_OK, error};
    gk_status status = gk_yaml_parse(text, mapping->path, &mapping->arena, &root, error);
    if (status) return status;
    gk_native_read(&form, root, mapping);
    return form.status ? form.status : gk_plan_check(mapping, error);
}

gk_status gk_mapping_parse(gk_bytes text, const char *path, gk_mapping **parsed, gk_error *error) {
    gk_mapping *mapping = gk_alloc(NULL, 1, sizeof *mapping);
    *parsed = NULL;
    if (!mapping) return gk_fail_memory(error, NULL);
    mapping->path = gk_arena_text(&mapping->arena, gk_bytes_of(path));
    mapping->folder = folder_of(&mapping->arena, path);
    gk_status status =
        mapping->arena.failed ? gk_fail_memory(error, NULL) : read_plan(mapping, text, error);
    if (status)
        gk_mapping_free(mapping);
    else
        *parsed = mapping;
    return status;
}

gk_status gk_mapping_read(const char *path, gk_mapping **mapping, gk_error *error) {
    gk_buf text = {0};
    *mapping = NULL;
    gk_status status = read_text(path, &text, error);
    if (!status) status = gk_mapping_parse(gk_buf_bytes(&text), path, mapping, error);
    gk_buf_release(&text);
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
        if (!source->bound) gk_source_follow_name(source, path);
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
    gk_compiler_release(&mapping->compiler);
    gk_arena_release(&mapping->arena);
    gk_free(mapping);
}
