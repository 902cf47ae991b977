/* Each load becomes a source. Graph Loader knows a vertex by its label, the names of its key and
 * their values, so each label has a key space for every key that it is given. */
#include "dialect/graph_loader/graph_loader.h"

#include "dialect/common/text_file.h"

static const gk_advice advice = {
    .missing_end = "take exists() off this end to have it made",
    .empty_end = "leave such rows out with --max-bad-rows",
};

static bool has_key(const gk_node *entry, const gk_mapper *mapper) {
    return gk_nodes_equal(gk_node_get(entry, "key"), mapper->key);
}

static const char *name_by_key(gk_tree *tree, const gk_mapper *mapper) {
    gk_buf_format(&tree->text, "%s_%s", mapper->label, mapper->key->count ? "by" : "without_key");
    for (size_t i = 0; i < mapper->key->count; i++)
        gk_buf_format(&tree->text, "_%s", gk_node_item(mapper->key, i));
    return gk_tree_take_text(tree);
}

/* The parts of a key may be given in any order, and are put in that of its key space. */
static void align_key(gk_tree *tree, const gk_node *entry, gk_mapper *mapper) {
    const gk_node *key = gk_node_get(entry, "key");
    gk_node *fields = gk_tree_list(tree);
    for (size_t i = 0; i < gk_form_count(key) && key->count == mapper->key->count; i++)
        for (size_t j = 0; j < key->count; j++)
            if (gk_same_text(gk_node_item(key, i), gk_node_item(mapper->key, j)))
                gk_tree_add(tree, fields, mapper->key_fields->items[j]);
    if (!key || fields->count != key->count) return;
    mapper->key_fields = fields;
    mapper->key = (gk_node *)key;
}

static void declare(gk_tree *tree, gk_mapper *mapper) {
    const gk_node *labels = gk_node_get(tree->root, "labels");
    mapper->space = mapper->label_field ? GK_ANY_NAME : mapper->label;
    const gk_node *usual = gk_node_get(labels, mapper->space);
    if (!usual) usual = gk_node_get(labels, GK_ANY_NAME);
    gk_groovy_locate(tree, mapper->code);
    align_key(tree, usual, mapper);
    bool apart = usual && !has_key(usual, mapper);
    if (apart && mapper->label_field)
        gk_tree_fail(tree, "this labelField has another key than an earlier one, which is not "
                           "supported; give them one key, or fixed labels");
    if (apart) {
        mapper->space = name_by_key(tree, mapper);
        align_key(tree, gk_node_get(labels, mapper->space), mapper);
        gk_tree_warn(tree,
                     "%s:%zu: %s has another key here than elsewhere, so as in Graph Loader these "
                     "are other vertices, kept in %s; to find a vertex by a property, "
                     "convert the script and use by:",
                     tree->at.path, tree->at.line, mapper->label, mapper->space);
    }
    gk_node *entry = gk_tree_label(tree, mapper->space);
    if (mapper->key->count) gk_tree_put(tree, entry, "key", mapper->key);
    if (apart) gk_tree_set(tree, entry, "label", mapper->label);
    gk_tree_set(tree, entry, "on_conflict", "last");
}

/* The first key to be declared gets the label's own name: that of a labelField, else that of the
 * label's vertices, else that of an edge's end. */
static void declare_all(gk_script *script) {
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < script->loads.count; i++) {
            gk_mapper *load = ((gk_loader_load *)script->loads.items[i])->mapper;
            for (size_t j = 0; j < (load->ends[0] ? 2 : 1); j++) {
                gk_mapper *vertex = load->ends[0] ? load->ends[j] : load;
                if (round == (vertex->label_field ? 0 : vertex == load ? 1 : 2))
                    declare(script->tree, vertex);
            }
        }
    }
}

static void add_vertex(gk_tree *tree, const gk_mapper *mapper, const char *role, gk_node *source) {
    gk_node *rule = gk_tree_entry(tree, source, "vertices");
    gk_tree_set(tree, rule, "role", role);
    gk_tree_put(tree, rule, "label",
                gk_tree_naming(tree, mapper->label_field,
                               mapper->label_field ? mapper->label : mapper->space));
    if (!gk_nodes_equal(mapper->key_fields, mapper->key))
        gk_tree_put(tree, rule, "key", mapper->key_fields);
    if (role || mapper->ignored->count) gk_tree_put(tree, rule, "except", mapper->ignored);
}

/* In JSON an end's field may be an object that holds its key. Returns the column of one member. */
static const char *unnest(gk_tree *tree, const gk_mapper *end, const char *member, bool alone,
                          gk_node *source) {
    const char *field = gk_tree_variable(tree, end->field);
    const char *column = gk_tree_format(tree, "%s.%s", end->field, member);
    const char *value =
        gk_tree_format(tree, "member(%s, %s)", field, gk_tree_literal(tree, member));
    if (alone)
        value = gk_tree_format(tree, "CASE typeOf(%s) WHEN 'map' THEN %s ELSE %s END", field, value,
                               field);
    gk_tree_set(tree, gk_tree_map_in(tree, source, "let"), column, value);
    return column;
}

