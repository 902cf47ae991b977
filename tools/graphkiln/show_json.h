/* Parts of vertices and edges as JSON, on stdout. */
#ifndef SHOW_JSON_H
#define SHOW_JSON_H

#include "graphkiln/reader.h"

/* A string, behind the JSON that is `before` it. */
void show_json_name(const char *before, const char *name);

/* The members that say which vertex it is: id, key_space and key. */
void show_json_identity(const gk_vertex *vertex);

/* Each of these is one more member, with its comma in front. */
void show_json_names(const char *member, const char *const *names, size_t count);
void show_json_properties(const gk_property *properties, size_t count);

#endif
