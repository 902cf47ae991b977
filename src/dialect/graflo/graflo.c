/* A manifest's resources, and the files of each. */
#include "dialect/graflo/graflo.h"

#include "base/text.h"
#include "dialect/common/paths.h"

static const gk_advice advice = {.encoding = "the resource's encoding: "};

bool gk_is_manifest(const gk_node *root) {
    return !gk_node_find(root, "sources") &&
           (gk_node_find(root, "ingestion_model") || gk_node_find(root, "schema") ||
            gk_node_find(root, "graph_schema"));
}

static bool serves(gk_tree *tree, const gk_node *bindings, const gk_node *connector,
                   const char *resource) {
    const gk_node *pairs = gk_node_get(bindings, "resource_connector");
    const char *name = gk_graflo_text(tree, connector, "name");
    bool paired = gk_same_text(gk_graflo_text(tree, connector, "resource_name"), resource);
    for (size_t i = 0; i < gk_form_count(pairs); i++) {
        const gk_node *pair = gk_form_item(pairs, i);
        gk_graflo_enter(tree, pair, "a resource's connector",
                        (const char *[]){"resource", "connector", NULL});
        paired |= gk_same_text(gk_graflo_need(tree, pair, "the entry", "resource"), resource) &&
                  gk_same_text(gk_graflo_need(tree, pair, "the entry", "connector"), name);
    }
    return paired;
}

static void check_connector(gk_tree *tree, const gk_node *connector, const char *resource) {
    static const char *const known[] = {"name", "regex", "sub_path", "resource_name", "hash"};
    gk_graflo_enter(tree, connector, "a connector", NULL);
    for (size_t i = 0; i < connector->count; i++) {
        const char *key = gk_node_key(connector, i)->text;
        size_t j = 0;
        while (j < GK_COUNT(known) && strcmp(known[j], key) != 0)
            j++;
        if (j == GK_COUNT(known) && gk_graflo_given(connector, key))
            gk_tree_fail(tree,
                         "a connector with %s is not supported, only one of files; save the rows "
                         "as CSV or JSON, and give them with --bind %s=PATH",
                         gk_quote_name(key).text, resource);
    }
}

/* `unmatched` gets what to say of a connector without files. */
static const gk_node *find_files(gk_tree *tree, const gk_node *bindings, const char *resource,
                                 const char **unmatched) {
    const gk_node *connectors = gk_node_get(bindings, "connectors");
    gk_node *files = gk_tree_bound_files(tree, resource);
    if (files) return files;
    files = gk_tree_list(tree);
    for (size_t i = 0; i < gk_form_count(connectors); i++) {
        const gk_node *connector = gk_form_item(connectors, i);
        if (!serves(tree, bindings, connector, resource)) continue;
        check_connector(tree, connector, resource);
        const char *folder = gk_graflo_text(tree, connector, "sub_path");
        const char *regex = gk_graflo_text(tree, connector, "regex");
        const gk_node *found = gk_tree_seek_files(tree, folder ? folder : "", regex ? regex : "",
                                                  GK_MATCH_PART, false);
        if (found->count == 0)
            *unmatched = gk_tree_format(
                tree, "%s:%zu: no file in %s matches %s; correct that, or use --bind %s=PATH",
                tree->mapping->path, tree->at.line, folder ? folder : "./", regex ? regex : ".*",
                resource);
        for (size_t j = 0; j < found->count; j++)
            gk_tree_add(tree, files, found->items[j]);
    }
    return files;
}

static bool descends(const gk_node *node) {
    bool found = gk_node_get(node, "any_key") ||
                 (gk_node_get(node, "key") && gk_graflo_either(node, "pipeline", "apply"));
    for (size_t i = 0; i < node->count << (node->kind == GK_NODE_MAP); i++)
        found |= descends(node->items[i]);
    return found;
}

/* Where no name says the format, as of a pipe, a resource that descends must be given JSON. */
static void add_walk(gk_manifest *manifest, const gk_node *resource, const gk_node *files) {
    gk_tree *tree = manifest->tree;
    const char *first = files ? gk_node_item(files, 0) : "";
    bool nameless = !strchr(basename(first), '.');
    if (strstr(basename(first), ".parquet"))
        gk_tree_fail(
            tree,
            "%s is Parquet, which is not supported; convert it to CSV, and give that with --bind",
            first);
    gk_graflo_pipeline *walk = gk_graflo_new(manifest, sizeof *walk);
    *walk = (gk_graflo_pipeline){tree,
                                 manifest,
                                 resource,
                                 gk_graflo_text(tree, resource, "name"),
                                 files,
                                 nameless ? descends(resource) : gk_path_is_json(first),
                                 .columns = gk_tree_list(tree)};
    gk_tree_push(tree, &manifest->walks, walk);
    gk_graflo_walk(walk);
}

