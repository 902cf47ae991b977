/* Prints numbers, users' text, vertices and schemas for people to read. */
#ifndef SHOW_H
#define SHOW_H

#include <stdio.h>

#include "graphkiln/graphkiln.h"

/* Use as format_count(n).text in a call's arguments. */
typedef struct {
    char text[32];
} formatted;

formatted format_count(uint64_t count); /* 1,234,567 */
formatted format_size(uint64_t bytes);  /* 1.2 MiB */
formatted format_time(double seconds);  /* 12 ms, 1.23 s, 2 min 5 s */

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

/* Returns whether a text may reach a terminal as it is. */
bool is_printable(const char *text);

/* These escape control characters. They exit when out of memory. */
void show_text(FILE *out, const char *text);
void show_after(const char *before, const char *name); /* to stdout; `before` is not escaped */
void show_value(const gk_value *value);                /* to stdout, as JSON */

/* Prints properties to stdout as `name: value`, with the three texts around and between them. It
 * prints nothing if there are none. */
void show_properties(const gk_property *properties, size_t count, const char *before,
                     const char *between, const char *after);

/* Prints a vertex to stdout by its key space and key, or by its id if it has no key. */
void show_identity(const gk_vertex *vertex);

/* Prints the key spaces, labels, edge types and indexes to stdout, with counts and properties. */
void show_schema(const gk_schema *schema);

#endif
