#include "query/exec/index_seek.h"

#include <math.h>

#include "value/key.h"

typedef struct {
    gk_executor *worker;
    const gk_access *access;
    gk_key_cursor *cursor;
    gk_span all;
    gk_buf bytes;
    gk_buf *spans;
    bool whole_key; /* the one constraint gives all the parts, as a list */
    gk_value values[GK_MAX_KEY_PARTS];
    gk_value bounds[2]; /* GK_NULL where there is none */
} prober;

static bool is_stored_as(const prober *p, size_t part, gk_type type) {
    const gk_key_space *space = p->access->space;
    if (!p->access->index) return space->key[part].type == type;
    const char *name = p->access->index->properties[part];
    size_t in_key = gk_key_part_named(space, name);
    if (in_key < space->key_count) return space->key[in_key].type == type;
    for (size_t i = 0; i < space->property_count; i++)
        if (space->properties[i].type == type && strcmp(space->properties[i].name, name) == 0)
            return true;
    return false;
}

static bool is_last_of_key(const prober *p, size_t part) {
    return !p->access->index && part + 1 == p->access->space->key_count;
}

static void add_lead(prober *p, gk_type type) {
    if (p->access->index || p->access->space->partial_key)
        gk_buf_add_byte(&p->bytes, p->access->index ? (uint8_t)type : 1);
}

/* Finds the first position whose key is not below `bytes`. With `past`, it also skips the keys that
 * start with them. */
static bool locate(prober *p, bool past, uint64_t *position) {
    size_t size = p->bytes.size;
    if (!gk_buf_room(&p->bytes, 0) || p->bytes.failed) return gk_eval_fail_memory(&p->worker->eval);
    while (past && size && p->bytes.data[size - 1] == 0xFF)
        size--;
    *position = past ? p->all.end : p->all.first;
    if (size == 0) return true;
    p->bytes.data[size - 1] = (uint8_t)(p->bytes.data[size - 1] + past);
    gk_status status = gk_keys_seek(p->cursor, p->all.first, p->all.end,
                                    (gk_bytes){p->bytes.data, size}, &p->worker->failure);
    p->bytes.data[size - 1] = (uint8_t)(p->bytes.data[size - 1] - past);
    *position = status ? p->all.end : p->cursor->position;
    return status <= GK_DONE;
}

/* Adds the span of the keys that start with `bytes`. With `whole_key`, only the one that equals
 * them. */
static bool add_prefixed(prober *p, bool whole_key) {
    gk_span span = {0};
    if (!locate(p, false, &span.first)) return false;
    span.end = span.first + (span.first < p->all.end);
    if (!whole_key && !locate(p, true, &span.end)) return false;
    if (!whole_key || gk_bytes_equal(gk_buf_bytes(&p->cursor->key), gk_buf_bytes(&p->bytes)) ||
        !p->bytes.size)
        gk_buf_add(p->spans, &span, sizeof span);
    return true;
}

static gk_value round_outwards(const gk_value *bound, gk_type type, bool high) {
    if (!gk_type_is_number(bound->type) || (type == GK_INT && bound->type == GK_INT)) return *bound;
    double real = gk_real_of(bound);
    if (type == GK_FLOAT) return gk_float(nextafter(real, high ? INFINITY : -INFINITY));
    return gk_int(real >= 0x1p63    ? INT64_MAX
                  : real >= -0x1p63 ? (int64_t)(high ? ceil(real) : floor(real))
                                    : INT64_MIN);
}

static bool locate_bound(prober *p, size_t part, gk_type type, bool high, uint64_t *position) {
    const gk_property_filter *constraint = high ? p->access->high : p->access->low;
    gk_value bound = round_outwards(&p->bounds[high], type, high);
    size_t start = p->bytes.size;
    if (constraint && constraint->relation == GK_STARTS_WITH)
        gk_key_add_prefix(&p->bytes, &bound, is_last_of_key(p, part));
    else if (constraint)
        gk_key_add_bound(&p->bytes, &bound, is_last_of_key(p, part));
    bool located = locate(p, high, position);
    p->bytes.size = start;
    return located;
}

static bool compares_with(const gk_value *value, gk_type type) {
    return value->type == type || (gk_type_is_number(value->type) && gk_type_is_number(type));
}

/* Returns whether the order of the stored bytes tells which values lie beyond this bound. */
static bool is_seekable(const gk_value *bound) {
    return bound->type != GK_LIST && bound->type != GK_DURATION && bound->type != GK_POINT;
}

