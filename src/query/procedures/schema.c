/* The procedures that describe labels, edge types and properties. */
#include "query/procedures/index_list.h"
#include "query/procedures/links.h"
#include "query/procedures/property_summary.h"
#include "query/procedures/registry.h"
#include "query/procedures/virtual.h"

static void add_name(gk_buf *names, const char *name, uint64_t count) {
    if (count) gk_buf_add(names, &name, sizeof name);
}

static void add_properties(gk_buf *names, const gk_property_use *uses, size_t count) {
    for (size_t i = 0; i < count; i++)
        add_name(names, uses[i].name, uses[i].count);
}

static void gather_names(const gk_schema *schema, gk_dictionary_id what, gk_buf *names) {
    for (size_t i = 0; what == GK_LABELS && i < schema->label_count; i++)
        add_name(names, schema->labels[i].name, schema->labels[i].count);
    for (size_t i = 0; what != GK_LABELS && i < schema->edge_type_count; i++) {
        const gk_edge_type *type = &schema->edge_types[i];
        if (what == GK_EDGE_TYPES)
            add_name(names, type->name, type->count);
        else
            add_properties(names, type->properties, type->property_count);
    }
    for (size_t i = 0; what == GK_VERTEX_PROPERTIES && i < schema->key_space_count; i++) {
        const gk_key_space *space = &schema->key_spaces[i];
        add_properties(names, space->properties, space->property_count);
        for (size_t part = 0; !space->hidden_key && part < space->key_count; part++)
            add_name(names, space->key[part].name, space->count);
    }
}

/* Gives the sorted names of the labels, edge types or properties that are in use. */
static bool list_names(gk_invocation *call) {
    gk_buf found = {.budget = call->worker->budget};
    gather_names(call->schema, (gk_dictionary_id)gk_invocation_variant(call), &found);
    const char **names = GK_ITEMS(const char *, &found);
    size_t count = GK_LENGTH(const char *, &found);
    bool listed = !found.failed || gk_eval_fail_memory(call->eval);
    gk_sort_texts(names, count);
    for (size_t i = 0; listed && i < count; i++)
        if (i == 0 || strcmp(names[i], names[i - 1]) != 0)
            listed = GK_YIELD(call, gk_string(names[i]));
    gk_buf_release(&found);
    return listed;
}

/* Gives one row with a virtual vertex for each label, and a virtual edge for each link. */
static bool draw_schema(gk_invocation *call) {
    const gk_schema *schema = call->schema;
    gk_virtual_style style = (gk_virtual_style)gk_invocation_variant(call);
    const gk_link *links;
    size_t link_count;
    gk_value list;
    if (!gk_list_links(call, &links, &link_count)) return false;
    gk_value *items = gk_eval_list(call->eval, schema->label_count + link_count, &list);
    size_t count = 0;
    if (!items) return false;
    for (size_t i = 0; i < schema->label_count; i++)
        if (schema->labels[i].count)
            items[count++] = (gk_value){
                GK_VERTEX, .as.vertex = gk_virtual_vertex(schema, style, &schema->labels[i])};
    size_t vertices = count;
    for (size_t i = 0; i < link_count; i++)
        if (links[i].to)
            items[count++] = (gk_value){
                GK_EDGE, .as.edge = {gk_virtual_edge(schema, style, i),
                                     gk_virtual_vertex(schema, style, links[i].from),
                                     gk_virtual_vertex(schema, style, links[i].to), links[i].type}};
    return GK_YIELD(call, gk_list_of(items, vertices),
                    gk_list_of(items + vertices, count - vertices));
}

/* The names of the stored types in Neo4j's procedures, and in APOC's. JSON is a string in the
 * latter, since LangChain fails on a name that no property can have in Neo4j. */
static const struct {
    const char *neo4j;
    const char *apoc;
} type_names[] = {[GK_NULL] = {"Any", "ANY"},
                  [GK_STRING] = {"String", "STRING"},
                  [GK_INT] = {"Long", "INTEGER"},
                  [GK_FLOAT] = {"Double", "FLOAT"},
                  [GK_BOOL] = {"Boolean", "BOOLEAN"},
                  [GK_DATE] = {"Date", "DATE"},
                  [GK_DATETIME] = {"DateTime", "DATE_TIME"},
                  [GK_TIME] = {"Time", "TIME"},
                  [GK_LOCAL_TIME] = {"LocalTime", "LOCAL_TIME"},
                  [GK_LOCAL_DATETIME] = {"LocalDateTime", "LOCAL_DATE_TIME"},
                  [GK_DURATION] = {"Duration", "DURATION"},
                  [GK_POINT] = {"Point", "POINT"},
                  [GK_JSON] = {"Any", "STRING"}};

