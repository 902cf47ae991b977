#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

/* Sets the message to the formatted text followed by `tail`, which may be the old message. */
GK_PRINTF(3, 0)
static void compose(gk_error *error, const char *tail, const char *format, va_list arguments) {
    char text[2 * sizeof error->message];
    if (vsnprintf(text, sizeof error->message, format, arguments) < 0) text[0] = '\0';
    size_t used = strlen(text);
    snprintf(text + used, sizeof text - used, "%s", tail);
    gk_text_escape(gk_bytes_of(text), error->message, sizeof error->message);
}

void gk_error_vset(gk_error *error, gk_status status, const char *format, va_list arguments) {
    compose(error, "", format, arguments);
    error->status = status;
}

void gk_error_set(gk_error *error, gk_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gk_error_vset(error, status, format, arguments);
    va_end(arguments);
}

static const char *remedy(int cause) {
    switch (cause) {
    case ENOSPC:
    case EDQUOT: return "; the disk is full, so free some space or use another disk";
    case EFBIG: return "; raise the file size limit (ulimit -f)";
    case EMFILE: return "; raise the limit on open files (ulimit -n)";
    default: return "";
    }
}

void gk_error_set_system(gk_error *error, int cause, const char *format, ...) {
    char scratch[128];
    char tail[256];
    snprintf(tail, sizeof tail, ": %s%s", strerror_r(cause, scratch, sizeof scratch),
             remedy(cause));
    va_list arguments;
    va_start(arguments, format);
    compose(error, tail, format, arguments);
    va_end(arguments);
    error->status = GK_SYSTEM;
}

void gk_error_prefix(gk_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    compose(error, error->message, format, arguments);
    va_end(arguments);
}

char *gk_printable(const char *text) {
    gk_bytes bytes = gk_bytes_of(text);
    size_t capacity = bytes.size * 4 + 1;
    char *copy = malloc(capacity);
    if (copy) gk_text_escape(bytes, copy, capacity);
    return copy;
}
