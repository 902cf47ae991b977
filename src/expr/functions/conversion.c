/* The functions that convert between types. Where a value cannot be converted, the ...OrNull
 * functions give null. So do the plain ones on a string, unless the evaluator is strict. */
#include "base/text.h"
#include "expr/functions/registry.h"
#include "value/describe.h"
#include "value/json_writer.h"
#include "value/parse/digits.h"
#include "value/scan.h"

enum { OR_NULL = 128 };

static bool truncate_float(double real, gk_value *result) {
    return real >= -0x1p63 && real < 0x1p63 && gk_set_int(result, (int64_t)real);
}

/* Converts a number with a fraction to an int. It cuts the fraction off the text where it can,
 * since reading a float could round it up. */
static bool truncate_text(gk_bytes text, const gk_parse_options *plain, gk_value *result) {
    const uint8_t *point = memchr(text.data, '.', text.size);
    if (point && point > text.data && gk_is_digit(point[-1]) &&
        !memchr(text.data, 'e', text.size) && !memchr(text.data, 'E', text.size))
        return !gk_parse_scalar(GK_INT, gk_bytes_between(text.data, point), plain, result);
    return !gk_parse_scalar(GK_FLOAT, text, plain, result) &&
           truncate_float(result->as.real, result);
}

/* Reads a number as Cypher does, with a decimal point and no thousands separators. */
static bool from_plain_text(gk_type type, gk_bytes text, gk_value *result) {
    gk_parse_options plain = {.convention = GK_DECIMAL_POINT};
    for (size_t i = 0; i < text.size; i++)
        if (!gk_is_digit(text.data[i]) && !gk_is_letter(text.data[i]) &&
            !strchr("+-.", text.data[i]))
            return false;
    gk_parse_result parsed = gk_parse_scalar(type, text, &plain, result);
    return parsed == GK_PARSE_INEXACT ? truncate_text(text, &plain, result) : parsed == GK_PARSE_OK;
}

/* Reads a bool or a number. Only true and false are bools. If the source may have decimal commas,
 * its own format for numbers is tried first. */
static bool from_text(const gk_eval *eval, gk_type type, gk_bytes text, gk_value *result) {
    gk_parse_options own = eval->numbers;
    text = gk_text_trim(text);
    if (type == GK_BOOL) {
        bool yes = gk_text_is_word(text, "true");
        return (yes || gk_text_is_word(text, "false")) && gk_set_truth(result, yes);
    }
    result->type = GK_INT;
    if (type == GK_INT && gk_parse_plain_int(text, &result->as.integer)) return true;
    if (own.convention == GK_DECIMAL_COMMA || (own.ambiguous_point && !own.convention)) {
        if (!own.convention) own.convention = gk_parse_implied_convention(type, text, &own);
        gk_parse_result parsed = gk_parse_scalar(type, text, &own, result);
        if (parsed == GK_PARSE_OK || parsed == GK_PARSE_AMBIGUOUS) return parsed == GK_PARSE_OK;
    }
    return from_plain_text(type, text, result);
}

static bool from_other(gk_type type, const gk_value *value, gk_value *result) {
    if (value->type == type) return *result = *value, true;
    if (type == GK_FLOAT)
        return value->type == GK_INT && gk_set_float(result, (double)value->as.integer);
    if (type == GK_BOOL)
        return value->type == GK_INT && gk_set_truth(result, value->as.integer != 0);
    if (value->type == GK_BOOL) return gk_set_int(result, value->as.boolean);
    return value->type == GK_FLOAT && truncate_float(value->as.real, result);
}

