/* Converts a batch of rows to vertices and edges.
 *
 * The rules run one after another, each on all the rows, a column at a time. Where a label or a
 * type comes from a column, the rows are first grouped by it. Only when every rule has run is
 * anything fed to the builder, so a bad row contributes nothing. */
#ifndef GK_MAPPING_LOAD_CONVERT_H
#define GK_MAPPING_LOAD_CONVERT_H

#include "mapping/load/converter.h"

/* Feeds a batch's rows to the builder, or records them as bad, which is no failure. */
gk_status gk_convert(gk_converter *converter, const gk_batch *batch);

#endif
