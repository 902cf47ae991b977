/* Writes a query's rows: gk_export_result, and a sample of them for a report. */
#ifndef GK_OUTPUT_RESULT_RESULT_H
#define GK_OUTPUT_RESULT_RESULT_H

#include "base/arena.h"
#include "graphkiln/export.h"

/* The number of a query's rows, and the first of them in two formats. */
typedef struct {
    uint64_t count;
    uint64_t kept;
    const char *table;      /* It is empty if no row is kept. */
    const char *json_lines; /* in ASCII */
} gk_result_sample;

/* Runs a query to its end. It keeps at most `limit` rows, and no more than fit in `room` bytes of
 * JSON. The texts are put in the arena. */
gk_status gk_sample_result(gk_query *query, uint64_t limit, size_t room, gk_arena *arena,
                           gk_result_sample *sample, gk_error *error);

#endif
