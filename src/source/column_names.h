/* Holds the names of a table's columns, and finds a column by its exact name or by a loose
 * match. */
#ifndef GK_SOURCE_COLUMN_NAMES_H
#define GK_SOURCE_COLUMN_NAMES_H

#include "base/string_set.h"

#define GK_NO_COLUMN UINT32_MAX
#define GK_SEVERAL_COLUMNS (UINT32_MAX - 1)

typedef struct {
    gk_string_set names;
    gk_buf columns; /* for each name: its column, or GK_SEVERAL_COLUMNS */
} gk_column_lookup;

typedef struct {
    gk_buf names; /* const char *, by column */
    gk_column_lookup exact;
    gk_column_lookup folded;
} gk_column_names;

void gk_column_names_init(gk_column_names *columns, gk_budget *budget);
void gk_column_names_release(gk_column_names *columns);

/* These two append one name, and replace all the names. They copy the names, and return false when
 * out of memory. */
bool gk_column_names_add(gk_column_names *columns, gk_bytes name);
bool gk_column_names_set(gk_column_names *columns, const char *const *names, size_t count);

static inline size_t gk_column_names_count(const gk_column_names *columns) {
    return GK_LENGTH(const char *, &columns->names);
}

static inline const char *gk_column_names_at(const gk_column_names *columns, size_t column) {
    return GK_ITEMS(const char *, &columns->names)[column];
}

/* These three return a column's number, GK_NO_COLUMN or GK_SEVERAL_COLUMNS. A loose match
 * disregards letter case, spaces, hyphens and underscores. gk_column_names_find tries it only if
 * there is no exact match. */
uint32_t gk_column_names_find_exactly(const gk_column_names *columns, const char *name);
uint32_t gk_column_names_find(const gk_column_names *columns, const char *name);
uint32_t gk_column_names_find_loosely(const gk_column_names *columns, gk_bytes name);

/* Returns whether two names match loosely. */
bool gk_names_match_loosely(gk_bytes a, gk_bytes b);

#endif
