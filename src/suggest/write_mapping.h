/* Writes the mapping that a round's choices make. */
#ifndef GK_SUGGEST_WRITE_MAPPING_H
#define GK_SUGGEST_WRITE_MAPPING_H

#include "suggest/writer.h"

#define GK_SUGGESTED_BY                                                                            \
    "# Suggested by graphkiln from every row. Rename what you like, and check the lines that say " \
    "Unsure.\n"

/* Fails only if memory runs out. */
gk_status gk_write_mapping(gk_writer *w, gk_error *error);

/* Writes the comment on a source's bad rows. */
void gk_write_bad_rows(gk_writer *w, uint64_t count, const char *first);

#endif
