/* SHOW INDEXES and SHOW CONSTRAINTS, and APOC's procedures for the same. */
#include "expr/eval/order_key.h"
#include "query/procedures/index_list.h"
#include "query/procedures/registry.h"
#include "store/scan/reader.h"

/* The number of places at which an index is read to estimate its selectivity. */
enum { PROBES = 1024 };

static gk_value name_of(gk_eval *eval, const char *prefix, const gk_label_index *index) {
    gk_buf_add_text(&eval->text, prefix);
    gk_add_index_name(&eval->text, index);
    return gk_taken_text(eval);
}

static gk_value properties_of(gk_eval *eval, const gk_label_index *index) {
    return gk_text_list(eval, index->properties, index->property_count);
}

/* Returns the statement that makes the index or the constraint in Neo4j. */
static gk_value statement_of(gk_eval *eval, const gk_label_index *index) {
    gk_buf *out = &eval->text;
    gk_buf_format(out, "CREATE %s FOR (n:", index->is_unique ? "CONSTRAINT" : "RANGE INDEX");
    gk_add_quoted_name(out, index->label);
    gk_buf_add_text(out, index->is_unique ? ") REQUIRE (" : ") ON (");
    for (size_t i = 0; i < index->property_count; i++) {
        gk_buf_add_text(out, i ? ", n." : "n.");
        gk_add_quoted_name(out, index->properties[i]);
    }
    gk_buf_add_text(out, index->is_unique ? ") IS UNIQUE" : ")");
    return gk_taken_text(eval);
}

static bool show_index(gk_invocation *call, const gk_label_index *index, gk_value id) {
    gk_eval *eval = call->eval;
    gk_value name = name_of(eval, "", index);
    return !index->is_indexed ||
           GK_YIELD(call, id, name, gk_string("ONLINE"), gk_float(100), gk_string("RANGE"),
                    gk_string("NODE"), gk_text_list(eval, &index->label, 1),
                    properties_of(eval, index), gk_null(), index->is_unique ? name : gk_null(),
                    gk_null(), gk_null(), gk_null(), gk_map_of(NULL, 0), gk_string(""),
                    statement_of(eval, index));
}

static bool show_constraint(gk_invocation *call, const gk_label_index *index, gk_value id) {
    gk_eval *eval = call->eval;
    gk_value name = name_of(eval, "", index);
    return !index->is_unique ||
           GK_YIELD(call, id, name, gk_string("UNIQUENESS"), gk_string("NODE"),
                    gk_text_list(eval, &index->label, 1), properties_of(eval, index),
                    index->is_indexed ? name : gk_null(), gk_null(), gk_map_of(NULL, 0),
                    statement_of(eval, index));
}

/* Moves to an entry of an index, and returns whether its values differ from those in `last`, which
 * it replaces. The caller checks for a failure. */
static bool differs(gk_eval *eval, gk_key_cursor *entries, uint64_t position, gk_buf *last) {
    if (eval->error->status || !gk_eval_tick(eval) ||
        gk_keys_move_to(entries, position, eval->error))
        return false;
    gk_bytes values = {entries->key.data,
                       entries->key.size - gk_min(entries->key.size, sizeof(gk_id))};
    if (gk_bytes_equal(values, gk_buf_bytes(last))) return false;
    last->size = 0;
    gk_buf_add_bytes(last, values);
    return !last->failed || gk_eval_fail_memory(eval);
}

/* Returns the share of an index's entries that have a new value, which is exact if all are probed.
 * Common values show as differences between probes, and rare ones between neighbours. */
static double selectivity_of(gk_invocation *call, const gk_index *index) {
    const gk_store *store = call->worker->graph.reader->store;
    gk_key_cursor entries = {.table = &store->tables[GK_TABLE_INDEX]};
    gk_buf last = {.budget = call->worker->budget};
    uint64_t first = store->catalog.layouts[index - call->schema->indexes].first;
    uint64_t probes = gk_min(index->count, PROBES);
    double seen = 0;
    double changes = 0;
    for (uint64_t i = 0; i < probes; i++) {
        uint64_t position = first + i * index->count / probes;
        bool is_new = i && differs(call->eval, &entries, position - 1, &last);
        bool changed = differs(call->eval, &entries, position, &last);
        seen += is_new + changed;
        changes += changed && i;
    }
    gk_keys_release(&entries);
    gk_buf_release(&last);
    double share = seen / (double)gk_max(index->count, 1);
    return probes < index->count && changes / PROBES > share ? changes / PROBES : share;
}

