#include "base/progress.h"

#include <string.h>

#include "base/system.h"

#define INTERVAL 0.05

void gk_meter_init(gk_meter *meter, const gk_build_options *options) {
    *meter = (gk_meter){options->progress, options->context, .started = gk_system_clock(),
                        .lock = PTHREAD_MUTEX_INITIALIZER};
}

gk_status gk_meter_poll(void *meter, gk_error *error) {
    return gk_meter_add(meter, 0, 1, error);
}

double gk_meter_stop(gk_meter *meter) {
    double now = gk_system_clock();
    if (meter->phase_count)
        meter->phases[meter->phase_count - 1].seconds = now - meter->phase_started;
    return now - meter->started;
}

gk_status gk_meter_start(gk_meter *meter, const char *phase, uint64_t total, gk_error *error) {
    gk_meter_stop(meter);
    bool again =
        meter->phase_count && strcmp(meter->phases[meter->phase_count - 1].name, phase) == 0;
    if (again) return gk_meter_add(meter, 0, 0, error);
    if (meter->phase_count < GK_MAX_PHASES) meter->phases[meter->phase_count++].name = phase;
    meter->phase_started = gk_system_clock();
    meter->total = total;
    meter->rows = meter->done = 0;
    return gk_meter_add(meter, 0, 0, error);
}

static void report(gk_meter *meter, double now) {
    double fraction = meter->total ? (double)meter->done / (double)meter->total : -1;
    gk_progress progress = {meter->phases[meter->phase_count - 1].name, meter->rows,
                            fraction < 1 ? fraction : 1, now - meter->phase_started};
    meter->reported = now;
    meter->cancelled |= !meter->callback(meter->context, &progress);
}

gk_status gk_meter_add(gk_meter *meter, uint64_t rows, uint64_t work, gk_error *error) {
    if (!meter->callback || !meter->phase_count) return GK_OK;
    double now = gk_system_clock();
    pthread_mutex_lock(&meter->lock);
    meter->rows += rows;
    meter->done += work;
    if ((!rows && !work) || now - meter->reported >= INTERVAL) report(meter, now);
    bool cancelled = meter->cancelled;
    pthread_mutex_unlock(&meter->lock);
    return cancelled ? gk_fail(error, GK_CANCELLED, "the build was cancelled") : GK_OK;
}
