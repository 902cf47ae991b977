#include "output/json/element.h"

#include "value/print.h"

static void add_id(gk_buf *out, const char *before, gk_id id) {
    gk_buf_add_text(out, before);
    gk_buf_add_text(out, "\"id\":\"");
    gk_print_unsigned(out, id);
    gk_buf_add_byte(out, '"');
}

void gk_apoc_start_vertex(gk_buf *out, gk_id vertex) {
    add_id(out, "{\"type\":\"node\",", vertex);
    gk_buf_add_text(out, ",\"labels\":");
}

void gk_apoc_add_key(gk_buf *out, const gk_key_space *space, const gk_value *key) {
    gk_buf_add_text(out, ",\"key_space\":");
    gk_print_json_string(out, gk_bytes_of(space->name));
    gk_buf_add_text(out, space->key_count == 1 ? ",\"key\":[" : ",\"key\":");
    gk_print_json(out, key);
    if (space->key_count == 1) gk_buf_add_byte(out, ']');
}

void gk_apoc_start_edge(gk_buf *out, const gk_edge *edge) {
    add_id(out, "{\"type\":\"relationship\",", edge->id);
    gk_buf_add_text(out, ",\"label\":");
    gk_print_json_string(out, gk_bytes_of(edge->type->name));
    add_id(out, ",\"start\":{", edge->from);
    add_id(out, "},\"end\":{", edge->to);
    gk_buf_add_byte(out, '}');
}
