/* The settings with which a CSV file is read. */
#ifndef GK_SOURCE_CSV_OPTIONS_H
#define GK_SOURCE_CSV_OPTIONS_H

#include "base/advice.h"
#include "source/csv/tokenizer.h"

/* An empty field is absent unless it is in quotes, or is always absent, or is always text. */
typedef enum { GK_EMPTY_BY_QUOTES, GK_EMPTY_ABSENT, GK_EMPTY_TEXT } gk_empty_rule;

/* Which spaces a field without quotes loses: none, the leading ones, or those at both ends. */
typedef enum { GK_TRIM_NONE, GK_TRIM_START, GK_TRIM_BOTH } gk_trim_rule;

/* This rule says whether a field may hold line ends. By default it may, unless its lines look like
 * rows (stray_quote.h). */
typedef enum { GK_MULTILINE_CHECKED, GK_MULTILINE_ALLOWED, GK_MULTILINE_REFUSED } gk_multiline_rule;

/* These rules apply to rows once they are split. All zeros gives the defaults. */
typedef struct {
    gk_trim_rule trim;
    gk_empty_rule empty;
    bool may_be_short;        /* A row may lack its last fields, which are then absent. */
    bool may_be_long;         /* A row may have extra fields, which are left out. */
    bool keeps_quoted_blanks; /* A row with "" in it is not blank. */
    bool keeps_header_rows;   /* A row with the header's names is data. */
    gk_multiline_rule multiline;
    const gk_advice *advice;
} gk_csv_row_rules;

typedef struct {
    gk_csv_dialect dialect; /* An empty delimiter is detected from the file. */
    gk_csv_row_rules rules;
    bool keep_spaces; /* Spaces after a delimiter are never taken as part of it. */
    const char *encoding;
    uint64_t skip;             /* lines to skip before anything else */
    const char *const *header; /* the columns' names, for a file without a header */
    size_t header_count;
    bool has_header;           /* The first line is a header even if it looks like a row. */
    bool no_comments;          /* The first lines are rows even if they look like comments. */
    const char *const *needed; /* the columns that the mapping uses, which identify the header */
    size_t needed_count;
    /* A line that may be a title or the header is taken for a title, and is no error. */
    bool guess;
} gk_csv_options;

/* Returns, for a message, the settings that say whether a line that starts with `mark` is a
 * comment. */
const char *gk_comment_advice(const gk_advice *advice, uint8_t mark);

#endif
