/* Runs queries and prints their rows, for the commands query and shell. */
#ifndef SCRIPT_H
#define SCRIPT_H

#include "option.h"

typedef struct {
    gk_query_options query;
    gk_result_options result;
    gk_property *parameters; /* with room for one from each argument */
    bool has_format;
    bool follows_rows; /* Those of an earlier query come before, so an empty line is due. */
    /* The limits of a table: 0 where they depend on the terminal, or NO_LIMIT. */
    uint64_t rows;
    uint64_t width;
    const char *limit_prefix; /* what stands before the word that changes one */
} script_options;

#define NO_LIMIT UINT64_MAX

enum { ROWS = OWN_OPTIONS, WIDTH, OWN_SCRIPT_OPTIONS };

/* clang-format off */
#define SCRIPT_OPTIONS \
    {"format", required_argument, NULL, 'F'}, \
    {"param", required_argument, NULL, 'p'}, \
    {"verbatim", no_argument, NULL, 'v'}, \
    {"rows", required_argument, NULL, ROWS}, \
    {"width", required_argument, NULL, WIDTH}, \
    QUERY_OPTIONS

#define SCRIPT_HELP \
    "  --param NAME=JSON  the value of $NAME; a string needs double quotes\n" \
    "  --format FORMAT    table (the default), csv, jsonl, parquet or arrow\n" \
    "  --verbatim         in CSV, put no ' before text that a spreadsheet would take for a formula\n" \
    "  --rows N           the most that a table shows, or all; default: 40 on a terminal\n" \
    "  --width N          the most that a table takes, or all; default: that of a terminal\n" \
    "  --timeout SECONDS  for each query; default: none\n" \
    "  --memory SIZE      for each query; default: 1G\n" \
    "  --threads N        default: one for each processor\n" \
    "  --temp-dir DIR     for sorts and groups that outgrow the memory; default: the system's\n"
/* clang-format on */

/* The name of each gk_result_format, and then NULL. */
extern const char *const result_formats[];

static inline bool is_binary(gk_result_format format) {
    return format == GK_RESULT_PARQUET || format == GK_RESULT_ARROW;
}

script_options script_defaults(gk_property *parameters, const char *limit_prefix);

/* Takes an option if it is one of the above. */
void script_take_option(const command *of, int code, script_options *options);

/* Parses the limit of a table, and returns false if the text is none. */
bool parse_limit(const char *text, uint64_t *limit);

/* Sets the format from the extension of the file, unless it has been chosen. Returns false if that
 * names none. */
bool script_settle_format(script_options *options);

/* Runs each query of the text, up to the first that fails. Returns GK_DONE if it has none. */
gk_status script_run(gk_reader *reader, const char *text, size_t size,
                     const script_options *options, gk_error *error);

#endif
