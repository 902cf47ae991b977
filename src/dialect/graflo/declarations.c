/* The labels and edge types of a manifest's mapping, from what its resources may yield. */
#include "base/text.h"
#include "dialect/graflo/graflo.h"

static gk_type declared_type(const gk_vertex_type *type, const char *field) {
    static const struct {
        const char *word;
        gk_type type;
    } types[] = {{"string", GK_STRING}, {"uuid", GK_STRING}, {"datetime", GK_STRING},
                 {"int", GK_INT},       {"uint", GK_INT},    {"float", GK_FLOAT},
                 {"double", GK_FLOAT},  {"bool", GK_BOOL}};
    const gk_node *name = gk_node_get(type->types, field);
    for (size_t i = 0; name && i < GK_COUNT(types); i++)
        if (gk_text_is_word(gk_bytes_of(name->text), types[i].word)) return types[i].type;
    return GK_NULL;
}

/* The type of a field wherever it is stored, or GK_NULL if it may have several. The schema's word
 * is taken only where the data would decide. */
static gk_type type_of(const gk_manifest *manifest, const gk_vertex_type *type, const char *field) {
    gk_type found = GK_NULL;
    for (size_t i = 0; i < manifest->walks.count; i++) {
        const gk_graflo_pipeline *walk = manifest->walks.items[i];
        for (size_t j = 0; j < walk->sightings.count; j++) {
            const gk_sighting *vertex = walk->sightings.items[j];
            const gk_term *value = vertex->type == type && !vertex->lookup_only
                                       ? gk_fields_get(&vertex->fields, field)
                                       : NULL;
            if (value && (!value->type || (found && found != value->type)))
                return declared_type(type, field);
            if (value) found = value->type;
        }
    }
    return found ? found : GK_STRING;
}

static void state_types(const gk_manifest *manifest, const gk_vertex_type *type,
                        const gk_node *fields) {
    gk_tree *tree = manifest->tree;
    for (size_t i = 0; i < fields->count; i++) {
        gk_type own = type_of(manifest, type, gk_node_item(fields, i));
        if (own && own != GK_STRING)
            gk_tree_set(tree, gk_tree_map_in(tree, gk_tree_label(tree, type->name), "types"),
                        gk_node_item(fields, i), gk_type_code_name((gk_type_code)own));
    }
}

/* A key has one type. An identity that may have several stays among the properties as it is, with
 * an index, and its text is the key. */
static void declare_label(const gk_manifest *manifest, gk_vertex_type *type) {
    gk_tree *tree = manifest->tree;
    gk_graflo_enter(tree, type->node, "a vertex", NULL);
    gk_node *entry = gk_tree_label(tree, type->name);
    for (size_t i = 0; i < type->identity->count; i++)
        type->hidden |= !type_of(manifest, type, gk_node_item(type->identity, i));
    for (size_t i = 0; i < type->identity->count; i++)
        gk_tree_add_text(tree, gk_tree_list_in(tree, entry, "key"),
                         gk_tree_format(tree, "%s%s", gk_node_item(type->identity, i),
                                        type->hidden ? " as text" : ""));
    gk_tree_set(tree, entry, "label", type->label);
    if (type->hidden) gk_tree_set(tree, entry, "keep_key", "false");
    if (type->hidden) gk_tree_index(tree, entry, type->identity);
    if (type->identity->count > 1) gk_tree_set(tree, entry, "partial_key", "true");
    gk_tree_set(tree, entry, "on_conflict", "last");
    state_types(manifest, type, type->identity);
    for (size_t i = 0; i < type->secondaries->count; i++) {
        state_types(manifest, type, gk_node_value(type->secondaries, i));
        gk_tree_index(tree, entry, gk_node_value(type->secondaries, i));
    }
    if (!type->filtered && gk_form_count(gk_node_get(type->node, "filters")))
        gk_tree_warn(
            tree,
            "the filters of %s do nothing: as in GraFlo, they apply only to what a transform gives",
            type->name);
}

/* A relation from the data may turn out to be any. */
static bool may_be(const gk_tie *link, const char *name) {
    return !link->undeclared && (link->relation || gk_same_text(link->type, name));
}

static void check_identity(gk_tree *tree, const gk_tie *link, const char *name,
                           const gk_node *identity) {
    tree->at = link->at;
    for (size_t i = 0; i < identity->count; i++) {
        const char *field = gk_node_item(identity, i);
        if (gk_fields_find(&link->fields, field) && !gk_node_has(link->identity, field))
            gk_tree_fail(tree,
                         "%s tells some edges of the relation %s apart but not these, which is not "
                         "supported; give them the same identities",
                         gk_quote_name(field).text, gk_quote_name(name).text);
    }
}

/* An edge type has one identity, whatever its ends. */
static void declare_edge_type(gk_tree *tree, const gk_vector *links, const char *name) {
    if (gk_node_get(gk_node_get(tree->root, "edge_types"), name)) return;
    gk_node *entry = gk_tree_edge_type(tree, name);
    gk_node *identity = gk_tree_list(tree);
    for (size_t i = 0; i < links->count; i++) {
        const gk_tie *link = links->items[i];
        for (size_t j = 0; may_be(link, name) && j < link->identity->count; j++)
            gk_tree_add_once(tree, identity, gk_node_item(link->identity, j));
    }
    gk_tree_put(tree, entry, "unique", identity->count ? identity : gk_tree_text(tree, "true"));
    gk_tree_set(tree, entry, "on_conflict", "last");
    for (size_t i = 0; i < links->count; i++)
        if (may_be(links->items[i], name)) check_identity(tree, links->items[i], name, identity);
}

void gk_graflo_declare(gk_manifest *manifest) {
    gk_tree *tree = manifest->tree;
    gk_vector links = {0};
    for (size_t i = 0; i < manifest->vertex_types.count; i++)
        declare_label(manifest, manifest->vertex_types.items[i]);
    for (size_t i = 0; i < manifest->walks.count; i++) {
        const gk_graflo_pipeline *walk = manifest->walks.items[i];
        for (size_t j = 0; j < walk->links.count; j++)
            gk_tree_push(tree, &links, walk->links.items[j]);
    }
    for (size_t i = 0; i < links.count; i++) {
        const gk_tie *link = links.items[i];
        tree->at = link->at;
        if (!link->undeclared)
            declare_edge_type(tree, &links, link->relation ? GK_ANY_NAME : link->type);
    }
}
