/* Follows a script's variables and conditions to its loads. */
#include "base/text.h"
#include "dialect/common/paths.h"
#include "dialect/common/text_file.h"
#include "dialect/graph_loader/graph_loader.h"

/* A few lines can double a text, or use a large block, again and again. So each step is charged
 * about the bytes that it takes. */
#define MAX_WORK (32 * GK_MIB)

enum { ITEM_COST = 16, VALUE_COST = 32, STATEMENT_COST = 256, LOAD_COST = 4096 };

typedef struct {
    const char *name;
    gk_script_value value;
    bool given; /* by --var, and so not to be assigned */
    bool used;
} variable;

static void spend(gk_script *script, size_t work) {
    script->work += work;
    if (script->work > MAX_WORK)
        gk_translator_fail(script->tr,
                           "the script is too large once its variables are filled in; split it");
}

static variable *find(gk_script *script, const char *name) {
    spend(script, script->variables.count / 8);
    for (size_t i = 0; i < script->variables.count; i++) {
        variable *known = script->variables.items[i];
        if (strcmp(known->name, name) == 0) return known;
    }
    return NULL;
}

static variable *define(gk_script *script, const char *name) {
    variable *known = find(script, name);
    if (known) return known;
    known = gk_translator_alloc(script->tr, sizeof *known);
    known->name = name;
    gk_ptrs_add(script->tr, &script->variables, known);
    return known;
}

static gk_script_value truth(bool holds) {
    return (gk_script_value){.text = holds ? "true" : ""};
}

static gk_script_value read_name(gk_script *script, const gk_groovy *code) {
    variable *known = find(script, code->text);
    if (known) {
        known->used = true;
        return known->value;
    }
    if (strcmp(code->text, "null") == 0) return (gk_script_value){0};
    if (strcmp(code->text, "true") != 0 && strcmp(code->text, "false") != 0)
        gk_translator_fail(script->tr,
                           "the variable %s has no value; give it one with --var %s=VALUE",
                           gk_quote_name(code->text).text, code->text);
    return truth(*code->text == 't');
}

/* A condition may ask about a variable that the command line left out, which is then empty. */
static gk_script_value probe(gk_script *script, const gk_groovy *code) {
    bool unset = code->kind == GK_GROOVY_NAME && !find(script, code->text) &&
                 strcmp(code->text, "true") != 0;
    gk_script_value value = unset ? (gk_script_value){0} : gk_script_evaluate(script, code);
    if (!value.text) value.text = value.list || value.block || value.input ? "true" : "";
    return value;
}

static bool holds(gk_script *script, const gk_groovy *code) {
    return *probe(script, code).text;
}

static const char *need_text(gk_script *script, const gk_groovy *code) {
    const char *text = gk_script_evaluate(script, code).text;
    gk_groovy_locate(script->tr, code);
    if (!text) gk_translator_fail(script->tr, "expected text here, in quotes or in a variable");
    return text;
}

const char *gk_script_text(gk_script *script, const gk_groovy *call, size_t index) {
    gk_groovy_locate(script->tr, call);
    if (index >= call->parts.count)
        gk_translator_fail(script->tr, "%s needs a value; give it one", call->text);
    return need_text(script, gk_groovy_child(call, index));
}

gk_yaml *gk_script_texts(gk_script *script, const gk_groovy *call) {
    gk_yaml *texts = gk_yaml_new_list(script->tr);
    for (size_t i = 0; i < call->parts.count; i++) {
        gk_script_value value = gk_script_evaluate(script, gk_groovy_child(call, i));
        if (!value.list && !value.text)
            gk_translator_fail(script->tr, "%s takes only texts", call->text);
        if (value.text) gk_yaml_add_text(script->tr, texts, value.text);
        spend(script, ITEM_COST * gk_yaml_count(value.list));
        for (size_t j = 0; value.list && j < value.list->count; j++)
            gk_yaml_add(script->tr, texts, value.list->items[j]);
    }
    return texts;
}

static gk_script_value join(gk_script *script, const char *a, const char *between, const char *b) {
    spend(script, strlen(a) + strlen(b));
    return (gk_script_value){.text = gk_translator_format(script->tr, "%s%s%s", a, between, b)};
}

