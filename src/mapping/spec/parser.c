#include "mapping/spec/parser.h"

#include <strings.h>

#include "base/text.h"
#include "mapping/spec/property_types.h"
#include "mapping/spec/source_format.h"
#include "mapping/spec/steps.h"

enum { MAX_STEPS = 500 };

static gk_on_conflict read_on_conflict(gk_decoder *dec, const gk_yaml *node) {
    static const char *const choices[] = {"error", "first", "last", "collect", "reject", NULL};
    return gk_decode_choice(dec, node, "on_conflict", choices);
}

/* Reads `on_conflict`, which is either one rule or a map from properties to rules. */
static void read_conflict_rules(gk_decoder *dec, const gk_yaml *node, gk_new_key_space *space) {
    bool several = node && node->kind == GK_YAML_MAP;
    gk_conflict_exception *all = several ? gk_decoder_alloc(dec, node->count, sizeof *all) : NULL;
    space->on_conflict = read_on_conflict(dec, several ? gk_yaml_get(node, GK_ANY_NAME) : node);
    space->exceptions = all;
    for (size_t i = 0; all && i < node->count; i++) {
        gk_conflict_exception rule = {gk_decode_name(dec, gk_yaml_key(node, i), "a property"),
                                      read_on_conflict(dec, gk_yaml_value(node, i))};
        if (rule.on_conflict == GK_CONFLICT_REJECT)
            gk_decoder_fail(dec, node, "reject is for whole mentions; write on_conflict: reject");
        if (strcmp(rule.property, GK_ANY_NAME) != 0) all[space->exception_count++] = rule;
    }
}

static void read_key(gk_decoder *dec, const gk_yaml *node, gk_declaration *entry) {
    gk_texts names = gk_decode_names(dec, node, "a key", GK_MAX_KEY_PARTS);
    gk_key_part *parts = gk_decoder_alloc(dec, names.count, sizeof *parts);
    for (size_t i = 0; parts && i < names.count; i++) {
        gk_type_code code = gk_declaration_type_code(entry, names.items[i]);
        if (code & GK_LIST)
            gk_decoder_fail(dec, node, "%s is a list, which cannot be part of a key",
                            gk_quote_name(names.items[i]).text);
        parts[entry->space.key_count++] =
            (gk_key_part){names.items[i], code ? (gk_type)code : GK_STRING};
    }
    entry->space.key = parts;
}

static gk_texts read_index(gk_decoder *dec, const gk_yaml *node, const char *what) {
    gk_texts properties = gk_decode_names(dec, node, what, GK_MAX_KEY_PARTS);
    if (node && properties.count == 0) gk_decoder_fail(dec, node, "%s needs a property", what);
    return properties;
}

static gk_constraint read_constraint(gk_decoder *dec, const gk_yaml *node) {
    static const char *const keys[] = {"label", "properties", NULL};
    static const char *const flags[] = {"true", "false", NULL};
    const char *label = NULL;
    if (node->kind == GK_YAML_MAP && gk_decode_map(dec, node, "unique", keys)) {
        label = gk_decode_name(dec, gk_yaml_get(node, "label"), "label");
        node = gk_decode_required(dec, node, "unique", "properties");
    }
    gk_texts properties = read_index(dec, node, "unique");
    if (node && properties.count == 1 && node->plain && gk_is_one_of(properties.items[0], flags))
        gk_decoder_fail(dec, node,
                        "a key is always unique; list other properties, as in unique: [email]");
    return (gk_constraint){label, properties.items, properties.count, .covers_key_space = !label};
}

