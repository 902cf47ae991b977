/* The blocks of asVertices and asEdges. */
#include "dialect/graph_loader/graph_loader.h"

static void add_key_part(gk_translator *tr, gk_script_mapper *mapper, const char *field,
                         const char *property) {
    gk_yaml_add_text(tr, mapper->key_fields, field);
    gk_yaml_add_text(tr, mapper->key, property);
}

/* key "field", or key "field", "property", or key field: "property", ... */
static void read_key(gk_script *script, const gk_groovy *call, gk_script_mapper *mapper) {
    gk_translator *tr = script->tr;
    const gk_groovy *first = gk_groovy_child(call, 0);
    if (gk_groovy_is(first, GK_GROOVY_OPERATOR, "list")) call = first;
    if (call->parts.count && gk_groovy_child(call, 0)->kind == GK_GROOVY_PAIR) {
        for (size_t i = 0; i < call->parts.count; i++) {
            const gk_groovy *pair = gk_groovy_child(call, i);
            if (pair->kind != GK_GROOVY_PAIR)
                gk_translator_fail(tr, "write each part of the key as field: \"property\"");
            add_key_part(tr, mapper, pair->text, gk_script_text(script, pair, 0));
        }
        return;
    }
    const gk_yaml *names = gk_script_texts(script, call);
    bool renames = call != first && call->parts.count == 2 && names->count == 2;
    if (names->count == 0) gk_translator_fail(tr, "key needs a field; give it one");
    for (size_t i = 0; i + renames < names->count; i++)
        add_key_part(tr, mapper, gk_yaml_text_at(names, i), gk_yaml_text_at(names, i + renames));
}

static gk_script_mapper *read_block(gk_script *script, const gk_groovy *call, bool edge);

static void read_statement(gk_script *script, const gk_groovy *call, gk_script_mapper *mapper,
                           bool edge) {
    const char *name = call->kind == GK_GROOVY_CALL && !call->target ? call->text : "";
    if (strcmp(name, "label") == 0) {
        mapper->label = gk_script_text(script, call, 0);
    } else if (strcmp(name, "labelField") == 0) {
        mapper->label_field = gk_script_text(script, call, 0);
    } else if (strcmp(name, "key") == 0 && !edge) {
        read_key(script, call, mapper);
    } else if (strcmp(name, "ignore") == 0) {
        const gk_yaml *fields = gk_script_texts(script, call);
        for (size_t i = 0; i < fields->count; i++)
            gk_yaml_add(script->tr, mapper->ignored, fields->items[i]);
    } else if (strcmp(name, "exists") == 0) {
        mapper->exists = true;
    } else if (edge && (strcmp(name, "outV") == 0 || strcmp(name, "inV") == 0)) {
        gk_groovy_locate(script->tr, call);
        if (mapper->ends[*name == 'i'])
            gk_translator_fail(
                script->tr, "an edge has one %s; remove this, or give it a load of its own", name);
        gk_script_mapper *end = mapper->ends[*name == 'i'] = read_block(script, call, false);
        if (call->parts.count > 1) end->field = gk_script_text(script, call, 0);
        if (end->key->count == 0)
            gk_translator_fail(script->tr, "%s needs a key; give it one", name);
    } else if (strcmp(name, "isNew") != 0) { /* which only saves DSE a search */
        gk_script_refuse(script, call);
    }
}

static gk_script_mapper *read_block(gk_script *script, const gk_groovy *call, bool edge) {
    gk_translator *tr = script->tr;
    const gk_groovy *last = gk_groovy_child(call, call->parts.count - 1);
    const gk_groovy *block = last ? gk_script_evaluate(script, last).block : NULL;
    gk_groovy_locate(tr, call);
    if (!block)
        gk_translator_fail(tr, "%s needs a block, as in { label \"person\"; key \"id\" }",
                           call->text);
    gk_script_mapper *mapper = gk_translator_alloc(tr, sizeof *mapper);
    *mapper = (gk_script_mapper){call, .key_fields = gk_yaml_new_list(tr),
                                 .key = gk_yaml_new_list(tr), .ignored = gk_yaml_new_list(tr)};
    gk_ptrs statements = gk_script_statements(script, block);
    for (size_t i = 0; i < statements.count; i++)
        read_statement(script, statements.items[i], mapper, edge);
    gk_groovy_locate(tr, call);
    if (!mapper->label && !mapper->label_field)
        gk_translator_fail(tr, "%s needs a label or a labelField; give it one", call->text);
    if (edge && (!mapper->ends[0] || !mapper->ends[1]))
        gk_translator_fail(tr, "asEdges needs both outV and inV; add %s",
                           mapper->ends[0] ? "inV" : "outV");
    return mapper;
}

gk_script_mapper *gk_loader_read_mapper(gk_script *script, const gk_groovy *call) {
    bool edge = strcmp(call->text, "asEdges") == 0;
    if (!edge && strcmp(call->text, "asVertices") != 0) gk_script_refuse(script, call);
    gk_script_mapper *mapper = read_block(script, call, edge);
    if (mapper->exists)
        gk_translator_warn(
            script->tr,
            "%s:%zu: exists() is checked only on the ends of edges; these rows are loaded "
            "as any others",
            call->path, call->line);
    return mapper;
}
