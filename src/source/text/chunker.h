/* Reads a file of text, and cuts it into chunks of whole records, which threads can then read on
 * their own. Each format says where a chunk may end.
 *
 *    stream --> rest --> chunk (under the caller's lock) --> rows (on any thread)
 *
 * Memory is one chunk, or one record if that is longer. */
#ifndef GK_SOURCE_TEXT_CHUNKER_H
#define GK_SOURCE_TEXT_CHUNKER_H

#include "source/limits.h"
#include "source/stream/stream.h"
#include "source/text/scanner.h"
#include <pthread.h>

typedef struct {
    const gk_input *input;
    const gk_scanner *scanner;
    gk_stream *stream;
    gk_buf rest;     /* bytes that have been read, but are in no chunk yet */
    bool read_ahead; /* Set it to have a long file decoded on a thread of its own. */
    uint64_t chunks; /* read so far */
    bool ended;
    bool unended;  /* The end has been reached, and the last line has no line end. */
    uint64_t line; /* the line on which `rest` starts */
} gk_chunker;

/* Close the chunker whatever the result. */
gk_status gk_chunker_open(gk_chunker *file, const gk_input *input, const char *encoding,
                          const gk_scanner *scanner, gk_budget *budget, gk_error *error);
void gk_chunker_close(gk_chunker *file);

/* The next five are for what stands above a file's rows. */

/* Reads until there are enough whole lines to judge the file by, or at least one if they are long.
 * The sample is empty if the first line is too long for a header. */
gk_status gk_chunker_sample(gk_chunker *file, gk_bytes *sample, gk_error *error);

/* Reports that the first line is too long for a header. */
gk_status gk_chunker_fail_long_line(const gk_chunker *file, gk_error *error);

/* Returns up to `most` whole lines from the front of what has been read. */
gk_bytes gk_chunker_first_lines(const gk_chunker *file, uint64_t most, uint64_t *count);

/* Drops bytes from the front of what has been read. */
void gk_chunker_drop(gk_chunker *file, size_t size, uint64_t next_line);

/* Drops lines, and adds to `counted` how many there were. */
gk_status gk_chunker_skip(gk_chunker *file, uint64_t count, uint64_t *counted, gk_error *error);

/* Zero it and set the budget of its buffer to start. It can be used for one read after another. */
typedef struct {
    gk_buf bytes;
    bool ascii;    /* The bytes are ASCII, and so need no check for UTF-8. */
    uint64_t line; /* the line of its first record */

    /* This lock lets only one thread at a time hold a very long record. Unless it is NULL, a chunk
     * takes it before growing past `long_size`, and sets `is_long`. The caller then unlocks it. */
    pthread_mutex_t *long_rows;
    size_t long_size;
    bool is_long;
} gk_text_chunk;

/* Takes that lock if it is due for a chunk of this size. */
static inline void gk_text_chunk_lock_if_long(gk_text_chunk *chunk, size_t size) {
    if (chunk->long_rows && !chunk->is_long && size > chunk->long_size)
        chunk->is_long = !pthread_mutex_lock(chunk->long_rows);
}

/* Gives the size of the whole records at the start of a chunk, and moves the file's line past them.
 * `lines` are the chunk's whole lines. Returns false when out of memory. */
typedef bool (*gk_find_cut)(void *context, gk_chunker *file, gk_bytes lines, size_t *size);

/* Reads a chunk of about `size` bytes, or gives GK_DONE at the end of the file. Every line is a
 * record, except in a chunk with a quote or an escape, for which `find_cut` is asked. */
gk_status gk_chunker_read(gk_chunker *file, size_t size, gk_special_bytes specials,
                          gk_find_cut find_cut, void *context, gk_text_chunk *chunk,
                          gk_error *error);

#endif
