/* A schema.groovy: the types of properties, edges that are single, and indexes. */
#include "base/text.h"
#include "dialect/common/text_file.h"
#include "dialect/graph_loader/graph_loader.h"

/* The call of that name in a chain, or NULL. */
static const gk_groovy *find_call(const gk_groovy *chain, const char *name) {
    while (chain && !gk_groovy_is(chain, GK_CODE_CALL, name))
        chain = chain->target;
    return chain;
}

static const gk_node *ranged(gk_tree *tree, const char *least, const char *most) {
    gk_node *type = gk_tree_map(tree);
    gk_tree_set(tree, type, "type", "int");
    gk_tree_set(tree, type, "min", least);
    gk_tree_set(tree, type, "max", most);
    return type;
}

static const gk_node *type_in(gk_tree *tree, const gk_groovy *chain, const char *property) {
    static const char *const types[][2] = {
        {"Text", "string"},   {"Int", "int"},           {"Bigint", "int"},
        {"Varint", "int"},    {"Float", "float"},       {"Double", "float"},
        {"Decimal", "float"}, {"Boolean", "bool"},      {"Timestamp", "datetime"},
        {"Date", "date"},     {"Time", "localtime"},    {"Duration", "duration"},
        {"Uuid", "string"},   {"Inet", "string"},       {"Blob", "string"},
        {"Point", "string"},  {"Linestring", "string"}, {"Polygon", "string"}};
    if (find_call(chain, "Smallint")) return ranged(tree, "-32768", "32767");
    if (find_call(chain, "Decimal"))
        gk_tree_warn(tree,
                     "%s is a Decimal, which is stored as the nearest float; make it Text to keep "
                     "every digit",
                     property);
    if (find_call(chain, "Point") || find_call(chain, "Linestring") || find_call(chain, "Polygon"))
        gk_tree_note(tree, "%s is a shape, which is stored as its text", property);
    for (size_t i = 0; i < GK_COUNT(types); i++)
        if (find_call(chain, types[i][0])) return gk_tree_text(tree, types[i][1]);
    gk_tree_fail(tree,
                 "the property %s has no type that is known; give it one such as Text(), Int() or "
                 "Timestamp()",
                 gk_quote_name(property).text);
}

static void type_in_rules(gk_tree *tree, const gk_node *rules, const char *property,
                          const gk_node *type) {
    for (size_t i = 0; i < gk_form_count(rules); i++)
        gk_tree_put(tree, gk_tree_map_in(tree, (gk_node *)rules->items[i], "types"), property,
                    type);
}

/* JSON may give several values at once, and so keeps its own types. */
static void type_in_tables(gk_tree *tree, const char *property, const gk_node *type) {
    const gk_node *sources = gk_node_get(tree->root, "sources");
    for (size_t i = 0; i < sources->count; i++) {
        const gk_node *source = sources->items[i];
        if (gk_node_has(gk_node_get(source, "format"), "json")) continue;
        type_in_rules(tree, gk_node_get(source, "vertices"), property, type);
        type_in_rules(tree, gk_node_get(source, "edges"), property, type);
    }
}

static void collect_values(gk_tree *tree, const char *property, const gk_node *type) {
    const gk_node *labels = gk_node_get(tree->root, "labels");
    if (!gk_node_has(type, "string")) type_in_tables(tree, property, type);
    for (size_t i = 0; i < labels->count; i++) {
        gk_node *entry = (gk_node *)gk_node_value(labels, i);
        if (gk_node_get(entry, "on_conflict")->kind != GK_NODE_MAP) {
            gk_tree_put(tree, entry, "on_conflict", gk_tree_map(tree));
            gk_tree_set(tree, gk_tree_map_in(tree, entry, "on_conflict"), GK_ANY_NAME, "last");
        }
        gk_tree_set(tree, gk_tree_map_in(tree, entry, "on_conflict"), property, "collect");
    }
}

static void read_property(gk_script *script, const gk_groovy *chain, const char *name) {
    gk_tree *tree = script->tree;
    if (!find_call(chain, "create") && find_call(chain, "add")) return;
    const gk_node *type = type_in(tree, chain, name);
    if (find_call(chain, "multiple") ||
        (script->multiple_by_default && !find_call(chain, "single")))
        collect_values(tree, name, type);
    else
        gk_tree_put(tree, gk_tree_map_in(tree, tree->root, "types"), name, type);
}

