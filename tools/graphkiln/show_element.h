/* Parts of vertices and edges for people to read, on stdout. */
#ifndef SHOW_ELEMENT_H
#define SHOW_ELEMENT_H

#include "graphkiln/reader.h"

/* If there are any, as `name: value` between the three texts. */
void show_properties(const gk_property *properties, size_t count, const char *before,
                     const char *between, const char *after);

/* A vertex by its key space and key, or by its id if it has no key. */
void show_identity(const gk_vertex *vertex);

#endif
