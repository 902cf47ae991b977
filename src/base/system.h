/* What the machine offers this process. */
#ifndef GK_BASE_SYSTEM_H
#define GK_BASE_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

/* Processors that the affinity mask and the control group allow; at least 1. */
unsigned gk_system_processors(void);

/* The least of the machine's memory, the control group's limit and the process's own limits. */
size_t gk_system_memory(void);

/* The folder for temporary files that have no other. */
const char *gk_system_temp_dir(void);

/* Seconds on a clock that never goes back. */
double gk_system_clock(void);

/* A number that differs from call to call and run to run. It must never reach a store. */
uint64_t gk_system_random(void);

#endif
