/* Turns a failure of the C++ code into an error. */
#ifndef GK_ARROW_FAILURE_H
#define GK_ARROW_FAILURE_H

#include <string.h>

#include "base/error.h"
#include "file_reader.h"

static inline gk_status fail_with(const arrow_failure *failure, gk_error *error) {
    size_t size = strcspn(failure->reason, "\n");
    while (size && strchr(". ", failure->reason[size - 1]))
        size--;
    return gk_fail(error, failure->out_of_memory ? GK_NO_MEMORY : GK_BAD_DATA, "%.*s", (int)size,
                   failure->reason);
}

#endif
