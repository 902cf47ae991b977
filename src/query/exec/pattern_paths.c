#include "query/exec/pattern_paths.h"

#include "query/exec/path_search.h"
#include "query/exec/pattern_bfs.h"
#include "query/exec/pattern_walk.h"

/* So many lengths beyond the least are tried without a check that some branch can arrive. */
enum { UNCHECKED_LENGTHS = 2 };

typedef struct {
    gk_path_search_op base;
    gk_pattern_plan plan;
    const gk_expr *count;
    bool in_groups;
} paths_op;

typedef struct {
    gk_path_search_state base;
    gk_pattern_walk walk;
    /* The rest is for a selection. */
    const paths_op *op;
    gk_pattern_bfs near;
    gk_pattern_bfs far; /* from an end that is known */
    gk_pattern_bfs check;
    uint64_t count;  /* of the trails or the lengths to give for each end */
    size_t next_end; /* among the entries of `near` */
    bool has_end;    /* whose trails are being walked */
    gk_id end;
    uint64_t least;  /* the distance to it */
    uint64_t length; /* that is being tried */
    uint64_t left;   /* of `count` */
    bool is_guided;  /* The walk only retraces the search. */
    bool found;      /* a trail of this length */
    bool cut_short;  /* Some trail could have gone on if the length were greater. */
} paths_state;

static gk_status test_start(gk_executor *worker, const paths_op *op) {
    return gk_edge_filter_test(worker, &op->plan.forward.parts->steps->filter,
                               &worker->eval.slots[op->base.hop.from]);
}

static gk_status give_end(gk_executor *worker, const gk_hop *hop, gk_id end) {
    worker->eval.slots[hop->to] = (gk_value){GK_VERTEX, .as.vertex = end};
    return GK_OK;
}

/* Every trail */

static gk_status next_trail(gk_executor *worker, const gk_path_search_op *base,
                            gk_path_search_state *state, bool first) {
    const paths_op *op = (const paths_op *)base;
    const gk_hop *hop = &base->hop;
    const gk_value *slots = worker->eval.slots;
    gk_pattern_walk *walk = &((paths_state *)state)->walk;
    gk_status status = first ? test_start(worker, op) : GK_OK;
    if (first && !status)
        status = gk_pattern_walk_start(worker, walk, &op->plan.forward, hop,
                                       slots[hop->from].as.vertex, hop->max_hops);
    while (!status && !(status = gk_pattern_walk_next(worker, walk))) {
        if (gk_pattern_walk_is_complete(walk) && base->given.count)
            return gk_pattern_walk_load(worker, walk);
        if (gk_pattern_walk_is_complete(walk))
            return give_end(worker, hop, gk_pattern_walk_top(walk)->place.vertex);
        if (hop->to_is_known && gk_trail_length(&walk->trail) + 1 == hop->max_hops)
            gk_pattern_walk_top(walk)->wanted = slots[hop->to].as.vertex;
    }
    return status;
}

/* The shortest few */

static gk_status start_near(gk_executor *worker, paths_state *own) {
    gk_path_place start = {.vertex = worker->eval.slots[own->op->base.hop.from].as.vertex};
    return gk_pattern_bfs_start(worker, &own->near, &own->op->plan.forward, start, NULL);
}

/* Finds the distances that a walk of the current length needs. The search from a known end spares
 * most of that, and takes the further step itself if it is the smaller. */
static gk_status measure(gk_executor *worker, paths_state *own) {
    gk_pattern_bfs *near = &own->near;
    gk_status status = GK_OK;
    if (near->has_skipped && near->span < own->length) {
        if (gk_pattern_bfs_frontier(&own->far) < GK_LENGTH(gk_reached_place, &near->entries))
            status = gk_pattern_bfs_fill(worker, &own->far, own->far.radius + 1);
        if (!status) status = start_near(worker, own);
    }
    near->towards = own->op->base.hop.to_is_known ? &own->far : NULL;
    near->span = own->length;
    return status ? status : gk_pattern_bfs_fill(worker, near, own->length);
}

static void guide(paths_state *own, const gk_reached_place *entry) {
    if (own->is_guided && entry) gk_pattern_walk_top(&own->walk)->wanted = entry->previous;
}

static gk_status start_walk(gk_executor *worker, paths_state *own) {
    own->found = own->cut_short = false;
    gk_status status = measure(worker, own);
    if (!status)
        status = gk_pattern_walk_start(worker, &own->walk, &own->op->plan.backward,
                                       &own->op->base.hop, own->end, own->length + 1);
    if (!status)
        guide(own, gk_pattern_bfs_meet(&own->near, &gk_pattern_walk_top(&own->walk)->place));
    return status;
}

