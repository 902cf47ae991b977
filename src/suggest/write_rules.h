/* Writes a source's vertices and edges, and the types of their properties. */
#ifndef GK_SUGGEST_WRITE_RULES_H
#define GK_SUGGEST_WRITE_RULES_H

#include "suggest/writer.h"

/* These two write for the writer's table. */
void gk_write_rules(gk_writer *w);
void gk_write_types(gk_writer *w);

/* Returns a list of the columns' names as YAML, or the name alone if there is one and not
 * `as_list`. It lies in the writer's scratch buffer. */
const char *gk_format_names(gk_writer *w, gk_suggest_column *const *columns, size_t count,
                            bool as_list);

#endif
