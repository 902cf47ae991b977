#include "builder/vertices/write.h"

#include "builder/merge/combiner.h"
#include "builder/vertices/encode.h"
#include "builder/vertices/merge.h"
#include "store/encoding/keys.h"

static void rank_vertex(const void *context, uint8_t *data, const gk_record *record) {
    const gk_registry *registry = context;
    uint16_t space = registry->spaces.ranks[gk_load_number(data, GK_NUMBER_SIZE)];
    gk_store16(data, __builtin_bswap16(space));
    gk_bytes cells = gk_cells_after_origin(gk_record_value(record));
    gk_registry_rank_cells(registry, GK_VERTEX_PROPERTIES, data + (cells.data - data), cells.size);
}

static void list_keys(const gk_record_group *group, gk_bytes *keys) {
    for (size_t i = 0; i < group->count; i++)
        keys[i] = gk_bytes_after(gk_record_key(&group->records[i]), GK_NUMBER_SIZE);
}

static gk_status encode_vertices(void *context, unsigned thread, const gk_record_group *group,
                                 gk_buf *output, gk_error *error) {
    gk_builder *builder = context;
    gk_worker *worker = &builder->workers[thread];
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
    gk_column_group columns;
    gk_status status = gk_column_group_make(&worker->grouper, cells, group->count, &columns, error);
    if (!status) status = gk_vertices_encode(worker, &batch, &columns, cells, output, error);
    if (status) return status;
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

static gk_status write_sorted(gk_builder *builder, gk_error *error) {
    gk_combiner combiner = {0};
    gk_scan_options options = {encode_vertices, builder, .combiner = &combiner, .numbered = true};
    gk_status status = gk_combiner_init(&combiner, builder, false, error);
    if (!status) status = gk_encode_sorted(builder, GK_VERTICES, options, error);
    gk_combiner_release(&combiner);
    return status;
}

static gk_status write_vertices(gk_builder *builder, gk_error *error) {
    gk_registry *registry = &builder->registry;
    gk_sorter *sorter = &builder->sorters[GK_VERTICES];
    uint64_t count = gk_sorter_count(sorter);
    gk_status status = gk_meter_start(&builder->workspace.meter, "sorting vertices", count, error);
    if (!status) status = gk_registry_rank(registry, &builder->catalog, error);
    if (!status && (registry->spaces.reordered || registry->tables[GK_LABELS].reordered ||
                    registry->tables[GK_VERTEX_PROPERTIES].reordered))
        status = gk_sorter_rewrite(sorter, rank_vertex, registry, error);
    if (builder->base.store) count += builder->base.store->catalog.schema.vertices;
    size_t buckets = gk_clamp(count * GK_SORT_COST / builder->workspace.tuning.slice, 1,
                              builder->workspace.tuning.buckets);
    if (!status) status = gk_sinks_open(builder, GK_HASHES, buckets, error);
    if (!status) status = gk_sinks_open(builder, GK_ENTRIES, 1, error);
    if (status) return status;
    return gk_builder_merges(builder) || builder->catalog.schema.constraint_count
               ? gk_vertices_merge(builder, error)
               : write_sorted(builder, error);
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
