/* Chooses each table's key and each column's target: the reading with the most weight, marked as
 * unsure if another is close. */
#ifndef GK_SUGGEST_RELATIONS_H
#define GK_SUGGEST_RELATIONS_H

#include "suggest/suggestion.h"

void gk_choose_keys(gk_suggestion *suggestion);
void gk_choose_links(gk_suggestion *suggestion);

/* Gives keys and their references one type, and one idea of what stands for none. This comes last.
 */
void gk_agree_on_keys(gk_suggestion *suggestion);

#endif
