#include "dialect/graph_loader/interpreter.h"

#include "base/text.h"
#include "dialect/common/paths.h"
#include "dialect/common/text_file.h"

/* A short script can double a text, or use a large block, again and again. Each step is therefore
 * charged roughly the bytes that it takes, up to this limit. */
#define MAX_WORK (32 * GK_MIB)

enum { ITEM_COST = 16, VALUE_COST = 32, STATEMENT_COST = 256, LOAD_COST = 4096 };

/* The value of an expression. At most one member is set, and with none the value is null. A boolean
 * is a text, which is empty for false. */
typedef struct {
    const char *text;
    const gk_yaml *list;
    const gk_groovy *block;
    const gk_script_input *input;
} script_value;

typedef struct {
    const char *name;
    script_value value;
    bool given; /* The options give its value, so assignments to it are ignored. */
    bool used;
} variable;

static script_value evaluate(gk_script *script, const gk_groovy *node);

#define CLOSURE "takes a closure, which is never run; remove it, run graphkiln convert, and "
#define IN_MAPPING "is not supported; remove it, run graphkiln convert, and "

/* Fails on a call that is not supported, and says what to do in its place. */
static _Noreturn void refuse_call(gk_script *script, const gk_groovy *call) {
    static const char *const remedies[][2] = {
        {"map", CLOSURE "derive the columns with let, as in let: {name: toLower(name)}"},
        {"transform",
         CLOSURE "derive the columns with let, as in let: {tags: \"split(tags, '|')\"}"},
        {"filter", CLOSURE "keep rows with where, as in where: toInteger(age) <= 41"},
        {"flatMap", CLOSURE "make rows with each, as in each: {tag: \"split(tags, '|')\"}"},
        {"connection",
         "reads a database, which is not supported; use File.csv, and give that a client's "
         "CSV with options.commands 'NAME=psql --csv -c QUERY'"},
        {"file", "reads Gryo, GraphSON or GraphML, which are not supported; export the graph as "
                 "CSV or JSON"},
        {"vertexProperty",
         "gives a property properties, which a store cannot hold; make those plain ones"},
        {"property", IN_MAPPING "rename a column with properties: {NAME: COLUMN}"},
        {"value", IN_MAPPING "rename a column with properties: {NAME: COLUMN}"},
        {"vertex", IN_MAPPING "add an entry to the source's vertices"},
        {"inE", IN_MAPPING "add an entry to the source's edges"},
        {"outE", IN_MAPPING "add an entry to the source's edges"},
        {"getenv", "reads the environment, which is not supported; use a variable, and "
                   "options.variables NAME=VALUE"}};
    const char *remedy = "is not supported, as a script is read and never run; give a value with "
                         "options.variables NAME=VALUE, or say it in a mapping";
    for (size_t i = 0; i < GK_COUNT(remedies); i++)
        if (gk_same_text(call->text, remedies[i][0])) remedy = remedies[i][1];
    gk_groovy_locate(script->tr, call);
    gk_translator_fail(script->tr, "%s %s", gk_quote_name(call->text).text, remedy);
}

static void charge(gk_script *script, size_t work) {
    script->work += work;
    if (script->work > MAX_WORK)
        gk_translator_fail(script->tr,
                           "the script is too large once its variables are filled in; split it");
}

static variable *find_variable(gk_script *script, const char *name) {
    charge(script, script->variables.count / 8);
    for (size_t i = 0; i < script->variables.count; i++) {
        variable *known = script->variables.items[i];
        if (strcmp(known->name, name) == 0) return known;
    }
    return NULL;
}

static variable *define_variable(gk_script *script, const char *name) {
    variable *known = find_variable(script, name);
    if (known) return known;
    known = gk_translator_alloc(script->tr, sizeof *known);
    known->name = name;
    gk_ptrs_add(script->tr, &script->variables, known);
    return known;
}

static script_value boolean(bool value) {
    return (script_value){.text = value ? "true" : ""};
}

static script_value read_name(gk_script *script, const gk_groovy *node) {
    variable *known = find_variable(script, node->text);
    if (known) {
        known->used = true;
        return known->value;
    }
    if (strcmp(node->text, "null") == 0) return (script_value){0};
    if (strcmp(node->text, "true") != 0 && strcmp(node->text, "false") != 0)
        gk_translator_fail(
            script->tr, "the variable %s has no value; give it one with options.variables %s=VALUE",
            gk_quote_name(node->text).text, node->text);
    return boolean(*node->text == 't');
}

