#include "dialect/common/translator.h"

#include <stdio.h>

#include "base/text.h"
#include "value/scan.h"

static void check_binds(gk_tree *tree) {
    const gk_node *sources = gk_node_get(tree->root, "sources");
    for (size_t i = 0; i < tree->options->bind_count; i++) {
        gk_nearest nearest = {.wanted = tree->options->binds[i].name};
        if (tree->bound[i]) continue;
        for (size_t j = 0; j < sources->count; j++)
            if (gk_node_get(sources->items[j], "name"))
                gk_nearest_offer(&nearest, gk_node_get(sources->items[j], "name")->text);
        gk_tree_fail(tree, "%s has no source named %s%s%s", tree->mapping->path,
                     gk_quote_name(nearest.wanted).text, nearest.best ? "; the nearest is " : "",
                     nearest.best ? gk_quote_name(nearest.best).text : "");
    }
}

/* The first warning most likely says why. */
static void check_not_empty(gk_tree *tree) {
    const gk_buf *warnings = &tree->mapping->warnings;
    if (gk_node_get(tree->root, "sources")->count == 0)
        gk_tree_fail(tree, "%s loads nothing%s%s", tree->mapping->path, warnings->size ? ": " : "",
                     warnings->size ? GK_ITEMS(char *, warnings)[0] : "");
}

static void run(gk_tree *tree, void (*dialect)(gk_tree *, const void *), const void *input) {
    if (setjmp(tree->escape)) return;
    tree->bound = gk_tree_alloc(tree, tree->options->bind_count);
    tree->root = gk_tree_map(tree);
    gk_tree_map_in(tree, tree->root, "types");
    gk_tree_map_in(tree, tree->root, "labels");
    gk_tree_map_in(tree, tree->root, "edge_types");
    gk_tree_list_in(tree, tree->root, "sources");
    dialect(tree, input);
    gk_tree_check(tree, GK_OK);
    gk_tree_locate(tree, NULL, 0, 0);
    check_binds(tree);
    check_not_empty(tree);
}

gk_status gk_translate(gk_mapping *mapping, const gk_mapping_options *options,
                       void (*dialect)(gk_tree *tree, const void *input), const void *input,
                       gk_error *error) {
    gk_tree tree = {{mapping->path, &mapping->arena, GK_OK, error}, mapping, .options = options};
    run(&tree, dialect, input);
    gk_buf_release(&tree.text);
    mapping->folder = ""; /* a dialect's paths start from the current one */
    mapping->translation = tree.root;
    return tree.form.status ? tree.form.status : gk_mapping_plan(mapping, tree.root, error);
}

void gk_tree_check(gk_tree *tree, gk_status status) {
    const gk_mapping *mapping = tree->mapping;
    if (!tree->form.status) tree->form.status = status;
    tree->form.arena->failed |= tree->text.failed || mapping->notes.failed ||
                                mapping->warnings.failed || mapping->inputs.failed;
    gk_form_check_memory(&tree->form);
    if (tree->form.status) longjmp(tree->escape, 1);
}

void gk_tree_fail(gk_tree *tree, const char *format, ...) {
    char text[sizeof tree->form.error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    gk_form_fail(&tree->form, &tree->at, "%s", text);
    longjmp(tree->escape, 1);
}

static const char *format_text(gk_tree *tree, const char *format, va_list arguments)
    GK_PRINTF(2, 0);

/* NULL when out of memory. */
static const char *format_text(gk_tree *tree, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = gk_arena_take(tree->form.arena, size, 1);
    if (text) vsnprintf(text, size, format, arguments);
    return text;
}

static void say(gk_tree *tree, gk_buf *list, const char *text) {
    gk_tree_check(tree, GK_OK);
    for (size_t i = 0; i < GK_LENGTH(char *, list); i++)
        if (gk_same_text(GK_ITEMS(char *, list)[i], text)) return;
    gk_buf_add(list, &text, sizeof text);
}

void gk_tree_note(gk_tree *tree, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text(tree, format, arguments);
    va_end(arguments);
    say(tree, &tree->mapping->notes, text);
}

void gk_tree_warn(gk_tree *tree, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text(tree, format, arguments);
    va_end(arguments);
    say(tree, &tree->mapping->warnings, text);
}

void gk_tree_locate(gk_tree *tree, const char *path, size_t line, size_t column) {
    tree->at = (gk_node){.line = line, .column = column, .path = path};
}

void *gk_tree_alloc(gk_tree *tree, size_t size) {
    void *memory = gk_arena_alloc(tree->form.arena, size, 1);
    gk_tree_check(tree, GK_OK);
    return memory;
}

const char *gk_tree_copy(gk_tree *tree, gk_bytes text) {
    const char *copy = gk_arena_text(tree->form.arena, text);
    gk_tree_check(tree, GK_OK);
    return copy;
}

const char *gk_tree_format(gk_tree *tree, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text(tree, format, arguments);
    va_end(arguments);
    gk_tree_check(tree, GK_OK);
    return text;
}

const char *gk_tree_take_text(gk_tree *tree) {
    const char *text = gk_tree_copy(tree, gk_buf_bytes(&tree->text));
    tree->text.size = 0;
    return text;
}

const char *gk_tree_literal(gk_tree *tree, const char *text) {
    char *literal = gk_tree_alloc(tree, 6 * strlen(text) + 3);
    char *out = stpcpy(literal, "'");
    for (const uint8_t *at = (const uint8_t *)text; *at; at++)
        out += *at < ' ' ? sprintf(out, "\\u%04x", *at)
                         : sprintf(out, "%s%c", strchr("'\\", *at) ? "\\" : "", *at);
    *out = '\'';
    return literal;
}

static bool is_plain_name(const char *name) {
    static const char *const words[] = {"and",  "or",    "xor",     "not",  "is",       "in",
                                        "case", "when",  "then",    "else", "end",      "null",
                                        "true", "false", "starts",  "ends", "contains", "where",
                                        "nan",  "inf",   "infinity"};
    bool plain = *name && !gk_is_digit(*name);
    for (const char *at = name; *at; at++)
        plain &= gk_is_letter(*at) || gk_is_digit(*at) || *at == '_';
    for (size_t i = 0; i < GK_COUNT(words); i++)
        plain &= !gk_text_is_word(gk_bytes_of(name), words[i]);
    return plain;
}

const char *gk_tree_variable(gk_tree *tree, const char *name) {
    if (is_plain_name(name)) return name;
    char *quoted = gk_tree_alloc(tree, 2 * strlen(name) + 3);
    char *out = stpcpy(quoted, "`");
    for (; *name; name++)
        out += sprintf(out, "%c%s", *name, *name == '`' ? "`" : "");
    *out = '`';
    return quoted;
}
