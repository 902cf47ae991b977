#include "dialect/graph_loader/graph_loader.h"

#include "dialect/common/paths.h"
#include "dialect/common/text_file.h"
#include "dialect/graph_loader/interpreter.h"
#include "dialect/graph_loader/schema.h"

static const gk_advice advice = {
    .missing_end = "take exists() off this end to have it made",
    .empty_end = "leave such rows out with --max-bad-rows",
};

static const char *name_by_key(gk_translator *tr, const gk_script_mapper *mapper) {
    gk_buf_format(&tr->scratch, "%s_%s", mapper->label, mapper->key->count ? "by" : "without_key");
    for (size_t i = 0; i < mapper->key->count; i++)
        gk_buf_format(&tr->scratch, "_%s", gk_yaml_text_at(mapper->key, i));
    return gk_translator_take_scratch(tr);
}

/* Puts the parts of a mapper's key, which may be written in any order, in the order of the key
 * space's entry. */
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

static void declare_space(gk_translator *tr, gk_script_mapper *mapper) {
    const gk_yaml *labels = gk_yaml_get(tr->root, "labels");
    mapper->space = mapper->label_field ? GK_ANY_NAME : mapper->label;
    const gk_yaml *usual = gk_yaml_get(labels, mapper->space);
    if (!usual) usual = gk_yaml_get(labels, GK_ANY_NAME);
    gk_groovy_locate(tr, mapper->node);
    align_key(tr, usual, mapper);
    bool other_key = usual && !gk_yaml_equal(gk_yaml_get(usual, "key"), mapper->key);
    if (other_key && mapper->label_field)
        gk_translator_fail(tr, "this labelField has another key than an earlier one, which is not "
                               "supported; give them one key, or fixed labels");
    if (other_key) {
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
    if (other_key) gk_yaml_set_text(tr, entry, "label", mapper->label);
    gk_yaml_set_text(tr, entry, "on_conflict", "last");
}

/* Declares the key spaces. The first key to be declared gets the label's own name, so the keys of a
 * labelField go first, then those of asVertices, and then those of the ends of edges. */
static void declare_spaces(gk_script *script) {
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < script->loads.count; i++) {
            gk_script_mapper *load = ((gk_script_load *)script->loads.items[i])->mapper;
            for (size_t j = 0; j < (load->ends[0] ? 2 : 1); j++) {
                gk_script_mapper *vertex = load->ends[0] ? load->ends[j] : load;
                if (round == (vertex->label_field ? 0 : vertex == load ? 1 : 2))
                    declare_space(script->tr, vertex);
            }
        }
    }
}

static const gk_yaml *find_files(gk_translator *tr, const gk_script_input *input) {
    const gk_yaml *bound = input->name ? gk_paths_bound_to(tr, input->name) : NULL;
    if (bound) return bound;
    if (strstr(input->path, "://"))
        gk_translator_fail(tr,
                           "%s is not a local file; download it, and give its path with "
                           "options.variables or options.binds",
                           input->path);
    if (!gk_groovy_is(input->node, GK_GROOVY_CALL, "directory"))
        return gk_yaml_new_text(tr, gk_paths_resolve(tr, input->path));
    const char *glob = input->glob ? input->glob : "*";
    const gk_yaml *files = gk_paths_match(tr, input->path, glob, GK_MATCH_GLOB, false);
    if (files->count == 0)
        gk_translator_fail(tr,
                           "no file in %s matches %s; correct that, or the folder's variable with "
                           "options.variables NAME=PATH",
                           input->path, glob);
    return files;
}

/* Returns the input's regex with its groups named by the header, in order. */
static const char *name_groups(gk_translator *tr, const gk_script_input *input) {
    size_t groups = 0;
    bool in_class = false;
    for (const char *at = input->regex; *at; at++) {
        gk_buf_add(&tr->scratch, at, 1);
        if (*at == '\\' && at[1])
            gk_buf_add(&tr->scratch, ++at, 1);
        else if (*at == '[' || *at == ']')
            in_class = *at == '[';
        else if (*at == '(' && at[1] != '?' && !in_class && groups++ < gk_yaml_count(input->header))
            gk_buf_format(&tr->scratch, "?<%s>", gk_yaml_text_at(input->header, groups - 1));
    }
    if (groups != gk_yaml_count(input->header))
        gk_translator_fail(tr, "the regex has %zu groups, but header names %zu; name each", groups,
                           gk_yaml_count(input->header));
    return gk_translator_take_scratch(tr);
}

