/* The program's exit codes, and its exit when memory runs out. */
#ifndef EXIT_H
#define EXIT_H

/* A command that exits with 1 for what it has found, as diff does, fails with EXIT_TROUBLE. */
enum { EXIT_USAGE = 2, EXIT_TROUBLE = 2 };

/* The exit code of a failure: EXIT_FAILURE, unless the command gives that another meaning. */
extern int failure_code;

/* Returns `pointer`, or exits for want of memory if it is NULL. */
void *check_alloc(void *pointer);

/* Returns a formatted text for the caller to free, or exits in the same way. */
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
