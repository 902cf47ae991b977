/* Chooses each table's key, what its columns refer to, and whether its rows are edges.
 *
 * Shared values are the evidence, but small numbers are shared by chance: a column of ages lies
 * within almost any column of ids. Where the values prove nothing, names have to agree too. */
#ifndef GK_SUGGEST_RELATIONS_H
#define GK_SUGGEST_RELATIONS_H

#include "suggest/suggestion.h"

/* Running out of memory marks the suggestion's arena as failed. */
void gk_suggest_find_relations(gk_suggestion *suggestion);

/* Returns whether any column refers to the table. */
bool gk_suggest_is_target(const gk_suggestion *suggestion, const gk_suggest_table *table);

#endif
