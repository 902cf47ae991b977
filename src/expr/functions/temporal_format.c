/* format(), which writes a date or a time by a pattern in the letters of Java's DateTimeFormatter.
 * Names are in English. */
#include <inttypes.h>
#include <stdlib.h>

#include "expr/eval/components.h"
#include "expr/eval/temporal.h"
#include "expr/functions/registry.h"
#include "value/print.h"
#include "value/scan.h"

/* A run of one letter in a pattern. */
typedef struct {
    char letter;
    size_t width;
} field;

static void add_number(gk_buf *out, int64_t number, size_t width) {
    gk_buf_format(out, "%0*" PRId64, (int)width, number);
}

/* Four letters give the whole name, five its initial, and fewer its first three letters. */
static void add_name(gk_buf *out, const char *name, size_t width) {
    gk_buf_add_byte(out, (uint8_t)(*name - 'a' + 'A'));
    gk_buf_add(out, name + 1, width == 4 ? strlen(name) - 1 : width == 5 ? 0 : 2);
}

/* Writes an offset as +01, +0100 or +01:00. The letter X has Z for UTC, and so has ZZZZZ. */
static void add_offset(gk_buf *out, int32_t offset, field f) {
    size_t form = f.letter == 'Z' && f.width < 4 ? 2 : f.width;
    const char *colon = form == 3 || form == 5 ? ":" : "";
    int seconds = abs(offset);
    if (!offset && (f.letter == 'X' || (f.letter == 'Z' && form == 5))) {
        gk_buf_add_byte(out, 'Z');
        return;
    }
    gk_buf_format(out, "%c%02d", offset < 0 ? '-' : '+', seconds / 3600);
    if (form > 1 || seconds / 60 % 60) gk_buf_format(out, "%s%02d", colon, seconds / 60 % 60);
    if (form > 3 && seconds % 60) gk_buf_format(out, "%s%02d", colon, seconds % 60);
}

/* Writes a field, given the component of the value that it shows. */
static void add_field(gk_buf *out, field f, int64_t n, const gk_value *value) {
    if (f.letter == 'E') {
        add_name(out, gk_weekday_names()[n - 1], f.width);
    } else if (strchr("ML", f.letter) && f.width > 2) {
        add_name(out, gk_month_names()[n - 1], f.width);
    } else if (strchr("Qq", f.letter) && f.width == 3) {
        gk_buf_format(out, "Q%d", (int)n);
    } else if (f.letter == 'a') {
        gk_buf_add_text(out, n < 12 ? "AM" : "PM");
    } else if (strchr("XxZ", f.letter)) {
        add_offset(out, (int32_t)n, f);
    } else if (f.letter == 'V' && value->as.datetime.zone) {
        gk_buf_add_text(out, value->as.datetime.zone);
    } else if (f.letter == 'V') {
        gk_print_offset(out, value->as.datetime.offset);
    } else {
        if (f.letter == 'y' && n == 0) n = 1; /* the year 1 BC */
        if (strchr("yu", f.letter) && f.width == 2) n %= 100;
        if (strchr("hK", f.letter)) n %= 12;
        if (strchr("hk", f.letter) && n == 0) n = f.letter == 'h' ? 12 : 24;
        for (size_t digits = 9; f.letter == 'S' && digits > f.width; digits--)
            n /= 10;
        add_number(out, n, f.width);
    }
}

static bool format_field(const gk_call *call, field f) {
    static const struct {
        const char *letters;
        const char *widths;
        const char *component;
    } known[] = {{"yu", "123456789", "year"},
                 {"Qq", "123", "quarter"},
                 {"ML", "12345", "month"},
                 {"d", "12", "day"},
                 {"D", "123", "ordinalDay"},
                 {"E", "12345", "dayOfWeek"},
                 {"a", "1", "hour"},
                 {"HhKk", "12", "hour"},
                 {"m", "12", "minute"},
                 {"s", "12", "second"},
                 {"Sn", "123456789", "nanosecond"},
                 {"Xx", "12345", "offsetSeconds"},
                 {"Z", "1235", "offsetSeconds"},
                 {"V", "2", "epochSeconds"}};
    for (size_t i = 0; i < GK_COUNT(known) && f.width < 10; i++) {
        gk_value part;
        if (!strchr(known[i].letters, f.letter) || !strchr(known[i].widths, '0' + (int)f.width))
            continue;
        if (!gk_numeric_component(call->arguments, gk_bytes_of(known[i].component), &part))
            return gk_eval_fail(call->eval, "format cannot write the letter %c for a %s", f.letter,
                                gk_type_code_name((gk_type_code)call->arguments->type));
        add_field(&call->eval->text, f, part.as.integer, call->arguments);
        return true;
    }
    return gk_eval_fail(call->eval,
                        "format does not support %zu of \"%c\" in a pattern; put text in single "
                        "quotes, or join parts such as day.week with +",
                        f.width, f.letter);
}

static bool format_by_pattern(const gk_call *call) {
    gk_bytes rest = gk_call_text(call, 1);
    bool quoted = false;
    while (rest.size && call->eval->text.size <= GK_MAX_TEXT) {
        field f = {(char)*rest.data, 1};
        if (!gk_eval_tick(call->eval)) return false;
        if (gk_scan_text(&rest, "''")) {
            gk_buf_add_byte(&call->eval->text, '\'');
            continue;
        }
        if (f.letter == '\'') {
            quoted = !quoted;
        } else if (quoted ||
                   !(gk_is_letter(*rest.data) || (f.letter && strchr("[]{}#", f.letter)))) {
            gk_buf_add_byte(&call->eval->text, *rest.data);
        } else {
            while (f.width < rest.size && rest.data[f.width] == *rest.data)
                f.width++;
            if (!format_field(call, f)) return false;
        }
        rest = gk_bytes_after(rest, f.width);
    }
    return !quoted || gk_call_fail_type(call, 1, "a pattern whose quotes are closed");
}

static bool format(const gk_call *call) {
    gk_type type = call->arguments->type;
    if (type == GK_DURATION && call->count == 2)
        return gk_eval_fail(call->eval, "a pattern for a duration is not supported; join parts "
                                        "such as span.hours with +");
    if (type != GK_DURATION && !gk_type_is_temporal(type))
        return gk_call_fail_type(call, 0, "a date, a time or a duration");
    if (call->count == 1) gk_eval_add_text(call->eval, call->arguments);
    return (call->count == 1 || format_by_pattern(call)) &&
           gk_eval_take_text(call->eval, call->result);
}

const gk_function *gk_temporal_format_functions(void) {
    static const gk_function all[] = {{"format", format, 1, 2, "?s", 0, {0}}, {0}};
    return all;
}
