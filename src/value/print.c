#include "value/print.h"

#include <math.h>
#include <stdlib.h>

#include "value/calendar.h"
#include "value/decimal.h"

typedef enum { PLAIN, CYPHER } notation;

static void print_padded(gk_buf *out, uint64_t n, size_t width) {
    for (uint64_t limit = 10; width > 1; width--, limit *= 10)
        if (n < limit) gk_buf_add_byte(out, '0');
    gk_print_unsigned(out, n);
}

/* Returns the eight decimal digits of a number below 10^8, one in each byte and the first in the
 * lowest. It divides all the lanes of a word at once, by multiplying. */
static inline uint64_t spread_digits(uint32_t n) {
    uint64_t fours = n / 10000 | (uint64_t)(n % 10000) << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x0000007F0000007F;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000F;
    return tens | (twos - 10 * tens) << 8;
}

uint8_t *gk_store_unsigned(uint8_t *at, uint64_t n) {
    enum { EIGHT_DIGITS = 100000000 };
    bool whole = n >= EIGHT_DIGITS;
    if (whole) at = gk_store_unsigned(at, n / EIGHT_DIGITS);
    uint64_t digits = spread_digits((uint32_t)(n % EIGHT_DIGITS));
    unsigned zeros = whole ? 0 : (unsigned)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    gk_store64(at, (digits | GK_EACH_BYTE('0')) >> 8 * zeros);
    return at + 8 - zeros;
}

void gk_print_unsigned(gk_buf *out, uint64_t n) {
    uint8_t *at = gk_buf_room(out, GK_UNSIGNED_DIGITS);
    if (at) gk_buf_end_at(out, gk_store_unsigned(at, n));
}

void gk_print_integer(gk_buf *out, int64_t n) {
    uint8_t *at = gk_buf_room(out, 1 + GK_UNSIGNED_DIGITS);
    if (!at) return;
    *at = '-';
    gk_buf_end_at(out, gk_store_unsigned(at + (n < 0), n < 0 ? 0 - (uint64_t)n : (uint64_t)n));
}

static void print_signed(gk_buf *out, int64_t n, size_t width) {
    if (n < 0) gk_buf_add_byte(out, '-');
    print_padded(out, n < 0 ? 0 - (uint64_t)n : (uint64_t)n, width);
}

/* Prints every place from the first digit or the units down to the last digit or the tenths. The
 * exponent is from -5 to 15. */
static void print_positional(gk_buf *out, const gk_decimal *number) {
    enum { LONGEST = 24 };
    uint8_t *at = gk_buf_room(out, LONGEST);
    if (!at) return;
    size_t count = number->count;
    memset(at, '0', LONGEST);
    if (number->exponent < 0) {
        at[1] = '.';
        at += 1 - number->exponent;
        memcpy(at, number->digits, count);
        gk_buf_end_at(out, at + count);
        return;
    }
    size_t whole = (size_t)number->exponent + 1;
    for (size_t i = 0; i < count; i++)
        at[i + (i >= whole)] = (uint8_t)number->digits[i];
    at[whole] = '.';
    gk_buf_end_at(out, at + gk_max(count, whole + 1) + 1);
}

static void print_float(gk_buf *out, double real, notation style) {
    if (signbit(real) && !isnan(real)) gk_buf_add_byte(out, '-');
    if (!isfinite(real)) {
        gk_buf_add_text(out, isnan(real) ? "NaN" : "Infinity");
        return;
    }
    gk_decimal number = gk_shortest_decimal(fabs(real));
    long exponent = number.exponent;
    bool scientific =
        style == CYPHER ? exponent < -3 || exponent > 6 : exponent < -5 || exponent > 15;
    if (scientific) number.exponent = 0;
    print_positional(out, &number);
    if (scientific) gk_buf_format(out, "%c%ld", style == CYPHER ? 'E' : 'e', exponent);
}

void gk_print_float(gk_buf *out, double real) {
    print_float(out, real, PLAIN);
}

/* Prints a character, and then a number below 100 in two digits. */
static void print_pair(gk_buf *out, char before, int64_t n) {
    uint8_t *at = gk_buf_extend(out, 3);
    if (at) gk_store32(at, (uint32_t)(before | ('0' + n / 10) << 8 | ('0' + n % 10) << 16));
}

void gk_print_date(gk_buf *out, int64_t days) {
    gk_civil date = gk_civil_from_days(days);
    if (date.year < 0 || date.year > 9999) {
        print_signed(out, date.year, 4);
        print_pair(out, '-', date.month);
        print_pair(out, '-', date.day);
        return;
    }
    uint8_t *at = gk_buf_extend(out, sizeof "YYYY-MM-DD" - 1);
    if (!at) return;
    uint32_t number = (uint32_t)(date.year * 10000 + date.month * 100 + date.day);
    uint64_t digits = spread_digits(number) | GK_EACH_BYTE('0');
    gk_store32(at, (uint32_t)digits);
    gk_store16(at + 5, (uint16_t)(digits >> 32));
    gk_store16(at + 8, (uint16_t)(digits >> 48));
    at[4] = at[7] = '-';
}

/* Prints a fraction of a second. Trailing zeros are left off three at a time if `step` is 1000, and
 * singly if it is 10. */