static bool describe_for_apoc(gk_invocation *call, const gk_label_index *index, gk_value id) {
    gk_eval *eval = call->eval;
    gk_value name = name_of(eval, ":", index);
    gk_value statement = statement_of(eval, index);
    gk_value label = gk_string(index->label);
    gk_value failure = gk_string("NO FAILURE");
    (void)id;
    if (index->is_unique &&
        !GK_YIELD(call, name, label, properties_of(eval, index), gk_string(""),
                  gk_string("UNIQUENESS"), failure, gk_float(0), gk_int(0), gk_float(0), statement))
        return false;
    if (!index->is_indexed) return true;
    double selectivity = index->index && !index->is_unique ? selectivity_of(call, index->index) : 1;
    return GK_YIELD(call, name, label, properties_of(eval, index), gk_string("ONLINE"),
                    gk_string("RANGE"), failure, gk_float(100), gk_int((int64_t)index->size),
                    gk_float(selectivity), statement);
}

typedef enum { AS_INDEXES, AS_CONSTRAINTS, AS_APOC } listing;

static bool list_indexes(gk_invocation *call) {
    static bool (*const describe[])(gk_invocation *, const gk_label_index *,
                                    gk_value) = {[AS_INDEXES] = show_index,
                                                 [AS_CONSTRAINTS] = show_constraint,
                                                 [AS_APOC] = describe_for_apoc};
    gk_buf list = {.budget = call->worker->budget};
    bool listed = true;
    for (size_t i = 0; i < call->schema->label_count && (listed = gk_eval_tick(call->eval)); i++)
        gk_list_indexes(call->schema, &call->schema->labels[i], &list);
    listed = listed && (!list.failed || gk_eval_fail_memory(call->eval));
    for (size_t i = 0; listed && i < GK_LENGTH(gk_label_index, &list); i++)
        listed = describe[gk_invocation_variant(call)](call, &GK_ITEMS(gk_label_index, &list)[i],
                                                       gk_int((int64_t)i + 1));
    gk_buf_release(&list);
    return listed && !call->eval->error->status;
}

typedef struct {
    gk_graph *graph;
    gk_expr label; /* a bound GK_EXPR_LABEL */
    gk_property_name field;
    gk_buf key;
    gk_string_set keys;
    gk_buf values;
} distinct_values;

static bool add_if_new(distinct_values *own, gk_id vertex) {
    gk_eval *eval = own->graph->eval;
    gk_arena mark = eval->arena;
    gk_value value = gk_null();
    bool holds;
    if (!gk_eval_tick(eval) || !gk_labels_of_vertex(own->graph, &own->label, vertex, &holds) ||
        (holds && !gk_graph_property(own->graph, &(gk_value){GK_VERTEX, .as.vertex = vertex},
                                     &own->field, &value)))
        return false;
    if (value.type == GK_NULL) return true;
    own->key.size = 0;
    gk_add_order_key(&own->key, &value);
    uint32_t number = gk_string_set_add(&own->keys, gk_buf_bytes(&own->key));
    if (number == GK_LENGTH(gk_value, &own->values))
        gk_buf_add(&own->values, &value, sizeof value);
    else
        gk_arena_rewind(&eval->arena, &mark);
    return (number != GK_NO_NAME && !own->key.failed && !own->values.failed) ||
           gk_eval_fail_memory(eval);
}

