/* Checks that a name, or the declaration of a key space, an edge type or an index, is valid. */
#ifndef GK_BUILDER_DECLARATION_H
#define GK_BUILDER_DECLARATION_H

#include "base/bytes.h"
#include "graphkiln/builder.h"

/* Returns why some text cannot be a name, in words that follow the text in a message, or NULL if it
 * can. */
const char *gk_name_fault(gk_bytes name);

/* These fail with GK_INVALID. The registry makes the same checks itself. */
gk_status gk_name_check(gk_bytes name, gk_error *error);
gk_status gk_new_key_space_check(const gk_new_key_space *space, gk_error *error);
gk_status gk_new_edge_type_check(const gk_new_edge_type *type, gk_error *error);
gk_status gk_new_index_check(const char *const *properties, size_t count, gk_error *error);

#endif
