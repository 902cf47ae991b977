#include "server/bolt/packstream.h"

#include "base/string_set.h"
#include "value/calendar.h"

/* Adds a marker, and a big-endian number of 2^`power` bytes. */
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

/* Starts a structure with that many `fields`, and adds `count` ints as the first of them. */
static void pack_ints(gk_buf *out, uint8_t tag, size_t fields, size_t count, const int64_t *ints) {
    gk_pack_struct(out, tag, fields);
    for (size_t i = 0; i < count; i++)
        gk_pack_int(out, ints[i]);
}

static void pack_time(gk_buf *out, gk_type type, gk_datetime time) {
    size_t has_offset = gk_type_has_offset(type);
    const int64_t instant[] = {time.seconds, time.nanos, time.offset};
    if (!gk_type_has_date(type))
        pack_ints(out, has_offset ? 'T' : 't', 1 + has_offset, 1 + has_offset,
                  (int64_t[]){(time.seconds + time.offset) * GK_NANOS + time.nanos, time.offset});
    else if (time.zone)
        pack_ints(out, 'i', 3, 2, instant), gk_pack_text(out, time.zone);
    else
        pack_ints(out, has_offset ? 'I' : 'd', 2 + has_offset, 2 + has_offset, instant);
}

static void pack_point(gk_buf *out, gk_point point) {
    bool is_3d = gk_srid_is_3d(point.srid);
    pack_ints(out, is_3d ? 'Y' : 'X', is_3d ? 4 : 3, 1, (int64_t[]){point.srid});
    pack_float(out, point.x);
    pack_float(out, point.y);
    if (is_3d) pack_float(out, point.z);
}

/* Adds an element id, which is always short enough for a length of one byte. */
static void pack_element_id(gk_buf *out, gk_type type, gk_id id) {
    add_marked(out, GK_PACK_STRING, 0, 0);
    size_t start = out->size;
    gk_add_element_id(out, type, id);
    if (!out->failed) out->data[start - 1] = (uint8_t)(out->size - start);
}

/* Adds a vertex or an edge. Within a path, an edge comes without its ends. */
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

/* Adds a path: its vertices, its edges, and for each step the numbers of the edge and of the
 * vertex. An edge's number is negative if the path takes it backwards. */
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
    default: pack_time(out, value->type, value->as.datetime); break;
    }
    return true;
}

/* The rest of the file decodes. Nothing in a message is trusted, but whether a value is in range
 * is left to the query. */

typedef struct {
    gk_cursor cursor;
    gk_arena *arena;
    gk_zone_cache *zones;
    const char *fault;
} unpacker;

static void fail(unpacker *u, const char *fault) {
    if (!u->cursor.failed) u->fault = fault;
    u->cursor.failed = true;
    u->cursor.rest.size = 0;
}

static uint64_t take_big(unpacker *u, size_t size) {
    gk_bytes bytes = gk_take(&u->cursor, size);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.size; i++)
        number = number << 8 | bytes.data[i];
    return number;
}

static gk_value take_value(unpacker *u, unsigned levels);

/* Removes repeated keys from a map. Of two entries with the same key, the later one is kept. */
static void merge_keys(unpacker *u, gk_value *map) {
    gk_value *items = (gk_value *)map->as.list.items;
    gk_string_set keys;
    gk_string_set_init(&keys, u->arena->budget);
    for (size_t i = 0; i < gk_item_count(map) && !u->cursor.failed; i += 2) {
        size_t place = items[i].type == GK_STRING
                           ? gk_string_set_add(&keys, gk_value_text(&items[i]))
                           : GK_NO_NAME;
        u->arena->failed |= items[i].type == GK_STRING && place == GK_NO_NAME;
        if (place == GK_NO_NAME)
            fail(u, "a key of a map is not a string");
        else
            memmove(&items[2 * place], &items[i], 2 * sizeof *items);
    }
    map->as.list.count = gk_string_set_count(&keys);
    gk_string_set_release(&keys);
}

static gk_value take_sized(unpacker *u, uint8_t kind, size_t size, unsigned levels) {
    if (kind == GK_PACK_TINY_STRING) return gk_value_from_text(gk_take(&u->cursor, size));
    size_t count = kind == GK_PACK_TINY_MAP ? 2 * size : size;
    gk_value *items =
        count <= u->cursor.rest.size ? gk_arena_alloc(u->arena, count, sizeof *items) : NULL;
    gk_value value = {kind == GK_PACK_TINY_MAP ? GK_MAP : GK_LIST,
                      .as.list = {items, items ? size : 0, GK_NULL}};
    if (!items) fail(u, NULL);
    for (size_t i = 0; items && i < count && !u->cursor.failed; i++)
        items[i] = take_value(u, levels - 1);
    if (value.type == GK_MAP) merge_keys(u, &value);
    return value;
}

static bool is_within(int64_t number, int64_t low, int64_t high) {
    return number >= low && number <= high;
}

