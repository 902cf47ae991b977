/* Writes the mapping that builds a store again from its Parquet files.
 *
 * The mapping names every column that it uses, exactly as the file does, and so depends on no loose
 * match. It declares only the types of keys, since the files have those of the properties. */
#ifndef GK_OUTPUT_EXPORT_PARQUET_MAPPING_H
#define GK_OUTPUT_EXPORT_PARQUET_MAPPING_H

#include "output/arrow/table.h"

typedef struct {
    const char *name;
    gk_arrow_table *table;
} gk_table_file;

/* `files` has one for each key space, and then one for each edge type. It fails if the mapping is
 * too large for a build to read. */
gk_status gk_make_parquet_mapping(gk_buf *out, const gk_schema *schema, const gk_table_file *files,
                                  gk_error *error);

#endif