static void emit_format(gk_translator *tr, const gk_script_input *input, gk_yaml *source,
                        bool json) {
    if (gk_path_is_table(tr, gk_yaml_text_at(gk_yaml_get(source, "file"), 0))) {
        gk_yaml_set_text(tr, source, "format", "parquet");
        if (input->header)
            gk_translator_note(tr,
                               "a table names its own columns, so header is passed over for it");
    } else if (json) {
        gk_yaml_set_text(tr, source, "format", "json");
    } else if (input->regex) {
        gk_yaml_set_text(tr, source, "pattern", name_groups(tr, input));
    } else {
        gk_yaml_set_text(tr, source, input->delimiter ? "delimiter" : "format",
                         input->delimiter ? input->delimiter : "csv");
        if (gk_groovy_is(input->node, GK_GROOVY_CALL, "text"))
            gk_yaml_set_text(tr, source, "quote", "none");
        gk_yaml_set(tr, source, "header", input->header);
    }
    gk_yaml_set_text(tr, source, "empty", "absent");
    gk_yaml_add_text(tr, gk_yaml_ensure_list(tr, source, "nulls"), "null");
    gk_yaml_add_text(tr, gk_yaml_ensure_list(tr, source, "nulls"), "NULL");
    gk_translator_note(tr, "as in Graph Loader, a field that is empty, null or NULL is absent");
}

static gk_yaml *add_source(gk_translator *tr, const gk_script_input *input, const gk_yaml *files,
                           bool json) {
    gk_yaml *source = gk_yaml_add_map(tr, tr->root, "sources");
    gk_yaml_set_text(tr, source, "name", input->name);
    gk_yaml_set(tr, source, "file", files);
    emit_format(tr, input, source, json);
    return source;
}

/* Adds a source, as yet without rules, for each format among an input's files, and returns them. */
static gk_ptrs add_sources(gk_translator *tr, const gk_script_input *input) {
    gk_ptrs sources = {0};
    gk_groovy_locate(tr, input->node);
    const gk_yaml *files = find_files(tr, input);
    if (!gk_groovy_is(input->node, GK_GROOVY_CALL, "directory")) {
        gk_ptrs_add(
            tr, &sources,
            add_source(tr, input, files, gk_groovy_is(input->node, GK_GROOVY_CALL, "json")));
        return sources;
    }
    gk_ptrs runs = gk_paths_split_by_format(tr, files);
    for (size_t i = 0; i < runs.count; i++) {
        bool json = gk_path_is_json(gk_yaml_text_at(runs.items[i], 0));
        gk_ptrs_add(tr, &sources, add_source(tr, input, runs.items[i], json));
    }
    return sources;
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

/* Adds a column for one member of an end's field, which in JSON may be an object that holds the
 * key. Returns the column's name. With `alone`, a field that is not an object is itself the
 * value. */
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

/* Returns the `from` or `to` of an edge. Adds the columns that stand for the end, and so are not
 * properties of the edge, to `end_columns`. */
static const gk_yaml *make_end(gk_translator *tr, const gk_script_mapper *end, bool json,
                               gk_yaml *source, gk_yaml *end_columns) {
    gk_groovy_locate(tr, end->node);
    if (!end->field && !end->exists) {
        add_vertex(tr, end, end->node->text, source);
        return gk_yaml_new_text(tr, end->node->text);
    }
    bool nested = end->field && json;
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
        if (end->field) gk_yaml_add_once(tr, end_columns, column);
    }
    if (!end->exists) gk_yaml_set_text(tr, reference, "missing", "create");
    if (end->field) gk_yaml_add_once(tr, end_columns, end->field);
    if (end->field && label) gk_yaml_add_once(tr, end_columns, label);
    if (nested) warn_of_members(tr, end, source);
    return reference;
}

/* A table in the place of a JSON file is laid out as that is. */
static void add_edge(gk_translator *tr, const gk_script_load *load, gk_yaml *source) {
    const gk_script_mapper *mapper = load->mapper;
    bool json = gk_groovy_is(load->input->node, GK_GROOVY_CALL, "json") ||
                gk_yaml_has(gk_yaml_get(source, "format"), "json");
    gk_yaml *rule = gk_yaml_new_map(tr);
    gk_yaml *left_out = gk_yaml_new_list(tr);
    gk_yaml_set(tr, rule, "type", gk_emit_name_spec(tr, mapper->label_field, mapper->label));
    for (size_t i = 0; i < 2; i++)
        gk_yaml_set(tr, rule, i ? "to" : "from",
                    make_end(tr, mapper->ends[i], json, source, left_out));
    for (size_t i = 0; i < mapper->ignored->count; i++)
        gk_yaml_add_once(tr, left_out, gk_yaml_text_at(mapper->ignored, i));
    bool usual = mapper->ends[0]->field && mapper->ends[1]->field && !mapper->ignored->count &&
                 !gk_yaml_get(source, "let");
    if (!usual) gk_yaml_set(tr, rule, "except", left_out);
    gk_yaml_add(tr, gk_yaml_ensure_list(tr, source, "edges"), rule);
}

static void add_load(gk_translator *tr, const gk_script_load *load) {
    gk_ptrs sources = add_sources(tr, load->input);
    for (size_t i = 0; i < sources.count; i++) {
        gk_groovy_locate(tr, load->mapper->node);
        if (load->mapper->ends[0])
            add_edge(tr, load, sources.items[i]);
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
    declare_spaces(&script);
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
