/* How every graphkiln call reports its outcome. */
#ifndef GRAPHKILN_ERROR_H
#define GRAPHKILN_ERROR_H

#include "graphkiln/api.h"

GK_BEGIN_API

typedef enum {
    GK_OK = 0,
    GK_DONE,        /* a cursor has nothing more; not a failure */
    GK_NOT_FOUND,   /* no vertex, key space or index by that name */
    GK_INVALID,     /* a wrong argument, option, mapping or query */
    GK_BAD_DATA,    /* input that cannot be stored as it is, or a value that a query cannot use */
    GK_EXISTS,      /* the destination is in the way */
    GK_SYSTEM,      /* the operating system refused; the message has the path and the cause */
    GK_NO_MEMORY,   /* the memory budget or the machine's memory ran out */
    GK_DAMAGED,     /* not a store, or a store that fails its checks */
    GK_UNSUPPORTED, /* a store format newer than this library, or Cypher that it lacks */
    GK_CANCELLED,   /* a callback asked to stop */
    GK_READ_ONLY,   /* a query would change the store */
    GK_TIMED_OUT,   /* a query has used up its time */
    GK_BUSY,        /* a server is at one of its limits, and may not be later */
} gk_status;

/* Owned by the caller, and filled by any call that returns neither GK_OK nor GK_DONE. The message
 * is one line of UTF-8 without control characters, so it is safe to show on a terminal. */
typedef struct {
    gk_status status;
    char message[1024];
} gk_error;

/* Returns a copy of `text` with control characters and invalid bytes escaped, as in messages.
 * The caller frees it with free(). NULL when out of memory. */
char *gk_printable(const char *text);

GK_END_API

#endif
