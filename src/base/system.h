/* What the machine offers this process. */
#ifndef GK_BASE_SYSTEM_H
#define GK_BASE_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns how many processors the affinity mask and the control group allow, which is at least 1.
 */
unsigned gk_system_processors(void);

/* Returns the least of the machine's memory, the control group's limit and the process's own
 * limits. */
size_t gk_system_memory(void);

/* Returns whether the processor can run the functions that are marked GK_AVX2. */
bool gk_system_has_avx2(void);

#ifdef __x86_64__
#define GK_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#endif

/* Returns the default folder for temporary files. */
const char *gk_system_temp_dir(void);

/* Returns the seconds on a monotonic clock. */
double gk_system_clock(void);

/* Returns a number that differs from call to call and run to run. It must never reach a store. */
uint64_t gk_system_random(void);

#endif
