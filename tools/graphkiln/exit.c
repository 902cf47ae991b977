#include "exit.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int failure_code = EXIT_FAILURE;

void *check_alloc(void *pointer) {
    if (pointer) return pointer;
    fputs("graphkiln: out of memory\n", stderr);
    exit(failure_code);
}

char *format_text(const char *format, ...) {
    char *text;
    va_list values;
    va_start(values, format);
    int size = vasprintf(&text, format, values);
    va_end(values);
    return check_alloc(size < 0 ? NULL : text);
}