/* Reads `index`, and `unique`, whose properties are indexed too. */
static void read_indexes(gk_decoder *dec, const gk_yaml *node, gk_declaration *entry) {
    const gk_yaml *plain = gk_yaml_get(node, "index");
    const gk_yaml *unique = gk_yaml_get(node, "unique");
    gk_texts *indexes =
        gk_decoder_alloc(dec, gk_yaml_count(plain) + gk_yaml_count(unique), sizeof *indexes);
    gk_constraint *constraints = gk_decoder_alloc(dec, gk_yaml_count(unique), sizeof *constraints);
    for (size_t i = 0; !dec->status && i < gk_yaml_count(plain); i++)
        indexes[entry->index_count++] = read_index(dec, gk_yaml_item(plain, i), "an index");
    for (size_t i = 0; !dec->status && i < gk_yaml_count(unique); i++) {
        constraints[entry->constraint_count++] = read_constraint(dec, gk_yaml_item(unique, i));
        indexes[entry->index_count++] =
            (gk_texts){constraints[i].properties, constraints[i].property_count};
    }
    entry->indexes = indexes;
    entry->constraints = constraints;
}

static void read_label(gk_decoder *dec, const gk_yaml *node, gk_declaration *entry) {
    static const char *const keys[] = {"key",      "types",       "index",    "on_conflict",
                                       "label",    "partial_key", "keep_key", "empty_key",
                                       "drop_key", "unique",      NULL};
    if (!gk_decode_map(dec, node, "a label", keys)) return;
    entry->types = gk_read_property_types(dec, gk_yaml_get(node, "types"));
    read_key(dec, gk_yaml_get(node, "key"), entry);
    read_indexes(dec, node, entry);
    read_conflict_rules(dec, gk_yaml_get(node, "on_conflict"), &entry->space);
    entry->space.partial_key = gk_decode_flag(dec, node, "partial_key", false);
    entry->space.hidden_key = !gk_decode_flag(dec, node, "keep_key", true);
    entry->space.dropped_key = gk_decode_flag(dec, node, "drop_key", false);
    entry->empty_key = gk_decode_flag(dec, node, "empty_key", false);
    if (!gk_yaml_get(node, "label")) return;
    gk_texts labels = gk_decode_names(dec, gk_yaml_get(node, "label"), "label", GK_MAX_COLUMNS);
    entry->space.labels = labels.items;
    entry->space.label_count = labels.count;
}

/* Reads how a delete or an update finds the edges of a type that is not unique. */
static void read_match(gk_decoder *dec, const gk_yaml *node, gk_new_edge_type *type) {
    static const char *const choices[] = {"error", "all", NULL};
    const gk_yaml *match = gk_yaml_get(node, "match");
    const gk_yaml *ambiguous = gk_yaml_get(node, "on_ambiguous");
    if (!match && ambiguous)
        gk_decoder_fail(dec, ambiguous, "on_ambiguous goes with match; add match: []");
    if (!match) return;
    if (type->unique || type->hidden_identity)
        gk_decoder_fail(dec, match, "match is for a type without unique or keep_key; keep one");
    gk_texts identity = gk_decode_names(dec, match, "match", GK_MAX_KEY_PARTS);
    type->identity = identity.items;
    type->identity_count = identity.count;
    type->match = GK_MATCH_ONE + gk_decode_choice(dec, ambiguous, "on_ambiguous", choices);
}

static void read_edge_type(gk_decoder *dec, const gk_yaml *node, gk_declaration *entry) {
    static const char *const keys[] = {"types", "unique",       "keep_key", "on_conflict",
                                       "match", "on_ambiguous", NULL};
    if (!gk_decode_map(dec, node, "an edge type", keys)) return;
    const gk_yaml *unique = gk_yaml_get(node, "unique");
    bool listed = unique && unique->kind == GK_YAML_LIST;
    gk_texts identity = gk_decode_names(dec, listed ? unique : NULL, "unique", GK_MAX_KEY_PARTS);
    entry->types = gk_read_property_types(dec, gk_yaml_get(node, "types"));
    entry->type.unique = listed || gk_decode_bool(dec, unique, "unique, unless it is a list,");
    entry->type.identity = identity.items;
    entry->type.identity_count = identity.count;
    entry->type.on_conflict = read_on_conflict(dec, gk_yaml_get(node, "on_conflict"));
    entry->type.hidden_identity = !gk_decode_flag(dec, node, "keep_key", true);
    read_match(dec, node, &entry->type);
}

