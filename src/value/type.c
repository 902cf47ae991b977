#include "value/type.h"

#include <math.h>

#include "base/text.h"

static const char *const names[][2] = {
    [GK_STRING] = {"string", "string[]"},
    [GK_INT] = {"int", "int[]"},
    [GK_FLOAT] = {"float", "float[]"},
    [GK_BOOL] = {"bool", "bool[]"},
    [GK_DATE] = {"date", "date[]"},
    [GK_DATETIME] = {"datetime", "datetime[]"},
    [GK_TIME] = {"time", "time[]"},
    [GK_LOCAL_TIME] = {"localtime", "localtime[]"},
    [GK_LOCAL_DATETIME] = {"localdatetime", "localdatetime[]"},
    [GK_DURATION] = {"duration", "duration[]"},
    [GK_POINT] = {"point", "point[]"},
    [GK_JSON] = {"json", "json[]"},
};

const char *gk_type_code_name(gk_type_code code) {
    gk_type item = gk_type_code_item(code);
    if (gk_type_is_scalar(item)) return names[item][code != item];
    static const char *const others[] = {"map", "vertex", "edge", "path"};
    if (code >= GK_MAP && code <= GK_PATH) return others[code - GK_MAP];
    return code == GK_LIST ? "list" : "null";
}

const char *gk_type_name(gk_type type, gk_type item_type) {
    return gk_type_code_name((gk_type_code)(type == GK_LIST ? type | item_type : type));
}

gk_type_code gk_type_code_from_name(gk_bytes name) {
    for (int type = GK_STRING; type <= GK_LAST_TYPE; type++) {
        if (gk_text_is_word(name, names[type][0])) return (gk_type_code)type;
        if (gk_text_is_word(name, names[type][1])) return (gk_type_code)(GK_LIST | type);
    }
    return GK_NULL;
}

const char *gk_srid_name(gk_srid srid) {
    switch (srid) {
    case GK_CARTESIAN: return "cartesian";
    case GK_CARTESIAN_3D: return "cartesian-3d";
    case GK_WGS84: return "wgs-84";
    case GK_WGS84_3D: return "wgs-84-3d";
    default: return NULL;
    }
}

bool gk_point_is_valid(gk_point point) {
    return gk_srid_name(point.srid) && isfinite(point.x) && isfinite(point.y) &&
           (gk_srid_is_3d(point.srid) ? isfinite(point.z) : point.z == 0) &&
           (!gk_srid_is_geographic(point.srid) || (fabs(point.x) <= 180 && fabs(point.y) <= 90));
}

const gk_value *gk_map_find(const gk_value *map, gk_bytes key) {
    for (size_t i = 0; i < map->as.list.count; i++)
        if (gk_bytes_equal(gk_value_text(&map->as.list.items[2 * i]), key))
            return &map->as.list.items[2 * i + 1];
    return NULL;
}

int gk_compare_map_keys(const void *a, const void *b) {
    return gk_bytes_compare(gk_value_text(a), gk_value_text(b));
}

bool gk_value_holds_elements(const gk_value *value) {
    for (size_t i = 0; gk_type_has_items(value->type) && i < gk_item_count(value); i++)
        if (gk_value_holds_elements(&value->as.list.items[i])) return true;
    return gk_type_is_element(value->type);
}

gk_value gk_string(const char *text) {
    return (gk_value){.type = GK_STRING, .as.string = {text, strlen(text)}};
}

gk_value gk_int(int64_t integer) {
    return (gk_value){.type = GK_INT, .as.integer = integer};
}

gk_value gk_float(double real) {
    return (gk_value){.type = GK_FLOAT, .as.real = real};
}

gk_value gk_bool(bool boolean) {
    return (gk_value){.type = GK_BOOL, .as.boolean = boolean};
}

gk_value gk_value_from_word(gk_type type, uint64_t word) {
    if (type == GK_FLOAT) return gk_float(gk_float_from_bits(word));
    if (type == GK_BOOL) return gk_bool(word != 0);
    return (gk_value){.type = type, .as.integer = (int64_t)word};
}
