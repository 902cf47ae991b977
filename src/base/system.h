/* What the machine offers this process. */
#ifndef GK_BASE_SYSTEM_H
#define GK_BASE_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

/* Returns how many processors the affinity mask and the control group allow, which is at least 1.
 */
unsigned gk_system_processors(void);

/* Returns the least of the machine's memory, the control group's limit and the process's own
 * limits. */
size_t gk_system_memory(void);

/* Returns the default folder for temporary files. */
const char *gk_system_temp_dir(void);

/* Returns the seconds on a monotonic clock. */
double gk_system_clock(void);

/* Returns a number that differs from call to call and run to run. It must never reach a store. */
uint64_t gk_system_random(void);

#endif
