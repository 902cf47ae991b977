/* Makes the table in which the ends of edges find their keys. It lies in temporary files that are
 * then mapped, so its eight bytes a vertex, and any longer keys, are pages that the system can
 * reclaim. */
#ifndef GK_OUTPUT_EXPORT_KEY_TABLE_H
#define GK_OUTPUT_EXPORT_KEY_TABLE_H

#include "base/spill_file.h"
#include "output/arrow/table_scan.h"
#include "output/export/exporter.h"

typedef struct {
    gk_spill_file words;
    gk_spill_file bytes;
    gk_vertex_keys keys;
} gk_key_table;

#define GK_KEY_TABLE_INIT                                                                          \
    ((gk_key_table){.words.file = GK_TEMP_FILE_INIT, .bytes.file = GK_TEMP_FILE_INIT})

/* The files are in `folder`. Release the table even if this fails. */
gk_status gk_key_table_make(gk_key_table *table, const gk_exporter *exporter, const char *folder);
void gk_key_table_release(gk_key_table *table);

#endif
