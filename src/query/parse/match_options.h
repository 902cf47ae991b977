/* Parses the words around a MATCH's patterns: its mode, their selectors, and hints. */
#ifndef GK_QUERY_PARSE_MATCH_OPTIONS_H
#define GK_QUERY_PARSE_MATCH_OPTIONS_H

#include "query/parse/parser.h"

/* Returns whether a mode or a selector comes next. */
bool gk_parser_at_match_option(const gk_parser *parser);

/* Each of these takes nothing if the query has left its part out. */
void gk_parse_match_mode(gk_parser *parser);
void gk_parse_selector(gk_parser *parser, gk_pattern *pattern);

/* A hint never changes a result, and the planner takes none. */
void gk_parse_hints(gk_parser *parser);

#endif