/* Evaluates an operand of a condition, so that its text is never NULL. A variable without a value
 * is empty here, since a condition may ask whether it was given. */
static script_value evaluate_loosely(gk_script *script, const gk_groovy *node) {
    bool unset = node->kind == GK_GROOVY_NAME && !find_variable(script, node->text) &&
                 strcmp(node->text, "true") != 0;
    script_value value = unset ? (script_value){0} : evaluate(script, node);
    if (!value.text) value.text = value.list || value.block || value.input ? "true" : "";
    return value;
}

static bool is_true(gk_script *script, const gk_groovy *node) {
    return *evaluate_loosely(script, node).text;
}

static const char *evaluate_text(gk_script *script, const gk_groovy *node) {
    const char *text = evaluate(script, node).text;
    gk_groovy_locate(script->tr, node);
    if (!text) gk_translator_fail(script->tr, "expected text here, in quotes or in a variable");
    return text;
}

const char *gk_script_text(gk_script *script, const gk_groovy *call, size_t index) {
    gk_groovy_locate(script->tr, call);
    if (index >= call->children.count)
        gk_translator_fail(script->tr, "%s needs a value; give it one", call->text);
    return evaluate_text(script, gk_groovy_child(call, index));
}

gk_yaml *gk_script_texts(gk_script *script, const gk_groovy *call) {
    gk_yaml *texts = gk_yaml_new_list(script->tr);
    for (size_t i = 0; i < call->children.count; i++) {
        script_value value = evaluate(script, gk_groovy_child(call, i));
        if (!value.list && !value.text)
            gk_translator_fail(script->tr, "%s takes only texts", call->text);
        if (value.text) gk_yaml_add_text(script->tr, texts, value.text);
        charge(script, ITEM_COST * gk_yaml_count(value.list));
        for (size_t j = 0; value.list && j < value.list->count; j++)
            gk_yaml_add(script->tr, texts, value.list->items[j]);
    }
    return texts;
}

static script_value concatenate(gk_script *script, const char *a, const char *between,
                                const char *b) {
    charge(script, strlen(a) + strlen(b));
    return (script_value){.text = gk_translator_format(script->tr, "%s%s%s", a, between, b)};
}

static script_value evaluate_operator(gk_script *script, const gk_groovy *node) {
    const gk_groovy *a = gk_groovy_child(node, 0);
    const gk_groovy *b = gk_groovy_child(node, 1);
    const char *sign = node->text;
    if (strcmp(sign, "list") == 0) return (script_value){.list = gk_script_texts(script, node)};
    if (strcmp(sign, "?") == 0)
        return evaluate(script, is_true(script, a) ? b : gk_groovy_child(node, 2));
    if (strcmp(sign, "?:") == 0) return evaluate(script, is_true(script, a) ? a : b);
    if (strcmp(sign, "||") == 0) return boolean(is_true(script, a) || is_true(script, b));
    if (strcmp(sign, "&&") == 0) return boolean(is_true(script, a) && is_true(script, b));
    if (strcmp(sign, "!") == 0) return boolean(!is_true(script, a));
    if (*sign == '-') return concatenate(script, "-", "", evaluate_text(script, a));
    const char *left = *sign == '+' ? evaluate_text(script, a) : evaluate_loosely(script, a).text;
    if (*sign == '+') return concatenate(script, left, "", evaluate_text(script, b));
    return boolean(gk_same_text(left, evaluate_loosely(script, b).text) == (*sign == '='));
}

/* Returns whether a method leaves a path as it is here. A relative path is not made absolute, so
 * that it can also be sought beside the script. */
static bool keeps_path(const char *method) {
    static const char *const methods[] = {
        "getCanonicalPath", "canonicalPath", "getAbsolutePath", "absolutePath",
        "getPath",          "path",          "toString",        NULL};
    return gk_is_one_of(method, methods);
}

static script_value call_on_text(gk_script *script, const char *text, const gk_groovy *call) {
    if (keeps_path(call->text)) return (script_value){.text = text};
    if (strcmp(call->text, "isEmpty") == 0) return boolean(!*text);
    if (strcmp(call->text, "equals") == 0)
        return boolean(gk_same_text(text, gk_script_text(script, call, 0)));
    if (strcmp(call->text, "endsWith") != 0) refuse_call(script, call);
    const char *end = gk_script_text(script, call, 0);
    return boolean(strlen(end) <= strlen(text) &&
                   strcmp(text + strlen(text) - strlen(end), end) == 0);
}

