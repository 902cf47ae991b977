#include "output/export/folder.h"

#include "base/text.h"
#include "output/export/stamp.h"
#include "value/scan.h"

enum { MAX_STEM_SIZE = 60 };

const char *gk_unique_name(gk_arena *arena, gk_string_set *taken, const char *wanted,
                           char separator, bool ignore_case) {
    const char *name = wanted;
    for (size_t count = gk_string_set_count(taken), number = gk_max(count / 64 * 64, 2); name;
         number++) {
        char *key = gk_arena_text(arena, gk_bytes_of(name));
        for (char *at = key; ignore_case && at && *at; at++)
            *at = (char)(gk_is_letter(*at) ? *at | 0x20 : *at);
        if (!key || gk_string_set_add(taken, gk_bytes_of(key)) == GK_NO_NAME) break;
        if (gk_string_set_count(taken) > count) return name;
        name = gk_arena_format(arena, "%s%c%zu", wanted, separator, number);
    }
    arena->failed = true;
    return "";
}

const char *gk_export_file_name(gk_arena *arena, gk_string_set *taken,
                                const gk_folder_naming *naming, bool of_edges, const char *owner) {
    char *stem =
        gk_arena_format(arena, "%s-%.*s", naming->prefixes[of_edges], MAX_STEM_SIZE, owner);
    for (char *at = stem; at && *at; at++)
        if (!gk_is_letter(*at) && !gk_is_digit(*at) && *at != '-') *at = '_';
    return gk_arena_format(arena, "%s%s", gk_unique_name(arena, taken, stem, '-', true),
                           naming->extension);
}

/* Decides whether a file in the folder is left from an earlier export, and is to be removed. A file
 * that only looks so stays, with a warning. A format without a summary file loads all that the
 * folder holds, so there a strict export fails. */
static gk_status is_stale(const void *context, const char *path, bool *stale, gk_error *error) {
    const gk_export_folder *folder = context;
    const gk_folder_naming *naming = folder->naming;
    const gk_export_options *options = folder->exporter->options;
    gk_bytes name = gk_bytes_of(basename(path));
    bool looks_exported = gk_bytes_start_with(name, gk_bytes_of(naming->prefixes[0])) ||
                          gk_bytes_start_with(name, gk_bytes_of(naming->prefixes[1]));
    const char *dot = strrchr(basename(path), '.');
    *stale =
        looks_exported && dot && strcmp(dot, naming->extension) == 0 && gk_stamp_is_valid(path);
    if (*stale || !(looks_exported || gk_bytes_start_with(name, gk_bytes_of(GK_TEMPORARY_PREFIX))))
        return GK_OK;
    const char *text = gk_arena_format(&folder->exporter->arena,
                                       "%s is in the folder, but is not part of this export; move "
                                       "it away before you load the folder",
                                       gk_quote(name).text);
    if (!text) return gk_fail_memory(error, NULL);
    if (!naming->summary_name && (options->strict || !options->warn))
        return gk_fail(error, GK_EXISTS, "nothing was written, since %s", text);
    if (options->warn) options->warn(options->context, text);
    return GK_OK;
}

static bool keep_waiting(const void *folder, double seconds) {
    (void)seconds;
    return !gk_export_poll(((const gk_export_folder *)folder)->exporter);
}

/* The marker of an incomplete folder is a CSV file whose quote never closes, so that a loader fails
 * on it. */
void gk_export_folder_init(gk_export_folder *folder, gk_exporter *exporter,
                           const gk_folder_naming *naming) {
    gk_folder_options options = {
        .path = exporter->options->path,
        .replace = exporter->options->force,
        .marker_name = "export-incomplete.csv",
        .marker_text = "\"This export is incomplete. Run graphkiln export again with --force.\n",
        .is_stale = is_stale,
        .keep_waiting = keep_waiting,
        .context = folder,
    };
    folder->exporter = exporter;
    folder->naming = naming;
    gk_atomic_folder_init(&folder->files, &options);
}

gk_status gk_export_folder_open(gk_export_folder *folder) {
    const char *summary_name = folder->naming->summary_name;
    gk_error *error = folder->exporter->error;
    gk_status status =
        summary_name ? gk_atomic_folder_add(&folder->files, summary_name, error) : GK_OK;
    return status ? status : gk_atomic_folder_open(&folder->files, error);
}

gk_status gk_export_folder_finish_files(gk_text_sink *sinks, size_t count, gk_error *error) {
    gk_atomic_file *files[GK_MAX_OPEN_FILES];
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < count; i++) {
        files[i] = &sinks[i].file;
        if (files[i]->fd < 0) status = gk_atomic_file_resume(files[i], error);
        if (!status) status = gk_text_sink_flush(&sinks[i], error);
        if (!status) gk_stamp_add(files[i]);
    }
    return status ? status : gk_atomic_files_publish(files, count, error);
}

static gk_status write_summary(gk_export_folder *folder, const gk_buf *summary) {
    gk_error *error = folder->exporter->error;
    gk_text_sink sink;
    gk_status status = gk_text_sink_open_in(&sink, folder->exporter->store, &folder->files,
                                            folder->naming->summary_name, error);
    if (!status) status = gk_buf_check(summary, error);
    if (!status) status = gk_text_sink_write(&sink, gk_buf_bytes(summary), error);
    if (!status) status = gk_text_sink_finish(&sink, error);
    gk_text_sink_release(&sink);
    return status;
}

gk_status gk_export_folder_publish(gk_export_folder *folder, const gk_buf *summary) {
    gk_status status = folder->naming->summary_name ? write_summary(folder, summary) : GK_OK;
    if (!status) status = gk_export_poll(folder->exporter);
    return status ? status : gk_atomic_folder_publish(&folder->files, folder->exporter->error);
}
