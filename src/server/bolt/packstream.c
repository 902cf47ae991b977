#include "server/bolt/packstream.h"
#include "value/calendar.h"

/* A marker, and a number in 2^`power` bytes. */
static void add_marked(gk_buf *out, unsigned marker, unsigned power, uint64_t number) {
    uint8_t *at = gk_buf_extend(out, 1 + ((size_t)1 << power));
    if (!at) return;
    *at = (uint8_t)marker;
    for (size_t i = (size_t)1 << power; i > 0; i--, number >>= 8)
        at[i] = (uint8_t)number;
}

void gk_pack_int(gk_buf *out, int64_t integer) {
    unsigned power = integer == (int8_t)integer    ? 0
                     : integer == (int16_t)integer ? 1
                     : integer == (int32_t)integer ? 2
                                                   : 3;
    if (power == 0 && integer >= -16)
        gk_buf_add_byte(out, (uint8_t)integer);
    else
        add_marked(out, GK_PACK_INT + power, power, (uint64_t)integer);
}

void gk_pack_size(gk_buf *out, uint8_t kind, size_t size) {
    unsigned power = size <= UINT8_MAX ? 0 : size <= UINT16_MAX ? 1 : 2;
    if (size < 16)
        gk_buf_add_byte(out, (uint8_t)(kind + size));
    else
        add_marked(out, GK_PACK_STRING + (unsigned)(kind - GK_PACK_TINY_STRING) / 4 + power, power,
                   size);
}

void gk_pack_struct(gk_buf *out, uint8_t tag, size_t fields) {
    add_marked(out, GK_PACK_STRUCT + (unsigned)fields, 0, tag);
}

void gk_pack_bytes(gk_buf *out, gk_bytes text) {
    gk_pack_size(out, GK_PACK_TINY_STRING, text.size);
    gk_buf_add_bytes(out, text);
}

void gk_pack_text(gk_buf *out, const char *text) {
    gk_pack_bytes(out, gk_bytes_of(text));
}

void gk_pack_texts(gk_buf *out, const char *const *texts, size_t count) {
    gk_pack_size(out, GK_PACK_TINY_LIST, count);
    for (size_t i = 0; i < count; i++)
        gk_pack_text(out, texts[i]);
}

static void pack_float(gk_buf *out, double real) {
    add_marked(out, GK_PACK_FLOAT, 3, gk_float_bits(real));
}

/* A structure of `fields`, of which the first `count` are these. */
static void pack_ints(gk_buf *out, uint8_t tag, size_t fields, size_t count, const int64_t *ints) {
    gk_pack_struct(out, tag, fields);
    for (size_t i = 0; i < count; i++)
        gk_pack_int(out, ints[i]);
}

static void pack_clock(gk_buf *out, gk_type type, gk_datetime time) {
    size_t placed = type == GK_TIME || type == GK_DATETIME;
    const int64_t instant[] = {time.seconds, time.nanos, time.offset};
    if (!gk_type_has_date(type))
        pack_ints(out, placed ? 'T' : 't', 1 + placed, 1 + placed,
                  (int64_t[]){(time.seconds + time.offset) * GK_NANOS + time.nanos, time.offset});
    else if (time.zone)
        pack_ints(out, 'i', 3, 2, instant), gk_pack_text(out, time.zone);
    else
        pack_ints(out, placed ? 'I' : 'd', 2 + placed, 2 + placed, instant);
}

static void pack_point(gk_buf *out, gk_point point) {
    bool solid = gk_srid_is_3d(point.srid);
    pack_ints(out, solid ? 'Y' : 'X', solid ? 4 : 3, 1, (int64_t[]){point.srid});
    pack_float(out, point.x);
    pack_float(out, point.y);
    if (solid) pack_float(out, point.z);
}

/* It is always short enough for a length of one byte. */
static void pack_element_id(gk_buf *out, gk_type type, gk_id id) {
    add_marked(out, GK_PACK_STRING, 0, 0);
    size_t start = out->size;
    gk_add_element_id(out, type, id);
    if (!out->failed) out->data[start - 1] = (uint8_t)(out->size - start);
}

