#include "source/csv/options.h"

const char *gk_comment_advice(const gk_advice *advice, uint8_t mark) {
    return GK_ADVICE(advice, comment,
                     mark == '#'   ? "comment: \"#\" or comment: none"
                     : mark == '%' ? "comment: \"%\" or comment: none"
                                   : "comment: \"//\" or comment: none");
}
