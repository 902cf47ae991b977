/* Pass 1: vertices go into a sorter, and come out in order of id. */
#include "builder/bases.h"
#include "builder/builder.h"
#include "builder/edges/record.h"
#include "builder/vertices/similar_keys.h"
#include "sort/sorted_scan.h"
#include "store/encoding/keys.h"

gk_status gk_feed_vertex(gk_worker *worker, const gk_space_entry *space, gk_origin mention,
                         gk_bytes key, gk_bytes cells, gk_error *error) {
    uint8_t *at = gk_sink_add(&worker->sinks[GK_VERTICES], 0, GK_NUMBER + key.size,
                              GK_ORIGIN_SIZE + cells.size, error);
    if (!at) return error->status;
    at = gk_copy_padded(gk_store_number(at, space->number, GK_NUMBER), key);
    gk_copy_padded(gk_origin_store(at, mention), cells);
    worker->vertices.read++;
    return GK_OK;
}

void gk_feed_label(gk_buf *cells, size_t start, const gk_space_entry *space, uint16_t label) {
    for (size_t i = 0; i < space->space.label_count; i++)
        if (space->labels[i] == label) return;
    gk_cells_add_label(cells, start, label);
}

static void rank_vertex(const void *context, uint8_t *data, const gk_record *record) {
    const gk_registry *registry = context;
    uint16_t space = registry->spaces.ranks[gk_load_number(data, GK_NUMBER)];
    gk_store16(data, __builtin_bswap16(space));
    gk_bytes cells = gk_cells_after_origin(gk_record_value(record));
    gk_registry_rank_cells(registry, GK_VERTEX_PROPERTIES, data + (cells.data - data), cells.size);
}

static gk_space_entry *space_of(const gk_builder *builder, const gk_record *record) {
    return gk_name_table_ranked(&builder->registry.spaces, gk_load_number(record->data, GK_NUMBER));
}

static bool vertices_merge(const gk_builder *builder, const gk_record *record,
                           gk_on_conflict *on_conflict) {
    *on_conflict = space_of(builder, record)->on_conflict;
    return true;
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
        uint8_t *at = gk_sink_add(&worker->sinks[GK_ENTRIES], 0, GK_NUMBER + entry->size, 0, error);
        if (at) gk_copy_padded(gk_store_number(at, index, GK_NUMBER), gk_buf_bytes(entry));
        status = at ? GK_OK : error->status;
    }
    gk_arena_release(&arena);
    return status;
}

static void list_keys(const gk_group *group, gk_bytes *keys) {
    for (size_t i = 0; i < group->count; i++)
        keys[i] = gk_bytes_after(gk_record_key(&group->records[i]), GK_NUMBER);
}

static gk_status encode_vertices(void *context, gk_worker *worker, const gk_group *group,
                                 gk_error *error) {
    gk_builder *builder = context;
    gk_space_entry *entry = space_of(builder, group->records);
    gk_bytes *keys = worker->keys;
    gk_bytes *cells = worker->cells;
    gk_key_batch batch = {gk_load_number(group->records->data, GK_NUMBER), group->first, keys,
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
    if (status) return status;
    if (entry->space.key_count)
        gk_keys_encode(&worker->parcel, GK_TABLE_KEYS, group->first, keys, group->count);
    else
        memset(keys, 0, group->count * sizeof *keys);
    gk_statistics_add_vertices(&worker->census, batch.key_space, group->first, keys, cells,
                               group->count);
    return gk_columns_encode(&worker->encoder, &worker->parcel, GK_TABLE_VERTEX_COLUMNS,
                             group->first, cells, group->count, error);
}

static gk_status encode_hashes(void *context, gk_worker *worker, const gk_group *group,
                               gk_error *error) {
    return gk_lookup_add_hashes(context, group->first, group->records, group->count,
                                &worker->scratch, error);
}

static gk_status encode_entries(void *context, gk_worker *worker, const gk_group *group,
                                gk_error *error) {
    gk_builder *builder = context;
    size_t rank = gk_load_number(group->records->data, GK_NUMBER);
    gk_index_entry *index = GK_ITEMS(gk_index_entry *, &builder->registry.indexes)[rank];
    gk_key_batch batch = {builder->catalog.schema.key_space_count + rank, 0, worker->keys,
                          group->count};
    index->count += group->count;
    list_keys(group, worker->keys);
    gk_keys_encode(&worker->parcel, GK_TABLE_INDEX, group->first, worker->keys, group->count);
    if (!index->looked_into) return GK_OK;
    return gk_lookup_add_entries(&builder->lookup, &batch, &worker->sinks[GK_HASHES],
                                 &worker->scratch, error);
}

static gk_status write_vertices(gk_builder *builder, gk_error *error) {
    gk_registry *registry = &builder->registry;
    gk_sorter *sorter = &builder->sorters[GK_VERTICES];
    uint64_t count = gk_sorter_count(sorter);
    gk_drain_plan plan = {GK_VERTICES, .numbered = true, .merges = vertices_merge,
                          .encode = encode_vertices, .context = builder};
    gk_status status = gk_meter_start(&builder->meter, "sorting vertices", count, error);
    if (!status) status = gk_registry_rank(registry, &builder->catalog, error);
    if (!status && (registry->spaces.reordered || registry->rosters[GK_LABELS].reordered ||
                    registry->rosters[GK_VERTEX_PROPERTIES].reordered))
        status =
            gk_sorter_rewrite(sorter, gk_tuning_workers(&builder->tuning, builder->pager.largest),
                              rank_vertex, registry, error);
    size_t buckets =
        gk_clamp(count * GK_SORT_COST / builder->tuning.slice, 1, builder->tuning.buckets);
    if (!status) status = gk_sinks_open(builder, GK_HASHES, buckets, error);
    if (!status) status = gk_sinks_open(builder, GK_ENTRIES, 1, error);
    return status ? status : gk_sorted_scan(builder, &plan, error);
}

static gk_status write_indexes(gk_builder *builder, gk_error *error) {
    gk_drain_plan hashes = {GK_HASHES, .encode = encode_hashes, .context = &builder->lookup};
    gk_drain_plan entries = {GK_ENTRIES, .numbered = true, .encode = encode_entries,
                             .context = builder};
    gk_status status = gk_sinks_close(builder, GK_ENTRIES, error);
    uint64_t count = builder->lookup.hash_count + gk_sorter_count(&builder->sorters[GK_ENTRIES]);
    if (!status) status = gk_meter_start(&builder->meter, "indexing", count, error);
    if (!status) status = gk_sorted_scan(builder, &entries, error);
    if (!status) status = gk_sinks_close(builder, GK_HASHES, error);
    if (!status) status = gk_sorted_scan(builder, &hashes, error);
    if (!status) status = gk_registry_rank(&builder->registry, &builder->catalog, error);
    return status ? status : gk_lookup_seal(&builder->lookup, error);
}

gk_status gk_build_vertices(gk_builder *builder, gk_error *error) {
    gk_status status = gk_bases_feed_vertices(builder, error);
    if (!status) status = gk_sinks_close(builder, GK_SPOOL, error);
    if (!status) status = gk_sinks_close(builder, GK_VERTICES, error);
    if (!status) status = write_vertices(builder, error);
    if (!status) status = write_indexes(builder, error);
    if (!status) status = gk_similar_keys_report(&builder->lookup, builder->report, error);
    if (!status) status = gk_edges_start_resolving(builder, error);
    return status ? status : gk_bases_feed_edges(builder, error);
}
