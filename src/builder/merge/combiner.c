#include "builder/merge/combiner.h"

#include "builder/merge/merger.h"

typedef struct {
    bool is_open;
    gk_merger merger;
} combiner_state;

typedef struct {
    gk_builder *builder;
    size_t count;
    combiner_state states[];
} state_set;

static bool applies(void *context, const gk_record *record) {
    const state_set *set = context;
    return !set->states->merger.of_edges || gk_record_edge_type(set->builder, record)->type.unique;
}

static gk_status add(void *context, size_t state, unsigned thread, const gk_record_group *run,
                     gk_error *error) {
    state_set *set = context;
    combiner_state *own = &set->states[state];
    gk_status status = own->is_open ? GK_OK : gk_merger_start(&own->merger, run->records, error);
    own->is_open = true;
    for (size_t i = 0; !status && i < run->count; i++)
        status = gk_merger_add_record(&own->merger, &set->builder->workers[thread],
                                      &run->records[i], error);
    return status;
}

/* A record that is alone with its key meets no merger, so what was created is counted later. */
static gk_status finish(void *context, size_t state, gk_arena *arena, gk_record *merged,
                        gk_error *error) {
    combiner_state *own = &((state_set *)context)->states[state];
    gk_status status = gk_merger_finish(&own->merger, arena, merged, error);
    own->is_open = false;
    own->merger.counts.created = 0;
    return status;
}

gk_status gk_combiner_init(gk_combiner *combiner, gk_builder *builder, bool of_edges,
                           gk_error *error) {
    gk_budget *budget = &builder->workspace.budget;
    size_t count = builder->workspace.tuning.workers + 1;
    state_set *set = gk_alloc(budget, 1, sizeof *set + count * sizeof *set->states);
    *combiner = (gk_combiner){set, applies, add, finish};
    if (!set) return gk_fail_memory(error, budget);
    *set = (state_set){builder, count};
    for (size_t i = 0; i < count; i++)
        gk_merger_init(&set->states[i].merger, builder, of_edges);
    return GK_OK;
}

void gk_combiner_release(gk_combiner *combiner) {
    state_set *set = combiner->context;
    for (size_t i = 0; set && i < set->count; i++)
        gk_merger_release(&set->states[i].merger);
    gk_free(set);
}
