#include "builder/internal.h"

gk_status gk_sinks_open(gk_builder *builder, gk_sorter_id id, size_t buckets, gk_error *error) {
    gk_status status = gk_sorter_open(&builder->sorters[id], &builder->pager, buckets, error);
    for (unsigned i = 0; !status && i < builder->tuning.workers; i++)
        status = gk_sink_open(&builder->workers[i].sinks[id], &builder->sorters[id], error);
    return status;
}

gk_status gk_sinks_close(gk_builder *builder, gk_sorter_id id, gk_error *error) {
    gk_status status = GK_OK;
    for (unsigned i = 0; !status && i < builder->tuning.workers; i++)
        status = gk_sink_close(&builder->workers[i].sinks[id], error);
    return status;
}
