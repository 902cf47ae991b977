#include "dialect/graflo/manifest.h"

#include "base/text.h"

enum { MAX_OBJECTS = 20000 };

static void locate(gk_translator *tr, const gk_yaml *node) {
    if (node) gk_translator_locate(tr, NULL, node->at.line);
}

const char *gk_manifest_scalar(gk_translator *tr, const gk_yaml *node, const char *what) {
    const char *text = gk_decode_text(&tr->dec, node, what);
    gk_translator_check(tr, GK_OK);
    locate(tr, node);
    return text;
}

const char *gk_manifest_text(gk_translator *tr, const gk_yaml *map, const char *key) {
    return gk_manifest_scalar(tr, gk_yaml_get(map, key), key);
}

const char *gk_manifest_require(gk_translator *tr, const gk_yaml *map, const char *what,
                                const char *key) {
    return gk_manifest_scalar(tr, gk_decode_required(&tr->dec, map, what, key), key);
}

const char *gk_manifest_item(gk_translator *tr, const gk_yaml *list, size_t index) {
    return gk_manifest_scalar(tr, gk_yaml_item(list, index), "a name");
}

const gk_yaml *gk_manifest_map(gk_translator *tr, const gk_yaml *map, const char *key) {
    const gk_yaml *node = gk_yaml_get(map, key);
    gk_decode_map(&tr->dec, node, key, NULL);
    gk_translator_check(tr, GK_OK);
    return node;
}

void gk_manifest_enter(gk_translator *tr, const gk_yaml *map, const char *what,
                       const char *const *known) {
    gk_decode_map(&tr->dec, map, what, known);
    gk_translator_check(tr, GK_OK);
    locate(tr, map);
}

/* Returns the value that an unsupported key may have, or NULL if the key is not in that list. */
static const char *default_of(const char *const *unsupported, const char *key) {
    for (size_t size = strlen(key); *unsupported; unsupported++)
        if (strcspn(*unsupported, "=") == size && strncmp(*unsupported, key, size) == 0)
            return (*unsupported)[size] ? *unsupported + size + 1 : "false";
    return NULL;
}

void gk_manifest_enter_with_defaults(gk_translator *tr, const gk_yaml *map, const char *what,
                                     const char *const *known, const char *const *unsupported) {
    gk_manifest_enter(tr, map, what, NULL);
    if (!map) return;
    gk_yaml *rest = gk_yaml_new_map(tr);
    for (size_t i = 0; i < map->count; i++) {
        const gk_yaml *key = gk_yaml_key(map, i);
        const gk_yaml *value = gk_manifest_get(map, key->text);
        const char *usual = default_of(unsupported, key->text);
        tr->at = key->at;
        if (!usual)
            gk_yaml_set(tr, rest, key->text, gk_yaml_value(map, i));
        else if (value && !(value->text && gk_text_is_word(gk_bytes_of(value->text), usual)))
            gk_translator_fail(
                tr,
                "%s is not supported in %s; remove it, run graphkiln convert, and say the "
                "same in the mapping",
                gk_quote_name(key->text).text, what);
    }
    gk_manifest_enter(tr, rest, what, known);
}

void *gk_manifest_alloc(gk_manifest *manifest, size_t size) {
    if (++manifest->object_count > MAX_OBJECTS)
        gk_translator_fail(manifest->tr,
                           "the manifest comes to more than 20,000 steps, vertices and "
                           "edges, which is the limit; split it");
    return gk_translator_alloc(manifest->tr, size);
}
