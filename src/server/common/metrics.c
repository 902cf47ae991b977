#include "server/common/metrics.h"

static const char *const bounds[GK_TIME_BUCKETS] = {"0.0001", "0.001", "0.01", "0.1",
                                                    "1",      "10",    "+Inf"};

void gk_metrics_count_query(gk_metrics *metrics, gk_protocol protocol, gk_status status,
                            double seconds) {
    size_t microseconds = (size_t)(seconds * 1e6);
    size_t bucket = 0;
    for (size_t bound = 100; bucket + 1 < GK_TIME_BUCKETS && microseconds > bound; bound *= 10)
        bucket++;
    metrics->queries[protocol][status > GK_DONE]++;
    metrics->by_time[bucket]++;
    metrics->microseconds += microseconds;
}

static void print_help(gk_buf *out, const char *name, const char *type, const char *help) {
    gk_buf_format(out, "# HELP graphkiln_%s %s\n# TYPE graphkiln_%s %s\n", name, help, name, type);
}

void gk_metrics_print_gauge(gk_buf *out, const char *name, const char *help, const char *labels,
                            size_t value) {
    print_help(out, name, "gauge", help);
    gk_buf_format(out, "graphkiln_%s%s %zu\n", name, labels, value);
}

static void print_times(gk_buf *out, const gk_metrics *metrics) {
    size_t count = 0;
    size_t sum = metrics->microseconds;
    print_help(out, "query_seconds", "histogram", "From the start of a query to its last row.");
    for (size_t i = 0; i < GK_TIME_BUCKETS; i++)
        gk_buf_format(out, "graphkiln_query_seconds_bucket{le=\"%s\"} %zu\n", bounds[i],
                      count += metrics->by_time[i]);
    gk_buf_format(out, "graphkiln_query_seconds_sum %zu.%06zu\ngraphkiln_query_seconds_count %zu\n",
                  sum / 1000000, sum % 1000000, count);
}

void gk_metrics_print(gk_buf *out, const gk_metrics *metrics) {
    static const char *const protocols[GK_PROTOCOLS] = {"http", "bolt"};
    static const char *const outcomes[] = {"ok", "failed"};
    static const char *const reasons[GK_REFUSALS] = {"password", "host", "size", "connections"};
    print_help(out, "connections", "gauge", "Open connections.");
    for (size_t i = 0; i < GK_PROTOCOLS; i++)
        gk_buf_format(out, "graphkiln_connections{protocol=\"%s\"} %zu\n", protocols[i],
                      metrics->connections[i]);
    print_help(out, "queries_total", "counter", "Queries that have ended.");
    for (size_t i = 0; i < 2 * (size_t)GK_PROTOCOLS; i++)
        gk_buf_format(out, "graphkiln_queries_total{protocol=\"%s\",outcome=\"%s\"} %zu\n",
                      protocols[i / 2], outcomes[i % 2], metrics->queries[i / 2][i % 2]);
    print_times(out, metrics);
    print_help(out, "refusals_total", "counter", "Requests that were turned away.");
    for (size_t i = 0; i < GK_REFUSALS; i++)
        gk_buf_format(out, "graphkiln_refusals_total{reason=\"%s\"} %zu\n", reasons[i],
                      metrics->refusals[i]);
    print_help(out, "reloads_total", "counter", "Attempts to switch to a new store.");
    for (size_t i = 0; i < 2; i++)
        gk_buf_format(out, "graphkiln_reloads_total{outcome=\"%s\"} %zu\n", outcomes[i],
                      metrics->reloads[i]);
}