static gk_script_value operate(gk_script *script, const gk_groovy *code) {
    const gk_groovy *a = gk_groovy_child(code, 0);
    const gk_groovy *b = gk_groovy_child(code, 1);
    const char *sign = code->text;
    if (strcmp(sign, "list") == 0) return (gk_script_value){.list = gk_script_texts(script, code)};
    if (strcmp(sign, "?") == 0)
        return gk_script_evaluate(script, holds(script, a) ? b : gk_groovy_child(code, 2));
    if (strcmp(sign, "?:") == 0) return gk_script_evaluate(script, holds(script, a) ? a : b);
    if (strcmp(sign, "||") == 0) return truth(holds(script, a) || holds(script, b));
    if (strcmp(sign, "&&") == 0) return truth(holds(script, a) && holds(script, b));
    if (strcmp(sign, "!") == 0) return truth(!holds(script, a));
    if (*sign == '-') return join(script, "-", "", need_text(script, a));
    const char *left = *sign == '+' ? need_text(script, a) : probe(script, a).text;
    if (*sign == '+') return join(script, left, "", need_text(script, b));
    return truth(gk_same_text(left, probe(script, b).text) == (*sign == '='));
}

/* A relative path is as good as a whole one here, and can also be sought beside the script. */
static bool keeps_path(const char *method) {
    static const char *const methods[] = {"getCanonicalPath", "canonicalPath", "getAbsolutePath",
                                          "absolutePath",     "getPath",       "path",
                                          "toString"};
    for (size_t i = 0; i < GK_COUNT(methods); i++)
        if (strcmp(method, methods[i]) == 0) return true;
    return false;
}

static gk_script_value call_text(gk_script *script, const char *text, const gk_groovy *call) {
    if (keeps_path(call->text)) return (gk_script_value){.text = text};
    if (strcmp(call->text, "isEmpty") == 0) return truth(!*text);
    if (strcmp(call->text, "equals") == 0)
        return truth(gk_same_text(text, gk_script_text(script, call, 0)));
    if (strcmp(call->text, "endsWith") != 0) gk_script_refuse(script, call);
    const char *end = gk_script_text(script, call, 0);
    return truth(strlen(end) <= strlen(text) &&
                 strcmp(text + strlen(text) - strlen(end), end) == 0);
}

static gk_script_value evaluate_call(gk_script *script, const gk_groovy *call) {
    const gk_groovy *target = call->target;
    if (!target && strcmp(call->text, "new File") == 0) {
        const char *first = gk_script_text(script, call, 0);
        return call->parts.count > 1 ? join(script, first, "/", gk_script_text(script, call, 1))
                                     : (gk_script_value){.text = first};
    }
    if (gk_groovy_is(target, GK_GROOVY_NAME, "File"))
        return strcmp(call->text, "separator") == 0
                   ? (gk_script_value){.text = "/"}
                   : (gk_script_value){.input = gk_loader_input_call(script, NULL, call)};
    if (gk_groovy_is(target, GK_GROOVY_NAME, "System") && strcmp(call->text, "getProperty") == 0 &&
        strcmp(gk_script_text(script, call, 0), "user.dir") == 0)
        return (gk_script_value){.text = "."};
    bool of_class = target && target->kind == GK_GROOVY_NAME && *target->text < 'a' &&
                    !find(script, target->text);
    if (!target || of_class) gk_script_refuse(script, call);
    gk_script_value value = probe(script, target);
    if (value.input)
        return (gk_script_value){.input = gk_loader_input_call(script, value.input, call)};
    if (value.list || value.block) gk_script_refuse(script, call);
    return call_text(script, value.text, call);
}

gk_script_value gk_script_evaluate(gk_script *script, const gk_groovy *code) {
    gk_groovy_locate(script->tr, code);
    spend(script, VALUE_COST);
    switch (code->kind) {
    case GK_GROOVY_TEXT: return (gk_script_value){.text = code->text};
    case GK_GROOVY_NAME: return read_name(script, code);
    case GK_GROOVY_BLOCK: return (gk_script_value){.block = code};
    case GK_GROOVY_CALL: return evaluate_call(script, code);
    case GK_GROOVY_OPERATOR: return operate(script, code);
    default: gk_translator_fail(script->tr, "expected a value, but found \"%s:\"", code->text);
    }
}

static void assign(gk_script *script, const gk_groovy *code) {
    variable *known = find(script, code->text);
    if (known && known->given) return;
    gk_script_value value = {0};
    if (code->parts.count) value = gk_script_evaluate(script, gk_groovy_child(code, 0));
    if (value.input) {
        gk_script_input *named = gk_translator_alloc(script->tr, sizeof *named);
        *named = *value.input;
        if (!named->name) named->name = code->text;
        value.input = named;
    }
    define(script, code->text)->value = value;
}

