#include "query/exec/find.h"

#include <stdlib.h>

#include "query/exec/edge_cursor.h"
#include "query/exec/hash_join.h"
#include "query/exec/index_seek.h"
#include "query/exec/value_counts.h"
#include "store/catalog/index_entry.h"
#include "store/scan/reader.h"
#include "store/scan/runs.h"
#include "value/parse/digits.h"
#include "value/scan.h"

typedef struct {
    gk_op op;
    gk_find find;
    gk_hash_join *hashes; /* for each access */
    size_t started;       /* accesses */
    gk_buf spans;
    size_t next_span;
    gk_span span; /* what is left of the current span */
    gk_key_cursor entries;
    gk_buf counts;
    size_t next_count;
} find_op;

static void add_vertex(gk_buf *spans, const gk_schema *schema, gk_id id) {
    if (id < schema->vertices) gk_buf_add(spans, &(gk_span){id, id + 1}, sizeof(gk_span));
}

/* Returns the id that a value could equal, or else one that no element has. */
static gk_id id_in(const gk_value *value) {
    int64_t id;
    if (value->type == GK_VERTEX || value->type == GK_INT) return value->as.vertex;
    if (value->type == GK_FLOAT && value->as.real >= 0 && value->as.real < 0x1p63)
        return (gk_id)value->as.real;
    if (value->type != GK_STRING) return GK_ANY_VERTEX;
    gk_bytes text = gk_value_text(value);
    gk_scan_text(&text, GK_EDGE_MARK);
    return gk_parse_plain_int(text, &id) ? (gk_id)id : GK_ANY_VERTEX;
}

static bool add_ends(gk_buf *spans, const gk_schema *schema, const gk_edge *edge) {
    add_vertex(spans, schema, edge->from);
    add_vertex(spans, schema, edge->to);
    return true;
}

/* Adds the vertex that a value, or each item of a list, names. An edge stands for its two ends, and
 * with `by_edge` so does its id. */
static bool add_identified(gk_query *query, gk_buf *spans, bool by_edge, const gk_value *value) {
    const gk_schema *schema = query->graph.schema;
    for (size_t i = 0; value->type == GK_LIST && i < value->as.list.count; i++)
        if (!gk_eval_tick(&query->eval) ||
            !add_identified(query, spans, by_edge, &value->as.list.items[i]))
            return false;
    if (value->type == GK_EDGE) return add_ends(spans, schema, &value->as.edge);
    gk_id id = id_in(value);
    if (!by_edge) return add_vertex(spans, schema, id), true;
    gk_edge edge = {.id = id};
    return id >= schema->edges ||
           (!gk_edge_find(query->graph.reader->store, &edge, &query->failure) &&
            add_ends(spans, schema, &edge));
}

static int compare_spans(const void *a, const void *b) {
    return gk_compare_numbers(((const gk_span *)a)->first, ((const gk_span *)b)->first);
}

static void merge_spans(gk_buf *buffer) {
    gk_span *spans = GK_ITEMS(gk_span, buffer);
    size_t count = GK_LENGTH(gk_span, buffer);
    size_t last = 0;
    if (count < 2) return;
    qsort(spans, count, sizeof *spans, compare_spans);
    for (size_t i = 1; i < count; i++) {
        if (spans[i].first > spans[last].end) spans[++last] = spans[i];
        spans[last].end = gk_max(spans[last].end, spans[i].end);
    }
    buffer->size = (last + 1) * sizeof *spans;
}

static bool search(gk_query *query, find_op *own, const gk_access *access) {
    const gk_key_space *space = access->space;
    gk_value value;
    switch (access->kind) {
    case GK_ACCESS_KEY:
        return gk_index_seek(query, access, &query->graph.reader->keys, &own->spans);
    case GK_ACCESS_INDEX: return gk_index_seek(query, access, &own->entries, &own->spans);
    case GK_ACCESS_HASH:
        return gk_hash_join_probe(query, own->find.slot, access,
                                  &own->hashes[access - own->find.accesses], &own->spans);
    case GK_ACCESS_ID:
        return gk_evaluate(&query->eval, access->equal[0]->value, &value) &&
               add_identified(query, &own->spans, access->equal[0]->by_edge, &value);
    default:
        gk_buf_add(&own->spans, &(gk_span){space->first, space->first + space->count},
                   sizeof(gk_span));
        return true;
    }
}

