/* A command's words, with each @FILE replaced by the words in that file. */
#ifndef ARGFILE_H
#define ARGFILE_H

#include "command.h"

/* It owns its texts. All zeros is empty. */
typedef struct {
    char **items;
    size_t count;
} words;

/* Returns the list's copy. */
char *words_add(words *list, const char *text, size_t size);

/* Exits if a file cannot be read. `folder` gets that of the last file, for the caller to free. */
void words_expand(words *list, const command *of, const char *word, char **folder);

void words_release(words *list);

#endif
