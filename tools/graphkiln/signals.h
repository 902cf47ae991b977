/* Putting off SIGINT, SIGTERM and SIGHUP until a command has removed its temporary files. */
#ifndef SIGNALS_H
#define SIGNALS_H

#include <stdbool.h>

/* From now on the first of each is only noted, and a second ends the program at once. */
void signals_catch(void);

bool signals_caught(void);

/* If a signal came, the program now dies of it. */
void signals_raise_caught(void);

#endif
