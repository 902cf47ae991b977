#include "mapping/spec/property_types.h"

#include "base/text.h"
#include "mapping/spec/source_format.h"

static gk_type_code read_type_name(gk_decoder *dec, const gk_yaml *node) {
    const char *name = gk_decode_text(dec, node, "a type");
    gk_type_code code = gk_type_code_from_name(gk_text_trim(gk_bytes_of(name)));
    if (code != GK_NULL) return code;
    gk_buf all = {0};
    for (int type = GK_STRING; type <= GK_LAST_TYPE; type++)
        gk_buf_format(&all, "%s, ", gk_type_code_name((gk_type_code)type));
    gk_decoder_fail(dec, node, "%s is not a type; use %sor a list such as \"int[]\"",
                    gk_quote_name(name).text, gk_buf_text(&all));
    gk_buf_release(&all);
    return GK_STRING;
}

static gk_srid read_crs(gk_decoder *dec, const gk_yaml *node) {
    static const gk_srid systems[] = {GK_CARTESIAN, GK_CARTESIAN_3D, GK_WGS84, GK_WGS84_3D};
    const char *name = gk_decode_text(dec, node, "crs");
    for (size_t i = 0; name && i < GK_COUNT(systems); i++)
        if (gk_text_is_word(gk_bytes_of(name), gk_srid_name(systems[i]))) return systems[i];
    if (name)
        gk_decoder_fail(
            dec, node,
            "%s is not a reference system; use cartesian, cartesian-3d, wgs-84 or wgs-84-3d",
            gk_quote_name(name).text);
    return 0;
}

/* Refuses any setting that has no meaning for the type. */
static void check_settings_apply(gk_decoder *dec, const gk_yaml *node, gk_type_code code) {
    gk_type item = gk_type_code_item(code);
    const struct {
        const char *key;
        bool applies;
    } settings[] = {{"min", item == GK_INT},
                    {"max", item == GK_INT},
                    {"size", code == GK_STRING || code != item},
                    {"crs", item == GK_POINT},
                    {"keep_dates", item == GK_DATETIME},
                    {"list_delimiter", code != item},
                    {"distinct", code != item},
                    {"decimal", gk_type_is_number(item)},
                    {"date_format", gk_type_has_date(item)},
                    {"timezone", gk_type_has_offset(item) || gk_type_has_date(item)}};
    for (size_t i = 0; i < GK_COUNT(settings); i++)
        if (!settings[i].applies && gk_yaml_get(node, settings[i].key))
            gk_decoder_fail(dec, node, "%s does not go with the type %s", settings[i].key,
                            gk_type_code_name(code));
}

static void read_settings(gk_decoder *dec, const gk_yaml *node, gk_property_type *type) {
    static const char *const keys[] = {"type",    "min",         "max",      "size",
                                       "crs",     "keep_dates",  "required", "list_delimiter",
                                       "decimal", "date_format", "timezone", "distinct",
                                       NULL};
    const gk_yaml *name = gk_decode_required(dec, node, "a type with settings", "type");
    if (!gk_decode_map(dec, node, "a type", keys)) return;
    gk_parse_options dates = {0};
    gk_parse_options numbers = {0};
    type->code = read_type_name(dec, name);
    check_settings_apply(dec, node, type->code);
    gk_read_parse_options(dec, node, &dates, &numbers);
    type->notation = gk_type_is_temporal(gk_type_code_item(type->code)) ? dates : numbers;
    type->notation.srid = read_crs(dec, gk_yaml_get(node, "crs"));
    type->has_zone = gk_yaml_get(node, "timezone");
    type->keeps_dates = gk_decode_flag(dec, node, "keep_dates", false);
    type->distinct = gk_decode_flag(dec, node, "distinct", false);
    type->required = gk_decode_flag(dec, node, "required", false);
    type->least = gk_decode_int(dec, gk_yaml_get(node, "min"), "min", INT64_MIN);
    type->most = gk_decode_int(dec, gk_yaml_get(node, "max"), "max", INT64_MAX);
    type->size = gk_decode_count(dec, gk_yaml_get(node, "size"), "size");
    if (type->least > type->most) gk_decoder_fail(dec, node, "min is more than max");
}

gk_property_types gk_read_property_types(gk_decoder *dec, const gk_yaml *node) {
    gk_property_type *types = gk_decode_map(dec, node, "types", NULL)
                                  ? gk_decoder_alloc(dec, node->count, sizeof *types)
                                  : NULL;
    for (size_t i = 0; types && i < node->count; i++) {
        const gk_yaml *value = gk_yaml_value(node, i);
        types[i] = gk_plain_property_type(gk_decode_name(dec, gk_yaml_key(node, i), "a property"),
                                          GK_NULL);
        if (value->kind == GK_YAML_MAP)
            read_settings(dec, value, &types[i]);
        else
            types[i].code = read_type_name(dec, value);
    }
    return (gk_property_types){types, types ? node->count : 0};
}
