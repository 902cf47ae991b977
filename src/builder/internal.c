#include "builder/internal.h"

void gk_counts_add(gk_counts *total, const gk_counts *part) {
    total->read += part->read;
    total->created += part->created;
    total->skipped += part->skipped;
    total->rejected += part->rejected;
    total->overwritten += part->overwritten;
    total->inserted += part->inserted;
    total->updated += part->updated;
    total->deleted += part->deleted;
    total->not_found += part->not_found;
}

gk_status gk_sinks_open(gk_builder *builder, gk_sorter_id id, size_t buckets, gk_error *error) {
    gk_status status = gk_sorter_open(&builder->sorters[id], &builder->workspace, buckets, error);
    for (unsigned i = 0; !status && i < builder->workspace.tuning.workers; i++)
        status = gk_sink_open(&builder->workers[i].sinks[id], &builder->sorters[id], error);
    return status;
}

gk_status gk_sinks_close(gk_builder *builder, gk_sorter_id id, gk_error *error) {
    gk_status status = GK_OK;
    for (unsigned i = 0; !status && i < builder->workspace.tuning.workers; i++)
        status = gk_sink_close(&builder->workers[i].sinks[id], error);
    return status;
}

static gk_status write_chunks(void *writer, gk_bytes chunks, gk_error *error) {
    return gk_store_writer_add(writer, chunks, error);
}

gk_status gk_encode_sorted(gk_builder *builder, gk_sorter_id id, gk_scan_options options,
                           gk_error *error) {
    options.write = builder->writer ? write_chunks : NULL;
    options.write_context = builder->writer;
    return gk_sorted_scan(&builder->sorters[id], &options, error);
}