static const char *check_resource(gk_tree *tree, const gk_node *resource) {
    static const char *const keys[] = {"name",
                                       "pipeline",
                                       "apply",
                                       "infer_edges",
                                       "infer_edge_only",
                                       "infer_edge_except",
                                       "types",
                                       "drop_trivial_input_fields",
                                       "fail_fast",
                                       "tolerate_transform_errors",
                                       "encoding",
                                       "merge_collections",
                                       "extra_weights",
                                       "description",
                                       NULL};
    gk_graflo_enter(tree, resource, "a resource", keys);
    if (gk_graflo_either(resource, "merge_collections", "extra_weights"))
        gk_tree_fail(
            tree,
            "merge_collections and extra_weights are not supported; remove them. In a mapping, "
            "mentions of one key merge, and an edge takes any column with properties");
    return gk_graflo_need(tree, resource, "a resource", "name");
}

/* If no resource has a connector, all become sources without files, for --bind. */
static void read_resources(gk_manifest *manifest, const gk_node *bindings) {
    gk_tree *tree = manifest->tree;
    const gk_node *resources =
        gk_form_require(&tree->form, manifest->model, "ingestion_model", "resources");
    gk_vector idle = {0};
    const char *fault = NULL;
    for (size_t i = 0; i < gk_form_count(resources); i++) {
        const gk_node *resource = gk_form_item(resources, i);
        const char *name = check_resource(tree, resource);
        const char *unmatched = NULL;
        const gk_node *files = find_files(tree, bindings, name, &unmatched);
        gk_vector runs = gk_tree_split_by_format(tree, files);
        for (size_t j = 0; j < runs.count; j++)
            add_walk(manifest, resource, runs.items[j]);
        if (unmatched) gk_tree_warn(tree, "%s", fault = unmatched);
        if (!unmatched && files->count == 0) gk_tree_push(tree, &idle, resource);
    }
    bool any = manifest->walks.count;
    gk_tree_locate(tree, NULL, 0, 0);
    if (!any && fault && !tree->options->bind_count) gk_tree_fail(tree, "%s", fault);
    for (size_t i = 0; i < idle.count; i++) {
        const char *name = gk_graflo_text(tree, idle.items[i], "name");
        if (any)
            gk_tree_warn(
                tree,
                "the resource %s has no files, and is left out; give it some with --bind %s=PATH",
                name, name);
        else
            add_walk(manifest, idle.items[i], NULL);
    }
}

void gk_translate_manifest(gk_tree *tree, const void *input) {
    static const char *const keys[] = {"schema",   "graph_schema", "ingestion_model",
                                       "bindings", "metadata",     NULL};
    static const char *const model_keys[] = {"resources", "transforms", "edges_on_duplicate",
                                             "endpoints_on_ambiguous", NULL};
    static const char *const binding_keys[] = {"connectors",
                                               "resource_connector",
                                               "staging_proxy",
                                               "connector_connection",
                                               "connector_templates",
                                               "conn_proxy",
                                               NULL};
    const gk_node *root = input;
    const gk_node *schema = gk_graflo_either(root, "schema", "graph_schema");
    gk_manifest manifest = {
        tree, .model = gk_form_require(&tree->form, root, "a manifest", "ingestion_model")};
    tree->mapping->advice = &advice;
    gk_graflo_enter(tree, root, "a manifest", keys);
    if (!schema) gk_tree_fail(tree, "a manifest needs \"schema\"");
    gk_graflo_enter(tree, manifest.model, "ingestion_model", model_keys);
    gk_graflo_enter(tree, gk_node_get(root, "bindings"), "bindings", binding_keys);
    gk_graflo_read_schema(&manifest, schema);
    read_resources(&manifest, gk_node_get(root, "bindings"));
    gk_graflo_declare(&manifest);
    for (size_t i = 0; i < manifest.walks.count; i++)
        gk_graflo_add_sources(manifest.walks.items[i]);
}
