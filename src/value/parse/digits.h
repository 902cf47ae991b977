/* Inline helpers for decimal digits in hot loops. Plain whole numbers are read eight digits at a
 * time, without a branch on their length. */
#ifndef GK_VALUE_PARSE_DIGITS_H
#define GK_VALUE_PARSE_DIGITS_H

#include "base/bytes.h"

/* Returns an exact power of ten. The exponent is at most 15. */
static inline double gk_power_of_ten(size_t exponent) {
    static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    return powers[exponent];
}

/* Returns the value of eight digits, one in each byte with the first in the lowest. It combines
 * them into pairs, then into fours, and then into one number. */
static inline uint64_t gk_eight_digits(uint64_t digits) {
    digits = (digits * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
    digits = (digits * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
    return digits * (10000ULL << 32 | 1) >> 32;
}

/* Parses 1 to 16 digits, perhaps after a minus, and returns false for any other text. The text
 * needs GK_SLACK. */
static inline bool gk_parse_plain_int(gk_bytes text, int64_t *integer) {
    bool negative = text.data[0] == '-';
    size_t size = text.size - negative;
    if (size - 1 >= 16) return false;
    size_t low_size = gk_min(size, 8);
    size_t shift = 32 - 4 * (size - low_size);
    uint64_t high = (gk_load64(text.data + negative) ^ GK_EACH_BYTE('0')) << shift << shift;
    uint64_t low = (gk_load64(text.data + text.size - low_size) ^ GK_EACH_BYTE('0'))
                   << (64 - 8 * low_size);
    int64_t magnitude = (int64_t)(gk_eight_digits(high) * 100000000 + gk_eight_digits(low));
    *integer = negative ? -magnitude : magnitude;
    /* Adding 0x76 carries a byte over 9 into its top bit. */
    return !((high | (high + GK_EACH_BYTE(0x76)) | low | (low + GK_EACH_BYTE(0x76))) &
             GK_EACH_BYTE(0x80));
}

#endif