static gk_value types_of(gk_eval *eval, const gk_property_summary *summary) {
    gk_value list;
    gk_value *items = summary->name ? gk_eval_list(eval, summary->type_count, &list) : NULL;
    for (size_t i = 0; items && i < summary->type_count; i++) {
        gk_type_code type = summary->types[i];
        gk_buf_format(&eval->text, "%s%s", type_names[type & ~GK_LIST].neo4j,
                      type & GK_LIST ? "Array" : "");
        items[i] = gk_taken_text(eval);
    }
    return items ? list : gk_null();
}

static bool yield_of_node_type(gk_invocation *call, const gk_property_summary *summary) {
    return GK_YIELD(call, gk_string(summary->owner), summary->labels,
                    summary->name ? gk_string(summary->name) : gk_null(),
                    types_of(call->eval, summary), summary->mandatory);
}

static bool yield_of_edge_type(gk_invocation *call, const gk_property_summary *summary) {
    gk_buf_add_byte(&call->eval->text, ':');
    gk_add_quoted_name(&call->eval->text, summary->owner);
    gk_value type = gk_taken_text(call->eval);
    return GK_YIELD(call, type, summary->name ? gk_string(summary->name) : gk_null(),
                    types_of(call->eval, summary), summary->mandatory);
}

static bool list_properties(gk_invocation *call) {
    gk_owner_kind kind = (gk_owner_kind)gk_invocation_variant(call);
    return gk_visit_properties(call, kind,
                               kind == GK_BY_NODE_TYPE ? yield_of_node_type : yield_of_edge_type);
}

/* What varies between the rows of apoc.meta.data. */
typedef struct {
    const char *owner;
    const char *property;
    gk_value count;
    bool is_unique;
    bool is_indexed;
    const char *type;
    gk_value others;
    bool of_edges;
} meta_row;

static bool yield_meta(gk_invocation *call, meta_row row) {
    return GK_YIELD(call, gk_string(row.owner), gk_string(row.property), row.count,
                    gk_bool(row.is_unique), gk_bool(row.is_indexed), gk_bool(false),
                    gk_string(row.type), gk_bool(strcmp(row.type, "LIST") == 0), gk_null(),
                    gk_null(), gk_null(), row.others, gk_list_of(NULL, 0),
                    gk_string(row.of_edges ? "relationship" : "node"));
}

static meta_row meta_of(const gk_property_summary *summary, bool of_edges) {
    gk_type_code type = *summary->types;
    return (meta_row){summary->owner,
                      summary->name,
                      summary->count,
                      .type = type & GK_LIST ? "LIST" : type_names[type].apoc,
                      .others = gk_list_of(NULL, 0),
                      .of_edges = of_edges};
}

static bool yield_meta_of_edge_type(gk_invocation *call, const gk_property_summary *summary) {
    return !summary->name || yield_meta(call, meta_of(summary, true));
}

static bool yield_meta_of_label(gk_invocation *call, const gk_property_summary *summary) {
    if (!summary->name) return true;
    meta_row row = meta_of(summary, false);
    gk_buf indexes = {.budget = call->worker->budget};
    gk_list_indexes(call->schema, gk_schema_label(call->schema, summary->owner), &indexes);
    for (size_t i = 0; i < GK_LENGTH(gk_label_index, &indexes); i++) {
        const gk_label_index *index = &GK_ITEMS(gk_label_index, &indexes)[i];
        for (size_t part = 0; part < index->property_count; part++) {
            if (strcmp(index->properties[part], summary->name) != 0) continue;
            row.is_indexed |= index->is_indexed;
            row.is_unique |= index->is_unique && index->property_count == 1;
        }
    }
    bool listed = !indexes.failed || gk_eval_fail_memory(call->eval);
    gk_buf_release(&indexes);
    return listed && yield_meta(call, row);
}

/* Gives the two rows for the links of one label and type, of which the last has no `to`. */
static bool yield_meta_of_links(gk_invocation *call, const gk_link *first, const gk_link *last) {
    meta_row row = {last->from->name, last->type->name, last->count, .type = "RELATIONSHIP"};
    gk_value *others = gk_eval_list(call->eval, (size_t)(last - first), &row.others);
    for (const gk_link *at = first; others && at < last; at++)
        others[at - first] = gk_string(at->to->name);
    if (!others || !yield_meta(call, row)) return false;
    row.owner = last->type->name;
    row.property = last->from->name;
    row.of_edges = true;
    return yield_meta(call, row);
}

