/* A whole store in another format, streamed: docs/export.md describes each. */
#ifndef GRAPHKILN_EXPORT_H
#define GRAPHKILN_EXPORT_H

#include "graphkiln/reader.h"

typedef enum {
    GK_EXPORT_JSONL,
    GK_EXPORT_NEO4J,
    GK_EXPORT_NEPTUNE,
    GK_EXPORT_GRAPHML
} gk_export_format;

typedef struct {
    gk_export_format format;
    /* A file that appears whole or not at all; if NULL, `write` gets the bytes. For Neo4j and
     * Neptune it is a folder of such files, which is made if need be. */
    const char *path;
    bool force; /* replace existing files */
    bool
        strict; /* fail with GK_BAD_DATA, and write nothing, if the format cannot hold some value */
    int (*write)(void *context, const void *data, size_t size); /* returns 0 or an errno value */
    /* Gets a line, safe on a terminal, for each kind of thing that the format cannot hold. If it is
     * NULL, the export is strict. */
    void (*warn)(void *context, const char *message);
    void *context;
} gk_export_options;

gk_status gk_export(gk_store *store, const gk_export_options *options, gk_error *error);

#endif
