#include "builder/vertices/encode.h"

#include "store/catalog/index_entry.h"
#include "store/encoding/keys.h"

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

static gk_status add_to_indexes(gk_worker *worker, const gk_key_batch *batch,
                                const gk_column_group *columns, const gk_bytes *cells,
                                gk_error *error) {
    const gk_catalog *catalog = &worker->builder->catalog;
    gk_arena arena = {.budget = worker->scratch.budget};
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < catalog->schema.index_count; i++) {
        if (catalog->layouts[i].space != batch->key_space) continue;
        if (!cells) cells = gk_column_group_rows(columns, NULL, NULL, &arena);
        status = cells ? add_entries(worker, i, batch, cells, error)
                       : gk_fail_memory(error, arena.budget);
    }
    gk_arena_release(&arena);
    return status;
}

gk_status gk_vertices_encode(gk_worker *worker, const gk_key_batch *batch,
                             const gk_column_group *columns, const gk_bytes *cells, gk_buf *output,
                             gk_error *error) {
    gk_builder *builder = worker->builder;
    gk_space_entry *entry = gk_name_table_ranked(&builder->registry.spaces, batch->key_space);
    bool stores_keys = entry->space.key_count && !entry->dropped_key;
    const gk_bytes *keys = stores_keys ? batch->keys : NULL;
    entry->count += batch->count;
    if (stores_keys) gk_keys_encode(output, GK_TABLE_KEYS, batch->first, keys, batch->count);
    gk_statistics_add_vertices(&worker->statistics, batch->key_space, batch->first, keys, columns);
    gk_status status =
        gk_lookup_add(&builder->lookup, batch, &worker->sinks[GK_HASHES], &worker->scratch, error);
    return status ? status : add_to_indexes(worker, batch, columns, cells, error);
}
