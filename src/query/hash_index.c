/* A join on a property that has no index: one is made for the query, once a scan would be repeated.
 */
#include <stdlib.h>

#include "expr/order.h"
#include "query/find.h"

typedef struct {
    uint64_t hash;
    gk_id vertex;
} entry;

static int compare_entries(const void *a, const void *b) {
    return gk_compare_numbers(((const entry *)a)->hash, ((const entry *)b)->hash);
}

static bool build(gk_query *query, const gk_access *access, gk_buf *entries) {
    gk_eval *eval = &query->eval;
    gk_arena mark = eval->arena;
    gk_value vertex = {GK_VERTEX, .as.vertex = access->space->first};
    entries->budget = &query->budget;
    if (!gk_buf_room(entries, access->space->count * sizeof(entry)))
        return gk_eval_fail_memory(eval);
    for (; vertex.as.vertex < access->space->first + access->space->count; vertex.as.vertex++) {
        gk_value value;
        if (!gk_eval_tick(eval) ||
            !gk_graph_property(&query->graph, &vertex, access->equal[0]->field, &value))
            return false;
        if (value.type != GK_NULL)
            gk_buf_add(entries, &(entry){gk_value_hash(&value, 0), vertex.as.vertex},
                       sizeof(entry));
        gk_arena_rewind(&eval->arena, &mark);
    }
    qsort(entries->data, GK_LENGTH(entry, entries), sizeof(entry), compare_entries);
    return true;
}

bool gk_hash_index_probe(gk_query *query, const gk_access *access, gk_hash_index *index,
                         gk_buf *spans) {
    const gk_key_space *space = access->space;
    size_t room = query->budget.limit - query->budget.used;
    gk_value value;
    if (!index->entries.data &&
        (index->searches++ == 0 || space->count > room / 4 / sizeof(entry))) {
        gk_buf_add(spans, &(gk_span){space->first, space->first + space->count}, sizeof(gk_span));
        return true;
    }
    if ((!index->entries.data && !build(query, access, &index->entries)) ||
        !gk_evaluate(&query->eval, access->equal[0]->value, &value))
        return false;
    const entry *low = GK_ITEMS(entry, &index->entries);
    const entry *end = low + GK_LENGTH(entry, &index->entries);
    uint64_t hash = gk_value_hash(&value, 0);
    for (size_t size = (size_t)(end - low); size > 0; size /= 2)
        low += (low[size / 2].hash < hash) * (size - size / 2);
    for (; low < end && low->hash == hash; low++)
        gk_buf_add(spans, &(gk_span){low->vertex, low->vertex + 1}, sizeof(gk_span));
    return true;
}
