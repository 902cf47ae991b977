/* The JSON that the command line prints for build, info, get, diff and check, for any program to
 * write.
 *
 * Each call streams one JSON object, without a line feed behind it. After a failure a part of the
 * object may have been written. docs/library.md says where each form is described. */
#ifndef GRAPHKILN_JSON_H
#define GRAPHKILN_JSON_H

#include "graphkiln/check.h"
#include "graphkiln/diff.h"
#include "graphkiln/reader.h"
#include "graphkiln/report.h"

GK_BEGIN_API

typedef struct {
    /* Gets the text in pieces, which last only for the call. Returns 0 or an errno value. */
    int (*write)(void *context, const void *data, size_t size);
    void *context;
} gk_json_output;

#define GK_NO_LIMIT UINT64_MAX

/* Writes a store's size and its schema. */
gk_status gk_store_write_json(const gk_store *store, const gk_json_output *output, gk_error *error);

/* Writes a vertex with its degrees, and at most `limit` of its edges in each direction. It reads
 * through the reader, so what that has returned before is no longer valid. */
gk_status gk_vertex_write_json(gk_reader *reader, gk_id vertex, uint64_t limit,
                               const gk_json_output *output, gk_error *error);

/* Writes a diff's counts, and takes and writes at most `limit` of the changes that it has left.
 * Each change starts a new line. */
gk_status gk_diff_write_json(gk_diff *diff, uint64_t limit, const gk_json_output *output,
                             gk_error *error);

/* Writes how a check ended, in ASCII. */
gk_status gk_check_write_json(const gk_check_report *report, const gk_json_output *output,
                              gk_error *error);

/* How a build ended. Any member may be 0 or NULL. */
typedef struct {
    const gk_report *report;            /* NULL if the build stopped before it had one */
    const gk_error *failure;            /* NULL if the build succeeded */
    const char *path;                   /* of the store, if one was written */
    uint64_t peak_resident;             /* the most memory that the process has held, in bytes */
    const gk_option_name *option_names; /* for the messages; see gk_rename_options */
    size_t option_name_count;
    const gk_check_report *check; /* NULL unless the new store was checked */
} gk_build_outcome;

/* Writes a build's summary, in ASCII. */
gk_status gk_build_write_json(const gk_build_outcome *outcome, const gk_json_output *output,
                              gk_error *error);

GK_END_API

#endif
