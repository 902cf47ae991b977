/* apoc.algo.dijkstra, which gives the lightest paths that visit no vertex twice.
 *
 * The paths after the first come from Yen's algorithm in Lawler's form. Each path that is given
 * has a candidate for each of its later vertices, which follows it that far and then takes another
 * edge. No path is the candidate of two others, so none is found twice. */
#include <math.h>

#include "base/text.h"
#include "query/procedures/dijkstra.h"
#include "query/procedures/heap.h"
#include "query/procedures/registry.h"

enum { START, END, FILTER, WEIGHT, DEFAULT_WEIGHT, WANTED };

typedef struct {
    size_t first; /* of its steps */
    size_t length;
    size_t parent; /* the candidate from which it branches off. The first is its own parent. */
    size_t branch; /* the number of steps that they share */
} candidate;

typedef struct {
    gk_invocation *call;
    gk_dijkstra search;
    gk_buf steps;      /* gk_weighted_edge, of all candidates */
    gk_buf candidates; /* candidate */
    gk_buf waiting;    /* a heap of those that have not been given, by weight */
    gk_buf vertices;   /* gk_id: those that the next candidate may not visit again */
    gk_buf edges;      /* gk_id: those by which it may not branch off */
} path_finder;

/* Allows what one part of a filter names, such as KNOWS> or <`LIVES IN`. No type means all types,
 * and no arrow both directions. */
static bool allow(gk_invocation *call, gk_bytes part, bool *const types[2]) {
    gk_buf *text = &call->eval->text;
    bool ways[2] = {true, true};
    bool is_quoted = false;
    for (size_t i = 0; i < part.size; i++) {
        uint8_t byte = part.data[i];
        is_quoted ^= byte == '`';
        if (!is_quoted && byte == '<') ways[GK_OUT] = false;
        if (!is_quoted && byte == '>') ways[GK_IN] = false;
        if (byte != '`' && (is_quoted || (byte != '<' && byte != '>' && byte != ':')))
            gk_buf_add_byte(text, byte);
    }
    ways[GK_IN] |= !ways[GK_OUT]; /* As in APOC, < prevails over >. */
    gk_value name;
    if (!gk_eval_tick(call->eval) || !gk_eval_take_text(call->eval, &name)) return false;
    gk_bytes wanted = gk_text_trim(gk_value_text(&name));
    for (size_t type = 0; type < call->schema->edge_type_count; type++) {
        if (wanted.size &&
            !gk_bytes_equal(wanted, gk_bytes_of(call->schema->edge_types[type].name)))
            continue;
        types[GK_OUT][type] |= ways[GK_OUT];
        types[GK_IN][type] |= ways[GK_IN];
    }
    return true;
}

static bool read_filter(gk_invocation *call, gk_dijkstra *search) {
    size_t count = call->schema->edge_type_count;
    bool *both = gk_arena_alloc(&call->eval->arena, 2 * count, sizeof *both);
    if (!both) return gk_eval_fail_memory(call->eval);
    bool *const types[2] = {both, both + count};
    search->types[GK_OUT] = types[GK_OUT];
    search->types[GK_IN] = types[GK_IN];
    gk_bytes text =
        call->arguments[FILTER].type ? gk_value_text(&call->arguments[FILTER]) : gk_bytes_of("");
    bool is_quoted = false;
    for (size_t first = 0, at = 0; at <= text.size; at++) {
        is_quoted ^= at < text.size && text.data[at] == '`';
        if (at < text.size && (is_quoted || text.data[at] != '|')) continue;
        if ((at > first || !text.size) &&
            !allow(call, gk_bytes_between(text.data + first, text.data + at), types))
            return false;
        first = at + 1;
    }
    return true;
}

static candidate candidate_at(const path_finder *own, size_t number) {
    return GK_ITEMS(candidate, &own->candidates)[number];
}

static gk_weighted_edge step_at(const path_finder *own, candidate path, size_t number) {
    return GK_ITEMS(gk_weighted_edge, &own->steps)[path.first + number];
}

static gk_id vertex_at(const path_finder *own, candidate path, size_t number) {
    return number ? step_at(own, path, number - 1).to : own->call->arguments[START].as.vertex;
}

/* Adds the lightest path that shares `branch` steps with a parent and heeds the bans, if any. */
static bool add_candidate(path_finder *own, size_t parent, size_t branch) {
    candidate path = {GK_LENGTH(gk_weighted_edge, &own->steps), 0, parent, branch};
    for (size_t i = 0; i < branch; i++) {
        gk_weighted_edge step = step_at(own, candidate_at(own, parent), i);
        gk_buf_add(&own->steps, &step, sizeof step);
    }
    if (own->steps.failed || own->vertices.failed || own->edges.failed)
        return gk_eval_fail_memory(own->call->eval);
    gk_path_bans bans = {GK_ITEMS(gk_id, &own->vertices), branch, GK_ITEMS(gk_id, &own->edges),
                         GK_LENGTH(gk_id, &own->edges)};
    gk_status status = gk_dijkstra_search(&own->search, vertex_at(own, path, branch),
                                          own->call->arguments[END].as.vertex, bans, &own->steps);
    if (status) {
        own->steps.size = path.first * sizeof(gk_weighted_edge);
        return status == GK_DONE;
    }
    gk_heap_entry entry = {0, GK_LENGTH(candidate, &own->candidates)};
    path.length = GK_LENGTH(gk_weighted_edge, &own->steps) - path.first;
    for (size_t i = 0; i < path.length; i++)
        entry.priority += step_at(own, path, i).weight;
    gk_buf_add(&own->candidates, &path, sizeof path);
    return (!own->candidates.failed && gk_heap_push(&own->waiting, entry)) ||
           gk_eval_fail_memory(own->call->eval);
}

