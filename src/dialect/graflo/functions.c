#include "dialect/graflo/functions.h"

#include <inttypes.h>

#include "dialect/graflo/manifest.h"

typedef struct {
    gk_translator *tr;
    const gk_yaml *params;
    const gk_term *value; /* the first argument */
    const gk_term *text;  /* the first argument where it is text, and null elsewhere */
    const gk_term *second;
    gk_ptrs results;
} call;

static void add_result(call *c, const gk_term *result) {
    gk_ptrs_add(c->tr, &c->results, result);
}

static const gk_term *as_text(gk_translator *tr, const gk_term *value) {
    if (!value || value->type == GK_STRING) return value;
    return gk_term_make(tr, GK_STRING, "CASE typeOf(@) WHEN 'string' THEN @ END", value, value);
}

/* Returns a whole number from the params, as text. The default is -1. */
static const char *int_param(call *c, const gk_yaml *node, const char *what) {
    return gk_translator_format(c->tr, "%" PRId64, gk_decode_int(&c->tr->dec, node, what, -1));
}

/* Converts as Python's int does, which refuses a point in text but cuts off a float's fraction. */
static const gk_term *python_int(call *c) {
    const gk_term *digits = gk_term_make(
        c->tr, GK_INT, "toIntegerOrNull(regexExtract(trim(@), '^[+-]?[0-9]+$'))", c->text);
    if (c->text == c->value) return digits;
    return gk_term_make(c->tr, GK_INT,
                        "CASE typeOf(@) WHEN 'string' THEN @ ELSE toIntegerOrNull(@) END", c->value,
                        digits, c->value);
}

static void to_int(call *c) {
    add_result(c, python_int(c));
}

static void try_int(call *c) {
    add_result(c, gk_term_coalesce(c->tr, python_int(c), c->value));
}

/* Converts as Python's float does, which allows white space around a number and takes a bool for 0
 * or 1. */
static const gk_term *python_float(call *c) {
    if (c->text == c->value)
        return gk_term_make(c->tr, GK_FLOAT, "toFloatOrNull(trim(@))", c->text);
    return gk_term_make(c->tr, GK_FLOAT,
                        "toFloatOrNull(CASE typeOf(@) WHEN 'string' THEN trim(@) WHEN 'bool' THEN "
                        "toInteger(@) ELSE @ END)",
                        c->value, c->value, c->value, c->value);
}

static void to_float(call *c) {
    add_result(c, python_float(c));
}

static void to_text(call *c) {
    const gk_term *value = c->value;
    add_result(c,
               c->text == value
                   ? gk_term_make(c->tr, GK_STRING, "@", value)
                   : gk_term_make(
                         c->tr, GK_STRING,
                         "CASE typeOf(@) WHEN 'bool' THEN CASE WHEN @ THEN 'True' ELSE 'False' END "
                         "WHEN 'float' THEN toPythonJson(@) ELSE toStringOrNull(@) END",
                         value, value, value, value));
}

static void to_bool(call *c) {
    add_result(c, gk_term_make(c->tr, GK_BOOL,
                               "CASE toStringOrNull(@) WHEN '1' THEN true WHEN '0' THEN false ELSE "
                               "toBooleanOrNull(@) END",
                               c->value, c->value));
}

static void round_str(call *c) {
    const gk_yaml *digits = gk_yaml_get(c->params, "ndigits");
    if (digits)
        add_result(c, gk_term_make(c->tr, GK_FLOAT, "roundEven(@, ~)", python_float(c),
                                   int_param(c, digits, "ndigits")));
    else
        add_result(
            c, gk_term_make(c->tr, GK_INT, "toIntegerOrNull(roundEven(@, 0))", python_float(c)));
}

static void split_keep_part(call *c) {
    const char *given = gk_manifest_text(c->tr, c->params, "sep");
    const char *separator = given ? given : "/";
    const gk_yaml *keep = gk_yaml_get(c->params, "keep");
    gk_ptrs kept = {0};
    if (keep && !gk_yaml_count(keep))
        gk_translator_fail(c->tr,
                           "keep is empty, so nothing of the value would be left; name a part");
    for (size_t i = 0; i < gk_max(gk_yaml_count(keep), 1); i++)
        gk_ptrs_add(
            c->tr, &kept,
            gk_term_make(c->tr, GK_STRING, "split(@, #)[~]", c->text, separator,
                         int_param(c, gk_yaml_count(keep) ? gk_yaml_item(keep, i) : NULL, "keep")));
    const char *between =
        gk_translator_format(c->tr, " + %s + ", gk_quote_literal(c->tr, separator));
    add_result(c, gk_term_make(c->tr, GK_STRING, "@", gk_term_join(c->tr, &kept, between)));
}

