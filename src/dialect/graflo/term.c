#include "dialect/graflo/term.h"

#define MARK "\x01" /* which quoted text never holds */

enum { LONGEST_EXPRESSION = 64 * 1024, MOST_STEPS = 500 };

static gk_term *new_term(gk_tree *tree, gk_term_kind kind, const char *name, gk_type type) {
    gk_term *term = gk_tree_alloc(tree, sizeof *term);
    *term = (gk_term){kind, name, type, MARK, .at = tree->at};
    return term;
}

const gk_term *gk_term_make(gk_tree *tree, gk_type type, const char *format, ...) {
    gk_term *term = new_term(tree, GK_TERM_INLINE, NULL, type);
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at; at++) {
        if (*at == '@') gk_tree_push(tree, &term->parts, va_arg(arguments, const gk_term *));
        if (*at == '#' || *at == '~') {
            const char *text = va_arg(arguments, const char *);
            gk_buf_add_text(&tree->text, *at == '#' ? gk_tree_literal(tree, text) : text);
        } else {
            gk_buf_add(&tree->text, *at == '@' ? MARK : at, 1);
        }
    }
    va_end(arguments);
    term->pattern = gk_tree_take_text(tree);
    return term;
}

const gk_term *gk_term_column(gk_tree *tree, const char *name, gk_type type) {
    return new_term(tree, GK_TERM_COLUMN, name, type);
}

const gk_term *gk_term_let(gk_tree *tree, const char *name, const gk_term *value) {
    if (!value || value->kind != GK_TERM_INLINE) return value;
    gk_term *term = new_term(tree, GK_TERM_LET, name, value->type);
    gk_tree_push(tree, &term->parts, value);
    return term;
}

const gk_term *gk_term_each(gk_tree *tree, const char *name, gk_type type, const gk_term *list) {
    gk_term *term = new_term(tree, GK_TERM_EACH, name, type);
    gk_tree_push(tree, &term->parts, list);
    return term;
}

const gk_term *gk_term_and(gk_tree *tree, const gk_term *a, const gk_term *b) {
    return !a || a == b ? b : !b ? a : gk_term_make(tree, GK_BOOL, "@ AND @", a, b);
}

const gk_term *gk_term_coalesce(gk_tree *tree, const gk_term *a, const gk_term *b) {
    if (!a || !b) return a ? a : b;
    return gk_term_make(tree, a->type == b->type ? a->type : GK_NULL, "coalesce(@, @)", a, b);
}

const gk_term *gk_term_only_if(gk_tree *tree, const gk_term *condition, const gk_term *value) {
    if (!condition || !value) return value;
    return gk_term_make(tree, value->type, "CASE WHEN @ THEN @ END", condition, value);
}

const gk_term *gk_term_is_filled(gk_tree *tree, const gk_term *value) {
    if (!value) return gk_term_make(tree, GK_BOOL, "false");
    if (value->type == GK_STRING)
        return gk_term_make(tree, GK_BOOL, "coalesce(@, '') <> ''", value);
    return gk_term_make(tree, GK_BOOL, "nullIf(@, '') IS NOT NULL", value);
}

const gk_term *gk_term_join(gk_tree *tree, const gk_vector *terms, const char *separator) {
    gk_term *term = new_term(tree, GK_TERM_INLINE, NULL, GK_NULL);
    for (size_t i = 0; i < terms->count; i++) {
        gk_buf_format(&tree->text, "%s" MARK, i ? separator : "");
        gk_tree_push(tree, &term->parts, terms->items[i]);
    }
    term->pattern = gk_tree_take_text(tree);
    return term;
}

