/* A task walks one pair of ranges. An edge that it fails to cancel costs only time, since the sort
 * finds its equal. */
#include "diff/edges.h"

#include "base/parallel.h"
#include "diff/ranges.h"
#include "diff/unmatched.h"
#include "diff/worker.h"

enum { WINDOW_EDGES = 1022 };

typedef struct {
    gk_diff *diff;
    gk_buf pairs;
    /* By side and type: whether both stores agree on its identity. NULL if they do on none. */
    bool *identified[2];
} edge_job;

/* An edge's ends and type, in numbers that both stores share, and in the order of their edges. */
typedef struct {
    uint64_t from;
    uint64_t owner;
    uint64_t to;
} edge_link;

/* A position in a range of one store, and the window of rows that it is in. */
typedef struct {
    gk_diff_worker *worker;
    gk_content_window window;
    const edge_link *links;
    size_t row;
    gk_id end;
} cursor;

static edge_link link_of(const gk_diff_side *side, gk_edge_triple edge) {
    return (edge_link){gk_class_map_get(&side->classes, edge.from), side->owners[1][edge.type],
                       gk_class_map_get(&side->classes, edge.to)};
}

static bool has_keyless_end(const edge_link *edge) {
    return (edge->from | edge->to) & GK_KEYLESS;
}

static int compare_links(const edge_link *a, const edge_link *b) {
    int order = gk_compare_numbers(a->from, b->from);
    if (!order) order = gk_compare_numbers(a->owner, b->owner);
    return order ? order : gk_compare_numbers(a->to, b->to);
}

/* Reads the next window, if the last is used up and the range is not. The edge before it and the
 * one after it are read too, since they may be parallel to its own. */
static gk_status refill(cursor *at, gk_error *error) {
    gk_content_window *window = &at->window;
    gk_id first = window->first + window->count;
    if (at->row < window->count || first == at->end) return GK_OK;
    const gk_diff_side *side = &at->worker->diff->sides[window->side];
    gk_scan *scan = &at->worker->scans[window->side].keys;
    size_t count = gk_min(at->end - first, WINDOW_EDGES);
    gk_edge_batch batch;
    gk_status status =
        gk_scan_edges(scan, first - (first > 0), gk_min(first + count + 1, side->schema->edges),
                      GK_SCAN_KEYS, &batch, error);
    if (status) return status;
    edge_link *links = gk_arena_take(&scan->arena, count, sizeof *links);
    window->contents = gk_arena_alloc(&scan->arena, count, sizeof *window->contents);
    if (window->identified)
        window->identities = gk_arena_alloc(&scan->arena, count, sizeof *window->identities);
    if (scan->arena.failed) return gk_fail_memory(error, scan->arena.budget);
    const gk_edge_triple *edges = window->edges = batch.edges + (first > 0);
    for (size_t i = 0; i < count; i++)
        links[i] = link_of(side, edges[i]);
    window->first = first;
    window->count = count;
    at->links = links;
    at->row = 0;
    return gk_diff_read_contents(at->worker, window, error);
}

static bool are_parallel(const gk_edge_triple *a, const gk_edge_triple *b) {
    return a->type == b->type && a->from == b->from && a->to == b->to;
}

static gk_status add_unmatched(const cursor *at, gk_error *error) {
    const gk_content_window *window = &at->window;
    const gk_edge_triple *edge = &window->edges[at->row];
    const edge_link *own = &at->links[at->row];
    gk_id id = window->first + at->row;
    bool is_last = id + 1 == at->worker->diff->sides[window->side].schema->edges;
    bool unique =
        (window->identified && window->identified[edge->type]) ||
        ((id == 0 || !are_parallel(edge - 1, edge)) && (is_last || !are_parallel(edge, edge + 1)));
    gk_unmatched unmatched = {own->owner,
                              {own->from, own->to},
                              window->identities ? window->identities[at->row].low64 : 0,
                              window->contents[at->row],
                              unique && !has_keyless_end(own),
                              {id, {edge->from, edge->to}}};
    return gk_unmatched_add(at->worker, window->side, &unmatched, error);
}

static size_t left_in_window(const cursor *at) {
    return at->window.count - at->row;
}

/* Moves both cursors past the edges that are equal, as far as both windows go. */
static void cancel_equal(cursor at[2]) {
    size_t most = gk_min(left_in_window(&at[0]), left_in_window(&at[1]));
    const edge_link *links[] = {at[0].links + at[0].row, at[1].links + at[1].row};
    const XXH128_hash_t *contents[] = {at[0].window.contents + at[0].row,
                                       at[1].window.contents + at[1].row};
    size_t count = 0;
    while (count < most && memcmp(&links[0][count], &links[1][count], sizeof(edge_link)) == 0 &&
           XXH128_isEqual(contents[0][count], contents[1][count]))
        count++;
    at[0].row += count;
    at[1].row += count;
}

