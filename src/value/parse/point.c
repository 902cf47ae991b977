#include "value/parse/point.h"

#include "base/text.h"
#include "value/parse/number.h"
#include "value/scan.h"

typedef struct {
    double axes[3];
    bool given[3];
    bool geographic; /* The coordinates are named longitude, latitude or height. */
    int64_t srid;
} point_fields;

static bool scan_symbol(gk_bytes *text, const char *symbol) {
    gk_scan_spaces(text);
    return gk_scan_text(text, symbol);
}

/* Takes a name or a number, in quotes or not. */
static gk_bytes scan_token(gk_bytes *text) {
    gk_scan_spaces(text);
    char quote[] = {(char)gk_scan_any(text, "\"'"), '\0'};
    gk_bytes token = {text->data, 0};
    while (token.size < text->size && !strchr(" ,:;=(){}\"'", token.data[token.size]))
        token.size++;
    *text = gk_bytes_after(*text, token.size);
    return gk_scan_text(text, quote) ? token : (gk_bytes){token.data, 0};
}

static bool set_axis(point_fields *point, size_t axis, gk_bytes number) {
    bool fresh = !point->given[axis];
    point->given[axis] = true;
    return fresh && gk_parse_float(number, &(gk_parse_options){.convention = GK_DECIMAL_POINT},
                                   &point->axes[axis]) == GK_PARSE_OK;
}

static bool set_member(point_fields *point, gk_bytes name, gk_bytes value) {
    static const char *const axes[] = {"x", "y", "z", "longitude", "latitude", "height"};
    static const gk_srid systems[] = {GK_CARTESIAN, GK_CARTESIAN_3D, GK_WGS84, GK_WGS84_3D};
    for (size_t i = 0; i < GK_COUNT(axes); i++) {
        if (!gk_text_is_word(name, axes[i])) continue;
        point->geographic |= i >= 3;
        return (i % 3 == 2 && gk_text_is_word(value, "null")) || set_axis(point, i % 3, value);
    }
    int64_t srid = 0;
    if (gk_text_is_word(name, "srid") && gk_parse_int(value, &(gk_parse_options){0}, &srid))
        return false;
    for (size_t i = 0; i < GK_COUNT(systems); i++)
        if (gk_text_is_word(name, "crs") && gk_text_is_word(value, gk_srid_name(systems[i])))
            srid = systems[i];
    bool agrees = srid > 0 && srid < 100000 && (!point->srid || point->srid == srid);
    point->srid = srid;
    return agrees;
}

static bool scan_members(gk_bytes *text, point_fields *point) {
    do {
        gk_bytes name = scan_token(text);
        if (!scan_symbol(text, ":") || !set_member(point, name, scan_token(text))) return false;
    } while (scan_symbol(text, ","));
    return scan_symbol(text, "}");
}

static bool scan_coordinates(gk_bytes *text, point_fields *point) {
    for (size_t axis = 0; axis < 3; axis++) {
        gk_bytes number = scan_token(text);
        if (number.size && !set_axis(point, axis, number)) return false;
    }
    if (point->given[2] && point->srid == GK_WGS84) point->srid = GK_WGS84_3D;
    return true;
}

static bool scan_point(gk_bytes text, point_fields *point) {
    if (scan_symbol(&text, "{")) return scan_members(&text, point) && !text.size;
    gk_bytes word = scan_token(&text);
    if (scan_symbol(&text, "=")) {
        if (!set_member(point, word, scan_token(&text)) || !scan_symbol(&text, ";")) return false;
        word = scan_token(&text);
    }
    scan_symbol(&text, "Z");
    return gk_text_is_word(word, "point") && scan_symbol(&text, "(") &&
           (scan_symbol(&text, "{") ? scan_members : scan_coordinates)(&text, point) &&
           scan_symbol(&text, ")") && !text.size;
}

gk_parse_result gk_parse_point(gk_bytes text, gk_srid default_srid, gk_point *point) {
    point_fields fields = {0};
    if (!scan_point(gk_text_trim(text), &fields) || !fields.given[0] || !fields.given[1])
        return GK_PARSE_MALFORMED;
    gk_srid implied_srid = fields.geographic ? (fields.given[2] ? GK_WGS84_3D : GK_WGS84)
                                             : (fields.given[2] ? GK_CARTESIAN_3D : GK_CARTESIAN);
    *point = (gk_point){fields.srid    ? (gk_srid)fields.srid
                        : default_srid ? default_srid
                                       : implied_srid,
                        fields.axes[0], fields.axes[1], fields.axes[2]};
    if (!gk_srid_name(point->srid) || gk_srid_is_3d(point->srid) != fields.given[2] ||
        (fields.geographic && !gk_srid_is_geographic(point->srid)))
        return GK_PARSE_MALFORMED;
    return gk_point_is_valid(*point) ? GK_PARSE_OK : GK_PARSE_OUT_OF_RANGE;
}
