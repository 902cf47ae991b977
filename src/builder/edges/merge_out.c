#include "builder/edges/merge_out.h"

#include <inttypes.h>

#include "builder/edges/parallel.h"
#include "builder/edges/record.h"
#include "builder/edges/triples.h"
#include "builder/merge/splice.h"
#include "builder/merge/units.h"
#include "store/scan/scan.h"

typedef struct {
    gk_splice splice;
    gk_scan scan;
    gk_merger merger;
    gk_parallel_edges parallel;
    gk_buf base_edges; /* gk_edge_triple: those of the unit's range that have both their ends */
    gk_buf base_rows;  /* uint32_t: the row of each in the splice */
    gk_buf edges;      /* gk_edge_triple: the result */

    /* These are of the current unit. */
    size_t at; /* the base's edges that are the unit's, and yet to be merged */
    size_t end;
    gk_edge_triple replaced_start; /* This and the next are of the last replacement. */
    gk_origin replaced;
    gk_error *error;
    char padding[64]; /* keeps two workers off one cache line */
} edge_worker;

typedef struct {
    gk_merge merge;
    edge_worker *workers;
    bool has_marks;
} edge_job;

static gk_action action_of(const gk_builder *builder, const gk_record *record) {
    gk_bytes cells = gk_edge_cells(builder, record);
    return gk_cells_take_action(&cells);
}

static const gk_type_entry *type_of(const gk_builder *builder, gk_edge_triple edge) {
    return gk_name_table_ranked(&builder->registry.tables[GK_EDGE_TYPES], edge.type);
}

/* Cutting into units */

static bool is_independent(const void *builder, const gk_record *record) {
    return !gk_record_edge_type(builder, record)->type.unique &&
           action_of(builder, record) == GK_ACTION_ADD;
}

typedef struct {
    const gk_builder *builder;
    gk_edge_triple bound;
} edge_bound;

/* A replacement belongs to the first range that has any of the edges that it takes away. */
static bool is_below(const void *context, const gk_record *record) {
    const edge_bound *below = context;
    gk_edge_triple edge = gk_edge_of_record(&below->builder->edge_layout, record);
    return gk_triple_precedes(edge, below->bound) ||
           (gk_triples_equal(edge, below->bound) &&
            action_of(below->builder, record) == GK_ACTION_REPLACE);
}

/* Notes in each unit the last replacement before it, which may reach into it. */
static void note_replacements(gk_merge *merge) {
    const uint8_t *last = NULL;
    for (size_t i = 0; i < GK_LENGTH(gk_unit, &merge->units); i++) {
        gk_unit *unit = &GK_ITEMS(gk_unit, &merge->units)[i];
        unit->replacement = last;
        for (gk_bytes rest = unit->changes; rest.size;) {
            const uint8_t *start = rest.data;
            gk_record record = gk_changes_take(&rest);
            if (action_of(merge->builder, &record) == GK_ACTION_REPLACE) last = start;
        }
        if (i % 16 == 0) gk_release_pages(merge->changes.map);
    }
}

/* Returns whether the changes that are in no unit yet delete the edges with some ends. */
static bool rest_deletes(const gk_merge *merge, gk_edge_triple edge) {
    for (gk_bytes rest = merge->rest; rest.size;) {
        gk_record record = gk_changes_take(&rest);
        if (record.key_size != merge->builder->edge_layout.key_size ||
            !gk_triples_equal(gk_edge_of_record(&merge->builder->edge_layout, &record), edge))
            break;
        if (action_of(merge->builder, &record) == GK_ACTION_DELETE) return true;
    }
    return false;
}

/* Parallel edges may reach over several ranges. The changes to them go to the last, and each
 * earlier one is told if they are deleted. */
static gk_status cut_units(edge_job *job, gk_error *error) {
    const gk_builder *builder = job->merge.builder;
    edge_worker *own = job->workers;
    uint64_t total = builder->base.store ? builder->base.store->catalog.schema.edges : 0;
    gk_id first = 0;
    gk_edge_triple previous = GK_LAST_TRIPLE;
    bool is_deleted = false;
    job->merge.is_independent = is_independent;
    do {
        edge_bound below = {builder, GK_LAST_TRIPLE};
        gk_edge_batch next;
        gk_id end;
        gk_status status =
            gk_splice_find_range(&own->splice, first, total, &end, &(bool){0}, error);
        if (!status && end < total)
            status = gk_scan_edges(&own->scan, end, end + 1, GK_SCAN_KEYS, &next, error);
        if (status) return status;
        if (end < total) below.bound = gk_triple_place(builder, *next.edges, &(bool){0});
        gk_merge_add_range(&job->merge, first, end, is_below, &below);
        if (!gk_triples_equal(previous, below.bound))
            is_deleted = builder->has_changes && rest_deletes(&job->merge, below.bound);
        if (is_deleted && !job->merge.units.failed) GK_ITEMS(gk_unit, &job->merge.units)
        [GK_LENGTH(gk_unit, &job->merge.units) - 1].deletion = job->merge.rest.data;
        previous = below.bound;
        first = end;
    } while (first < total);
    return GK_OK;
}

