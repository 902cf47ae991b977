#include "source/csv/options.h"

/* This byte occurs in no UTF-8 text, so it never splits a line. */
#define NO_DELIMITER "\xFF"

void gk_csv_options_for_lines(gk_csv_options *options) {
    static const char *const header[] = {"line"};
    options->dialect = (gk_csv_dialect){gk_bytes_of(NO_DELIMITER), .quote = GK_NO_BYTE,
                                        .escape = GK_NO_BYTE, .comment = options->dialect.comment};
    options->rules = (gk_csv_row_rules){.advice = options->rules.advice};
    options->header = header;
    options->header_count = 1;
}

bool gk_csv_options_are_for_lines(const gk_csv_options *options) {
    return gk_bytes_equal(options->dialect.delimiter, gk_bytes_of(NO_DELIMITER));
}

const char *gk_comment_advice(const gk_advice *advice, uint8_t mark) {
    return GK_ADVICE(advice, comment,
                     mark == '#'   ? "comment: \"#\" or comment: none"
                     : mark == '%' ? "comment: \"%\" or comment: none"
                                   : "comment: \"//\" or comment: none");
}
