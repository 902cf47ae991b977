/* Reads Parquet and Arrow IPC files with Arrow's C++ library, and gives them by the Arrow C data
 * interface. A file has pieces, which can be read apart from each other: the row groups of a
 * Parquet file, or the whole of an IPC file.
 *
 * Call order: open; start a piece and take its batches, any number of times; close. */
#ifndef GK_ARROW_FILE_READER_H
#define GK_ARROW_FILE_READER_H

#include <stddef.h>

#include "graphkiln/arrow.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "columnar/magic.h"

typedef struct file_reader file_reader;

/* Why a call failed. Each that can fail returns false, and fills one of these. */
typedef struct {
    bool out_of_memory;
    char reason[400];
} arrow_failure;

/* What a column of a Parquet file is, where its Arrow type does not say. */
typedef enum { LEAF_PLAIN, LEAF_INT96, LEAF_ENUM, LEAF_INTERVAL } leaf_kind;

/* The reader takes over the file, and is to be closed whatever the result. The schema is the
 * caller's to release. In it an INT96 is a timestamp in microseconds. */
bool file_reader_open(int fd, uint64_t size, gk_columnar_format format, size_t memory,
                      file_reader **reader, struct ArrowSchema *schema, arrow_failure *failure);
void file_reader_close(file_reader *reader);

size_t file_reader_piece_count(const file_reader *reader);

/* Returns -1 if the number is unknown. */
int64_t file_reader_piece_rows(const file_reader *reader, size_t piece);

/* Leaves are the types without children, and are counted in the order of the schema. */
leaf_kind file_reader_leaf_kind(const file_reader *reader, size_t leaf);

/* Returns the bytes that the library holds for the file. */
size_t file_reader_memory(const file_reader *reader);

/* Starts on some columns of a piece, with batches of about `size` bytes where it has the choice. */
bool file_reader_start(file_reader *reader, size_t piece, const int *columns, size_t count,
                       size_t size, arrow_failure *failure);

/* Gives the next batch, or a released one at the end. If any column has an INT96, `in_nanos` is the
 * same batch with those in nanoseconds, modulo 2^64. If not, it is left released. */
bool file_reader_next(file_reader *reader, struct ArrowArray *batch, struct ArrowArray *in_nanos,
                      arrow_failure *failure);

/* Lets go of the pages of a mapped file that have been read. */
void file_reader_forget_pages(const file_reader *reader);

#ifdef __cplusplus
}
#endif

#endif