/* Evaluates File.csv(...) and its like if `input` is NULL, and otherwise a call chained to one. */
static const gk_script_input *call_on_input(gk_script *script, const gk_script_input *input,
                                            const gk_groovy *call) {
    gk_script_input *next = gk_translator_alloc(script->tr, sizeof *next);
    if (!input) {
        if (!gk_is_one_of(call->text, (const char *[]){"csv", "text", "json", "directory", NULL}))
            refuse_call(script, call);
        *next = (gk_script_input){call, .path = gk_script_text(script, call, 0)};
        return next;
    }
    *next = *input;
    if (gk_groovy_is(call, GK_GROOVY_CALL, "fileMatches") &&
        !gk_groovy_is(input->node, GK_GROOVY_CALL, "directory"))
        gk_translator_fail(script->tr,
                           "fileMatches is only for File.directory; use that, or remove it");
    if (gk_groovy_is(input->node, GK_GROOVY_CALL, "json") &&
        (gk_groovy_is(call, GK_GROOVY_CALL, "header") ||
         gk_groovy_is(call, GK_GROOVY_CALL, "regex")))
        gk_translator_fail(
            script->tr, "%s is not for File.json, whose objects name their own fields; remove it",
            call->text);
    if (gk_groovy_is(call, GK_GROOVY_CALL, "delimiter"))
        next->delimiter = gk_script_text(script, call, 0);
    else if (gk_groovy_is(call, GK_GROOVY_CALL, "header"))
        next->header = gk_script_texts(script, call);
    else if (gk_groovy_is(call, GK_GROOVY_CALL, "fileMatches"))
        next->glob = gk_script_text(script, call, 0);
    else if (gk_groovy_is(call, GK_GROOVY_CALL, "regex"))
        next->regex = gk_script_text(script, call, 0);
    else if (!gk_groovy_is(call, GK_GROOVY_CALL, "gzip") &&
             !gk_groovy_is(call, GK_GROOVY_CALL, "xzip")) /* Compression is detected anyway. */
        refuse_call(script, call);
    return next;
}

static script_value evaluate_call(gk_script *script, const gk_groovy *call) {
    const gk_groovy *target = call->target;
    if (!target && strcmp(call->text, "new File") == 0) {
        const char *first = gk_script_text(script, call, 0);
        return call->children.count > 1
                   ? concatenate(script, first, "/", gk_script_text(script, call, 1))
                   : (script_value){.text = first};
    }
    if (gk_groovy_is(target, GK_GROOVY_NAME, "File"))
        return strcmp(call->text, "separator") == 0
                   ? (script_value){.text = "/"}
                   : (script_value){.input = call_on_input(script, NULL, call)};
    if (gk_groovy_is(target, GK_GROOVY_NAME, "System") && strcmp(call->text, "getProperty") == 0 &&
        strcmp(gk_script_text(script, call, 0), "user.dir") == 0)
        return (script_value){.text = "."};
    bool of_class = target && target->kind == GK_GROOVY_NAME && *target->text < 'a' &&
                    !find_variable(script, target->text);
    if (!target || of_class) refuse_call(script, call);
    script_value value = evaluate_loosely(script, target);
    if (value.input) return (script_value){.input = call_on_input(script, value.input, call)};
    if (value.list || value.block) refuse_call(script, call);
    return call_on_text(script, value.text, call);
}

static script_value evaluate(gk_script *script, const gk_groovy *node) {
    gk_groovy_locate(script->tr, node);
    charge(script, VALUE_COST);
    switch (node->kind) {
    case GK_GROOVY_TEXT: return (script_value){.text = node->text};
    case GK_GROOVY_NAME: return read_name(script, node);
    case GK_GROOVY_BLOCK: return (script_value){.block = node};
    case GK_GROOVY_CALL: return evaluate_call(script, node);
    case GK_GROOVY_OPERATOR: return evaluate_operator(script, node);
    default: gk_translator_fail(script->tr, "expected a value, but found \"%s:\"", node->text);
    }
}

static void assign(gk_script *script, const gk_groovy *node) {
    variable *known = find_variable(script, node->text);
    if (known && known->given) return;
    script_value value = {0};
    if (node->children.count) value = evaluate(script, gk_groovy_child(node, 0));
    if (value.input) {
        gk_script_input *named = gk_translator_alloc(script->tr, sizeof *named);
        *named = *value.input;
        if (!named->name) named->name = node->text;
        value.input = named;
    }
    define_variable(script, node->text)->value = value;
}

