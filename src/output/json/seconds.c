#include "output/json/seconds.h"

#include <stdio.h>
#include <stdlib.h>

/* printf's decimal point follows the locale, so only its digits are kept. */
void gk_json_write_seconds(gk_json_writer *json, double seconds) {
    static const char digits[] = "-0123456789";
    gk_buf *out = gk_json_begin_raw(json);
    char text[40];
    snprintf(text, sizeof text, "%.6g", seconds);
    const char *exponent = strchrnul(text, 'e');
    const char *point = text + strspn(text, digits);
    gk_buf_add(out, text, (size_t)(point - text));
    if (point < exponent) {
        const char *fraction = point + strcspn(point, digits);
        gk_buf_format(out, ".%.*s", (int)strspn(fraction, digits), fraction);
    } else if (!*exponent) {
        gk_buf_add_text(out, ".0");
    }
    if (*exponent) gk_buf_format(out, "e%ld", strtol(exponent + 1, NULL, 10));
}
