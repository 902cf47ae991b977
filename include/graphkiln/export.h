/* A whole store in another format, streamed: docs/commands.md describes each. */
#ifndef GRAPHKILN_EXPORT_H
#define GRAPHKILN_EXPORT_H

#include "graphkiln/reader.h"

typedef enum { GK_EXPORT_JSONL } gk_export_format;

typedef struct {
    gk_export_format format;
    const char *path; /* a file that appears whole or not at all; if NULL, `write` gets the bytes */
    bool force;       /* replace an existing file */
    int (*write)(void *context, const void *data, size_t size); /* returns 0 or an errno value */
    void *context;
} gk_export_options;

gk_status gk_export(gk_store *store, const gk_export_options *options, gk_error *error);

#endif