static void configure(gk_script *script, const gk_groovy *call) {
    for (size_t i = 0; i < call->parts.count; i++) {
        const gk_groovy *pair = gk_groovy_child(call, i);
        if (gk_groovy_is(pair, GK_GROOVY_PAIR, "dryrun") && holds(script, gk_groovy_child(pair, 0)))
            gk_translator_warn(script->tr,
                               "the script's dryrun: true is not followed; that is --dry-run");
        if (gk_groovy_is(pair, GK_GROOVY_PAIR, "skip_blank_values") &&
            !holds(script, gk_groovy_child(pair, 0)))
            gk_translator_fail(script->tr,
                               "skip_blank_values: false is not supported; remove it, run "
                               "graphkiln convert, and give the sources empty: text");
    }
    gk_translator_note(script->tr, "config tunes DSE, and changes nothing here");
}

static void add_load(gk_script *script, const gk_groovy *call) {
    const gk_groovy *argument = gk_groovy_child(call->target, 0);
    gk_script_load *load = gk_translator_alloc(script->tr, sizeof *load);
    load->input = argument ? gk_script_evaluate(script, argument).input : NULL;
    if (!load->input) gk_translator_fail(script->tr, "load needs an input, such as File.csv(path)");
    load->mapper = gk_loader_read_mapper(script, call);
    gk_ptrs_add(script->tr, &script->loads, load);
    spend(script, LOAD_COST);
}

static _Noreturn void stop(gk_script *script, const gk_groovy *thrown) {
    const char *why = thrown->parts.count ? gk_script_text(script, thrown, 0) : thrown->text;
    gk_translator_fail(script->tr,
                       "the script stops here, saying %s; set its variables with --var NAME=VALUE",
                       gk_quote_name(why).text);
}

gk_ptrs gk_script_statements(gk_script *script, const gk_groovy *block) {
    gk_ptrs statements = gk_groovy_parse_block(script->tr, block);
    spend(script, STATEMENT_COST * statements.count);
    return statements;
}

static void follow(gk_script *script, const gk_groovy *code) {
    if (!code || gk_groovy_is(code, GK_GROOVY_CALL, "println") ||
        gk_groovy_is(code, GK_GROOVY_CALL, "print"))
        return;
    gk_groovy_locate(script->tr, code);
    if (++script->depth > GK_GROOVY_MAX_DEPTH)
        gk_translator_fail(script->tr, "this nests more than 100 levels, which is the limit");
    if (code->kind == GK_GROOVY_BLOCK) {
        gk_ptrs statements = gk_script_statements(script, code);
        for (size_t i = 0; i < statements.count; i++)
            follow(script, statements.items[i]);
    } else if (code->kind == GK_GROOVY_ASSIGN) {
        assign(script, code);
    } else if (gk_groovy_is(code, GK_GROOVY_OPERATOR, "if")) {
        follow(script, gk_groovy_child(code, holds(script, gk_groovy_child(code, 0)) ? 1 : 2));
    } else if (gk_groovy_is(code, GK_GROOVY_OPERATOR, "throw")) {
        stop(script, gk_groovy_child(code, 0));
    } else if (gk_groovy_is(code, GK_GROOVY_CALL, "config")) {
        configure(script, code);
    } else if (gk_groovy_is(code->target, GK_GROOVY_CALL, "load")) {
        add_load(script, code);
    } else {
        gk_script_evaluate(script, code);
        gk_translator_fail(script->tr, "this has no effect; assign it to a variable, or remove it");
    }
    script->depth--;
}

/* SCRIPT.config has a line for each variable: name: "x", type: String, defaultValue: "y". */
static void read_defaults(gk_script *script, const char *path) {
    gk_translator *tr = script->tr;
    const char *name = NULL;
    if (!gk_path_exists(path)) return;
    for (const gk_groovy_token *const *at = gk_groovy_lex(tr, path, gk_text_file_load(tr, path));
         at[0]->kind && at[1]->kind; at++) {
        if (!gk_same_text(at[1]->text, ":") || at[2]->kind != GK_GROOVY_TOKEN_STRING) continue;
        if (gk_same_text(at[0]->text, "name")) name = at[2]->text;
        if (name && gk_same_text(at[0]->text, "defaultValue"))
            define(script, name)->value.text = at[2]->text;
    }
}

void gk_script_interpret(gk_script *script, const gk_groovy *file) {
    gk_translator *tr = script->tr;
    read_defaults(script, gk_translator_format(tr, "%s.config", file->path));
    for (size_t i = 0; i < tr->options->variable_count; i++) {
        const gk_setting *given = &tr->options->variables[i];
        variable *known = define(script, gk_translator_copy(tr, gk_bytes_of(given->name)));
        known->value.text = gk_translator_copy(tr, gk_bytes_of(given->value));
        known->given = true;
    }
    follow(script, file);
    for (size_t i = 0; i < script->variables.count; i++) {
        const variable *known = script->variables.items[i];
        if (known->given && !known->used)
            gk_translator_warn(tr, "the script never reads the variable %s of --var",
                               gk_quote_name(known->name).text);
    }
}
