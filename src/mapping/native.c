/* The top level, and the declarations. */
#include "mapping/native.h"

#include "base/text.h"
#include "mapping/steps.h"

enum { MOST_STEPS = 500 };

static gk_code read_type(gk_form *form, const gk_node *node) {
    const char *name = gk_form_text(form, node, "a type");
    gk_code code = gk_code_from_name(gk_text_trim(gk_bytes_of(name)));
    if (code != GK_NULL) return code;
    gk_buf all = {0};
    for (int type = GK_STRING; type <= GK_LAST_TYPE; type++)
        gk_buf_format(&all, "%s, ", gk_code_name((gk_code)type));
    gk_form_fail(form, node, "%s is not a type; use %sor a list such as \"int[]\"",
                 gk_quote_name(name).text, gk_buf_text(&all));
    gk_buf_release(&all);
    return GK_STRING;
}

static void read_types(gk_form *form, const gk_node *node, gk_declaration *entry) {
    gk_typed *types = gk_form_map(form, node, "types", NULL)
                          ? gk_form_array(form, node->count, sizeof *types)
                          : NULL;
    for (size_t i = 0; types && i < node->count; i++)
        types[entry->type_count++] =
            (gk_typed){gk_form_name(form, gk_node_key(node, i), "a property"),
                       read_type(form, gk_node_value(node, i))};
    entry->types = types;
}

static gk_on_conflict read_on_conflict(gk_form *form, const gk_node *node) {
    static const char *const choices[] = {"error", "first", "last", "collect", NULL};
    return gk_form_choice(form, gk_node_get(node, "on_conflict"), "on_conflict", choices);
}

static void read_key(gk_form *form, const gk_node *node, gk_declaration *entry) {
    gk_texts names = gk_form_names(form, node, "a key", GK_MAX_KEY_PARTS);
    gk_key_part *parts = gk_form_array(form, names.count, sizeof *parts);
    for (size_t i = 0; parts && i < names.count; i++) {
        gk_code code = gk_declared_type(entry, names.items[i]);
        if (code & GK_LIST)
            gk_form_fail(form, node, "%s is a list, which cannot be part of a key",
                         gk_quote_name(names.items[i]).text);
        parts[entry->space.key_count++] =
            (gk_key_part){names.items[i], code ? (gk_type)code : GK_STRING};
    }
    entry->space.key = parts;
}

static void read_indexes(gk_form *form, const gk_node *node, gk_declaration *entry) {
    gk_texts *indexes = gk_form_array(form, gk_form_count(node), sizeof *indexes);
    for (size_t i = 0; indexes && i < gk_form_count(node); i++) {
        indexes[entry->index_count++] =
            gk_form_names(form, gk_form_item(node, i), "an index", GK_MAX_KEY_PARTS);
        if (indexes[i].count == 0) gk_form_fail(form, node, "an index needs a property");
    }
    entry->indexes = indexes;
}

static void read_label(gk_form *form, const gk_node *node, gk_declaration *entry) {
    static const char *const keys[] = {"key",   "types",       "index",    "on_conflict",
                                       "label", "partial_key", "keep_key", NULL};
    if (!gk_form_map(form, node, "a label", keys)) return;
    read_types(form, gk_node_get(node, "types"), entry);
    read_key(form, gk_node_get(node, "key"), entry);
    read_indexes(form, gk_node_get(node, "index"), entry);
    entry->space.on_conflict = read_on_conflict(form, node);
    entry->space.partial_key = gk_form_bool(form, gk_node_get(node, "partial_key"), "partial_key");
    const gk_node *keep = gk_node_get(node, "keep_key");
    entry->space.hidden_key = keep && !gk_form_bool(form, keep, "keep_key");
    if (!gk_node_get(node, "label")) return;
    gk_texts labels = gk_form_names(form, gk_node_get(node, "label"), "label", GK_MAX_COLUMNS);
    entry->space.labels = labels.items;
    entry->space.label_count = labels.count;
}

static void read_edge_type(gk_form *form, const gk_node *node, gk_declaration *entry) {
    static const char *const keys[] = {"types", "unique", "on_conflict", NULL};
    if (!gk_form_map(form, node, "an edge type", keys)) return;
    const gk_node *unique = gk_node_get(node, "unique");
    bool listed = unique && unique->kind == GK_NODE_LIST;
    gk_texts identity = gk_form_names(form, listed ? unique : NULL, "unique", GK_MAX_KEY_PARTS);
    read_types(form, gk_node_get(node, "types"), entry);
    entry->type.unique = listed || gk_form_bool(form, unique, "unique, unless it is a list,");
    entry->type.identity = identity.items;
    entry->type.identity_count = identity.count;
    entry->type.on_conflict = read_on_conflict(form, node);
}

