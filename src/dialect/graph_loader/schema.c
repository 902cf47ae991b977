#include "dialect/graph_loader/schema.h"

#include "base/text.h"
#include "dialect/common/text_file.h"

/* Finds the call of that name in a chain of calls, or returns NULL. */
static const gk_groovy *find_call(const gk_groovy *chain, const char *name) {
    while (chain && !gk_groovy_is(chain, GK_GROOVY_CALL, name))
        chain = chain->target;
    return chain;
}

static const gk_yaml *ranged_int(gk_translator *tr, const char *min, const char *max) {
    gk_yaml *type = gk_yaml_new_map(tr);
    gk_yaml_set_text(tr, type, "type", "int");
    gk_yaml_set_text(tr, type, "min", min);
    gk_yaml_set_text(tr, type, "max", max);
    return type;
}

static const gk_yaml *property_type(gk_translator *tr, const gk_groovy *chain,
                                    const char *property) {
    static const char *const types[][2] = {
        {"Text", "string"},   {"Int", "int"},           {"Bigint", "int"},
        {"Varint", "int"},    {"Float", "float"},       {"Double", "float"},
        {"Decimal", "float"}, {"Boolean", "bool"},      {"Timestamp", "datetime"},
        {"Date", "date"},     {"Time", "localtime"},    {"Duration", "duration"},
        {"Uuid", "string"},   {"Inet", "string"},       {"Blob", "string"},
        {"Point", "string"},  {"Linestring", "string"}, {"Polygon", "string"}};
    if (find_call(chain, "Smallint")) return ranged_int(tr, "-32768", "32767");
    if (find_call(chain, "Decimal"))
        gk_translator_warn(
            tr,
            "%s is a Decimal, which is stored as the nearest float; make it Text to keep "
            "every digit",
            property);
    if (find_call(chain, "Point") || find_call(chain, "Linestring") || find_call(chain, "Polygon"))
        gk_translator_note(tr, "%s is a shape, which is stored as its text", property);
    for (size_t i = 0; i < GK_COUNT(types); i++)
        if (find_call(chain, types[i][0])) return gk_yaml_new_text(tr, types[i][1]);
    gk_translator_fail(
        tr,
        "the property %s has no type that is known; give it one such as Text(), Int() or "
        "Timestamp()",
        gk_quote_name(property).text);
}

static void set_type_in_rules(gk_translator *tr, const gk_yaml *rules, const char *property,
                              const gk_yaml *type) {
    for (size_t i = 0; i < gk_yaml_count(rules); i++)
        gk_yaml_set(tr, gk_yaml_ensure_map(tr, (gk_yaml *)rules->items[i], "types"), property,
                    type);
}

/* Gives a multiple() property its type in every source but those of JSON, where a field may give
 * several values at once and so keeps its own type. */
static void set_type_in_text_sources(gk_translator *tr, const char *property, const gk_yaml *type) {
    const gk_yaml *sources = gk_yaml_get(tr->root, "sources");
    for (size_t i = 0; i < sources->count; i++) {
        const gk_yaml *source = sources->items[i];
        if (gk_yaml_has(gk_yaml_get(source, "format"), "json")) continue;
        set_type_in_rules(tr, gk_yaml_get(source, "vertices"), property, type);
        set_type_in_rules(tr, gk_yaml_get(source, "edges"), property, type);
    }
}

static void collect_values(gk_translator *tr, const char *property, const gk_yaml *type) {
    const gk_yaml *labels = gk_yaml_get(tr->root, "labels");
    if (!gk_yaml_has(type, "string")) set_type_in_text_sources(tr, property, type);
    for (size_t i = 0; i < labels->count; i++) {
        gk_yaml *entry = (gk_yaml *)gk_yaml_value(labels, i);
        if (gk_yaml_get(entry, "on_conflict")->kind != GK_YAML_MAP) {
            gk_yaml_set(tr, entry, "on_conflict", gk_yaml_new_map(tr));
            gk_yaml_set_text(tr, gk_yaml_ensure_map(tr, entry, "on_conflict"), GK_ANY_NAME, "last");
        }
        gk_yaml_set_text(tr, gk_yaml_ensure_map(tr, entry, "on_conflict"), property, "collect");
    }
}

static void read_property(gk_script *script, const gk_groovy *chain, const char *name,
                          bool multiple_by_default) {
    gk_translator *tr = script->tr;
    if (!find_call(chain, "create") && find_call(chain, "add")) return;
    const gk_yaml *type = property_type(tr, chain, name);
    if (find_call(chain, "multiple") || (multiple_by_default && !find_call(chain, "single")))
        collect_values(tr, name, type);
    else
        gk_yaml_set(tr, gk_yaml_ensure_map(tr, tr->root, "types"), name, type);
}

