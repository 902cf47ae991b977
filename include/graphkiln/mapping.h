/* Builds a store from files, as a mapping directs. docs/mapping.md describes mappings. Another
 * tool's import is translated into a mapping as it is read. */
#ifndef GRAPHKILN_MAPPING_H
#define GRAPHKILN_MAPPING_H

#include "graphkiln/builder.h"

GK_BEGIN_API

typedef struct gk_mapping gk_mapping;

typedef struct {
    const char *name;
    const char *value;
} gk_setting;

/* Gives a source an Arrow stream in place of files: docs/parquet.md. */
typedef struct {
    const char *name; /* of the source */
    /* Fills in a new stream, and returns 0 or an errno value. Each build calls it once, reads the
     * stream to its end, and releases it, before it opens the next. All that, and the release of
     * the batches, happens on the thread that called the build. */
    int (*open)(void *context, struct ArrowArrayStream *stream);
    void *context;
    /* Set this if the batches are in memory anyway, and the build will hold them. Otherwise it
     * copies each to a temporary file and releases it. */
    bool in_memory;
} gk_stream_binding;

/* All zeros gives the defaults. The bases, and the contexts of streams, must last until the
 * mapping's last build has ended. The rest is needed only during the call that it is given to. */
typedef struct {
    /* Each gives a source a path or glob in place of its own, and several for one source add up.
     * "-" is stdin. */
    const gk_setting *binds;
    size_t bind_count;
    const gk_setting *variables; /* of a Graph Loader script */
    size_t variable_count;
    const char *schema;   /* the schema.groovy of a script, or the Cypher of neo4j-admin */
    const char *folder;   /* where flags' files are sought after the current one; ends in "/" */
    const char *temp_dir; /* for a copy of a pipe whose header is needed; default: the system's */
    gk_bases bases;       /* if there are any, they replace those in a build's options */
    /* Each gives a source the output of a shell command, after any binds. Every build runs it, and
     * fails unless it exits with 0. */
    const gk_setting *commands;
    size_t command_count;
    const gk_stream_binding *streams; /* after any commands */
    size_t stream_count;
    /* The mapping itself, in place of a file's contents. The path then only names it in messages,
     * and relative paths start from `folder`, or else from the current one. */
    const char *text;
} gk_mapping_options;

/* Reads and checks a mapping, a GraFlo manifest or a Graph Loader script, but opens none of its
 * sources. `options` may be NULL. */
gk_status gk_mapping_read(const char *path, const gk_mapping_options *options, gk_mapping **mapping,
                          gk_error *error);

/* Makes a mapping from neo4j-admin's flags, which docs/neo4j.md lists. Each is named without its
 * dashes, and a switch's value may be NULL for true. This reads the files' headers. */
gk_status gk_mapping_import(const gk_setting *flags, size_t count,
                            const gk_mapping_options *options, gk_mapping **mapping,
                            gk_error *error);

typedef enum { GK_NO_FLAG, GK_FLAG_SWITCH, GK_FLAG_VALUE } gk_flag_kind;

/* Returns how gk_mapping_import takes the flag of this name, or GK_NO_FLAG if it does not. */
gk_flag_kind gk_mapping_flag(const char *name);

/* Gives a translated mapping as YAML, for the caller to free(). Its paths are absolute, except that
 * those inside `folder` are relative to it. That is NULL, or an absolute path without a slash at
 * its end. Gives GK_INVALID for a mapping that was not translated, or that has read a pipe. */
gk_status gk_mapping_print(const gk_mapping *mapping, const char *folder, char **text,
                           gk_error *error);

/* Reads the sources and builds the store. `path`, `options` and `report` are as for gk_builder_open
 * and gk_builder_finish. */
gk_status gk_mapping_build(const gk_mapping *mapping, const char *path,
                           const gk_build_options *options, gk_report **report, gk_error *error);

void gk_mapping_free(gk_mapping *mapping);

GK_END_API

#endif
