#include "base/system.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/bytes.h"

/* Reads up to two numbers from a control group's file. "max", or no such file, gives zeros. */
static void read_numbers(const char *folder, const char *name, size_t numbers[static 2]) {
    char text[PATH_MAX + 64];
    snprintf(text, sizeof text, "%s/%s", folder, name);
    FILE *file = fopen(text, "re");
    if (!file || !fgets(text, sizeof text, file) || text[0] == '-') text[0] = '\0';
    if (file) fclose(file);
    char *rest;
    numbers[0] = strtoull(text, &rest, 10);
    numbers[1] = strtoull(rest, NULL, 10);
}

static size_t memory_limit(const char *folder) {
    size_t numbers[2];
    read_numbers(folder, "memory.max", numbers);
    if (!numbers[0]) read_numbers(folder, "memory.limit_in_bytes", numbers);
    return numbers[0] ? numbers[0] : SIZE_MAX;
}

static size_t processor_limit(const char *folder) {
    size_t quota[2];
    read_numbers(folder, "cpu.max", quota);
    if (!quota[0]) {
        size_t period[2];
        read_numbers(folder, "cpu.cfs_quota_us", quota);
        read_numbers(folder, "cpu.cfs_period_us", period);
        quota[1] = period[0];
    }
    return quota[0] && quota[1] ? (quota[0] + quota[1] - 1) / quota[1] : SIZE_MAX;
}

/* The tightest limit on a group or any group above it. */
static size_t least_upwards(const char *root, const char *group, size_t (*limit)(const char *)) {
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "/sys/fs/cgroup/%s%s", root, group) >= PATH_MAX)
        return SIZE_MAX;
    size_t top = strlen("/sys/fs/cgroup/") + strlen(root);
    size_t least = limit(folder);
    for (char *slash; (slash = strrchr(folder + top, '/'));) {
        *slash = '\0';
        least = gk_min(least, limit(folder));
    }
    return least;
}

/* Each line of the file is ID:CONTROLLERS:GROUP, with no controllers named under version 2. */
static size_t group_limit(const char *controller, size_t (*limit)(const char *)) {
    size_t least = SIZE_MAX;
    FILE *file = fopen("/proc/self/cgroup", "re");
    for (char line[PATH_MAX]; file && fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(++controllers, ':') : NULL;
        if (!group) continue;
        *group++ = '\0';
        if (!*controllers || strstr(controllers, controller))
            least = gk_min(least, least_upwards(controllers, group, limit));
    }
    if (file) fclose(file);
    return least;
}

unsigned gk_system_processors(void) {
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) ? sysconf(_SC_NPROCESSORS_ONLN)
                                                                : CPU_COUNT(&allowed);
    return count > 1 ? (unsigned)gk_min((size_t)count, group_limit("cpu", processor_limit)) : 1;
}

size_t gk_system_memory(void) {
    size_t least = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    struct rlimit limit;
    if (getrlimit(RLIMIT_DATA, &limit) == 0) least = gk_min(least, limit.rlim_cur);
    if (getrlimit(RLIMIT_AS, &limit) == 0) least = gk_min(least, limit.rlim_cur);
    return gk_min(least, group_limit("memory", memory_limit));
}

double gk_system_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

uint64_t gk_system_random(void) {
    uint64_t n = 0;
    if (getrandom(&n, sizeof n, GRND_NONBLOCK) == (ssize_t)sizeof n) return n;
    return (uint64_t)(gk_system_clock() * 1e9) ^ (uint64_t)getpid() << 40;
}

/* Not /tmp, which is often small, or memory itself. */
const char *gk_system_temp_dir(void) {
    const char *folder = secure_getenv("TMPDIR");
    return folder && *folder ? folder : "/var/tmp";
}

bool gk_system_has_avx2(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
#else
    return false;
#endif
}
