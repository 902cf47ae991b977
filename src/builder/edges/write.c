/* Writes the edges in outgoing order, which gives them their ids, and then in incoming order. */
#include "builder/edges/record.h"
#include "builder/origin.h"
#include "sort/sorted_scan.h"
#include "store/encoding/adjacency.h"

typedef struct {
    gk_builder *builder;
    size_t edge_id_size; /* bytes of an edge id in a record */
} edge_writing;

static const gk_type_entry *type_of(const gk_builder *builder, const gk_record *record) {
    size_t rank = gk_load_number(record->data + builder->id_size, GK_NUMBER);
    return gk_name_table_ranked(&builder->registry.rosters[GK_EDGE_TYPES], rank);
}

static inline gk_bytes cells_of(const gk_builder *builder, const gk_record *record) {
    bool unique = builder->registry.any_unique && type_of(builder, record)->type.unique;
    return gk_bytes_after(gk_record_value(record), unique ? GK_ORIGIN_SIZE : 0);
}

static void rank_edge(const void *context, uint8_t *data, const gk_record *record) {
    const gk_builder *builder = context;
    uint8_t *type = data + builder->id_size;
    uint16_t rank = builder->registry.rosters[GK_EDGE_TYPES].ranks[gk_load_number(type, GK_NUMBER)];
    gk_store16(type, __builtin_bswap16(rank));
    gk_bytes cells = cells_of(builder, record);
    gk_registry_rank_cells(&builder->registry, GK_EDGE_PROPERTIES, data + (cells.data - data),
                           cells.size);
}

static bool edges_merge(const gk_builder *builder, const gk_record *record,
                        gk_on_conflict *on_conflict) {
    const gk_type_entry *entry = type_of(builder, record);
    *on_conflict = entry->on_conflict;
    return entry->type.unique;
}

/* In GK_INCOMING, `from` is the edge's end. */
static inline gk_edge_triple load_link(const gk_record *record, size_t id_size) {
    uint64_t head = gk_load_number(record->data, id_size + GK_NUMBER);
    return (gk_edge_triple){head >> 8 * GK_NUMBER, head & UINT16_MAX,
                            gk_load_number(record->data + id_size + GK_NUMBER, id_size)};
}

/* The part of a group, from `done` on, that one chunk takes. */
static gk_group chunk_of(const gk_group *group, size_t done) {
    return (gk_group){group->first + done, group->records + done,
                      gk_min(group->count - done, GK_CHUNK_EDGES)};
}

static gk_status turn_around(const edge_writing *job, gk_worker *worker, gk_group chunk,
                             const gk_edge_triple *links, gk_error *error) {
    gk_edge_sink sink = gk_edge_sink_of(worker, GK_INCOMING);
    size_t id_size = job->edge_id_size;
    for (size_t i = 0; i < chunk.count; i++) {
        uint8_t *at =
            gk_edge_record(sink, links[i].to, links[i].type, links[i].from, id_size, 0, error);
        if (!at) return error->status;
        gk_store_number(at, chunk.first + i, id_size);
    }
    return GK_OK;
}

static gk_status encode_out_chunk(const edge_writing *job, gk_worker *worker, gk_group chunk,
                                  gk_bytes *cells, gk_error *error) {
    const gk_builder *builder = job->builder;
    size_t types = builder->catalog.schema.edge_type_count;
    size_t id_size = builder->id_size;
    gk_edge_triple links[GK_CHUNK_EDGES];
    gk_edge_list list;
    if (chunk.count == 0) return GK_OK;
    list.count = chunk.count;
    list.ids[0] = chunk.first;
    for (size_t i = 0; i < chunk.count; i++) {
        gk_prefetch_ahead(&chunk.records[i]);
        links[i] = load_link(&chunk.records[i], id_size);
        list.slots[i] = links[i].from * types + links[i].type;
        list.neighbours[i] = links[i].to;
        cells[i] = cells_of(builder, &chunk.records[i]);
    }
    gk_statistics_add_edges(&worker->census, links, cells, chunk.count);
    gk_adjacency_encode(&worker->parcel, GK_TABLE_OUT, &list);
    return builder->writer ? turn_around(job, worker, chunk, links, error) : GK_OK;
}

