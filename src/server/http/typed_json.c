#include "server/http/typed_json.h"

#include "base/text.h"
#include "output/json/query_value.h"
#include "value/parse/scalar.h"
#include "value/print.h"

/* The first name of a type is the one that is written, except for a datetime with a zone. */
static const struct {
    gk_type type;
    const char *name;
} type_names[] = {{GK_NULL, "Null"},
                  {GK_BOOL, "Boolean"},
                  {GK_INT, "Integer"},
                  {GK_FLOAT, "Float"},
                  {GK_STRING, "String"},
                  {GK_JSON, "String"},
                  {GK_LIST, "List"},
                  {GK_MAP, "Map"},
                  {GK_DATE, "Date"},
                  {GK_TIME, "Time"},
                  {GK_LOCAL_TIME, "LocalTime"},
                  {GK_DATETIME, "OffsetDateTime"},
                  {GK_DATETIME, "ZonedDateTime"},
                  {GK_LOCAL_DATETIME, "LocalDateTime"},
                  {GK_DURATION, "Duration"},
                  {GK_POINT, "Point"},
                  {GK_VERTEX, "Node"},
                  {GK_EDGE, "Relationship"},
                  {GK_PATH, "Path"}};

static const char *type_name_of(const gk_value *value) {
    size_t i = 0;
    while (type_names[i].type != value->type)
        i++;
    return type_names[i + (value->type == GK_DATETIME && value->as.datetime.zone)].name;
}

static void add_element_id(gk_json_writer *json, const char *key, gk_type type, gk_id id) {
    gk_json_write_key(json, key);
    gk_buf_add_byte(gk_json_begin_raw(json), '"');
    gk_add_element_id(json->out, type, id);
    gk_buf_add_byte(json->out, '"');
}

static bool write_element(gk_json_writer *json, gk_graph *graph, const gk_value *element) {
    gk_value part;
    gk_json_begin_object(json);
    add_element_id(json, "_element_id", element->type, gk_element_id(element));
    if (element->type == GK_EDGE) {
        add_element_id(json, "_start_node_element_id", GK_VERTEX, element->as.edge.from);
        add_element_id(json, "_end_node_element_id", GK_VERTEX, element->as.edge.to);
        gk_json_add_text(json, "_type", element->as.edge.type->name);
    } else {
        if (!gk_graph_labels(graph, element->as.vertex, &part)) return false;
        gk_json_add_value(json, "_labels", &part);
    }
    gk_json_write_key(json, "_properties");
    if (!gk_graph_properties(graph, element, &part) ||
        !gk_typed_json_write_items(json, graph, &part))
        return false;
    gk_json_end_object(json);
    return true;
}

static bool write_value(gk_json_writer *json, gk_graph *graph, const gk_value *value);

bool gk_typed_json_write_items(gk_json_writer *json, gk_graph *graph, const gk_value *value) {
    bool map = value->type == GK_MAP;
    const gk_value *items = value->as.list.items;
    (map ? gk_json_begin_object : gk_json_begin_array)(json);
    for (size_t i = 0; i < gk_item_count(value) && !json->out->failed; i++) {
        gk_arena mark = graph->eval->arena;
        if (map) gk_json_write_name(json, gk_value_text(&items[i++]));
        if (!gk_eval_tick(graph->eval) || !write_value(json, graph, &items[i])) return false;
        gk_arena_rewind(&graph->eval->arena, &mark);
    }
    (map ? gk_json_end_object : gk_json_end_array)(json);
    return true;
}

static bool write_content(gk_json_writer *json, gk_graph *graph, const gk_value *value) {
    if (gk_type_is_element(value->type)) return write_element(json, graph, value);
    if (gk_type_has_items(value->type)) return gk_typed_json_write_items(json, graph, value);
    if (gk_type_is_number(value->type) || gk_type_is_temporal(value->type)) {
        gk_buf_add_byte(gk_json_begin_raw(json), '"');
        gk_print_as_cypher(json->out, value);
        gk_buf_add_byte(json->out, '"');
    } else if (value->type == GK_JSON) {
        gk_json_write_string(json, gk_value_text(value));
    } else {
        return gk_json_write_query_value(json, GK_SHAPE_QUERY_API, graph, value);
    }
    return true;
}

static bool write_value(gk_json_writer *json, gk_graph *graph, const gk_value *value) {
    gk_json_begin_object(json);
    gk_json_add_text(json, "$type", type_name_of(value));
    gk_json_write_key(json, "_value");
    if (!write_content(json, graph, value)) return false;
    gk_json_end_object(json);
    return true;
}

static gk_status read_content(gk_type type, gk_value content, gk_zone_cache *zones, gk_value *value,
                              gk_error *error) {
    gk_parse_options options = {.convention =
                                    type == GK_FLOAT ? GK_DECIMAL_POINT : GK_CONVENTION_UNKNOWN,
                                .no_thousands = true,
                                .zones = zones};
    *value =
        type == GK_FLOAT && content.type == GK_INT ? gk_float((double)content.as.integer) : content;
    if (value->type == type)
        return gk_type_has_items(type) ? gk_typed_json_read_items(value, zones, error) : GK_OK;
    if (content.type == GK_STRING && gk_type_is_scalar(type))
        return gk_parse_standalone(type, gk_value_text(&content), options, value, error);
    return gk_fail(error, GK_INVALID, "a _value does not have the form of its $type");
}

static gk_status read_value(gk_value *value, gk_zone_cache *zones, gk_error *error) {
    const gk_value *name = value->type == GK_MAP ? gk_map_find(value, gk_bytes_of("$type")) : NULL;
    const gk_value *content = name ? gk_map_find(value, gk_bytes_of("_value")) : NULL;
    if (!content || name->type != GK_STRING)
        return gk_fail(error, GK_INVALID,
                       "each value needs the form {\"$type\": \"...\", \"_value\": ...}");
    for (size_t i = 0; i < GK_COUNT(type_names) && type_names[i].type != GK_VERTEX; i++)
        if (gk_bytes_equal(gk_value_text(name), gk_bytes_of(type_names[i].name)))
            return read_content(type_names[i].type, *content, zones, value, error);
    return gk_fail(error, GK_INVALID, "a parameter cannot have the $type %s",
                   gk_quote(gk_value_text(name)).text);
}

gk_status gk_typed_json_read_items(const gk_value *value, gk_zone_cache *zones, gk_error *error) {
    gk_value *items = (gk_value *)value->as.list.items;
    size_t step = value->type == GK_MAP ? 2 : 1;
    gk_status status = GK_OK;
    for (size_t i = step - 1; !status && i < gk_item_count(value); i += step)
        status = read_value(&items[i], zones, error);
    return status;
}
