#include "query/procedures/labelling.h"

enum { RUN_LENGTH = 64, SAMPLE_RUNS = GK_SAMPLE_SIZE / RUN_LENGTH };

bool gk_labelling_start(gk_labelling *own, gk_invocation *call) {
    const gk_schema *schema = call->schema;
    size_t spaces = schema->key_space_count;
    *own = (gk_labelling){call,
                          .common = gk_alloc(call->worker->budget, 2 * spaces + 1, sizeof(gk_buf))};
    gk_string_set_init(&own->names, call->worker->budget);
    if (!own->common) return gk_eval_fail_memory(call->eval);
    own->partial = own->common + spaces;
    for (uint32_t number = 0; number < schema->label_count; number++) {
        const gk_label *label = &schema->labels[number];
        bool added = gk_string_set_add(&own->names, gk_bytes_of(label->name)) != GK_NO_NAME;
        for (size_t i = 0; added && i < label->use_count; i++) {
            const gk_label_use *use = &label->uses[i];
            bool is_partial = use->count < use->key_space->count;
            gk_buf *set =
                (is_partial ? own->partial : own->common) + (use->key_space - schema->key_spaces);
            if (!use->count) continue;
            if (is_partial && !set->size) own->mixed += use->key_space->count;
            set->budget = call->worker->budget;
            gk_buf_add(set, &number, sizeof number);
            added = !set->failed;
        }
        if (!added) return gk_eval_fail_memory(call->eval);
    }
    return true;
}

void gk_labelling_release(gk_labelling *own) {
    for (size_t i = 0; own->common && i < 2 * own->call->schema->key_space_count; i++)
        gk_buf_release(&own->common[i]);
    gk_free(own->common);
    gk_string_set_release(&own->names);
}

size_t gk_space_number(const gk_labelling *own, const gk_key_space *space) {
    return (size_t)(space - own->call->schema->key_spaces);
}

bool gk_space_is_mixed(const gk_labelling *own, const gk_key_space *space) {
    return own->partial[gk_space_number(own, space)].size > 0;
}

void gk_label_set_of_space(const gk_labelling *own, const gk_key_space *space, bool of_any,
                           gk_buf *set) {
    set->size = 0;
    gk_buf_add_bytes(set, gk_buf_bytes(&own->common[gk_space_number(own, space)]));
    if (of_any) gk_buf_add_bytes(set, gk_buf_bytes(&own->partial[gk_space_number(own, space)]));
}

bool gk_label_set_of_vertex(const gk_labelling *own, gk_id vertex, gk_buf *set) {
    gk_eval *eval = own->call->eval;
    gk_arena mark = eval->arena;
    gk_value labels;
    if (!gk_eval_tick(eval) || !gk_graph_labels(eval->graph, vertex, &labels)) return false;
    set->size = 0;
    for (size_t i = 0; i < labels.as.list.count; i++) {
        uint32_t number = gk_string_set_find(&own->names, gk_value_text(&labels.as.list.items[i]));
        if (number != GK_NO_NAME) gk_buf_add(set, &number, sizeof number);
    }
    gk_arena_rewind(&eval->arena, &mark);
    return true;
}

uint64_t gk_next_in_sample(uint64_t position, uint64_t total) {
    position++;
    if (total <= GK_SAMPLE_SIZE) return position;
    uint64_t stride = total / SAMPLE_RUNS;
    return position % stride < RUN_LENGTH ? position : position - position % stride + stride;
}
