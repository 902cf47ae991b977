#include "output/json/element.h"

#include "query/graph.h"
#include "value/print.h"

/* Adds an id as a string, since not every reader of JSON keeps all 64 bits of a number. */
GK_INLINE void add_id(gk_json_writer *json, const char *key, const char *prefix, gk_id id) {
    uint8_t *at = gk_json_begin_member(json, key, strlen(prefix) + GK_UNSIGNED_DIGITS + 2);
    if (!at) return;
    *at = '"';
    at = gk_store_unsigned(mempcpy(at + 1, prefix, strlen(prefix)), id);
    *at = '"';
    gk_buf_end_at(json->out, at + 1);
}

/* Adds a string that needs no escapes. `quoted` includes its quotes. */
GK_INLINE void add_literal(gk_json_writer *json, const char *key, const char *quoted) {
    size_t size = strlen(quoted);
    uint8_t *at = gk_json_begin_member(json, key, size);
    if (at) gk_buf_end_at(json->out, mempcpy(at, quoted, size));
}

void gk_json_add_vertex_head(gk_json_writer *json, gk_json_shape shape, gk_id vertex) {
    if (shape == GK_SHAPE_APOC) add_literal(json, "type", "\"node\"");
    if (shape == GK_SHAPE_QUERY_API)
        add_id(json, "elementId", "", vertex);
    else
        add_id(json, "id", "", vertex);
}

void gk_json_add_vertex_key(gk_json_writer *json, const gk_key_space *space, const gk_value *key) {
    gk_json_add_text(json, "key_space", space->name);
    gk_json_write_key(json, "key");
    if (space->key_count == 1) gk_json_begin_array(json);
    gk_json_write_value(json, key);
    if (space->key_count == 1) gk_json_end_array(json);
}

void gk_json_add_vertex_identity(gk_json_writer *json, const gk_vertex *vertex) {
    gk_value key = gk_key_value(vertex->key_space, vertex->key);
    gk_json_add_vertex_head(json, GK_SHAPE_NATIVE, vertex->id);
    gk_json_add_vertex_key(json, vertex->key_space, &key);
}

void gk_json_add_vertex(gk_json_writer *json, const gk_vertex *vertex) {
    gk_json_add_vertex_identity(json, vertex);
    gk_json_add_texts(json, "labels", vertex->labels, vertex->label_count);
    gk_json_add_properties(json, vertex->properties, vertex->property_count);
}

GK_INLINE void add_apoc_end(gk_json_writer *json, const char *key, gk_id vertex) {
    gk_json_add_object(json, key);
    add_id(json, "id", "", vertex);
    gk_json_end_object(json);
}

void gk_json_add_edge_head(gk_json_writer *json, gk_json_shape shape, const gk_edge *edge) {
    switch (shape) {
    case GK_SHAPE_NATIVE:
        add_id(json, "id", "", edge->id);
        gk_json_add_text(json, "type", edge->type->name);
        break;
    case GK_SHAPE_APOC:
        add_literal(json, "type", "\"relationship\"");
        add_id(json, "id", "", edge->id);
        gk_json_add_text(json, "label", edge->type->name);
        add_apoc_end(json, "start", edge->from);
        add_apoc_end(json, "end", edge->to);
        break;
    case GK_SHAPE_QUERY_API:
        add_id(json, "elementId", GK_EDGE_MARK, edge->id);
        add_id(json, "startNodeElementId", "", edge->from);
        add_id(json, "endNodeElementId", "", edge->to);
        gk_json_add_text(json, "type", edge->type->name);
        break;
    }
}

void gk_json_add_properties(gk_json_writer *json, const gk_property *properties, size_t count) {
    gk_json_add_object(json, "properties");
    for (size_t i = 0; i < count; i++) {
        gk_json_write_name(json, gk_bytes_of(properties[i].name));
        gk_json_write_value(json, &properties[i].value);
    }
    gk_json_end_object(json);
}
