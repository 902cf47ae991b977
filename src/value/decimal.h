/* Finds the shortest decimal form of a float. The work is done by the C++ standard library's
 * std::to_chars, since C has no such function. */
#ifndef GK_VALUE_DECIMAL_H
#define GK_VALUE_DECIMAL_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The number is digits[0].digits[1..] times ten to the exponent. */
typedef struct {
    char digits[32];
    size_t count;
    long exponent;
} gk_decimal;

/* Returns the fewest digits that read back as the float, which must be finite and have no sign. */
gk_decimal gk_shortest_decimal(double magnitude);

#ifdef __cplusplus
}
#endif

#endif
