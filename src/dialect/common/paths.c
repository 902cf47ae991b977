#include "dialect/common/paths.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/glob.h"
#include "base/text.h"
#include "expr/regex.h"

bool gk_path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

static const char *without_dot(const char *path) {
    while (strncmp(path, "./", 2) == 0)
        path += 1 + strspn(path + 1, "/");
    return *path ? path : ".";
}

const char *gk_tree_find_path(gk_tree *tree, const char *path) {
    path = without_dot(path);
    struct stat here, there;
    const char *beside = gk_tree_format(tree, "%s%s", tree->mapping->folder, path);
    if (*path == '/' || stat(beside, &there)) return path;
    if (stat(path, &here)) return beside;
    if (!gk_same_file(&here, &there))
        gk_tree_warn(tree, "%s is taken from the current folder, though there is also %s", path,
                     beside);
    return path;
}

/* Removes the folders from a list of paths, and the files whose names a regular expression, if
 * there is one, does not match. */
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

static gk_node *list_files(gk_tree *tree, const char *folder, const char *pattern,
                           gk_match_kind kind, bool natural) {
    const gk_regex *regex = NULL;
    gk_error error;
    if (kind != GK_MATCH_GLOB && gk_compiler_regex(&tree->mapping->compiler, gk_bytes_of(pattern),
                                                   kind == GK_MATCH_WHOLE, &regex, &error))
        gk_tree_fail(tree, "%s", error.message);
    gk_status status = gk_glob(strcmp(folder, ".") == 0 ? "" : folder, regex ? "*" : pattern,
                               tree->form.arena, &tree->text, tree->form.error);
    if (!status) status = keep_files(&tree->text, regex, tree->form.error);
    if (status && tree->at.line)
        gk_error_prefix(tree->form.error, "%s:%zu: ", tree->mapping->path, tree->at.line);
    gk_tree_check(tree, status);
    const char **paths = GK_ITEMS(const char *, &tree->text);
    size_t count = GK_LENGTH(char *, &tree->text);
    if (natural && count) qsort(paths, count, sizeof *paths, compare_naturally);
    gk_node *list = gk_tree_list(tree);
    for (size_t i = 0; i < count; i++)
        gk_tree_add_text(tree, list, paths[i]);
    tree->text.size = 0;
    return list;
}

gk_node *gk_tree_seek_files(gk_tree *tree, const char *folder, const char *pattern,
                            gk_match_kind kind, bool natural) {
    folder = without_dot(folder);
    gk_node *files = list_files(tree, folder, pattern, kind, natural);
    if (files->count || *folder == '/' || *pattern == '/' || !*tree->mapping->folder) return files;
    folder = gk_tree_format(tree, "%s%s", tree->mapping->folder, strcmp(folder, ".") ? folder : "");
    return list_files(tree, folder, pattern, kind, natural);
}

static gk_format format_of(const char *path) {
    gk_source source = {0};
    gk_source_infer_format(&source, path);
    return source.format;
}

bool gk_path_is_json(const char *path) {
    return format_of(path) != GK_FORMAT_CSV;
}

static bool is_empty_file(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_size == 0;
}

gk_vector gk_tree_split_by_format(gk_tree *tree, const gk_node *files) {
    gk_vector all = {0}, filled = {0};
    for (size_t next = 0; next < files->count;) {
        gk_node *alike = gk_tree_list(tree);
        gk_format format = format_of(gk_node_item(files, next));
        bool empty = true;
        for (; next < files->count && format_of(gk_node_item(files, next)) == format; next++) {
            gk_tree_add(tree, alike, files->items[next]);
            empty = empty && is_empty_file(gk_node_item(files, next));
        }
        gk_tree_push(tree, &all, alike);
        if (!empty) gk_tree_push(tree, &filled, alike);
    }
    return filled.count ? filled : all;
}

gk_node *gk_tree_bound_files(gk_tree *tree, const char *source) {
    gk_node *files = gk_tree_list(tree);
    for (size_t i = 0; i < tree->options->bind_count; i++) {
        const gk_setting *bind = &tree->options->binds[i];
        if (strcmp(bind->name, source) != 0) continue;
        tree->bound[i] = true;
        gk_tree_add_text(tree, files, gk_tree_copy(tree, gk_bytes_of(bind->value)));
    }
    return files->count ? files : NULL;
}
