/* A Parquet or Arrow IPC file as a source, which helper processes decode.
 *
 * A file has pieces, such as row groups, and a scan is one process that works through one piece. A
 * chunk is a scan's next reply. Taking a chunk only chooses the scan, so that the waiting is done
 * outside the caller's lock. A cursor takes a scan that is idle, or else starts the next piece, or
 * else queues for a busy one. So there are never more scans than cursors, and all cursors have work
 * even if the file is one piece. */
#ifndef GK_SOURCE_ARROW_FILE_SOURCE_H
#define GK_SOURCE_ARROW_FILE_SOURCE_H

#include "source/source.h"

/* Its options need `helpers`. */
const gk_source_format *gk_arrow_file_source(void);

/* Returns whether a file is Parquet or Arrow IPC, by its bytes. A pipe must have been spooled. */
bool gk_input_is_columnar(const gk_input *input);

/* Fails for a file that is something else, in a source of those. */
gk_status gk_input_fail_not_columnar(const gk_input *input, gk_error *error);

#endif