static void configure(gk_script *script, const gk_groovy *call) {
    for (size_t i = 0; i < call->children.count; i++) {
        const gk_groovy *pair = gk_groovy_child(call, i);
        if (gk_groovy_is(pair, GK_GROOVY_PAIR, "dryrun") &&
            is_true(script, gk_groovy_child(pair, 0)))
            gk_translator_warn(
                script->tr, "the script's dryrun: true is not followed; that is options.dry_run");
        if (gk_groovy_is(pair, GK_GROOVY_PAIR, "skip_blank_values") &&
            !is_true(script, gk_groovy_child(pair, 0)))
            gk_translator_fail(script->tr,
                               "skip_blank_values: false is not supported; remove it, run "
                               "graphkiln convert, and give the sources empty: text");
    }
    gk_translator_note(script->tr, "config tunes DSE, and changes nothing here");
}

static void add_key_part(gk_translator *tr, gk_script_mapper *mapper, const char *field,
                         const char *property) {
    gk_yaml_add_text(tr, mapper->key_fields, field);
    gk_yaml_add_text(tr, mapper->key, property);
}

/* Reads `key "field"`, `key "field", "property"` or `key field: "property", ...`. */
static void read_key(gk_script *script, const gk_groovy *call, gk_script_mapper *mapper) {
    gk_translator *tr = script->tr;
    const gk_groovy *first = gk_groovy_child(call, 0);
    if (gk_groovy_is(first, GK_GROOVY_OPERATOR, "list")) call = first;
    if (call->children.count && gk_groovy_child(call, 0)->kind == GK_GROOVY_PAIR) {
        for (size_t i = 0; i < call->children.count; i++) {
            const gk_groovy *pair = gk_groovy_child(call, i);
            if (pair->kind != GK_GROOVY_PAIR)
                gk_translator_fail(tr, "write each part of the key as field: \"property\"");
            add_key_part(tr, mapper, pair->text, gk_script_text(script, pair, 0));
        }
        return;
    }
    const gk_yaml *names = gk_script_texts(script, call);
    bool renames = call != first && call->children.count == 2 && names->count == 2;
    if (names->count == 0) gk_translator_fail(tr, "key needs a field; give it one");
    for (size_t i = 0; i + renames < names->count; i++)
        add_key_part(tr, mapper, gk_yaml_text_at(names, i), gk_yaml_text_at(names, i + renames));
}

static gk_script_mapper *read_mapper_block(gk_script *script, const gk_groovy *call, bool edge);

static void read_mapper_statement(gk_script *script, const gk_groovy *call,
                                  gk_script_mapper *mapper, bool edge) {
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
        gk_script_mapper *end = mapper->ends[*name == 'i'] = read_mapper_block(script, call, false);
        if (call->children.count > 1) end->field = gk_script_text(script, call, 0);
        if (end->key->count == 0)
            gk_translator_fail(script->tr, "%s needs a key; give it one", name);
    } else if (strcmp(name, "isNew") != 0) { /* isNew only saves DSE a search. */
        refuse_call(script, call);
    }
}

static gk_script_mapper *read_mapper_block(gk_script *script, const gk_groovy *call, bool edge) {
    gk_translator *tr = script->tr;
    const gk_groovy *last = gk_groovy_child(call, call->children.count - 1);
    const gk_groovy *block = last ? evaluate(script, last).block : NULL;
    gk_groovy_locate(tr, call);
    if (!block)
        gk_translator_fail(tr, "%s needs a block, as in { label \"person\"; key \"id\" }",
                           call->text);
    gk_script_mapper *mapper = gk_translator_alloc(tr, sizeof *mapper);
    *mapper = (gk_script_mapper){call, .key_fields = gk_yaml_new_list(tr),
                                 .key = gk_yaml_new_list(tr), .ignored = gk_yaml_new_list(tr)};
    gk_ptrs statements = gk_script_statements(script, block);
    for (size_t i = 0; i < statements.count; i++)
        read_mapper_statement(script, statements.items[i], mapper, edge);
    gk_groovy_locate(tr, call);
    if (!mapper->label && !mapper->label_field)
        gk_translator_fail(tr, "%s needs a label or a labelField; give it one", call->text);
    if (edge && (!mapper->ends[0] || !mapper->ends[1]))
        gk_translator_fail(tr, "asEdges needs both outV and inV; add %s",
                           mapper->ends[0] ? "inV" : "outV");
    return mapper;
}

static gk_script_mapper *read_mapper(gk_script *script, const gk_groovy *call) {
    bool edge = strcmp(call->text, "asEdges") == 0;
    if (!edge && strcmp(call->text, "asVertices") != 0) refuse_call(script, call);
    gk_script_mapper *mapper = read_mapper_block(script, call, edge);
    if (mapper->exists)
        gk_translator_warn(
            script->tr,
            "%s:%zu: exists() is checked only on the ends of edges; these rows are loaded "
            "as any others",
            call->path, call->line);
    return mapper;
}

