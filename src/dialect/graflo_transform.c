/* Transform steps, and GraFlo's stock functions as expressions. Each gives null where it fails. */
#include <inttypes.h>

#include "base/text.h"
#include "dialect/graflo.h"

typedef struct {
    gk_tree *tree;
    const gk_node *params;
    const gk_term *value; /* the first argument, */
    const gk_term *text;  /* and the same if it is text */
    const gk_term *second;
    gk_vector results;
} call;

static void give(call *c, const gk_term *result) {
    gk_tree_push(c->tree, &c->results, result);
}

static const gk_term *as_text(gk_tree *tree, const gk_term *value) {
    if (!value || value->type == GK_STRING) return value;
    return gk_term_make(tree, GK_STRING, "CASE typeOf(@) WHEN 'string' THEN @ END", value, value);
}

static const char *number(call *c, const gk_node *node, const char *what) {
    return gk_tree_format(c->tree, "%" PRId64, gk_form_int(&c->tree->form, node, what, -1));
}

/* Python's int takes no point in text, but cuts a float's fraction off. */
static const gk_term *whole_number(call *c) {
    const gk_term *digits = gk_term_make(
        c->tree, GK_INT, "toIntegerOrNull(regexExtract(@, '^ *([+-]?[0-9]+) *$'))", c->text);
    if (c->text == c->value) return digits;
    return gk_term_make(c->tree, GK_INT,
                        "CASE typeOf(@) WHEN 'string' THEN @ ELSE toIntegerOrNull(@) END", c->value,
                        digits, c->value);
}

static void to_int(call *c) {
    give(c, whole_number(c));
}

static void try_int(call *c) {
    give(c, gk_term_coalesce(c->tree, whole_number(c), c->value));
}

static void to_float(call *c) {
    give(c, gk_term_make(c->tree, GK_FLOAT, "toFloatOrNull(@)", c->value));
}

static void to_text(call *c) {
    const gk_term *value = c->value;
    give(c, c->text == value
                ? gk_term_make(c->tree, GK_STRING, "@", value)
                : gk_term_make(
                      c->tree, GK_STRING,
                      "CASE typeOf(@) WHEN 'bool' THEN CASE WHEN @ THEN 'True' ELSE 'False' END "
                      "WHEN 'float' THEN toPythonJson(@) ELSE toStringOrNull(@) END",
                      value, value, value, value));
}

static void to_bool(call *c) {
    give(c, gk_term_make(c->tree, GK_BOOL,
                         "CASE toStringOrNull(@) WHEN '1' THEN true WHEN '0' THEN false ELSE "
                         "toBooleanOrNull(@) END",
                         c->value, c->value));
}

static void round_str(call *c) {
    const gk_node *digits = gk_node_get(c->params, "ndigits");
    if (digits)
        give(c, gk_term_make(c->tree, GK_FLOAT, "roundEven(toFloatOrNull(@), ~)", c->value,
                             number(c, digits, "ndigits")));
    else
        give(c, gk_term_make(c->tree, GK_INT, "toIntegerOrNull(roundEven(toFloatOrNull(@), 0))",
                             c->value));
}

static void split_keep_part(call *c) {
    const char *given = gk_graflo_text(c->tree, c->params, "sep");
    const char *separator = given ? given : "/";
    const gk_node *keep = gk_node_get(c->params, "keep");
    gk_vector kept = {0};
    for (size_t i = 0; i < gk_max(gk_form_count(keep), 1); i++)
        gk_tree_push(
            c->tree, &kept,
            gk_term_make(c->tree, GK_STRING, "split(@, #)[~]", c->text, separator,
                         number(c, gk_form_count(keep) ? gk_form_item(keep, i) : NULL, "keep")));
    const char *between = gk_tree_format(c->tree, " + %s + ", gk_tree_literal(c->tree, separator));
    give(c, gk_term_make(c->tree, GK_STRING, "@", gk_term_join(c->tree, &kept, between)));
}

static void parse_date_yahoo(call *c) {
    give(c, gk_term_make(c->tree, GK_STRING, "nullIf(@, '') + 'T12:00:00Z'", c->text));
}