static gk_declarations
read_declarations(gk_decoder *dec, const gk_yaml *root, const char *key, gk_property_types common,
                  void (*read)(gk_decoder *, const gk_yaml *, gk_declaration *)) {
    const gk_yaml *node = gk_yaml_get(root, key);
    gk_declarations all = {.common_types = common};
    bool sound = gk_decode_map(dec, node, key, NULL) &&
                 gk_declarations_reserve(&all, node->count, dec->arena);
    gk_decoder_check_memory(dec);
    for (size_t i = 0; sound && i < node->count; i++) {
        const char *name = gk_decode_name(dec, gk_yaml_key(node, i), "the name");
        gk_declaration entry = {name, .space.name = name, .type.name = name, .common_types = common,
                                .node = gk_yaml_value(node, i)};
        if (!gk_yaml_is_null(entry.node)) read(dec, entry.node, &entry);
        gk_declarations_add(&all, &entry);
    }
    return all;
}

/* Adds a source's `let`, `each` or `where` to `steps`, which is an array of gk_step_text. */
static void collect_steps(gk_decoder *dec, const gk_yaml *source, const char *key,
                          gk_step_kind kind, gk_buf *steps) {
    const gk_yaml *node = gk_yaml_get(source, key);
    bool named = kind != GK_STEP_WHERE;
    size_t count = !named ? node != NULL : gk_decode_map(dec, node, key, NULL) ? node->count : 0;
    size_t max = kind == GK_STEP_EACH ? GK_MAX_EACHES : MAX_STEPS;
    if (count > max) gk_decoder_fail(dec, node, "%s may have at most %zu entries", key, max);
    for (size_t i = 0; i < count; i++) {
        gk_step_text step = {kind,
                             named ? gk_decode_name(dec, gk_yaml_key(node, i), "a column") : NULL,
                             named ? gk_yaml_value(node, i) : node, false};
        gk_buf_add(steps, &step, sizeof step);
    }
}

/* Adds a condition to `steps`, and returns the name of its hidden column, or NULL if `node` is
 * NULL. */
static const char *add_test(gk_decoder *dec, const gk_yaml *node, gk_buf *steps) {
    if (!node) return NULL;
    size_t count = GK_LENGTH(gk_step_text, steps);
    gk_step_text step = {GK_STEP_LET, gk_arena_format(dec->arena, "(condition %zu)", count + 1),
                         node, true};
    if (count > 4 * MAX_STEPS)
        gk_decoder_fail(dec, node, "a source may have at most %d expressions", 4 * MAX_STEPS);
    gk_buf_add(steps, &step, sizeof step);
    return step.name;
}

static gk_row_checks read_row_checks(gk_decoder *dec, const gk_yaml *source, const char *key,
                                     size_t max, gk_buf *steps) {
    const gk_yaml *node = gk_yaml_get(source, key);
    if (!gk_decode_map(dec, node, key, NULL)) return (gk_row_checks){0};
    if (node->count > max) gk_decoder_fail(dec, node, "%s may have at most %zu entries", key, max);
    gk_row_check *all = gk_decoder_alloc(dec, node->count, sizeof *all);
    for (size_t i = 0; all && i < node->count; i++)
        all[i] = (gk_row_check){gk_yaml_key(node, i)->text,
                                add_test(dec, gk_yaml_value(node, i), steps)};
    return (gk_row_checks){all, all ? node->count : 0};
}

static gk_name_spec read_name_spec(gk_decoder *dec, const gk_yaml *node, const char *what) {
    static const char *const keys[] = {"column", "default", NULL};
    if (!node || node->kind != GK_YAML_MAP)
        return (gk_name_spec){.fixed = gk_decode_name(dec, node, what)};
    if (!gk_decode_map(dec, node, what, keys)) return (gk_name_spec){0};
    return (gk_name_spec){
        gk_decode_text(dec, gk_decode_required(dec, node, what, "column"), "column"),
        gk_decode_name(dec, gk_yaml_get(node, "default"), "default")};
}

