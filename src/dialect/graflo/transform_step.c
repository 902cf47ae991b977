/* Transform steps, and a resource's types. */
#include "base/text.h"
#include "dialect/graflo/functions.h"
#include "dialect/graflo/graflo.h"

/* The condition that an input gave no result. An empty one had nothing to lose. */
static const gk_term *failure(gk_tree *tree, const gk_term *input, const gk_term *result) {
    return gk_term_make(tree, GK_BOOL, "(@ IS NULL AND @)", result, gk_term_is_filled(tree, input));
}

const gk_term *gk_graflo_cast(gk_graflo_pipeline *walk, const char *type, const gk_term *value) {
    gk_tree *tree = walk->tree;
    const gk_stock_function *found = gk_stock_find(gk_tree_format(tree, "builtins.%s", type));
    if (!found)
        gk_tree_fail(tree, "%s is not a type of a resource; use int, float, str or bool",
                     gk_quote_name(type).text);
    const gk_term *result =
        gk_term_let(tree, value->name, gk_stock_apply(tree, found, NULL, value, NULL).items[0]);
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

/* Under fail_fast, a row that lacks a transform's input is bad. */
static void require_input(gk_graflo_pipeline *walk, gk_level *level, const gk_node *step,
                          const gk_term *input) {
    gk_tree *tree = walk->tree;
    if (!gk_form_flag(&tree->form, walk->resource, "fail_fast", false)) return;
    const char *fault = gk_tree_format(
        tree, "the transform at line %zu lacks its input; fill it in, or unset fail_fast",
        step->line);
    const gk_term *earlier = gk_fields_get(&level->faults, fault);
    gk_fields_set(tree, &level->faults, fault,
                  earlier ? gk_term_make(tree, GK_BOOL, "@ OR @ IS NULL", earlier, input)
                          : gk_term_make(tree, GK_BOOL, "@ IS NULL", input));
}

static void rename_fields(gk_graflo_pipeline *walk, gk_level *level, const gk_node *renames,
                          gk_outcome *record) {
    record->renames = renames;
    for (size_t i = 0; i < renames->count; i++) {
        const char *old = gk_node_key(renames, i)->text;
        const gk_term *value = argument(walk, level, old, renames->count == 1);
        gk_fields_set(walk->tree, &record->fields,
                      gk_graflo_need(walk->tree, renames, "rename", old), value);
        require_input(walk, level, renames, value);
    }
}

/* A call's own settings over those of the transform that it uses. */
static const gk_node *settle(gk_graflo_pipeline *walk, const gk_node *own) {
    static const char *const keys[] = {"use",    "name",        "module", "foo",    "params",
                                       "input",  "output",      "dress",  "rename", "strategy",
                                       "target", "description", "keys",   NULL};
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
        gk_graflo_enter(tree, layers[i], "a call", NULL);
        unsigned target = gk_form_choice(&tree->form, gk_node_get(layers[i], "target"), "target",
                                         (const char *[]){"values", "keys", NULL});
        unsigned strategy =
            gk_form_choice(&tree->form, gk_node_get(layers[i], "strategy"), "strategy",
                           (const char *[]){"single", "each", "all", NULL});
        if (gk_graflo_either(layers[i], "input_groups", "output_groups") || target == 1 ||
            strategy == 2)
            gk_tree_fail(tree, "input_groups, output_groups, target: keys and strategy: all are "
                               "not supported; write a call for each input, or in a mapping a let");
        gk_graflo_enter_with_defaults(tree, layers[i], "a call", keys,
                                      (const char *[]){"input_groups", "output_groups", NULL});
        for (size_t j = 0; keys[j]; j++)
            gk_tree_put(tree, settings, keys[j], gk_graflo_given(layers[i], keys[j]));
    }
    return settings;
}

typedef struct {
    const gk_term *value; /* its first argument */
    gk_vector results;
} call;

