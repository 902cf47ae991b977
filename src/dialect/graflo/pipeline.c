#include "dialect/graflo/pipeline.h"

#include <inttypes.h>

gk_graflo_field *gk_graflo_fields_find(const gk_ptrs *fields, const char *name) {
    for (size_t i = 0; i < fields->count; i++)
        if (strcmp(((gk_graflo_field *)fields->items[i])->name, name) == 0) return fields->items[i];
    return NULL;
}

const gk_term *gk_graflo_fields_get(const gk_ptrs *fields, const char *name) {
    const gk_graflo_field *field = gk_graflo_fields_find(fields, name);
    return field ? field->value : NULL;
}

gk_graflo_field *gk_graflo_fields_set(gk_translator *tr, gk_ptrs *fields, const char *name,
                                      const gk_term *value) {
    gk_graflo_field *field = gk_graflo_fields_find(fields, name);
    if (!field) gk_ptrs_add(tr, fields, field = gk_translator_alloc(tr, sizeof *field));
    *field = (gk_graflo_field){name, .value = value};
    return field;
}

const gk_term *gk_graflo_read_field(gk_graflo_pipeline *pipeline, const gk_graflo_level *level,
                                    const char *name) {
    gk_translator *tr = pipeline->tr;
    if (level->element)
        return gk_term_let(tr, name,
                           gk_term_make(tr, GK_NULL, "member(@, #)", level->element, name));
    if (gk_graflo_fields_find(&pipeline->casts, name))
        return gk_graflo_fields_get(&pipeline->casts, name);
    gk_yaml_add_once(tr, pipeline->columns, name);
    return gk_term_column(tr, name, pipeline->json ? GK_NULL : GK_STRING);
}

/* Returns whether a rename hides a field. It hides its old names until other steps have consumed
 * all of the new ones. */
static bool hides(const gk_transform_output *output, const char *name, const void *step) {
    if (!gk_yaml_find(output->renames, name)) return false;
    for (size_t i = 0; i < output->fields.count; i++)
        if (gk_graflo_field_is_visible(output->fields.items[i], step)) return true;
    return false;
}

/* A transform whose input is missing does nothing, and so leaves the field under its output
 * visible. A transform that fails hides that field. */
const gk_term *gk_graflo_lookup(gk_graflo_pipeline *pipeline, const gk_graflo_level *level,
                                const char *name, const void *step) {
    gk_translator *tr = pipeline->tr;
    const gk_term *value = NULL;
    const gk_term *succeeded = NULL;
    for (size_t i = level->outputs.count; i-- > 0;) {
        const gk_transform_output *output = level->outputs.items[i];
        const gk_graflo_field *field = gk_graflo_fields_find(&output->fields, name);
        bool visible = gk_graflo_field_is_visible(field, step);
        if (visible)
            value = gk_term_coalesce(tr, value, gk_term_only_if(tr, succeeded, field->value));
        if ((visible && field->replaces) || hides(output, name, step)) return value;
        if (field && field->succeeded) succeeded = gk_term_and(tr, succeeded, field->succeeded);
    }
    return gk_term_coalesce(
        tr, value, gk_term_only_if(tr, succeeded, gk_graflo_read_field(pipeline, level, name)));
}

const gk_term *gk_graflo_lookup_path(gk_graflo_pipeline *pipeline, const gk_graflo_level *level,
                                     const char *name, const void *step) {
    gk_translator *tr = pipeline->tr;
    const gk_term *own = gk_graflo_lookup(pipeline, level, name, step);
    const gk_term *value = NULL;
    if (!pipeline->json || !strchr(name, '.')) return own;
    for (const char *at = name, *end = name; *end; at = end + 1) {
        end = strchrnul(at, '.');
        const char *key =
            gk_translator_copy(tr, (gk_bytes){(const uint8_t *)at, (size_t)(end - at)});
        int64_t index;
        if (at == name)
            value = gk_graflo_lookup(pipeline, level, key, step);
        else if (gk_parse_int(gk_bytes_of(key), &(gk_parse_options){0}, &index))
            value = gk_term_make(tr, GK_NULL, "member(@, #)", value, key);
        else
            value = gk_term_make(
                tr, GK_NULL, "CASE typeOf(@) WHEN 'list' THEN @[~] ELSE member(@, #) END", value,
                value, gk_translator_format(tr, "%" PRId64, index), value, key);
        value = gk_term_let(tr, key, value);
    }
    return gk_term_coalesce(tr, own, value);
}

const gk_term *gk_graflo_map_value(gk_translator *tr, const char *field, const gk_term *value,
                                   const gk_yaml *map) {
    gk_ptrs cases = {0};
    if (value && value->type != GK_STRING)
        value = gk_term_make(tr, GK_STRING, "toStringOrNull(@)", value);
    for (size_t i = 0; map && i < map->count; i++) {
        const char *key = gk_yaml_key(map, i)->text;
        gk_ptrs_add(tr, &cases,
                    gk_term_make(tr, GK_NULL, "WHEN # THEN #", key,
                                 gk_manifest_require(tr, map, "the map", key)));
    }
    if (cases.count)
        value = gk_term_make(tr, GK_STRING, "CASE @ @ ELSE @ END", value,
                             gk_term_join(tr, &cases, " "), value);
    return gk_term_let(tr, field, value);
}