/* DSE knows a vertex by its custom id if it has one, so that must be the key that the script has.
 */
static void check_custom_id(gk_script *script, const gk_groovy *chain, const gk_node *key) {
    gk_node *parts = gk_tree_list(script->tree);
    for (const gk_groovy *call = chain; call; call = call->target) {
        if (!gk_groovy_is(call, GK_CODE_CALL, "partitionKey") &&
            !gk_groovy_is(call, GK_CODE_CALL, "clusteringKey"))
            continue;
        const gk_node *names = gk_script_texts(script, call);
        for (size_t i = 0; i < names->count; i++)
            gk_tree_add_once(script->tree, parts, gk_node_item(names, i));
    }
    bool same = parts->count == gk_form_count(key);
    for (size_t i = 0; i < parts->count; i++)
        same &= gk_node_has(key, gk_node_item(parts, i));
    if (parts->count && !same)
        gk_tree_fail(script->tree,
                     "partitionKey and clusteringKey name other properties than the script's key "
                     "of this label, which is not supported; make the key name just those");
}

static void read_vertex_label(gk_script *script, const gk_groovy *chain, const char *label) {
    gk_tree *tree = script->tree;
    const gk_node *labels = gk_node_get(tree->root, "labels");
    bool indexed = find_call(chain, "materialized") || find_call(chain, "secondary");
    const gk_groovy *by = indexed ? find_call(chain, "by") : NULL;
    const gk_node *property = by ? gk_tree_text(tree, gk_script_text(script, by, 0)) : NULL;
    for (size_t i = 0; labels && i < labels->count; i++) {
        gk_node *entry = (gk_node *)gk_node_value(labels, i);
        const gk_node *own = gk_node_get(entry, "label");
        if (!gk_node_has(own ? own : gk_node_key(labels, i), label)) continue;
        if (!own) check_custom_id(script, chain, gk_node_get(entry, "key"));
        if (property && !gk_nodes_equal(gk_node_get(entry, "key"), property))
            gk_tree_index(tree, entry, property);
    }
}

/* Whether a chain has option('graph.default_property_key_cardinality').set('multiple'). */
static bool sets_multiple(gk_script *script, const gk_groovy *chain) {
    for (const gk_groovy *set = chain; (set = find_call(set, "set")); set = set->target)
        if (gk_groovy_is(set->target, GK_CODE_CALL, "option") &&
            strstr(gk_script_text(script, set->target, 0), "default_property_key_cardinality"))
            return gk_text_is_word(gk_bytes_of(gk_script_text(script, set, 0)), "multiple");
    return false;
}

static void read_edge_label(gk_tree *tree, const gk_groovy *chain, const char *name) {
    if (!find_call(chain, "single")) return;
    gk_tree_set(tree, gk_tree_edge_type(tree, name), "unique", "true");
    gk_tree_set(tree, gk_tree_edge_type(tree, name), "on_conflict", "last");
}

static void read_statement(gk_script *script, const gk_groovy *chain) {
    const gk_groovy *call;
    const gk_groovy *root = chain;
    while (root->target)
        root = root->target;
    gk_groovy_locate(script->tree, root);
    script->multiple_by_default |= sets_multiple(script, chain);
    if ((call = find_call(chain, "propertyKey")))
        read_property(script, chain, gk_script_text(script, call, 0));
    else if ((call = find_call(chain, "vertexLabel")))
        read_vertex_label(script, chain, gk_script_text(script, call, 0));
    else if ((call = find_call(chain, "edgeLabel")))
        read_edge_label(script->tree, chain, gk_script_text(script, call, 0));
    else if (!gk_groovy_is(root, GK_CODE_NAME, "system") && !find_call(chain, "config") &&
             !find_call(chain, "clear") && !find_call(chain, "describe") &&
             !(chain->kind == GK_CODE_ASSIGN && find_call(gk_groovy_part(chain, 0), "schema")))
        gk_tree_fail(
            script->tree,
            "a schema may have only propertyKey, vertexLabel and edgeLabel; remove this statement");
}

void gk_loader_read_schema(gk_script *script, const char *path) {
    gk_tree *tree = script->tree;
    gk_vector statements =
        gk_script_statements(script, gk_groovy_read(tree, path, gk_tree_read(tree, path)));
    for (size_t i = 0; i < statements.count; i++)
        read_statement(script, statements.items[i]);
}
