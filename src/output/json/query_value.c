#include "output/json/query_value.h"

#include "value/print.h"

static bool add_vertex_head(gk_json_writer *json, gk_json_shape shape, gk_graph *graph,
                            gk_id vertex) {
    const gk_key_space *space = gk_graph_space_of(graph, vertex);
    gk_value part;
    if (!gk_graph_labels(graph, vertex, &part)) return false;
    gk_json_add_vertex_head(json, shape, vertex);
    gk_json_add_value(json, "labels", &part);
    if (!space->hidden_key) return true;
    if (!gk_graph_key(graph, vertex, &part)) return false;
    gk_json_add_vertex_key(json, space, &part);
    return true;
}

static bool write_element(gk_json_writer *json, gk_json_shape shape, gk_graph *graph,
                          const gk_value *element) {
    gk_value properties;
    gk_json_begin_object(json);
    if (element->type == GK_EDGE)
        gk_json_add_edge_head(json, shape, &element->as.edge);
    else if (!add_vertex_head(json, shape, graph, element->as.vertex))
        return false;
    if (!gk_graph_properties(graph, element, &properties)) return false;
    gk_json_write_key(json, "properties");
    if (shape == GK_SHAPE_APOC)
        gk_json_write_value(json, &properties);
    else if (!gk_json_write_query_value(json, shape, graph, &properties))
        return false;
    gk_json_end_object(json);
    return true;
}

/* Writes a map, or every `step`th item of a list or a path from `first` on. What is read for one
 * item is freed before the next, so that a long list of vertices needs no more memory than one. */
static bool write_items(gk_json_writer *json, gk_json_shape shape, gk_graph *graph,
                        const gk_value *value, size_t first, size_t step) {
    bool map = value->type == GK_MAP;
    const gk_value *items = value->as.list.items;
    (map ? gk_json_begin_object : gk_json_begin_array)(json);
    for (size_t i = first; i < gk_item_count(value) && !json->out->failed; i += step) {
        gk_arena mark = graph->eval->arena;
        if (map) gk_json_write_name(json, gk_value_text(&items[i++]));
        if (!gk_json_write_query_value(json, shape, graph, &items[i])) return false;
        gk_arena_rewind(&graph->eval->arena, &mark);
    }
    (map ? gk_json_end_object : gk_json_end_array)(json);
    return true;
}

static bool write_apoc_path(gk_json_writer *json, gk_graph *graph, const gk_value *path) {
    gk_json_begin_object(json);
    gk_json_add_text(json, "type", "path");
    gk_json_write_key(json, "nodes");
    if (!write_items(json, GK_SHAPE_APOC, graph, path, 0, 2)) return false;
    gk_json_write_key(json, "relationships");
    if (!write_items(json, GK_SHAPE_APOC, graph, path, 1, 2)) return false;
    gk_json_end_object(json);
    return true;
}

/* Writes a point as extended well-known text, such as "SRID=7203;POINT (1.0 2.0)". */
static void write_wkt_point(gk_json_writer *json, gk_point point) {
    const double axes[] = {point.x, point.y, point.z};
    bool is_3d = gk_srid_is_3d(point.srid);
    gk_buf *out = gk_json_begin_raw(json);
    gk_buf_format(out, "\"SRID=%d;POINT %s", (int)point.srid, is_3d ? "Z " : "");
    for (size_t i = 0; i < (is_3d ? 3 : 2); i++) {
        gk_buf_add_byte(out, i ? ' ' : '(');
        gk_print_as_cypher(out, &(gk_value){GK_FLOAT, .as.real = axes[i]});
    }
    gk_buf_add_text(out, ")\"");
}

bool gk_json_write_query_value(gk_json_writer *json, gk_json_shape shape, gk_graph *graph,
                               const gk_value *value) {
    bool served = shape == GK_SHAPE_QUERY_API;
    /* A server's limit on time also covers writing the answer. */
    if (served && !gk_eval_tick(graph->eval)) return false;
    if (gk_type_is_element(value->type)) return write_element(json, shape, graph, value);
    if (value->type == GK_PATH && !served) return write_apoc_path(json, graph, value);
    if (gk_type_has_items(value->type)) return write_items(json, shape, graph, value, 0, 1);
    if (value->type == GK_POINT && served)
        write_wkt_point(json, value->as.point);
    else
        gk_json_write_value(json, value);
    return true;
}