static void parse_date_standard(call *c) {
    for (int group = 1; group <= 3; group++)
        give(c, gk_term_make(c->tree, GK_INT,
                             "toInteger(regexGroups(@, "
                             "'^([0-9]{4})-(0?[1-9]|1[0-2])-(0?[1-9]|[12][0-9]|3[01])$')[~])",
                             c->text, gk_tree_format(c->tree, "%d", group)));
}

static void parse_date_ibes(call *c) {
    give(c, gk_term_make(c->tree, GK_STRING,
                         "regexReplace(regexExtract(toStringOrNull(@), '^[0-9]{8}$'), "
                         "'(....)(..)(..)', '$1-$2-$3T') + @ + 'Z'",
                         c->value, as_text(c->tree, c->second)));
}

static void remove_prefix(call *c) {
    const char *prefix = gk_graflo_need(c->tree, c->params, "params", "prefix");
    give(c, gk_term_make(c->tree, GK_STRING,
                         "CASE WHEN @ STARTS WITH # THEN substring(@, size(#)) ELSE @ END", c->text,
                         prefix, c->text, prefix, c->text));
}

static void remove_suffix(call *c) {
    const char *suffix = gk_graflo_need(c->tree, c->params, "params", "suffix");
    give(c, gk_term_make(c->tree, GK_STRING,
                         "CASE WHEN @ ENDS WITH # THEN left(@, size(@) - size(#)) ELSE @ END",
                         c->text, suffix, c->text, c->text, suffix, c->text));
}

static void camel_to_snake(call *c) {
    give(c, gk_term_make(
                c->tree, GK_STRING,
                "toLower(regexReplace(@, '(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])', '_'))",
                c->text));
}

/* Underscores at either end stay. */
static void snake_to_camel(call *c) {
    gk_tree *tree = c->tree;
    const gk_term *parts =
        gk_term_let(tree, "parts",
                    gk_term_make(tree, GK_NULL, "regexGroups(@, '(?s)^(_*)(.*?)(_*)$')", c->text));
    const gk_term *words =
        gk_term_let(tree, "words", gk_term_make(tree, GK_NULL, "split(toLower(@[2]), '_')", parts));
    bool upper = gk_form_flag(&tree->form, c->params, "upper_first", false);
    give(c, gk_term_make(tree, GK_STRING,
                         "@[1] + join(@[..~] + [w IN @[~..] | toUpper(left(w, 1)) + substring(w, "
                         "size(left(w, 1)))], '') + @[3]",
                         parts, words, upper ? "0" : "1", words, upper ? "0" : "1", parts));
}

typedef struct {
    const char *name;
    void (*apply)(call *c);
    const char *params[3];
} function;

#define STOCK "graflo.util.transform."

static const function *find_function(const char *name) {
    static const function all[] = {{"builtins.int", to_int, {0}},
                                   {"builtins.float", to_float, {0}},
                                   {"builtins.str", to_text, {0}},
                                   {"builtins.bool", to_bool, {0}},
                                   {STOCK "try_int", try_int, {0}},
                                   {STOCK "round_str", round_str, {"ndigits"}},
                                   {STOCK "split_keep_part", split_keep_part, {"sep", "keep"}},
                                   {STOCK "parse_date_yahoo", parse_date_yahoo, {0}},
                                   {STOCK "parse_date_standard", parse_date_standard, {0}},
                                   {STOCK "parse_date_ibes", parse_date_ibes, {0}},
                                   {STOCK "remove_prefix", remove_prefix, {"prefix"}},
                                   {STOCK "remove_suffix", remove_suffix, {"suffix"}},
                                   {STOCK "camel_to_snake", camel_to_snake, {0}},
                                   {STOCK "snake_to_camel", snake_to_camel, {"upper_first"}}};
    for (size_t i = 0; i < GK_COUNT(all); i++)
        if (strcmp(all[i].name, name) == 0) return &all[i];
    return NULL;
}

/* The condition that an input gave no result. An empty one had nothing to lose. */
static const gk_term *failure(gk_tree *tree, const gk_term *input, const gk_term *result) {
    return gk_term_make(tree, GK_BOOL, "(@ IS NULL AND @)", result, gk_term_is_filled(tree, input));
}

