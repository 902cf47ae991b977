#include "dialect/graflo/graflo.h"

#include "base/text.h"
#include "dialect/common/paths.h"
#include "dialect/graflo/declarations.h"
#include "dialect/graflo/sources.h"
#include "dialect/graflo/walk.h"

static const gk_advice advice = {.encoding = "the resource's encoding: "};

bool gk_graflo_is_manifest(const gk_yaml *root) {
    return !gk_yaml_find(root, "sources") &&
           (gk_yaml_find(root, "ingestion_model") || gk_yaml_find(root, "schema") ||
            gk_yaml_find(root, "graph_schema"));
}

static bool serves(gk_translator *tr, const gk_yaml *bindings, const gk_yaml *connector,
                   const char *resource) {
    const gk_yaml *pairs = gk_yaml_get(bindings, "resource_connector");
    const char *name = gk_manifest_text(tr, connector, "name");
    bool paired = gk_same_text(gk_manifest_text(tr, connector, "resource_name"), resource);
    for (size_t i = 0; i < gk_yaml_count(pairs); i++) {
        const gk_yaml *pair = gk_yaml_item(pairs, i);
        gk_manifest_enter(tr, pair, "a resource's connector",
                          (const char *[]){"resource", "connector", NULL});
        paired |= gk_same_text(gk_manifest_require(tr, pair, "the entry", "resource"), resource) &&
                  gk_same_text(gk_manifest_require(tr, pair, "the entry", "connector"), name);
    }
    return paired;
}

static void check_connector(gk_translator *tr, const gk_yaml *connector, const char *resource) {
    static const char *const known[] = {"name", "regex", "sub_path", "resource_name", "hash", NULL};
    gk_manifest_enter(tr, connector, "a connector", NULL);
    for (size_t i = 0; i < connector->count; i++) {
        const char *key = gk_yaml_key(connector, i)->text;
        if (!gk_is_one_of(key, known) && gk_manifest_get(connector, key))
            gk_translator_fail(
                tr,
                "a connector with %s is not supported, only one of files; save the rows "
                "as CSV, JSON or Parquet, and give them with options.binds %s=PATH",
                gk_quote_name(key).text, resource);
    }
}

/* A connector that matches no file. `message` is NULL if there is none. */
typedef struct {
    const char *message;
    size_t line;
} unmatched_connector;

/* Returns the files that are bound to a resource, or else those of its connectors. */
static const gk_yaml *find_files(gk_translator *tr, const gk_yaml *bindings, const char *resource,
                                 unmatched_connector *unmatched) {
    const gk_yaml *connectors = gk_yaml_get(bindings, "connectors");
    gk_yaml *files = gk_paths_bound_to(tr, resource);
    if (files) return files;
    files = gk_yaml_new_list(tr);
    for (size_t i = 0; i < gk_yaml_count(connectors); i++) {
        const gk_yaml *connector = gk_yaml_item(connectors, i);
        if (!serves(tr, bindings, connector, resource)) continue;
        check_connector(tr, connector, resource);
        const char *folder = gk_manifest_text(tr, connector, "sub_path");
        const char *regex = gk_manifest_text(tr, connector, "regex");
        const gk_yaml *found =
            gk_paths_match(tr, folder ? folder : "", regex ? regex : "", GK_MATCH_PART, false);
        if (found->count == 0) {
            unmatched->line = tr->at.line;
            unmatched->message = gk_translator_format(
                tr, "no file in %s matches %s; correct that, or use options.binds %s=PATH",
                folder ? folder : "./", regex ? regex : ".*", resource);
        }
        for (size_t j = 0; j < found->count; j++)
            gk_yaml_add(tr, files, found->items[j]);
    }
    return files;
}

static bool descends(const gk_yaml *node) {
    bool found = gk_yaml_get(node, "any_key") ||
                 (gk_yaml_get(node, "key") && gk_manifest_get_either(node, "pipeline", "apply"));
    for (size_t i = 0; i < gk_yaml_child_count(node); i++)
        found |= descends(node->items[i]);
    return found;
}

/* Adds a resource's pipeline for some files, and runs it. If the file's name gives no format, as
 * with a pipe, a resource that descends is taken to read JSON. */
