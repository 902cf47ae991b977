/* Writes a suggestion as a mapping with comments. Names from the files are always quoted or
 * escaped. */
#ifndef GK_SUGGEST_WRITE_MAPPING_H
#define GK_SUGGEST_WRITE_MAPPING_H

#include "suggest/suggestion.h"

/* Adds the YAML to `out`. Paths inside `folder`, unless that is NULL, are written relative to
 * it. */
void gk_suggest_write_mapping(const gk_suggestion *suggestion, const char *folder, gk_buf *out);

#endif
