#include "base/error.h"

#include <errno.h>
#include <inttypes.h>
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

static void classify(gk_error *error, gk_status status, int system_error) {
    error->status = status;
    error->code = GK_CODE_NONE;
    error->system_error = system_error;
    error->place.file[0] = '\0';
    error->place.line = error->place.column = 0;
}

void gk_error_vset(gk_error *error, gk_status status, const char *format, va_list arguments) {
    compose(error, "", format, arguments);
    classify(error, status, 0);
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
    classify(error, GK_SYSTEM, cause);
}

void gk_error_prefix(gk_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    compose(error, error->message, format, arguments);
    va_end(arguments);
}

void gk_error_set_place(gk_error *error, const char *file, uint64_t line, uint64_t column) {
    gk_error_place *place = &error->place;
    if (place->file[0]) return;
    if (file) gk_text_escape(gk_bytes_of(file), place->file, sizeof place->file);
    place->line = line;
    place->column = column;
}

gk_status gk_error_locate(gk_error *error, const char *file, uint64_t line) {
    gk_error_set_place(error, file, line, 0);
    if (line)
        gk_error_prefix(error, "%s:%" PRIu64 ": ", file, line);
    else
        gk_error_prefix(error, "%s: ", file);
    return error->status;
}

gk_status gk_error_locate_column(gk_error *error, const char *file, uint64_t line,
                                 uint64_t column) {
    gk_error_set_place(error, file, line, column);
    gk_error_prefix(error, "%s:%" PRIu64 ":%" PRIu64 ": ", file, line, column);
    return error->status;
}

/* Users' values are shown in double quotes. They may hold quotes themselves, but they come before
 * the remedy, so the quotes are counted from the message's end. */
static bool is_in_quotes(const char *at) {
    bool inside = false;
    for (; *at; at++)
        inside ^= *at == '"';
    return inside;
}

/* Returns the caller's name for the option that is referred to at `*at`, and moves past it. */
static const char *take_option(const char **at, const gk_option_name *names, size_t count) {
    static const char prefix[] = "options.";
    if (strncmp(*at, prefix, strlen(prefix)) != 0 || is_in_quotes(*at)) return NULL;
    const char *option = *at + strlen(prefix);
    size_t size = strspn(option, "abcdefghijklmnopqrstuvwxyz_");
    for (size_t i = 0; i < count; i++) {
        if (strlen(names[i].option) != size || memcmp(names[i].option, option, size) != 0) continue;
        *at = option + size;
        return names[i].name;
    }
    return NULL;
}

void gk_rename_options(const char *message, const gk_option_name *names, size_t count, char *out,
                       size_t capacity) {
    size_t used = 0;
    for (const char *at = message; *at;) {
        const char *name = at == message || at[-1] == ' ' ? take_option(&at, names, count) : NULL;
        gk_bytes part = name ? gk_bytes_of(name) : (gk_bytes){(const uint8_t *)at++, 1};
        for (; !name && gk_byte_continues((uint8_t)*at); at++)
            part.size++;
        if (used + part.size >= capacity) break;
        memcpy(out + used, part.data, part.size);
        used += part.size;
    }
    if (capacity) out[used] = '\0';
}

char *gk_printable(const char *text) {
    gk_bytes bytes = gk_bytes_of(text);
    size_t capacity = bytes.size * 4 + 1;
    char *copy = malloc(capacity);
    if (copy) gk_text_escape(bytes, copy, capacity);
    return copy;
}
