/* Runs a pass over all vertices or all edges on several threads, and hands its results to the
 * caller's thread in order of id.
 *
 * A thread claims the next range, which is one chunk of columns, and leaves its output in a ring.
 * The caller's thread commits the ring's oldest entry whenever that is ready, and otherwise works
 * on a range too. Where ranges are cut depends on the store alone.
 *
 * Work that is done ahead has a budget, and stops at GK_RANGE_OUTPUT bytes for a range. Whatever is
 * left of a range, for those reasons or because of an error, the caller's thread does at its turn,
 * piece by piece and without a budget. So very long rows are held one at a time, and the error that
 * is reported is the first in order of id. */
#ifndef GK_OUTPUT_EXPORT_RANGES_H
#define GK_OUTPUT_EXPORT_RANGES_H

#include "output/export/exporter.h"
#include "store/scan/scan.h"
#include "value/timezone.h"

#define GK_RANGE_OUTPUT (4 * GK_MIB)

/* What one thread reads and decodes with. */
typedef struct {
    gk_budget *budget;
    gk_scan scan;
    gk_arena values; /* holds the items of the value that was decoded last */
    gk_buf scratch;  /* Its failure fails the batch. */
    gk_zone_cache zones;
} gk_export_worker;

/* What some consecutive rows have given. The pass decides what the buffers hold, but any rows give
 * at least one item. */
typedef struct {
    gk_buf text;
    gk_buf items;
    size_t longest_line;
} gk_range_output;

typedef struct {
    bool of_edges;
    unsigned parts; /* what `run` scans */
    /* Adds one or more rows from `*next` on and before `end` to the output, and moves `*next` past
     * them. It runs on any thread, and may be given the same rows again. */
    gk_status (*run)(const void *context, gk_export_worker *worker, gk_id *next, gk_id end,
                     gk_range_output *output, gk_error *error);
    /* Runs on the caller's thread, and reports to the exporter's error. */
    gk_status (*commit)(void *context, const gk_range_output *output);
    void *context;
} gk_range_pass;

/* Runs a pass. After each commit it asks the caller whether to go on. */
gk_status gk_export_ranges(const gk_exporter *exporter, const gk_range_pass *pass);

#endif