static void add_pipeline(gk_manifest *manifest, const gk_yaml *resource, const gk_yaml *files) {
    gk_translator *tr = manifest->tr;
    const char *first = files ? gk_yaml_text_at(files, 0) : "";
    bool nameless = !strchr(basename(first), '.');
    bool table = files && gk_path_is_table(tr, first);
    manifest->has_tables |= table;
    gk_graflo_pipeline *pipeline = gk_manifest_alloc(manifest, sizeof *pipeline);
    *pipeline = (gk_graflo_pipeline){
        tr,
        manifest,
        resource,
        gk_manifest_text(tr, resource, "name"),
        files,
        .json = table || (nameless ? descends(resource) : gk_path_is_json(first)),
        .table = table,
        .columns = gk_yaml_new_list(tr)};
    gk_ptrs_add(tr, &manifest->pipelines, pipeline);
    gk_graflo_walk(pipeline);
}

static const char *check_resource(gk_translator *tr, const gk_yaml *resource) {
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
    gk_manifest_enter(tr, resource, "a resource", keys);
    if (gk_manifest_get_either(resource, "merge_collections", "extra_weights"))
        gk_translator_fail(
            tr, "merge_collections and extra_weights are not supported; remove them. In a mapping, "
                "mentions of one key merge, and an edge takes any column with properties");
    return gk_manifest_require(tr, resource, "a resource", "name");
}

/* Adds the pipelines of all resources. If no resource has a connector, all become sources without
 * files, to be bound later. */
static void read_resources(gk_manifest *manifest, const gk_yaml *bindings) {
    gk_translator *tr = manifest->tr;
    const gk_yaml *resources =
        gk_decode_required(&tr->dec, manifest->ingestion_model, "ingestion_model", "resources");
    gk_ptrs without_files = {0};
    unmatched_connector last = {0};
    for (size_t i = 0; i < gk_yaml_count(resources); i++) {
        const gk_yaml *resource = gk_yaml_item(resources, i);
        const char *name = check_resource(tr, resource);
        unmatched_connector unmatched = {0};
        const gk_yaml *files = find_files(tr, bindings, name, &unmatched);
        gk_ptrs runs = gk_paths_split_by_format(tr, files);
        for (size_t j = 0; j < runs.count; j++)
            add_pipeline(manifest, resource, runs.items[j]);
        if (unmatched.message) {
            last = unmatched;
            gk_translator_warn(tr, "%s:%zu: %s", tr->mapping->path, last.line, last.message);
        } else if (files->count == 0) {
            gk_ptrs_add(tr, &without_files, resource);
        }
    }
    bool any = manifest->pipelines.count;
    gk_translator_locate(tr, NULL, last.line);
    if (!any && last.message && !tr->options->bind_count)
        gk_translator_fail(tr, "%s", last.message);
    gk_translator_locate(tr, NULL, 0);
    for (size_t i = 0; i < without_files.count; i++) {
        const char *name = gk_manifest_text(tr, without_files.items[i], "name");
        if (any)
            gk_translator_warn(tr,
                               "the resource %s has no files, and is left out; give it some with "
                               "options.binds %s=PATH",
                               name, name);
        else
            add_pipeline(manifest, without_files.items[i], NULL);
    }
}

void gk_graflo_translate(gk_translator *tr, const void *input) {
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
    const gk_yaml *root = input;
    const gk_yaml *schema = gk_manifest_get_either(root, "schema", "graph_schema");
    gk_manifest manifest = {
        tr, .ingestion_model = gk_decode_required(&tr->dec, root, "a manifest", "ingestion_model")};
    tr->mapping->advice = &advice;
    gk_manifest_enter(tr, root, "a manifest", keys);
    if (!schema) gk_translator_fail(tr, "a manifest needs \"schema\"");
    gk_manifest_enter(tr, manifest.ingestion_model, "ingestion_model", model_keys);
    gk_manifest_enter(tr, gk_yaml_get(root, "bindings"), "bindings", binding_keys);
    gk_graflo_read_schema(&manifest, schema);
    read_resources(&manifest, gk_yaml_get(root, "bindings"));
    gk_graflo_declare(&manifest);
    for (size_t i = 0; i < manifest.pipelines.count; i++)
        gk_graflo_add_sources(manifest.pipelines.items[i]);
}