/* Within a path an edge comes without its ends. */
static bool pack_element(gk_graph *graph, gk_buf *out, const gk_value *element, bool with_ends) {
    const gk_edge *edge = &element->as.edge;
    gk_arena mark = graph->eval->arena;
    gk_value name = gk_string(element->type == GK_EDGE ? edge->type->name : "");
    gk_value properties;
    if ((element->type == GK_VERTEX && !gk_graph_labels(graph, element->as.vertex, &name)) ||
        !gk_graph_properties(graph, element, &properties))
        return false;
    if (with_ends)
        pack_ints(out, 'R', 8, 3,
                  (int64_t[]){(int64_t)edge->id, (int64_t)edge->from, (int64_t)edge->to});
    else
        pack_ints(out, element->type == GK_EDGE ? 'r' : 'N', 4, 1,
                  (int64_t[]){(int64_t)gk_element_id(element)});
    if (!gk_pack_value(graph, out, &name) || !gk_pack_value(graph, out, &properties)) return false;
    pack_element_id(out, element->type, gk_element_id(element));
    if (with_ends)
        pack_element_id(out, GK_VERTEX, edge->from), pack_element_id(out, GK_VERTEX, edge->to);
    gk_arena_rewind(&graph->eval->arena, &mark);
    return true;
}

/* Its vertices, its edges, and for each step the number of the edge, negative if it is taken
 * backwards, and of the vertex. */
static bool pack_path(gk_graph *graph, gk_buf *out, const gk_value *path) {
    const gk_value *items = path->as.list.items;
    size_t length = path->as.list.count / 2;
    gk_pack_struct(out, 'P', 3);
    for (size_t first = 0; first < 2; first++) {
        gk_pack_size(out, GK_PACK_TINY_LIST, length + 1 - first);
        for (size_t i = first; i < path->as.list.count; i += 2)
            if (!pack_element(graph, out, &items[i], false)) return false;
    }
    gk_pack_size(out, GK_PACK_TINY_LIST, 2 * length);
    for (int64_t step = 1; step <= (int64_t)length; step++) {
        gk_pack_int(out, items[2 * step - 1].as.edge.from == items[2 * step - 2].as.vertex ? step
                                                                                           : -step);
        gk_pack_int(out, step);
    }
    return true;
}

static bool pack_items(gk_graph *graph, gk_buf *out, const gk_value *value) {
    gk_pack_size(out, value->type == GK_MAP ? GK_PACK_TINY_MAP : GK_PACK_TINY_LIST,
                 value->as.list.count);
    for (size_t i = 0; i < gk_item_count(value) && !out->failed; i++)
        if (!gk_eval_tick(graph->eval) || !gk_pack_value(graph, out, &value->as.list.items[i]))
            return false;
    return true;
}

bool gk_pack_value(gk_graph *graph, gk_buf *out, const gk_value *value) {
    const gk_duration *duration = &value->as.duration;
    switch (value->type) {
    case GK_VERTEX:
    case GK_EDGE: return pack_element(graph, out, value, value->type == GK_EDGE);
    case GK_PATH: return pack_path(graph, out, value);
    case GK_LIST:
    case GK_MAP: return pack_items(graph, out, value);
    case GK_NULL: gk_buf_add_byte(out, GK_PACK_NULL); break;
    case GK_BOOL: gk_buf_add_byte(out, value->as.boolean ? GK_PACK_TRUE : GK_PACK_FALSE); break;
    case GK_INT: gk_pack_int(out, value->as.integer); break;
    case GK_FLOAT: pack_float(out, value->as.real); break;
    case GK_STRING:
    case GK_JSON: gk_pack_bytes(out, gk_value_text(value)); break;
    case GK_DATE: pack_ints(out, 'D', 1, 1, &value->as.days); break;
    case GK_DURATION:
        pack_ints(
            out, 'E', 4, 4,
            (int64_t[]){duration->months, duration->days, duration->seconds, duration->nanos});
        break;
    case GK_POINT: pack_point(out, value->as.point); break;
    default: pack_clock(out, value->type, value->as.datetime); break;
    }
    return true;
}
