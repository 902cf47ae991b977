#include "builder/edges/resolve.h"

#include "base/parallel.h"
#include "builder/edges/link.h"
#include "builder/edges/spool.h"
#include "builder/vertices/feed.h"

gk_status gk_feed_free_buffers(gk_worker *worker, gk_error *error) {
    gk_status status = GK_OK;
    for (gk_sorter_id id = 0; !status && id < GK_SORTERS; id++)
        status = gk_sink_spill_large(&worker->sinks[id], error);
    gk_buf_reset(&worker->scratch, 0);
    gk_buf_reset(&worker->facts, 0);
    return status;
}

static bool identifies(const gk_type_entry *type, uint16_t name) {
    for (size_t i = 0; i < type->type.identity_count; i++)
        if (type->identity[i] == name) return true;
    return false;
}

/* Gives an edge its identity, in `space`, and takes a hidden one out of its cells. */
static gk_status make_identity(gk_buf *space, const gk_type_entry *type, gk_bytes *identity,
                               gk_bytes *cells, gk_error *error) {
    space->size = 0;
    gk_buf_room(space, 0);
    gk_edge_add_identity(space, type, *cells);
    size_t size = space->size;
    for (gk_bytes rest = *cells; type->hidden_identity && rest.size;) {
        gk_cell cell = gk_cell_next(&rest);
        if (!identifies(type, cell.name)) gk_cell_add(space, cell);
    }
    if (space->failed) return gk_fail_memory(error, space->budget);
    *identity = (gk_bytes){space->data, size};
    if (type->hidden_identity) *cells = gk_bytes_after(gk_buf_bytes(space), size);
    return GK_OK;
}

/* Adds the edge in a row, whatever is unusual about it. */
static gk_status add_any_edge(gk_worker *worker, const gk_type_entry *type, const gk_end *ends,
                              const gk_elements *edges, size_t row, const gk_id found[static 2],
                              gk_error *error) {
    gk_edge_body edge = {gk_element_origin(edges, row), type, edges->action,
                         .cells = gk_element_cells(edges, row)};
    gk_status status = type->type.identity_count ? make_identity(&worker->scratch, type,
                                                                 &edge.identity, &edge.cells, error)
                                                 : GK_OK;
    if (status) return status;
    if (edge.action == GK_ACTION_DELETE) edge.cells.size = 0;
    return found[0] == GK_NO_VERTEX || found[1] == GK_NO_VERTEX
               ? gk_edge_link(worker, &edge, ends, row, found, error)
               : gk_edge_add(worker, &edge, found[0], found[1], error);
}

static bool is_deleted_later(const gk_builder *builder, const gk_end *end, size_t row,
                             gk_origin origin) {
    gk_word_buffer buffer;
    if (end->matching != GK_BY_KEY || end->space->last_deletion < origin.row_id) return false;
    gk_origin deleted =
        gk_lookup_tombstone(&builder->lookup, gk_end_lookup_number(end, &builder->registry),
                            gk_key_vector_bytes(end->keys, row, &buffer));
    return gk_origin_precedes(origin, deleted);
}

/* Selects the edges that do not go with an end that a later row deletes. */
static gk_selection select_lasting(gk_worker *worker, const gk_end *ends, const gk_elements *edges,
                                   uint16_t *rows) {
    size_t count = 0;
    for (size_t i = 0; i < edges->selection.count; i++) {
        size_t row = rows[count] = edges->selection.rows[i];
        gk_origin origin = gk_element_origin(edges, row);
        count += !is_deleted_later(worker->builder, &ends[0], row, origin) &&
                 !is_deleted_later(worker->builder, &ends[1], row, origin);
    }
    size_t lost = edges->action == GK_ACTION_ADD ? edges->selection.count - count : 0;
    worker->edges.inserted += lost;
    worker->edges.deleted += lost;
    return (gk_selection){rows, count};
}

