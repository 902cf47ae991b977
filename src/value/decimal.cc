#include "value/decimal.h"

#include <charconv>
#include <cstring>

/* The text is a digit, a point and more digits if there are any, and an exponent with a sign and
 * two or three digits. */
gk_decimal gk_shortest_decimal(double magnitude) {
    char text[32] = {};
    gk_decimal result = {};
    const char *end =
        std::to_chars(text, text + sizeof text, magnitude, std::chars_format::scientific).ptr;
    const char *mark = end[-4] == 'e' ? end - 4 : end - 5;
    result.digits[0] = text[0];
    std::memcpy(result.digits + 1, text + 2, 16);
    result.count = mark == text + 1 ? 1 : static_cast<size_t>(mark - text - 1);
    for (const char *at = mark + 2; at < end; at++)
        result.exponent = 10 * result.exponent + (*at - '0');
    if (mark[1] == '-') result.exponent = -result.exponent;
    return result;
}
