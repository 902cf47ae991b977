#include "query/procedures/meta_graph.h"

#include <stdlib.h>

#include "base/u64_map.h"
#include "store/scan/reader.h"
#include "store/scan/runs.h"

/* A sample is so many runs of consecutive ids, at even distances. */
enum { SAMPLE_RUNS = 256, RUN_LENGTH = 64, SAMPLE_SIZE = SAMPLE_RUNS * RUN_LENGTH };

enum { ANY_LABEL = GK_MAX_NAMES };

/* What vertices have which labels. A set of labels is a gk_buf of their numbers, as uint32_t. */
typedef struct {
    gk_invocation *call;
    gk_string_set names; /* of the labels, by their numbers */
    gk_buf *common;      /* by key space: the labels that all its vertices have */
    gk_buf *partial;     /* and those that only some have */
    uint64_t mixed;      /* the number of vertices in key spaces that have partial labels */
} labelling;

static bool start_labelling(labelling *own, gk_invocation *call) {
    const gk_schema *schema = call->schema;
    size_t spaces = schema->key_space_count;
    *own =
        (labelling){call, .common = gk_alloc(call->worker->budget, 2 * spaces + 1, sizeof(gk_buf))};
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

static void release_labelling(labelling *own) {
    for (size_t i = 0; own->common && i < 2 * own->call->schema->key_space_count; i++)
        gk_buf_release(&own->common[i]);
    gk_free(own->common);
    gk_string_set_release(&own->names);
}

static size_t number_of(const labelling *own, const gk_key_space *space) {
    return (size_t)(space - own->call->schema->key_spaces);
}

static bool is_mixed(const labelling *own, const gk_key_space *space) {
    return own->partial[number_of(own, space)].size > 0;
}

/* Replaces a set with the labels that all vertices of a key space have, or that any has. */
static void labels_of_space(const labelling *own, const gk_key_space *space, bool of_any,
                            gk_buf *set) {
    set->size = 0;
    gk_buf_add_bytes(set, gk_buf_bytes(&own->common[number_of(own, space)]));
    if (of_any) gk_buf_add_bytes(set, gk_buf_bytes(&own->partial[number_of(own, space)]));
}

static bool labels_of_vertex(const labelling *own, gk_id vertex, gk_buf *set) {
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

/* Returns the position that follows another in a sample of `total` things. */
static uint64_t next_in_sample(uint64_t position, uint64_t total) {
    position++;
    if (total <= SAMPLE_SIZE) return position;
    uint64_t stride = total / SAMPLE_RUNS;
    return position % stride < RUN_LENGTH ? position : position - position % stride + stride;
}

/* Properties. */

typedef struct {
    uint64_t count;
    bool is_sampled;
    gk_value labels;
} owner;

typedef struct {
    labelling labels;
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
} property_census;

/* Makes an owner one of the current ones. Returns it if it is new, and otherwise NULL. */
static owner *add_owner(property_census *own, gk_bytes name, uint64_t count, bool is_sampled) {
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
static void add_vertices(property_census *own, uint64_t count, bool is_sampled) {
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

static void add_values(property_census *own, const char *name, gk_type_code type, uint64_t count) {
    uint64_t number = gk_string_set_add(&own->properties, gk_bytes_of(name));
    own->failed |= number == GK_NO_NAME;
    for (size_t i = 0; count && !own->failed && i < GK_LENGTH(uint32_t, &own->current); i++)
        gk_u64_map_add(&own->counts,
                       (uint64_t)GK_ITEMS(uint32_t, &own->current)[i] << 32 | number << 8 | type,
                       count);
}

/* Counts the schema's properties for the current owners, but none more than `most` times. */
static void add_uses(property_census *own, const gk_property_use *uses, size_t count,
                     uint64_t most) {
    for (size_t i = 0; i < count; i++)
        add_values(own, uses[i].name, (gk_type_code)(uses[i].type | uses[i].item_type),
                   gk_min(uses[i].count, most));
}

static void add_key(property_census *own, const gk_key_space *space, uint64_t count) {
    for (size_t i = 0; !space->hidden_key && i < space->key_count; i++)
        add_values(own, space->key[i].name, (gk_type_code)space->key[i].type, count);
}

static bool add_vertex(property_census *own, const gk_key_space *space, gk_id vertex) {
    gk_eval *eval = own->labels.call->eval;
    const char *const *names = eval->graph->catalog->dictionaries[GK_VERTEX_PROPERTIES].names;
    gk_arena mark = eval->arena;
    gk_column_reader *chunk;
    if (!labels_of_vertex(&own->labels, vertex, &own->set) ||
        gk_column_cache_seek(&eval->graph->vertices, vertex, &chunk, eval->error))
        return false;
    for (size_t i = 0; i < GK_LENGTH(uint32_t, &own->set); i++)
        gk_u64_map_add(&own->seen, GK_ITEMS(uint32_t, &own->set)[i], 1);
    add_vertices(own, 1, own->labels.mixed > SAMPLE_SIZE || space->partial_key);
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

static bool sample_space(property_census *own, const gk_key_space *space) {
    const gk_buf *partial = &own->labels.partial[number_of(&own->labels, space)];
    gk_u64_map_release(&own->seen);
    for (uint64_t at = 0; at < space->count; at = next_in_sample(at, own->labels.mixed))
        if (!add_vertex(own, space, space->first + at)) return false;
    own->failed |= own->seen.failed;
    for (size_t i = 0; i < GK_LENGTH(uint32_t, partial); i++) {
        uint32_t label = GK_ITEMS(uint32_t, partial)[i];
        if (gk_u64_map_get(&own->seen, label)) continue;
        if (!gk_eval_tick(own->labels.call->eval)) return false;
        labels_of_space(&own->labels, space, false, &own->set);
        gk_buf_add(&own->set, &label, sizeof label);
        add_vertices(own, 1, true);
        add_key(own, space, 1);
        add_uses(own, space->properties, space->property_count, 1);
    }
    return true;
}

static bool count_properties(property_census *own) {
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
        bool mixed = is_mixed(&own->labels, space);
        if (!gk_eval_tick(call->eval) || (mixed && !sample_space(own, space))) return false;
        if (mixed || !space->count) continue;
        labels_of_space(&own->labels, space, false, &own->set);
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

static bool visit_owners(property_census *own, gk_property_visitor visit) {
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
    property_census own = {.kind = kind};
    own.arena.budget = own.owners.budget = own.counts.budget = own.seen.budget = own.set.budget =
        own.current.budget = budget;
    gk_string_set_init(&own.owner_names, budget);
    gk_string_set_init(&own.properties, budget);
    bool visited =
        start_labelling(&own.labels, call) && count_properties(&own) && visit_owners(&own, visit);
    release_labelling(&own.labels);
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

/* Links. */

typedef struct {
    labelling labels;
    gk_u64_map counts;  /* by the key of a link */
    gk_u64_map sampled; /* by the same: whether its count is only that of a sample */
    gk_u64_map seen;    /* by the key of a connection: whether the sample has it */
    gk_buf ends[2];     /* the labels at the start and at the end of the current edges */
} link_census;

/* Joins three numbers of 16 bits. The ends are labels for a link, and key spaces for a connection.
 */
static uint64_t key_of(uint64_t from, uint64_t type, uint64_t to) {
    return from << 32 | type << 16 | to;
}

/* Counts edges whose ends have the labels in `ends`. */
static bool add_edges(link_census *own, size_t type, uint64_t count, bool is_sampled) {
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

static bool sample_edges(link_census *own) {
    const labelling *labels = &own->labels;
    const gk_schema *schema = labels->call->schema;
    gk_eval *eval = labels->call->eval;
    for (gk_id id = 0; labels->mixed && id < schema->edges;
         id = next_in_sample(id, schema->edges)) {
        gk_edge edge = {.id = id};
        if (!gk_eval_tick(eval) || gk_edge_find(eval->graph->reader->store, &edge, eval->error))
            return false;
        const gk_key_space *from = gk_schema_key_space_of(schema, edge.from);
        const gk_key_space *to = gk_schema_key_space_of(schema, edge.to);
        size_t type = (size_t)(edge.type - schema->edge_types);
        if (!is_mixed(labels, from) && !is_mixed(labels, to)) continue;
        gk_u64_map_add(&own->seen, key_of(number_of(labels, from), type, number_of(labels, to)), 1);
        if (!labels_of_vertex(labels, edge.from, &own->ends[0]) ||
            !labels_of_vertex(labels, edge.to, &own->ends[1]) ||
            !add_edges(own, type, 1, schema->edges > SAMPLE_SIZE))
            return false;
    }
    return true;
}

static bool add_connections(link_census *own) {
    const labelling *labels = &own->labels;
    const gk_schema *schema = labels->call->schema;
    for (size_t type = 0; type < schema->edge_type_count; type++) {
        for (size_t i = 0; i < schema->edge_types[type].connection_count; i++) {
            const gk_connection *at = &schema->edge_types[type].connections[i];
            uint64_t key = key_of(number_of(labels, at->from), type, number_of(labels, at->to));
            if (!at->count || gk_u64_map_get(&own->seen, key)) continue;
            labels_of_space(labels, at->from, true, &own->ends[0]);
            labels_of_space(labels, at->to, true, &own->ends[1]);
            if (!add_edges(own, type, at->count,
                           is_mixed(labels, at->from) || is_mixed(labels, at->to)))
                return false;
        }
    }
    return !(own->sampled.failed || own->seen.failed || own->ends[0].failed ||
             own->ends[1].failed) ||
           gk_eval_fail_memory(labels->call->eval);
}

static const gk_link *sort_links(link_census *own, size_t count) {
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
    link_census own = {0};
    own.counts.budget = own.sampled.budget = own.seen.budget = own.ends[0].budget =
        own.ends[1].budget = call->worker->budget;
    bool counted =
        start_labelling(&own.labels, call) && sample_edges(&own) && add_connections(&own);
    *count = gk_u64_map_size(&own.counts);
    *links = counted ? sort_links(&own, *count) : NULL;
    release_labelling(&own.labels);
    gk_u64_map_release(&own.counts);
    gk_u64_map_release(&own.sampled);
    gk_u64_map_release(&own.seen);
    gk_buf_release(&own.ends[0]);
    gk_buf_release(&own.ends[1]);
    return *links != NULL;
}
