/* The blocks of asVertices and asEdges. */
#include "dialect/graph_loader/graph_loader.h"

static void add_key_part(gk_tree *tree, gk_mapper *mapper, const char *field,
                         const char *property) {
    gk_tree_add_text(tree, mapper->key_fields, field);
    gk_tree_add_text(tree, mapper->key, property);
}

/* key "field", or key "field", "property", or key field: "property", ... */
static void read_key(gk_script *script, const gk_groovy *call, gk_mapper *mapper) {
    gk_tree *tree = script->tree;
    const gk_groovy *first = gk_groovy_part(call, 0);
    if (gk_groovy_is(first, GK_CODE_OPERATOR, "list")) call = first;
    if (call->parts.count && gk_groovy_part(call, 0)->kind == GK_CODE_PAIR) {
        for (size_t i = 0; i < call->parts.count; i++) {
            const gk_groovy *pair = gk_groovy_part(call, i);
            if (pair->kind != GK_CODE_PAIR)
                gk_tree_fail(tree, "write each part of the key as field: \"property\"");
            add_key_part(tree, mapper, pair->text, gk_script_text(script, pair, 0));
        }
        return;
    }
    const gk_node *names = gk_script_texts(script, call);
    bool renames = call != first && call->parts.count == 2 && names->count == 2;
    if (names->count == 0) gk_tree_fail(tree, "key needs a field; give it one");
    for (size_t i = 0; i + renames < names->count; i++)
        add_key_part(tree, mapper, gk_node_item(names, i), gk_node_item(names, i + renames));
}

static gk_mapper *read_block(gk_script *script, const gk_groovy *call, bool edge);

static void read_statement(gk_script *script, const gk_groovy *call, gk_mapper *mapper, bool edge) {
    const char *name = call->kind == GK_CODE_CALL && !call->target ? call->text : "";
    if (strcmp(name, "label") == 0) {
        mapper->label = gk_script_text(script, call, 0);
    } else if (strcmp(name, "labelField") == 0) {
        mapper->label_field = gk_script_text(script, call, 0);
    } else if (strcmp(name, "key") == 0 && !edge) {
        read_key(script, call, mapper);
    } else if (strcmp(name, "ignore") == 0) {
        const gk_node *fields = gk_script_texts(script, call);
        for (size_t i = 0; i < fields->count; i++)
            gk_tree_add(script->tree, mapper->ignored, fields->items[i]);
    } else if (strcmp(name, "exists") == 0) {
        mapper->exists = true;
    } else if (edge && (strcmp(name, "outV") == 0 || strcmp(name, "inV") == 0)) {
        gk_groovy_locate(script->tree, call);
        if (mapper->ends[*name == 'i'])
            gk_tree_fail(script->tree,
                         "an edge has one %s; remove this, or give it a load of its own", name);
        gk_mapper *end = mapper->ends[*name == 'i'] = read_block(script, call, false);
        if (call->parts.count > 1) end->field = gk_script_text(script, call, 0);
        if (end->key->count == 0) gk_tree_fail(script->tree, "%s needs a key; give it one", name);
    } else if (strcmp(name, "isNew") != 0) { /* which only saves DSE a search */
        gk_script_refuse(script, call);
    }
}

static gk_mapper *read_block(gk_script *script, const gk_groovy *call, bool edge) {
    gk_tree *tree = script->tree;
    const gk_groovy *last = gk_groovy_part(call, call->parts.count - 1);
    const gk_groovy *block = last ? gk_script_evaluate(script, last).block : NULL;
    gk_groovy_locate(tree, call);
    if (!block)
        gk_tree_fail(tree, "%s needs a block, as in { label \"person\"; key \"id\" }", call->text);
    gk_mapper *mapper = gk_tree_alloc(tree, sizeof *mapper);
    *mapper = (gk_mapper){call, .key_fields = gk_tree_list(tree), .key = gk_tree_list(tree),
                          .ignored = gk_tree_list(tree)};
    gk_vector statements = gk_script_statements(script, block);
    for (size_t i = 0; i < statements.count; i++)
        read_statement(script, statements.items[i], mapper, edge);
    gk_groovy_locate(tree, call);
    if (!mapper->label && !mapper->label_field)
        gk_tree_fail(tree, "%s needs a label or a labelField; give it one", call->text);
    if (edge && (!mapper->ends[0] || !mapper->ends[1]))
        gk_tree_fail(tree, "asEdges needs both outV and inV; add %s",
                     mapper->ends[0] ? "inV" : "outV");
    return mapper;
}

gk_mapper *gk_loader_read_mapper(gk_script *script, const gk_groovy *call) {
    bool edge = strcmp(call->text, "asEdges") == 0;
    if (!edge && strcmp(call->text, "asVertices") != 0) gk_script_refuse(script, call);
    gk_mapper *mapper = read_block(script, call, edge);
    if (mapper->exists)
        gk_tree_warn(script->tree,
                     "%s:%zu: exists() is checked only on the ends of edges; these rows are loaded "
                     "as any others",
                     call->path, call->line);
    return mapper;
}
