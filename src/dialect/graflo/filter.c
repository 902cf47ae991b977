#include "dialect/graflo/filter.h"

#include "base/text.h"
#include "value/print.h"

/* Parses a number. YAML has spellings, such as 05 and 5., that an expression would refuse. */
static bool read_number(const char *text, gk_value *number) {
    gk_parse_options plain = {.convention = GK_DECIMAL_POINT};
    gk_bytes bytes = gk_bytes_of(text);
    return strspn(text, "0123456789+-.eE") == bytes.size &&
           (gk_parse_scalar(GK_INT, bytes, &plain, number) == GK_PARSE_OK ||
            gk_parse_scalar(GK_FLOAT, bytes, &plain, number) == GK_PARSE_OK);
}

/* Returns a YAML scalar as a term. Any number, whole or not, gets the type GK_FLOAT. */
static const gk_term *constant(gk_translator *tr, const gk_yaml *node) {
    const char *text = gk_manifest_scalar(tr, node, "a filter's value");
    gk_bytes bytes = gk_bytes_of(text);
    gk_value number;
    if (node->plain && (gk_text_is_word(bytes, "true") || gk_text_is_word(bytes, "false")))
        return gk_term_make(tr, GK_BOOL, "~", text);
    if (!node->plain || !read_number(text, &number)) return gk_term_make(tr, GK_STRING, "#", text);
    gk_print_scalar(&tr->scratch, &number);
    return gk_term_make(tr, GK_FLOAT, "~", gk_translator_take_scratch(tr));
}

/* Compares a field with a constant. Text and a number are neither equal nor unequal. */
static const gk_term *compare(gk_translator *tr, const gk_term *field, const char *sign,
                              const gk_yaml *value) {
    const gk_term *other = constant(tr, value);
    const char *types = other->type == GK_FLOAT  ? "['int', 'float']"
                        : other->type == GK_BOOL ? "['bool']"
                                                 : "['string']";
    if (field && field->type == GK_STRING && other->type == GK_FLOAT)
        gk_translator_warn(tr, "%s:%zu: the filter compares text with a number, which never holds",
                           tr->mapping->path, value->at.line);
    return gk_term_make(tr, GK_BOOL, "CASE WHEN typeOf(@) IN ~ THEN @ ~ @ ELSE false END", field,
                        types, field, sign, other);
}

static const gk_term *combine(gk_translator *tr, const gk_ptrs *terms, bool all) {
    if (terms->count == 0) return gk_term_make(tr, GK_BOOL, all ? "true" : "false");
    return gk_term_make(tr, GK_BOOL, "(@)", gk_term_join(tr, terms, all ? " AND " : " OR "));
}

static const gk_term *comparison_filter(gk_translator *tr, const gk_yaml *filter,
                                        const gk_ptrs *fields) {
    static const char *const keys[] = {"field", "foo",  "operator", "cmp_operator",
                                       "value", "kind", "unary_op", NULL};
    static const char *const names[] = {
        "__eq__", "__ne__", "__gt__", "__ge__", "__lt__", "__le__",  "==",          "!=",
        ">",      ">=",     "<",      "<=",     "IN",     "IS_NULL", "IS_NOT_NULL", NULL};
    static const char *const signs[] = {"=", "<>", ">", ">=", "<", "<="};
    enum { IN = 12, IS_NULL };
    gk_manifest_enter_with_defaults(tr, filter, "a filter", keys, (const char *[]){"deps", NULL});
    const gk_term *field =
        gk_graflo_fields_get(fields, gk_manifest_require(tr, filter, "a filter", "field"));
    const gk_yaml *name = gk_manifest_get_either(filter, "foo", "operator");
    if (!name) name = gk_yaml_get(filter, "unary_op");
    if (!name) name = gk_decode_required(&tr->dec, filter, "a filter", "cmp_operator");
    unsigned choice = gk_decode_choice(&tr->dec, name, "the operator", names);
    if (choice > IN)
        return gk_term_make(tr, GK_BOOL, choice == IS_NULL ? "@ IS NULL" : "@ IS NOT NULL", field);
    const gk_yaml *values = gk_decode_required(&tr->dec, filter, "a filter", "value");
    gk_ptrs tests = {0};
    for (size_t i = 0; i < gk_yaml_count(values); i++)
        gk_ptrs_add(tr, &tests,
                    compare(tr, field, signs[choice % GK_COUNT(signs)], gk_yaml_item(values, i)));
    return tests.count == 1 ? tests.items[0] : combine(tr, &tests, false);
}

const gk_term *gk_graflo_filter(gk_translator *tr, const gk_yaml *filter, const gk_ptrs *fields) {
    static const char *const words[] = {"and", "or", "not", "if_then"};
    enum { AND, OR, NOT, IF_THEN, NONE };
    /* A compound filter is a list, {and: [...]}, or {operator: AND, deps: [...]}. */
    bool single_key = filter->kind == GK_YAML_MAP && filter->count == 1;
    const char *name =
        single_key ? gk_yaml_key(filter, 0)->text : gk_manifest_text(tr, filter, "operator");
    size_t word = filter->kind == GK_YAML_LIST ? AND : NONE;
    for (size_t i = 0; name && i < NONE; i++)
        if (gk_text_is_word(gk_bytes_of(name), words[i])) word = i;
    if (word == NONE) return comparison_filter(tr, filter, fields);
    const gk_yaml *parts = filter->kind == GK_YAML_LIST ? filter
                           : single_key                 ? gk_yaml_value(filter, 0)
                                        : gk_decode_required(&tr->dec, filter, "a filter", "deps");
    gk_ptrs terms = {0};
    for (size_t i = 0; i < gk_yaml_count(parts); i++)
        gk_ptrs_add(tr, &terms, gk_graflo_filter(tr, gk_yaml_item(parts, i), fields));
    if (word == NOT) return gk_term_make(tr, GK_BOOL, "NOT @", combine(tr, &terms, true));
    if (word != IF_THEN) return combine(tr, &terms, word == AND);
    if (terms.count != 2) gk_translator_fail(tr, "if_then needs two filters");
    return gk_term_make(tr, GK_BOOL, "(NOT (@) OR @)", terms.items[0], terms.items[1]);
}
