/* Chooses what each table's rows are: vertices or edges, and whether a column gives their label or
 * type. It also adds tables for the vertices that no file lists. */
#ifndef GK_SUGGEST_SHAPES_H
#define GK_SUGGEST_SHAPES_H

#include "suggest/suggestion.h"

/* Follows gk_choose_composites. */
void gk_choose_shapes(gk_suggestion *suggestion);

/* Returns whether every object in a member's parent has that member, and the parent is a column of
 * the file that holds nothing else. */
bool gk_member_is_complete(const gk_suggest_column *column);

#endif