/* Returns which sides move on: the first if the result is below 0, the second if it is above, and
 * both at 0. An edge at a vertex without a key has no place in the order. */
static int choose(const edge_link *a, const edge_link *b) {
    bool keyless[2] = {has_keyless_end(a), has_keyless_end(b)};
    return keyless[0] || keyless[1] ? keyless[1] - keyless[0] : compare_links(a, b);
}

/* Takes at least one edge. A window that is used up means that its range has ended. */
static gk_status step(cursor at[2], gk_error *error) {
    int order = left_in_window(&at[0]) ? -1 : 1;
    if (left_in_window(&at[0]) && left_in_window(&at[1])) {
        cancel_equal(at);
        if (!left_in_window(&at[0]) || !left_in_window(&at[1])) return GK_OK;
        order = choose(&at[0].links[at[0].row], &at[1].links[at[1].row]);
    }
    gk_status status = GK_OK;
    for (size_t side = order > 0; !status && side <= (order >= 0); at[side++].row++)
        status = add_unmatched(&at[side], error);
    return status;
}

static gk_status compare_pair(void *context, const gk_task *task) {
    edge_job *job = context;
    const gk_range_pair *pair = &GK_ITEMS(gk_range_pair, &job->pairs)[task->number];
    cursor at[2];
    for (size_t side = 0; side < 2; side++)
        at[side] = (cursor){&job->diff->workers[task->worker],
                            {side, pair->first[side], .identified = job->identified[side]},
                            .end = pair->end[side]};
    for (;;) {
        gk_status status = refill(&at[0], task->error);
        if (!status) status = refill(&at[1], task->error);
        if (status || (!left_in_window(&at[0]) && !left_in_window(&at[1]))) return status;
        if ((status = step(at, task->error))) return status;
    }
}

static gk_status order_links(gk_diff *diff, size_t owner, const gk_id ids[2], int *order,
                             gk_error *error) {
    edge_link links[2];
    (void)owner;
    for (size_t side = 0; side < 2; side++) {
        gk_edge_batch batch;
        gk_status status = gk_scan_edges(&diff->workers->scans[side].keys, ids[side], ids[side] + 1,
                                         GK_SCAN_KEYS, &batch, error);
        if (status) return status;
        links[side] = link_of(&diff->sides[side], *batch.edges);
    }
    *order = compare_links(&links[0], &links[1]);
    return GK_OK;
}

static bool have_same_identity(const gk_edge_type *type, const gk_edge_type *other) {
    bool same = other && type->identity_count && other->identity_count == type->identity_count;
    for (size_t i = 0; same && i < type->identity_count; i++)
        same = gk_identity_has(other, type->identity[i]);
    return same;
}

static bool *find_identified(gk_diff *diff, size_t side) {
    const gk_schema *schema = diff->sides[side].schema;
    bool *identified = gk_arena_take(&diff->workspace.arena, schema->edge_type_count, sizeof(bool));
    bool any = false;
    for (size_t i = 0; identified && i < schema->edge_type_count; i++) {
        const gk_edge_type *type = &schema->edge_types[i];
        any |= identified[i] =
            have_same_identity(type, gk_schema_edge_type(diff->sides[!side].schema, type->name));
    }
    return any ? identified : NULL;
}

static bool has_keyless_ends(const gk_schema *schema) {
    for (size_t i = 0; i < schema->edge_type_count; i++) {
        const gk_connection *all = schema->edge_types[i].connections;
        for (size_t j = 0; j < schema->edge_types[i].connection_count; j++)
            if (!all[j].from->key_count || !all[j].to->key_count) return true;
    }
    return false;
}

/* Edges at vertices without keys have no order to cut by. Also, which of several equal ones is
 * listed depends on all the walk before it. So then one task walks all the edges. */
gk_status gk_diff_edges(gk_diff *diff, gk_error *error) {
    gk_workspace *workspace = &diff->workspace;
    const gk_schema *a = diff->sides[0].schema, *b = diff->sides[1].schema;
    edge_job job = {diff,
                    {.budget = &workspace->budget},
                    {find_identified(diff, GK_BEFORE), find_identified(diff, GK_AFTER)}};
    if (workspace->arena.failed) return gk_fail_memory(error, &workspace->budget);
    uint64_t most =
        has_keyless_ends(a) || has_keyless_ends(b) ? UINT64_MAX : workspace->tuning.chunk;
    gk_status status = gk_ranges_cut(diff, (gk_range_pair){.end = {a->edges, b->edges}}, most,
                                     order_links, &job.pairs, error);
    if (!status)
        status = gk_parallel_for(workspace->tuning.workers, GK_LENGTH(gk_range_pair, &job.pairs),
                                 compare_pair, &job, error);
    gk_buf_release(&job.pairs);
    return status;
}
