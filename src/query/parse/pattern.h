/* Parses patterns. Their properties and the labels of their vertices become conditions of the
 * MATCH, as if they stood in its WHERE. */
#ifndef GK_QUERY_PARSE_PATTERN_H
#define GK_QUERY_PARSE_PATTERN_H

#include "query/parse/parser.h"

/* Parses patterns and their WHERE into a MATCH clause. With `single`, it takes one pattern and no
 * WHERE. */
gk_clause *gk_parse_match(gk_parser *parser, bool single);

/* Parses a shortest path that is used as a value into a MATCH clause. The pattern gets a variable,
 * through which the caller can return the path. */
gk_clause *gk_parse_shortest(gk_parser *parser);

/* Returns whether what comes next is the patterns of a MATCH, rather than a clause. */
bool gk_parser_at_patterns(const gk_parser *parser);

/* Returns whether a pattern with an edge starts `ahead` tokens after the next one. */
bool gk_parser_at_pattern(const gk_parser *parser, size_t ahead);

#endif
