/* Points: a map, as in Cypher or JSON, or well-known text such as SRID=4326;POINT(10.7 59.9). */
#include "base/text.h"
#include "value/parse.h"
#include "value/scan.h"

typedef struct {
    double axes[3];
    bool given[3];
    bool geographic; /* by the names of its coordinates */
    int64_t srid;
} parts;

static bool scan_mark(gk_bytes *text, const char *mark) {
    gk_scan_spaces(text);
    return gk_scan_text(text, mark);
}

/* A name or a number, in quotes or not. */
static gk_bytes scan_token(gk_bytes *text) {
    gk_scan_spaces(text);
    char quote[] = {(char)gk_scan_any(text, "\"'"), '\0'};
    gk_bytes token = {text->data, 0};
    while (token.size < text->size && !strchr(" ,:;=(){}\"'", token.data[token.size]))
        token.size++;
    *text = gk_bytes_after(*text, token.size);
    return gk_scan_text(text, quote) ? token : (gk_bytes){token.data, 0};
}

static bool set_axis(parts *point, size_t axis, gk_bytes number) {
    bool fresh = !point->given[axis];
    point->given[axis] = true;
    return fresh && gk_parse_float(number, &(gk_parse_options){.convention = GK_DECIMAL_POINT},
                                   &point->axes[axis]) == GK_PARSE_OK;
}

static bool set_member(parts *point, gk_bytes name, gk_bytes value) {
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

static bool scan_members(gk_bytes *text, parts *point) {
    do {
        gk_bytes name = scan_token(text);
        if (!scan_mark(text, ":") || !set_member(point, name, scan_token(text))) return false;
    } while (scan_mark(text, ","));
    return scan_mark(text, "}");
}

static bool scan_coordinates(gk_bytes *text, parts *point) {
    for (size_t axis = 0; axis < 3; axis++) {
        gk_bytes number = scan_token(text);
        if (number.size && !set_axis(point, axis, number)) return false;
    }
    if (point->given[2] && point->srid == GK_WGS84) point->srid = GK_WGS84_3D;
    return true;
}

static bool scan_point(gk_bytes text, parts *point) {
    if (scan_mark(&text, "{")) return scan_members(&text, point) && !text.size;
    gk_bytes word = scan_token(&text);
    if (scan_mark(&text, "=")) {
        if (!set_member(point, word, scan_token(&text)) || !scan_mark(&text, ";")) return false;
        word = scan_token(&text);
    }
    scan_mark(&text, "Z");
    return gk_text_is_word(word, "point") && scan_mark(&text, "(") &&
           (scan_mark(&text, "{") ? scan_members : scan_coordinates)(&text, point) &&
           scan_mark(&text, ")") && !text.size;
}

gk_parse_result gk_parse_point(gk_bytes text, gk_srid usual, gk_point *point) {
    parts read = {0};
    if (!scan_point(gk_text_trim(text), &read) || !read.given[0] || !read.given[1])
        return GK_PARSE_MALFORMED;
    gk_srid plain = read.geographic ? (read.given[2] ? GK_WGS84_3D : GK_WGS84)
                                    : (read.given[2] ? GK_CARTESIAN_3D : GK_CARTESIAN);
    *point = (gk_point){read.srid ? (gk_srid)read.srid
                        : usual   ? usual
                                  : plain,
                        read.axes[0], read.axes[1], read.axes[2]};
    if (!gk_srid_name(point->srid) || gk_srid_is_3d(point->srid) != read.given[2] ||
        (read.geographic && !gk_srid_is_geographic(point->srid)))
        return GK_PARSE_MALFORMED;
    return gk_value_validate(&(gk_value){GK_POINT, .as.point = *point}) ? GK_PARSE_OUT_OF_RANGE
                                                                        : GK_PARSE_OK;
}
