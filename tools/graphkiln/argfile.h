/* Expands files of arguments: a word @FILE stands for the words in that file. */
#ifndef ARGFILE_H
#define ARGFILE_H

#include "command.h"

/* A list that owns its strings. All zeros is an empty list. */
typedef struct {
    char **items;
    size_t count;
} string_list;

/* Adds a copy of at most `size` bytes of the text, and returns the copy. */
char *string_list_add(string_list *list, const char *text, size_t size);

/* Adds a word, or the words of the file that it names, and exits if that cannot be read. `folder`
 * is set to the folder of the last such file, for the caller to free. */
void argfile_expand(string_list *list, const command *of, const char *word, char **folder);

void string_list_release(string_list *list);

#endif
