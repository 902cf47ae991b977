/* Names the sources, labels and edge types as a person would, and gathers the rules of each type.
 */
#ifndef GK_SUGGEST_NAMING_H
#define GK_SUGGEST_NAMING_H

#include "suggest/suggestion.h"

/* Also settles which types are unique, and which rules replace. */
void gk_assign_names(gk_suggestion *suggestion);

/* These three return a name in the arena, or NULL when out of memory. */

/* order_items gives OrderItem. */
const char *gk_label_of(gk_arena *arena, const gk_words *words);

/* person_works_at_company gives WORKS_AT, for edges between those. */
const char *gk_type_of_file(gk_arena *arena, const gk_words *file, const gk_words *from,
                            const gk_words *to);

/* Returns the rules of an edge type, or NULL. */
gk_suggest_edge_type *gk_find_edge_type(const gk_suggestion *suggestion, const char *name);

#endif