static void add_load(gk_script *script, const gk_groovy *call) {
    const gk_groovy *argument = gk_groovy_child(call->target, 0);
    gk_script_load *load = gk_translator_alloc(script->tr, sizeof *load);
    load->input = argument ? evaluate(script, argument).input : NULL;
    if (!load->input) gk_translator_fail(script->tr, "load needs an input, such as File.csv(path)");
    load->mapper = read_mapper(script, call);
    gk_ptrs_add(script->tr, &script->loads, load);
    charge(script, LOAD_COST);
}

static _Noreturn void fail_on_throw(gk_script *script, const gk_groovy *thrown) {
    const char *why = thrown->children.count ? gk_script_text(script, thrown, 0) : thrown->text;
    gk_translator_fail(
        script->tr,
        "the script stops here, saying %s; set its variables with options.variables NAME=VALUE",
        gk_quote_name(why).text);
}

gk_ptrs gk_script_statements(gk_script *script, const gk_groovy *block) {
    gk_ptrs statements = gk_groovy_parse_block(script->tr, block);
    charge(script, STATEMENT_COST * statements.count);
    return statements;
}

static void interpret(gk_script *script, const gk_groovy *node) {
    if (!node || gk_groovy_is(node, GK_GROOVY_CALL, "println") ||
        gk_groovy_is(node, GK_GROOVY_CALL, "print"))
        return;
    gk_groovy_locate(script->tr, node);
    if (++script->depth > GK_GROOVY_MAX_DEPTH)
        gk_translator_fail(script->tr, "this nests more than 100 levels, which is the limit");
    if (node->kind == GK_GROOVY_BLOCK) {
        gk_ptrs statements = gk_script_statements(script, node);
        for (size_t i = 0; i < statements.count; i++)
            interpret(script, statements.items[i]);
    } else if (node->kind == GK_GROOVY_ASSIGN) {
        assign(script, node);
    } else if (gk_groovy_is(node, GK_GROOVY_OPERATOR, "if")) {
        interpret(script, gk_groovy_child(node, is_true(script, gk_groovy_child(node, 0)) ? 1 : 2));
    } else if (gk_groovy_is(node, GK_GROOVY_OPERATOR, "throw")) {
        fail_on_throw(script, gk_groovy_child(node, 0));
    } else if (gk_groovy_is(node, GK_GROOVY_CALL, "config")) {
        configure(script, node);
    } else if (gk_groovy_is(node->target, GK_GROOVY_CALL, "load")) {
        add_load(script, node);
    } else {
        evaluate(script, node);
        gk_translator_fail(script->tr, "this has no effect; assign it to a variable, or remove it");
    }
    script->depth--;
}

/* Reads SCRIPT.config, if there is one. It has a line for each variable, such as `name: "x", type:
 * String, defaultValue: "y"`. */
static void read_defaults(gk_script *script, const char *path) {
    gk_translator *tr = script->tr;
    const char *name = NULL;
    if (!gk_path_exists(path)) return;
    for (const gk_groovy_token *const *at = gk_groovy_lex(tr, path, gk_text_file_load(tr, path));
         at[0]->kind && at[1]->kind; at++) {
        if (!gk_same_text(at[1]->text, ":") || at[2]->kind != GK_GROOVY_TOKEN_STRING) continue;
        if (gk_same_text(at[0]->text, "name")) name = at[2]->text;
        if (name && gk_same_text(at[0]->text, "defaultValue"))
            define_variable(script, name)->value.text = at[2]->text;
    }
}

void gk_script_interpret(gk_script *script, const gk_groovy *file) {
    gk_translator *tr = script->tr;
    read_defaults(script, gk_translator_format(tr, "%s.config", file->path));
    for (size_t i = 0; i < tr->options->variable_count; i++) {
        const gk_setting *given = &tr->options->variables[i];
        variable *known = define_variable(script, gk_translator_copy(tr, gk_bytes_of(given->name)));
        known->value.text = gk_translator_copy(tr, gk_bytes_of(given->value));
        known->given = true;
    }
    interpret(script, file);
    for (size_t i = 0; i < script->variables.count; i++) {
        const variable *known = script->variables.items[i];
        if (known->given && !known->used)
            gk_translator_warn(tr, "the script never reads the variable %s of options.variables",
                               gk_quote_name(known->name).text);
    }
}
