/* The settings with which a CSV file is read. */
#ifndef GK_SOURCE_CSV_OPTIONS_H
#define GK_SOURCE_CSV_OPTIONS_H

#include "base/advice.h"
#include "source/csv/tokenizer.h"
#include "source/json/items.h"

/* What an empty field is: absent unless it is in quotes, always absent, or always text. */
typedef enum { GK_EMPTY_BY_QUOTES, GK_EMPTY_ABSENT, GK_EMPTY_TEXT } gk_empty_rule;

/* Whether a field may hold line ends. The default is that it may, unless it looks like rows. */
typedef enum { GK_MULTILINE_CHECKED, GK_MULTILINE_ALLOWED, GK_MULTILINE_REFUSED } gk_multiline_rule;

/* How rows are taken once they are split. All zeros is the default. */
typedef struct {
    bool trim;       /* fields that are not in quotes */
    bool trim_start; /* drop only the spaces that start them */
    gk_empty_rule empty;
    bool may_be_short;      /* the fields that a row lacks are absent */
    bool may_be_long;       /* those past the last column are left out */
    bool quotes_fill;       /* a row with "" in it is not blank */
    bool keeps_header_rows; /* A row with the header's names is data. */
    gk_multiline_rule multiline;
    const gk_advice *advice;
} gk_csv_row_rules;

typedef struct {
    gk_csv_dialect dialect; /* an empty delimiter is found from the file */
    gk_csv_row_rules rules;
    bool keep_spaces; /* never take those after a delimiter for part of it */
    const char *encoding;
    uint64_t skip;             /* lines to pass over before anything else */
    const char *const *header; /* for a file that has none */
    size_t header_count;
    bool has_header;           /* The first line is one even if it looks like a row. */
    bool no_comments;          /* The first lines are rows even if they look like comments. */
    const char *const *needed; /* columns by which the header is known */
    size_t needed_count;
    bool json_items; /* read it through gk_stream_json_items */
    gk_json_path json_path;
    gk_json_item_callback watcher;
    bool guess; /* where a line may be a title or the header, take it for a title */
} gk_csv_options;

/* Makes each line one field. */
void gk_csv_options_for_lines(gk_csv_options *options);
bool gk_csv_options_are_for_lines(const gk_csv_options *options);

/* Returns, for a message, the settings that say whether a line that starts with `mark` is a
 * comment. */
const char *gk_comment_advice(const gk_advice *advice, uint8_t mark);

#endif
