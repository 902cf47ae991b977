#include "diff/worker.h"

enum { ROWS_PER_REPORT = 128 * 1024 };

gk_status gk_diff_workers_open(gk_diff *diff, gk_error *error) {
    gk_budget *budget = &diff->workspace.budget;
    const gk_tuning *tuning = &diff->workspace.tuning;
    diff->workers = gk_alloc(budget, tuning->workers, sizeof *diff->workers);
    gk_status status = diff->workers ? GK_OK : gk_fail_memory(error, budget);
    for (size_t i = 0; !status && i < tuning->workers; i++) {
        gk_diff_worker *worker = &diff->workers[i];
        worker->diff = diff;
        worker->share = (gk_budget){4 * tuning->long_row, .parent = budget};
        for (size_t side = 0; side < 2; side++) {
            gk_scan_init(&worker->scans[side].keys, diff->sides[side].store, budget);
            gk_scan_init(&worker->scans[side].columns, diff->sides[side].store, &worker->share);
        }
        status = gk_sink_open(&worker->unmatched, &diff->unmatched, error);
    }
    return status;
}

static gk_status report(gk_diff_worker *worker, gk_error *error) {
    uint64_t rows = worker->unreported;
    worker->unreported = 0;
    gk_diff_release_pages(worker->diff);
    return gk_meter_add(&worker->diff->workspace.meter, rows, rows, error);
}

gk_status gk_diff_workers_finish(gk_diff *diff, gk_error *error) {
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < diff->workspace.tuning.workers; i++)
        status = gk_sink_close(&diff->workers[i].unmatched, error);
    return status;
}

static void release_columns(gk_diff_worker *worker) {
    gk_scan_release(&worker->scans[GK_BEFORE].columns);
    gk_scan_release(&worker->scans[GK_AFTER].columns);
}

void gk_diff_workers_release(gk_diff *diff) {
    for (size_t i = 0; diff->workers && i < diff->workspace.tuning.workers; i++) {
        gk_diff_worker *worker = &diff->workers[i];
        release_columns(worker);
        gk_scan_release(&worker->scans[GK_BEFORE].keys);
        gk_scan_release(&worker->scans[GK_AFTER].keys);
        gk_sink_release(&worker->unmatched);
    }
    gk_free(diff->workers);
    diff->workers = NULL;
}

bool gk_identity_has(const gk_edge_type *type, const char *name) {
    for (size_t i = 0; i < type->identity_count; i++)
        if (strcmp(type->identity[i], name) == 0) return true;
    return false;
}

/* Adds the values of a column from `start` up to `end` to the sums of their rows. The hash function
 * is inlined, so that it knows the payload of a word to be short. */
__attribute__((flatten)) static void add_values(const gk_group_column *column, uint64_t name_hash,
                                                size_t start, size_t end, XXH128_hash_t *sums) {
    gk_array values = column->values;
    for (size_t i = start; values.words && i < end; i++) {
        uint8_t word[8];
        size_t size = gk_min(gk_payload_store_word(word, values.code, values.words[i]), 8);
        gk_content_add(&sums[gk_group_row(column, i)], name_hash, values.code,
                       (gk_bytes){word, size});
    }
    for (size_t i = start; !values.words && i < end; i++)
        gk_content_add(&sums[gk_group_row(column, i)], name_hash, values.code,
                       values.payloads ? values.payloads[i] : (gk_bytes){0});
}

/* Takes the values in runs of one edge type. */
static void add_identities(const gk_catalog *catalog, const gk_group_column *column,
                           const gk_content_window *window, size_t done) {
    const gk_dictionary *names = &catalog->dictionaries[GK_EDGE_PROPERTIES];
    const gk_edge_triple *edges = window->edges + done;
    for (size_t start = 0, end = 1; start < column->values.count; start = end++) {
        size_t type = edges[gk_group_row(column, start)].type;
        while (end < column->values.count && edges[gk_group_row(column, end)].type == type)
            end++;
        if (window->identified[type] &&
            gk_identity_has(&catalog->edge_types[type], names->names[column->name]))
            add_values(column, names->hashes[column->name], start, end, window->identities + done);
    }
}

/* Adds the cells of the rows from `*done` on that one chunk has, and moves past those. */
static gk_status add_chunk(gk_scan *scan, const gk_content_window *window, size_t *done,
                           gk_error *error) {
    const gk_catalog *catalog = &scan->store->catalog;
    gk_id first = window->first + *done;
    gk_id end = window->first + window->count;
    gk_vertex_batch vertices;
    gk_edge_batch edges;
    gk_status status = window->edges
                           ? gk_scan_edges(scan, first, end, GK_SCAN_COLUMNS, &edges, error)
                           : gk_scan_vertices(scan, first, end, GK_SCAN_COLUMNS, &vertices, error);
    if (status) return status;
    const gk_column_group *group = window->edges ? &edges.columns : &vertices.columns;
    for (size_t i = 0; i < group->column_count; i++) {
        const gk_group_column *column = &group->columns[i];
        gk_dictionary_id names = column->values.code == GK_LABEL ? GK_LABELS
                                 : window->edges                 ? GK_EDGE_PROPERTIES
                                                                 : GK_VERTEX_PROPERTIES;
        add_values(column, catalog->dictionaries[names].hashes[column->name], 0,
                   column->values.count, window->contents + *done);
        if (window->identities) add_identities(catalog, column, window, *done);
    }
    *done += group->row_count;
    return GK_OK;
}

static gk_status add_long_chunk(gk_diff_worker *worker, const gk_content_window *window,
                                size_t *done, gk_error *error) {
    gk_budget share = {worker->share.limit, .parent = worker->share.parent};
    release_columns(worker);
    pthread_mutex_lock(&worker->diff->long_rows);
    worker->share = (gk_budget){.limit = SIZE_MAX};
    gk_status status = add_chunk(&worker->scans[window->side].columns, window, done, error);
    release_columns(worker);
    worker->share = share;
    pthread_mutex_unlock(&worker->diff->long_rows);
    return status;
}

gk_status gk_diff_read_contents(gk_diff_worker *worker, const gk_content_window *window,
                                gk_error *error) {
    gk_status status = GK_OK;
    for (size_t done = 0; !status && done < window->count;) {
        status = add_chunk(&worker->scans[window->side].columns, window, &done, error);
        if (status == GK_NO_MEMORY) status = add_long_chunk(worker, window, &done, error);
    }
    worker->unreported += window->count;
    return status || worker->unreported < ROWS_PER_REPORT ? status : report(worker, error);
}