/* Bans the edge that a path takes after `branch` steps, and those that it was itself banned from
 * taking there. */
static void ban_edges(path_finder *own, size_t number, size_t branch) {
    own->edges.size = 0;
    for (candidate path;; number = path.parent) {
        path = candidate_at(own, number);
        gk_id edge = step_at(own, path, branch).edge.id;
        gk_buf_add(&own->edges, &edge, sizeof edge);
        if (!number || path.branch != branch) return;
    }
}

static bool add_branches(path_finder *own, size_t number) {
    candidate path = candidate_at(own, number);
    own->vertices.size = 0;
    for (size_t branch = 0; branch < path.length; branch++) {
        gk_id vertex = vertex_at(own, path, branch);
        gk_buf_add(&own->vertices, &vertex, sizeof vertex);
        if (branch < path.branch) continue;
        ban_edges(own, number, branch);
        if (!add_candidate(own, number, branch)) return false;
    }
    return true;
}

static bool yield_path(path_finder *own, gk_heap_entry entry) {
    candidate path = candidate_at(own, entry.number);
    gk_value value;
    gk_value *items = gk_eval_list(own->call->eval, 2 * path.length + 1, &value);
    if (!items) return false;
    for (size_t i = 0; i <= path.length; i++) {
        items[2 * i] = (gk_value){GK_VERTEX, .as.vertex = vertex_at(own, path, i)};
        if (i) items[2 * i - 1] = (gk_value){GK_EDGE, .as.edge = step_at(own, path, i - 1).edge};
    }
    value.type = GK_PATH;
    return GK_YIELD(own->call, value, gk_float(entry.priority));
}

static bool yield_paths(path_finder *own, int64_t wanted) {
    bool found = add_candidate(own, 0, 0);
    while (found && own->waiting.size) {
        gk_heap_entry lightest = gk_heap_pop(&own->waiting);
        found = yield_path(own, lightest);
        if (--wanted == 0) break;
        found = found && add_branches(own, lightest.number);
    }
    return found;
}

static bool is_stored_vertex(const gk_invocation *call, size_t argument) {
    return call->arguments[argument].type &&
           !gk_is_virtual(call->schema, &call->arguments[argument]);
}

static bool dijkstra(gk_invocation *call) {
    const gk_value *given = call->arguments;
    int64_t wanted = given[WANTED].type ? given[WANTED].as.integer : 1;
    double fallback = given[DEFAULT_WEIGHT].type ? gk_real_of(&given[DEFAULT_WEIGHT]) : NAN;
    if (fallback < 0)
        return gk_eval_fail_type(call->eval, "the default weight", "a number of 0 or more",
                                 &given[DEFAULT_WEIGHT]);
    if (!is_stored_vertex(call, START) || !is_stored_vertex(call, END) || wanted < 1) return true;
    const char *name = gk_name_argument(call, WEIGHT);
    if (!name) return false;
    path_finder own = {call, .search = {call->worker, .default_weight = fallback,
                                        .weight = gk_graph_name(&call->worker->graph, name)}};
    gk_buf *const buffers[] = {&own.steps, &own.candidates, &own.waiting, &own.vertices,
                               &own.edges};
    for (size_t i = 0; i < GK_COUNT(buffers); i++)
        buffers[i]->budget = call->worker->budget;
    bool found = read_filter(call, &own.search) && yield_paths(&own, wanted);
    for (size_t i = 0; i < GK_COUNT(buffers); i++)
        gk_buf_release(buffers[i]);
    gk_dijkstra_release(&own.search);
    return found;
}

const gk_procedure *gk_path_procedures(void) {
    static const gk_procedure_column columns[] = {{"path", "PATH", false},
                                                  {"weight", "FLOAT", false}};
    static const gk_procedure all[] = {
        {{"apoc.algo.dijkstra", NULL, 4, 6, "vvssni", 0, {0}},
         dijkstra,
         GK_COLUMNS(columns),
         "Finds the paths between two vertices whose edges have the least total weight.",
         {"startNode", "endNode", "relTypesAndDirections", "weightPropertyName",
          "defaultWeight = NaN", "numberOfWantedPaths = 1"}},
        {.run = NULL}};
    return all;
}
