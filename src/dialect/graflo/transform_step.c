#include "dialect/graflo/transform_step.h"

#include "base/text.h"
#include "dialect/graflo/functions.h"

/* Returns the condition that an input gave no result. An empty input does not count as a
 * failure. */
static const gk_term *failure(gk_translator *tr, const gk_term *input, const gk_term *result) {
    return gk_term_make(tr, GK_BOOL, "(@ IS NULL AND @)", result, gk_term_is_filled(tr, input));
}

const gk_term *gk_graflo_cast(gk_graflo_pipeline *pipeline, const char *type,
                              const gk_term *value) {
    gk_translator *tr = pipeline->tr;
    const gk_graflo_function *found =
        gk_graflo_function_find(gk_translator_format(tr, "builtins.%s", type));
    if (!found)
        gk_translator_fail(tr, "%s is not a type of a resource; use int, float, str or bool",
                           gk_quote_name(type).text);
    const gk_term *result = gk_term_let(
        tr, value->name, gk_graflo_function_apply(tr, found, NULL, value, NULL).items[0]);
    gk_graflo_fields_set(
        tr, &pipeline->rejections,
        gk_translator_format(tr, "%s is no %s, as the resource's types ask; correct it",
                             value->name, type),
        failure(tr, value, result));
    return result;
}

/* Returns an argument of a transform. If it is the `only` one, an element that is not an object is
 * itself that argument. */
static const gk_term *argument(gk_graflo_pipeline *pipeline, const gk_graflo_level *level,
                               const char *name, bool only) {
    const gk_term *value = name ? gk_graflo_lookup(pipeline, level, name, NULL) : NULL;
    if (only && level->element)
        value = gk_term_make(pipeline->tr, GK_NULL, "CASE typeOf(@) WHEN 'map' THEN @ ELSE @ END",
                             level->element, value, level->element);
    return gk_term_let(pipeline->tr, name ? name : "value", value);
}

/* Makes a row that lacks a transform's input bad, if the resource sets fail_fast. */
static void require_input(gk_graflo_pipeline *pipeline, gk_graflo_level *level, const gk_yaml *step,
                          const gk_term *input) {
    gk_translator *tr = pipeline->tr;
    if (!gk_decode_flag(&tr->dec, pipeline->resource, "fail_fast", false)) return;
    const char *message = gk_translator_format(
        tr, "the transform at line %zu lacks its input; fill it in, or unset fail_fast",
        step->at.line);
    const gk_term *earlier = gk_graflo_fields_get(&level->rejections, message);
    gk_graflo_fields_set(tr, &level->rejections, message,
                         earlier ? gk_term_make(tr, GK_BOOL, "@ OR @ IS NULL", earlier, input)
                                 : gk_term_make(tr, GK_BOOL, "@ IS NULL", input));
}

static void rename_fields(gk_graflo_pipeline *pipeline, gk_graflo_level *level,
                          const gk_yaml *renames, gk_transform_output *output) {
    output->renames = renames;
    for (size_t i = 0; i < renames->count; i++) {
        const char *old = gk_yaml_key(renames, i)->text;
        const gk_term *value = argument(pipeline, level, old, renames->count == 1);
        gk_graflo_fields_set(pipeline->tr, &output->fields,
                             gk_manifest_require(pipeline->tr, renames, "rename", old), value);
        require_input(pipeline, level, renames, value);
    }
}

/* Returns a call's own settings, laid over those of the named transform that it uses. */
static const gk_yaml *merge_call_settings(gk_graflo_pipeline *pipeline, const gk_yaml *own) {
    static const char *const keys[] = {"use",    "name",        "module", "foo",    "params",
                                       "input",  "output",      "dress",  "rename", "strategy",
                                       "target", "description", "keys",   NULL};
    gk_translator *tr = pipeline->tr;
    const gk_yaml *named = gk_yaml_get(pipeline->manifest->ingestion_model, "transforms");
    const char *use = gk_manifest_text(tr, own, "use");
    const gk_yaml *layers[2] = {NULL, own};
    gk_yaml *settings = gk_yaml_new_map(tr);
    for (size_t i = 0; use && i < gk_yaml_count(named); i++)
        if (gk_yaml_has(gk_yaml_get(gk_yaml_item(named, i), "name"), use))
            layers[0] = gk_yaml_item(named, i);
    if (use && !layers[0])
        gk_translator_fail(tr, "no transform is named %s; add it under transforms",
                           gk_quote_name(use).text);
    for (size_t i = !use; i < 2; i++) {
        gk_manifest_enter(tr, layers[i], "a call", NULL);
        unsigned target = gk_decode_choice(&tr->dec, gk_yaml_get(layers[i], "target"), "target",
                                           (const char *[]){"values", "keys", NULL});
        unsigned strategy =
            gk_decode_choice(&tr->dec, gk_yaml_get(layers[i], "strategy"), "strategy",
                             (const char *[]){"single", "each", "all", NULL});
        if (gk_manifest_get_either(layers[i], "input_groups", "output_groups") || target == 1 ||
            strategy == 2)
            gk_translator_fail(tr,
                               "input_groups, output_groups, target: keys and strategy: all are "
                               "not supported; write a call for each input, or in a mapping a let");
        gk_manifest_enter_with_defaults(tr, layers[i], "a call", keys,
                                        (const char *[]){"input_groups", "output_groups", NULL});
        for (size_t j = 0; keys[j]; j++)
            gk_yaml_set(tr, settings, keys[j], gk_manifest_get(layers[i], keys[j]));
    }
    return settings;
}