static void print_fraction(gk_buf *out, int32_t nanos, int32_t step) {
    size_t width = 9;
    if (nanos == 0) return;
    for (; nanos % step == 0; nanos /= step)
        width -= step == 10 ? 1 : 3;
    gk_buf_add_byte(out, '.');
    print_padded(out, (uint64_t)nanos, width);
}

void gk_print_offset(gk_buf *out, int32_t offset) {
    if (offset == 0) {
        gk_buf_add_byte(out, 'Z');
        return;
    }
    print_pair(out, offset < 0 ? '-' : '+', abs(offset) / 3600);
    print_pair(out, ':', abs(offset) / 60 % 60);
    if (offset % 60) print_pair(out, ':', abs(offset) % 60);
}

static void print_datetime(gk_buf *out, gk_type type, gk_datetime time, notation style) {
    int64_t local = time.seconds + time.offset;
    int64_t second = gk_floor_remainder(local, GK_DAY);
    if (gk_type_has_date(type)) {
        gk_print_date(out, gk_floor_divide(local, GK_DAY));
        gk_buf_add_byte(out, 'T');
    }
    print_signed(out, second / 3600, 2);
    print_pair(out, ':', second / 60 % 60);
    print_pair(out, ':', second % 60);
    print_fraction(out, time.nanos, style == CYPHER ? 10 : 1000);
    if (gk_type_has_offset(type)) gk_print_offset(out, time.offset);
    if (time.zone) gk_buf_format(out, "[%s]", time.zone);
}

static void print_unit(gk_buf *out, int64_t amount, uint8_t unit) {
    if (amount == 0) return;
    gk_print_integer(out, amount);
    gk_buf_add_byte(out, unit);
}

/* Prints a duration in ISO 8601, with a sign on each negative part. */
static void print_duration(gk_buf *out, gk_duration duration) {
    bool borrow = duration.seconds < 0 && duration.nanos;
    int64_t seconds = duration.seconds + borrow;
    gk_buf_add_byte(out, 'P');
    print_unit(out, duration.months / 12, 'Y');
    print_unit(out, duration.months % 12, 'M');
    print_unit(out, duration.days, 'D');
    if (!seconds && !duration.nanos && (duration.months || duration.days)) return;
    gk_buf_add_byte(out, 'T');
    print_unit(out, seconds / 3600, 'H');
    print_unit(out, seconds / 60 % 60, 'M');
    if (seconds && seconds % 60 == 0 && !duration.nanos) return;
    if (borrow && seconds % 60 == 0) gk_buf_add_byte(out, '-');
    gk_print_integer(out, seconds % 60);
    print_fraction(out, borrow ? GK_NANOS - duration.nanos : duration.nanos, 10);
    gk_buf_add_byte(out, 'S');
}

static void print_point(gk_buf *out, gk_point point) {
    bool geographic = gk_srid_is_geographic(point.srid);
    gk_buf_format(out, "{\"crs\":\"%s\",\"%s\":", gk_srid_name(point.srid),
                  geographic ? "latitude" : "x");
    print_float(out, geographic ? point.y : point.x, PLAIN);
    gk_buf_add_text(out, geographic ? ",\"longitude\":" : ",\"y\":");
    print_float(out, geographic ? point.x : point.y, PLAIN);
    if (gk_srid_is_3d(point.srid)) {
        gk_buf_add_text(out, geographic ? ",\"height\":" : ",\"z\":");
        print_float(out, point.z, PLAIN);
    }
    gk_buf_add_byte(out, '}');
}

void gk_print_scalar(gk_buf *out, const gk_value *value) {
    switch (value->type) {
    case GK_STRING:
    case GK_JSON: gk_buf_add_bytes(out, gk_value_text(value)); break;
    case GK_INT: gk_print_integer(out, value->as.integer); break;
    case GK_FLOAT: print_float(out, value->as.real, PLAIN); break;
    case GK_BOOL: gk_buf_add_text(out, value->as.boolean ? "true" : "false"); break;
    case GK_DATE: gk_print_date(out, value->as.days); break;
    case GK_DURATION: print_duration(out, value->as.duration); break;
    case GK_POINT: print_point(out, value->as.point); break;
    case GK_NULL: gk_buf_add_text(out, "null"); break;
    default: print_datetime(out, value->type, value->as.datetime, PLAIN); break;
    }
}

static void print_cypher_point(gk_buf *out, gk_point point) {
    const double axes[] = {point.x, point.y, point.z};
    gk_buf_add_text(out, "point({");
    for (size_t i = 0; i < (gk_srid_is_3d(point.srid) ? 3 : 2); i++) {
        gk_buf_format(out, "%c: ", "xyz"[i]);
        print_float(out, axes[i], CYPHER);
        gk_buf_add_text(out, ", ");
    }
    gk_buf_format(out, "crs: '%s'})", gk_srid_name(point.srid));
}

void gk_print_as_cypher(gk_buf *out, const gk_value *value) {
    if (value->type == GK_FLOAT)
        print_float(out, value->as.real, CYPHER);
    else if (value->type == GK_POINT)
        print_cypher_point(out, value->as.point);
    else if (gk_type_has_time(value->type))
        print_datetime(out, value->type, value->as.datetime, CYPHER);
    else
        gk_print_scalar(out, value);
}
