/* Fills in a gk_error. A message states the fact, and then the remedy after a semicolon. It refers
 * to an option as "options.memory", which each front end renames with gk_rename_options. */
#ifndef GK_BASE_ERROR_H
#define GK_BASE_ERROR_H

#include <stdarg.h>

#include "graphkiln/error.h"

#define GK_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))

/* These two start a new error, which has no code and no place. */
void gk_error_set(gk_error *error, gk_status status, const char *format, ...) GK_PRINTF(3, 4);
void gk_error_vset(gk_error *error, gk_status status, const char *format, va_list arguments)
    GK_PRINTF(3, 0);

/* Sets the message to the formatted text, a colon and what the errno value `cause` means. */
void gk_error_set_system(gk_error *error, int cause, const char *format, ...) GK_PRINTF(3, 4);

/* Puts context before the message already there. */
void gk_error_prefix(gk_error *error, const char *format, ...) GK_PRINTF(2, 3);

/* Records where the error is, and leaves the message as it is. `file` may be NULL. A place that
 * names a file stays, since the first to be recorded is the most exact. */
void gk_error_set_place(gk_error *error, const char *file, uint64_t line, uint64_t column);

/* Records the place, and puts "FILE:LINE: " before the message, or "FILE: " if the line is 0.
 * Returns the error's status. */
gk_status gk_error_locate(gk_error *error, const char *file, uint64_t line);

/* Does the same with "FILE:LINE:COLUMN: ". */
gk_status gk_error_locate_column(gk_error *error, const char *file, uint64_t line, uint64_t column);

/* These set an error and give its status, for `return`. They are macros so that analysers can see
 * that the result is not GK_OK. */
#define gk_fail_at(error, status, file, line, ...)                                                 \
    (gk_error_set(error, status, __VA_ARGS__), gk_error_locate(error, file, line),                 \
     (gk_status)(status))
#define gk_fail(error, status, ...) (gk_error_set(error, status, __VA_ARGS__), (gk_status)(status))
#define gk_fail_system(error, cause, ...)                                                          \
    (gk_error_set_system(error, cause, __VA_ARGS__), (gk_status)GK_SYSTEM)

#endif