typedef struct {
    const gk_term *value; /* its first argument */
    gk_ptrs results;
} call;

static call apply_function(gk_graflo_pipeline *pipeline, const gk_graflo_level *level,
                           const gk_yaml *settings, const gk_yaml *inputs) {
    gk_translator *tr = pipeline->tr;
    const char *module = gk_manifest_require(tr, settings, "a call", "module");
    const char *name = gk_translator_format(tr, "%s.%s", module,
                                            gk_manifest_require(tr, settings, "a call", "foo"));
    const gk_graflo_function *found = gk_graflo_function_find(name);
    if (!found)
        gk_translator_fail(
            tr,
            "the function %s is not supported, as nothing is ever run; remove the step, "
            "run graphkiln convert, and derive the column with let",
            gk_quote_name(name).text);
    size_t count = gk_yaml_count(inputs);
    size_t wanted = gk_graflo_function_arity(found);
    if (count != wanted && !(count == 0 && wanted == 1 && level->element))
        gk_translator_fail(tr, "%s takes %zu input%s; name just so many", name, wanted,
                           wanted == 1 ? "" : "s");
    const gk_term *first =
        argument(pipeline, level, count ? gk_manifest_item(tr, inputs, 0) : NULL, wanted == 1);
    const gk_term *second =
        count > 1 ? argument(pipeline, level, gk_manifest_item(tr, inputs, 1), false) : NULL;
    return (call){
        first, gk_graflo_function_apply(tr, found, gk_yaml_get(settings, "params"), first, second)};
}

static void add_call(gk_graflo_pipeline *pipeline, gk_graflo_level *level, const gk_yaml *settings,
                     const gk_yaml *inputs, const gk_yaml *output_names,
                     gk_transform_output *output) {
    gk_translator *tr = pipeline->tr;
    call c = apply_function(pipeline, level, settings, inputs);
    const gk_yaml *dress = gk_manifest_map(tr, settings, "dress");
    if (dress)
        output_names = gk_yaml_new_text(tr, gk_manifest_require(tr, dress, "dress", "value"));
    if (gk_yaml_count(output_names) != c.results.count)
        gk_translator_fail(tr, "the function gives %zu value%s; name just so many under output",
                           c.results.count, c.results.count == 1 ? "" : "s");
    for (size_t i = 0; i < c.results.count; i++) {
        const char *name = gk_manifest_item(tr, output_names, i);
        const gk_term *result = gk_term_let(tr, name, c.results.items[i]);
        gk_graflo_field *field = gk_graflo_fields_set(tr, &output->fields, name, result);
        field->replaces = dress || gk_yaml_has(inputs, name);
        field->succeeded =
            gk_term_make(tr, GK_BOOL, "(@ IS NOT NULL OR @ IS NULL)", result, c.value);
        if (i == 0) gk_ptrs_add(tr, &level->failures, failure(tr, c.value, result));
        if (dress && gk_yaml_count(inputs))
            gk_graflo_fields_set(tr, &output->fields,
                                 gk_manifest_require(tr, dress, "dress", "key"),
                                 gk_term_make(tr, GK_STRING, "CASE WHEN @ IS NOT NULL THEN # END",
                                              result, gk_yaml_text_at(inputs, 0)))
                ->replaces = true;
    }
    require_input(pipeline, level, settings, c.value);
}

void gk_graflo_transform_step(gk_graflo_pipeline *pipeline, gk_graflo_level *level,
                              const gk_yaml *step) {
    gk_translator *tr = pipeline->tr;
    gk_manifest_enter_with_defaults(tr, step, "a transform",
                                    (const char *[]){"rename", "call", NULL},
                                    (const char *[]){"when", NULL});
    const gk_yaml *own = gk_manifest_map(tr, step, "call");
    if (!own == !gk_yaml_get(step, "rename"))
        gk_translator_fail(tr, "a transform needs either rename or call");
    const gk_yaml *settings = own ? merge_call_settings(pipeline, own) : step;
    const gk_yaml *inputs = gk_yaml_get(settings, "input");
    const gk_yaml *output_names = gk_manifest_get_either(settings, "output", "input");
    gk_transform_output *output = gk_manifest_alloc(pipeline->manifest, sizeof *output);
    if (gk_yaml_get(settings, "rename")) {
        rename_fields(pipeline, level, gk_manifest_map(tr, settings, "rename"), output);
    } else if (gk_yaml_has(gk_yaml_get(settings, "strategy"), "each")) {
        for (size_t i = 0; i < gk_yaml_count(inputs); i++)
            add_call(pipeline, level, settings, gk_yaml_item(inputs, i),
                     i < gk_yaml_count(output_names) ? gk_yaml_item(output_names, i) : NULL,
                     output);
    } else {
        add_call(pipeline, level, settings, inputs, output_names, output);
    }
    gk_ptrs_add(tr, &level->outputs, output);
}
