#include "builder/vertices/write.h"

#include "builder/internal.h"
#include "builder/merge/merger.h"
#include "store/catalog/index_entry.h"
#include "store/encoding/keys.h"

static void rank_vertex(const void *context, uint8_t *data, const gk_record *record) {
    const gk_registry *registry = context;
    uint16_t space = registry->spaces.ranks[gk_load_number(data, GK_NUMBER_SIZE)];
    gk_store16(data, __builtin_bswap16(space));
    gk_bytes cells = gk_cells_after_origin(gk_record_value(record));
    gk_registry_rank_cells(registry, GK_VERTEX_PROPERTIES, data + (cells.data - data), cells.size);
}

static gk_status add_entries(gk_worker *worker, size_t index, const gk_key_batch *batch,
                             const gk_bytes *cells, gk_error *error) {
    gk_buf *entry = &worker->scratch;
    gk_arena arena = {.budget = entry->budget};
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < batch->count; i++) {
        entry->size = 0;
        bool indexed = gk_index_entry_add(entry, &worker->builder->catalog, index, batch->first + i,
                                          batch->keys[i], cells[i], &arena);
        if (entry->failed || arena.failed) status = gk_fail_memory(error, entry->budget);
        if (status || !indexed) continue;
        uint8_t *at =
            gk_sink_add(&worker->sinks[GK_ENTRIES], 0, GK_NUMBER_SIZE + entry->size, 0, error);
        if (at) gk_copy_padded(gk_store_number(at, index, GK_NUMBER_SIZE), gk_buf_bytes(entry));
        status = at ? GK_OK : error->status;
    }
    gk_arena_release(&arena);
    return status;
}

static void list_keys(const gk_record_group *group, gk_bytes *keys) {
    for (size_t i = 0; i < group->count; i++)
        keys[i] = gk_bytes_after(gk_record_key(&group->records[i]), GK_NUMBER_SIZE);
}

static gk_status encode_vertices(void *context, unsigned thread, const gk_record_group *group,
                                 gk_buf *output, gk_error *error) {
    gk_builder *builder = context;
    gk_worker *worker = &builder->workers[thread];
    gk_space_entry *entry = gk_record_key_space(builder, group->records);
    gk_bytes *keys = worker->keys;
    gk_bytes *cells = worker->cells;
    gk_key_batch batch = {gk_load_number(group->records->data, GK_NUMBER_SIZE), group->first, keys,
                          group->count};
    list_keys(group, keys);
    for (size_t i = 0; i < group->count; i++) {
        cells[i] = gk_cells_after_origin(gk_record_value(&group->records[i]));
        gk_prefetch_start(gk_record_value(&group->records[i]), 128);
        __builtin_prefetch(cells[i].data + cells[i].size);
        worker->vertices.created += group->records[i].value_size == 0;
    }
    entry->count += group->count;
    gk_status status =
        gk_lookup_add(&builder->lookup, &batch, &worker->sinks[GK_HASHES], &worker->scratch, error);
    for (size_t i = 0; !status && i < builder->catalog.schema.index_count; i++)
        if (builder->catalog.layouts[i].space == batch.key_space)
            status = add_entries(worker, i, &batch, cells, error);
    gk_column_group columns;
    if (!status)
        status = gk_column_group_make(&worker->grouper, cells, group->count, &columns, error);
    if (status) return status;
    if (entry->space.key_count && !entry->dropped_key)
        gk_keys_encode(output, GK_TABLE_KEYS, group->first, keys, group->count);
    else
        keys = NULL;
    gk_statistics_add_vertices(&worker->statistics, batch.key_space, group->first, keys, &columns);
    return gk_columns_encode(&worker->encoder, output, GK_TABLE_VERTEX_COLUMNS, group->first,
                             &columns, error);
}

static gk_status encode_entries(void *context, unsigned thread, const gk_record_group *group,
                                gk_buf *output, gk_error *error) {
    gk_builder *builder = context;
    gk_worker *worker = &builder->workers[thread];
    size_t rank = gk_load_number(group->records->data, GK_NUMBER_SIZE);
    gk_index_entry *index = GK_ITEMS(gk_index_entry *, &builder->registry.indexes)[rank];
    gk_key_batch batch = {builder->catalog.schema.key_space_count + rank, 0, worker->keys,
                          group->count};
    index->count += group->count;
    list_keys(group, worker->keys);
    gk_keys_encode(output, GK_TABLE_INDEX, group->first, worker->keys, group->count);
    if (!index->referenced) return GK_OK;
    return gk_lookup_add_entries(&builder->lookup, &batch, &worker->sinks[GK_HASHES],
                                 &worker->scratch, error);
}

static gk_status write_vertices(gk_builder *builder, gk_error *error) {
    gk_registry *registry = &builder->registry;
    gk_sorter *sorter = &builder->sorters[GK_VERTICES];
    uint64_t count = gk_sorter_count(sorter);
    gk_combiner merger = {0};
    gk_scan_options options = {encode_vertices, builder, .combiner = &merger, .numbered = true};
    gk_status status = gk_meter_start(&builder->workspace.meter, "sorting vertices", count, error);
    if (!status) status = gk_registry_rank(registry, &builder->catalog, error);
    if (!status && (registry->spaces.reordered || registry->tables[GK_LABELS].reordered ||
                    registry->tables[GK_VERTEX_PROPERTIES].reordered))
        status = gk_sorter_rewrite(sorter, rank_vertex, registry, error);
    size_t buckets = gk_clamp(count * GK_SORT_COST / builder->workspace.tuning.slice, 1,
                              builder->workspace.tuning.buckets);
    if (!status) status = gk_sinks_open(builder, GK_HASHES, buckets, error);
    if (!status) status = gk_sinks_open(builder, GK_ENTRIES, 1, error);
    if (!status) status = gk_merger_init(&merger, builder, false, error);
    if (!status) status = gk_encode_sorted(builder, GK_VERTICES, options, error);
    gk_merger_release(&merger);
    return status;
}

static gk_status write_indexes(gk_builder *builder, gk_error *error) {
    gk_scan_options entries = {encode_entries, builder, .numbered = true};
    gk_status status = gk_sinks_close(builder, GK_ENTRIES, error);
    uint64_t count = builder->lookup.hash_count + gk_sorter_count(&builder->sorters[GK_ENTRIES]);
    if (!status) status = gk_meter_start(&builder->workspace.meter, "indexing", count, error);
    if (!status) status = gk_encode_sorted(builder, GK_ENTRIES, entries, error);
    if (!status) status = gk_sinks_close(builder, GK_HASHES, error);
    if (!status) status = gk_registry_rank(&builder->registry, &builder->catalog, error);
    return status ? status : gk_lookup_seal(&builder->lookup, &builder->sorters[GK_HASHES], error);
}

gk_status gk_vertices_write(gk_builder *builder, gk_error *error) {
    gk_status status = gk_sinks_close(builder, GK_VERTICES, error);
    if (!status) status = write_vertices(builder, error);
    return status ? status : write_indexes(builder, error);
}
