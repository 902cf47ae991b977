/* Defers SIGINT, SIGTERM and SIGHUP until a command has removed its temporary files. */
#ifndef SIGNALS_H
#define SIGNALS_H

#include <stdbool.h>

/* Starts deferring. The first signal is only noted, and a later one ends the program. */
void signals_catch(void);

/* Stops deferring. */
void signals_release(void);

bool signals_caught(void);

/* A callback for the library, which has it stop once a signal has been caught. */
bool signals_keep_going(void *context);

/* Forgets a SIGINT, for a command that goes on after Ctrl-C. Returns whether there was one. */
bool signals_forget_interrupt(void);

/* Ends the program with the signal that was caught, if there was one. */
void signals_raise_caught(void);

#endif
