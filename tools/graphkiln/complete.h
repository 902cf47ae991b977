/* Completes a command line for the shells' scripts, which call: graphkiln complete WORD... */
#ifndef COMPLETE_H
#define COMPLETE_H

#include "command.h"

/* `words` are those behind the program's name, up to the one that is being typed. Prints a line for
 * each way to complete that one, or nothing where a file is expected. `commands` ends with NULL. */
void complete(const command *const *commands, char **words, int count);

#endif
