/* A manifest's vertex types and edges, and the names under which db_profile stores them. */
#include "base/text.h"
#include "dialect/graflo/graflo.h"

enum { MOST_FIELDS = 2000 };

static void add_names(gk_tree *tree, gk_node *list, const gk_node *names) {
    if (gk_form_count(names) > MOST_FIELDS)
        gk_tree_fail(tree, "there are more than 2,000 fields, which is the limit");
    for (size_t i = 0; i < gk_form_count(names); i++)
        gk_tree_add_once(tree, list, gk_graflo_item(tree, names, i));
}

gk_node *gk_graflo_properties(gk_tree *tree, const gk_node *owner, gk_node *types) {
    static const char *const keys[] = {"name",      "type",     "item_type", "description",
                                       "semantics", "reserved", NULL};
    const gk_node *all = gk_node_get(owner, "properties");
    gk_node *names = gk_tree_list(tree);
    if (gk_form_count(all) > MOST_FIELDS)
        gk_tree_fail(tree, "there are more than 2,000 properties, which is the limit");
    for (size_t i = 0; i < gk_form_count(all); i++) {
        const gk_node *item = gk_form_item(all, i);
        bool typed = item->kind == GK_NODE_MAP;
        if (typed)
            gk_graflo_enter_with_defaults(tree, item, "a property", keys,
                                          (const char *[]){"merge=replace", NULL});
        const char *name =
            typed ? gk_graflo_need(tree, item, "a property", "name") : gk_graflo_item(tree, all, i);
        gk_tree_add_once(tree, names, name);
        if (types) gk_tree_set(tree, types, name, gk_graflo_text(tree, item, "type"));
    }
    return names;
}

static void read_secondaries(gk_tree *tree, gk_vertex_type *type) {
    const gk_node *all = gk_node_get(type->node, "secondary_identities");
    for (size_t i = 0; i < gk_form_count(all); i++) {
        const gk_node *item = gk_form_item(all, i);
        const char *name = gk_graflo_text(tree, item, "name");
        if (item->kind == GK_NODE_MAP) {
            gk_graflo_enter(tree, item, "a secondary identity",
                            (const char *[]){"name", "fields", NULL});
            item = gk_form_require(&tree->form, item, "a secondary identity", "fields");
        }
        add_names(tree,
                  gk_tree_list_in(tree, type->secondaries,
                                  name ? name : gk_tree_format(tree, "secondary_%zu", i)),
                  item);
        add_names(tree, type->properties, item);
    }
}

static void read_funnel(gk_tree *tree, const gk_node *funnel, gk_vertex_type *type) {
    gk_graflo_enter(tree, funnel, "identity_funnel",
                    (const char *[]){"digest", "include_branch_id", "branches", NULL});
    gk_form_choice(&tree->form, gk_node_get(funnel, "digest"), "digest",
                   (const char *[]){"sha256", NULL});
    const gk_node *branches = gk_form_require(&tree->form, funnel, "identity_funnel", "branches");
    for (size_t i = 0; i < gk_form_count(branches); i++) {
        const gk_node *branch = gk_form_item(branches, i);
        gk_graflo_enter(tree, branch, "a branch",
                        (const char *[]){"id", "fields", "when_all_present", NULL});
        if (gk_form_count(gk_node_get(branch, "fields")) == 0)
            gk_tree_fail(tree, "a branch needs \"fields\"");
        add_names(tree, type->sources, gk_node_get(branch, "fields"));
        add_names(tree, type->properties, gk_node_get(branch, "when_all_present"));
    }
}

static void read_identity(gk_tree *tree, const gk_node *config, gk_vertex_type *type) {
    const gk_node *node = type->node;
    const gk_node *funnel = gk_node_get(node, "identity_funnel");
    type->minted = gk_form_flag(&tree->form, node, "blank", false) ||
                   gk_form_flag(&tree->form, node, "assigned", false);
    add_names(tree, type->sources, gk_node_get(node, "hash_identity_properties"));
    if (funnel) read_funnel(tree, funnel, type);
    if (type->sources->count == 0) add_names(tree, type->identity, gk_node_get(node, "identity"));
    if (type->identity->count == 0 && (type->minted || type->sources->count))
        gk_tree_add_text(tree, type->identity, "id");
    if (type->identity->count == 0 &&
        gk_form_flag(&tree->form, config, "identity_from_all_properties", true))
        add_names(tree, type->identity, type->properties);
    gk_graflo_enter(tree, node, "a vertex", NULL);
    if (type->identity->count == 0)
        gk_tree_fail(tree, "%s has no identity; give it one", type->name);
    add_names(tree, type->sources, type->identity);
    add_names(tree, type->properties, type->sources);
}