static gk_name_specs read_name_specs(gk_decoder *dec, const gk_yaml *node, const char *what) {
    gk_name_spec *all = gk_decoder_alloc(dec, gk_yaml_count(node), sizeof *all);
    for (size_t i = 0; all && i < gk_yaml_count(node); i++)
        all[i] = read_name_spec(dec, gk_yaml_item(node, i), what);
    return (gk_name_specs){all, all ? gk_yaml_count(node) : 0};
}

/* Adds the test of a `delete` or an `update`, unless it is left out or plainly false. */
static const char *add_action_test(gk_decoder *dec, const gk_yaml *node, gk_buf *steps) {
    bool never = node && node->text && strcasecmp(node->text, "false") == 0;
    return add_test(dec, never ? NULL : node, steps);
}

static void read_changes(gk_decoder *dec, const gk_yaml *node, gk_buf *steps, gk_rule *rule) {
    static const char *const choices[] = {"keep", "clear", NULL};
    rule->deletes = add_action_test(dec, gk_yaml_get(node, "delete"), steps);
    rule->updates = add_action_test(dec, gk_yaml_get(node, "update"), steps);
    rule->clears = gk_decode_choice(dec, gk_yaml_get(node, "absent"), "absent", choices);
    rule->replaces = gk_decode_flag(dec, node, "replace", false);
    rule->lists[GK_REMOVED_LABELS] =
        read_name_specs(dec, gk_yaml_get(node, "remove_labels"), "a label");
    rule->lists[GK_REMOVED_PROPERTIES] =
        read_name_specs(dec, gk_yaml_get(node, "remove_properties"), "a property");
    if (rule->replaces && (rule->deletes || rule->updates))
        gk_decoder_fail(
            dec, node,
            "replace does not go with %s, as the rows give all of a start's edges; keep one",
            rule->deletes ? "delete" : "update");
}

/* Reads an item of `properties`: a column that keeps its name, or a map from properties to
 * columns. */
static void read_property_item(gk_decoder *dec, const gk_yaml *item, gk_buf *listed) {
    bool renames = item->kind == GK_YAML_MAP;
    for (size_t i = 0; i < (renames ? item->count : 1); i++) {
        const gk_yaml *property = renames ? gk_yaml_key(item, i) : item;
        gk_property_column pair = {
            gk_decode_name(dec, property, "a property"),
            gk_decode_name(dec, renames ? gk_yaml_value(item, i) : item, "a column")};
        gk_buf_add(listed, &pair, sizeof pair);
    }
}

/* Reads which columns a vertex or an edge takes. The source's `first` rule takes all unused columns
 * unless it lists its properties. */
static void read_properties(gk_decoder *dec, const gk_yaml *owner, bool first, gk_rule *rule) {
    const gk_yaml *node = gk_yaml_get(owner, "properties");
    gk_buf listed = {0};
    for (size_t i = 0; i < gk_yaml_count(node); i++)
        read_property_item(dec, gk_yaml_item(node, i), &listed);
    dec->arena->failed |= listed.failed;
    gk_property_column *copy = gk_decoder_alloc(dec, listed.size, 1);
    if (copy && listed.size) {
        rule->takes = memcpy(copy, listed.data, listed.size);
        rule->take_count = GK_LENGTH(gk_property_column, &listed);
    }
    rule->members = gk_decode_text(dec, gk_yaml_get(owner, "properties_from"), "properties_from");
    rule->takes_all = gk_yaml_get(owner, "except");
    rule->except = gk_decode_texts(dec, gk_yaml_get(owner, "except"), "except");
    rule->takes_rest = (first && !node) || rule->takes_all;
    rule->types = gk_read_property_types(dec, gk_yaml_get(owner, "types"));
    if (node && rule->takes_all)
        gk_decoder_fail(dec, node, "properties and except do not go together; keep one");
    gk_buf_release(&listed);
}