/* Checks that a label's custom id, if it has one, is the key that the script uses. DSE identifies
 * the label's vertices by that id. */
static void check_custom_id(gk_script *script, const gk_groovy *chain, const gk_yaml *key) {
    gk_yaml *parts = gk_yaml_new_list(script->tr);
    for (const gk_groovy *call = chain; call; call = call->target) {
        if (!gk_groovy_is(call, GK_GROOVY_CALL, "partitionKey") &&
            !gk_groovy_is(call, GK_GROOVY_CALL, "clusteringKey"))
            continue;
        const gk_yaml *names = gk_script_texts(script, call);
        for (size_t i = 0; i < names->count; i++)
            gk_yaml_add_once(script->tr, parts, gk_yaml_text_at(names, i));
    }
    if (parts->count && !gk_yaml_same_set(parts, key))
        gk_translator_fail(
            script->tr,
            "partitionKey and clusteringKey name other properties than the script's key "
            "of this label, which is not supported; make the key name just those");
}

static void read_vertex_label(gk_script *script, const gk_groovy *chain, const char *label) {
    gk_translator *tr = script->tr;
    const gk_yaml *labels = gk_yaml_get(tr->root, "labels");
    bool indexed = find_call(chain, "materialized") || find_call(chain, "secondary");
    const gk_groovy *by = indexed ? find_call(chain, "by") : NULL;
    const gk_yaml *property = by ? gk_yaml_new_text(tr, gk_script_text(script, by, 0)) : NULL;
    for (size_t i = 0; labels && i < labels->count; i++) {
        gk_yaml *entry = (gk_yaml *)gk_yaml_value(labels, i);
        const gk_yaml *own = gk_yaml_get(entry, "label");
        if (!gk_yaml_has(own ? own : gk_yaml_key(labels, i), label)) continue;
        if (!own) check_custom_id(script, chain, gk_yaml_get(entry, "key"));
        if (property && !gk_yaml_equal(gk_yaml_get(entry, "key"), property))
            gk_emit_index(tr, entry, property);
    }
}

/* Returns whether a chain has option('graph.default_property_key_cardinality').set('multiple'). */
static bool sets_multiple(gk_script *script, const gk_groovy *chain) {
    for (const gk_groovy *set = chain; (set = find_call(set, "set")); set = set->target)
        if (gk_groovy_is(set->target, GK_GROOVY_CALL, "option") &&
            strstr(gk_script_text(script, set->target, 0), "default_property_key_cardinality"))
            return gk_text_is_word(gk_bytes_of(gk_script_text(script, set, 0)), "multiple");
    return false;
}

static void read_edge_label(gk_translator *tr, const gk_groovy *chain, const char *name) {
    if (!find_call(chain, "single")) return;
    gk_yaml_set_text(tr, gk_emit_edge_type(tr, name), "unique", "true");
    gk_yaml_set_text(tr, gk_emit_edge_type(tr, name), "on_conflict", "last");
}

static void read_statement(gk_script *script, const gk_groovy *chain, bool *multiple_by_default) {
    const gk_groovy *call;
    const gk_groovy *root = chain;
    while (root->target)
        root = root->target;
    gk_groovy_locate(script->tr, root);
    *multiple_by_default |= sets_multiple(script, chain);
    if ((call = find_call(chain, "propertyKey")))
        read_property(script, chain, gk_script_text(script, call, 0), *multiple_by_default);
    else if ((call = find_call(chain, "vertexLabel")))
        read_vertex_label(script, chain, gk_script_text(script, call, 0));
    else if ((call = find_call(chain, "edgeLabel")))
        read_edge_label(script->tr, chain, gk_script_text(script, call, 0));
    else if (!gk_groovy_is(root, GK_GROOVY_NAME, "system") && !find_call(chain, "config") &&
             !find_call(chain, "clear") && !find_call(chain, "describe") &&
             !(chain->kind == GK_GROOVY_ASSIGN && find_call(gk_groovy_child(chain, 0), "schema")))
        gk_translator_fail(
            script->tr,
            "a schema may have only propertyKey, vertexLabel and edgeLabel; remove this statement");
}

void gk_graph_loader_read_schema(gk_script *script, const char *path) {
    gk_translator *tr = script->tr;
    gk_ptrs statements =
        gk_script_statements(script, gk_groovy_parse_file(tr, path, gk_text_file_load(tr, path)));
    bool multiple_by_default = false;
    for (size_t i = 0; i < statements.count; i++)
        read_statement(script, statements.items[i], &multiple_by_default);
}
