#include "option.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t parse_count(const command *of, const char *option, const char *text) {
    char *end;
    errno = 0;
    uint64_t count = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || errno)
        fail_usage(of, "%s needs a whole number, not \"%s\"", option, text);
    return count;
}

uint64_t parse_size(const command *of, const char *option, const char *text) {
    static const char units[] = "kmgt";
    char *end;
    double size = strtod(text, &end);
    end += *end == ' ';
    const char *unit = *end ? strchr(units, *end | 0x20) : NULL;
    if (unit) size *= (double)((uint64_t)1 << 10 * (unit - units + 1));
    end += unit != NULL;
    bool ends_well = !*end || strcasecmp(end, "b") == 0 || (unit && strcasecmp(end, "ib") == 0);
    if (*text < '0' || *text > '9' || !ends_well || !(size >= 1 && size < 0x1p60))
        fail_usage(of, "%s needs a size such as 512M or 2G, not \"%s\"", option, text);
    return (uint64_t)size;
}

size_t parse_memory(const command *of, const char *text) {
    size_t memory = parse_size(of, "--memory", text);
    if (memory < GK_LEAST_MEMORY) fail_usage(of, "--memory must be at least 8M, not %s", text);
    return memory;
}

double parse_seconds(const command *of, const char *option, const char *text) {
    char *end;
    double seconds = strtod(text, &end);
    if (end == text || end[*end == 's'] || !(seconds >= 0 && seconds < 1e9))
        fail_usage(of, "%s needs a number of seconds, not \"%s\"", option, text);
    return seconds;
}

gk_property parse_parameter(const command *of, char *text) {
    char *value = strchr(text, '=');
    if (!value || value == text) fail_usage(of, "--param needs NAME=JSON, not \"%s\"", text);
    *value++ = 0;
    return (gk_property){text + (*text == '$'), {GK_JSON, .as.string = {value, strlen(value)}}};
}

bool find_format(const char *const *formats, const char *text, unsigned *format) {
    for (unsigned i = 0; formats[i]; i++)
        if (strcasecmp(text, formats[i]) == 0) return *format = i, true;
    return false;
}

unsigned parse_format(const command *of, const char *text) {
    char known[64] = "";
    unsigned format;
    if (find_format(of->formats, text, &format)) return format;
    for (unsigned i = 0; of->formats[i]; i++) {
        const char *before = i == 0 ? "" : of->formats[i + 1] ? ", " : " or ";
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", before, of->formats[i]);
    }
    fail_usage(of, "%s is not a format; use %s", text, known);
}

unsigned parse_threads(const command *of, const char *text) {
    uint64_t threads = parse_count(of, "--threads", text);
    if (threads < 1 || threads > 65536) fail_usage(of, "--threads needs a number from 1 to 65536");
    return (unsigned)threads;
}

void take_query_option(const command *of, int code, gk_query_options *options) {
    if (code == TIMEOUT) options->seconds = parse_seconds(of, "--timeout", optarg);
    if (code == THREADS) options->threads = parse_threads(of, optarg);
    if (code == MEMORY) options->memory = parse_memory(of, optarg);
    if (code == TEMP_DIR) options->temp_dir = optarg;
}

void take_resource_option(const command *of, int code, gk_build_options *options) {
    if (code == THREADS) options->threads = parse_threads(of, optarg);
    if (code == MEMORY) options->memory = parse_memory(of, optarg);
    if (code == TEMP_DIR) options->temp_dir = optarg;
}
