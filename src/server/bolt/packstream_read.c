/* Nothing in a message is trusted. Whether a value is in range is left to the query. */
#include "base/string_set.h"
#include "server/bolt/packstream.h"
#include "value/calendar.h"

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

/* Of two entries with one key, the later stands. */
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

static gk_value make_clock(unpacker *u, gk_type type, int64_t seconds, int64_t nanos,
                           const gk_value *place) {
    gk_value value = {type,
                      .as.datetime = {seconds, (int32_t)nanos, (int32_t)place->as.integer, NULL}};
    bool named = place->type == GK_STRING;
    if (!gk_days_in_range(seconds / GK_DAY) || !is_within(nanos, 0, GK_NANOS - 1) ||
        (!named && !is_within(place->as.integer, -GK_MAX_OFFSET, GK_MAX_OFFSET)))
        return fail(u, "a time is out of range"), value;
    if (type == GK_TIME) value.as.datetime.seconds -= place->as.integer;
    const gk_zone *zone = named ? gk_zone_cache_find(u->zones, gk_value_text(place)) : NULL;
    if (named && !zone) fail(u, "a time zone is unknown");
    if (zone)
        value.as.datetime =
            (gk_datetime){seconds, (int32_t)nanos, gk_zone_offset(zone, seconds), zone->name};
    return value;
}

/* The fields after those that it has are the int 0. */
static gk_value make_struct(unpacker *u, uint8_t tag, const gk_value *f) {
    int64_t first = f[0].as.integer;
    switch (tag) {
    case 'D': return (gk_value){GK_DATE, .as.days = first};
    case 't': return make_clock(u, GK_LOCAL_TIME, first / GK_NANOS, first % GK_NANOS, &f[1]);
    case 'T': return make_clock(u, GK_TIME, first / GK_NANOS, first % GK_NANOS, &f[1]);
    case 'd': return make_clock(u, GK_LOCAL_DATETIME, first, f[1].as.integer, &f[2]);
    case 'I':
    case 'i': return make_clock(u, GK_DATETIME, first, f[1].as.integer, &f[2]);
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
    /* Each is its tag, and a letter for the type of each field. */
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
                              gk_message *message) {
    unpacker u = {{.rest = bytes}, arena, .zones = zones};
    size_t count = (uint8_t)(gk_take_byte(&u.cursor) - GK_PACK_STRUCT);
    *message = (gk_message){.tag = gk_take_byte(&u.cursor)};
    if (count > GK_COUNT(message->fields)) fail(&u, "it is not a request");
    for (size_t i = 0; i < count && !u.cursor.failed; i++)
        message->fields[i] = take_value(&u, GK_JSON_DEPTH + 1);
    if (u.cursor.rest.size) fail(&u, "it has bytes behind its end");
    return u.cursor.failed && !u.fault ? "it ends too early" : u.fault;
}
