#include "query/exec/hash_join.h"

#include "expr/eval/compare.h"
#include "query/exec/evaluate.h"

typedef struct gk_hash_link {
    uint32_t tag;  /* the high half of the hash */
    uint32_t next; /* as in `heads` */
} hash_link;

void gk_hash_join_release(gk_hash_join *join) {
    gk_free(join->heads);
    gk_free(join->links);
    join->heads = NULL;
    join->links = NULL;
}

static bool add_batch(gk_rows *rows, size_t slot, const gk_access *access, size_t first,
                      gk_hash_join *join) {
    gk_values *vertices = gk_rows_vector(rows, GK_VERTEX);
    for (size_t i = 0; vertices && i < rows->count; i++)
        vertices->words[i].bits = access->space->first + first + i;
    const gk_values *subjects[GK_MAX_KEY_PARTS];
    if (!gk_rows_set(rows, slot, vertices)) return false;
    for (size_t part = 0; part < access->equal_count; part++)
        if (!(subjects[part] = gk_evaluate_rows(rows, access->equal[part]->subject))) return false;
    for (size_t i = 0; i < rows->count; i++) {
        uint64_t hash = 0;
        size_t part = 0;
        for (gk_value value; part < access->equal_count && gk_type_at(subjects[part], i); part++) {
            gk_values_get(subjects[part], i, &value);
            hash = gk_value_hash(&value, hash);
        }
        if (part < access->equal_count) continue;
        uint32_t *head = &join->heads[hash & join->mask];
        join->links[first + i] = (hash_link){(uint32_t)(hash >> 32), *head};
        *head = (uint32_t)(first + i + 1);
    }
    return rows->worker->eval.hooks->poll(&rows->worker->eval);
}

/* A Split counts rows, so its workers must all have a table, or all scan. */
static bool fall_back_to_scan(gk_executor *worker) {
    return !worker->query->splitter ||
           !gk_fail(&worker->failure, GK_BUSY, "the threads lack the memory for their hash tables");
}

/* The subject may fail on a vertex that another condition would have left out, as 1 / n.x may. That
 * must not fail the query, so the table is then given up, as it is if memory is short. */
static bool build(gk_executor *worker, size_t slot, const gk_access *access, gk_hash_join *join) {
    enum { ROWS = 256 };
    uint64_t count = access->space->count;
    if (count >= UINT32_MAX || count > worker->budget->limit / 64) return true;
    if (count > (worker->budget->limit - worker->budget->used) / 64)
        return fall_back_to_scan(worker);
    join->mask = ((size_t)1 << gk_bit_width(count)) - 1;
    join->heads = gk_alloc(worker->budget, join->mask + 1, sizeof *join->heads);
    join->links = gk_alloc(worker->budget, count, sizeof *join->links);
    gk_arena arena = {.budget = worker->budget};
    gk_arena mark = worker->eval.arena;
    bool built = join->heads && join->links;
    for (size_t first = 0; built && first < count; first += ROWS) {
        gk_rows rows = gk_rows_root(worker, &arena, gk_min(count - first, ROWS));
        built = add_batch(&rows, slot, access, first, join);
        gk_arena_reset(&arena);
        gk_arena_rewind(&worker->eval.arena, &mark);
    }
    gk_arena_release(&arena);
    if (!built) gk_hash_join_release(join);
    gk_status status = worker->failure.status;
    if (status == GK_BAD_DATA || status == GK_NO_MEMORY) gk_eval_recover(&worker->eval);
    return !worker->failure.status && (built || status == GK_BAD_DATA || fall_back_to_scan(worker));
}

static void add_matches(const gk_hash_join *join, gk_id first, uint64_t hash, gk_buf *spans) {
    for (uint32_t at = join->heads[hash & join->mask]; at; at = join->links[at - 1].next)
        if (join->links[at - 1].tag == hash >> 32)
            gk_buf_add(spans, &(gk_span){first + at - 1, first + at}, sizeof(gk_span));
}

gk_status gk_hash_join_probe(gk_executor *worker, size_t slot, const gk_access *access,
                             gk_hash_join *join, gk_buf *spans) {
    gk_id first = access->space->first;
    bool several = access->equal[0]->relation == GK_IS_AMONG;
    gk_value value = gk_null();
    if (++join->searches == 2 && !build(worker, slot, access, join)) return worker->failure.status;
    if (!join->heads) return GK_DONE;
    uint64_t hash = 0;
    for (size_t part = 0; part < access->equal_count; part++) {
        /* A value that fails is left to its condition, which another may guard. */
        if (gk_evaluate(&worker->eval, access->equal[part]->value, &value)) {
            hash = several ? 0 : gk_value_hash(&value, hash);
            continue;
        }
        if (worker->failure.status != GK_BAD_DATA) return worker->failure.status;
        return gk_eval_recover(&worker->eval), GK_DONE;
    }
    if (!several) return add_matches(join, first, hash, spans), GK_OK;
    for (size_t i = 0; value.type == GK_LIST && i < value.as.list.count && !spans->failed; i++)
        add_matches(join, first, gk_value_hash(&value.as.list.items[i], 0), spans);
    return value.type == GK_LIST || value.type == GK_NULL ? GK_OK : GK_DONE;
}
