/* The top level, and the declarations. */
#include "mapping/spec/parser.h"

#include "base/text.h"
#include "mapping/spec/steps.h"

enum { MOST_STEPS = 500 };

static gk_on_conflict read_on_conflict(gk_form *form, const gk_node *node) {
    static const char *const choices[] = {"error", "first", "last", "collect", "reject", NULL};
    return gk_form_choice(form, node, "on_conflict", choices);
}

/* One rule, or a map of them by property. */
static void read_conflict_rules(gk_form *form, const gk_node *node, gk_new_key_space *space) {
    bool several = node && node->kind == GK_NODE_MAP;
    gk_conflict_exception *all = several ? gk_form_array(form, node->count, sizeof *all) : NULL;
    space->on_conflict = read_on_conflict(form, several ? gk_node_get(node, GK_ANY_NAME) : node);
    space->exceptions = all;
    for (size_t i = 0; all && i < node->count; i++) {
        gk_conflict_exception rule = {gk_form_name(form, gk_node_key(node, i), "a property"),
                                      read_on_conflict(form, gk_node_value(node, i))};
        if (rule.on_conflict == GK_CONFLICT_REJECT)
            gk_form_fail(form, node, "reject is for whole mentions; write on_conflict: reject");
        if (strcmp(rule.property, GK_ANY_NAME) != 0) all[space->exception_count++] = rule;
    }
}