static void read_vertex(gk_manifest *manifest, const gk_node *config, const gk_node *node) {
    static const char *const keys[] = {"name",
                                       "properties",
                                       "identity",
                                       "filters",
                                       "blank",
                                       "assigned",
                                       "hash_identity_properties",
                                       "identity_funnel",
                                       "secondary_identities",
                                       "description",
                                       "semantics",
                                       NULL};
    gk_tree *tree = manifest->tree;
    gk_graflo_enter(tree, node, "a vertex", keys);
    gk_vertex_type *type = gk_graflo_new(manifest, sizeof *type);
    *type = (gk_vertex_type){node,
                             gk_graflo_need(tree, node, "a vertex", "name"),
                             .types = gk_tree_map(tree),
                             .identity = gk_tree_list(tree),
                             .sources = gk_tree_list(tree),
                             .secondaries = gk_tree_map(tree)};
    for (size_t i = 0; i < manifest->vertex_types.count; i++)
        if (gk_same_text(((gk_vertex_type *)manifest->vertex_types.items[i])->name, type->name))
            gk_tree_fail(tree, "two vertices are named %s; rename one",
                         gk_quote_name(type->name).text);
    if (gk_same_text(type->name, GK_ANY_NAME))
        gk_tree_fail(tree, "a vertex may not be named *; rename it");
    type->properties = gk_graflo_properties(tree, node, type->types);
    read_identity(tree, config, type);
    read_secondaries(tree, type);
    manifest->mints |= type->minted;
    gk_tree_push(tree, &manifest->vertex_types, type);
}

gk_vertex_type *gk_graflo_vertex_type(const gk_manifest *manifest, const char *name) {
    gk_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < manifest->vertex_types.count; i++) {
        gk_vertex_type *type = manifest->vertex_types.items[i];
        if (strcmp(type->name, name) == 0) return type;
    }
    for (size_t i = 0; i < manifest->vertex_types.count; i++)
        gk_nearest_offer(&nearest, ((gk_vertex_type *)manifest->vertex_types.items[i])->name);
    gk_tree_fail(manifest->tree, "the schema has no vertex %s; the nearest is %s",
                 gk_quote_name(name).text, gk_quote_name(nearest.best ? nearest.best : "").text);
}

static void read_identities(gk_tree *tree, gk_schema_edge *edge) {
    const gk_node *all = gk_node_get(edge->node, "identities");
    for (size_t i = 0; i < gk_form_count(all); i++) {
        const gk_node *tokens =
            gk_form_item(all, 0)->kind == GK_NODE_TEXT ? all : gk_form_item(all, i);
        if (i == 0) edge->identity = gk_tree_list(tree);
        for (size_t j = 0; j < gk_form_count(tokens); j++) {
            const char *token = gk_graflo_item(tree, tokens, j);
            if (strcmp(token, "source") == 0 || strcmp(token, "target") == 0) continue;
            gk_tree_add_once(tree, edge->properties, token);
            if (i == 0) gk_tree_add_once(tree, edge->identity, token);
        }
    }
}

static void read_edge(gk_manifest *manifest, const gk_node *node) {
    static const char *const keys[] = {"source",      "target",     "relation",
                                       "properties",  "identities", "directed",
                                       "description", "semantics",  NULL};
    gk_tree *tree = manifest->tree;
    gk_graflo_enter_with_defaults(tree, node, "an edge", keys,
                                  (const char *[]){"type=direct", "by", NULL});
    gk_schema_edge *edge = gk_graflo_new(manifest, sizeof *edge);
    edge->node = node;
    edge->ends[0] =
        gk_graflo_vertex_type(manifest, gk_graflo_need(tree, node, "an edge", "source"));
    edge->ends[1] =
        gk_graflo_vertex_type(manifest, gk_graflo_need(tree, node, "an edge", "target"));
    edge->relation = gk_graflo_text(tree, node, "relation");
    edge->properties = gk_graflo_properties(tree, node, NULL);
    read_identities(tree, edge);
    if (!gk_form_flag(&tree->form, node, "directed", true))
        gk_tree_note(tree,
                     "an edge that is not directed is stored once, from its source to its target");
    gk_tree_push(tree, &manifest->edges, edge);
}

static void read_labels(gk_manifest *manifest, const gk_node *names) {
    gk_tree *tree = manifest->tree;
    gk_node *taken = gk_tree_list(tree);
    for (size_t i = 0; names && i < names->count; i++) {
        const char *name = gk_node_key(names, i)->text;
        const char *label = gk_graflo_text(tree, names, name);
        gk_graflo_vertex_type(manifest, name)->label = label;
    }
    for (size_t i = 0; names && i < manifest->vertex_types.count; i++) {
        const gk_vertex_type *type = manifest->vertex_types.items[i];
        const char *label = type->label ? type->label : type->name;
        if (gk_node_has(taken, label))
            gk_tree_fail(tree,
                         "vertex_storage_names stores two vertices as %s, which is not supported; "
                         "give each its own name",
                         gk_quote_name(label).text);
        gk_tree_add_text(tree, taken, label);
    }
}

