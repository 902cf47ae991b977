/* Regular expressions, through PCRE2, with a limit on the work that one match may take. */
#ifndef GK_EXPR_REGEX_H
#define GK_EXPR_REGEX_H

#include "base/buf.h"

typedef struct gk_regex gk_regex;

/* Compiles a pattern. A wrong one is GK_INVALID. With `whole`, it must match all of a text. Any
 * number of threads may share the result. */
gk_status gk_regex_compile(gk_bytes pattern, bool whole, gk_regex **regex, gk_error *error);
void gk_regex_free(gk_regex *regex);

/* Groups are numbered from 1, and 0 is the whole match. The name of a group that has none is
 * NULL. */
size_t gk_regex_groups(const gk_regex *regex);
const char *gk_regex_group_name(const gk_regex *regex, size_t group);

/* One thread's memory for matching. Start with NULL; the first match allocates it. */
typedef struct gk_matcher gk_matcher;

void gk_matcher_free(gk_matcher *matcher);

/* Searches UTF-8 text from the byte `start` on. Returns GK_DONE if there is no match, and
 * GK_BAD_DATA if the search passes its limit. */
gk_status gk_regex_match(const gk_regex *regex, gk_bytes text, size_t start, gk_matcher **matcher,
                         gk_error *error);

/* Returns a group of the last match in `text`. Its data is NULL if it took no part in the match. */
gk_bytes gk_matcher_group(const gk_matcher *matcher, gk_bytes text, size_t group);

#endif
