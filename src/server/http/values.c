/* Values as Neo4j's Query API has them in plain JSON. */
#include <inttypes.h>

#include "output/json/query_value.h"
#include "server/http/request.h"
#include "value/print.h"

static bool add_element(gk_graph *graph, gk_buf *out, const gk_value *element) {
    const gk_edge *edge = &element->as.edge;
    gk_value part;
    gk_buf_add_text(out, "{\"elementId\":\"");
    gk_add_element_id(out, element->type, gk_element_id(element));
    if (element->type == GK_EDGE) {
        gk_buf_format(out,
                      "\",\"startNodeElementId\":\"%" PRIu64 "\",\"endNodeElementId\":\"%" PRIu64
                      "\",\"type\":",
                      edge->from, edge->to);
        part = gk_string(edge->type->name);
    } else {
        gk_buf_add_text(out, "\",\"labels\":");
        if (!gk_graph_labels(graph, element->as.vertex, &part)) return false;
    }
    gk_print_json(out, &part);
    if (element->type == GK_VERTEX && !gk_result_add_key(graph, out, element->as.vertex))
        return false;
    gk_buf_add_text(out, ",\"properties\":");
    if (!gk_graph_properties(graph, element, &part) || !gk_http_add_value(graph, out, &part))
        return false;
    gk_buf_add_byte(out, '}');
    return true;
}

static void add_point(gk_buf *out, gk_point point) {
    const double axes[] = {point.x, point.y, point.z};
    bool solid = gk_srid_is_3d(point.srid);
    gk_buf_format(out, "\"SRID=%d;POINT %s", (int)point.srid, solid ? "Z " : "");
    for (size_t i = 0; i < (solid ? 3 : 2); i++) {
        gk_buf_add_byte(out, i ? ' ' : '(');
        gk_print_scalar(out, &(gk_value){GK_FLOAT, .as.real = axes[i]});
    }
    gk_buf_add_text(out, ")\"");
}

bool gk_http_add_value(gk_graph *graph, gk_buf *out, const gk_value *value) {
    if (!gk_eval_tick(graph->eval)) return false;
    if (gk_type_is_element(value->type)) return add_element(graph, out, value);
    if (gk_type_has_items(value->type))
        return gk_result_add_items(graph, out, value, 0, 1, gk_http_add_value);
    if (value->type == GK_POINT)
        add_point(out, value->as.point);
    else
        gk_print_json(out, value);
    return true;
}
