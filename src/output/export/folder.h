/* What the formats that write a folder share: the names of its files, and how it is published.
 *
 * Call order: init; gk_atomic_folder_add for each table; open; write the tables through sinks, and
 * finish those; publish; gk_atomic_folder_release. */
#ifndef GK_OUTPUT_EXPORT_FOLDER_H
#define GK_OUTPUT_EXPORT_FOLDER_H

#include "output/common/text_sink.h"
#include "output/export/exporter.h"

enum { GK_MAX_OPEN_FILES = 32 };

typedef struct {
    const char *prefixes[2];  /* of the files of vertices, and of edges */
    const char *extension;    /* with its dot */
    const char *summary_name; /* of a file that lists the others, or NULL */
} gk_folder_naming;

/* Returns `wanted`, with a number behind it if the name is taken, and adds the result to `taken`. A
 * failure marks the arena. */
const char *gk_unique_name(gk_arena *arena, gk_string_set *taken, const char *wanted,
                           char separator, bool ignore_case);

/* Does the same for the file of a key space or an edge type, whose name is safe on any system. */
const char *gk_export_file_name(gk_arena *arena, gk_string_set *taken,
                                const gk_folder_naming *naming, bool of_edges, const char *owner);

typedef struct {
    gk_exporter *exporter;
    const gk_folder_naming *naming;
    gk_atomic_folder files;
} gk_export_folder;

/* The folder must not move afterwards. */
void gk_export_folder_init(gk_export_folder *folder, gk_exporter *exporter,
                           const gk_folder_naming *naming);
gk_status gk_export_folder_open(gk_export_folder *folder);

/* Completes up to GK_MAX_OPEN_FILES files, which share their waits for the disk. It may run on any
 * thread. */
gk_status gk_export_folder_finish_files(gk_text_sink *sinks, size_t count, gk_error *error);

/* Writes the summary, if the format has one, and makes all the files appear. */
gk_status gk_export_folder_publish(gk_export_folder *folder, const gk_buf *summary);

#endif