static bool add_range(prober *p, size_t part) {
    const gk_access *access = p->access;
    if (!is_seekable(&p->bounds[0]) || !is_seekable(&p->bounds[1]) ||
        is_stored_as(p, part, GK_JSON))
        return add_prefixed(p, false);
    for (gk_type type = GK_STRING; type < GK_DURATION; type++) {
        size_t start = p->bytes.size;
        gk_span span = {0};
        if ((access->low && !compares_with(&p->bounds[0], type)) ||
            (access->high && !compares_with(&p->bounds[1], type)) || !is_stored_as(p, part, type))
            continue;
        add_lead(p, type);
        if (!locate_bound(p, part, type, false, &span.first) ||
            !locate_bound(p, part, type, true, &span.end))
            return false;
        if (span.first < span.end) gk_buf_add(p->spans, &span, sizeof span);
        p->bytes.size = start;
    }
    return true;
}

static bool probe_from(prober *p, size_t part);

static bool probe_exactly(prober *p, size_t part, gk_value value) {
    size_t start = p->bytes.size;
    if (!is_stored_as(p, part, value.type)) return true;
    add_lead(p, value.type);
    gk_key_add_part(&p->bytes, &value, is_last_of_key(p, part));
    bool probed = probe_from(p, part + 1);
    p->bytes.size = start;
    return probed;
}

static bool probe_value(prober *p, size_t part, const gk_value *value) {
    if (!gk_eval_tick(&p->worker->eval)) return false;
    if (value->type == GK_NULL) return true;
    if (value->type == GK_LIST || value->type == GK_POINT || is_stored_as(p, part, GK_JSON))
        return add_prefixed(p, false);
    if (!gk_type_is_number(value->type)) return probe_exactly(p, part, *value);
    double real = gk_real_of(value);
    return probe_exactly(p, part, round_outwards(value, GK_INT, false)) &&
           probe_exactly(p, part, gk_float(real)) &&
           (real != 0 || probe_exactly(p, part, gk_float(-real)));
}

static bool probe_whole_key(prober *p, const gk_value *key) {
    size_t count = p->access->space->key_count;
    if (!count || key->type != GK_LIST || key->as.list.count != count) return true;
    memcpy(p->values, key->as.list.items, count * sizeof *p->values);
    return probe_from(p, 0);
}

/* Probes for the value, or under IN for each of its items. */
static bool probe_candidates(prober *p, size_t part, gk_value value) {
    bool several = p->access->equal[part]->relation == GK_IS_AMONG && value.type != GK_NULL;
    if (several && value.type != GK_LIST)
        return gk_eval_fail_type(&p->worker->eval, "IN", "a list", &value);
    const gk_value *items = several ? value.as.list.items : &value;
    for (size_t i = 0; i < (several ? value.as.list.count : 1); i++)
        if (!(p->whole_key ? probe_whole_key(p, &items[i]) : probe_value(p, part, &items[i])))
            return false;
    return true;
}

static bool probe_from(prober *p, size_t part) {
    const gk_access *access = p->access;
    if (part == (p->whole_key ? access->space->key_count : access->equal_count))
        return access->low || access->high ? add_range(p, part)
                                           : add_prefixed(p, part && is_last_of_key(p, part - 1));
    return p->whole_key ? probe_value(p, part, &p->values[part])
                        : probe_candidates(p, part, p->values[part]);
}

bool gk_index_seek(gk_executor *worker, const gk_access *access, gk_key_cursor *cursor,
                   gk_buf *spans) {
    const gk_catalog *catalog = worker->graph.catalog;
    const gk_index *index = access->index;
    uint64_t first =
        index ? catalog->layouts[index - catalog->indexes].first : access->space->first;
    prober p = {worker,
                access,
                cursor,
                {first, first + (index ? index->count : access->space->count)},
                .bytes.budget = worker->budget,
                .spans = spans,
                .whole_key = access->equal_count && access->equal[0]->on_key &&
                             access->space->key_count != 1};
    bool probed = (!access->low || gk_evaluate(&worker->eval, access->low->value, &p.bounds[0])) &&
                  (!access->high || gk_evaluate(&worker->eval, access->high->value, &p.bounds[1]));
    for (size_t i = 0; probed && i < access->equal_count; i++)
        probed = gk_evaluate(&worker->eval, access->equal[i]->value, &p.values[i]);
    probed = probed && (p.whole_key ? probe_candidates(&p, 0, p.values[0]) : probe_from(&p, 0));
    gk_buf_release(&p.bytes);
    return probed;
}
