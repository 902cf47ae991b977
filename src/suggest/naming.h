/* Names the labels, edge types and sources. No two tables get the same name. */
#ifndef GK_SUGGEST_NAMING_H
#define GK_SUGGEST_NAMING_H

#include "suggest/suggestion.h"

/* Running out of memory marks the suggestion's arena as failed. */
void gk_suggest_assign_names(gk_suggestion *suggestion);

#endif
