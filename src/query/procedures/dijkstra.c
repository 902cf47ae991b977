#include "query/procedures/dijkstra.h"

#include <math.h>

#include "base/text.h"
#include "base/u64_map.h"
#include "query/procedures/heap.h"

enum { FORWARD, BACKWARD };

/* The costs of settling a vertex and of weighing an edge, by which the sides share the work. */
enum { VERTEX_WORK = 4, OUTGOING_WORK = 1, INCOMING_WORK = 6 };

/* A vertex that a side has reached, and the last edge on the best way to it so far. */
typedef struct {
    gk_id vertex;
    double distance;
    double weight;
    gk_id edge;
    uint32_t parent; /* the number of an entry. The side's origin has the number 0. */
    uint16_t type;
    bool is_outgoing; /* The edge starts at the parent. */
    enum __attribute__((packed)) { OPEN, SETTLED, BANNED } state;
} entry;

typedef struct {
    const entry *entries;
    gk_id vertex;
} entry_search;

static entry *entry_at(const gk_dijkstra_side *side, size_t number) {
    return &GK_ITEMS(entry, &side->reached)[number];
}

static uint64_t hash_of(gk_id vertex) {
    return (uint64_t)gk_u64_map_hash(vertex) << 32;
}

GK_INLINE bool has_vertex(const void *context, size_t number) {
    const entry_search *own = context;
    return own->entries[number].vertex == own->vertex;
}

static size_t find(const gk_dijkstra_side *side, gk_id vertex) {
    entry_search wanted = {GK_ITEMS(entry, &side->reached), vertex};
    return gk_hash_index_find(&side->index, hash_of(vertex), has_vertex, &wanted);
}

/* Stores an entry under its number, which is GK_NO_ITEM for a new vertex. If it is open, it is
 * queued, and may be where the best path meets. */
static gk_status record(gk_dijkstra *search, int which, size_t number, entry reached) {
    gk_dijkstra_side *side = &search->sides[which];
    if (number == GK_NO_ITEM) {
        number = GK_LENGTH(entry, &side->reached);
        if (!gk_buf_extend(&side->reached, sizeof reached) ||
            !gk_hash_index_add(&side->index, hash_of(reached.vertex), search->worker->budget))
            return gk_executor_fail_memory(search->worker);
    }
    *entry_at(side, number) = reached;
    if (reached.state == BANNED) return GK_OK;
    if (!gk_heap_push(&side->open, (gk_heap_entry){reached.distance, number}))
        return gk_executor_fail_memory(search->worker);
    size_t other = find(&search->sides[!which], reached.vertex);
    if (other == GK_NO_ITEM) return GK_OK;
    double total = reached.distance + entry_at(&search->sides[!which], other)->distance;
    if (search->has_met && total >= search->best) return GK_OK;
    search->has_met = true;
    search->best = total;
    search->meeting[which] = number;
    search->meeting[!which] = other;
    return GK_OK;
}

static bool fail_weight(gk_dijkstra *search, const gk_edge *edge, const gk_value *value) {
    gk_eval *eval = &search->worker->eval;
    gk_quoted name = gk_quote_name(search->weight.name);
    if (value->type == GK_NULL)
        return gk_eval_fail(eval,
                            "an edge of the type %s has no property %s; give a default weight",
                            gk_quote_name(edge->type->name).text, name.text);
    gk_eval_fail_type(eval, "a weight", "a number of 0 or more", value);
    gk_error_prefix(eval->error, "in the property %s of the edge with the id %llu, ", name.text,
                    (unsigned long long)edge->id);
    return false;
}

static bool weigh(gk_dijkstra *search, const gk_edge *edge, double *weight) {
    gk_value value;
    if (!gk_graph_property(&search->worker->graph, &(gk_value){GK_EDGE, .as.edge = *edge},
                           &search->weight, &value))
        return false;
    *weight = gk_type_is_number(value.type) ? gk_real_of(&value)
              : value.type == GK_NULL       ? search->default_weight
                                            : NAN;
    return *weight >= 0 || fail_weight(search, edge, &value);
}

static bool is_banned(const gk_dijkstra *search, const gk_edge *edge) {
    if (edge->from != search->start && edge->to != search->start) return false;
    for (size_t i = 0; i < search->bans.first_edge_count; i++)
        if (search->bans.first_edges[i] == edge->id) return true;
    return false;
}

static gk_status relax(gk_dijkstra *search, int which, size_t parent, gk_edge *edge) {
    gk_dijkstra_side *side = &search->sides[which];
    const entry *from = entry_at(side, parent);
    bool is_outgoing = edge->from == from->vertex;
    gk_id vertex = gk_edge_other(edge, from->vertex);
    size_t number = find(side, vertex);
    double weight;
    if (number != GK_NO_ITEM && entry_at(side, number)->state != OPEN) return GK_OK;
    side->work += is_outgoing ? OUTGOING_WORK : INCOMING_WORK;
    gk_status status = gk_edge_identify(search->worker, edge);
    if (status || is_banned(search, edge)) return status;
    if (!weigh(search, edge, &weight)) return search->worker->failure.status;
    double distance = from->distance + weight;
    if (number != GK_NO_ITEM && distance >= entry_at(side, number)->distance) return GK_OK;
    return record(search, which, number,
                  (entry){vertex, distance, weight, edge->id, (uint32_t)parent,
                          (uint16_t)(edge->type - search->worker->graph.schema->edge_types),
                          is_outgoing, OPEN});
}

