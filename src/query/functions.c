#include "query/functions.h"

#include "query/graph.h"

static bool id(const gk_call *call) {
    if (!gk_call_variant(call))
        return gk_set_int(call->result, (int64_t)gk_element_id(call->arguments));
    gk_add_element_id(&call->eval->text, call->arguments->type, gk_element_id(call->arguments));
    return gk_eval_take_text(call->eval, call->result);
}

static bool labels(const gk_call *call) {
    return gk_graph_labels(call->eval->graph, call->arguments->as.vertex, call->result);
}

static bool key(const gk_call *call) {
    return gk_graph_key(call->eval->graph, call->arguments->as.vertex, call->result);
}

static bool type(const gk_call *call) {
    gk_buf_add_text(&call->eval->text, call->arguments->as.edge.type->name);
    return gk_eval_take_text(call->eval, call->result);
}

static bool end_vertex(const gk_call *call) {
    const gk_edge *edge = &call->arguments->as.edge;
    *call->result =
        (gk_value){GK_VERTEX, .as.vertex = gk_call_variant(call) ? edge->to : edge->from};
    return true;
}

static bool properties(const gk_call *call) {
    if (call->arguments->type == GK_MAP) return *call->result = *call->arguments, true;
    return gk_graph_properties(call->eval->graph, call->arguments, call->result);
}

static bool any_property(const gk_call *call) {
    if (!properties(call)) return false;
    *call->result = gk_map_get(call->result, gk_call_text(call, 1));
    return true;
}

/* Gives every second item from `first` on: the keys of a map, or the vertices or edges of a
 * path. */
static bool every_other(const gk_call *call, gk_value whole, size_t first) {
    size_t count = (gk_item_count(&whole) + 1 - first) / 2;
    gk_value *items = gk_eval_list(call->eval, count, call->result);
    for (size_t i = 0; items && i < count; i++)
        items[i] = whole.as.list.items[first + 2 * i];
    return items != NULL;
}

static bool keys(const gk_call *call) {
    return properties(call) && every_other(call, *call->result, 0);
}

static bool path_elements(const gk_call *call) {
    return every_other(call, *call->arguments, (size_t)gk_call_variant(call));
}

static bool length(const gk_call *call) {
    return gk_set_int(call->result, (int64_t)call->arguments->as.list.count / 2);
}

const gk_function *gk_graph_functions(void) {
    static const gk_function all[] = {
        {"id", id, 1, 1, "g", 0, {false}},
        {"elementId", id, 1, 1, "g", 0, {true}},
        {"labels", labels, 1, 1, "v", 0, {0}},
        {"key", key, 1, 1, "v", 0, {0}},
        {"type", type, 1, 1, "e", 0, {0}},
        {"startNode", end_vertex, 1, 1, "e", 0, {false}},
        {"endNode", end_vertex, 1, 1, "e", 0, {true}},
        {"properties", properties, 1, 1, "k", 0, {0}},
        {"apoc.any.property", any_property, 2, 2, "ks", 0, {0}},
        {"keys", keys, 1, 1, "k", 0, {0}},
        {"nodes", path_elements, 1, 1, "p", 0, {0}},
        {"relationships", path_elements, 1, 1, "p", 0, {1}},
        {"length", length, 1, 1, "p", 0, {0}},
        {"path_length", length, 1, 1, "p", 0, {0}},
        {0},
    };
    return all;
}

static gk_value *extend_path(gk_value *last, const gk_value *edges) {
    if (edges->type == GK_EDGE) {
        last[1] = *edges;
        last[2] =
            (gk_value){GK_VERTEX, .as.vertex = gk_edge_other(&edges->as.edge, last->as.vertex)};
        return last + 2;
    }
    for (size_t i = 0; i < edges->as.list.count; i++)
        last = extend_path(last, &edges->as.list.items[i]);
    return last;
}

static bool path(const gk_call *call) {
    const gk_value *parts = call->arguments->as.list.items;
    size_t edges = 0;
    for (size_t i = 1; i < call->arguments->as.list.count; i++)
        edges += parts[i].type == GK_LIST ? parts[i].as.list.count : 1;
    gk_value *last = gk_eval_list(call->eval, 2 * edges + 1, call->result);
    if (!last) return false;
    *last = *parts;
    for (size_t i = 1; i < call->arguments->as.list.count; i++)
        last = extend_path(last, &parts[i]);
    call->result->type = GK_PATH;
    return true;
}

const gk_function *gk_path_function(void) {
    static const gk_function function = {"a path", path, 1, 1, "l", 0, {0}};
    return &function;
}

static bool project(const gk_call *call) {
    const gk_value *chosen = &call->arguments[1];
    if (!gk_call_variant(call)) return *call->result = *chosen, true;
    if (!properties(call)) return false;
    gk_value own = *call->result;
    gk_value *items =
        gk_eval_list(call->eval, gk_item_count(&own) + gk_item_count(chosen), call->result);
    if (!items) return false;
    size_t count = 0;
    for (size_t i = 0; i < gk_item_count(&own); i += 2) {
        if (!gk_eval_tick(call->eval)) return false;
        if (!gk_map_find(chosen, gk_value_text(&own.as.list.items[i])))
            memcpy(&items[2 * count++], &own.as.list.items[i], 2 * sizeof *items);
    }
    memcpy(&items[2 * count], chosen->as.list.items, gk_item_count(chosen) * sizeof *items);
    gk_value_set_items(call->result, GK_MAP, items, count + chosen->as.list.count);
    return gk_eval_check_size(call->eval, call->result);
}

const gk_function *gk_projection_function(bool all) {
    static const gk_function both[] = {{"a map projection", project, 2, 2, "km", 0, {false}},
                                       {"a map projection", project, 2, 2, "km", 0, {true}}};
    return &both[all];
}
