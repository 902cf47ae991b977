/* A list that owns its strings. */
#ifndef STRING_LIST_H
#define STRING_LIST_H

#include <stddef.h>

/* All zeros is an empty list. */
typedef struct {
    char **items;
    size_t count;
} string_list;

/* Adds a copy of at most `size` bytes of the text, and returns the copy. */
char *string_list_add(string_list *list, const char *text, size_t size);

void string_list_release(string_list *list);

#endif