static void read_key(gk_form *form, const gk_node *node, gk_declaration *entry) {
    gk_texts names = gk_form_names(form, node, "a key", GK_MAX_KEY_PARTS);
    gk_key_part *parts = gk_form_array(form, names.count, sizeof *parts);
    for (size_t i = 0; parts && i < names.count; i++) {
        gk_type_code code = gk_declaration_type_code(entry, names.items[i]);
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
    static const char *const keys[] = {"key",         "types",     "index",
                                       "on_conflict", "label",     "partial_key",
                                       "keep_key",    "empty_key", NULL};
    if (!gk_form_map(form, node, "a label", keys)) return;
    entry->types = gk_native_read_types(form, gk_node_get(node, "types"));
    read_key(form, gk_node_get(node, "key"), entry);
    read_indexes(form, gk_node_get(node, "index"), entry);
    read_conflict_rules(form, gk_node_get(node, "on_conflict"), &entry->space);
    entry->space.partial_key = gk_form_flag(form, node, "partial_key", false);
    entry->space.hidden_key = !gk_form_flag(form, node, "keep_key", true);
    entry->empty_key = gk_form_flag(form, node, "empty_key", false);
    if (!gk_node_get(node, "label")) return;
    gk_texts labels = gk_form_names(form, gk_node_get(node, "label"), "label", GK_MAX_COLUMNS);
    entry->space.labels = labels.items;
    entry->space.label_count = labels.count;
}

static void read_edge_type(gk_form *form, const gk_node *node, gk_declaration *entry) {
    static const char *const keys[] = {"types", "unique", "keep_key", "on_conflict", NULL};
    if (!gk_form_map(form, node, "an edge type", keys)) return;
    const gk_node *unique = gk_node_get(node, "unique");
    bool listed = unique && unique->kind == GK_NODE_LIST;
    gk_texts identity = gk_form_names(form, listed ? unique : NULL, "unique", GK_MAX_KEY_PARTS);
    entry->types = gk_native_read_types(form, gk_node_get(node, "types"));
    entry->type.unique = listed || gk_form_bool(form, unique, "unique, unless it is a list,");
    entry->type.identity = identity.items;
    entry->type.identity_count = identity.count;
    entry->type.on_conflict = read_on_conflict(form, gk_node_get(node, "on_conflict"));
    entry->type.hidden_identity = !gk_form_flag(form, node, "keep_key", true);
}

static gk_declarations
read_declarations(gk_form *form, const gk_node *root, const char *key, gk_property_types common,
                  void (*read)(gk_form *, const gk_node *, gk_declaration *)) {
    const gk_node *node = gk_node_get(root, key);
    gk_declaration *all =
        gk_form_map(form, node, key, NULL) ? gk_form_array(form, node->count, sizeof *all) : NULL;
    for (size_t i = 0; all && i < node->count; i++) {
        all[i].name = all[i].space.name = all[i].type.name =
            gk_form_name(form, gk_node_key(node, i), "the name");
        all[i].common_types = common;
        all[i].node = gk_node_value(node, i);
        if (!gk_node_is_null(gk_node_value(node, i))) read(form, gk_node_value(node, i), &all[i]);
    }
    return (gk_declarations){all, all ? node->count : 0, common};
}

static void list_steps(gk_form *form, const gk_node *source, const char *key, gk_step_kind kind,
                       gk_buf *steps) {
    const gk_node *node = gk_node_get(source, key);
    bool named = kind != GK_STEP_WHERE;
    size_t count = !named ? node != NULL : gk_form_map(form, node, key, NULL) ? node->count : 0;
    size_t most = kind == GK_STEP_EACH ? GK_MAX_EACHES : MOST_STEPS;
    if (count > most) gk_form_fail(form, node, "%s may have at most %zu entries", key, most);
    for (size_t i = 0; i < count; i++) {
        gk_written_step step = {kind,
                                named ? gk_form_name(form, gk_node_key(node, i), "a column") : NULL,
                                named ? gk_node_value(node, i) : node, false};
        gk_buf_add(steps, &step, sizeof step);
    }
}

const char *gk_native_add_test(gk_form *form, const gk_node *node, gk_buf *steps) {
    if (!node) return NULL;
    size_t count = GK_LENGTH(gk_written_step, steps);
    gk_written_step step = {GK_STEP_LET, gk_arena_format(form->arena, "(condition %zu)", count + 1),
                            node, true};
    if (count > 4 * MOST_STEPS)
        gk_form_fail(form, node, "a source may have at most %d expressions", 4 * MOST_STEPS);
    gk_buf_add(steps, &step, sizeof step);
    return step.name;
}

static gk_row_checks read_alerts(gk_form *form, const gk_node *source, const char *key, size_t most,
                                 gk_buf *steps) {
    const gk_node *node = gk_node_get(source, key);
    if (!gk_form_map(form, node, key, NULL)) return (gk_row_checks){0};
    if (node->count > most) gk_form_fail(form, node, "%s may have at most %zu entries", key, most);
    gk_row_check *all = gk_form_array(form, node->count, sizeof *all);
    for (size_t i = 0; all && i < node->count; i++)
        all[i] = (gk_row_check){gk_node_key(node, i)->text,
                                gk_native_add_test(form, gk_node_value(node, i), steps)};
    return (gk_row_checks){all, all ? node->count : 0};
}

static void read_work(gk_form *form, const gk_node *node, gk_compiler *compiler,
                      gk_source *source) {
    gk_buf steps = {0};
    list_steps(form, node, "let", GK_STEP_LET, &steps);
    list_steps(form, node, "each", GK_STEP_EACH, &steps);
    list_steps(form, node, "where", GK_STEP_WHERE, &steps);
    source->warnings = read_alerts(form, node, "warn", GK_MAX_WARNINGS, &steps);
    source->rejections = read_alerts(form, node, "reject", MOST_STEPS, &steps);
    gk_native_read_rules(form, node, &steps, source);
    form->arena->failed |= steps.failed;
    gk_steps_compile(form, compiler, GK_ITEMS(gk_written_step, &steps),
                     GK_LENGTH(gk_written_step, &steps), source);
    gk_buf_release(&steps);
}

static void read_query(gk_form *form, const gk_node *node, gk_source *source) {
    if (!gk_node_get(node, "store") && !gk_node_get(node, "query")) return;
    source->query =
        gk_form_text(form, gk_form_require(form, node, "a source with a store", "query"), "query");
    source->format = GK_FORMAT_JSONL;
    source->format_stated = true;
}

static void read_source(gk_form *form, const gk_node *node, gk_compiler *compiler,
                        gk_source *source) {
    /* clang-format off */
    static const char *const keys[] = {
        "name", "file", "store", "query", "format", "delimiter", "quote", "escape", "encoding",
        "header", "skip", "nulls", "date_format", "decimal", "list_delimiter", "timezone",
        "ambiguous_time", "pattern", "let", "each", "where", "ignore", "vertices", "edges", "warn",
        "reject", "trim", "empty", "empty_lists", "missing_columns", "missing_fields",
        "extra_fields", "multiline", "keep_quoted_blanks", "escape_in_quotes", "list_escape",
        "thousands", "comment", "items", "list_brackets", "keep_repeated_headers",
        "neo4j_spellings", NULL};
    /* clang-format on */
    if (!gk_form_map(form, node, "a source", keys)) return;
    const char *kind = gk_node_get(node, "store") ? "store" : "file";
    gk_texts files = gk_form_texts(form, gk_node_get(node, kind), kind);
    gk_buf_add(&source->files, files.items, files.count * sizeof(char *));
    form->arena->failed |= source->files.failed;
    source->where = gk_form_where(form, node);
    source->node = node;
    source->name = gk_form_name(form, gk_node_get(node, "name"), "name");
    if (!source->name && files.count == 0) gk_form_fail(form, node, "a source needs \"file\"");
    if (!source->name) source->name = files.count ? files.items[0] : "";
    source->ignore = gk_form_texts(form, gk_node_get(node, "ignore"), "ignore");
    gk_native_read_format(form, node, compiler, source);
    read_query(form, node, source);
    if (files.count) gk_source_infer_format(source, files.items[0]);
    read_work(form, node, compiler, source);
}

static gk_tolerance read_tolerance(gk_form *form, const gk_node *node) {
    static const char *const keys[] = {"kinds", "rows", NULL};
    const char *names[GK_PROBLEM_KINDS + 1] = {0};
    gk_tolerance tolerance = {0, UINT64_MAX};
    if (!gk_form_map(form, node, "tolerate", keys)) return tolerance;
    const gk_node *kinds = gk_form_require(form, node, "tolerate", "kinds");
    const gk_node *rows = gk_node_get(node, "rows");
    for (gk_problem_kind kind = 0; kind < GK_PROBLEM_KINDS; kind++)
        names[kind] = gk_problem_kind_name(kind);
    for (size_t i = 0; i < gk_form_count(kinds); i++)
        tolerance.kinds |= 1U << gk_form_choice(form, gk_form_item(kinds, i), "kinds", names);
    if (rows) tolerance.rows = gk_form_count_of(form, rows, "rows");
    return tolerance;
}

void gk_native_read(gk_form *form, const gk_node *root, gk_mapping *mapping) {
    static const char *const keys[] = {"labels", "edge_types", "sources",
                                       "types",  "tolerate",   NULL};
    if (root->kind != GK_NODE_MAP)
        gk_form_fail(form, root, "this is not a mapping, which is YAML with labels and sources");
    if (!gk_form_map(form, root, "a mapping", keys)) return;
    gk_property_types common = gk_native_read_types(form, gk_node_get(root, "types"));
    mapping->tolerance = read_tolerance(form, gk_node_get(root, "tolerate"));
    mapping->labels = read_declarations(form, root, "labels", common, read_label);
    mapping->edge_types = read_declarations(form, root, "edge_types", common, read_edge_type);
    const gk_node *sources = gk_form_require(form, root, "a mapping", "sources");
    mapping->sources = gk_form_array(form, gk_form_count(sources), sizeof *mapping->sources);
    for (size_t i = 0; !form->status && i < gk_form_count(sources); i++) {
        gk_source *source = &mapping->sources[mapping->source_count++];
        source->csv.rules.advice = mapping->advice;
        read_source(form, gk_form_item(sources, i), &mapping->compiler, source);
    }
}
