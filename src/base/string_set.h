/* A set of strings, numbered from 0 in order of arrival. Not for several threads at once. */
#ifndef GK_BASE_STRING_SET_H
#define GK_BASE_STRING_SET_H

#include "base/buf.h"

#define GK_NO_NAME UINT32_MAX

typedef struct {
    gk_arena text;
    gk_buf names;    /* gk_bytes, each with a NUL behind it */
    uint32_t *slots; /* open addressing: a name's number plus one */
    size_t slot_count;
} gk_string_set;

void gk_string_set_init(gk_string_set *names, gk_budget *budget);
void gk_string_set_release(gk_string_set *names);

/* Empties the set, and keeps its memory unless that has grown large. */
void gk_string_set_clear(gk_string_set *names);

static inline size_t gk_string_set_count(const gk_string_set *names) {
    return GK_LENGTH(gk_bytes, &names->names);
}

/* Valid until release. */
static inline const char *gk_string_set_text(const gk_string_set *names, size_t number) {
    return (const char *)GK_ITEMS(gk_bytes, &names->names)[number].data;
}

/* The name's number, or GK_NO_NAME. */
uint32_t gk_string_set_find(const gk_string_set *names, gk_bytes name);

/* The name's number, old or new; GK_NO_NAME when out of memory. */
uint32_t gk_string_set_add(gk_string_set *names, gk_bytes name);

/* The position of `name` in an array of strings in byte order, or GK_NO_NAME. The strings may be
 * the first members of larger items, `stride` bytes apart. */
uint32_t gk_sorted_names_find(const void *items, size_t count, size_t stride, const char *name);

/* Into byte order. */
void gk_sort_texts(const char **texts, size_t count);

#endif
