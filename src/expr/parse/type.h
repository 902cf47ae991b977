/* The grammar of types, as a type predicate has them. */
#ifndef GK_EXPR_PARSE_TYPE_H
#define GK_EXPR_PARSE_TYPE_H

#include "expr/eval/type_set.h"
#include "expr/parse/parser.h"

/* Parses a type or a union of types. Its list types lie in the compiler's arena. */
gk_type_set gk_parse_type(gk_parser *parser);

#endif