/* Applying a unit's changes */

static gk_status pass_on(edge_worker *own, const gk_edge_triple *edge, bool removes) {
    return gk_edges_add_incoming(own->splice.worker, edge, 1, removes, own->error);
}

/* Reads the edges of the unit's range that keep their ends, and gives them the new ones. */
static gk_status read_base(edge_worker *own, const gk_unit *unit) {
    gk_edge_triple *edges = gk_buf_array(&own->base_edges, unit->end - unit->first, sizeof *edges);
    uint32_t *rows = gk_buf_array(&own->base_rows, unit->end - unit->first, sizeof *rows);
    gk_status status = edges && rows ? GK_OK : gk_fail_memory(own->error, own->base_rows.budget);
    gk_edge_span span;
    own->at = own->end = 0;
    for (gk_id id = unit->first;
         !status && id < unit->end &&
         !(status = gk_scan_edge_span(&own->scan, id, unit->end, &span, own->error));
         id += span.count)
        own->end += gk_triples_renumber(own->merger.builder, span, edges + own->end,
                                        rows + own->end, id - unit->first);
    return status;
}

/* Marked edges have been fed to the sort, and so come again among the changes. */
static gk_status leave_out_marked(edge_worker *own) {
    const gk_builder *builder = own->merger.builder;
    gk_edge_triple *edges = GK_ITEMS(gk_edge_triple, &own->base_edges);
    uint32_t *rows = GK_ITEMS(uint32_t, &own->base_rows);
    size_t kept = own->at;
    gk_status status = GK_OK;
    for (size_t i = own->at; !status && i < own->end; i++) {
        if (gk_edge_is_marked(&builder->marks, type_of(builder, edges[i]), edges[i])) {
            status = pass_on(own, &edges[i], true);
            continue;
        }
        edges[kept] = edges[i];
        rows[kept++] = rows[i];
    }
    own->end = kept;
    return status;
}

static size_t find_edge(const edge_worker *own, gk_edge_triple bound) {
    return gk_triples_search(GK_ITEMS(gk_edge_triple, &own->base_edges), own->at, own->end, bound);
}

static size_t find_edge_after(const edge_worker *own, const uint8_t *change) {
    gk_record record = gk_change_at(change);
    return find_edge(
        own, gk_triple_after(gk_edge_of_record(&own->merger.builder->edge_layout, &record)));
}

static void start_replacement(edge_worker *own, const gk_record *record) {
    gk_bytes cells = gk_edge_cells(own->merger.builder, record);
    own->replaced_start = gk_edge_of_record(&own->merger.builder->edge_layout, record);
    own->replaced = gk_origin_load(gk_cell_next(&cells).payload.data);
}

/* Takes away the unit's last edges, which have the same ends as a record of a later unit. */
static gk_status delete_last_edges(edge_worker *own, const uint8_t *change) {
    gk_record record = gk_change_at(change);
    gk_edge_triple edge = gk_edge_of_record(&own->merger.builder->edge_layout, &record);
    gk_status status = GK_OK;
    for (size_t first = find_edge(own, edge); !status && own->end > first; own->end--) {
        own->merger.counts.deleted++;
        status = pass_on(own, &edge, true);
    }
    return status;
}

static gk_status start_unit(const edge_job *job, edge_worker *own, const gk_unit *unit) {
    own->edges.size = 0;
    own->replaced_start = GK_LAST_TRIPLE;
    gk_status status = gk_splice_start(&own->splice, unit->first, unit->end, own->error);
    if (!status) status = read_base(own, unit);
    if (status) return status;
    if (!unit->after) own->merger.counts.deleted += unit->end - unit->first - own->end;
    if (unit->after) own->at = find_edge_after(own, unit->after);
    if (unit->up_to) own->end = find_edge_after(own, unit->up_to);
    if (unit->replacement) {
        gk_record record = gk_change_at(unit->replacement);
        start_replacement(own, &record);
    }
    if (job->has_marks) status = leave_out_marked(own);
    return !status && unit->deletion ? delete_last_edges(own, unit->deletion) : status;
}