static gk_declarations read_declarations(gk_form *form, const gk_node *root, const char *key,
                                         void (*read)(gk_form *, const gk_node *,
                                                      gk_declaration *)) {
    const gk_node *node = gk_node_get(root, key);
    gk_declaration *all =
        gk_form_map(form, node, key, NULL) ? gk_form_array(form, node->count, sizeof *all) : NULL;
    for (size_t i = 0; all && i < node->count; i++) {
        all[i].name = all[i].space.name = all[i].type.name =
            gk_form_name(form, gk_node_key(node, i), "the name");
        if (!gk_node_is_null(gk_node_value(node, i))) read(form, gk_node_value(node, i), &all[i]);
    }
    return (gk_declarations){all, all ? node->count : 0};
}

static void list_steps(gk_form *form, const gk_node *source, const char *key, gk_step_kind kind,
                       gk_buf *steps) {
    const gk_node *node = gk_node_get(source, key);
    bool named = kind != GK_STEP_WHERE;
    size_t count = !named ? node != NULL : gk_form_map(form, node, key, NULL) ? node->count : 0;
    if (count > MOST_STEPS)
        gk_form_fail(form, node, "%s may have at most %d entries", key, MOST_STEPS);
    for (size_t i = 0; i < count; i++) {
        gk_written_step step = {kind,
                                named ? gk_form_name(form, gk_node_key(node, i), "a column") : NULL,
                                named ? gk_node_value(node, i) : node};
        gk_buf_add(steps, &step, sizeof step);
    }
}

static void read_steps(gk_form *form, const gk_node *node, gk_compiler *compiler,
                       gk_source *source) {
    gk_buf steps = {0};
    list_steps(form, node, "let", GK_STEP_LET, &steps);
    list_steps(form, node, "each", GK_STEP_EACH, &steps);
    list_steps(form, node, "where", GK_STEP_WHERE, &steps);
    form->arena->failed |= steps.failed;
    gk_steps_compile(form, compiler, GK_ITEMS(gk_written_step, &steps),
                     GK_LENGTH(gk_written_step, &steps), source);
    gk_buf_release(&steps);
}

static void read_source(gk_form *form, const gk_node *node, gk_compiler *compiler,
                        gk_source *source) {
    static const char *const keys[] = {
        "name",           "file",     "format",         "delimiter", "quote",       "escape",
        "encoding",       "header",   "skip",           "nulls",     "date_format", "decimal",
        "list_delimiter", "timezone", "ambiguous_time", "pattern",   "let",         "each",
        "where",          "ignore",   "vertices",       "edges",     NULL};
    if (!gk_form_map(form, node, "a source", keys)) return;
    gk_texts files = gk_form_texts(form, gk_node_get(node, "file"), "file");
    gk_buf_add(&source->files, files.items, files.count * sizeof(char *));
    form->arena->failed |= source->files.failed;
    source->where = gk_form_where(form, node);
    source->name = gk_form_name(form, gk_node_get(node, "name"), "name");
    if (!source->name && files.count == 0) gk_form_fail(form, node, "a source needs \"file\"");
    if (!source->name) source->name = files.count ? files.items[0] : "";
    source->ignore = gk_form_texts(form, gk_node_get(node, "ignore"), "ignore");
    gk_native_read_format(form, node, compiler, source);
    if (files.count) gk_source_follow_name(source, files.items[0]);
    read_steps(form, node, compiler, source);
    gk_native_read_rules(form, node, source);
}

void gk_native_read(gk_form *form, const gk_node *root, gk_mapping *mapping) {
    static const char *const keys[] = {"labels", "edge_types", "sources", NULL};
    if (root->kind != GK_NODE_MAP)
        gk_form_fail(form, root, "this is not a mapping, which is YAML with labels and sources");
    if (!gk_form_map(form, root, "a mapping", keys)) return;
    mapping->labels = read_declarations(form, root, "labels", read_label);
    mapping->edge_types = read_declarations(form, root, "edge_types", read_edge_type);
    const gk_node *sources = gk_form_require(form, root, "a mapping", "sources");
    mapping->sources = gk_form_array(form, gk_form_count(sources), sizeof *mapping->sources);
    for (size_t i = 0; !form->status && i < gk_form_count(sources); i++)
        read_source(form, gk_form_item(sources, i), &mapping->compiler,
                    &mapping->sources[mapping->source_count++]);
}
