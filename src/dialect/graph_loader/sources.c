/* File.csv, text, json and directory. */
#include "dialect/common/paths.h"
#include "dialect/graph_loader/graph_loader.h"

static bool is(const gk_groovy *call, const char *name) {
    return strcmp(call->text, name) == 0;
}

const gk_loader_input *gk_loader_input_call(gk_script *script, const gk_loader_input *input,
                                            const gk_groovy *call) {
    gk_loader_input *next = gk_tree_alloc(script->tree, sizeof *next);
    if (!input) {
        if (!is(call, "csv") && !is(call, "text") && !is(call, "json") && !is(call, "directory"))
            gk_script_refuse(script, call);
        *next = (gk_loader_input){call, .path = gk_script_text(script, call, 0)};
        return next;
    }
    *next = *input;
    if (is(call, "fileMatches") && !is(input->code, "directory"))
        gk_tree_fail(script->tree,
                     "fileMatches is only for File.directory; use that, or remove it");
    if (is(input->code, "json") && (is(call, "header") || is(call, "regex")))
        gk_tree_fail(script->tree,
                     "%s is not for File.json, whose objects name their own fields; remove it",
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

static const gk_node *find_files(gk_tree *tree, const gk_loader_input *input) {
    const gk_node *bound = input->name ? gk_tree_bound_files(tree, input->name) : NULL;
    if (bound) return bound;
    if (strstr(input->path, "://"))
        gk_tree_fail(tree,
                     "%s is not a local file; download it, and give its path with --var or --bind",
                     input->path);
    if (!is(input->code, "directory"))
        return gk_tree_text(tree, gk_tree_find_path(tree, input->path));
    const char *glob = input->glob ? input->glob : "*";
    const gk_node *files = gk_tree_seek_files(tree, input->path, glob, GK_MATCH_GLOB, false);
    if (files->count == 0)
        gk_tree_fail(
            tree,
            "no file in %s matches %s; correct that, or the folder's variable with --var NAME=PATH",
            input->path, glob);
    return files;
}

/* The header names the groups, in order. */
static const char *name_groups(gk_tree *tree, const gk_loader_input *input) {
    size_t groups = 0;
    bool in_class = false;
    for (const char *at = input->regex; *at; at++) {
        gk_buf_add(&tree->text, at, 1);
        if (*at == '\\' && at[1])
            gk_buf_add(&tree->text, ++at, 1);
        else if (*at == '[' || *at == ']')
            in_class = *at == '[';
        else if (*at == '(' && at[1] != '?' && !in_class && groups++ < gk_form_count(input->header))
            gk_buf_format(&tree->text, "?<%s>", gk_node_item(input->header, groups - 1));
    }
    if (groups != gk_form_count(input->header))
        gk_tree_fail(tree, "the regex has %zu groups, but header names %zu; name each", groups,
                     gk_form_count(input->header));
    return gk_tree_take_text(tree);
}

static void say_format(gk_tree *tree, const gk_loader_input *input, gk_node *source, bool json) {
    if (json) {
        gk_tree_set(tree, source, "format", "json");
    } else if (input->regex) {
        gk_tree_set(tree, source, "pattern", name_groups(tree, input));
    } else {
        gk_tree_set(tree, source, input->delimiter ? "delimiter" : "format",
                    input->delimiter ? input->delimiter : "csv");
        if (is(input->code, "text")) gk_tree_set(tree, source, "quote", "none");
        gk_tree_put(tree, source, "header", input->header);
    }
    gk_tree_set(tree, source, "empty", "absent");
    gk_tree_add_text(tree, gk_tree_list_in(tree, source, "nulls"), "null");
    gk_tree_add_text(tree, gk_tree_list_in(tree, source, "nulls"), "NULL");
    gk_tree_note(tree, "as in Graph Loader, a field that is empty, null or NULL is absent");
}

static gk_node *add_source(gk_tree *tree, const gk_loader_input *input, const gk_node *files,
                           bool json) {
    gk_node *source = gk_tree_entry(tree, tree->root, "sources");
    gk_tree_set(tree, source, "name", input->name);
    gk_tree_put(tree, source, "file", files);
    say_format(tree, input, source, json);
    return source;
}

gk_vector gk_loader_add_sources(gk_tree *tree, const gk_loader_input *input) {
    gk_vector sources = {0};
    gk_groovy_locate(tree, input->code);
    const gk_node *files = find_files(tree, input);
    if (!is(input->code, "directory")) {
        gk_tree_push(tree, &sources, add_source(tree, input, files, is(input->code, "json")));
        return sources;
    }
    gk_vector runs = gk_tree_split_by_format(tree, files);
    for (size_t i = 0; i < runs.count; i++) {
        bool json = gk_path_is_json(gk_node_item(runs.items[i], 0));
        gk_tree_push(tree, &sources, add_source(tree, input, runs.items[i], json));
    }
    return sources;
}
