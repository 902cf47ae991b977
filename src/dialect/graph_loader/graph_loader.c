/* Each load becomes a source. Graph Loader knows a vertex by its label, the names of its key and
 * their values, so each label has a key space for every key that it is given. */
#include "dialect/graph_loader/graph_loader.h"

#include "dialect/common/text_file.h"

static const gk_advice advice = {
    .missing_end = "take exists() off this end to have it made",
    .empty_end = "leave such rows out with --max-bad-rows",
};

static bool has_key(const gk_yaml *entry, const gk_script_mapper *mapper) {
    return gk_yaml_equal(gk_yaml_get(entry, "key"), mapper->key);
}

static const char *name_by_key(gk_translator *tr, const gk_script_mapper *mapper) {
    gk_buf_format(&tr->text, "%s_%s", mapper->label, mapper->key->count ? "by" : "without_key");
    for (size_t i = 0; i < mapper->key->count; i++)
        gk_buf_format(&tr->text, "_%s", gk_yaml_text_at(mapper->key, i));
    return gk_translator_take_text(tr);
}

/* The parts of a key may be given in any order, and are put in that of its key space. */
static void align_key(gk_translator *tr, const gk_yaml *entry, gk_script_mapper *mapper) {
    const gk_yaml *key = gk_yaml_get(entry, "key");
    gk_yaml *fields = gk_yaml_new_list(tr);
    for (size_t i = 0; i < gk_yaml_count(key) && key->count == mapper->key->count; i++)
        for (size_t j = 0; j < key->count; j++)
            if (gk_same_text(gk_yaml_text_at(key, i), gk_yaml_text_at(mapper->key, j)))
                gk_yaml_add(tr, fields, mapper->key_fields->items[j]);
    if (!key || fields->count != key->count) return;
    mapper->key_fields = fields;
    mapper->key = (gk_yaml *)key;
}

static void declare(gk_translator *tr, gk_script_mapper *mapper) {
    const gk_yaml *labels = gk_yaml_get(tr->root, "labels");
    mapper->space = mapper->label_field ? GK_ANY_NAME : mapper->label;
    const gk_yaml *usual = gk_yaml_get(labels, mapper->space);
    if (!usual) usual = gk_yaml_get(labels, GK_ANY_NAME);
    gk_groovy_locate(tr, mapper->code);
    align_key(tr, usual, mapper);
    bool apart = usual && !has_key(usual, mapper);
    if (apart && mapper->label_field)
        gk_translator_fail(tr, "this labelField has another key than an earlier one, which is not "
                               "supported; give them one key, or fixed labels");
    if (apart) {
        mapper->space = name_by_key(tr, mapper);
        align_key(tr, gk_yaml_get(labels, mapper->space), mapper);
        gk_translator_warn(
            tr,
            "%s:%zu: %s has another key here than elsewhere, so as in Graph Loader these "
            "are other vertices, kept in %s; to find a vertex by a property, "
            "convert the script and use by:",
            tr->at.path, tr->at.line, mapper->label, mapper->space);
    }
    gk_yaml *entry = gk_emit_label(tr, mapper->space);
    if (mapper->key->count) gk_yaml_set(tr, entry, "key", mapper->key);
    if (apart) gk_yaml_set_text(tr, entry, "label", mapper->label);
    gk_yaml_set_text(tr, entry, "on_conflict", "last");
}

/* The first key to be declared gets the label's own name: that of a labelField, else that of the
 * label's vertices, else that of an edge's end. */
static void declare_all(gk_script *script) {
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < script->loads.count; i++) {
            gk_script_mapper *load = ((gk_script_load *)script->loads.items[i])->mapper;
            for (size_t j = 0; j < (load->ends[0] ? 2 : 1); j++) {
                gk_script_mapper *vertex = load->ends[0] ? load->ends[j] : load;
                if (round == (vertex->label_field ? 0 : vertex == load ? 1 : 2))
                    declare(script->tr, vertex);
            }
        }
    }
}

static void add_vertex(gk_translator *tr, const gk_script_mapper *mapper, const char *role,
                       gk_yaml *source) {
    gk_yaml *rule = gk_yaml_add_map(tr, source, "vertices");
    gk_yaml_set_text(tr, rule, "role", role);
    gk_yaml_set(tr, rule, "label",
                gk_emit_name_spec(tr, mapper->label_field,
                                  mapper->label_field ? mapper->label : mapper->space));
    if (!gk_yaml_equal(mapper->key_fields, mapper->key))
        gk_yaml_set(tr, rule, "key", mapper->key_fields);
    if (role || mapper->ignored->count) gk_yaml_set(tr, rule, "except", mapper->ignored);
}

/* In JSON an end's field may be an object that holds its key. Returns the column of one member. */
static const char *unnest(gk_translator *tr, const gk_script_mapper *end, const char *member,
                          bool alone, gk_yaml *source) {
    const char *field = gk_quote_identifier(tr, end->field);
    const char *column = gk_translator_format(tr, "%s.%s", end->field, member);
    const char *value =
        gk_translator_format(tr, "member(%s, %s)", field, gk_quote_literal(tr, member));
    if (alone)
        value = gk_translator_format(tr, "CASE typeOf(%s) WHEN 'map' THEN %s ELSE %s END", field,
                                     value, field);
    gk_yaml_set_text(tr, gk_yaml_ensure_map(tr, source, "let"), column, value);
    return column;
}