static void warn_of_members(gk_tree *tree, const gk_mapper *end, gk_node *source) {
    const char *field = gk_tree_variable(tree, end->field);
    const gk_node *const lists[] = {end->key_fields, end->ignored};
    const char *known = gk_tree_literal(tree, end->label_field ? end->label_field : "");
    for (size_t i = 0; i < GK_COUNT(lists); i++)
        for (size_t j = 0; j < lists[i]->count; j++)
            known = gk_tree_format(tree, "%s, %s", gk_tree_literal(tree, gk_node_item(lists[i], j)),
                                   known);
    gk_tree_set(
        tree, gk_tree_map_in(tree, source, "warn"),
        gk_tree_format(tree, "with more than a key in %s; the rest is left out", end->field),
        gk_tree_format(tree,
                       "CASE typeOf(%s) WHEN 'map' THEN any(k IN keys(%s) WHERE NOT k IN [%s]) END",
                       field, field, known));
}

/* `spent` gets the columns that stand for the end, and so are no properties of the edge. */
static const gk_node *make_end(gk_tree *tree, const gk_mapper *end, gk_node *source,
                               gk_node *spent) {
    gk_groovy_locate(tree, end->code);
    if (!end->field && !end->exists) {
        add_vertex(tree, end, end->code->text, source);
        return gk_tree_text(tree, end->code->text);
    }
    bool nested = end->field && gk_node_has(gk_node_get(source, "format"), "json");
    bool alone = end->field && end->key->count == 1;
    const char *label = end->label_field && nested
                            ? unnest(tree, end, end->label_field, false, source)
                            : end->label_field;
    gk_node *reference = gk_tree_map(tree);
    gk_tree_put(tree, reference, "label",
                gk_tree_naming(tree, label, label ? end->label : end->space));
    for (size_t i = 0; i < end->key->count; i++) {
        const char *field = gk_node_item(end->key_fields, i);
        const char *column = nested  ? unnest(tree, end, field, alone, source)
                             : alone ? end->field
                                     : field;
        gk_tree_add_text(tree, gk_tree_list_in(tree, reference, "key"), column);
        if (end->field) gk_tree_add_once(tree, spent, column);
    }
    if (!end->exists) gk_tree_set(tree, reference, "missing", "create");
    if (end->field) gk_tree_add_once(tree, spent, end->field);
    if (end->field && label) gk_tree_add_once(tree, spent, label);
    if (nested) warn_of_members(tree, end, source);
    return reference;
}

static void add_edge(gk_tree *tree, const gk_mapper *mapper, gk_node *source) {
    gk_node *rule = gk_tree_map(tree);
    gk_node *left_out = gk_tree_list(tree);
    gk_tree_put(tree, rule, "type", gk_tree_naming(tree, mapper->label_field, mapper->label));
    for (size_t i = 0; i < 2; i++)
        gk_tree_put(tree, rule, i ? "to" : "from",
                    make_end(tree, mapper->ends[i], source, left_out));
    for (size_t i = 0; i < mapper->ignored->count; i++)
        gk_tree_add_once(tree, left_out, gk_node_item(mapper->ignored, i));
    bool usual = mapper->ends[0]->field && mapper->ends[1]->field && !mapper->ignored->count &&
                 !gk_node_get(source, "let");
    if (!usual) gk_tree_put(tree, rule, "except", left_out);
    gk_tree_add(tree, gk_tree_list_in(tree, source, "edges"), rule);
}

static void add_load(gk_tree *tree, const gk_loader_load *load) {
    gk_vector sources = gk_loader_add_sources(tree, load->input);
    for (size_t i = 0; i < sources.count; i++) {
        gk_groovy_locate(tree, load->mapper->code);
        if (load->mapper->ends[0])
            add_edge(tree, load->mapper, sources.items[i]);
        else
            add_vertex(tree, load->mapper, NULL, sources.items[i]);
    }
}

void gk_graph_loader_translate(gk_tree *tree, const void *input) {
    gk_script script = {.tree = tree};
    tree->mapping->advice = &advice;
    const char *path = tree->mapping->path;
    const char *text = gk_tree_check_text(tree, path, *(const gk_bytes *)input);
    gk_script_follow(&script, gk_groovy_read(tree, path, text));
    declare_all(&script);
    for (int edges = 0; edges < 2; edges++) {
        for (size_t i = 0; i < script.loads.count; i++) {
            const gk_loader_load *load = script.loads.items[i];
            if ((load->mapper->ends[0] != NULL) == edges) add_load(tree, load);
        }
    }
    if (tree->options->schema)
        gk_loader_read_schema(&script, gk_tree_copy(tree, gk_bytes_of(tree->options->schema)));
}
