/* The result of a query on a store as a source. Opening it starts the query, and taking a chunk
 * runs it for a batch of rows, which keep their types. */
#ifndef GK_SOURCE_QUERY_SOURCE_H
#define GK_SOURCE_QUERY_SOURCE_H

#include "source/source.h"

const gk_source_format *gk_query_source(void);

/* These give the store and the query's notes of such a reader. They last until it is closed. */
gk_store *gk_query_source_store(gk_source_reader *reader);
const char *const *gk_query_source_notes(gk_source_reader *reader, size_t *count);

#endif