const gk_term *gk_term_replace(gk_tree *tree, const gk_term *term, gk_vector *pairs) {
    if (!term || term->parts.count == 0) return term;
    for (size_t i = 0; i < pairs->count; i += 2)
        if (pairs->items[i] == term) return pairs->items[i + 1];
    gk_term *copy = new_term(tree, term->kind, term->name, term->type);
    bool changed = false;
    copy->pattern = term->pattern;
    for (size_t i = 0; i < term->parts.count; i++) {
        gk_tree_push(tree, &copy->parts, gk_term_replace(tree, term->parts.items[i], pairs));
        changed |= copy->parts.items[i] != term->parts.items[i];
    }
    gk_tree_push(tree, pairs, term);
    gk_tree_push(tree, pairs, changed ? copy : term);
    return changed ? copy : term;
}

typedef struct {
    const gk_term *term;
    const char *name;
    const char *expression;
} step;

static const char *fill_in(gk_term_writer *writer, const gk_term *term) {
    gk_tree *tree = writer->tree;
    gk_vector parts = {0};
    size_t size = 0;
    for (size_t i = 0; i < term->parts.count; i++) {
        gk_tree_push(tree, &parts, gk_term_write(writer, term->parts.items[i]));
        size += strlen(parts.items[i]);
        if (size > LONGEST_EXPRESSION)
            gk_tree_fail(
                tree,
                "this comes to an expression of more than 64 KiB, which is the limit; simplify it");
    }
    size_t next = 0;
    for (const char *at = term->pattern; *at; at++)
        gk_buf_add_bytes(&tree->text, *at == *MARK && next < parts.count
                                          ? gk_bytes_of(parts.items[next++])
                                          : (gk_bytes){(const uint8_t *)at, 1});
    return gk_tree_take_text(tree);
}

static bool is_taken(const gk_term_writer *writer, const char *name) {
    bool taken = false;
    for (size_t i = 0; i < writer->columns->count; i++)
        taken |= gk_names_match_loosely(gk_bytes_of(gk_node_item(writer->columns, i)),
                                        gk_bytes_of(name));
    for (size_t i = 0; i < writer->steps.count; i++)
        taken |= gk_names_match_loosely(gk_bytes_of(((step *)writer->steps.items[i])->name),
                                        gk_bytes_of(name));
    return taken;
}

static const char *add_step(gk_term_writer *writer, const gk_term *term, const char *expression,
                            const char *wanted) {
    gk_tree *tree = writer->tree;
    gk_node at = tree->at;
    step *made = gk_tree_alloc(tree, sizeof *made);
    *made = (step){term, wanted, expression};
    if (writer->steps.count == MOST_STEPS)
        gk_tree_fail(tree,
                     "this needs more than 500 derived columns, which is the limit; split it");
    for (size_t i = 2; is_taken(writer, made->name); i++)
        made->name = gk_tree_format(tree, "%s_%zu", wanted, i);
    if (term) tree->at = term->at;
    gk_tree_set(
        tree,
        gk_tree_map_in(tree, writer->source, term && term->kind == GK_TERM_EACH ? "each" : "let"),
        made->name, expression);
    gk_tree_push(tree, &writer->steps, made);
    tree->at = at;
    return made->name;
}

const char *gk_term_write_column(gk_term_writer *writer, const gk_term *term, const char *wanted) {
    if (term && term->kind == GK_TERM_COLUMN) return term->name;
    for (size_t i = 0; i < writer->steps.count; i++)
        if (((step *)writer->steps.items[i])->term == term)
            return ((step *)writer->steps.items[i])->name;
    const char *expression = term ? fill_in(writer, term) : "null";
    for (size_t i = 0; term && term->kind != GK_TERM_EACH && i < writer->steps.count; i++) {
        const step *other = writer->steps.items[i];
        if (other->term && other->term->kind != GK_TERM_EACH &&
            gk_same_text(other->expression, expression))
            return other->name;
    }
    return add_step(writer, term, expression, term && term->name ? term->name : wanted);
}

const char *gk_term_write(gk_term_writer *writer, const gk_term *term) {
    if (!term) return "null";
    if (term->kind == GK_TERM_INLINE) return fill_in(writer, term);
    return gk_tree_variable(writer->tree, gk_term_write_column(writer, term, "value"));
}