static gk_rule *add_rule(gk_decoder *dec, const gk_yaml *node, gk_rule_kind kind,
                         gk_source *source) {
    const char *key = kind == GK_RULE_EDGE ? "type" : "label";
    static const char *const kinds[] = {"a vertex", "a reference", "an edge"};
    gk_rule *rule = &source->rules[source->rule_count++];
    rule->kind = kind;
    rule->where = gk_decoder_where(dec, node);
    rule->node = node;
    rule->name = read_name_spec(dec, gk_decode_required(dec, node, kinds[kind], key), key);
    rule->key = gk_decode_texts(dec, gk_yaml_get(node, "key"), "key");
    return rule;
}

/* Returns the index of the vertex or reference with that role, or the number of rules if there is
 * none. */
static size_t find_role(const gk_source *source, const char *role) {
    size_t i = 0;
    while (i < source->rule_count &&
           !(source->rules[i].role && strcmp(source->rules[i].role, role) == 0))
        i++;
    return i;
}

static void name_role(gk_decoder *dec, const gk_source *source, gk_rule *rule) {
    const char *role = gk_decode_name(dec, gk_yaml_get(rule->node, "role"), "role");
    if (role && find_role(source, role) < source->rule_count)
        gk_decoder_fail(dec, rule->node, "two vertices have the role %s; rename one",
                        gk_quote_name(role).text);
    rule->role = role;
}