static bool list_distinct_values(gk_invocation *call) {
    if (!call->arguments[0].type || !call->arguments[1].type) return true;
    const char *name = gk_name_argument(call, 0);
    const char *property = name ? gk_name_argument(call, 1) : NULL;
    if (!property) return false;
    const gk_label *label = gk_schema_label(call->schema, name);
    gk_graph *graph = &call->worker->graph;
    distinct_values own = {
        graph, {GK_EXPR_LABEL, .name = name}, .field = gk_graph_name(graph, property)};
    own.label.slot = gk_catalog_find(graph->catalog, GK_LABELS, name);
    own.key.budget = own.values.budget = call->worker->budget;
    gk_string_set_init(&own.keys, call->worker->budget);
    bool listed = true;
    for (size_t i = 0; listed && label && i < label->use_count; i++) {
        const gk_key_space *space = label->uses[i].key_space;
        for (gk_id id = space->first; listed && id < space->first + space->count; id++)
            listed = add_if_new(&own, id);
    }
    listed = listed && GK_YIELD(call, gk_list_of(GK_ITEMS(gk_value, &own.values),
                                                 GK_LENGTH(gk_value, &own.values)));
    gk_buf_release(&own.key);
    gk_buf_release(&own.values);
    gk_string_set_release(&own.keys);
    return listed;
}

static const gk_procedure_column of_indexes[] = {{"id", "INTEGER", false},
                                                 {"name", "STRING", false},
                                                 {"state", "STRING", false},
                                                 {"populationPercent", "FLOAT", false},
                                                 {"type", "STRING", false},
                                                 {"entityType", "STRING", false},
                                                 {"labelsOrTypes", "LIST<STRING>", false},
                                                 {"properties", "LIST<STRING>", false},
                                                 {"indexProvider", "STRING", false},
                                                 {"owningConstraint", "STRING", false},
                                                 {"lastRead", "ZONED DATETIME", false},
                                                 {"readCount", "INTEGER", false},
                                                 {"trackedSince", "ZONED DATETIME", true},
                                                 {"options", "MAP", true},
                                                 {"failureMessage", "STRING", true},
                                                 {"createStatement", "STRING", true}};
static const gk_procedure_column of_constraints[] = {{"id", "INTEGER", false},
                                                     {"name", "STRING", false},
                                                     {"type", "STRING", false},
                                                     {"entityType", "STRING", false},
                                                     {"labelsOrTypes", "LIST<STRING>", false},
                                                     {"properties", "LIST<STRING>", false},
                                                     {"ownedIndex", "STRING", false},
                                                     {"propertyType", "STRING", false},
                                                     {"options", "MAP", true},
                                                     {"createStatement", "STRING", true}};
static const gk_procedure_column of_apoc[] = {{"name", "STRING", false},
                                              {"label", "ANY", false},
                                              {"properties", "LIST<STRING>", false},
                                              {"status", "STRING", false},
                                              {"type", "STRING", false},
                                              {"failure", "STRING", false},
                                              {"populationProgress", "FLOAT", false},
                                              {"size", "INTEGER", false},
                                              {"valuesSelectivity", "FLOAT", false},
                                              {"userDescription", "STRING", false}};
static const gk_procedure_column of_values[] = {{"value", "LIST<ANY>", false}};

const gk_procedure *gk_index_procedures(void) {
    static const gk_procedure all[] = {
        {{"SHOW INDEXES", NULL, 0, 0, "", 0, {AS_INDEXES}}, list_indexes, GK_COLUMNS(of_indexes)},
        {{"SHOW CONSTRAINTS", NULL, 0, 0, "", 0, {AS_CONSTRAINTS}},
         list_indexes,
         GK_COLUMNS(of_constraints)},
        {{"apoc.schema.nodes", NULL, 0, 1, "m", 0, {AS_APOC}},
         list_indexes,
         GK_COLUMNS(of_apoc),
         "Lists the indexes and the constraints.",
         {"config = {}"}},
        {{"apoc.schema.properties.distinct", NULL, 2, 2, "ss", 0, {0}},
         list_distinct_values,
         GK_COLUMNS(of_values),
         "Reads a label's vertices, and lists the values of a property.",
         {"label", "key"}},
        {.run = NULL}};
    return all;
}