/* Moves on until `span` is not empty. Returns GK_DONE after the last access path. */
static gk_status next_span(gk_query *query, find_op *own) {
    while (own->span.first >= own->span.end) {
        if (own->next_span < GK_LENGTH(gk_span, &own->spans)) {
            own->span = GK_ITEMS(gk_span, &own->spans)[own->next_span++];
            continue;
        }
        if (own->started == own->find.access_count) return GK_DONE;
        own->spans.size = own->next_span = 0;
        if (!search(query, own, &own->find.accesses[own->started++])) return query->failure.status;
        if (own->spans.failed) return gk_query_fail_memory(query);
        merge_spans(&own->spans);
    }
    return GK_OK;
}

/* Replaces the position of an index entry with the vertex that the entry ends with. */
static gk_status read_entry(gk_query *query, find_op *own, gk_id *vertex) {
    const gk_key_space *space = own->find.accesses[own->started - 1].space;
    gk_status status = gk_keys_move_to(&own->entries, *vertex, &query->failure);
    if (status) return status;
    *vertex = gk_index_entry_vertex(gk_buf_bytes(&own->entries.key));
    return *vertex - space->first < space->count
               ? GK_OK
               : gk_fail_malformed(&query->failure, own->entries.table);
}

static gk_status next_count(gk_query *query, find_op *own) {
    if (own->next_count == GK_LENGTH(gk_value_count, &own->counts)) {
        gk_status status = next_span(query, own);
        if (status) return status;
        own->counts.size = own->next_count = 0;
        if (!gk_count_values(query, own->find.field, &own->span, &own->counts))
            return query->failure.status;
    }
    const gk_value_count *entry = &GK_ITEMS(gk_value_count, &own->counts)[own->next_count++];
    gk_query_set_vertex(query, own->find.slot, entry->vertex);
    gk_set_int(&query->eval.slots[own->find.weight_slot], (int64_t)entry->count);
    return GK_OK;
}

static gk_status next(gk_query *query, gk_op *op, bool first) {
    find_op *own = (find_op *)op;
    if (first)
        own->started = own->spans.size = own->next_span = own->span.end = own->counts.size =
            own->next_count = 0;
    if (own->find.demand != GK_EACH_ROW) return next_count(query, own);
    gk_status status = next_span(query, own);
    if (status) return status;
    gk_id vertex = own->span.first++;
    if (own->find.accesses[own->started - 1].kind == GK_ACCESS_INDEX)
        status = read_entry(query, own, &vertex);
    gk_query_set_vertex(query, own->find.slot, vertex);
    return status;
}

static void release(gk_op *op) {
    find_op *own = (find_op *)op;
    for (size_t i = 0; i < own->find.access_count; i++)
        gk_buf_release(&own->hashes[i].entries);
    gk_buf_release(&own->spans);
    gk_buf_release(&own->counts);
    gk_keys_release(&own->entries);
}

void gk_add_find(gk_query *query, gk_pipeline *pipeline, const gk_find *find) {
    static const gk_op_kind kinds[] = {{"Find", sizeof(find_op), next, release},
                                       {"CountVertices", sizeof(find_op), next, release}};
    gk_hash_join *hashes = gk_query_alloc(query, find->access_count, sizeof *hashes);
    find_op *op = gk_op_add(query, pipeline, &kinds[find->demand != GK_EACH_ROW]);
    if (!op) return;
    op->find = *find;
    op->hashes = hashes;
    op->spans.budget = op->counts.budget = &query->budget;
    op->entries.table = &query->graph.reader->store->tables[GK_TABLE_INDEX];
}

const gk_find *gk_find_of(const gk_op *op) {
    const gk_find *find = op && op->kind->next == next ? &((const find_op *)op)->find : NULL;
    return find && find->demand == GK_EACH_ROW ? find : NULL;
}
