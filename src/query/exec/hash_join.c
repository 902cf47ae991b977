#include "query/exec/hash_join.h"

#include <stdlib.h>

#include "expr/eval/compare.h"

typedef struct {
    uint64_t hash;
    gk_id vertex;
} entry;

static int compare_entries(const void *a, const void *b) {
    return gk_compare_numbers(((const entry *)a)->hash, ((const entry *)b)->hash);
}

/* Hashes the subject for every vertex. The subject may fail on a vertex that another condition
 * would have left out, as 1 / n.x may. That must not fail the query, so the table is then given up
 * and the key space scanned. */
static bool build(gk_query *query, size_t slot, const gk_access *access, gk_hash_join *join) {
    gk_eval *eval = &query->eval;
    gk_arena mark = eval->arena;
    gk_buf *entries = &join->entries;
    const gk_key_space *space = access->space;
    entries->budget = &query->budget;
    join->given_up = space->count > (query->budget.limit - query->budget.used) / 4 / sizeof(entry);
    if (!join->given_up && !gk_buf_room(entries, space->count * sizeof(entry)))
        return gk_eval_fail_memory(eval);
    for (gk_id vertex = space->first; !join->given_up && vertex < space->first + space->count;
         vertex++) {
        gk_value value;
        gk_query_set_vertex(query, slot, vertex);
        join->given_up =
            !gk_eval_tick(eval) || !gk_evaluate(eval, access->equal[0]->subject, &value);
        if (!join->given_up && value.type != GK_NULL)
            gk_buf_add(entries, &(entry){gk_value_hash(&value, 0), vertex}, sizeof(entry));
        gk_arena_rewind(&eval->arena, &mark);
    }
    if (query->failure.status == GK_BAD_DATA)
        query->failure.status = GK_OK, eval->failed_expr = NULL;
    if (!join->given_up)
        qsort(entries->data, GK_LENGTH(entry, entries), sizeof(entry), compare_entries);
    return !query->failure.status;
}

static void add_matches(const gk_hash_join *join, const gk_value *value, gk_buf *spans) {
    const entry *low = GK_ITEMS(entry, &join->entries);
    const entry *end = low + GK_LENGTH(entry, &join->entries);
    uint64_t hash = gk_value_hash(value, 0);
    for (size_t size = (size_t)(end - low); size > 0; size /= 2)
        low += (low[size / 2].hash < hash) * (size - size / 2);
    for (; low < end && low->hash == hash; low++)
        gk_buf_add(spans, &(gk_span){low->vertex, low->vertex + 1}, sizeof(gk_span));
}

bool gk_hash_join_probe(gk_query *query, size_t slot, const gk_access *access, gk_hash_join *join,
                        gk_buf *spans) {
    const gk_key_space *space = access->space;
    bool several = access->equal[0]->relation == GK_IS_AMONG;
    gk_value value = {.type = GK_NULL};
    if (++join->searches == 2 && !build(query, slot, access, join)) return false;
    bool scans = join->searches == 1 || join->given_up;
    if (!scans && !gk_evaluate(&query->eval, access->equal[0]->value, &value)) return false;
    if (scans || (several && value.type != GK_LIST && value.type != GK_NULL))
        gk_buf_add(spans, &(gk_span){space->first, space->first + space->count}, sizeof(gk_span));
    else if (!several)
        add_matches(join, &value, spans);
    for (size_t i = 0;
         several && value.type == GK_LIST && i < value.as.list.count && !spans->failed; i++)
        add_matches(join, &value.as.list.items[i], spans);
    return true;
}
