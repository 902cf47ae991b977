/* A source's vertices and edges. */
#include "base/text.h"
#include "mapping/spec/parser.h"

static gk_name_spec read_naming(gk_decoder *dec, const gk_yaml *node, const char *what) {
    static const char *const keys[] = {"column", "default", NULL};
    if (!node || node->kind != GK_YAML_MAP)
        return (gk_name_spec){.fixed = gk_decode_name(dec, node, what)};
    if (!gk_decode_map(dec, node, what, keys)) return (gk_name_spec){0};
    return (gk_name_spec){
        gk_decode_text(dec, gk_decode_required(dec, node, what, "column"), "column"),
        gk_decode_name(dec, gk_yaml_get(node, "default"), "default")};
}

/* An item is a column that keeps its name, or a map from properties to columns. */
static void read_takes(gk_decoder *dec, const gk_yaml *item, gk_buf *takes) {
    bool renames = item->kind == GK_YAML_MAP;
    for (size_t i = 0; i < (renames ? item->count : 1); i++) {
        const gk_yaml *property = renames ? gk_yaml_key(item, i) : item;
        gk_property_column take = {
            gk_decode_name(dec, property, "a property"),
            gk_decode_name(dec, renames ? gk_yaml_value(item, i) : item, "a column")};
        gk_buf_add(takes, &take, sizeof take);
    }
}

static void read_properties(gk_decoder *dec, const gk_yaml *owner, bool first, gk_rule *rule) {
    const gk_yaml *node = gk_yaml_get(owner, "properties");
    gk_buf takes = {0};
    for (size_t i = 0; i < gk_yaml_count(node); i++)
        read_takes(dec, gk_yaml_item(node, i), &takes);
    dec->arena->failed |= takes.failed;
    gk_property_column *copy = gk_decoder_alloc(dec, takes.size, 1);
    if (copy && takes.size) {
        rule->takes = memcpy(copy, takes.data, takes.size);
        rule->take_count = GK_LENGTH(gk_property_column, &takes);
    }
    rule->members = gk_decode_text(dec, gk_yaml_get(owner, "properties_from"), "properties_from");
    rule->takes_all = gk_yaml_get(owner, "except");
    rule->except = gk_decode_texts(dec, gk_yaml_get(owner, "except"), "except");
    rule->takes_rest = (first && !node) || rule->takes_all;
    rule->types = gk_read_property_types(dec, gk_yaml_get(owner, "types"));
    if (node && rule->takes_all)
        gk_decoder_fail(dec, node, "properties and except do not go together; keep one");
    gk_buf_release(&takes);
}

static gk_rule *add_rule(gk_decoder *dec, const gk_yaml *node, gk_rule_kind kind,
                         gk_source *source) {
    const char *key = kind == GK_RULE_EDGE ? "type" : "label";
    static const char *const kinds[] = {"a vertex", "a reference", "an edge"};
    gk_rule *rule = &source->rules[source->rule_count++];
    rule->kind = kind;
    rule->where = gk_decoder_where(dec, node);
    rule->name = read_naming(dec, gk_decode_required(dec, node, kinds[kind], key), key);
    rule->key = gk_decode_texts(dec, gk_yaml_get(node, "key"), "key");
    return rule;
}

static size_t find_role(const gk_source *source, const char *role) {
    size_t i = 0;
    while (i < source->rule_count &&
           !(source->rules[i].role && strcmp(source->rules[i].role, role) == 0))
        i++;
    return i;
}

static void read_vertex(gk_decoder *dec, const gk_yaml *node, gk_buf *steps, gk_source *source) {
    static const char *const keys[] = {"role",       "label",           "key",   "extra_labels",
                                       "properties", "except",          "types", "when",
                                       "missing",    "properties_from", NULL};
    static const char *const choices[] = {"error", "skip", NULL};
    if (!gk_decode_map(dec, node, "a vertex", keys)) return;
    const char *role = gk_decode_name(dec, gk_yaml_get(node, "role"), "role");
    if (role && find_role(source, role) < source->rule_count)
        gk_decoder_fail(dec, node, "two vertices have the role %s; rename one",
                        gk_quote_name(role).text);
    gk_rule *rule = add_rule(dec, node, GK_RULE_VERTEX, source);
    rule->role = role;
    rule->when = gk_native_add_test(dec, gk_yaml_get(node, "when"), steps);
    rule->missing = gk_decode_choice(dec, gk_yaml_get(node, "missing"), "missing", choices);
    read_properties(dec, node, source->rule_count == 1, rule);
    const gk_yaml *extra = gk_yaml_get(node, "extra_labels");
    gk_name_spec *labels = gk_decoder_alloc(dec, gk_yaml_count(extra), sizeof *labels);
    for (size_t i = 0; labels && i < gk_yaml_count(extra); i++)
        labels[rule->label_count++] = read_naming(dec, gk_yaml_item(extra, i), "an extra label");
    rule->labels = labels;
}