static void warn_of_members(gk_translator *tr, const gk_script_mapper *end, gk_yaml *source) {
    const char *field = gk_quote_identifier(tr, end->field);
    const gk_yaml *const lists[] = {end->key_fields, end->ignored};
    const char *known = gk_quote_literal(tr, end->label_field ? end->label_field : "");
    for (size_t i = 0; i < GK_COUNT(lists); i++)
        for (size_t j = 0; j < lists[i]->count; j++)
            known = gk_translator_format(tr, "%s, %s",
                                         gk_quote_literal(tr, gk_yaml_text_at(lists[i], j)), known);
    gk_yaml_set_text(
        tr, gk_yaml_ensure_map(tr, source, "warn"),
        gk_translator_format(tr, "with more than a key in %s; the rest is left out", end->field),
        gk_translator_format(
            tr, "CASE typeOf(%s) WHEN 'map' THEN any(k IN keys(%s) WHERE NOT k IN [%s]) END", field,
            field, known));
}

/* `spent` gets the columns that stand for the end, and so are no properties of the edge. */
static const gk_yaml *make_end(gk_translator *tr, const gk_script_mapper *end, gk_yaml *source,
                               gk_yaml *spent) {
    gk_groovy_locate(tr, end->code);
    if (!end->field && !end->exists) {
        add_vertex(tr, end, end->code->text, source);
        return gk_yaml_new_text(tr, end->code->text);
    }
    bool nested = end->field && gk_yaml_has(gk_yaml_get(source, "format"), "json");
    bool alone = end->field && end->key->count == 1;
    const char *label = end->label_field && nested
                            ? unnest(tr, end, end->label_field, false, source)
                            : end->label_field;
    gk_yaml *reference = gk_yaml_new_map(tr);
    gk_yaml_set(tr, reference, "label",
                gk_emit_name_spec(tr, label, label ? end->label : end->space));
    for (size_t i = 0; i < end->key->count; i++) {
        const char *field = gk_yaml_text_at(end->key_fields, i);
        const char *column = nested  ? unnest(tr, end, field, alone, source)
                             : alone ? end->field
                                     : field;
        gk_yaml_add_text(tr, gk_yaml_ensure_list(tr, reference, "key"), column);
        if (end->field) gk_yaml_add_once(tr, spent, column);
    }
    if (!end->exists) gk_yaml_set_text(tr, reference, "missing", "create");
    if (end->field) gk_yaml_add_once(tr, spent, end->field);
    if (end->field && label) gk_yaml_add_once(tr, spent, label);
    if (nested) warn_of_members(tr, end, source);
    return reference;
}

static void add_edge(gk_translator *tr, const gk_script_mapper *mapper, gk_yaml *source) {
    gk_yaml *rule = gk_yaml_new_map(tr);
    gk_yaml *left_out = gk_yaml_new_list(tr);
    gk_yaml_set(tr, rule, "type", gk_emit_name_spec(tr, mapper->label_field, mapper->label));
    for (size_t i = 0; i < 2; i++)
        gk_yaml_set(tr, rule, i ? "to" : "from", make_end(tr, mapper->ends[i], source, left_out));
    for (size_t i = 0; i < mapper->ignored->count; i++)
        gk_yaml_add_once(tr, left_out, gk_yaml_text_at(mapper->ignored, i));
    bool usual = mapper->ends[0]->field && mapper->ends[1]->field && !mapper->ignored->count &&
                 !gk_yaml_get(source, "let");
    if (!usual) gk_yaml_set(tr, rule, "except", left_out);
    gk_yaml_add(tr, gk_yaml_ensure_list(tr, source, "edges"), rule);
}

static void add_load(gk_translator *tr, const gk_script_load *load) {
    gk_ptrs sources = gk_loader_add_sources(tr, load->input);
    for (size_t i = 0; i < sources.count; i++) {
        gk_groovy_locate(tr, load->mapper->code);
        if (load->mapper->ends[0])
            add_edge(tr, load->mapper, sources.items[i]);
        else
            add_vertex(tr, load->mapper, NULL, sources.items[i]);
    }
}

void gk_graph_loader_translate(gk_translator *tr, const void *input) {
    gk_script script = {.tr = tr};
    tr->mapping->advice = &advice;
    const char *path = tr->mapping->path;
    const char *text = gk_text_file_check(tr, path, *(const gk_bytes *)input);
    gk_script_interpret(&script, gk_groovy_parse_file(tr, path, text));
    declare_all(&script);
    for (int edges = 0; edges < 2; edges++) {
        for (size_t i = 0; i < script.loads.count; i++) {
            const gk_script_load *load = script.loads.items[i];
            if ((load->mapper->ends[0] != NULL) == edges) add_load(tr, load);
        }
    }
    if (tr->options->schema)
        gk_graph_loader_read_schema(&script,
                                    gk_translator_copy(tr, gk_bytes_of(tr->options->schema)));
}
