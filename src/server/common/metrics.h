/* Counts what a server does, and prints the counts in Prometheus's text format. The gauges, which
 * are read when they are asked for, are in http/routes.c. */
#ifndef GK_SERVER_COMMON_METRICS_H
#define GK_SERVER_COMMON_METRICS_H

#include "base/buf.h"
#include "graphkiln/server.h"

enum { GK_TIME_BUCKETS = 7 };

typedef enum {
    GK_WRONG_PASSWORD,
    GK_WRONG_HOST,
    GK_TOO_LARGE,
    GK_TOO_MANY,
    GK_REFUSALS
} gk_refusal;

typedef struct {
    atomic_size_t connections[GK_PROTOCOLS];
    atomic_size_t queries[GK_PROTOCOLS][2]; /* those that succeeded, and those that failed */
    atomic_size_t by_time[GK_TIME_BUCKETS];
    atomic_size_t microseconds; /* the total time of those queries */
    atomic_size_t refusals[GK_REFUSALS];
    atomic_size_t reloads[2]; /* those that succeeded, and those that failed */
} gk_metrics;

void gk_metrics_count_query(gk_metrics *metrics, gk_protocol protocol, gk_status status,
                            double seconds);
void gk_metrics_print(gk_buf *out, const gk_metrics *metrics);
void gk_metrics_print_gauge(gk_buf *out, const char *name, const char *help, const char *labels,
                            size_t value);

#endif
