/* Completes the name that is being typed in a query. */
#ifndef COMPLETE_QUERY_H
#define COMPLETE_QUERY_H

#include "parameters.h"
#include "string_list.h"

/* Adds the words that may replace the last of a text, and returns where that starts. */
const char *complete_query(gk_reader *reader, const parameter_set *parameters, const char *text,
                           string_list *words);

#endif
