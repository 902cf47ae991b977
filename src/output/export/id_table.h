/* Holds the text by which an edge's line names each vertex.
 *
 * To find a key in the store, decode it and print it costs several times as much as the rest of the
 * line. So each vertex's text is printed once, into a temporary file that is then mapped. With its
 * offset, a text takes eight bytes more than its length, in pages that the system can reclaim. */
#ifndef GK_OUTPUT_EXPORT_ID_TABLE_H
#define GK_OUTPUT_EXPORT_ID_TABLE_H

#include "base/spill_file.h"
#include "output/export/lines.h"

typedef struct {
    gk_spill_file offsets;
    gk_spill_file bytes;
    gk_vertex_texts texts;
} gk_id_table;

/* Prints the texts, with the templates that `compile` makes for shapes that have only a key. The
 * files are in `folder`. Release the table even if this fails. */
gk_status gk_id_table_make(gk_id_table *table, const gk_exporter *exporter, const char *folder,
                           bool (*compile)(const void *, const gk_shape *, gk_template *),
                           const void *context);
void gk_id_table_release(gk_id_table *table);

#endif