static gk_value make_time(unpacker *u, gk_type type, int64_t seconds, int64_t nanos,
                          const gk_value *offset_or_zone) {
    gk_value value = {
        type, .as.datetime = {seconds, (int32_t)nanos, (int32_t)offset_or_zone->as.integer, NULL}};
    bool named = offset_or_zone->type == GK_STRING;
    if (!gk_days_in_range(seconds / GK_DAY) || !is_within(nanos, 0, GK_NANOS - 1) ||
        (!named && !is_within(offset_or_zone->as.integer, -GK_MAX_OFFSET, GK_MAX_OFFSET)))
        return fail(u, "a time is out of range"), value;
    if (type == GK_TIME) value.as.datetime.seconds -= offset_or_zone->as.integer;
    const gk_zone *zone =
        named ? gk_zone_cache_find(u->zones, gk_value_text(offset_or_zone)) : NULL;
    if (named && !zone) fail(u, "a time zone is unknown");
    if (zone)
        value.as.datetime =
            (gk_datetime){seconds, (int32_t)nanos, gk_zone_offset(zone, seconds), zone->name};
    return value;
}

/* Makes a value from a structure's fields. `f` has four, of which the unused ones are the int 0. */
static gk_value make_struct(unpacker *u, uint8_t tag, const gk_value *f) {
    int64_t first = f[0].as.integer;
    switch (tag) {
    case 'D': return (gk_value){GK_DATE, .as.days = first};
    case 't': return make_time(u, GK_LOCAL_TIME, first / GK_NANOS, first % GK_NANOS, &f[1]);
    case 'T': return make_time(u, GK_TIME, first / GK_NANOS, first % GK_NANOS, &f[1]);
    case 'd': return make_time(u, GK_LOCAL_DATETIME, first, f[1].as.integer, &f[2]);
    case 'I':
    case 'i': return make_time(u, GK_DATETIME, first, f[1].as.integer, &f[2]);
    case 'E':
        if (__builtin_add_overflow(f[2].as.integer, gk_floor_divide(f[3].as.integer, GK_NANOS),
                                   &first))
            fail(u, "a duration is out of range");
        return (gk_value){GK_DURATION,
                          .as.duration = {f[0].as.integer, f[1].as.integer, first,
                                          (int32_t)gk_floor_remainder(f[3].as.integer, GK_NANOS)}};
    default:
        return (gk_value){GK_POINT, .as.point = {(gk_srid)(is_within(first, 0, 9999) ? first : 0),
                                                 f[1].as.real, f[2].as.real, f[3].as.real}};
    }
}

static gk_value take_struct(unpacker *u, size_t count, unsigned levels) {
    /* Each form is a structure's tag, and a letter for the type of each field. */
    static const char *const forms[] = {"Di",   "ti",    "Tii",  "dii",  "Iiii",
                                        "iiis", "Eiiii", "Xiff", "Yifff"};
    uint8_t tag = gk_take_byte(&u->cursor);
    gk_value fields[] = {gk_int(0), gk_int(0), gk_int(0), gk_int(0)};
    const char *form = "";
    for (size_t i = 0; i < GK_COUNT(forms); i++)
        if (*forms[i] == (char)tag && strlen(forms[i]) == count + 1) form = forms[i];
    if (!*form) fail(u, "a value is of a kind that cannot be a parameter");
    for (size_t i = 0; i < count && !u->cursor.failed; i++) {
        fields[i] = take_value(u, levels - 1);
        if (fields[i].type != (form[i + 1] == 'i'   ? GK_INT
                               : form[i + 1] == 'f' ? GK_FLOAT
                                                    : GK_STRING))
            fail(u, "a part of a time or a point has the wrong type");
    }
    return u->cursor.failed ? gk_int(0) : make_struct(u, tag, fields);
}

static gk_value take_value(unpacker *u, unsigned levels) {
    if (levels == 0) fail(u, "it is nested more than 200 deep, which is the limit");
    uint8_t marker = gk_take_byte(&u->cursor);
    size_t width = (size_t)1 << marker % 4;
    if ((int8_t)marker >= -16) return gk_int((int8_t)marker);
    if (marker < GK_PACK_STRUCT) return take_sized(u, marker & 0xF0, marker & 0x0F, levels);
    if (marker < GK_PACK_NULL) return take_struct(u, marker & 0x0F, levels);
    if (marker == GK_PACK_FLOAT) return gk_float(gk_float_from_bits(take_big(u, 8)));
    if (marker == GK_PACK_FALSE || marker == GK_PACK_TRUE) return gk_bool(marker == GK_PACK_TRUE);
    if (marker / 4 == GK_PACK_INT / 4)
        return gk_int((int64_t)(take_big(u, width) << (64 - 8 * width)) >> (64 - 8 * width));
    if (marker >= GK_PACK_STRING && marker < GK_PACK_STRING + 12 && width < 8)
        return take_sized(u, (uint8_t)(GK_PACK_TINY_STRING + (marker - GK_PACK_STRING) / 4 * 16),
                          take_big(u, width), levels);
    if (marker != GK_PACK_NULL) fail(u, "a value is an array of bytes, or of no known type");
    return (gk_value){.type = GK_NULL};
}

const char *gk_unpack_message(gk_bytes bytes, gk_arena *arena, gk_zone_cache *zones,
                              gk_bolt_message *message) {
    unpacker u = {{.rest = bytes}, arena, .zones = zones};
    size_t count = (uint8_t)(gk_take_byte(&u.cursor) - GK_PACK_STRUCT);
    *message = (gk_bolt_message){.tag = gk_take_byte(&u.cursor)};
    if (count > GK_COUNT(message->fields)) fail(&u, "it is not a request");
    for (size_t i = 0; i < count && !u.cursor.failed; i++)
        message->fields[i] = take_value(&u, GK_JSON_DEPTH + 1);
    if (u.cursor.rest.size) fail(&u, "it has bytes behind its end");
    return u.cursor.failed && !u.fault ? "it ends too early" : u.fault;
}
