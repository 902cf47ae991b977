#include "dialect/translate.h"

#include "base/text.h"
#include "dialect/common/yaml_builder.h"
#include "mapping/spec/mapping.h"

/* Fails if a bind names a source that the import does not have. */
static void check_binds(gk_translator *tr) {
    const gk_yaml *sources = gk_yaml_get(tr->root, "sources");
    for (size_t i = 0; i < tr->options->bind_count; i++) {
        gk_nearest nearest = {.wanted = tr->options->binds[i].name};
        if (tr->bind_used[i]) continue;
        for (size_t j = 0; j < sources->count; j++)
            if (gk_yaml_get(sources->items[j], "name"))
                gk_nearest_offer(&nearest, gk_yaml_get(sources->items[j], "name")->text);
        gk_translator_fail(tr, "%s has no source named %s%s%s", tr->mapping->path,
                           gk_quote_name(nearest.wanted).text,
                           nearest.best ? "; the nearest is " : "",
                           nearest.best ? gk_quote_name(nearest.best).text : "");
    }
}

/* Fails if the import has no source. The message quotes the first warning, which most likely says
 * why. */
static void check_not_empty(gk_translator *tr) {
    const gk_buf *warnings = &tr->mapping->warnings;
    if (gk_yaml_get(tr->root, "sources")->count == 0)
        gk_translator_fail(tr, "%s loads nothing%s%s", tr->mapping->path,
                           warnings->size ? ": " : "",
                           warnings->size ? GK_ITEMS(char *, warnings)[0] : "");
}

/* Returns early, with the failure in `tr->dec`, if anything jumps to `tr->on_failure`. */
static void run_dialect(gk_translator *tr, gk_dialect_function *dialect, const void *input) {
    if (setjmp(tr->on_failure)) return;
    tr->bind_used = gk_translator_alloc(tr, tr->options->bind_count);
    tr->root = gk_yaml_new_map(tr);
    gk_yaml_ensure_map(tr, tr->root, "types");
    gk_yaml_ensure_map(tr, tr->root, "labels");
    gk_yaml_ensure_map(tr, tr->root, "edge_types");
    gk_yaml_ensure_list(tr, tr->root, "sources");
    dialect(tr, input);
    gk_translator_check(tr, GK_OK);
    gk_translator_locate(tr, NULL, 0);
    check_binds(tr);
    check_not_empty(tr);
}

gk_status gk_translate(gk_mapping *mapping, const gk_mapping_options *options,
                       gk_dialect_function *dialect, const void *input, gk_error *error) {
    gk_translator tr = {{mapping->path, &mapping->arena, GK_OK, error},
                        mapping,
                        .options = options,
                        .helpers = GK_HELPER_POOL_INIT};
    run_dialect(&tr, dialect, input);
    gk_buf_release(&tr.scratch);
    gk_helper_pool_trim(&tr.helpers, 0);
    mapping->folder = ""; /* A dialect's paths are relative to the current folder. */
    mapping->translation = tr.root;
    return tr.dec.status ? tr.dec.status : gk_mapping_plan(mapping, tr.root, error);
}
