#include "builder/edges/write.h"

#include "builder/edges/record.h"
#include "builder/merge/merger.h"
#include "store/encoding/adjacency.h"

typedef struct {
    gk_builder *builder;
} write_job;

static inline gk_bytes cells_of(const gk_builder *builder, const gk_record *record) {
    bool unique = builder->registry.any_unique && gk_record_edge_type(builder, record)->type.unique;
    return gk_bytes_after(gk_record_value(record), unique ? GK_ORIGIN_SIZE : 0);
}

static void rank_edge(const void *context, uint8_t *data, const gk_record *record) {
    const gk_builder *builder = context;
    uint8_t *type = data + builder->id_size;
    uint16_t rank =
        builder->registry.tables[GK_EDGE_TYPES].ranks[gk_load_number(type, GK_NUMBER_SIZE)];
    gk_store16(type, __builtin_bswap16(rank));
    gk_bytes cells = cells_of(builder, record);
    gk_registry_rank_cells(&builder->registry, GK_EDGE_PROPERTIES, data + (cells.data - data),
                           cells.size);
}

/* In GK_INCOMING, `from` is the edge's end. */
static inline gk_edge_triple load_triple(const gk_record *record, size_t id_size) {
    uint64_t head = gk_load_number(record->data, id_size + GK_NUMBER_SIZE);
    return (gk_edge_triple){head >> 8 * GK_NUMBER_SIZE, head & UINT16_MAX,
                            gk_load_number(record->data + id_size + GK_NUMBER_SIZE, id_size)};
}

/* Returns the part of a group, from `done` on, that one chunk takes. */
static gk_record_group chunk_of(const gk_record_group *group, size_t done) {
    return (gk_record_group){group->first + done, group->records + done,
                             gk_min(group->count - done, GK_CHUNK_EDGES)};
}

static gk_status add_incoming(gk_worker *worker, gk_record_group chunk,
                              const gk_edge_triple *triples, gk_error *error) {
    gk_edge_sink sink = gk_edge_sink_of(worker, GK_INCOMING);
    for (size_t i = 0; i < chunk.count; i++)
        if (!gk_edge_record(sink, triples[i].to, triples[i].type, triples[i].from, 0, 0, error))
            return error->status;
    return GK_OK;
}

static gk_status encode_out_chunk(const write_job *job, gk_worker *worker, gk_record_group chunk,
                                  const gk_column_group *columns, size_t first_row, gk_buf *output,
                                  gk_error *error) {
    const gk_builder *builder = job->builder;
    size_t types = builder->catalog.schema.edge_type_count;
    size_t id_size = builder->id_size;
    gk_edge_triple triples[GK_CHUNK_EDGES];
    gk_edge_list list;
    if (chunk.count == 0) return GK_OK;
    list.count = chunk.count;
    list.first_id = chunk.first;
    for (size_t i = 0; i < chunk.count; i++) {
        triples[i] = load_triple(&chunk.records[i], id_size);
        list.slots[i] = triples[i].from * types + triples[i].type;
        list.neighbours[i] = triples[i].to;
    }
    gk_statistics_add_edges(&worker->statistics, triples, chunk.count, columns, first_row);
    gk_adjacency_encode(output, GK_TABLE_OUT, &list);
    return builder->writer ? add_incoming(worker, chunk, triples, error) : GK_OK;
}

static gk_status encode_out(void *context, unsigned thread, const gk_record_group *group,
                            gk_buf *output, gk_error *error) {
    const write_job *job = context;
    gk_worker *worker = &job->builder->workers[thread];
    for (size_t i = 0; i < group->count; i++)
        worker->cells[i] = cells_of(job->builder, &group->records[i]);
    gk_column_group columns;
    gk_status status =
        gk_column_group_make(&worker->grouper, worker->cells, group->count, &columns, error);
    for (size_t done = 0; !status && done < group->count; done += GK_CHUNK_EDGES)
        status =
            encode_out_chunk(job, worker, chunk_of(group, done), &columns, done, output, error);
    if (status) return status;
    return gk_columns_encode(&worker->encoder, output, GK_TABLE_EDGE_COLUMNS, group->first,
                             &columns, error);
}

static void encode_in_chunk(const write_job *job, gk_buf *output, gk_record_group chunk) {
    size_t types = job->builder->catalog.schema.edge_type_count;
    size_t id_size = job->builder->id_size;
    gk_edge_list list;
    list.count = chunk.count;
    for (size_t i = 0; i < chunk.count; i++) {
        gk_prefetch_ahead(&chunk.records[i]);
        gk_edge_triple triple = load_triple(&chunk.records[i], id_size);
        list.slots[i] = triple.from * types + triple.type;
        list.neighbours[i] = triple.to;
    }
    gk_adjacency_encode(output, GK_TABLE_IN, &list);
}

static gk_status encode_in(void *context, unsigned thread, const gk_record_group *group,
                           gk_buf *output, gk_error *error) {
    (void)thread;
    (void)error;
    for (size_t done = 0; done < group->count; done += GK_CHUNK_EDGES)
        encode_in_chunk(context, output, chunk_of(group, done));
    return GK_OK;
}

static gk_status write_outgoing(write_job *job, gk_error *error) {
    gk_builder *builder = job->builder;
    gk_registry *registry = &builder->registry;
    gk_sorter *sorter = &builder->sorters[GK_OUTGOING];
    gk_combiner merger = {0};
    gk_scan_options options = {encode_out, job, .combiner = registry->any_unique ? &merger : NULL};
    gk_status status = gk_meter_start(&builder->workspace.meter, "sorting outgoing edges",
                                      gk_sorter_count(sorter), error);
    if (!status) status = gk_registry_rank(registry, &builder->catalog, error);
    if (!status && (registry->tables[GK_EDGE_TYPES].reordered ||
                    registry->tables[GK_EDGE_PROPERTIES].reordered))
        status = gk_sorter_rewrite(sorter, rank_edge, builder, error);
    if (!status) status = gk_sinks_open(builder, GK_INCOMING, gk_edge_buckets(builder), error);
    if (!status) status = gk_merger_init(&merger, builder, true, error);
    if (!status) status = gk_encode_sorted(builder, GK_OUTGOING, options, error);
    gk_merger_release(&merger);
    return status ? status : gk_sinks_close(builder, GK_INCOMING, error);
}

gk_status gk_edges_write(gk_builder *builder, gk_error *error) {
    write_job job = {.builder = builder};
    gk_scan_options incoming = {.consume = encode_in, &job};
    gk_lookup_release(&builder->lookup);
    gk_status status = gk_sinks_close(builder, GK_OUTGOING, error);
    if (!status) status = write_outgoing(&job, error);
    if (status || !builder->writer) return status;
    status = gk_meter_start(&builder->workspace.meter, "sorting incoming edges",
                            gk_sorter_count(&builder->sorters[GK_INCOMING]), error);
    return status ? status : gk_encode_sorted(builder, GK_INCOMING, incoming, error);
}