static void read_vertex(gk_decoder *dec, const gk_yaml *node, gk_buf *steps, gk_source *source) {
    static const char *const keys[] = {
        "role",   "label",  "key",    "extra_labels",  "properties",
        "except", "types",  "when",   "missing",       "properties_from",
        "delete", "update", "absent", "remove_labels", "remove_properties",
        NULL};
    static const char *const choices[] = {"error", "skip", NULL};
    if (!gk_decode_map(dec, node, "a vertex", keys)) return;
    gk_rule *rule = add_rule(dec, node, GK_RULE_VERTEX, source);
    name_role(dec, source, rule);
    rule->when = add_test(dec, gk_yaml_get(node, "when"), steps);
    rule->missing = gk_decode_choice(dec, gk_yaml_get(node, "missing"), "missing", choices);
    read_properties(dec, node, source->rule_count == 1, rule);
    read_changes(dec, node, steps, rule);
    rule->lists[GK_EXTRA_LABELS] =
        read_name_specs(dec, gk_yaml_get(node, "extra_labels"), "an extra label");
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

/* Reads an edge's `from` or `to`, which is a role or a reference, and returns the index of its
 * rule. */
static size_t read_end(gk_decoder *dec, const gk_yaml *node, gk_source *source) {
    static const char *const keys[] = {"label",        "key",  "missing", "by",
                                       "on_ambiguous", "role", NULL};
    static const char *const choices[] = {"error", "skip", "create", NULL};
    if (node && node->kind != GK_YAML_MAP) return read_role(dec, node, source);
    if (!gk_decode_map(dec, node, "a reference", keys)) return 0;
    gk_rule *rule = add_rule(dec, node, GK_RULE_REFERENCE, source);
    name_role(dec, source, rule);
    rule->missing = gk_decode_choice(dec, gk_yaml_get(node, "missing"), "missing", choices);
    read_by(dec, node, rule);
    return source->rule_count - 1;
}

static void read_edge(gk_decoder *dec, const gk_yaml *node, gk_buf *steps, gk_source *source) {
    static const char *const keys[] = {"type",
                                       "from",
                                       "to",
                                       "properties",
                                       "except",
                                       "types",
                                       "when",
                                       "properties_from",
                                       "delete",
                                       "update",
                                       "absent",
                                       "replace",
                                       "remove_properties",
                                       NULL};
    if (!gk_decode_map(dec, node, "an edge", keys)) return;
    size_t start = source->rule_count;
    size_t from = read_end(dec, gk_decode_required(dec, node, "an edge", "from"), source);
    size_t to = read_end(dec, gk_decode_required(dec, node, "an edge", "to"), source);
    gk_rule *rule = add_rule(dec, node, GK_RULE_EDGE, source);
    const char *when = add_test(dec, gk_yaml_get(node, "when"), steps);
    for (gk_rule *each = source->rules + start; each <= rule; each++) {
        each->when = when; /* The edge's references share its test. */
        each->ends[0] = from;
        each->ends[1] = to;
    }
    read_changes(dec, node, steps, rule);
    read_properties(dec, node, start == 0, rule);
}

static void read_rules(gk_decoder *dec, const gk_yaml *node, gk_buf *steps, gk_source *source) {
    const gk_yaml *vertices = gk_yaml_get(node, "vertices");
    const gk_yaml *edges = gk_yaml_get(node, "edges");
    size_t max = gk_yaml_count(vertices) + 3 * gk_yaml_count(edges);
    if (max + source->warnings.count + source->rejections.count == 0)
        gk_decoder_fail(dec, node, "a source needs \"vertices\" or \"edges\"");
    source->rules = gk_decoder_alloc(dec, max, sizeof *source->rules);
    for (size_t i = 0; !dec->status && i < gk_yaml_count(vertices); i++)
        read_vertex(dec, gk_yaml_item(vertices, i), steps, source);
    for (size_t i = 0; !dec->status && i < gk_yaml_count(edges); i++)
        read_edge(dec, gk_yaml_item(edges, i), steps, source);
}

static void read_steps_and_rules(gk_decoder *dec, const gk_yaml *node, gk_compiler *compiler,
                                 gk_source *source) {
    gk_buf steps = {0};
    collect_steps(dec, node, "let", GK_STEP_LET, &steps);
    collect_steps(dec, node, "each", GK_STEP_EACH, &steps);
    collect_steps(dec, node, "where", GK_STEP_WHERE, &steps);
    source->warnings = read_row_checks(dec, node, "warn", GK_MAX_WARNINGS, &steps);
    source->rejections = read_row_checks(dec, node, "reject", MAX_STEPS, &steps);
    read_rules(dec, node, &steps, source);
    dec->arena->failed |= steps.failed;
    gk_steps_compile(dec, compiler, GK_ITEMS(gk_step_text, &steps), GK_LENGTH(gk_step_text, &steps),
                     source);
    gk_buf_release(&steps);
}

static void read_query(gk_decoder *dec, const gk_yaml *node, gk_source *source) {
    if (!gk_yaml_get(node, "store") && !gk_yaml_get(node, "query")) return;
    source->query = gk_decode_text(
        dec, gk_decode_required(dec, node, "a source with a store", "query"), "query");
    source->format = GK_FORMAT_JSONL;
    source->format_stated = true;
}

static void read_source(gk_decoder *dec, const gk_yaml *node, gk_compiler *compiler,
                        gk_source *source) {
    /* clang-format off */
    static const char *const keys[] = {
        "name", "file", "store", "query", "format", "delimiter", "quote", "escape", "encoding",
        "header", "skip", "nulls", "date_format", "decimal", "list_delimiter", "timezone",
        "ambiguous_time", "pattern", "let", "each", "where", "ignore", "vertices", "edges", "warn",
        "reject", "trim", "empty", "empty_lists", "missing_columns", "missing_fields",
        "extra_fields", "multiline", "keep_quoted_blanks", "escape_in_quotes", "list_escape",
        "thousands", "comment", "items", "list_brackets", "keep_repeated_headers",
        "neo4j_spellings", "binary", NULL};
    /* clang-format on */
    if (!gk_decode_map(dec, node, "a source", keys)) return;
    const char *kind = gk_yaml_get(node, "store") ? "store" : "file";
    gk_texts files = gk_decode_texts(dec, gk_yaml_get(node, kind), kind);
    gk_buf_add(&source->files, files.items, files.count * sizeof(char *));
    dec->arena->failed |= source->files.failed;
    source->where = gk_decoder_where(dec, node);
    source->node = node;
    source->name = gk_decode_name(dec, gk_yaml_get(node, "name"), "name");
    if (!source->name && files.count == 0) gk_decoder_fail(dec, node, "a source needs \"file\"");
    if (!source->name) source->name = files.count ? files.items[0] : "";
    source->ignore = gk_decode_texts(dec, gk_yaml_get(node, "ignore"), "ignore");
    gk_read_source_format(dec, node, compiler, source);
    read_query(dec, node, source);
    if (files.count) gk_source_infer_format(source, files.items[0]);
    read_steps_and_rules(dec, node, compiler, source);
}

static gk_tolerance read_tolerance(gk_decoder *dec, const gk_yaml *node) {
    static const char *const keys[] = {"kinds", "rows", NULL};
    const char *names[GK_PROBLEM_KINDS + 1] = {0};
    gk_tolerance tolerance = {0, UINT64_MAX};
    if (!gk_decode_map(dec, node, "tolerate", keys)) return tolerance;
    const gk_yaml *kinds = gk_decode_required(dec, node, "tolerate", "kinds");
    const gk_yaml *rows = gk_yaml_get(node, "rows");
    for (gk_problem_kind kind = 0; kind < GK_PROBLEM_KINDS; kind++)
        names[kind] = gk_problem_kind_name(kind);
    for (size_t i = 0; i < gk_yaml_count(kinds); i++)
        tolerance.kinds |= 1U << gk_decode_choice(dec, gk_yaml_item(kinds, i), "kinds", names);
    if (rows) tolerance.rows = gk_decode_count(dec, rows, "rows");
    return tolerance;
}

/* A later row of a change feed supersedes an earlier one, unless the mapping says otherwise. */
static void let_last_row_win(gk_mapping *mapping, const gk_rule *rule) {
    const gk_declarations *all = gk_rule_declarations(mapping, rule);
    gk_declaration *entry =
        rule->name.column ? all->items : gk_declarations_match(all, rule->name.fixed);
    for (size_t left = rule->name.column ? all->count : entry != NULL; left--; entry++)
        if (!gk_yaml_get(entry->node, "on_conflict"))
            entry->space.on_conflict = entry->type.on_conflict = GK_CONFLICT_LAST;
}

void gk_plan_read(gk_decoder *dec, const gk_yaml *root, gk_mapping *mapping) {
    static const char *const keys[] = {"labels", "edge_types", "sources",
                                       "types",  "tolerate",   NULL};
    if (root->kind != GK_YAML_MAP)
        gk_decoder_fail(dec, root, "this is not a mapping, which is YAML with labels and sources");
    if (!gk_decode_map(dec, root, "a mapping", keys)) return;
    gk_property_types common = gk_read_property_types(dec, gk_yaml_get(root, "types"));
    mapping->tolerance = read_tolerance(dec, gk_yaml_get(root, "tolerate"));
    mapping->labels = read_declarations(dec, root, "labels", common, read_label);
    mapping->edge_types = read_declarations(dec, root, "edge_types", common, read_edge_type);
    const gk_yaml *sources = gk_decode_required(dec, root, "a mapping", "sources");
    mapping->sources = gk_decoder_alloc(dec, gk_yaml_count(sources), sizeof *mapping->sources);
    for (size_t i = 0; !dec->status && i < gk_yaml_count(sources); i++) {
        gk_source *source = &mapping->sources[mapping->source_count++];
        source->csv.rules.advice = mapping->advice;
        read_source(dec, gk_yaml_item(sources, i), &mapping->compiler, source);
        for (size_t j = 0; !dec->status && j < source->rule_count; j++)
            if (gk_rule_changes(&source->rules[j])) let_last_row_win(mapping, &source->rules[j]);
    }
}
