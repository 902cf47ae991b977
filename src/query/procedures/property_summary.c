#include "query/procedures/property_summary.h"

#include <stdlib.h>

#include "base/u64_map.h"
#include "query/procedures/labelling.h"

typedef struct {
    uint64_t count;
    bool is_sampled;
    gk_value labels;
} owner;

typedef struct {
    gk_labelling labels;
    gk_owner_kind kind;
    gk_arena arena;
    gk_string_set owner_names;
    gk_buf owners;            /* owner, by the number of its name */
    gk_string_set properties; /* numbers their names */
    gk_u64_map counts;        /* by an owner << 32, a property << 8 and a type */
    gk_u64_map seen;          /* by label: whether the current key space's sample has it */
    gk_buf set;               /* the labels of the current vertices */
    gk_buf current;           /* uint32_t: the owners that those vertices count for */
    bool failed;              /* for lack of memory */
} property_counts;

/* Makes an owner one of the current ones. Returns it if it is new, and otherwise NULL. */
static owner *add_owner(property_counts *own, gk_bytes name, uint64_t count, bool is_sampled) {
    uint32_t number = gk_string_set_add(&own->owner_names, name);
    bool is_new = number == GK_LENGTH(owner, &own->owners);
    if (is_new) gk_buf_add_zeros(&own->owners, sizeof(owner));
    if ((own->failed |= number == GK_NO_NAME || own->owners.failed)) return NULL;
    owner *found = &GK_ITEMS(owner, &own->owners)[number];
    found->count += count;
    found->is_sampled |= is_sampled;
    gk_buf_add(&own->current, &number, sizeof number);
    return is_new ? found : NULL;
}

