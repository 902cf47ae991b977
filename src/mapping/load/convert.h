/* Converts rows to vertices and edges.
 *
 * Every rule's key and cells are first made in one buffer. Only when the whole row has come out
 * without a fault is any of it fed to the builder, so a bad row contributes nothing. */
#ifndef GK_MAPPING_LOAD_CONVERT_H
#define GK_MAPPING_LOAD_CONVERT_H

#include "mapping/load/converter.h"

/* Feeds a row to the builder, or records it as bad, which is no failure. */
gk_status gk_convert(gk_converter *converter, const gk_field *fields, gk_row_id row_id);

#endif
