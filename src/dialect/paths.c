#include "dialect/paths.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/system.h"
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

/* What glob(3) is to take for the folder itself. */
static const char *escape_folder(gk_tree *tree, const char *folder) {
    if (strcmp(folder, ".") == 0 || !*folder) return "";
    for (const char *at = folder; *at; at++)
        gk_buf_format(&tree->text, "%s%c", strchr("*?[{\\", *at) ? "\\" : "", *at);
    if (folder[strlen(folder) - 1] != '/') gk_buf_add_byte(&tree->text, '/');
    return gk_tree_take_text(tree);
}

/* Puts the paths of the files that match in the scratch, each with a NUL behind it. */
static gk_status gather(gk_tree *tree, const char *wanted, const gk_regex *regex,
                        const char *folder) {
    glob_t found = {0};
    gk_matcher *matcher = NULL;
    gk_error *error = tree->form.error;
    int result = glob(wanted, GLOB_NOSORT | GLOB_BRACE | GLOB_MARK, gk_glob_is_fatal, &found);
    gk_status status = !result || result == GLOB_NOMATCH
                           ? GK_OK
                           : gk_fail_system(error, result == GLOB_NOSPACE ? ENOMEM : errno,
                                            "cannot list %s", folder);
    for (size_t i = 0; !status && !result && i < found.gl_pathc; i++) {
        gk_bytes name = gk_bytes_of(basename(found.gl_pathv[i]));
        if (name.size == 0 || (regex && !gk_text_is_valid(name))) continue;
        if (regex) status = gk_regex_match(regex, name, 0, &matcher, error);
        if (!status) gk_buf_add(&tree->text, found.gl_pathv[i], strlen(found.gl_pathv[i]) + 1);
        if (status == GK_DONE) status = GK_OK;
    }
    gk_matcher_free(matcher);
    globfree(&found);
    return status;
}

static int compare_paths(const void *a, const void *b, void *natural) {
    return (*(bool *)natural ? strverscmp : strcmp)(*(char *const *)a, *(char *const *)b);
}

static gk_node *list_files(gk_tree *tree, const char *folder, const char *pattern,
                           gk_match_kind kind, bool natural) {
    const gk_regex *regex = NULL;
    gk_error error;
    if (kind != GK_MATCH_GLOB && gk_compiler_regex(&tree->mapping->compiler, gk_bytes_of(pattern),
                                                   kind == GK_MATCH_WHOLE, &regex, &error))
        gk_tree_fail(tree, "%s", error.message);
    const char *wanted =
        gk_tree_format(tree, "%s%s", escape_folder(tree, folder), regex ? "*" : pattern);
    gk_status status = gather(tree, wanted, regex, folder);
    if (status && tree->at.line)
        gk_error_prefix(tree->form.error, "%s:%zu: ", tree->mapping->path, tree->at.line);
    gk_tree_check(tree, status);
    size_t size = tree->text.size;
    gk_vector paths = {0};
    for (const char *at = gk_tree_take_text(tree), *end = at + size; at < end; at += strlen(at) + 1)
        gk_tree_push(tree, &paths, at);
    if (paths.count) qsort_r(paths.items, paths.count, sizeof(void *), compare_paths, &natural);
    gk_node *list = gk_tree_list(tree);
    for (size_t i = 0; i < paths.count; i++)
        if (i == 0 || strcmp(paths.items[i - 1], paths.items[i]) != 0)
            gk_tree_add_text(tree, list, paths.items[i]);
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
    gk_source_follow_name(&source, path);
    return source.format;
}

bool gk_path_is_json(const char *path) {
    return format_of(path) != GK_FORMAT_CSV;
}

gk_node *gk_tree_take_alike(gk_tree *tree, const gk_node *files, size_t *next) {
    gk_node *alike = gk_tree_list(tree);
    gk_format format = format_of(gk_node_item(files, *next));
    while (*next < gk_form_count(files) && format_of(gk_node_item(files, *next)) == format)
        gk_tree_add(tree, alike, gk_form_item(files, (*next)++));
    return alike;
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
