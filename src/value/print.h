/* Prints values as text into a buffer. The output does not depend on the locale. */
#ifndef GK_VALUE_PRINT_H
#define GK_VALUE_PRINT_H

#include "base/buf.h"
#include "value/type.h"

void gk_print_unsigned(gk_buf *out, uint64_t n);

enum { GK_UNSIGNED_DIGITS = 20 };

/* Writes a number's digits, and returns their end. The memory needs GK_SLACK. */
uint8_t *gk_store_unsigned(uint8_t *at, uint64_t n);

/* Prints a value that is no list, without quotes: a string as it is, and a date in ISO 8601. A
 * float has the fewest digits that read back the same, and always a point or an exponent. */
void gk_print_scalar(gk_buf *out, const gk_value *value);

/* These three do the same for a value of a known type. */
void gk_print_integer(gk_buf *out, int64_t n);
void gk_print_float(gk_buf *out, double real);
void gk_print_date(gk_buf *out, int64_t days);

/* Prints a value as Neo4j's toString() does, which differs for floats, points and parts of a
 * second: 1.0E7, point({x: 1.0, y: 2.0, crs: 'cartesian'}), 10:00:00.5. */
void gk_print_as_cypher(gk_buf *out, const gk_value *value);

/* Z, or +01:00. */
void gk_print_offset(gk_buf *out, int32_t offset);

#endif
