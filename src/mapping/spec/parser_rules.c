/* A source's vertices and edges. */
#include "base/text.h"
#include "mapping/spec/parser.h"

static gk_name_spec read_naming(gk_form *form, const gk_node *node, const char *what) {
    static const char *const keys[] = {"column", "default", NULL};
    if (!node || node->kind != GK_NODE_MAP)
        return (gk_name_spec){.fixed = gk_form_name(form, node, what)};
    if (!gk_form_map(form, node, what, keys)) return (gk_name_spec){0};
    return (gk_name_spec){gk_form_text(form, gk_form_require(form, node, what, "column"), "column"),
                          gk_form_name(form, gk_node_get(node, "default"), "default")};
}

/* An item is a column that keeps its name, or a map from properties to columns. */
static void read_takes(gk_form *form, const gk_node *item, gk_buf *takes) {
    bool renames = item->kind == GK_NODE_MAP;
    for (size_t i = 0; i < (renames ? item->count : 1); i++) {
        const gk_node *property = renames ? gk_node_key(item, i) : item;
        gk_property_column take = {
            gk_form_name(form, property, "a property"),
            gk_form_name(form, renames ? gk_node_value(item, i) : item, "a column")};
        gk_buf_add(takes, &take, sizeof take);
    }
}

static void read_properties(gk_form *form, const gk_node *owner, bool first, gk_rule *rule) {
    const gk_node *node = gk_node_get(owner, "properties");
    gk_buf takes = {0};
    for (size_t i = 0; i < gk_form_count(node); i++)
        read_takes(form, gk_form_item(node, i), &takes);
    form->arena->failed |= takes.failed;
    gk_property_column *copy = gk_form_array(form, takes.size, 1);
    if (copy && takes.size) {
        rule->takes = memcpy(copy, takes.data, takes.size);
        rule->take_count = GK_LENGTH(gk_property_column, &takes);
    }
    rule->members = gk_form_text(form, gk_node_get(owner, "properties_from"), "properties_from");
    rule->takes_all = gk_node_get(owner, "except");
    rule->except = gk_form_texts(form, gk_node_get(owner, "except"), "except");
    rule->takes_rest = (first && !node) || rule->takes_all;
    rule->types = gk_native_read_types(form, gk_node_get(owner, "types"));
    if (node && rule->takes_all)
        gk_form_fail(form, node, "properties and except do not go together; keep one");
    gk_buf_release(&takes);
}

static gk_rule *add_rule(gk_form *form, const gk_node *node, gk_rule_kind kind, gk_source *source) {
    const char *key = kind == GK_RULE_EDGE ? "type" : "label";
    static const char *const kinds[] = {"a vertex", "a reference", "an edge"};
    gk_rule *rule = &source->rules[source->rule_count++];
    rule->kind = kind;
    rule->where = gk_form_where(form, node);
    rule->name = read_naming(form, gk_form_require(form, node, kinds[kind], key), key);
    rule->key = gk_form_texts(form, gk_node_get(node, "key"), "key");
    return rule;
}

static size_t find_role(const gk_source *source, const char *role) {
    size_t i = 0;
    while (i < source->rule_count &&
           !(source->rules[i].role && strcmp(source->rules[i].role, role) == 0))
        i++;
    return i;
}

static void read_vertex(gk_form *form, const gk_node *node, gk_buf *steps, gk_source *source) {
    static const char *const keys[] = {"role",       "label",           "key",   "extra_labels",
                                       "properties", "except",          "types", "when",
                                       "missing",    "properties_from", NULL};
    static const char *const choices[] = {"error", "skip", NULL};
    if (!gk_form_map(form, node, "a vertex", keys)) return;
    const char *role = gk_form_name(form, gk_node_get(node, "role"), "role");
    if (role && find_role(source, role) < source->rule_count)
        gk_form_fail(form, node, "two vertices have the role %s; rename one",
                     gk_quote_name(role).text);
    gk_rule *rule = add_rule(form, node, GK_RULE_VERTEX, source);
    rule->role = role;
    rule->when = gk_native_add_test(form, gk_node_get(node, "when"), steps);
    rule->missing = gk_form_choice(form, gk_node_get(node, "missing"), "missing", choices);
    read_properties(form, node, source->rule_count == 1, rule);
    const gk_node *extra = gk_node_get(node, "extra_labels");
    gk_name_spec *labels = gk_form_array(form, gk_form_count(extra), sizeof *labels);
    for (size_t i = 0; labels && i < gk_form_count(extra); i++)
        labels[rule->label_count++] = read_naming(form, gk_form_item(extra, i), "an extra label");
    rule->labels = labels;
}