static bool meta_data(gk_invocation *call) {
    const gk_link *links;
    size_t count;
    if (!gk_visit_properties(call, GK_BY_LABEL, yield_meta_of_label) ||
        !gk_visit_properties(call, GK_BY_EDGE_TYPE, yield_meta_of_edge_type) ||
        !gk_list_links(call, &links, &count))
        return false;
    for (size_t first = 0, at = 0; at < count; at++) {
        if (links[at].to) continue;
        if (!yield_meta_of_links(call, &links[first], &links[at])) return false;
        first = at + 1;
    }
    return true;
}

static const gk_procedure_column of_labels[] = {{"label", "STRING", false}};
static const gk_procedure_column of_types[] = {{"relationshipType", "STRING", false}};
static const gk_procedure_column of_keys[] = {{"propertyKey", "STRING", false}};
static const gk_procedure_column of_drawing[] = {{"nodes", "LIST<NODE>", false},
                                                 {"relationships", "LIST<RELATIONSHIP>", false}};
static const gk_procedure_column of_node_types[] = {{"nodeType", "STRING", false},
                                                    {"nodeLabels", "LIST<STRING>", false},
                                                    {"propertyName", "STRING", false},
                                                    {"propertyTypes", "LIST<STRING>", false},
                                                    {"mandatory", "BOOLEAN", false}};
static const gk_procedure_column of_edge_types[] = {{"relType", "STRING", false},
                                                    {"propertyName", "STRING", false},
                                                    {"propertyTypes", "LIST<STRING>", false},
                                                    {"mandatory", "BOOLEAN", false}};
static const gk_procedure_column of_meta_data[] = {{"label", "STRING", false},
                                                   {"property", "STRING", false},
                                                   {"count", "INTEGER", false},
                                                   {"unique", "BOOLEAN", false},
                                                   {"index", "BOOLEAN", false},
                                                   {"existence", "BOOLEAN", false},
                                                   {"type", "STRING", false},
                                                   {"array", "BOOLEAN", false},
                                                   {"sample", "LIST<ANY>", false},
                                                   {"left", "INTEGER", false},
                                                   {"right", "INTEGER", false},
                                                   {"other", "LIST<STRING>", false},
                                                   {"otherLabels", "LIST<STRING>", false},
                                                   {"elementType", "STRING", false}};

static const gk_procedure all[] = {
    {{"db.labels", NULL, 0, 0, "", 0, {GK_LABELS}},
     list_names,
     GK_COLUMNS(of_labels),
     "Lists the labels that are in use."},
    {{"db.relationshipTypes", NULL, 0, 0, "", 0, {GK_EDGE_TYPES}},
     list_names,
     GK_COLUMNS(of_types),
     "Lists the edge types that are in use."},
    {{"db.propertyKeys", NULL, 0, 0, "", 0, {GK_VERTEX_PROPERTIES}},
     list_names,
     GK_COLUMNS(of_keys),
     "Lists the names of the properties that are in use."},
    {{"db.schema.visualization", NULL, 0, 0, "", 0, {GK_LIKE_NEO4J}},
     draw_schema,
     GK_COLUMNS(of_drawing),
     "Draws the labels and edge types as a graph, with their indexes.",
     .gives_virtual = true},
    {{"db.schema.nodeTypeProperties", NULL, 0, 0, "", 0, {GK_BY_NODE_TYPE}},
     list_properties,
     GK_COLUMNS(of_node_types),
     "Lists the properties of each set of labels, with their types."},
    {{"db.schema.relTypeProperties", NULL, 0, 0, "", 0, {GK_BY_EDGE_TYPE}},
     list_properties,
     GK_COLUMNS(of_edge_types),
     "Lists the properties of each edge type, with their types."},
    {{"apoc.meta.data", NULL, 0, 1, "m", 0, {0}},
     meta_data,
     GK_COLUMNS(of_meta_data),
     "Lists the properties and the links of each label and edge type.",
     {"config = {}"}},
    {{"apoc.meta.graph", NULL, 0, 1, "m", 0, {GK_LIKE_APOC}},
     draw_schema,
     GK_COLUMNS(of_drawing),
     "Draws the labels and edge types as a graph, with their counts.",
     {"config = {}"},
     .gives_virtual = true},
    {.run = NULL}};

const gk_procedure *gk_schema_procedures(void) {
    return all;
}
