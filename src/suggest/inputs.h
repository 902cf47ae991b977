/* Gathers the caller's files, folders and streams into tables. */
#ifndef GK_SUGGEST_INPUTS_H
#define GK_SUGGEST_INPUTS_H

#include "suggest/suggestion.h"

/* Afterwards each table has its inputs, its words, and the options that read it. */
gk_status gk_suggest_add_inputs(gk_suggestion *suggestion, const gk_suggest_input *inputs,
                                size_t count, gk_error *error);

#endif
