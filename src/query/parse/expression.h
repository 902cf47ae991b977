/* Parses the forms that queries add to expressions: parameters, aggregates, subqueries, patterns,
 * tests of labels and map projections. */
#ifndef GK_QUERY_PARSE_EXPRESSION_H
#define GK_QUERY_PARSE_EXPRESSION_H

#include "query/parse/parser.h"

const gk_grammar *gk_query_grammar(void);

#endif
