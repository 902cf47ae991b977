/* Reads one property of a batch of vertices or edges.
 *
 * Ids that ascend closely, as those of a scan do, are decoded a range at a time. Others are read
 * singly, until tiles.h finds that their tile is worth decoding. */
#ifndef GK_QUERY_EXEC_PROPERTIES_H
#define GK_QUERY_EXEC_PROPERTIES_H

#include "query/exec/rows.h"

/* Each owner must be null or have the type `kind`, which is GK_VERTEX or GK_EDGE. */
const gk_values *gk_read_property(const gk_rows *rows, const gk_values *owners, gk_type kind,
                                  const gk_property_name *field);

#endif