static bool convert(const gk_call *call, const gk_value *value, gk_value *result) {
    gk_eval *eval = call->eval;
    gk_type type = (gk_type)(gk_call_variant(call) & ~OR_NULL);
    bool textual = value->type == GK_STRING || value->type == GK_JSON;
    if (value->type == GK_NULL) return gk_set_null(result);
    if (type == GK_STRING && gk_type_is_scalar(value->type)) {
        gk_eval_add_text(eval, value);
        return gk_eval_take_text(eval, result);
    }
    if (type != GK_STRING && (textual ? from_text(eval, type, gk_value_text(value), result)
                                      : from_other(type, value, result)))
        return true;
    if (gk_call_variant(call) & OR_NULL || (!eval->strict && (textual || value != call->arguments)))
        return gk_set_null(result);
    gk_print_described(&eval->text, value);
    return gk_eval_fail(
        eval, "%s cannot convert %s%s", call->expr->function->name, gk_buf_text(&eval->text),
        !eval->strict ? ""
        : eval->numbers.ambiguous_point && !eval->numbers.convention
            ? "; correct it, set the source's decimal, or use the function that ends in OrNull"
            : "; correct it, or use the function that ends in OrNull");
}

static bool convert_one(const gk_call *call) {
    return convert(call, call->arguments, call->result);
}

static bool convert_each(const gk_call *call) {
    const gk_value *list = call->arguments;
    gk_value *items = gk_eval_list(call->eval, list->as.list.count, call->result);
    for (size_t i = 0; items && i < list->as.list.count; i++)
        if (!convert(call, &list->as.list.items[i], &items[i])) return false;
    return items != NULL;
}

static bool parse_json(const gk_call *call) {
    gk_json_parser *json = &call->eval->json;
    if (gk_json_parse(json, gk_call_text(call, 0), call->result)) return true;
    if (!json->fault) return gk_eval_fail_memory(call->eval);
    return gk_eval_fail(
        call->eval, "%s is not JSON: at character %zu, %s", gk_quote(gk_call_text(call, 0)).text,
        gk_text_length(gk_bytes_between(gk_call_text(call, 0).data, json->rest.data)) + 1,
        json->fault);
}

static bool to_json(const gk_call *call) {
    if (call->eval->graph && gk_value_holds_elements(call->arguments))
        return gk_call_fail_type(call, 0, "values, such as properties() gives");
    gk_print_json(&call->eval->text, call->arguments);
    return gk_eval_take_text(call->eval, call->result);
}

static bool point(const gk_call *call) {
    gk_value text = *call->arguments;
    for (size_t i = 0; text.type == GK_MAP && i < text.as.list.count; i++)
        if (text.as.list.items[2 * i + 1].type == GK_NULL) return gk_set_null(call->result);
    if (text.type != GK_STRING) {
        if (!to_json(call)) return false;
        text = *call->result;
    }
    if (!gk_parse_standalone(GK_POINT, gk_value_text(&text), (gk_parse_options){0}, call->result,
                             call->eval->error))
        return true;
    return gk_eval_fail(call->eval, "%s", call->eval->error->message);
}

const gk_function *gk_conversion_functions(void) {
    static const gk_function all[] = {
        {"toString", convert_one, 1, 1, "?", 0, {GK_STRING}},
        {"toInteger", convert_one, 1, 1, "?", 0, {GK_INT}},
        {"toFloat", convert_one, 1, 1, "?", 0, {GK_FLOAT}},
        {"toBoolean", convert_one, 1, 1, "?", 0, {GK_BOOL}},
        {"toStringOrNull", convert_one, 1, 1, "?", 0, {GK_STRING | OR_NULL}},
        {"toIntegerOrNull", convert_one, 1, 1, "?", 0, {GK_INT | OR_NULL}},
        {"toFloatOrNull", convert_one, 1, 1, "?", 0, {GK_FLOAT | OR_NULL}},
        {"toBooleanOrNull", convert_one, 1, 1, "?", 0, {GK_BOOL | OR_NULL}},
        {"toStringList", convert_each, 1, 1, "l", 0, {GK_STRING}},
        {"toIntegerList", convert_each, 1, 1, "l", 0, {GK_INT}},
        {"toFloatList", convert_each, 1, 1, "l", 0, {GK_FLOAT}},
        {"toBooleanList", convert_each, 1, 1, "l", 0, {GK_BOOL}},
        {"parseJson", parse_json, 1, 1, "s", 0, {0}},
        {"toJson", to_json, 1, 1, "?", 0, {0}},
        {"point", point, 1, 1, "?", 0, {0}},
        {0},
    };
    return all;
}