/* Returns the origin before which the edges with this start and type have been replaced. */
static gk_origin replaced_before(const edge_worker *own, gk_edge_triple edge) {
    bool applies = edge.from == own->replaced_start.from && edge.type == own->replaced_start.type;
    return applies ? own->replaced : (gk_origin){0};
}

/* Takes the base's edges below a bound, which no change has named. Those that the last replacement
 * takes away come first among them. */
static gk_status take_edges_below(edge_worker *own, gk_edge_triple bound) {
    const gk_edge_triple *edges = GK_ITEMS(gk_edge_triple, &own->base_edges);
    const uint32_t *rows = GK_ITEMS(uint32_t, &own->base_rows);
    size_t end = find_edge(own, bound);
    size_t at = own->at;
    gk_status status = GK_OK;
    for (; !status && at < end && replaced_before(own, edges[at]).row_id; at++) {
        own->merger.counts.deleted++;
        status = pass_on(own, &edges[at], true);
    }
    if (at < end) {
        gk_buf_add(&own->edges, edges + at, (end - at) * sizeof *edges);
        gk_splice_keep_rows(&own->splice, rows + at, end - at);
    }
    own->at = end;
    return status;
}

/* Gives the result an edge, unless it is gone, in place of one of the base's or of none. `row` is
 * then GK_NO_ROW. */
static gk_status settle(edge_worker *own, gk_edge_triple edge, gk_parallel_edge outcome,
                        bool is_unchanged) {
    bool in_base = outcome.row != GK_NO_ROW;
    if (outcome.is_gone) return in_base ? pass_on(own, &edge, true) : GK_OK;
    gk_buf_add(&own->edges, &edge, sizeof edge);
    if (in_base && is_unchanged)
        gk_splice_keep(&own->splice, outcome.row);
    else
        gk_splice_add(&own->splice, outcome.cells);
    return in_base ? GK_OK : pass_on(own, &edge, false);
}

/* Takes the base's next edge if a record's key is just its ends and type, and returns its row. */
static size_t take_base_row(edge_worker *own, const gk_record *record, gk_edge_triple edge) {
    if (own->at == own->end || record->key_size != own->merger.builder->edge_layout.key_size ||
        !gk_triples_equal(GK_ITEMS(gk_edge_triple, &own->base_edges)[own->at], edge))
        return GK_NO_ROW;
    return GK_ITEMS(uint32_t, &own->base_rows)[own->at++];
}

/* These two apply a record, and the next changes with its key. */

static gk_status apply_unique(edge_worker *own, gk_record record, gk_edge_triple edge,
                              gk_bytes *changes) {
    gk_merger *merger = &own->merger;
    gk_worker *worker = own->splice.worker;
    size_t row = take_base_row(own, &record, edge);
    gk_bytes base = row == GK_NO_ROW ? (gk_bytes){0} : gk_splice_base_cells(&own->splice, row);
    gk_status status = gk_merger_start(merger, &record, own->error);
    merger->replaced = replaced_before(own, edge);
    if (!status && row != GK_NO_ROW)
        status = gk_merger_add(merger, worker, merger->builder->base.origin, base, own->error);
    for (bool more = true; !status && more; more = gk_changes_take_same(changes, &record))
        status = gk_merger_add_record(merger, worker, &record, own->error);
    if (!status) status = gk_merger_finish(merger, &own->splice.arena, &record, own->error);
    if (status) return status;
    gk_bytes cells = gk_cells_after_origin(gk_record_value(&record));
    return settle(own, edge, (gk_parallel_edge){cells, row, .is_gone = !merger->exists},
                  gk_bytes_equal(base, cells));
}

/* Whatever could update the base's edges has marked them, so those that are here stay or go. */
static gk_status apply_parallel(edge_worker *own, gk_record record, gk_edge_triple edge,
                                gk_bytes *changes) {
    gk_parallel_edges *run = &own->parallel;
    gk_status status = GK_OK;
    gk_parallel_edges_start(run, replaced_before(own, edge));
    for (size_t row; (row = take_base_row(own, &record, edge)) != GK_NO_ROW;)
        gk_parallel_edges_add_base(run, gk_splice_base_cells(&own->splice, row), row);
    for (bool more = true; !status && more; more = gk_changes_take_same(changes, &record))
        status = gk_parallel_edges_apply(run, &record, &own->splice.arena, own->error);
    if (!status) status = gk_parallel_edges_finish(run, edge.type, own->error);
    for (size_t i = 0; !status && i < GK_LENGTH(gk_parallel_edge, &run->edges); i++)
        status = settle(own, edge, GK_ITEMS(gk_parallel_edge, &run->edges)[i], true);
    return status;
}