/* One with a purpose describes a further copy of an edge, which no resource writes. */
static void read_edge_spec(gk_manifest *manifest, const gk_node *spec) {
    static const char *const keys[] = {"source",        "target",  "relation",     "purpose",
                                       "relation_name", "indexes", "indexes_mode", NULL};
    gk_tree *tree = manifest->tree;
    gk_graflo_enter_with_defaults(tree, spec, "edge_specs", keys,
                                  (const char *[]){"property_names", NULL});
    const char *name = gk_graflo_text(tree, spec, "relation_name");
    if (!name || gk_node_get(spec, "purpose")) return;
    for (size_t i = 0; i < manifest->edges.count; i++) {
        gk_schema_edge *edge = manifest->edges.items[i];
        if (!gk_same_text(gk_graflo_text(tree, spec, "source"), edge->ends[0]->name) ||
            !gk_same_text(gk_graflo_text(tree, spec, "target"), edge->ends[1]->name) ||
            !gk_same_text(gk_graflo_text(tree, spec, "relation"), edge->relation))
            continue;
        edge->stored_as = name;
        return;
    }
    gk_tree_fail(tree, "this entry of edge_specs names no edge of the schema; correct it");
}

static void warn_of_unique_indexes(gk_tree *tree, const gk_node *node) {
    if (gk_form_flag(&tree->form, node, "unique", false))
        gk_tree_warn(tree,
                     "%s:%zu: this index is not checked; only identities are held to be unique",
                     tree->mapping->path, node->line);
    for (size_t i = 0; node && i < node->count << (node->kind == GK_NODE_MAP); i++)
        warn_of_unique_indexes(tree, node->items[i]);
}

static void read_profile(gk_manifest *manifest, const gk_node *profile) {
    static const char *const keys[] = {"db_flavor",
                                       "target_namespace",
                                       "vertex_storage_names",
                                       "vertex_indexes",
                                       "edge_specs",
                                       "default_property_values",
                                       NULL};
    gk_tree *tree = manifest->tree;
    const gk_node *specs = gk_node_get(profile, "edge_specs");
    gk_graflo_enter_with_defaults(
        tree, profile, "db_profile", keys,
        (const char *[]){"vertex_property_names", "native_inverses", NULL});
    gk_graflo_enter_with_defaults(tree, gk_node_get(profile, "default_property_values"),
                                  "default_property_values", (const char *[]){"nothing", NULL},
                                  (const char *[]){"vertices", "edges", NULL});
    read_labels(manifest, gk_graflo_map(tree, profile, "vertex_storage_names"));
    for (size_t i = 0; i < gk_form_count(specs); i++)
        read_edge_spec(manifest, gk_form_item(specs, i));
    const gk_node *indexes = gk_graflo_map(tree, profile, "vertex_indexes");
    for (size_t i = 0; indexes && i < indexes->count; i++)
        warn_of_unique_indexes(tree, gk_node_value(indexes, i));
    warn_of_unique_indexes(tree, specs);
}

void gk_graflo_read_schema(gk_manifest *manifest, const gk_node *schema) {
    gk_tree *tree = manifest->tree;
    const gk_node *graph = gk_graflo_either(schema, "graph", "core_schema");
    const gk_node *config = gk_node_get(graph, "vertex_config");
    const gk_node *edges = gk_node_get(gk_node_get(graph, "edge_config"), "edges");
    gk_graflo_enter(tree, schema, "schema",
                    (const char *[]){"metadata", "graph", "core_schema", "db_profile", NULL});
    gk_graflo_enter(tree, graph, "graph", (const char *[]){"vertex_config", "edge_config", NULL});
    gk_graflo_enter(tree, gk_node_get(graph, "edge_config"), "edge_config",
                    (const char *[]){"edges", "inverses", "symmetric", NULL});
    gk_graflo_enter(
        tree, config, "vertex_config",
        (const char *[]){"vertices", "identity_from_all_properties", "force_types", NULL});
    const gk_node *vertices = gk_node_get(config, "vertices");
    if (!vertices)
        gk_tree_fail(tree, "the schema needs graph, with vertex_config and its vertices");
    for (size_t i = 0; i < gk_form_count(vertices); i++)
        read_vertex(manifest, config, gk_form_item(vertices, i));
    for (size_t i = 0; i < gk_form_count(edges); i++)
        read_edge(manifest, gk_form_item(edges, i));
    read_profile(manifest, gk_node_get(schema, "db_profile"));
}
