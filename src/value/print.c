#include "value/print.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "value/calendar.h"

static void print_padded(gk_buf *out, uint64_t n, size_t width) {
    char digits[20];
    size_t at = sizeof digits;
    do {
        digits[--at] = (char)('0' + n % 10);
        n /= 10;
    } while (n || sizeof digits - at < width);
    gk_buf_add(out, digits + at, sizeof digits - at);
}

void gk_print_unsigned(gk_buf *out, uint64_t n) {
    print_padded(out, n, 1);
}

static void print_signed(gk_buf *out, int64_t n, size_t width) {
    if (n < 0) gk_buf_add_byte(out, '-');
    print_padded(out, n < 0 ? 0 - (uint64_t)n : (uint64_t)n, width);
}

/* digits[0].digits[1..] times ten to the exponent. */
typedef struct {
    char digits[18];
    size_t count;
    long exponent;
} decimal;

/* Any decimal of 15 digits survives a normal double, so fewer need not be tried. */
static decimal shortest_decimal(double magnitude) {
    char text[40];
    for (int precision = isnormal(magnitude) ? 14 : 0; precision <= 16; precision++) {
        snprintf(text, sizeof text, "%.*e", precision, magnitude);
        if (strtod(text, NULL) == magnitude) break;
    }
    decimal result = {0};
    const char *at = text;
    for (; *at != 'e'; at++)
        if (*at >= '0' && *at <= '9') result.digits[result.count++] = *at;
    result.exponent = strtol(at + 1, NULL, 10);
    while (result.count > 1 && result.digits[result.count - 1] == '0')
        result.count--;
    return result;
}

/* Prints every place from the first digit or the units down to the last digit or the tenths. */
static void print_positional(gk_buf *out, const decimal *number) {
    long lowest = number->exponent - (long)number->count + 1;
    for (long place = number->exponent > 0 ? number->exponent : 0; place >= lowest || place >= -1;
         place--) {
        bool significant = place <= number->exponent && place >= lowest;
        if (place == -1) gk_buf_add_byte(out, '.');
        gk_buf_add(out, significant ? &number->digits[number->exponent - place] : "0", 1);
    }
}

static void print_float(gk_buf *out, double real) {
    if (signbit(real) && !isnan(real)) gk_buf_add_byte(out, '-');
    if (!isfinite(real)) {
        gk_buf_add_text(out, isnan(real) ? "NaN" : "Infinity");
        return;
    }
    decimal number = shortest_decimal(fabs(real));
    long exponent = number.exponent;
    bool scientific = exponent < -5 || exponent > 15;
    if (scientific) number.exponent = 0;
    print_positional(out, &number);
    if (scientific) gk_buf_format(out, "e%ld", exponent);
}

static void print_pair(gk_buf *out, char before, int64_t n) {
    gk_buf_add(out, &before, 1);
    print_padded(out, (uint64_t)n, 2);
}

static void print_date(gk_buf *out, int64_t days) {
    gk_civil date = gk_civil_from_days(days);
    print_signed(out, date.year, 4);
    print_pair(out, '-', date.month);
    print_pair(out, '-', date.day);
}

static void print_fraction(gk_buf *out, int32_t nanos) {
    size_t width = 9;
    if (nanos == 0) return;
    for (; nanos % 1000 == 0; nanos /= 1000)
        width -= 3;
    gk_buf_add_byte(out, '.');
    print_padded(out, (uint64_t)nanos, width);
}

static void print_offset(gk_buf *out, int32_t offset) {
    if (offset == 0) {
        gk_buf_add_byte(out, 'Z');
        return;
    }
    print_pair(out, offset < 0 ? '-' : '+', abs(offset) / 3600);
    print_pair(out, ':', abs(offset) / 60 % 60);
    if (offset % 60) print_pair(out, ':', abs(offset) % 60);
}

static void print_datetime(gk_buf *out, gk_datetime datetime) {
    int64_t local = datetime.seconds + datetime.offset;
    int64_t second = gk_floor_remainder(local, GK_DAY);
    print_date(out, gk_floor_divide(local, GK_DAY));
    print_pair(out, 'T', second / 3600);
    print_pair(out, ':', second / 60 % 60);
    print_pair(out, ':', second % 60);
    print_fraction(out, datetime.nanos);
    print_offset(out, datetime.offset);
}

void gk_print_scalar(gk_buf *out, const gk_value *value) {
    switch (value->type) {
    case GK_STRING: gk_buf_add_bytes(out, gk_value_text(value)); break;
    case GK_INT: print_signed(out, value->as.integer, 1); break;
    case GK_FLOAT: print_float(out, value->as.real); break;
    case GK_BOOL: gk_buf_add_text(out, value->as.boolean ? "true" : "false"); break;
    case GK_DATE: print_date(out, value->as.days); break;
    case GK_DATETIME: print_datetime(out, value->as.datetime); break;
    default: gk_buf_add_text(out, "null"); break;
    }
}

static void print_escape(gk_buf *out, uint8_t code) {
    static const char plain[] = "\"\\\n\r\t";
    const char *known = code ? strchr(plain, code) : NULL;
    if (known)
        gk_buf_format(out, "\\%c", "\"\\nrt"[known - plain]);
    else
        gk_buf_format(out, "\\u%04x", code);
}

void gk_print_json_string(gk_buf *out, gk_bytes text) {
    size_t done = 0;
    gk_buf_add_byte(out, '"');
    for (size_t i = 0; i < text.size; i++) {
        uint8_t byte = text.data[i];
        /* U+0080 to U+009F are controls too; in UTF-8 their second byte is their code. */
        bool wide = byte == 0xC2 && i + 1 < text.size && text.data[i + 1] < 0xA0;
        if (byte >= ' ' && byte != '"' && byte != '\\' && byte != 0x7F && !wide) continue;
        gk_buf_add(out, text.data + done, i - done);
        i += wide;
        print_escape(out, text.data[i]);
        done = i + 1;
    }
    if (done < text.size) gk_buf_add_bytes(out, gk_bytes_after(text, done));
    gk_buf_add_byte(out, '"');
}

static void print_json_scalar(gk_buf *out, const gk_value *value) {
    if (value->type == GK_STRING) {
        gk_print_json_string(out, gk_value_text(value));
        return;
    }
    bool bare = value->type == GK_NULL || value->type == GK_INT || value->type == GK_BOOL ||
                (value->type == GK_FLOAT && isfinite(value->as.real));
    if (!bare) gk_buf_add_byte(out, '"');
    gk_print_scalar(out, value);
    if (!bare) gk_buf_add_byte(out, '"');
}

void gk_print_json(gk_buf *out, const gk_value *value) {
    if (value->type != GK_LIST) {
        print_json_scalar(out, value);
        return;
    }
    gk_buf_add_byte(out, '[');
    for (size_t i = 0; i < value->as.list.count; i++) {
        if (i) gk_buf_add_byte(out, ',');
        print_json_scalar(out, &value->as.list.items[i]);
    }
    gk_buf_add_byte(out, ']');
}

char *gk_value_json(const gk_value *value) {
    gk_buf out = {0};
    gk_print_json(&out, value);
    const char *text = gk_buf_text(&out);
    char *copy = out.failed ? NULL : strdup(text);
    gk_buf_release(&out);
    return copy;
}