static gk_status apply_changes(edge_worker *own, gk_bytes changes) {
    const gk_builder *builder = own->merger.builder;
    gk_status status = GK_OK;
    while (!status && changes.size) {
        gk_record record = gk_changes_take(&changes);
        gk_edge_triple edge = gk_edge_of_record(&builder->edge_layout, &record);
        if ((status = take_edges_below(own, edge))) break;
        if (action_of(builder, &record) == GK_ACTION_REPLACE)
            start_replacement(own, &record);
        else if (type_of(builder, edge)->type.unique)
            status = apply_unique(own, record, edge, &changes);
        else
            status = apply_parallel(own, record, edge, &changes);
    }
    if (!status) status = take_edges_below(own, GK_LAST_TRIPLE);
    return status ? status : gk_buf_check(&own->edges, own->error);
}

static gk_status write_unit(void *context, const gk_task *task, const gk_unit *unit,
                            gk_buf *output) {
    edge_job *job = context;
    edge_worker *own = &job->workers[task->worker];
    gk_splice *splice = &own->splice;
    gk_triple_encoder encoder = {job->merge.builder, GK_TABLE_OUT, .output = output};
    gk_id first = 0;
    own->error = task->error;
    gk_status status = start_unit(job, own, unit);
    if (!status) status = apply_changes(own, unit->changes);
    if (!status) status = gk_merge_take_ids(&job->merge, task, splice->count, &first);
    if (status) return status;
    const gk_edge_triple *edges = GK_ITEMS(gk_edge_triple, &own->edges);
    encoder.list.first_id = first;
    for (gk_column_group piece;
         !status && !(status = gk_splice_take_piece(splice, NULL, &piece, own->error));) {
        size_t start = splice->done - piece.row_count;
        gk_triples_encode(&encoder, edges + start, piece.row_count);
        gk_statistics_add_edges(&splice->worker->statistics, edges + start, piece.row_count, &piece,
                                0);
        status = gk_splice_encode(splice, &piece, first + start, output, own->error);
    }
    return status == GK_DONE ? gk_triples_finish(&encoder, own->error) : status;
}

static gk_status warn_of_doubled_edges(gk_builder *builder, gk_error *error) {
    gk_u64_map *doubled = &builder->workers->doubled_edges;
    for (size_t i = 1; i < builder->workspace.tuning.workers; i++)
        gk_u64_map_merge(doubled, &builder->workers[i].doubled_edges);
    if (doubled->failed) return gk_fail_memory(error, doubled->budget);
    for (size_t type = 0; type < builder->catalog.schema.edge_type_count; type++) {
        uint64_t count = gk_u64_map_get(doubled, type);
        if (count)
            gk_report_warn(
                builder->report,
                "%" PRIu64 " new %s edge%s identical to the base's, and now there twice; "
                "to keep one, set unique: true on the edge type, or replace: true on the "
                "edge",
                count, builder->catalog.edge_types[type].name, count == 1 ? " is" : "s are");
    }
    return GK_OK;
}

gk_status gk_edges_merge_out(gk_builder *builder, gk_error *error) {
    gk_budget *budget = &builder->workspace.budget;
    size_t count = builder->workspace.tuning.workers;
    edge_job job = {.workers = gk_alloc(budget, count, sizeof *job.workers),
                    .has_marks = gk_any_edge_is_marked(&builder->registry)};
    if (!job.workers) return gk_fail_memory(error, budget);
    for (edge_worker *own = job.workers; own < job.workers + count; own++) {
        gk_worker *worker = &builder->workers[own - job.workers];
        gk_splice_init(&own->splice, worker, GK_TABLE_EDGE_COLUMNS);
        gk_merger_init(&own->merger, builder, true);
        gk_parallel_edges_init(&own->parallel, &own->merger, worker);
        if (builder->base.store) gk_scan_init(&own->scan, builder->base.store, budget);
        own->base_edges.budget = own->base_rows.budget = own->edges.budget = budget;
    }
    gk_status status = gk_merge_open(&job.merge, builder, GK_OUTGOING, error);
    if (!status) status = cut_units(&job, error);
    if (!status && builder->has_changes) note_replacements(&job.merge);
    if (!status)
        status = gk_merge_run(&job.merge, "merging outgoing edges", write_unit, &job, error);
    for (edge_worker *own = job.workers; own < job.workers + count; own++) {
        gk_splice_release(&own->splice);
        gk_scan_release(&own->scan);
        gk_merger_release(&own->merger);
        gk_parallel_edges_release(&own->parallel);
        gk_buf_release(&own->base_edges);
        gk_buf_release(&own->base_rows);
        gk_buf_release(&own->edges);
    }
    gk_merge_release(&job.merge);
    gk_free(job.workers);
    return status ? status : warn_of_doubled_edges(builder, error);
}
