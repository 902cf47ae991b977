#include "output/common/text_sink.h"

#include "base/file.h"
#include "store/store.h"

enum { CAPACITY = 64 * 1024 };

static gk_status protect_store(const gk_store *store, const char *path, gk_error *error) {
    struct stat from;
    struct stat to;
    if (stat(store->absolute_path, &from) || stat(path, &to) || !gk_same_file(&from, &to))
        return GK_OK;
    return gk_fail(error, GK_EXISTS,
                   "%s is the store itself, and is never replaced; write to another file", path);
}

gk_text_sink gk_text_sink_to_callback(int (*write)(void *, const void *, size_t), void *context) {
    return (gk_text_sink){
        .capacity = CAPACITY, .file = GK_ATOMIC_FILE_INIT, .write = write, .context = context};
}

gk_status gk_text_sink_open(gk_text_sink *sink, const gk_store *store,
                            const gk_export_options *options, gk_error *error) {
    const char *path = options->path;
    *sink = gk_text_sink_to_callback(options->write, options->context);
    if (!path)
        return options->write ? GK_OK : gk_fail(error, GK_INVALID, "the export needs a path");
    gk_status status = store ? protect_store(store, path, error) : GK_OK;
    if (!status) status = gk_atomic_file_open(&sink->file, path, options->force, error);
    return status || !store
               ? status
               : gk_atomic_file_restrict(&sink->file, gk_store_descriptor(store), error);
}

gk_status gk_text_sink_open_in(gk_text_sink *sink, const gk_store *store, gk_atomic_folder *folder,
                               const char *name, gk_error *error) {
    *sink = gk_text_sink_to_callback(NULL, NULL);
    gk_status status = gk_atomic_folder_open_file(folder, name, &sink->file, error);
    if (!status) status = protect_store(store, sink->file.path, error);
    return status ? status
                  : gk_atomic_file_restrict(&sink->file, gk_store_descriptor(store), error);
}

static gk_status write_to_file(gk_atomic_file *file, gk_bytes text, uint64_t offset,
                               gk_error *error) {
    bool suspended = file->fd < 0;
    gk_status status = suspended ? gk_atomic_file_resume(file, error) : GK_OK;
    if (status) return status;
    int cause = gk_write_at(file->fd, text.data, text.size, offset);
    if (cause) return gk_fail_system(error, cause, "cannot write %s", file->path);
    gk_atomic_file_start_writeback(file, offset + text.size);
    if (suspended) return gk_atomic_file_suspend(file, error);
    gk_background_sync_offer(&file->sync, file->fd, offset + text.size);
    return GK_OK;
}

static gk_status pass_on(gk_text_sink *sink, gk_bytes text, gk_error *error) {
    uint64_t offset = sink->written;
    sink->written += text.size;
    if (sink->file.path) return write_to_file(&sink->file, text, offset, error);
    int cause = sink->write(sink->context, text.data, text.size);
    return cause ? gk_fail_system(error, cause, "cannot write the export") : GK_OK;
}

gk_status gk_text_sink_flush(gk_text_sink *sink, gk_error *error) {
    gk_bytes text = gk_buf_bytes(&sink->text);
    if (sink->text.failed || text.size == 0) return gk_buf_check(&sink->text, error);
    sink->text.size = 0;
    return pass_on(sink, text, error);
}

gk_status gk_text_sink_flush_if_full(gk_text_sink *sink, gk_error *error) {
    return sink->text.size >= sink->capacity || sink->text.failed ? gk_text_sink_flush(sink, error)
                                                                  : GK_OK;
}

gk_status gk_text_sink_write(gk_text_sink *sink, gk_bytes text, gk_error *error) {
    if (text.size < sink->capacity / 2) {
        gk_buf_add_bytes(&sink->text, text);
        return gk_text_sink_flush_if_full(sink, error);
    }
    gk_status status = gk_text_sink_flush(sink, error);
    return status ? status : pass_on(sink, text, error);
}

gk_status gk_text_sink_finish(gk_text_sink *sink, gk_error *error) {
    gk_status status = gk_text_sink_flush(sink, error);
    return status || !sink->file.path ? status : gk_atomic_file_publish(&sink->file, error);
}

void gk_text_sink_release(gk_text_sink *sink) {
    gk_buf_release(&sink->text);
    gk_atomic_file_release(&sink->file);
}
