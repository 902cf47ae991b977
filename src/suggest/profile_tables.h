/* Reads the tables twice: first for each column's type and a sample of its values, and then to
 * count how many of the sampled values each candidate key contains. */
#ifndef GK_SUGGEST_PROFILE_TABLES_H
#define GK_SUGGEST_PROFILE_TABLES_H

#include "suggest/suggestion.h"

gk_status gk_suggest_profile_tables(gk_suggestion *suggestion, unsigned threads, gk_error *error);

#endif
