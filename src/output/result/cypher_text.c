#include "output/result/cypher_text.h"

#include "value/json_writer.h"
#include "value/print.h"
#include "value/scan.h"

/* Adds a name bare if it is an identifier, and otherwise in quotes. */
static void add_name(gk_buf *out, gk_bytes name) {
    bool plain = name.size > 0;
    for (size_t i = 0; i < name.size; i++)
        plain &=
            gk_is_letter(name.data[i]) || name.data[i] == '_' || (i && gk_is_digit(name.data[i]));
    (plain ? gk_buf_add_bytes : gk_print_json_string)(out, name);
}

static bool add_element(gk_graph *graph, gk_buf *out, const gk_value *element) {
    bool edge = element->type == GK_EDGE;
    gk_value type = gk_string(edge ? element->as.edge.type->name : "");
    gk_value labels = {GK_LIST, .as.list = {&type, 1, GK_STRING}};
    gk_value properties;
    gk_value key;
    bool keyed = !edge && gk_graph_space_of(graph, element->as.vertex)->hidden_key;
    if ((!edge && !gk_graph_labels(graph, element->as.vertex, &labels)) ||
        (keyed && !gk_graph_key(graph, element->as.vertex, &key)) ||
        !gk_graph_properties(graph, element, &properties))
        return false;
    gk_buf_add_byte(out, edge ? '[' : '(');
    for (size_t i = 0; i < labels.as.list.count; i++) {
        gk_buf_add_byte(out, ':');
        add_name(out, gk_value_text(&labels.as.list.items[i]));
    }
    if (keyed) {
        gk_buf_add_text(out, labels.as.list.count ? " key " : "key ");
        gk_print_cypher_text(graph, out, &key);
    }
    if (properties.as.list.count && (keyed || labels.as.list.count)) gk_buf_add_byte(out, ' ');
    if (properties.as.list.count) gk_print_cypher_text(graph, out, &properties);
    gk_buf_add_byte(out, edge ? ']' : ')');
    return true;
}

/* Returns what stands before the item `i` of a list, a map or a path. */
static const char *separator_before(const gk_value *whole, size_t i) {
    if (i == 0) return whole->type == GK_PATH ? "" : whole->type == GK_MAP ? "{" : "[";
    if (whole->type != GK_PATH) return whole->type == GK_MAP && i % 2 ? ": " : ", ";
    const gk_value *edge = &whole->as.list.items[i - 1 + i % 2];
    bool forward = edge->as.edge.from == edge[-1].as.vertex;
    return i % 2 ? (forward ? "-" : "<-") : (forward ? "->" : "-");
}

bool gk_print_cypher_text(gk_graph *graph, gk_buf *out, const gk_value *value) {
    if (gk_type_is_element(value->type)) {
        gk_arena mark = graph->eval->arena;
        bool added = add_element(graph, out, value);
        gk_arena_rewind(&graph->eval->arena, &mark);
        return added;
    }
    if (!gk_type_has_items(value->type) || value->as.list.count == 0) {
        (gk_type_has_items(value->type) || value->type == GK_STRING || value->type == GK_JSON
             ? gk_print_json
             : gk_print_scalar)(out, value);
        return true;
    }
    for (size_t i = 0; i < gk_item_count(value) && !out->failed; i++) {
        gk_buf_add_text(out, separator_before(value, i));
        if (value->type == GK_MAP && i % 2 == 0)
            add_name(out, gk_value_text(&value->as.list.items[i]));
        else if (!gk_print_cypher_text(graph, out, &value->as.list.items[i]))
            return false;
    }
    gk_buf_add_text(out, value->type == GK_PATH ? "" : value->type == GK_MAP ? "}" : "]");
    return true;
}
