#include "builder/edges/write.h"

#include "builder/edges/merge_in.h"
#include "builder/edges/merge_out.h"
#include "builder/edges/record.h"
#include "builder/merge/combiner.h"
#include "store/encoding/adjacency.h"

static void rank_edge(const void *context, uint8_t *data, const gk_record *record) {
    const gk_builder *builder = context;
    const gk_edge_layout *layout = &builder->edge_layout;
    uint64_t word = gk_load64_big(data);
    size_t number = gk_edge_word_type(layout, word);
    uint64_t rank = builder->registry.tables[GK_EDGE_TYPES].ranks[number];
    gk_store64_big(data, word ^ (number ^ rank) << layout->type_shift);
    gk_bytes cells = gk_edge_cells(builder, record);
    gk_registry_rank_cells(&builder->registry, GK_EDGE_PROPERTIES, data + (cells.data - data),
                           cells.size);
}

/* Lists the edges of a group, from `done` on, that one chunk takes. Returns the words of their
 * keys, which may lie in `space`. */
static const uint64_t *list_edges(const gk_builder *builder, const gk_record_group *group,
                                  size_t done, uint64_t *space, gk_edge_list *list) {
    gk_edge_layout layout = builder->edge_layout;
    size_t types = builder->catalog.schema.edge_type_count;
    size_t count = list->count = gk_min(group->count - done, GK_CHUNK_EDGES);
    const uint64_t *words = group->words ? group->words + done : space;
    list->first_id = group->first + done;
    for (size_t i = 0; !group->words && i < count; i++)
        space[i] = gk_load64_big(group->records[done + i].data);
    for (size_t i = 0; i < count; i++) {
        uint64_t word = words[i];
        list->slots[i] = (word >> layout.vertex_shift) * types + gk_edge_word_type(&layout, word);
        list->neighbours[i] = word & layout.neighbour_mask;
    }
    for (size_t i = 0; !gk_edge_fits_word(&layout) && i < count; i++)
        list->neighbours[i] = gk_edge_key_neighbour(&layout, group->records[done + i].data);
    return words;
}

static gk_status encode_out(void *context, unsigned thread, const gk_record_group *group,
                            gk_buf *output, gk_error *error) {
    gk_builder *builder = context;
    gk_worker *worker = &builder->workers[thread];
    gk_edge_layout layout = builder->edge_layout;
    gk_edge_triple triples[GK_CHUNK_EDGES];
    uint64_t space[GK_CHUNK_EDGES];
    gk_edge_list list;
    gk_column_group columns = {0};
    gk_status status = GK_OK;
    for (size_t i = 0; !group->words && i < group->count; i++)
        worker->cells[i] = gk_edge_cells(builder, &group->records[i]);
    if (!group->words)
        status =
            gk_column_group_make(&worker->grouper, worker->cells, group->count, &columns, error);
    for (size_t done = 0; !status && done < group->count; done += GK_CHUNK_EDGES) {
        const uint64_t *words = list_edges(builder, group, done, space, &list);
        for (size_t i = 0; i < list.count; i++)
            triples[i] = (gk_edge_triple){words[i] >> layout.vertex_shift,
                                          gk_edge_word_type(&layout, words[i]), list.neighbours[i]};
        gk_statistics_add_edges(&worker->statistics, triples, list.count,
                                group->words ? NULL : &columns, done);
        gk_adjacency_encode(output, GK_TABLE_OUT, &list);
        status = gk_edges_add_incoming(worker, triples, list.count, false, error);
    }
    if (status || group->words) return status;
    return gk_columns_encode(&worker->encoder, output, GK_TABLE_EDGE_COLUMNS, group->first,
                             &columns, error);
}

static gk_status encode_in(void *context, unsigned thread, const gk_record_group *group,
                           gk_buf *output, gk_error *error) {
    uint64_t space[GK_CHUNK_EDGES];
    gk_edge_list list;
    (void)thread;
    (void)error;
    for (size_t done = 0; done < group->count; done += GK_CHUNK_EDGES) {
        list_edges(context, group, done, space, &list);
        gk_adjacency_encode(output, GK_TABLE_IN, &list);
    }
    return GK_OK;
}

static gk_status write_sorted(gk_builder *builder, gk_scan_options options, gk_error *error) {
    gk_combiner combiner = {0};
    options.consume = encode_out;
    options.combiner = builder->registry.any_unique ? &combiner : NULL;
    gk_status status = gk_combiner_init(&combiner, builder, true, error);
    if (!status) status = gk_encode_sorted(builder, GK_OUTGOING, options, error);
    gk_combiner_release(&combiner);
    return status;
}

static gk_status write_outgoing(gk_builder *builder, gk_scan_options options, gk_error *error) {
    gk_registry *registry = &builder->registry;
    gk_sorter *sorter = &builder->sorters[GK_OUTGOING];
    gk_status status = gk_meter_start(&builder->workspace.meter, "sorting outgoing edges",
                                      gk_sorter_count(sorter), error);
    if (!status) status = gk_registry_rank(registry, &builder->catalog, error);
    if (!status && (registry->tables[GK_EDGE_TYPES].reordered ||
                    registry->tables[GK_EDGE_PROPERTIES].reordered))
        status = gk_sorter_rewrite(sorter, rank_edge, builder, error);
    if (!status) status = gk_sinks_open(builder, GK_INCOMING, builder->edge_layout.buckets, error);
    if (!status)
        status = gk_builder_merges(builder) ? gk_edges_merge_out(builder, error)
                                            : write_sorted(builder, options, error);
    return status ? status : gk_sinks_close(builder, GK_INCOMING, error);
}

gk_status gk_edges_write(gk_builder *builder, gk_error *error) {
    /* The layout's bytes do not count, so that it has no bearing on where chunks are cut. */
    gk_scan_options options = {encode_in, builder, .takes_words = true,
                               .uncounted = builder->edge_layout.key_size};
    gk_lookup_release(&builder->lookup);
    gk_status status = gk_sinks_close(builder, GK_OUTGOING, error);
    if (!status) status = write_outgoing(builder, options, error);
    if (status || !builder->writer) return status;
    /* Incoming edges have no columns, and their sort needs the memory. */
    for (unsigned i = 0; i < builder->workspace.tuning.workers; i++) {
        gk_column_grouper_release(&builder->workers[i].grouper);
        gk_array_encoder_release(&builder->workers[i].encoder);
    }
    status = gk_meter_start(&builder->workspace.meter, "sorting incoming edges",
                            gk_sorter_count(&builder->sorters[GK_INCOMING]), error);
    if (status) return status;
    bool has_base_edges = builder->base.store && builder->base.store->catalog.schema.edges;
    return has_base_edges ? gk_edges_merge_in(builder, error)
                          : gk_encode_sorted(builder, GK_INCOMING, options, error);
}