static call apply(gk_graflo_pipeline *walk, const gk_level *level, const gk_node *settings,
                  const gk_node *inputs) {
    gk_tree *tree = walk->tree;
    const char *module = gk_graflo_need(tree, settings, "a call", "module");
    const char *name =
        gk_tree_format(tree, "%s.%s", module, gk_graflo_need(tree, settings, "a call", "foo"));
    const gk_stock_function *found = gk_stock_find(name);
    if (!found)
        gk_tree_fail(tree,
                     "the function %s is not supported, as nothing is ever run; remove the step, "
                     "run graphkiln convert, and derive the column with let",
                     gk_quote_name(name).text);
    size_t count = gk_form_count(inputs);
    size_t wanted = gk_stock_inputs(found);
    if (count != wanted && !(count == 0 && wanted == 1 && level->element))
        gk_tree_fail(tree, "%s takes %zu input%s; name just so many", name, wanted,
                     wanted == 1 ? "" : "s");
    const gk_term *first =
        argument(walk, level, count ? gk_graflo_item(tree, inputs, 0) : NULL, wanted == 1);
    const gk_term *second =
        count > 1 ? argument(walk, level, gk_graflo_item(tree, inputs, 1), false) : NULL;
    return (call){first,
                  gk_stock_apply(tree, found, gk_node_get(settings, "params"), first, second)};
}

static void add_call(gk_graflo_pipeline *walk, gk_level *level, const gk_node *settings,
                     const gk_node *inputs, const gk_node *outputs, gk_outcome *record) {
    gk_tree *tree = walk->tree;
    call c = apply(walk, level, settings, inputs);
    const gk_node *dress = gk_graflo_map(tree, settings, "dress");
    if (dress) outputs = gk_tree_text(tree, gk_graflo_need(tree, dress, "dress", "value"));
    if (gk_form_count(outputs) != c.results.count)
        gk_tree_fail(tree, "the function gives %zu value%s; name just so many under output",
                     c.results.count, c.results.count == 1 ? "" : "s");
    for (size_t i = 0; i < c.results.count; i++) {
        const char *name = gk_graflo_item(tree, outputs, i);
        const gk_term *result = gk_term_let(tree, name, c.results.items[i]);
        gk_named_term *field = gk_fields_set(tree, &record->fields, name, result);
        field->replaces = dress || gk_node_has(inputs, name);
        field->sound = gk_term_make(tree, GK_BOOL, "(@ IS NOT NULL OR @ IS NULL)", result, c.value);
        if (i == 0) gk_tree_push(tree, &level->failures, failure(tree, c.value, result));
        if (dress && gk_form_count(inputs))
            gk_fields_set(tree, &record->fields, gk_graflo_need(tree, dress, "dress", "key"),
                          gk_term_make(tree, GK_STRING, "CASE WHEN @ IS NOT NULL THEN # END",
                                       result, gk_node_item(inputs, 0)))
                ->replaces = true;
    }
    require_input(walk, level, settings, c.value);
}

void gk_graflo_transform(gk_graflo_pipeline *walk, gk_level *level, const gk_node *step) {
    gk_tree *tree = walk->tree;
    gk_graflo_enter_with_defaults(tree, step, "a transform",
                                  (const char *[]){"rename", "call", NULL},
                                  (const char *[]){"when", NULL});
    const gk_node *own = gk_graflo_map(tree, step, "call");
    if (!own == !gk_node_get(step, "rename"))
        gk_tree_fail(tree, "a transform needs either rename or call");
    const gk_node *settings = own ? settle(walk, own) : step;
    const gk_node *inputs = gk_node_get(settings, "input");
    const gk_node *outputs = gk_graflo_either(settings, "output", "input");
    gk_outcome *record = gk_graflo_new(walk->manifest, sizeof *record);
    if (gk_node_get(settings, "rename")) {
        rename_fields(walk, level, gk_graflo_map(tree, settings, "rename"), record);
    } else if (gk_node_has(gk_node_get(settings, "strategy"), "each")) {
        for (size_t i = 0; i < gk_form_count(inputs); i++)
            add_call(walk, level, settings, gk_form_item(inputs, i),
                     i < gk_form_count(outputs) ? gk_form_item(outputs, i) : NULL, record);
    } else {
        add_call(walk, level, settings, inputs, outputs, record);
    }
    gk_tree_push(tree, &level->records, record);
}