static size_t read_role(gk_decoder *dec, const gk_yaml *node, const gk_source *source) {
    const char *role = gk_decode_text(dec, node, "a role");
    size_t found = find_role(source, role);
    if (found < source->rule_count) return found;
    gk_nearest nearest = {.wanted = role};
    for (size_t i = 0; i < source->rule_count; i++)
        if (source->rules[i].role) gk_nearest_offer(&nearest, source->rules[i].role);
    if (nearest.best)
        gk_decoder_fail(dec, node, "no vertex of this source has the role %s; the nearest is %s",
                        gk_quote_name(role).text, gk_quote_name(nearest.best).text);
    gk_decoder_fail(
        dec, node,
        "no vertex of this source has the role %s; give one that role, or write {label: "
        "LABEL, key: COLUMN}",
        gk_quote_name(role).text);
    return 0;
}

static void read_by(gk_decoder *dec, const gk_yaml *node, gk_rule *rule) {
    static const char *const choices[] = {"error", "first", "all", "skip", NULL};
    const gk_yaml *ambiguous = gk_yaml_get(node, "on_ambiguous");
    rule->by = gk_decode_names(dec, gk_yaml_get(node, "by"), "by", GK_MAX_KEY_PARTS);
    if (rule->by.count)
        rule->matching = GK_BY_ONE + gk_decode_choice(dec, ambiguous, "on_ambiguous", choices);
    if (!rule->by.count && ambiguous)
        gk_decoder_fail(dec, ambiguous, "on_ambiguous goes with by; a key is never ambiguous");
    if (rule->by.count && rule->key.count && rule->key.count != rule->by.count)
        gk_decoder_fail(dec, node, "by matches one column for each property; give key just those");
    if (rule->by.count && rule->missing == GK_MISSING_CREATE)
        gk_decoder_fail(
            dec, node,
            "missing: create needs a key to give the new vertex, which by has not; use skip");
}

static size_t read_end(gk_decoder *dec, const gk_yaml *node, gk_source *source) {
    static const char *const keys[] = {"label", "key", "missing", "by", "on_ambiguous", NULL};
    static const char *const choices[] = {"error", "skip", "create", NULL};
    if (node && node->kind != GK_YAML_MAP) return read_role(dec, node, source);
    if (!gk_decode_map(dec, node, "a reference", keys)) return 0;
    gk_rule *rule = add_rule(dec, node, GK_RULE_REFERENCE, source);
    rule->missing = gk_decode_choice(dec, gk_yaml_get(node, "missing"), "missing", choices);
    read_by(dec, node, rule);
    return source->rule_count - 1;
}

static void read_edge(gk_decoder *dec, const gk_yaml *node, gk_buf *steps, gk_source *source) {
    static const char *const keys[] = {
        "type", "from", "to", "properties", "except", "types", "when", "properties_from", NULL};
    if (!gk_decode_map(dec, node, "an edge", keys)) return;
    size_t start = source->rule_count;
    size_t from = read_end(dec, gk_decode_required(dec, node, "an edge", "from"), source);
    size_t to = read_end(dec, gk_decode_required(dec, node, "an edge", "to"), source);
    gk_rule *rule = add_rule(dec, node, GK_RULE_EDGE, source);
    rule->ends[0] = from;
    rule->ends[1] = to;
    rule->when = gk_native_add_test(dec, gk_yaml_get(node, "when"), steps);
    for (size_t i = start; i < source->rule_count; i++)
        source->rules[i].when = rule->when; /* its references too */
    read_properties(dec, node, start == 0, rule);
}

void gk_native_read_rules(gk_decoder *dec, const gk_yaml *node, gk_buf *steps, gk_source *source) {
    const gk_yaml *vertices = gk_yaml_get(node, "vertices");
    const gk_yaml *edges = gk_yaml_get(node, "edges");
    size_t most = gk_yaml_count(vertices) + 3 * gk_yaml_count(edges);
    if (most + source->warnings.count + source->rejections.count == 0)
        gk_decoder_fail(dec, node, "a source needs \"vertices\" or \"edges\"");
    source->rules = gk_decoder_alloc(dec, most, sizeof *source->rules);
    for (size_t i = 0; !dec->status && i < gk_yaml_count(vertices); i++)
        read_vertex(dec, gk_yaml_item(vertices, i), steps, source);
    for (size_t i = 0; !dec->status && i < gk_yaml_count(edges); i++)
        read_edge(dec, gk_yaml_item(edges, i), steps, source);
}
