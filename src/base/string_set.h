/* A set of byte strings, which are numbered from 0 in the order in which they were added. It is not
 * safe for several threads. */
#ifndef GK_BASE_STRING_SET_H
#define GK_BASE_STRING_SET_H

#include "base/buf.h"
#include "base/hash_table.h"

#define GK_NO_NAME UINT32_MAX

typedef struct {
    gk_arena text;
    gk_buf names; /* gk_bytes, each with a NUL behind it */
    gk_hash_table index;
} gk_string_set;

void gk_string_set_init(gk_string_set *set, gk_budget *budget);
void gk_string_set_release(gk_string_set *set);

/* Empties the set, and keeps its memory unless that has grown large. */
void gk_string_set_clear(gk_string_set *set);

static inline size_t gk_string_set_count(const gk_string_set *set) {
    return GK_LENGTH(gk_bytes, &set->names);
}

/* Returns a string, which lasts until the set is cleared or released. */
static inline const char *gk_string_set_text(const gk_string_set *set, size_t number) {
    return (const char *)GK_ITEMS(gk_bytes, &set->names)[number].data;
}

/* Returns the string's number, or GK_NO_NAME. */
uint32_t gk_string_set_find(const gk_string_set *set, gk_bytes string);

/* Adds a copy of the string unless the set has it. Returns its number, or GK_NO_NAME when out of
 * memory. */
uint32_t gk_string_set_add(gk_string_set *set, gk_bytes string);

/* Returns the position of `name` in an array of strings in byte order, or GK_NO_NAME. The strings
 * may be the first members of larger items, `stride` bytes apart. */
uint32_t gk_sorted_names_find(const void *items, size_t count, size_t stride, const char *name);

/* Sorts strings into byte order. */
void gk_sort_texts(const char **texts, size_t count);

#endif
