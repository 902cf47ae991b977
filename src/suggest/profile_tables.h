/* Reads the tables twice. The first reading samples each column, and chooses its type from its
 * values and its name. The second counts how many of the sampled values each candidate key
 * contains. */
#ifndef GK_SUGGEST_PROFILE_TABLES_H
#define GK_SUGGEST_PROFILE_TABLES_H

#include "suggest/suggestion.h"

gk_status gk_suggest_profile_tables(gk_suggestion *suggestion, unsigned threads, gk_error *error);

#endif