static int compare_labels(const void *a, const void *b) {
    return gk_compare_numbers(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Counts vertices that have the labels in `set`, whose properties are to follow. */
static void add_vertices(property_counts *own, uint64_t count, bool is_sampled) {
    const gk_label *all = own->labels.call->schema->labels;
    gk_buf *name = &own->labels.call->eval->text;
    uint32_t *labels = GK_ITEMS(uint32_t, &own->set);
    size_t size = GK_LENGTH(uint32_t, &own->set);
    own->current.size = 0;
    if (size) qsort(labels, size, sizeof *labels, compare_labels);
    for (size_t i = 0; own->kind == GK_BY_LABEL && i < size; i++)
        add_owner(own, gk_bytes_of(all[labels[i]].name), count, is_sampled);
    if (own->kind == GK_BY_LABEL) return;
    for (size_t i = 0; i < size; i++) {
        gk_buf_add_byte(name, ':');
        gk_add_quoted_name(name, all[labels[i]].name);
    }
    owner *added = add_owner(own, gk_bytes_of(gk_buf_text(name)), count, is_sampled);
    gk_value *items = added ? gk_arena_take(&own->arena, size, sizeof *items) : NULL;
    for (size_t i = 0; items && i < size; i++)
        items[i] = gk_string(all[labels[i]].name);
    if (items) added->labels = gk_list_of(items, size);
    own->failed |= name->failed || own->arena.failed;
    name->size = 0;
}

static void add_values(property_counts *own, const char *name, gk_type_code type, uint64_t count) {
    uint64_t number = gk_string_set_add(&own->properties, gk_bytes_of(name));
    own->failed |= number == GK_NO_NAME;
    for (size_t i = 0; count && !own->failed && i < GK_LENGTH(uint32_t, &own->current); i++)
        gk_u64_map_add(&own->counts,
                       (uint64_t)GK_ITEMS(uint32_t, &own->current)[i] << 32 | number << 8 | type,
                       count);
}

/* Counts the schema's properties for the current owners, but none more than `most` times. */
static void add_uses(property_counts *own, const gk_property_use *uses, size_t count,
                     uint64_t most) {
    for (size_t i = 0; i < count; i++)
        add_values(own, uses[i].name, (gk_type_code)(uses[i].type | uses[i].item_type),
                   gk_min(uses[i].count, most));
}

static void add_key(property_counts *own, const gk_key_space *space, uint64_t count) {
    for (size_t i = 0; !space->hidden_key && i < space->key_count; i++)
        add_values(own, space->key[i].name, (gk_type_code)space->key[i].type, count);
}

static bool add_vertex(property_counts *own, const gk_key_space *space, gk_id vertex) {
    gk_eval *eval = own->labels.call->eval;
    const char *const *names = eval->graph->catalog->dictionaries[GK_VERTEX_PROPERTIES].names;
    gk_arena mark = eval->arena;
    gk_column_reader *chunk;
    if (!gk_label_set_of_vertex(&own->labels, vertex, &own->set) ||
        gk_column_cache_seek(&eval->graph->vertices, vertex, &chunk, eval->error))
        return false;
    for (size_t i = 0; i < GK_LENGTH(uint32_t, &own->set); i++)
        gk_u64_map_add(&own->seen, GK_ITEMS(uint32_t, &own->set)[i], 1);
    add_vertices(own, 1, own->labels.mixed > GK_SAMPLE_SIZE || space->partial_key);
    add_key(own, space, 1);
    for (size_t i = 0; i < chunk->column_count; i++) {
        gk_column *column = &chunk->columns[i];
        gk_value value = gk_bool(true);
        if (column->code == GK_LABEL) continue;
        if (column->count < chunk->count &&
            gk_columns_value(chunk, column, vertex, &eval->arena, &value, eval->error))
            return false;
        if (value.type != GK_NULL) add_values(own, names[column->name], column->code, 1);
    }
    gk_arena_rewind(&eval->arena, &mark);
    return true;
}

static bool sample_space(property_counts *own, const gk_key_space *space) {
    const gk_buf *partial = &own->labels.partial[gk_space_number(&own->labels, space)];
    gk_u64_map_release(&own->seen);
    for (uint64_t at = 0; at < space->count; at = gk_next_in_sample(at, own->labels.mixed))
        if (!add_vertex(own, space, space->first + at)) return false;
    own->failed |= own->seen.failed;
    for (size_t i = 0; i < GK_LENGTH(uint32_t, partial); i++) {
        uint32_t label = GK_ITEMS(uint32_t, partial)[i];
        if (gk_u64_map_get(&own->seen, label)) continue;
        if (!gk_eval_tick(own->labels.call->eval)) return false;
        gk_label_set_of_space(&own->labels, space, false, &own->set);
        gk_buf_add(&own->set, &label, sizeof label);
        add_vertices(own, 1, true);
        add_key(own, space, 1);
        add_uses(own, space->properties, space->property_count, 1);
    }
    return true;
}

static bool count_properties(property_counts *own) {
    gk_invocation *call = own->labels.call;
    bool of_edges = own->kind == GK_BY_EDGE_TYPE;
    for (size_t i = 0; of_edges && i < call->schema->edge_type_count; i++) {
        const gk_edge_type *type = &call->schema->edge_types[i];
        own->current.size = 0;
        if (type->count) add_owner(own, gk_bytes_of(type->name), type->count, false);
        add_uses(own, type->properties, type->property_count, type->count);
    }
    for (size_t i = 0; !of_edges && i < call->schema->key_space_count; i++) {
        const gk_key_space *space = &call->schema->key_spaces[i];
        bool mixed = gk_space_is_mixed(&own->labels, space);
        if (!gk_eval_tick(call->eval) || (mixed && !sample_space(own, space))) return false;
        if (mixed || !space->count) continue;
        gk_label_set_of_space(&own->labels, space, false, &own->set);
        /* The schema does not say how many vertices have each part of a partial key. */
        add_vertices(own, space->count, space->partial_key);
        add_key(own, space, space->count);
        add_uses(own, space->properties, space->property_count, space->count);
    }
    return !(own->failed || own->counts.failed || own->set.failed || own->current.failed) ||
           gk_eval_fail_memory(call->eval);
}

/* Completes a summary from the entries of one property, and returns how many those are. */
static size_t summarize(const gk_u64_map_entry *entries, size_t left, const owner *of,
                        gk_type_code *types, gk_property_summary *summary) {
    size_t count = 0;
    size_t commonest = 0;
    uint64_t values = 0;
    for (; count < left && entries[count].key >> 8 == entries->key >> 8; count++) {
        types[count] = (gk_type_code)entries[count].key;
        values += entries[count].value;
        if (entries[count].value > entries[commonest].value) commonest = count;
    }
    types[commonest] = (gk_type_code)entries->key;
    types[0] = (gk_type_code)entries[commonest].key;
    summary->type_count = count;
    summary->count = of->is_sampled ? gk_null() : gk_int((int64_t)values);
    summary->mandatory =
        of->is_sampled && values >= of->count ? gk_null() : gk_bool(values >= of->count);
    return count;
}

static bool visit_owners(property_counts *own, gk_property_visitor visit) {
    size_t count = gk_u64_map_size(&own->counts);
    const gk_u64_map_entry *entries = gk_u64_map_sort(&own->counts);
    gk_type_code types[UINT8_MAX + 1];
    size_t at = 0;
    for (size_t number = 0; number < GK_LENGTH(owner, &own->owners); number++) {
        const owner *of = &GK_ITEMS(owner, &own->owners)[number];
        gk_property_summary summary = {gk_string_set_text(&own->owner_names, number), of->labels,
                                       .types = types, .mandatory = gk_bool(false)};
        while (at < count && entries[at].key >> 32 == number) {
            summary.name = gk_string_set_text(&own->properties, (uint32_t)entries[at].key >> 8);
            at += summarize(&entries[at], count - at, of, types, &summary);
            if (!visit(own->labels.call, &summary)) return false;
        }
        if (!summary.name && !visit(own->labels.call, &summary)) return false;
    }
    return true;
}

bool gk_visit_properties(gk_invocation *call, gk_owner_kind kind, gk_property_visitor visit) {
    gk_budget *budget = call->worker->budget;
    property_counts own = {.kind = kind};
    own.arena.budget = own.owners.budget = own.counts.budget = own.seen.budget = own.set.budget =
        own.current.budget = budget;
    gk_string_set_init(&own.owner_names, budget);
    gk_string_set_init(&own.properties, budget);
    bool visited = gk_labelling_start(&own.labels, call) && count_properties(&own) &&
                   visit_owners(&own, visit);
    gk_labelling_release(&own.labels);
    gk_arena_release(&own.arena);
    gk_string_set_release(&own.owner_names);
    gk_string_set_release(&own.properties);
    gk_u64_map_release(&own.counts);
    gk_u64_map_release(&own.seen);
    gk_buf_release(&own.owners);
    gk_buf_release(&own.set);
    gk_buf_release(&own.current);
    return visited;
}
