/* Gives their meaning back to the three Parquet types that Arrow's library does not keep.
 *
 * It reads an ENUM and an INTERVAL as bare bytes. It reads an INT96, the timestamp of Spark, Hive
 * and Impala, in one unit: nanoseconds wrap around outside the years 1677 to 2262, and microseconds
 * lose digits. So that column is read in both, and becomes the struct of batch/arrow_parts.h. */
#ifndef GK_ARROW_PARQUET_TYPES_H
#define GK_ARROW_PARQUET_TYPES_H

#include "batch/arrow_type.h"
#include "file_reader.h"

/* Changes a schema that lies in the arena. */
void mend_schema(const file_reader *reader, struct ArrowSchema *schema, gk_arena *arena);

/* Returns an array of the mended type, or NULL if the arena fails. It lies in the arena, and shares
 * the given array's buffers. `in_nanos` is as file_reader_next gives it, or NULL. */
struct ArrowArray *mend_array(const gk_arrow_type *type, const struct ArrowArray *array,
                              const struct ArrowArray *in_nanos, gk_arena *arena);

#endif
