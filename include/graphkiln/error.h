/* How every graphkiln call reports its outcome. */
#ifndef GRAPHKILN_ERROR_H
#define GRAPHKILN_ERROR_H

#include <stddef.h>
#include <stdint.h>

#include "graphkiln/api.h"

GK_BEGIN_API

typedef enum {
    GK_OK = 0,
    GK_DONE,        /* a cursor has nothing more; not a failure */
    GK_NOT_FOUND,   /* no such vertex, edge, key space, label, edge type or column */
    GK_INVALID,     /* a wrong argument, option, mapping or query */
    GK_BAD_DATA,    /* input that cannot be stored as it is, or a value that a query cannot use */
    GK_EXISTS,      /* the destination is in the way */
    GK_SYSTEM,      /* the operating system refused; the message has the path and the cause */
    GK_NO_MEMORY,   /* the memory budget or the machine's memory ran out */
    GK_DAMAGED,     /* not a store, or a store that fails its checks */
    GK_UNSUPPORTED, /* a store format or feature, or Cypher, that this library lacks */
    GK_CANCELLED,   /* a callback asked to stop */
    GK_READ_ONLY,   /* a query would change the store */
    GK_TIMED_OUT,   /* a query has used up its time */
    GK_BUSY,        /* a server is at one of its limits, and may not be later */
} gk_status;

/* What went wrong, where a program may need to know more than the status says. */
typedef enum {
    GK_CODE_NONE = 0,
    GK_CODE_MISSING_PARAMETER, /* GK_INVALID: a query uses a parameter that has no value */
    GK_CODE_DIVISION_BY_ZERO,  /* GK_BAD_DATA */
    GK_CODE_INTEGER_OVERFLOW,  /* GK_BAD_DATA */
    GK_CODE_UNKNOWN_PROCEDURE, /* GK_INVALID */
} gk_error_code;

/* Where in its input a call failed. The message says the same in words. */
typedef struct {
    char file[512];  /* escaped and clipped as the message is; empty in a query, or if unknown */
    uint64_t line;   /* from 1; 0 if unknown */
    uint64_t column; /* in characters, from 1; 0 if unknown */
} gk_error_place;

/* The caller owns it, and any call that returns neither GK_OK nor GK_DONE fills it. The message is
 * one line of UTF-8 without control characters, so it is safe to show on a terminal. */
typedef struct {
    gk_status status;
    char message[1024];
    gk_error_code code;
    int system_error; /* the errno value behind GK_SYSTEM, or 0 */
    gk_error_place place;
} gk_error;

/* What a program's users call one of the library's options. */
typedef struct {
    const char *option; /* a member of an options struct, such as "max_bad_rows" */
    const char *name;   /* such as "--max-bad-rows" */
} gk_option_name;

/* Messages, notes and warnings refer to an option as in "raise options.memory". This copies one to
 * `out` with the caller's names in place of those, and clips it to `capacity` bytes with the NUL.
 */
void gk_rename_options(const char *message, const gk_option_name *names, size_t count, char *out,
                       size_t capacity);

/* Returns a copy of `text` with control characters and invalid bytes escaped, as in messages.
 * The caller frees it with free(). NULL when out of memory. */
char *gk_printable(const char *text);

GK_END_API

#endif
