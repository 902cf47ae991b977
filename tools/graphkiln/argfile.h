/* Expands files of arguments: a word @FILE stands for the words in that file. */
#ifndef ARGFILE_H
#define ARGFILE_H

#include "command.h"
#include "string_list.h"

/* Adds a word, or the words of the file that it names, and exits if that cannot be read. `folder`
 * is set to the folder of the last such file, for the caller to free. */
void argfile_expand(string_list *list, const command *of, const char *word, char **folder);

#endif
