/* Regular expressions, through PCRE2, with a limit on the work that one match may take. */
#ifndef GK_EXPR_REGEX_H
#define GK_EXPR_REGEX_H

#include "base/buf.h"

typedef struct gk_regex gk_regex;

/* A wrong pattern is GK_INVALID. `whole`: it must match all of a text. */
gk_status gk_regex_compile(gk_bytes pattern, bool whole, gk_regex **regex, gk_error *error);
void gk_regex_free(gk_regex *regex);

/* Groups count from 1; 0 is the whole match. A group without a name gives NULL. */
size_t gk_regex_groups(const gk_regex *regex);
const char *gk_regex_group_name(const gk_regex *regex, size_t group);

/* One thread's memory for matching. NULL is a fresh one. */
typedef struct gk_matcher gk_matcher;

void gk_matcher_free(gk_matcher *matcher);

/* Looks from `start` on, in UTF-8. GK_DONE if there is no match; GK_BAD_DATA past the limit. */
gk_status gk_regex_match(const gk_regex *regex, gk_bytes text, size_t start, gk_matcher **matcher,
                         gk_error *error);

/* A group of the last match in `text`. Its data is NULL if it took no part. */
gk_bytes gk_matcher_group(const gk_matcher *matcher, gk_bytes text, size_t group);

#endif
