/* Suggests a first mapping for some tables. docs/suggest.md describes how. */
#ifndef GRAPHKILN_SUGGEST_H
#define GRAPHKILN_SUGGEST_H

#include "graphkiln/mapping.h"

GK_BEGIN_API

/* An input has either a path or a stream. */
typedef struct {
    /* The source's name, from which its label derives too; or NULL for that of the file. Inputs
     * with one name are the parts of one source. */
    const char *name;
    const char *path; /* a file of CSV, JSON, Parquet or Arrow, or a folder of such files */
    /* A stream is opened once, and its own `name` is not used. Its source gets no `file`. */
    const gk_stream_binding *stream;
} gk_suggest_input;

/* Gives the mapping as YAML and, unless `summary` is NULL, some lines that show its graph and what
 * to check. The caller frees both with free(), and a failure sets both to NULL.
 *
 * `folder` is where the mapping will be saved. Files inside it get relative paths. Other files get
 * absolute ones, and so do all if it is NULL or does not exist. Of the options, which may be NULL,
 * this uses `threads`, `memory`, `temp_dir`, `progress` and `context`. */
gk_status gk_suggest_inputs(const gk_suggest_input *inputs, size_t count, const char *folder,
                            const gk_build_options *options, char **mapping, char **summary,
                            gk_error *error);

/* The same for paths without names, and without the summary. */
gk_status gk_suggest(const char *const *paths, size_t count, const char *folder,
                     const gk_build_options *options, char **mapping, gk_error *error);

GK_END_API

#endif
