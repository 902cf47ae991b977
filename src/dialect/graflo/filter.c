/* A vertex type's filters, as conditions that are never null. */
#include "base/text.h"
#include "dialect/graflo/graflo.h"
#include "value/print.h"

/* YAML has spellings, such as 05 and 5., that an expression has not. */
static bool read_number(const char *text, gk_value *number) {
    gk_parse_options plain = {.convention = GK_DECIMAL_POINT};
    gk_bytes bytes = gk_bytes_of(text);
    return strspn(text, "0123456789+-.eE") == bytes.size &&
           (gk_parse_scalar(GK_INT, bytes, &plain, number) == GK_PARSE_OK ||
            gk_parse_scalar(GK_FLOAT, bytes, &plain, number) == GK_PARSE_OK);
}

/* Any number has the type GK_FLOAT. */
static const gk_term *constant(gk_tree *tree, const gk_node *node) {
    const char *text = gk_graflo_item(tree, node, 0);
    gk_bytes bytes = gk_bytes_of(text);
    gk_value number;
    if (node->plain && (gk_text_is_word(bytes, "true") || gk_text_is_word(bytes, "false")))
        return gk_term_make(tree, GK_BOOL, "~", text);
    if (!node->plain || !read_number(text, &number))
        return gk_term_make(tree, GK_STRING, "#", text);
    gk_print_scalar(&tree->text, &number);
    return gk_term_make(tree, GK_FLOAT, "~", gk_tree_take_text(tree));
}

/* Text and a number are neither equal nor unequal. */
static const gk_term *compare(gk_tree *tree, const gk_term *field, const char *sign,
                              const gk_node *value) {
    const gk_term *other = constant(tree, value);
    const char *types = other->type == GK_FLOAT  ? "['int', 'float']"
                        : other->type == GK_BOOL ? "['bool']"
                                                 : "['string']";
    if (field && field->type == GK_STRING && other->type == GK_FLOAT)
        gk_tree_warn(tree, "%s:%zu: the filter compares text with a number, which never holds",
                     tree->mapping->path, value->line);
    return gk_term_make(tree, GK_BOOL, "CASE WHEN typeOf(@) IN ~ THEN @ ~ @ ELSE false END", field,
                        types, field, sign, other);
}

static const gk_term *combine(gk_tree *tree, const gk_vector *terms, bool all) {
    if (terms->count == 0) return gk_term_make(tree, GK_BOOL, all ? "true" : "false");
    return gk_term_make(tree, GK_BOOL, "(@)", gk_term_join(tree, terms, all ? " AND " : " OR "));
}

static const gk_term *leaf(gk_tree *tree, const gk_node *filter, const gk_vector *fields) {
    static const char *const keys[] = {"field", "foo",  "operator", "cmp_operator",
                                       "value", "kind", "unary_op", NULL};
    static const char *const names[] = {
        "__eq__", "__ne__", "__gt__", "__ge__", "__lt__", "__le__",  "==",          "!=",
        ">",      ">=",     "<",      "<=",     "IN",     "IS_NULL", "IS_NOT_NULL", NULL};
    static const char *const signs[] = {"=", "<>", ">", ">=", "<", "<="};
    enum { IN = 12, IS_NULL };
    gk_graflo_enter_with_defaults(tree, filter, "a filter", keys, (const char *[]){"deps", NULL});
    const gk_term *field = gk_fields_get(fields, gk_graflo_need(tree, filter, "a filter", "field"));
    const gk_node *name = gk_graflo_either(filter, "foo", "operator");
    if (!name) name = gk_node_get(filter, "unary_op");
    if (!name) name = gk_form_require(&tree->form, filter, "a filter", "cmp_operator");
    unsigned choice = gk_form_choice(&tree->form, name, "the operator", names);
    if (choice > IN)
        return gk_term_make(tree, GK_BOOL, choice == IS_NULL ? "@ IS NULL" : "@ IS NOT NULL",
                            field);
    const gk_node *values = gk_form_require(&tree->form, filter, "a filter", "value");
    gk_vector tests = {0};
    for (size_t i = 0; i < gk_form_count(values); i++)
        gk_tree_push(
            tree, &tests,
            compare(tree, field, signs[choice % GK_COUNT(signs)], gk_form_item(values, i)));
    return tests.count == 1 ? tests.items[0] : combine(tree, &tests, false);
}

const gk_term *gk_graflo_filter(gk_tree *tree, const gk_node *filter, const gk_vector *fields) {
    static const char *const words[] = {"and", "or", "not", "if_then"};
    enum { AND, OR, NOT, IF_THEN, NONE };
    /* A filter of several is a list, {and: [...]}, or {operator: AND, deps: [...]}. */
    bool single_key = filter->kind == GK_NODE_MAP && filter->count == 1;
    const char *name =
        single_key ? gk_node_key(filter, 0)->text : gk_graflo_text(tree, filter, "operator");
    size_t word = filter->kind == GK_NODE_LIST ? AND : NONE;
    for (size_t i = 0; name && i < NONE; i++)
        if (gk_text_is_word(gk_bytes_of(name), words[i])) word = i;
    if (word == NONE) return leaf(tree, filter, fields);
    const gk_node *parts = filter->kind == GK_NODE_LIST ? filter
                           : single_key                 ? gk_node_value(filter, 0)
                                        : gk_form_require(&tree->form, filter, "a filter", "deps");
    gk_vector terms = {0};
    for (size_t i = 0; i < gk_form_count(parts); i++)
        gk_tree_push(tree, &terms, gk_graflo_filter(tree, gk_form_item(parts, i), fields));
    if (word == NOT) return gk_term_make(tree, GK_BOOL, "NOT @", combine(tree, &terms, true));
    if (word != IF_THEN) return combine(tree, &terms, word == AND);
    if (terms.count != 2) gk_tree_fail(tree, "if_then needs two filters");
    return gk_term_make(tree, GK_BOOL, "(NOT (@) OR @)", terms.items[0], terms.items[1]);
}
