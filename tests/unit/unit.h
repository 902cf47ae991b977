/* cmocka, and a seeded source of chance. Tests run in an empty folder of their own. */
#ifndef UNIT_H
#define UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define assert_ok(status) assert_int_equal(status, GK_OK)

static inline uint64_t chance(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (*seed ^ *seed >> 29) * 0xBF58476D1CE4E5B9U ^ *seed >> 32;
}

static inline size_t below(uint64_t *seed, size_t limit) {
    return (size_t)(chance(seed) >> 8) % limit;
}

#endif
