#include "exit.h"

#include <stdio.h>
#include <stdlib.h>

int failure_code = EXIT_FAILURE;

void *check_alloc(void *pointer) {
    if (pointer) return pointer;
    fputs("graphkiln: out of memory\n", stderr);
    exit(failure_code);
}
