/* Filling in a gk_error. A message states the fact, then the remedy after a semicolon. */
#ifndef GK_BASE_ERROR_H
#define GK_BASE_ERROR_H

#include <stdarg.h>

#include "graphkiln/error.h"

#define GK_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))

void gk_error_set(gk_error *error, gk_status status, const char *format, ...) GK_PRINTF(3, 4);
void gk_error_vset(gk_error *error, gk_status status, const char *format, va_list arguments)
    GK_PRINTF(3, 0);

/* Sets the message to the formatted text, a colon and what the errno value `cause` means. */
void gk_error_set_system(gk_error *error, int cause, const char *format, ...) GK_PRINTF(3, 4);

/* Puts context before the message already there. */
void gk_error_prefix(gk_error *error, const char *format, ...) GK_PRINTF(2, 3);

/* The same as expressions, for `return`. Macros let analysers see that the result is not GK_OK. */
#define gk_fail(error, status, ...) (gk_error_set(error, status, __VA_ARGS__), (gk_status)(status))
#define gk_fail_system(error, cause, ...)                                                          \
    (gk_error_set_system(error, cause, __VA_ARGS__), (gk_status)GK_SYSTEM)

#endif
