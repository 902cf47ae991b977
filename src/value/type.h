/* Type codes and their names, and small tests and accessors for values of any type. */
#ifndef GK_VALUE_TYPE_H
#define GK_VALUE_TYPE_H

#include "base/bytes.h"
#include "graphkiln/value.h"

/* A type code is a complete type in one byte: a gk_type, or GK_LIST plus the type of the items. */
typedef uint8_t gk_type_code;

enum {
    GK_LAST_TYPE = GK_JSON,
    /* This code is no value's. A vertex holds a label as it does a property, with no payload. */
    GK_LABEL = 63,
};

static inline gk_type_code gk_type_code_of(const gk_value *value) {
    return (gk_type_code)(value->type == GK_LIST ? GK_LIST | value->as.list.item_type
                                                 : value->type);
}

static inline gk_type gk_type_code_item(gk_type_code code) {
    return (gk_type)(code & ~GK_LIST);
}

static inline bool gk_type_is_scalar(gk_type type) {
    return type > GK_NULL && (int)type <= GK_LAST_TYPE;
}

/* Returns whether values of the type are held as integers. */
static inline bool gk_type_code_is_integral(gk_type_code code) {
    return code == GK_INT || code == GK_DATE || code == GK_BOOL;
}

/* Returns whether the type has a time of day, so that its values are a gk_datetime. */
static inline bool gk_type_has_time(gk_type type) {
    return type >= GK_DATETIME && type <= GK_LOCAL_DATETIME;
}

static inline bool gk_type_has_date(gk_type type) {
    return type == GK_DATE || type == GK_DATETIME || type == GK_LOCAL_DATETIME;
}

static inline bool gk_type_has_offset(gk_type type) {
    return type == GK_DATETIME || type == GK_TIME;
}

static inline bool gk_type_is_temporal(gk_type type) {
    return type == GK_DATE || gk_type_has_time(type);
}

static inline bool gk_type_is_number(gk_type type) {
    return type == GK_INT || type == GK_FLOAT;
}

static inline bool gk_type_is_element(gk_type type) {
    return type == GK_VERTEX || type == GK_EDGE;
}

static inline bool gk_type_has_items(gk_type type) {
    return type == GK_LIST || type == GK_MAP || type == GK_PATH;
}

/* Returns the length of the `items` array of a list, a map or a path. A map has two for each
 * pair. */
static inline size_t gk_item_count(const gk_value *value) {
    return value->as.list.count << (value->type == GK_MAP);
}

static inline gk_id gk_element_id(const gk_value *element) {
    return element->type == GK_EDGE ? element->as.edge.id : element->as.vertex;
}

static inline bool gk_srid_is_3d(gk_srid srid) {
    return srid == GK_CARTESIAN_3D || srid == GK_WGS84_3D;
}

static inline bool gk_srid_is_geographic(gk_srid srid) {
    return srid == GK_WGS84 || srid == GK_WGS84_3D;
}

/* Returns a name such as "cartesian" or "wgs-84-3d", or NULL for an unknown reference system. */
const char *gk_srid_name(gk_srid srid);

/* Returns whether the reference system is known and the coordinates are within its range. */
bool gk_point_is_valid(gk_point point);

/* Returns whether values of the type fit in a word of 64 bits. */
static inline bool gk_type_code_is_word(gk_type_code code) {
    return gk_type_code_is_integral(code) || code == GK_FLOAT;
}

static inline int64_t gk_value_integral(const gk_value *value) {
    return value->type == GK_BOOL ? value->as.boolean : value->as.integer;
}

static inline gk_bytes gk_value_text(const gk_value *value) {
    return (gk_bytes){(const uint8_t *)value->as.string.data, value->as.string.size};
}

static inline gk_value gk_value_from_text(gk_bytes text) {
    return (gk_value){.type = GK_STRING, .as.string = {(const char *)text.data, text.size}};
}

static inline gk_value gk_null(void) {
    return (gk_value){.type = GK_NULL};
}

/* These two return a list and a map that point to `items`. A map has a key before each value. */
static inline gk_value gk_list_of(const gk_value *items, size_t count) {
    return (gk_value){GK_LIST, .as.list = {items, count, GK_NULL}};
}

static inline gk_value gk_map_of(const gk_value *items, size_t item_count) {
    return (gk_value){GK_MAP, .as.list = {items, item_count / 2, GK_NULL}};
}

/* These two set only the members that are used, which is quicker than assigning a whole value. */
static inline void gk_value_set_text(gk_value *value, gk_bytes text) {
    value->type = GK_STRING;
    value->as.string.data = (const char *)text.data;
    value->as.string.size = text.size;
}

static inline void gk_value_set_items(gk_value *value, gk_type type, const gk_value *items,
                                      size_t count) {
    value->type = type;
    value->as.list.items = items;
    value->as.list.count = count;
    value->as.list.item_type = GK_NULL;
}

/* Returns whether the value is a vertex or an edge, or holds one at any depth. */
bool gk_value_holds_elements(const gk_value *value);

/* Returns the value that a map has for a key, or NULL. */
const gk_value *gk_map_find(const gk_value *map, gk_bytes key);

/* Returns the member of a map if it has that type, and otherwise NULL, also for what is no map. */
static inline const gk_value *gk_map_member(const gk_value *map, const char *key, gk_type type) {
    const gk_value *member = map->type == GK_MAP ? gk_map_find(map, gk_bytes_of(key)) : NULL;
    return member && member->type == type ? member : NULL;
}

/* Returns the value that a map has for a key, and null for a key that the map lacks. */
static inline gk_value gk_map_get(const gk_value *map, gk_bytes key) {
    const gk_value *found = gk_map_find(map, key);
    return found ? *found : gk_null();
}

/* Compares two strings, or two of a map's pairs by their keys, in byte order. It suits qsort(3). */
int gk_compare_map_keys(const void *a, const void *b);

static inline uint64_t gk_float_bits(double real) {
    uint64_t bits = 0x7FF8000000000000; /* the one NaN that is stored */
    if (real == real) memcpy(&bits, &real, sizeof bits);
    return bits;
}

static inline double gk_float_from_bits(uint64_t bits) {
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* Makes an integral or float value from its 64 bits. */
gk_value gk_value_from_word(gk_type type, uint64_t word);

/* Returns the type's name as a mapping writes it, such as "int" or "date[]". */
const char *gk_type_code_name(gk_type_code code);

/* Finds a type by its name, in any letter case. Returns GK_NULL if there is no such type. */
gk_type_code gk_type_code_from_name(gk_bytes name);

#endif