static gk_status encode_out(void *context, gk_worker *worker, const gk_group *group,
                            gk_error *error) {
    gk_status status = GK_OK;
    for (size_t done = 0; !status && done < group->count; done += GK_CHUNK_EDGES)
        status =
            encode_out_chunk(context, worker, chunk_of(group, done), worker->cells + done, error);
    if (status) return status;
    return gk_columns_encode(&worker->encoder, &worker->parcel, GK_TABLE_EDGE_COLUMNS, group->first,
                             worker->cells, group->count, error);
}

static void encode_in_chunk(const edge_writing *job, gk_worker *worker, gk_group chunk) {
    size_t types = job->builder->catalog.schema.edge_type_count;
    size_t id_size = job->builder->id_size;
    gk_edge_list list;
    list.count = chunk.count;
    for (size_t i = 0; i < chunk.count; i++) {
        gk_prefetch_ahead(&chunk.records[i]);
        gk_edge_triple link = load_link(&chunk.records[i], id_size);
        list.slots[i] = link.from * types + link.type;
        list.neighbours[i] = link.to;
        list.ids[i] =
            gk_load_number(chunk.records[i].data + 2 * id_size + GK_NUMBER, job->edge_id_size);
    }
    gk_adjacency_encode(&worker->parcel, GK_TABLE_IN, &list);
}

static gk_status encode_in(void *context, gk_worker *worker, const gk_group *group,
                           gk_error *error) {
    (void)error;
    for (size_t done = 0; done < group->count; done += GK_CHUNK_EDGES)
        encode_in_chunk(context, worker, chunk_of(group, done));
    return GK_OK;
}

static gk_status write_outgoing(edge_writing *job, gk_error *error) {
    gk_builder *builder = job->builder;
    gk_registry *registry = &builder->registry;
    gk_sorter *sorter = &builder->sorters[GK_OUTGOING];
    gk_drain_plan plan = {GK_OUTGOING, .merges = registry->any_unique ? edges_merge : NULL,
                          .encode = encode_out, .context = job};
    job->edge_id_size = gk_number_size(gk_sorter_count(sorter));
    gk_status status =
        gk_meter_start(&builder->meter, "sorting outgoing edges", gk_sorter_count(sorter), error);
    if (!status) status = gk_registry_rank(registry, &builder->catalog, error);
    if (!status && (registry->rosters[GK_EDGE_TYPES].reordered ||
                    registry->rosters[GK_EDGE_PROPERTIES].reordered))
        status =
            gk_sorter_rewrite(sorter, gk_tuning_workers(&builder->tuning, builder->pager.largest),
                              rank_edge, builder, error);
    if (!status) status = gk_sinks_open(builder, GK_INCOMING, gk_edge_buckets(builder), error);
    if (!status) status = gk_sorted_scan(builder, &plan, error);
    return status ? status : gk_sinks_close(builder, GK_INCOMING, error);
}

gk_status gk_edges_write(gk_builder *builder, gk_error *error) {
    edge_writing job = {.builder = builder};
    gk_drain_plan incoming = {GK_INCOMING, .encode = encode_in, .context = &job};
    gk_lookup_release(&builder->lookup);
    gk_status status = gk_sinks_close(builder, GK_OUTGOING, error);
    if (!status) status = write_outgoing(&job, error);
    if (status || !builder->writer) return status;
    status = gk_meter_start(&builder->meter, "sorting incoming edges",
                            gk_sorter_count(&builder->sorters[GK_INCOMING]), error);
    return status ? status : gk_sorted_scan(builder, &incoming, error);
}
