/* Tests of labels. The schema's counts settle most of them without a look at the vertex. */
#include "query/graph.h"

/* How many vertices of a key space have a label. */
static uint64_t count_in(const gk_label *label, const gk_key_space *space) {
    const gk_label_use *low = label->uses;
    for (size_t size = label->use_count; size > 1; size -= size / 2)
        low += low[size / 2].key_space <= space ? size / 2 : 0;
    return label->use_count && low->key_space == space ? low->count : 0;
}

static gk_truth label_of_space(const gk_graph *graph, const gk_expr *label,
                               const gk_key_space *space) {
    if (!label->name) return space->label_count ? GK_TRUE : GK_UNKNOWN;
    uint64_t count =
        label->slot == GK_NO_NAME ? 0 : count_in(&graph->schema->labels[label->slot], space);
    return count == 0 ? GK_FALSE : count == space->count ? GK_TRUE : GK_UNKNOWN;
}

gk_truth gk_labels_of_space(const gk_graph *graph, const gk_expr *test, const gk_key_space *space) {
    if (test->kind == GK_EXPR_LABEL) return label_of_space(graph, test, space);
    gk_truth left = gk_labels_of_space(graph, test->arguments[0], space);
    if (test->kind == GK_EXPR_NOT) return left == GK_UNKNOWN ? left : !left;
    gk_truth right = gk_labels_of_space(graph, test->arguments[1], space);
    gk_truth decisive = test->kind == GK_EXPR_OR;
    return left == decisive || right == decisive ? decisive : left == right ? left : GK_UNKNOWN;
}

bool gk_labels_of_type(const gk_expr *test, const gk_edge_type *type) {
    if (test->kind == GK_EXPR_LABEL) return !test->name || strcmp(test->name, type->name) == 0;
    bool left = gk_labels_of_type(test->arguments[0], type);
    if (test->kind == GK_EXPR_NOT) return !left;
    return left == (test->kind == GK_EXPR_OR) ? left : gk_labels_of_type(test->arguments[1], type);
}

static bool label_of_vertex(gk_graph *graph, const gk_expr *label, gk_id vertex, bool *holds) {
    gk_truth known = label_of_space(graph, label, gk_schema_key_space_of(graph->schema, vertex));
    gk_column_reader *columns;
    *holds = known == GK_TRUE;
    if (known != GK_UNKNOWN) return true;
    if (gk_column_cache_seek(&graph->vertices, vertex, &columns, graph->eval->error)) return false;
    for (size_t i = 0; i < columns->column_count && !*holds; i++) {
        gk_column *column = &columns->columns[i];
        gk_value value;
        if (column->code != GK_LABEL || (label->name && column->name != label->slot)) continue;
        if (gk_columns_value(columns, column, vertex, NULL, &value, graph->eval->error))
            return false;
        *holds = value.type != GK_NULL;
    }
    return true;
}

bool gk_labels_of_vertex(gk_graph *graph, const gk_expr *test, gk_id vertex, bool *holds) {
    if (test->kind == GK_EXPR_LABEL) return label_of_vertex(graph, test, vertex, holds);
    if (!gk_labels_of_vertex(graph, test->arguments[0], vertex, holds)) return false;
    if (test->kind == GK_EXPR_NOT) return *holds = !*holds, true;
    return *holds == (test->kind == GK_EXPR_OR) ||
           gk_labels_of_vertex(graph, test->arguments[1], vertex, holds);
}
