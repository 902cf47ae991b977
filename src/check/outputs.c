#include "check/outputs.h"

#include "base/atomic_file.h"
#include "base/file.h"

/* Returns whether two paths name one file, or will once it has been written. */
static bool are_one_file(const char *a, const char *b) {
    struct stat found[2];
    if (!a || !b) return false;
    if (!stat(a, &found[0]) && !stat(b, &found[1])) return gk_same_file(&found[0], &found[1]);
    gk_arena arena = {0};
    gk_error ignored;
    bool same =
        !gk_path_follow(&arena, a, &a, &ignored) && !gk_path_follow(&arena, b, &b, &ignored);
    gk_atomic_file files[] = {{.target = a, .folder = same ? gk_path_folder(&arena, a) : NULL},
                              {.target = b, .folder = same ? gk_path_folder(&arena, b) : NULL}};
    same = same && !arena.failed && gk_atomic_files_collide(&files[0], &files[1]);
    gk_arena_release(&arena);
    return same;
}

static bool is_store(const char *path) {
    gk_store *store;
    gk_error ignored;
    gk_status status = gk_store_open(path, &store, &ignored);
    gk_store_close(store);
    return status == GK_OK || status == GK_UNSUPPORTED;
}

static gk_status protect_rules(const gk_check_options *options, const char *output,
                               gk_error *error) {
    for (size_t i = 0; i < options->path_count; i++) {
        const char *path = options->paths[i];
        if (are_one_file(strcmp(path, "-") == 0 ? "/dev/stdin" : path, output))
            return gk_fail(error, GK_EXISTS,
                           "%s holds the rules, and is never replaced; write to another file",
                           output);
    }
    return GK_OK;
}

/* The file is opened and discarded, so that a wrong path costs no time. */
static gk_status vet_junit(const char *path, const char *store, gk_error *error) {
    gk_atomic_file file = GK_ATOMIC_FILE_INIT;
    gk_status status = gk_atomic_file_open(&file, path, true, error);
    gk_atomic_file_release(&file);
    if (status || !(are_one_file(path, store) || is_store(path))) return status;
    return gk_fail(error, GK_EXISTS,
                   "%s is a store, which options.junit never replaces; write to another file",
                   path);
}

gk_status gk_check_vet_outputs(const gk_check_options *options, const char *store,
                               const gk_build_options *build, gk_error *error) {
    gk_status status = protect_rules(options, options->junit, error);
    if (!status && options->junit) status = vet_junit(options->junit, store, error);
    if (status || !build) return status;
    if (are_one_file(options->junit, build->rejects))
        return gk_fail(error, GK_INVALID, "%s cannot be both the JUnit report and the rejects",
                       options->junit);
    status = protect_rules(options, store, error);
    return status ? status : protect_rules(options, build->rejects, error);
}