static gk_status resolve(gk_worker *worker, const gk_type_entry *type, const gk_end *ends,
                         const gk_elements *edges, gk_error *error) {
    const gk_builder *builder = worker->builder;
    uint16_t lasting[GK_BATCH_ROWS];
    gk_selection selection =
        builder->has_changes ? select_lasting(worker, ends, edges, lasting) : edges->selection;
    if (selection.count == 0) return GK_OK;
    gk_id ids[2][GK_BATCH_ROWS];
    for (size_t end = 0; end < 2; end++)
        gk_lookup_find(&builder->lookup, gk_end_lookup_number(&ends[end], &builder->registry),
                       ends[end].keys, selection, ids[end]);
    gk_edge_layout layout = builder->edge_layout;
    uint64_t words[GK_BATCH_ROWS];
    gk_bytes cells[GK_BATCH_ROWS];
    const gk_bytes *given = edges->cells;
    size_t number = type->number;
    size_t count = 0;
    bool usual = !gk_edge_has_origin(builder, type) && !type->match && gk_edge_fits_word(&layout);
    for (size_t i = 0; i < selection.count; i++) {
        if (usual && ids[0][i] != GK_NO_VERTEX && ids[1][i] != GK_NO_VERTEX) {
            if (given) cells[count] = given[selection.rows[i]];
            words[count++] = gk_edge_word(&layout, ids[0][i], number, ids[1][i]);
            continue;
        }
        gk_status status = add_any_edge(worker, type, ends, edges, selection.rows[i],
                                        (gk_id[]){ids[0][i], ids[1][i]}, error);
        if (status) return status;
    }
    return gk_edges_add_words(worker, words, given ? cells : NULL, count, error);
}

gk_status gk_feed_edges(gk_worker *worker, const gk_type_entry *type, const gk_end ends[static 2],
                        const gk_elements *edges, gk_error *error) {
    bool adds = edges->action == GK_ACTION_ADD;
    if (adds) worker->edges.read += edges->selection.count;
    if (worker->builder->resolving) return resolve(worker, type, ends, edges, error);
    gk_status status = GK_OK;
    for (const gk_end *end = ends; !status && end < ends + 2; end++)
        if (adds && end->missing == GK_MISSING_CREATE)
            status = gk_feed_implied_vertices(worker, end->space, end->keys, edges, error);
    return status ? status : gk_spool_add(worker, type, ends, edges, error);
}

static gk_status resolve_page(void *context, const gk_task *task) {
    gk_builder *builder = context;
    gk_pager *pager = &builder->workspace.pager;
    gk_worker *worker = &builder->workers[task->worker];
    const gk_bucket *spool = GK_ITEMS(gk_bucket, &builder->sorters[GK_SPOOL].buckets);
    const gk_page *page = &GK_ITEMS(gk_page, &spool->pages)[task->number];
    gk_spooled_edges batch;
    uint64_t count = 0;
    uint8_t *data;
    gk_status status = gk_pager_load(pager, page, &worker->spooled, &data, task->error);
    for (const uint8_t *at = data; !status && at < data + page->size;) {
        gk_record record;
        at = gk_record_load(at, &record);
        gk_spool_read(gk_record_value(&record), &batch);
        count += batch.edges.selection.count;
        status = resolve(worker, batch.type, batch.ends, &batch.edges, task->error);
    }
    gk_buf_reset(&worker->spooled, GK_MIB);
    gk_pager_drop(pager, page, 1);
    return status ? status : gk_meter_add(&builder->workspace.meter, count, 1, task->error);
}

gk_status gk_edges_start_resolving(gk_builder *builder, gk_error *error) {
    gk_sorter *spool = &builder->sorters[GK_SPOOL];
    size_t pages = GK_LENGTH(gk_page, &GK_ITEMS(gk_bucket, &spool->buckets)->pages);
    builder->resolving = true;
    const gk_tuning *tuning = &builder->workspace.tuning;
    size_t types = builder->front_end && builder->front_end->has_late_edge_types
                       ? GK_MAX_NAMES
                       : gk_string_set_count(&builder->registry.tables[GK_EDGE_TYPES].names);
    builder->edge_layout = gk_edge_layout_choose(builder->catalog.schema.vertices, types,
                                                 tuning->buckets, tuning->word_bits);
    gk_status status = gk_sinks_open(builder, GK_OUTGOING, builder->edge_layout.buckets, error);
    if (!status && pages)
        status = gk_meter_start(&builder->workspace.meter, "linking edges", pages, error);
    if (!status)
        status = gk_parallel_for(gk_workspace_threads(&builder->workspace), pages, resolve_page,
                                 builder, error);
    gk_sorter_release(spool);
    return status;
}
