/* Tells Parquet and Arrow IPC files by their bytes. */
#ifndef GK_COLUMNAR_MAGIC_H
#define GK_COLUMNAR_MAGIC_H

#include <stdint.h>

typedef enum { GK_NOT_COLUMNAR, GK_PARQUET, GK_IPC_FILE, GK_IPC_STREAM } gk_columnar_format;

/* A Parquet file is known by either end, so one that is cut off is still taken for Parquet. A file
 * that cannot be read is of no format. */
gk_columnar_format gk_columnar_format_of(int fd, uint64_t size);

#endif
