/* File.csv, text, json and directory. */
#include "dialect/common/paths.h"
#include "dialect/graph_loader/graph_loader.h"

static bool is(const gk_groovy *call, const char *name) {
    return strcmp(call->text, name) == 0;
}

const gk_script_input *gk_loader_input_call(gk_script *script, const gk_script_input *input,
                                            const gk_groovy *call) {
    gk_script_input *next = gk_translator_alloc(script->tr, sizeof *next);
    if (!input) {
        if (!is(call, "csv") && !is(call, "text") && !is(call, "json") && !is(call, "directory"))
            gk_script_refuse(script, call);
        *next = (gk_script_input){call, .path = gk_script_text(script, call, 0)};
        return next;
    }
    *next = *input;
    if (is(call, "fileMatches") && !is(input->code, "directory"))
        gk_translator_fail(script->tr,
                           "fileMatches is only for File.directory; use that, or remove it");
    if (is(input->code, "json") && (is(call, "header") || is(call, "regex")))
        gk_translator_fail(
            script->tr, "%s is not for File.json, whose objects name their own fields; remove it",
            call->text);
    if (is(call, "delimiter"))
        next->delimiter = gk_script_text(script, call, 0);
    else if (is(call, "header"))
        next->header = gk_script_texts(script, call);
    else if (is(call, "fileMatches"))
        next->glob = gk_script_text(script, call, 0);
    else if (is(call, "regex"))
        next->regex = gk_script_text(script, call, 0);
    else if (!is(call, "gzip") && !is(call, "xzip")) /* compression is known by its bytes */
        gk_script_refuse(script, call);
    return next;
}

static const gk_yaml *find_files(gk_translator *tr, const gk_script_input *input) {
    const gk_yaml *bound = input->name ? gk_paths_bound_to(tr, input->name) : NULL;
    if (bound) return bound;
    if (strstr(input->path, "://"))
        gk_translator_fail(
            tr, "%s is not a local file; download it, and give its path with --var or --bind",
            input->path);
    if (!is(input->code, "directory"))
        return gk_yaml_new_text(tr, gk_paths_resolve(tr, input->path));
    const char *glob = input->glob ? input->glob : "*";
    const gk_yaml *files = gk_paths_match(tr, input->path, glob, GK_MATCH_GLOB, false);
    if (files->count == 0)
        gk_translator_fail(
            tr,
            "no file in %s matches %s; correct that, or the folder's variable with --var NAME=PATH",
            input->path, glob);
    return files;
}

/* The header names the groups, in order. */
static const char *name_groups(gk_translator *tr, const gk_script_input *input) {
    size_t groups = 0;
    bool in_class = false;
    for (const char *at = input->regex; *at; at++) {
        gk_buf_add(&tr->text, at, 1);
        if (*at == '\\' && at[1])
            gk_buf_add(&tr->text, ++at, 1);
        else if (*at == '[' || *at == ']')
            in_class = *at == '[';
        else if (*at == '(' && at[1] != '?' && !in_class && groups++ < gk_yaml_count(input->header))
            gk_buf_format(&tr->text, "?<%s>", gk_yaml_text_at(input->header, groups - 1));
    }
    if (groups != gk_yaml_count(input->header))
        gk_translator_fail(tr, "the regex has %zu groups, but header names %zu; name each", groups,
                           gk_yaml_count(input->header));
    return gk_translator_take_text(tr);
}

static void say_format(gk_translator *tr, const gk_script_input *input, gk_yaml *source,
                       bool json) {
    if (json) {
        gk_yaml_set_text(tr, source, "format", "json");
    } else if (input->regex) {
        gk_yaml_set_text(tr, source, "pattern", name_groups(tr, input));
    } else {
        gk_yaml_set_text(tr, source, input->delimiter ? "delimiter" : "format",
                         input->delimiter ? input->delimiter : "csv");
        if (is(input->code, "text")) gk_yaml_set_text(tr, source, "quote", "none");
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
    say_format(tr, input, source, json);
    return source;
}

gk_ptrs gk_loader_add_sources(gk_translator *tr, const gk_script_input *input) {
    gk_ptrs sources = {0};
    gk_groovy_locate(tr, input->code);
    const gk_yaml *files = find_files(tr, input);
    if (!is(input->code, "directory")) {
        gk_ptrs_add(tr, &sources, add_source(tr, input, files, is(input->code, "json")));
        return sources;
    }
    gk_ptrs runs = gk_paths_split_by_format(tr, files);
    for (size_t i = 0; i < runs.count; i++) {
        bool json = gk_path_is_json(gk_yaml_text_at(runs.items[i], 0));
        gk_ptrs_add(tr, &sources, add_source(tr, input, runs.items[i], json));
    }
    return sources;
}
