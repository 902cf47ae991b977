#include "dialect/common/paths.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/glob.h"
#include "base/text.h"
#include "expr/regex.h"
#include "source/arrow/file_source.h"

bool gk_path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

static const char *without_dot(const char *path) {
    while (strncmp(path, "./", 2) == 0)
        path += 1 + strspn(path + 1, "/");
    return *path ? path : ".";
}

const char *gk_paths_resolve(gk_translator *tr, const char *path) {
    path = without_dot(path);
    struct stat here, there;
    const char *beside = gk_translator_format(tr, "%s%s", tr->mapping->folder, path);
    if (*path == '/' || stat(beside, &there)) return path;
    if (stat(path, &here)) return beside;
    if (!gk_same_file(&here, &there))
        gk_translator_warn(tr, "%s is taken from the current folder, though there is also %s", path,
                           beside);
    return path;
}

/* Removes the folders from a list of paths. If `regex` is not NULL, also removes the files whose
 * names do not match it. */
static gk_status keep_files(gk_buf *list, const gk_regex *regex, gk_error *error) {
    const char **paths = GK_ITEMS(const char *, list);
    gk_matcher *matcher = NULL;
    gk_status status = GK_OK;
    size_t kept = 0;
    for (size_t i = 0; !status && i < GK_LENGTH(char *, list); i++) {
        /* A regular expression needs UTF-8, which a file's name need not be. */
        char name[4 * NAME_MAX + 1];
        gk_text_escape(gk_bytes_of(basename(paths[i])), name, sizeof name);
        if (regex) status = gk_regex_match(regex, gk_bytes_of(name), 0, &matcher, error);
        if (!status && !gk_is_folder(paths[i])) paths[kept++] = paths[i];
        if (status == GK_DONE) status = GK_OK;
    }
    gk_matcher_free(matcher);
    list->size = kept * sizeof *paths;
    return status;
}

static int compare_naturally(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static gk_yaml *list_files(gk_translator *tr, const char *folder, const char *pattern,
                           gk_match_kind kind, bool natural) {
    const gk_regex *regex = NULL;
    gk_error error;
    if (kind != GK_MATCH_GLOB && gk_compiler_regex(&tr->mapping->compiler, gk_bytes_of(pattern),
                                                   kind == GK_MATCH_WHOLE, &regex, &error))
        gk_translator_fail(tr, "%s", error.message);
    gk_status status = gk_glob(strcmp(folder, ".") == 0 ? "" : folder, regex ? "*" : pattern,
                               tr->dec.arena, &tr->scratch, tr->dec.error);
    if (!status) status = keep_files(&tr->scratch, regex, tr->dec.error);
    if (status && tr->at.line) gk_error_locate(tr->dec.error, tr->mapping->path, tr->at.line);
    gk_translator_check(tr, status);
    const char **paths = GK_ITEMS(const char *, &tr->scratch);
    size_t count = GK_LENGTH(char *, &tr->scratch);
    if (natural && count) qsort(paths, count, sizeof *paths, compare_naturally);
    gk_yaml *list = gk_yaml_new_list(tr);
    for (size_t i = 0; i < count; i++)
        gk_yaml_add_text(tr, list, paths[i]);
    tr->scratch.size = 0;
    return list;
}

gk_yaml *gk_paths_match(gk_translator *tr, const char *folder, const char *pattern,
                        gk_match_kind kind, bool natural) {
    folder = without_dot(folder);
    gk_yaml *files = list_files(tr, folder, pattern, kind, natural);
    if (files->count || *folder == '/' || *pattern == '/' || !*tr->mapping->folder) return files;
    folder =
        gk_translator_format(tr, "%s%s", tr->mapping->folder, strcmp(folder, ".") ? folder : "");
    return list_files(tr, folder, pattern, kind, natural);
}

static gk_format format_of(const char *path) {
    gk_source source = {0};
    gk_source_infer_format(&source, path);
    return source.format;
}

bool gk_path_is_json(const char *path) {
    return format_of(path) != GK_FORMAT_CSV;
}

bool gk_path_is_table(gk_translator *tr, const char *path) {
    gk_input input;
    gk_error ignored;
    for (size_t i = 0; i < tr->mapping->stream_count; i++)
        if (strcmp(tr->mapping->streams[i].name, path) == 0) return true;
    if (gk_is_folder(path)) return true;
    if (gk_input_init(&input, path, &ignored) || gk_input_is_pipe(&input) || input.size == 0)
        return strstr(basename(path), ".parquet") != NULL;
    return gk_input_is_columnar(&input);
}

static gk_format found_format(gk_translator *tr, const gk_yaml *files, size_t number) {
    const char *path = gk_yaml_text_at(files, number);
    return gk_path_is_table(tr, path) ? GK_FORMAT_ARROW : format_of(path);
}

static bool is_empty_file(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_size == 0;
}

gk_ptrs gk_paths_split_by_format(gk_translator *tr, const gk_yaml *files) {
    gk_ptrs all = {0}, filled = {0};
    for (size_t next = 0; next < files->count;) {
        gk_yaml *alike = gk_yaml_new_list(tr);
        gk_format format = found_format(tr, files, next);
        bool empty = true;
        for (; next < files->count && found_format(tr, files, next) == format; next++) {
            gk_yaml_add(tr, alike, files->items[next]);
            empty = empty && is_empty_file(gk_yaml_text_at(files, next));
        }
        gk_ptrs_add(tr, &all, alike);
        if (!empty) gk_ptrs_add(tr, &filled, alike);
    }
    return filled.count ? filled : all;
}

gk_yaml *gk_paths_bound_to(gk_translator *tr, const char *source) {
    gk_yaml *files = gk_yaml_new_list(tr);
    for (size_t i = 0; i < tr->options->bind_count; i++) {
        const gk_setting *bind = &tr->options->binds[i];
        if (strcmp(bind->name, source) != 0) continue;
        tr->bind_used[i] = true;
        gk_yaml_add_text(tr, files, gk_translator_copy(tr, gk_bytes_of(bind->value)));
    }
    return files->count ? files : NULL;
}
