#include "string_list.h"

#include <stdlib.h>
#include <string.h>

#include "exit.h"

char *string_list_add(string_list *list, const char *text, size_t size) {
    if (!(list->count & (list->count - 1)))
        list->items = check_alloc(reallocarray(list->items, 2 * list->count + 1, sizeof(char *)));
    return list->items[list->count++] = check_alloc(strndup(text, size));
}

void string_list_release(string_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (string_list){0};
}
