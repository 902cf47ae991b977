#include "builder/publish.h"

#include "base/path_lock.h"
#include "builder/internal.h"
#include "store/store.h"

struct gk_lock {
    gk_path_lock held;
};

static bool keep_waiting(const void *context, double seconds) {
    const gk_build_options *options = context;
    gk_progress progress = {"waiting for another build", 0, -1, seconds};
    return !options || !options->progress || options->progress(options->context, &progress);
}

static gk_status lock_output(gk_path_lock *lock, const char *path, const gk_build_options *options,
                             bool optional, gk_error *error) {
    gk_lock_request request = {S_IFREG, optional, keep_waiting, options};
    return gk_path_lock_acquire(lock, path, &request, error);
}

gk_status gk_lock_acquire(const char *path, const gk_build_options *options, gk_lock **lock,
                          gk_error *error) {
    gk_path_lock held = GK_PATH_LOCK_INIT;
    *lock = NULL;
    gk_status status = lock_output(&held, path, options, false, error);
    if (status) return status;
    *lock = gk_alloc(NULL, 1, sizeof **lock);
    if (!*lock) {
        gk_path_lock_release(&held);
        return gk_fail_memory(error, NULL);
    }
    (*lock)->held = held;
    return GK_OK;
}

void gk_lock_release(gk_lock *lock) {
    if (lock) gk_path_lock_release(&lock->held);
    gk_free(lock);
}

gk_status gk_publish_open_file(gk_builder *builder, const char *path, gk_error *error) {
    gk_workspace *workspace = &builder->workspace;
    if (!builder->options.dry_run)
        return gk_atomic_file_open(&builder->store_file, path, builder->options.force, error);
    const char *unused = gk_path_temporary(&workspace->arena, workspace->temp_dir);
    return unused ? gk_atomic_file_open(&builder->store_file, unused, false, error)
                  : gk_fail_memory(error, &workspace->budget);
}

gk_status gk_publish_note_source(gk_builder *builder, const gk_store *store, gk_error *error) {
    const char *path = gk_arena_text(&builder->workspace.arena, gk_bytes_of(store->absolute_path));
    if (!path) return gk_fail_memory(error, &builder->workspace.budget);
    gk_buf_add(&builder->source_paths, &path, sizeof path);
    gk_status status = gk_buf_check(&builder->source_paths, error);
    if (!status)
        status = gk_atomic_file_restrict(&builder->store_file, gk_store_descriptor(store), error);
    return status ? status
                  : gk_atomic_file_restrict(&builder->rejects, gk_store_descriptor(store), error);
}

/* Returns whether the build read from the output's path, although the file that is there now is no
 * base. */
static bool would_lose_rows(const gk_builder *builder, const gk_path_lock *output) {
    gk_bases bases = builder->options.bases;
    for (size_t i = 0; i < bases.count; i++)
        if (gk_same_file(&bases.stores[i]->file, &output->file)) return false;
    for (size_t i = 0; i < GK_LENGTH(char *, &builder->source_paths); i++)
        if (gk_path_lock_covers(output, GK_ITEMS(const char *, &builder->source_paths)[i]))
            return true;
    return false;
}

/* Where there is no file to lock, the new store must not replace one that has appeared since. It
 * then returns GK_DONE, to be called again. */
static gk_status replace_output(gk_builder *builder, gk_error *error) {
    const gk_build_options *options = &builder->options;
    gk_atomic_file *store_file = &builder->store_file;
    gk_path_lock own = GK_PATH_LOCK_INIT;
    const gk_path_lock *lock = &own;
    gk_status status = GK_OK;
    /* On a file system without locks no build in place succeeds, so the others need none. */
    if (options->lock && gk_path_lock_covers(&options->lock->held, store_file->target))
        lock = &options->lock->held;
    else
        status = lock_output(&own, store_file->target, options, !options->bases.count, error);
    if (!status && lock->fd >= 0 && would_lose_rows(builder, lock))
        status = gk_fail(error, GK_EXISTS,
                         "%s was replaced while this build added to it; run the build again",
                         store_file->path);
    store_file->replace = lock->fd >= 0;
    if (!status) status = gk_atomic_file_publish(store_file, error);
    struct stat found;
    bool appeared = status == GK_EXISTS && !store_file->replace &&
                    lstat(store_file->target, &found) == 0 && S_ISREG(found.st_mode);
    gk_path_lock_release(&own);
    return appeared ? GK_DONE : status;
}

static bool keep_checking(void *meter) {
    gk_error ignored;
    return !gk_meter_add(meter, 0, 1, &ignored);
}

/* The file gets its permissions first, since they limit those of whatever the check writes. */
static gk_status run_check(gk_builder *builder, gk_error *error) {
    const gk_build_check *check = &builder->options.check;
    gk_meter *meter = &builder->workspace.meter;
    gk_store *store;
    gk_status status = gk_store_open(builder->store_file.alias, &store, error);
    if (!status) status = gk_atomic_file_set_permissions(&builder->store_file, error);
    if (!status) status = check->run(check->context, store, keep_checking, meter, error);
    gk_store_close(store);
    if (!status && !builder->options.dry_run) return gk_meter_start(meter, "syncing", 0, error);
    builder->report->report.size = 0;
    return status;
}

gk_status gk_publish_store(gk_builder *builder, gk_error *error) {
    gk_bases bases = builder->options.bases;
    gk_status status = builder->options.check.run ? run_check(builder, error) : GK_OK;
    for (size_t i = 0; !status && i < bases.count; i++)
        status = gk_store_check_unchanged(bases.stores[i], error);
    if (status || builder->options.dry_run) return status;
    if (!builder->options.force) return gk_atomic_file_publish(&builder->store_file, error);
    do
        status = replace_output(builder, error);
    while (status == GK_DONE);
    return status;
}