static void parse_date_yahoo(call *c) {
    add_result(c, gk_term_make(c->tr, GK_STRING, "nullIf(@, '') + 'T12:00:00Z'", c->text));
}

/* Gives the year, the month and the day, if there is such a day. It cannot use an expression's
 * date(), which would make the row bad. */
static void parse_date_standard(call *c) {
    gk_translator *tr = c->tr;
    const gk_term *parts =
        gk_term_let(tr, "date_parts",
                    gk_term_make(tr, GK_NULL,
                                 "[part IN regexGroups(@, '^(?!0000)([0-9]{4})-(0?[1-9]|1[0-2])-"
                                 "(0?[1-9]|[1-3][0-9])$')"
                                 "[1..] | toInteger(part)]",
                                 c->text));
    const gk_term *year = gk_term_make(tr, GK_INT, "@[0]", parts);
    const gk_term *february = gk_term_make(
        tr, GK_INT, "CASE WHEN @ % 4 = 0 AND (@ % 100 <> 0 OR @ % 400 = 0) THEN 29 ELSE 28 END",
        year, year, year);
    const gk_term *exists = gk_term_let(
        tr, "date_exists",
        gk_term_make(tr, GK_BOOL,
                     "@[2] <= [31, @, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][@[1] - 1]", parts,
                     february, parts));
    static const char *const places[] = {"0", "1", "2"};
    for (size_t i = 0; i < GK_COUNT(places); i++)
        add_result(c,
                   gk_term_only_if(tr, exists, gk_term_make(tr, GK_INT, "@[~]", parts, places[i])));
}

static void parse_date_ibes(call *c) {
    add_result(c, gk_term_make(c->tr, GK_STRING,
                               "regexReplace(regexExtract(toStringOrNull(@), '^[0-9]{8}$'), "
                               "'(....)(..)(..)', '$1-$2-$3T') + @ + 'Z'",
                               c->value, as_text(c->tr, c->second)));
}

static void remove_prefix(call *c) {
    const char *prefix = gk_manifest_require(c->tr, c->params, "params", "prefix");
    add_result(c, gk_term_make(c->tr, GK_STRING,
                               "CASE WHEN @ STARTS WITH # THEN substring(@, size(#)) ELSE @ END",
                               c->text, prefix, c->text, prefix, c->text));
}

static void remove_suffix(call *c) {
    const char *suffix = gk_manifest_require(c->tr, c->params, "params", "suffix");
    add_result(c, gk_term_make(c->tr, GK_STRING,
                               "CASE WHEN @ ENDS WITH # THEN left(@, size(@) - size(#)) ELSE @ END",
                               c->text, suffix, c->text, c->text, suffix, c->text));
}

static void camel_to_snake(call *c) {
    add_result(
        c,
        gk_term_make(c->tr, GK_STRING,
                     "toLower(regexReplace(@, '(?<=[a-z0-9])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])', '_'))",
                     c->text));
}

/* Underscores at either end of the text are kept. */
static void snake_to_camel(call *c) {
    gk_translator *tr = c->tr;
    const gk_term *parts = gk_term_let(
        tr, "parts",
        gk_term_make(tr, GK_NULL, "regexGroups(@, '(?s)^(_*)(.*?)(_*)(?!.)')", c->text));
    const gk_term *words =
        gk_term_let(tr, "words", gk_term_make(tr, GK_NULL, "split(toLower(@[2]), '_')", parts));
    bool upper = gk_decode_flag(&tr->dec, c->params, "upper_first", false);
    add_result(c, gk_term_make(tr, GK_STRING,
                               "@[1] + join(@[..~] + [w IN @[~..] | left(toUpper(w), 1) + "
                               "right(toLower(toUpper(left(w, 1))), size(toUpper(left(w, 1))) - "
                               "size(left(w, 1))) + substring(w, size(left(w, 1)))], '') + @[3]",
                               parts, words, upper ? "0" : "1", words, upper ? "0" : "1", parts));
}

struct gk_graflo_function {
    const char *name;
    void (*apply)(call *c);
    const char *params[3];
};

#define STOCK "graflo.util.transform."

const gk_graflo_function *gk_graflo_function_find(const char *name) {
    static const gk_graflo_function all[] = {
        {"builtins.int", to_int, {0}},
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

size_t gk_graflo_function_arity(const gk_graflo_function *function) {
    return function->apply == parse_date_ibes ? 2 : 1;
}

gk_ptrs gk_graflo_function_apply(gk_translator *tr, const gk_graflo_function *function,
                                 const gk_yaml *params, const gk_term *first,
                                 const gk_term *second) {
    call c = {tr, params ? params : gk_yaml_new_map(tr), first, as_text(tr, first),
              .second = second};
    gk_manifest_enter(tr, c.params, "params",
                      function->params[0] ? function->params : (const char *[]){"nothing", NULL});
    function->apply(&c);
    return c.results;
}
