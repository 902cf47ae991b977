#include "output/common/sink.h"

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

gk_status gk_output_open(gk_output *output, const gk_store *store, const gk_export_options *options,
                         const char *path, gk_error *error) {
    *output = (gk_output){.options = options, .draft = GK_ATOMIC_FILE_INIT};
    if (!path)
        return options->write ? GK_OK : gk_fail(error, GK_INVALID, "the export needs a path");
    gk_status status = protect_store(store, path, error);
    if (!status) status = gk_atomic_file_open(&output->draft, path, options->force, error);
    return status ? status
                  : gk_atomic_file_restrict(&output->draft, gk_store_descriptor(store), error);
}

gk_status gk_output_open_in(gk_output *output, const gk_store *store, gk_atomic_folder *folder,
                            const char *name, gk_error *error) {
    *output = (gk_output){.draft = GK_ATOMIC_FILE_INIT};
    gk_status status = gk_atomic_folder_open_file(folder, name, &output->draft, error);
    if (!status) status = protect_store(store, output->draft.path, error);
    return status ? status
                  : gk_atomic_file_restrict(&output->draft, gk_store_descriptor(store), error);
}

gk_status gk_output_flush(gk_output *output, gk_error *error) {
    gk_bytes text = gk_buf_bytes(&output->text);
    const gk_atomic_file *draft = &output->draft;
    if (output->text.failed || text.size == 0) return gk_buf_check(&output->text, error);
    int cause = draft->path
                    ? gk_write_at(draft->fd, text.data, text.size, output->written)
                    : output->options->write(output->options->context, text.data, text.size);
    output->written += text.size;
    output->text.size = 0;
    return cause ? gk_fail_system(error, cause, "cannot write %s",
                                  draft->path ? draft->path : "the export")
                 : GK_OK;
}

gk_status gk_output_step(gk_output *output, gk_error *error) {
    return output->text.size >= FLUSH_SIZE || output->text.failed ? gk_output_flush(output, error)
                                                                  : GK_OK;
}

gk_status gk_output_finish(gk_output *output, gk_error *error) {
    gk_status status = gk_output_flush(output, error);
    return status || !output->draft.path ? status : gk_atomic_file_publish(&output->draft, error);
}

void gk_output_release(gk_output *output) {
    gk_buf_release(&output->text);
    gk_atomic_file_release(&output->draft);
}