static size_t read_role(gk_form *form, const gk_node *node, const gk_source *source) {
    const char *role = gk_form_text(form, node, "a role");
    size_t found = find_role(source, role);
    if (found < source->rule_count) return found;
    gk_nearest nearest = {.wanted = role};
    for (size_t i = 0; i < source->rule_count; i++)
        if (source->rules[i].role) gk_nearest_offer(&nearest, source->rules[i].role);
    if (nearest.best)
        gk_form_fail(form, node, "no vertex of this source has the role %s; the nearest is %s",
                     gk_quote_name(role).text, gk_quote_name(nearest.best).text);
    gk_form_fail(form, node,
                 "no vertex of this source has the role %s; give one that role, or write {label: "
                 "LABEL, key: COLUMN}",
                 gk_quote_name(role).text);
    return 0;
}

static void read_by(gk_form *form, const gk_node *node, gk_rule *rule) {
    static const char *const choices[] = {"error", "first", "all", "skip", NULL};
    const gk_node *ambiguous = gk_node_get(node, "on_ambiguous");
    rule->by = gk_form_names(form, gk_node_get(node, "by"), "by", GK_MAX_KEY_PARTS);
    if (rule->by.count)
        rule->matching = GK_BY_ONE + gk_form_choice(form, ambiguous, "on_ambiguous", choices);
    if (!rule->by.count && ambiguous)
        gk_form_fail(form, ambiguous, "on_ambiguous goes with by; a key is never ambiguous");
    if (rule->by.count && rule->key.count && rule->key.count != rule->by.count)
        gk_form_fail(form, node, "by matches one column for each property; give key just those");
    if (rule->by.count && rule->missing == GK_MISSING_CREATE)
        gk_form_fail(
            form, node,
            "missing: create needs a key to give the new vertex, which by has not; use skip");
}

static size_t read_end(gk_form *form, const gk_node *node, gk_source *source) {
    static const char *const keys[] = {"label", "key", "missing", "by", "on_ambiguous", NULL};
    static const char *const choices[] = {"error", "skip", "create", NULL};
    if (node && node->kind != GK_NODE_MAP) return read_role(form, node, source);
    if (!gk_form_map(form, node, "a reference", keys)) return 0;
    gk_rule *rule = add_rule(form, node, GK_RULE_REFERENCE, source);
    rule->missing = gk_form_choice(form, gk_node_get(node, "missing"), "missing", choices);
    read_by(form, node, rule);
    return source->rule_count - 1;
}

static void read_edge(gk_form *form, const gk_node *node, gk_buf *steps, gk_source *source) {
    static const char *const keys[] = {
        "type", "from", "to", "properties", "except", "types", "when", "properties_from", NULL};
    if (!gk_form_map(form, node, "an edge", keys)) return;
    size_t start = source->rule_count;
    size_t from = read_end(form, gk_form_require(form, node, "an edge", "from"), source);
    size_t to = read_end(form, gk_form_require(form, node, "an edge", "to"), source);
    gk_rule *rule = add_rule(form, node, GK_RULE_EDGE, source);
    rule->ends[0] = from;
    rule->ends[1] = to;
    rule->when = gk_native_add_test(form, gk_node_get(node, "when"), steps);
    for (size_t i = start; i < source->rule_count; i++)
        source->rules[i].when = rule->when; /* its references too */
    read_properties(form, node, start == 0, rule);
}

void gk_native_read_rules(gk_form *form, const gk_node *node, gk_buf *steps, gk_source *source) {
    const gk_node *vertices = gk_node_get(node, "vertices");
    const gk_node *edges = gk_node_get(node, "edges");
    size_t most = gk_form_count(vertices) + 3 * gk_form_count(edges);
    if (most + source->warnings.count + source->rejections.count == 0)
        gk_form_fail(form, node, "a source needs \"vertices\" or \"edges\"");
    source->rules = gk_form_array(form, most, sizeof *source->rules);
    for (size_t i = 0; !form->status && i < gk_form_count(vertices); i++)
        read_vertex(form, gk_form_item(vertices, i), steps, source);
    for (size_t i = 0; !form->status && i < gk_form_count(edges); i++)
        read_edge(form, gk_form_item(edges, i), steps, source);
}
