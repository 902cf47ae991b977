/* Parts of vertices and edges, on stdout. */
#ifndef SHOW_ELEMENT_H
#define SHOW_ELEMENT_H

#include "graphkiln/graphkiln.h"

/* As JSON. */
void show_name(const char *name);
void show_json_names(const char *const *names, size_t count);
void show_json_properties(const gk_property *properties, size_t count);

void show_properties(const gk_property *properties, size_t count, const char *before,
                     const char *between);

/* A vertex by its key space and key, or by its id if it has no key; in JSON, as members. */
void show_identity(const gk_vertex *vertex, bool json);

#endif
