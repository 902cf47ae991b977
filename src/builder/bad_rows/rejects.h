/* The file of rejects: a line of JSON for each bad row, as docs/bad-rows.md describes.
 *
 * Call order: open, with the builder; init; add each problem, in input order; publish; release. The
 * last four do nothing if the build has no such file. It holds one row and 64 KiB of lines. */
#ifndef GK_BUILDER_BAD_ROWS_REJECTS_H
#define GK_BUILDER_BAD_ROWS_REJECTS_H

#include "builder/bad_rows/problem.h"
#include "value/json_writer.h"

typedef struct {
    gk_builder *builder;
    gk_buf text;
    gk_buf lines;        /* not yet written */
    gk_json_writer json; /* writes to `lines`, so the struct must not move */
    uint64_t written;
    bool in_row;   /* the last line is not ended, since its row may have more problems */
    bool has_more; /* That line has a list of further problems. */
    gk_row_id row_id;
} gk_rejects;

/* Opens the file, which gets its name only when it is published. A file of earlier rejects is
 * replaced even without `force`. */
gk_status gk_rejects_open(gk_builder *builder, gk_error *error);

void gk_rejects_init(gk_rejects *rejects, gk_builder *builder);
gk_status gk_rejects_add(gk_rejects *rejects, const gk_located_problem *problem, gk_error *error);
gk_status gk_rejects_publish(gk_rejects *rejects, gk_error *error);
void gk_rejects_release(gk_rejects *rejects);

#endif
