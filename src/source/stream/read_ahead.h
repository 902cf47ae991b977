/* The stream layer that decodes ahead of its reader, on a thread of its own. Workers take chunks
 * from a stream under a lock, and with this layer they only copy bytes while they hold it:
 *
 *    the layers below --(the layer's thread)--> a ring of blocks --(the reader's thread)--> bytes
 *
 * The reader gets the same bytes as without the layer. An error comes after the bytes of all the
 * reads that succeeded before it, and every later read repeats it. gk_stream_close stops the thread
 * and waits for it.
 *
 * The ring is charged to the stream's budget. It takes 512 KiB, or a sixteenth of what is left of
 * the budget if that is less. */
#ifndef GK_SOURCE_STREAM_READ_AHEAD_H
#define GK_SOURCE_STREAM_READ_AHEAD_H

#include "source/stream/stream.h"

/* Pushes the layer if some layer decodes, and at least 1 MiB of the file is left. It does nothing
 * if the stream already has the layer, if the budget is nearly spent, or if the thread cannot be
 * started. It fails only when out of memory, and then leaves the stream as it was.
 *
 * The stream may have been partly read. From now on the layers below, and any callbacks of theirs,
 * run on the new thread, so the caller must not use a pointer to them. */
gk_status gk_stream_read_ahead(gk_stream **top, gk_error *error);

#endif
