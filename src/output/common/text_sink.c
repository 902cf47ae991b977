#include "output/common/text_sink.h"

#include "base/file.h"
#include "store/store.h"

enum { FLUSH_SIZE = 64 * 1024 };

static gk_status protect_store(const gk_store *store, const char *path, gk_error *error) {
    struct stat from;
    struct stat to;
    if (stat(store->absolute_path, &from) || stat(path, &to) || !gk_same_file(&from, &to))
        return GK_OK;
    return gk_fail(error, GK_EXISTS,
                   "%s is the store itself, and is never replaced; write to another file", path);
}

gk_text_sink gk_text_sink_to_callback(int (*write)(void *, const void *, size_t), void *context) {
    return (gk_text_sink){.file = GK_ATOMIC_FILE_INIT, .write = write, .context = context};
}

gk_status gk_text_sink_open(gk_text_sink *sink, const gk_store *store,
                            const gk_export_options *options, gk_error *error) {
    const char *path = options->path;
    *sink = gk_text_sink_to_callback(options->write, options->context);
    if (!path)
        return options->write ? GK_OK : gk_fail(error, GK_INVALID, "the export needs a path");
    gk_status status = protect_store(store, path, error);
    if (!status) status = gk_atomic_file_open(&sink->file, path, options->force, error);
    return status ? status
                  : gk_atomic_file_restrict(&sink->file, gk_store_descriptor(store), error);
}

gk_status gk_text_sink_open_in(gk_text_sink *sink, const gk_store *store, gk_atomic_folder *folder,
                               const char *name, gk_error *error) {
    *sink = (gk_text_sink){.file = GK_ATOMIC_FILE_INIT};
    gk_status status = gk_atomic_folder_open_file(folder, name, &sink->file, error);
    if (!status) status = protect_store(store, sink->file.path, error);
    return status ? status
                  : gk_atomic_file_restrict(&sink->file, gk_store_descriptor(store), error);
}

gk_status gk_text_sink_flush(gk_text_sink *sink, gk_error *error) {
    gk_bytes text = gk_buf_bytes(&sink->text);
    const gk_atomic_file *file = &sink->file;
    if (sink->text.failed || text.size == 0) return gk_buf_check(&sink->text, error);
    int cause = file->path ? gk_write_at(file->fd, text.data, text.size, sink->written)
                           : sink->write(sink->context, text.data, text.size);
    sink->written += text.size;
    sink->text.size = 0;
    return cause ? gk_fail_system(error, cause, "cannot write %s",
                                  file->path ? file->path : "the export")
                 : GK_OK;
}

gk_status gk_text_sink_flush_if_full(gk_text_sink *sink, gk_error *error) {
    return sink->text.size >= FLUSH_SIZE || sink->text.failed ? gk_text_sink_flush(sink, error)
                                                              : GK_OK;
}

gk_status gk_text_sink_finish(gk_text_sink *sink, gk_error *error) {
    gk_status status = gk_text_sink_flush(sink, error);
    return status || !sink->file.path ? status : gk_atomic_file_publish(&sink->file, error);
}

void gk_text_sink_release(gk_text_sink *sink) {
    gk_buf_release(&sink->text);
    gk_atomic_file_release(&sink->file);
}
