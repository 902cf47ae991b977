#include "query/procedures/links.h"

#include "base/u64_map.h"
#include "query/procedures/labelling.h"
#include "store/scan/reader.h"
#include "store/scan/runs.h"

enum { ANY_LABEL = GK_MAX_NAMES };

typedef struct {
    gk_labelling labels;
    gk_u64_map counts;  /* by the key of a link */
    gk_u64_map sampled; /* by the same: whether its count is only that of a sample */
    gk_u64_map seen;    /* by the key of a connection: whether the sample has it */
    gk_buf ends[2];     /* the labels at the start and at the end of the current edges */
} link_counts;

/* Joins three numbers of 16 bits. The ends are labels for a link, and key spaces for a connection.
 */
static uint64_t key_of(uint64_t from, uint64_t type, uint64_t to) {
    return from << 32 | type << 16 | to;
}

/* Counts edges whose ends have the labels in `ends`. */
static bool add_edges(link_counts *own, size_t type, uint64_t count, bool is_sampled) {
    gk_buf_add(&own->ends[1], &(uint32_t){ANY_LABEL}, sizeof(uint32_t));
    for (size_t i = 0; i < GK_LENGTH(uint32_t, &own->ends[0]); i++) {
        for (size_t j = 0; j < GK_LENGTH(uint32_t, &own->ends[1]); j++) {
            uint64_t key = key_of(GK_ITEMS(uint32_t, &own->ends[0])[i], type,
                                  GK_ITEMS(uint32_t, &own->ends[1])[j]);
            gk_u64_map_add(&own->counts, key, count);
            if (is_sampled) gk_u64_map_add(&own->sampled, key, 1);
            if (own->counts.failed) return gk_eval_fail_memory(own->labels.call->eval);
            if (!gk_eval_tick(own->labels.call->eval)) return false;
        }
    }
    return true;
}

static bool sample_edges(link_counts *own) {
    const gk_labelling *labels = &own->labels;
    const gk_schema *schema = labels->call->schema;
    gk_eval *eval = labels->call->eval;
    for (gk_id id = 0; labels->mixed && id < schema->edges;
         id = gk_next_in_sample(id, schema->edges)) {
        gk_edge edge = {.id = id};
        if (!gk_eval_tick(eval) || gk_edge_find(eval->graph->reader->store, &edge, eval->error))
            return false;
        const gk_key_space *from = gk_schema_key_space_of(schema, edge.from);
        const gk_key_space *to = gk_schema_key_space_of(schema, edge.to);
        size_t type = (size_t)(edge.type - schema->edge_types);
        if (!gk_space_is_mixed(labels, from) && !gk_space_is_mixed(labels, to)) continue;
        gk_u64_map_add(&own->seen,
                       key_of(gk_space_number(labels, from), type, gk_space_number(labels, to)), 1);
        if (!gk_label_set_of_vertex(labels, edge.from, &own->ends[0]) ||
            !gk_label_set_of_vertex(labels, edge.to, &own->ends[1]) ||
            !add_edges(own, type, 1, schema->edges > GK_SAMPLE_SIZE))
            return false;
    }
    return true;
}

static bool add_connections(link_counts *own) {
    const gk_labelling *labels = &own->labels;
    const gk_schema *schema = labels->call->schema;
    for (size_t type = 0; type < schema->edge_type_count; type++) {
        for (size_t i = 0; i < schema->edge_types[type].connection_count; i++) {
            const gk_connection *at = &schema->edge_types[type].connections[i];
            uint64_t key =
                key_of(gk_space_number(labels, at->from), type, gk_space_number(labels, at->to));
            if (!at->count || gk_u64_map_get(&own->seen, key)) continue;
            gk_label_set_of_space(labels, at->from, true, &own->ends[0]);
            gk_label_set_of_space(labels, at->to, true, &own->ends[1]);
            if (!add_edges(own, type, at->count,
                           gk_space_is_mixed(labels, at->from) ||
                               gk_space_is_mixed(labels, at->to)))
                return false;
        }
    }
    return !(own->sampled.failed || own->seen.failed || own->ends[0].failed ||
             own->ends[1].failed) ||
           gk_eval_fail_memory(labels->call->eval);
}

static const gk_link *sort_links(link_counts *own, size_t count) {
    gk_invocation *call = own->labels.call;
    const gk_u64_map_entry *entries = gk_u64_map_sort(&own->counts);
    gk_link *links = gk_executor_take(call->worker, &call->eval->arena, count, sizeof *links);
    for (size_t i = 0; links && i < count; i++) {
        uint64_t key = entries[i].key;
        links[i] = (gk_link){
            &call->schema->labels[key >> 32], &call->schema->edge_types[(uint16_t)(key >> 16)],
            (uint16_t)key == ANY_LABEL ? NULL : &call->schema->labels[(uint16_t)key],
            gk_u64_map_get(&own->sampled, key) ? gk_null() : gk_int((int64_t)entries[i].value)};
    }
    return links;
}

bool gk_list_links(gk_invocation *call, const gk_link **links, size_t *count) {
    link_counts own = {0};
    own.counts.budget = own.sampled.budget = own.seen.budget = own.ends[0].budget =
        own.ends[1].budget = call->worker->budget;
    bool counted =
        gk_labelling_start(&own.labels, call) && sample_edges(&own) && add_connections(&own);
    *count = gk_u64_map_size(&own.counts);
    *links = counted ? sort_links(&own, *count) : NULL;
    gk_labelling_release(&own.labels);
    gk_u64_map_release(&own.counts);
    gk_u64_map_release(&own.sampled);
    gk_u64_map_release(&own.seen);
    gk_buf_release(&own.ends[0]);
    gk_buf_release(&own.ends[1]);
    return *links != NULL;
}