/* Takes the nearest vertex off a side's heap. A vertex is there once for each time that its
 * distance has dropped, and is settled the first time. */
static gk_status settle_next(gk_dijkstra *search, int which) {
    gk_dijkstra_side *side = &search->sides[which];
    size_t number = gk_heap_pop(&side->open).number;
    gk_id vertex = entry_at(side, number)->vertex;
    if (entry_at(side, number)->state != OPEN) return GK_OK;
    entry_at(side, number)->state = SETTLED;
    side->work += VERTEX_WORK;
    for (gk_direction direction = GK_OUT; direction <= GK_IN; direction++) {
        const gk_edge_filter *filter = &side->filters[direction];
        gk_edge edge;
        gk_status status;
        if (!filter->end_type) continue;
        gk_edges_start(search->worker, &search->cursor, filter, vertex, GK_ANY_VERTEX);
        while (!(status = gk_edges_next(search->worker, &search->cursor, &edge)))
            if ((status = relax(search, which, number, &edge))) return status;
        if (status != GK_DONE) return status;
    }
    return GK_OK;
}

static void clear_side(gk_dijkstra *search, int which) {
    gk_dijkstra_side *side = &search->sides[which];
    for (gk_direction direction = GK_OUT; !side->open.budget && direction <= GK_IN; direction++) {
        gk_edge_filter *filter = &side->filters[direction];
        *filter = gk_edge_filter_of_types(search->worker->graph.schema,
                                          search->types[which == FORWARD ? direction : !direction]);
        filter->directions[direction] = true;
        filter->with_ids = direction == GK_OUT;
    }
    side->reached.budget = side->open.budget = search->worker->budget;
    side->reached.size = side->open.size = side->work = 0;
    gk_hash_table_release(&side->index);
}

static gk_status start_side(gk_dijkstra *search, int which, gk_id origin) {
    gk_status status = record(search, which, GK_NO_ITEM, (entry){.vertex = origin});
    for (size_t i = 0; !status && i < search->bans.vertex_count; i++)
        status =
            record(search, which, GK_NO_ITEM, (entry){search->bans.vertices[i], .state = BANNED});
    return status;
}

/* Appends the steps between the meeting and a side's origin, from the meeting on. */
static void trace(const gk_dijkstra *search, int which, gk_buf *steps) {
    const gk_dijkstra_side *side = &search->sides[which];
    for (size_t number = search->meeting[which]; number; number = entry_at(side, number)->parent) {
        const entry *at = entry_at(side, number);
        gk_id parent = entry_at(side, at->parent)->vertex;
        gk_weighted_edge step = {{at->edge, at->is_outgoing ? parent : at->vertex,
                                  at->is_outgoing ? at->vertex : parent,
                                  &search->worker->graph.schema->edge_types[at->type]},
                                 which == FORWARD ? at->vertex : parent,
                                 at->weight};
        gk_buf_add(steps, &step, sizeof step);
    }
}

static gk_status add_path(const gk_dijkstra *search, gk_buf *steps) {
    size_t low = GK_LENGTH(gk_weighted_edge, steps);
    trace(search, FORWARD, steps);
    gk_weighted_edge *all = GK_ITEMS(gk_weighted_edge, steps);
    for (size_t high = GK_LENGTH(gk_weighted_edge, steps); low + 1 < high; low++, high--) {
        gk_weighted_edge step = all[low];
        all[low] = all[high - 1];
        all[high - 1] = step;
    }
    trace(search, BACKWARD, steps);
    return steps->failed ? gk_executor_fail_memory(search->worker) : GK_OK;
}

gk_status gk_dijkstra_search(gk_dijkstra *search, gk_id start, gk_id end, gk_path_bans bans,
                             gk_buf *steps) {
    const gk_dijkstra_side *sides = search->sides;
    search->start = start;
    search->bans = bans;
    search->has_met = false;
    clear_side(search, FORWARD);
    clear_side(search, BACKWARD);
    gk_status status = start_side(search, FORWARD, start);
    if (!status) status = start_side(search, BACKWARD, end);
    while (!status && sides[FORWARD].open.size && sides[BACKWARD].open.size) {
        double least = gk_heap_top(&sides[FORWARD].open).priority +
                       gk_heap_top(&sides[BACKWARD].open).priority;
        if (search->has_met && least >= search->best) break;
        status = gk_eval_tick(&search->worker->eval)
                     ? settle_next(search, sides[BACKWARD].work < sides[FORWARD].work)
                     : search->worker->failure.status;
    }
    return status ? status : search->has_met ? add_path(search, steps) : GK_DONE;
}

void gk_dijkstra_release(gk_dijkstra *search) {
    for (int which = FORWARD; which <= BACKWARD; which++) {
        gk_buf_release(&search->sides[which].reached);
        gk_buf_release(&search->sides[which].open);
        gk_hash_table_release(&search->sides[which].index);
    }
}