const gk_term *gk_graflo_cast(gk_graflo_pipeline *walk, const char *type, const gk_term *value) {
    gk_tree *tree = walk->tree;
    const function *found = find_function(gk_tree_format(tree, "builtins.%s", type));
    if (!found)
        gk_tree_fail(tree, "%s is not a type of a resource; use int, float, str or bool",
                     gk_quote_name(type).text);
    call c = {tree, .value = value, .text = as_text(tree, value)};
    found->apply(&c);
    const gk_term *result = gk_term_let(tree, value->name, c.results.items[0]);
    gk_fields_set(tree, &walk->faults,
                  gk_tree_format(tree, "%s is no %s, as the resource's types ask; correct it",
                                 value->name, type),
                  failure(tree, value, result));
    return result;
}

/* An element that is no object is itself the only argument. */
static const gk_term *argument(gk_graflo_pipeline *walk, const gk_level *level, const char *name,
                               bool only) {
    const gk_term *value = name ? gk_graflo_view(walk, level, name, NULL) : NULL;
    if (only && level->element)
        value = gk_term_make(walk->tree, GK_NULL, "CASE typeOf(@) WHEN 'map' THEN @ ELSE @ END",
                             level->element, value, level->element);
    return gk_term_let(walk->tree, name ? name : "value", value);
}

static void rename_fields(gk_graflo_pipeline *walk, gk_level *level, const gk_node *renames) {
    gk_outcome *record = gk_graflo_new(walk->manifest, sizeof *record);
    record->renames = renames;
    for (size_t i = 0; i < renames->count; i++) {
        const char *old = gk_node_key(renames, i)->text;
        gk_fields_set(walk->tree, &record->fields,
                      gk_graflo_need(walk->tree, renames, "rename", old),
                      argument(walk, level, old, renames->count == 1));
    }
    gk_tree_push(walk->tree, &level->records, record);
}

/* A call's own settings over those of the transform that it uses. */
static const gk_node *settle(gk_graflo_pipeline *walk, const gk_node *own) {
    static const char *const keys[] = {"use",    "name",        "module", "foo",    "params",
                                       "input",  "output",      "dress",  "rename", "strategy",
                                       "target", "description", NULL};
    gk_tree *tree = walk->tree;
    const gk_node *named = gk_node_get(walk->manifest->model, "transforms");
    const char *use = gk_graflo_text(tree, own, "use");
    const gk_node *layers[2] = {NULL, own};
    gk_node *settings = gk_tree_map(tree);
    for (size_t i = 0; use && i < gk_form_count(named); i++)
        if (gk_node_has(gk_node_get(gk_form_item(named, i), "name"), use))
            layers[0] = gk_form_item(named, i);
    if (use && !layers[0])
        gk_tree_fail(tree, "no transform is named %s; add it under transforms",
                     gk_quote_name(use).text);
    for (size_t i = !use; i < 2; i++) {
        const gk_node *target = gk_node_get(layers[i], "target");
        const gk_node *strategy = gk_node_get(layers[i], "strategy");
        gk_graflo_enter(tree, layers[i], "a call", NULL);
        if (gk_graflo_either(layers[i], "input_groups", "output_groups") ||
            gk_node_has(target, "keys") || gk_node_has(strategy, "all"))
            gk_tree_fail(tree, "input_groups, output_groups, target: keys and strategy: all are "
                               "not supported; write a call for each input, or in a mapping a let");
        gk_graflo_enter(tree, layers[i], "a call", keys);
        for (size_t j = 0; keys[j]; j++)
            gk_tree_put(tree, settings, keys[j], gk_node_get(layers[i], keys[j]));
    }
    return settings;
}