/* Returns whether only the ends matter, and the search makes every test but that of an edge that is
 * taken twice. A simple way to an end is then a match, and needs no walk. */
static bool trusts_search(const paths_state *own) {
    const gk_path_search_op *op = &own->op->base;
    const gk_automaton *automaton = &own->op->plan.forward;
    bool trusts = own->count == 1 && !own->op->in_groups && !op->given.count &&
                  !op->op.inner->first && !op->hop.to_is_known;
    for (const gk_path_part *part = automaton->parts; part < automaton->parts + automaton->count;
         part++)
        trusts &= !part->tests && !part->vertex_is_repeat && part->least <= part->counted;
    return trusts;
}

static gk_status take_end(gk_executor *worker, paths_state *own, gk_id end, uint64_t distance) {
    const gk_hop *hop = &own->op->base.hop;
    own->end = end;
    own->length = own->least = gk_max(distance, hop->min_hops);
    own->left = own->count;
    own->is_guided = own->count == 1 && !own->op->in_groups && own->length == distance;
    own->has_end = true;
    return own->length > hop->max_hops ? GK_DONE : start_walk(worker, own);
}

static gk_status take_known_end(gk_executor *worker, paths_state *own) {
    const gk_automaton *backward = &own->op->plan.backward;
    gk_value end = worker->eval.slots[own->op->base.hop.to];
    uint64_t distance;
    gk_status status = own->next_end++
                           ? GK_DONE
                           : gk_edge_filter_test(worker, &backward->parts->steps->filter, &end);
    if (!status)
        status = gk_pattern_bfs_start(worker, &own->far, backward,
                                      (gk_path_place){.vertex = end.as.vertex}, NULL);
    if (!status)
        status = gk_pattern_bfs_join(worker, (gk_pattern_bfs *[]){&own->near, &own->far},
                                     own->op->base.hop.max_hops, &distance);
    return status ? status : take_end(worker, own, end.as.vertex, distance);
}

static gk_status next_end(gk_executor *worker, paths_state *own) {
    if (own->op->base.hop.to_is_known) return take_known_end(worker, own);
    for (;;) {
        while (own->next_end < GK_LENGTH(gk_reached_place, &own->near.entries)) {
            const gk_reached_place *entry =
                GK_ITEMS(gk_reached_place, &own->near.entries) + own->next_end++;
            if (entry->place.part < own->op->plan.forward.count) continue;
            return entry->is_simple ? give_end(worker, &own->op->base.hop, entry->place.vertex)
                                    : take_end(worker, own, entry->place.vertex, entry->distance);
        }
        gk_status status = gk_pattern_bfs_grow(worker, &own->near, own->op->base.hop.max_hops);
        if (status) return status;
    }
}

/* Returns GK_DONE if no way leads from the top frame to the start without an edge of the trail. */
static gk_status can_arrive(gk_executor *worker, paths_state *own) {
    gk_pattern_walk *walk = &own->walk;
    gk_status status = gk_pattern_bfs_start(worker, &own->check, walk->automaton,
                                            gk_pattern_walk_top(walk)->place, &walk->trail);
    while (!status && !own->check.has_match)
        status =
            gk_pattern_bfs_grow(worker, &own->check,
                                own->op->base.hop.max_hops - gk_min(gk_trail_length(&walk->trail),
                                                                    own->op->base.hop.max_hops));
    return status;
}

/* Cuts the top frame off, as it is too far from the start. If it could never arrive, so are the
 * frames before it of which that is true too. */
static gk_status cut_off(gk_executor *worker, paths_state *own) {
    gk_pattern_walk *walk = &own->walk;
    bool trusted = own->cut_short || own->is_guided || own->length < own->least + UNCHECKED_LENGTHS;
    gk_status status = trusted ? GK_OK : can_arrive(worker, own);
    own->cut_short |= !status;
    gk_pattern_walk_pop(walk);
    while (status == GK_DONE && walk->frames.size && !gk_pattern_walk_top(walk)->is_checked) {
        gk_pattern_walk_top(walk)->is_checked = true;
        if ((status = can_arrive(worker, own)) == GK_DONE) gk_pattern_walk_pop(walk);
    }
    return status == GK_DONE ? GK_OK : status;
}

/* Sets the slots from a complete trail, or returns GK_DONE if it fails the tests. Those may use the
 * same slots. */
static gk_status offer(gk_executor *worker, paths_state *own) {
    gk_status status =
        own->op->base.given.count ? gk_trail_identify(worker, &own->walk.trail) : GK_OK;
    for (int round = 0; !status && round < (own->op->base.op.inner->first ? 2 : 1); round++) {
        give_end(worker, &own->op->base.hop, own->end);
        status = gk_pattern_walk_load(worker, &own->walk);
        if (!status && round == 0) status = gk_path_search_test(worker, &own->op->base, &own->base);
    }
    return status;
}

