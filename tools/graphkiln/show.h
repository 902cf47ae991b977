/* Numbers and users' text, for people to read. */
#ifndef SHOW_H
#define SHOW_H

#include <stdio.h>

#include "graphkiln/graphkiln.h"

/* Use as count_of(n).text in a call's arguments. */
typedef struct {
    char text[32];
} figure;

figure count_of(uint64_t count); /* 1,234,567 */
figure size_of(uint64_t bytes);  /* 1.2 MiB */
figure time_of(double seconds);  /* 12 ms, 1.23 s, 2 min 5 s */

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

/* These escape control characters. They exit when out of memory. */
void show_text(FILE *out, const char *text);
void show_value(FILE *out, const gk_value *value); /* as JSON */

#endif