static call apply(gk_graflo_pipeline *walk, const gk_level *level, const gk_node *settings,
                  const gk_node *inputs) {
    gk_tree *tree = walk->tree;
    const char *module = gk_graflo_need(tree, settings, "a call", "module");
    const char *name =
        gk_tree_format(tree, "%s.%s", module, gk_graflo_need(tree, settings, "a call", "foo"));
    const function *found = find_function(name);
    if (!found)
        gk_tree_fail(tree,
                     "the function %s is not supported, as nothing is ever run; remove the step, "
                     "run graphkiln convert, "
                     "and derive the column with let",
                     gk_quote_name(name).text);
    size_t count = gk_form_count(inputs);
    size_t wanted = 1 + (found->apply == parse_date_ibes);
    if (count != wanted && !(count == 0 && wanted == 1 && level->element))
        gk_tree_fail(tree, "%s takes %zu input%s; name just so many", name, wanted,
                     wanted == 1 ? "" : "s");
    call c = {tree, gk_node_get(settings, "params"),
              .value = argument(walk, level, count ? gk_graflo_item(tree, inputs, 0) : NULL,
                                wanted == 1)};
    c.text = as_text(tree, c.value);
    c.second = count > 1 ? argument(walk, level, gk_graflo_item(tree, inputs, 1), false) : NULL;
    if (!c.params) c.params = gk_tree_map(tree);
    gk_graflo_enter(tree, c.params, "params",
                    found->params[0] ? found->params : (const char *[]){"nothing", NULL});
    found->apply(&c);
    return c;
}

static void add_call(gk_graflo_pipeline *walk, gk_level *level, const gk_node *settings,
                     const gk_node *inputs, const gk_node *outputs) {
    gk_tree *tree = walk->tree;
    call c = apply(walk, level, settings, inputs);
    const gk_node *dress = gk_graflo_map(tree, settings, "dress");
    gk_outcome *record = gk_graflo_new(walk->manifest, sizeof *record);
    if (dress) outputs = gk_tree_text(tree, gk_graflo_need(tree, dress, "dress", "value"));
    if (gk_form_count(outputs) != c.results.count)
        gk_tree_fail(tree, "the function gives %zu value%s; name just so many under output",
                     c.results.count, c.results.count == 1 ? "" : "s");
    for (size_t i = 0; i < c.results.count; i++) {
        const char *name = gk_graflo_item(tree, outputs, i);
        const gk_term *result = gk_term_let(tree, name, c.results.items[i]);
        gk_fields_set(tree, &record->fields, name, result)->replaces =
            dress || gk_node_has(inputs, name);
        if (i == 0) gk_tree_push(tree, &level->failures, failure(tree, c.value, result));
        if (dress && gk_form_count(inputs))
            gk_fields_set(tree, &record->fields, gk_graflo_need(tree, dress, "dress", "key"),
                          gk_term_make(tree, GK_STRING, "CASE WHEN @ IS NOT NULL THEN # END",
                                       result, gk_node_item(inputs, 0)))
                ->replaces = true;
    }
    if (gk_form_flag(&tree->form, walk->resource, "fail_fast", false))
        gk_fields_set(
            tree, &level->faults,
            gk_tree_format(
                tree, "the transform at line %zu lacks its input; fill it in, or unset fail_fast",
                settings->line),
            gk_term_make(tree, GK_BOOL, "@ IS NULL", c.value));
    gk_tree_push(tree, &level->records, record);
}

void gk_graflo_transform(gk_graflo_pipeline *walk, gk_level *level, const gk_node *step) {
    gk_tree *tree = walk->tree;
    gk_graflo_enter(tree, step, "a transform", (const char *[]){"rename", "call", NULL});
    const gk_node *own = gk_graflo_map(tree, step, "call");
    if (!own == !gk_node_get(step, "rename"))
        gk_tree_fail(tree, "a transform needs either rename or call");
    const gk_node *settings = own ? settle(walk, own) : step;
    const gk_node *inputs = gk_node_get(settings, "input");
    const gk_node *outputs = gk_graflo_either(settings, "output", "input");
    if (gk_node_get(settings, "rename")) {
        rename_fields(walk, level, gk_graflo_map(tree, settings, "rename"));
    } else if (gk_node_has(gk_node_get(settings, "strategy"), "each")) {
        for (size_t i = 0; i < gk_form_count(inputs); i++)
            add_call(walk, level, settings, gk_form_item(inputs, i),
                     i < gk_form_count(outputs) ? gk_form_item(outputs, i) : NULL);
    } else {
        add_call(walk, level, settings, inputs, outputs);
    }
}