/* Finds the next trail of the current length. */
static gk_status walk_back(gk_executor *worker, paths_state *own) {
    gk_pattern_walk *walk = &own->walk;
    const gk_pattern_bfs *near = &own->near;
    bool exhausted = !gk_pattern_bfs_frontier(near) && !near->has_skipped;
    gk_status status;
    while (!(status = gk_pattern_walk_next(worker, walk))) {
        const gk_reached_place *entry =
            gk_pattern_bfs_meet(near, &gk_pattern_walk_top(walk)->place);
        uint64_t taken = gk_trail_length(&walk->trail);
        if (!entry && exhausted)
            gk_pattern_walk_pop(walk);
        else if (!entry || taken + entry->distance > own->length)
            status = cut_off(worker, own);
        else if (!gk_pattern_walk_is_complete(walk))
            guide(own, entry);
        else if (taken == own->length && (status = offer(worker, own)) != GK_DONE)
            return status;
        if (status > GK_DONE) return status;
    }
    return status;
}

/* Goes on with a whole walk after a guided one, and else with the next length if that may help. */
static gk_status walk_again(gk_executor *worker, paths_state *own) {
    own->left -= own->op->in_groups && own->found;
    if (!own->is_guided &&
        (!own->left || !own->cut_short || own->length++ == own->op->base.hop.max_hops))
        return GK_DONE;
    own->is_guided = false;
    return start_walk(worker, own);
}

static gk_status start_selection(gk_executor *worker, paths_state *own) {
    const paths_op *op = own->op;
    gk_value count = gk_int(1);
    if (op->count && !gk_evaluate(&worker->eval, op->count, &count)) return worker->failure.status;
    if (count.type != GK_INT || count.as.integer < 1) {
        gk_error_set(&worker->failure, GK_BAD_DATA,
                     "the number of paths must be an int of at least 1");
        return gk_executor_fail_in(worker, op->count);
    }
    own->count = (uint64_t)count.as.integer;
    own->near.finds_simple = trusts_search(own);
    own->next_end = 0;
    own->has_end = false;
    gk_status status = test_start(worker, op);
    return status ? status : start_near(worker, own);
}

static gk_status next_selected(gk_executor *worker, const gk_path_search_op *op,
                               gk_path_search_state *state, bool first) {
    paths_state *own = (paths_state *)state;
    own->op = (const paths_op *)op;
    gk_status status = first ? start_selection(worker, own) : GK_OK;
    while (!status) {
        if (!own->has_end && ((status = next_end(worker, own)) || !own->has_end)) break;
        if (!(status = walk_back(worker, own))) {
            own->found = true;
            own->has_end = own->op->in_groups || --own->left > 0;
            break;
        }
        if (status == GK_DONE && (status = walk_again(worker, own)) == GK_DONE)
            own->has_end = false, status = GK_OK;
    }
    return status;
}

static void release(const gk_op *op, gk_op_state *state) {
    paths_state *own = (paths_state *)state;
    (void)op;
    gk_pattern_walk_release(&own->walk);
    gk_pattern_bfs_release(&own->near);
    gk_pattern_bfs_release(&own->far);
    gk_pattern_bfs_release(&own->check);
    gk_arena_release(&own->base.tested);
}

static void fill_op(paths_op *op, const gk_hop *hop, const gk_pattern_plan *plan,
                    gk_path_finder search) {
    gk_path_search_init(&op->base, hop, search);
    op->base.read = plan->read;
    op->base.given = plan->given;
    op->plan = *plan;
}

void gk_add_pattern_trails(gk_prepared *query, gk_pipeline *pipeline, const gk_hop *hop,
                           const gk_pattern_plan *plan) {
    static const gk_op_kind kind = {"Repeat",    sizeof(paths_op),    sizeof(paths_state),
                                    GK_SEARCHES, gk_path_search_next, release};
    paths_op *op = gk_op_add(query, pipeline, &kind);
    if (op) fill_op(op, hop, plan, next_trail);
}

void gk_add_selected_trails(gk_prepared *query, gk_pipeline *pipeline, const gk_hop *hop,
                            const gk_pattern_plan *plan, const gk_expr *count, bool in_groups,
                            gk_pipeline tests) {
    static const gk_op_kind kind = {"Select",    sizeof(paths_op),    sizeof(paths_state),
                                    GK_SEARCHES, gk_path_search_next, release};
    paths_op *op = gk_op_nest(query, pipeline, &kind, tests);
    if (!op) return;
    fill_op(op, hop, plan, next_selected);
    op->count = count;
    op->in_groups = in_groups;
}
