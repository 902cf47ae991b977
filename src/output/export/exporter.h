/* What the parts of an export share. A format reads the store in passes, on several threads:
 *
 *    ranges.h   cuts the ids into ranges, and brings their results to the caller's thread in order
 *    shapes.h   reads a batch, and sorts its rows into shapes: those that only differ in values
 *    lines.h    has the format make a template for each shape, and prints the rows through those
 *
 * So a format deals with names, labels and types once for each shape in a batch, and not for each
 * row. One that must declare its columns first surveys the shapes in a pass of its own. That also
 * finds the losses (losses.h), so they are known before anything is written. */
#ifndef GK_OUTPUT_EXPORT_EXPORTER_H
#define GK_OUTPUT_EXPORT_EXPORTER_H

#include "graphkiln/export.h"
#include "store/store.h"

typedef struct {
    gk_store *store;
    const gk_schema *schema;
    const gk_export_options *options;
    gk_error *error;
    unsigned threads;
    size_t shared_memory; /* the bytes that the threads may hold together */
    gk_arena arena;       /* for the caller's thread alone */
} gk_exporter;

/* Fails if the caller has asked the export to stop. */
static inline gk_status gk_export_poll(const gk_exporter *exporter) {
    const gk_export_options *options = exporter->options;
    if (!options->keep_going || options->keep_going(options->context)) return GK_OK;
    return gk_fail(exporter->error, GK_CANCELLED, "the export was cancelled");
}

/* Fails if the arena has run out of memory, or has been marked so for another allocation. */
static inline gk_status gk_export_check(const gk_exporter *exporter) {
    return exporter->arena.failed ? gk_fail_memory(exporter->error, NULL) : GK_OK;
}

/* Has a failure to write a temporary file name the export, since the user cannot choose the hidden
 * folder that it is in. Returns the status. */
static inline gk_status gk_export_blame_output(const gk_exporter *exporter, gk_status status) {
    if (status != GK_SYSTEM) return status;
    return gk_fail_system(exporter->error, exporter->error->system_error, "cannot write %s",
                          exporter->options->path);
}

#endif
