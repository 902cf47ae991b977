#include "mapping/load/cast.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "batch/cast.h"
#include "mapping/load/convention.h"
#include "value/describe.h"
#include "value/json_writer.h"
#include "value/print.h"
#include "value/scan.h"

/* Returns the unit in which a number with so many digits would be a recent time, or NULL. */
static const char *likely_epoch(gk_bytes text) {
    static const char *const units[] = {"seconds", "millis", "micros", "nanos"};
    text = gk_text_trim(text);
    gk_scan_text(&text, "-");
    size_t digits = gk_scan_count_digits(text);
    bool number = digits == text.size || text.data[digits] == '.';
    return number && digits >= 9 && digits <= 19 ? units[(digits - 9) / 3] : NULL;
}

static void add_remedy(gk_buf *out, const gk_source_schema *schema, const gk_property_plan *target,
                       gk_parse_result reading, gk_bytes text) {
    const char *marker = GK_ADVICE(schema->source->plan->csv.rules.advice, null_marker, NULL);
    gk_type type = gk_type_code_item(target->code);
    bool dated = gk_type_is_temporal(type) && type != GK_TIME && type != GK_LOCAL_TIME;
    if (reading == GK_PARSE_AMBIGUOUS)
        gk_buf_format(
            out, ", and the rest of its column does not settle which; set the source's %s",
            dated ? "date_format to \"%d/%m/%Y\" or \"%m/%d/%Y\"" : "decimal to \".\" or \",\"");
    else if (reading == GK_PARSE_TIME_OVERLAP)
        gk_buf_add_text(out,
                        "; add its offset, or set the source's ambiguous_time to earlier or later");
    else if (!target->declared)
        gk_buf_format(out, "; correct it, or keep it as text with types: {%s: %s}",
                      target->property, target->code & GK_LIST ? "\"string[]\"" : "string");
    else if (dated && reading != GK_PARSE_INEXACT && likely_epoch(text))
        gk_buf_format(out, "; if it counts from 1970, set the source's date_format to epoch_%s",
                      likely_epoch(text));
    else if (gk_text_looks_like_null(text) && marker)
        gk_buf_format(out, "; if it stands for no value, set %s'%.*s'", marker, (int)text.size,
                      text.data);
    else if (gk_text_looks_like_null(text))
        gk_buf_format(
            out, "; if it stands for no value, set nulls: ['%.*s']%s", (int)text.size, text.data,
            target->column - schema->given < gk_column_names_count(&schema->names) - schema->given
                ? ", or for an expression's result use nullIf"
                : "");
    else if (schema->source->plan->csv.rules.advice)
        gk_buf_format(out, "; correct it, or change the type of %s", target->property);
    else
        gk_buf_format(out, "; correct it, %sor change the type of %s",
                      dated && reading == GK_PARSE_MALFORMED ? "set the source's date_format, "
                      : target->code & GK_LIST               ? "set the source's list_delimiter, "
                                                             : "",
                      target->property);
}

static void explain(gk_buf *out, const gk_source_schema *schema, const gk_property_plan *target,
                    gk_parse_result reading, gk_bytes text) {
    if (reading == GK_PARSE_AMBIGUOUS && gk_property_trusts_point(target) &&
        gk_parse_implied_convention(GK_FLOAT, text, &target->notation) == GK_DECIMAL_COMMA) {
        gk_buf_add_text(out, "has a decimal comma, but others in its column have a decimal point; "
                             "correct it, or set the source's decimal to \".\" or \",\"");
        return;
    }
    gk_parse_result_explain(out, reading, gk_type_code_item(target->code));
    add_remedy(out, schema, target, reading, text);
}

static void refuse(gk_converter *converter, const gk_property_plan *target, gk_parse_result reading,
                   gk_bytes text, gk_bytes culprit) {
    gk_buf why = {.budget = converter->arena.budget};
    gk_buf_format(&why, "%s ", gk_quote(text).text);
    if (!culprit.data) {
        gk_buf_add_text(
            &why,
            "is in brackets, but is malformed or nested, or has a NULL, which a list cannot hold; "
            "correct it, use the type json, or set list_delimiter to \";\" if the brackets are "
            "text");
    } else {
        if (culprit.size < text.size)
            gk_buf_format(&why, "has the item %s, which ", gk_quote(culprit).text);
        explain(&why, converter->binding.schema, target, reading, culprit);
    }
    gk_convert_fault(converter, GK_PROBLEM_VALUE, target->column, "%s", gk_buf_text(&why));
    gk_buf_release(&why);
}

static gk_parse_result parse(gk_converter *converter, gk_type_code code, gk_bytes text,
                             const gk_parse_options *notation, gk_value *value, gk_bytes *culprit) {
    *culprit = text;
    if (!(code & GK_LIST)) return gk_parse_scalar((gk_type)code, text, notation, value);
    gk_parse_result reading =
        gk_parse_list(gk_type_code_item(code), text, notation, &converter->list, value, culprit);
    gk_converter_check(converter, converter->list.items.failed || converter->list.text.failed);
    return reading;
}

/* A value that can be read only one way needs no inference. The exception is a decimal comma where
 * points are taken on trust, since it puts those in doubt. */
static gk_parse_result parse_doubtful(gk_converter *converter, gk_property_plan *target,
                                      gk_type_code code, gk_bytes text, gk_value *value,
                                      gk_bytes *culprit) {
    gk_type type = gk_type_code_item(target->code);
    gk_parse_options own = target->notation;
    own.convention =
        code & GK_LIST ? GK_CONVENTION_UNKNOWN : gk_parse_implied_convention(type, text, &own);
    if (gk_property_trusts_point(target) && own.convention == GK_DECIMAL_COMMA)
        own.convention = GK_CONVENTION_UNKNOWN;
    if (own.convention) return parse(converter, code, text, &own, value, culprit);
    if (!target->inferred && !converter->status)
        converter->status = gk_infer_convention(&converter->binding, target, converter->error);
    return parse(converter, code, text, &target->notation, value, culprit);
}

/* `plain` says that the text is the program's own spelling, and not the source's. */
static bool cast_text(gk_converter *converter, gk_property_plan *target, gk_type_code code,
                      gk_bytes text, bool plain, gk_value *value) {
    gk_parse_options notation = target->notation;
    gk_bytes culprit;
    if (target->typed && target->typed->keeps_dates && !memchr(text.data, ':', text.size))
        code = (code & GK_LIST) | GK_DATE;
    if (plain) notation.convention = GK_DECIMAL_POINT;
    if (plain) notation.date_format = NULL;
    gk_parse_result reading = parse(converter, code, text, &notation, value, &culprit);
    if (reading == GK_PARSE_AMBIGUOUS)
        reading = parse_doubtful(converter, target, code, text, value, &culprit);
    gk_converter_check(converter, converter->deriver.eval.zones.arena.failed);
    if (reading != GK_PARSE_OK && gk_text_trim(text).size)
        refuse(converter, target, reading, text, culprit);
    return reading == GK_PARSE_OK;
}

static bool check_range(gk_converter *converter, const gk_property_plan *target,
                        const gk_value *value) {
    if (value->type != GK_INT || (uint64_t)value->as.integer - target->least <= target->span)
        return true;
    gk_convert_fault(converter, GK_PROBLEM_VALUE, target->column,
                     "%" PRId64 " is outside the range of %s, from %" PRId64 " to %" PRId64
                     "; correct it, or give that a wider type",
                     value->as.integer, target->property, target->typed->least,
                     target->typed->most);
    return false;
}

static bool check_limits(gk_converter *converter, const gk_property_plan *target,
                         const gk_value *value, bool is_blank) {
    if (!target->typed) return true;
    bool list = value->type == GK_LIST;
    for (size_t i = 0; i < (list ? value->as.list.count : 1); i++)
        if (!check_range(converter, target, list ? &value->as.list.items[i] : value)) return false;
    if (!target->typed->size) return true;
    size_t size = list ? value->as.list.count : gk_text_length(gk_value_text(value));
    if (size == target->typed->size) return true;
    if (size == 0 && !list && target->notation.neo4j) return true; /* Neo4j keeps "" as a char. */
    if (size == 0 && is_blank) return false; /* an empty field is absent, unlike {} or [] */
    converter->text.size = 0;
    gk_print_clipped(&converter->text, value);
    gk_convert_fault(converter, GK_PROBLEM_VALUE, target->column,
                     "%s has %zu %s%s, but %s must have %zu; correct it, or change that type",
                     gk_buf_text(&converter->text), size, list ? "item" : "character",
                     size == 1 ? "" : "s", target->property, target->typed->size);
    return false;
}

static bool is_exact_float(const gk_value *item) {
    return item->type == GK_FLOAT ||
           (item->type == GK_INT && fabs((double)item->as.integer) < 0x1p53);
}

/* What no other type can hold is kept as JSON. */
static gk_type_code own_code(const gk_value *value) {
    if (value->type != GK_LIST) return value->type == GK_MAP ? GK_JSON : (gk_type_code)value->type;
    const gk_value *items = value->as.list.items;
    gk_type type = value->as.list.count       ? items->type
                   : value->as.list.item_type ? value->as.list.item_type
                                              : GK_STRING;
    bool alike = gk_type_is_scalar(type) && type != GK_JSON;
    bool floats = true;
    for (size_t i = 0; i < value->as.list.count; i++) {
        alike &= items[i].type == type;
        floats &= is_exact_float(&items[i]);
    }
    return alike ? (gk_type_code)(GK_LIST | type) : floats ? GK_LIST | GK_FLOAT : GK_JSON;
}

static bool print_value(gk_converter *converter, const gk_value *value, bool as_json,
                        gk_bytes *text) {
    gk_buf *printed = &converter->text;
    printed->size = 0;
    (as_json ? gk_print_json : gk_print_scalar)(printed, value);
    *text = (gk_bytes){(const uint8_t *)gk_arena_text(&converter->arena, gk_buf_bytes(printed)),
                       printed->size};
    gk_converter_check(converter, !text->data || printed->failed);
    if (converter->status) *text = (gk_bytes){0};
    return !converter->status;
}

static bool refuse_type(gk_converter *converter, const gk_property_plan *target,
                        const gk_value *given, gk_type_code code) {
    gk_buf *text = &converter->text;
    text->size = 0;
    gk_print_described(text, given);
    gk_convert_fault(converter, GK_PROBLEM_VALUE, target->column,
                     "%s cannot be stored in %s, of type %s; give that the type json, or take what "
                     "is wanted with let",
                     gk_buf_text(text), target->property, gk_type_code_name(code));
    return false;
}

static bool refuse_key(gk_converter *converter, const gk_property_plan *target,
                       const gk_value *given) {
    const char *type = gk_type_code_name(own_code(given));
    gk_convert_fault(converter, GK_PROBLEM_VALUE, target->column,
                     "this is of type %s, but a key without a declared type is text; give its "
                     "label types: {%s: %s}",
                     type, target->property, type);
    return false;
}

/* Adds a number's digits, from the first to the last that is not 0. */
static void add_significant_digits(gk_buf *out, gk_bytes number) {
    size_t start = out->size;
    for (size_t i = 0; i < number.size && (number.data[i] | 0x20) != 'e'; i++)
        if (number.data[i] > '0' || (number.data[i] == '0' && out->size > start))
            gk_buf_add_byte(out, number.data[i]);
    while (out->size > start && out->data[out->size - 1] == '0')
        out->size--;
}

/* Text is read as the nearest float. But the ints and decimals of Arrow data are exact numbers, so
 * the float must be the same number, or print as it. */
static bool check_exact_float(gk_converter *converter, const gk_property_plan *target,
                              const gk_value *given, gk_bytes json) {
    gk_bytes number = given->type == GK_JSON ? gk_value_text(given) : json;
    gk_bytes rounded;
    double real;
    if (given->type == GK_INT) {
        real = (double)given->as.integer;
        if (real < 0x1p63 && (int64_t)real == given->as.integer) return true;
        if (!print_value(converter, given, false, &number)) return false;
    }
    if (!number.data || given->type == GK_STRING ||
        gk_parse_float(number, &(gk_parse_options){.convention = GK_DECIMAL_POINT}, &real) !=
            GK_PARSE_OK)
        return true;
    gk_value nearest = gk_float(real);
    if (!print_value(converter, &nearest, false, &rounded)) return false;
    gk_buf *digits = &converter->text;
    digits->size = 0;
    add_significant_digits(digits, number);
    size_t half = digits->size;
    add_significant_digits(digits, rounded);
    gk_converter_check(converter, digits->failed);
    if (gk_bytes_equal((gk_bytes){digits->data, half}, gk_bytes_after(gk_buf_bytes(digits), half)))
        return true;
    gk_convert_fault(
        converter, GK_PROBLEM_VALUE, target->column,
        "%s would be rounded to %.*s; give %s the type string, or round it with toFloat in a let",
        gk_quote(number).text, (int)rounded.size, rounded.data, target->property);
    return false;
}

/* `json` is the text that the value came from, if that is at hand. */
static bool cast_value(gk_converter *converter, gk_property_plan *target, gk_type type,
                       const gk_value *given, gk_bytes json, gk_value *value) {
    bool compound = given->type == GK_LIST || given->type == GK_MAP;
    /* JSON has a date or NaN as a string, whose quotes are no part of it. */
    if (type != GK_JSON && json.size && json.data[0] == '"') json = (gk_bytes){0};
    gk_bytes text = json;
    if (type == GK_FLOAT && converter->binding.schema->types &&
        !check_exact_float(converter, target, given, json))
        return false;
    if (given->type == type) return *value = *given, true;
    if (target->only_text) return refuse_key(converter, target, given);
    if (type != GK_JSON && (given->type == GK_NULL || (compound && type != GK_POINT)))
        return refuse_type(converter, target, given, target->code);
    if (type == GK_STRING && given->type == GK_FLOAT && isnan(given->as.real)) {
        gk_convert_fault(converter, GK_PROBLEM_VALUE, target->column,
                         "NaN is no text; if it stands for no value, set nulls: ['NaN']");
        return false;
    }
    if (given->type == GK_STRING && type != GK_JSON)
        return cast_text(converter, target, (gk_type_code)type, gk_value_text(given), false, value);
    if (!json.data && type == GK_INT && given->type == GK_FLOAT && !(fabs(given->as.real) < 0x1p53))
        return refuse_type(converter, target, given, target->code); /* it may have been rounded */
    if (!json.data && !print_value(converter, given, compound || type == GK_JSON, &text))
        return false;
    /* A number that stands for a date is written in the source's date format. */
    bool plain = !(gk_type_is_number(given->type) && gk_type_has_date(type));
    return cast_text(converter, target, (gk_type_code)type, text, plain, value);
}

bool gk_convert_item(gk_converter *converter, gk_property_plan *target, const gk_value *given,
                     gk_bytes json, gk_value *value) {
    return cast_value(converter, target, gk_type_code_item(target->code), given, json, value) &&
           check_limits(converter, target, value, false);
}

static bool cast_typed(gk_converter *converter, gk_property_plan *target, const gk_field *field,
                       gk_value *value) {
    gk_value whole = gk_field_value(field);
    const gk_value *given = &whole;
    gk_bytes json = gk_field_json(field);
    gk_type_code code = target->declared ? target->code
                        : field->type    ? field->type
                                         : own_code(given);
    gk_property_plan implied;
    if (!target->declared && field->type) implied = *target, implied.code = code, target = &implied;
    if (!(code & GK_LIST)) return cast_value(converter, target, (gk_type)code, given, json, value);
    if (field->type == code && !json.data && !target->typed) return *value = whole, true;
    size_t count = given->type == GK_LIST ? given->as.list.count : 1;
    gk_value *items = gk_arena_take(&converter->arena, count, sizeof *items);
    gk_converter_check(converter, !items);
    if (given->type == GK_LIST) given = given->as.list.items;
    for (size_t i = 0; items && i < count; i++) {
        if (cast_value(converter, target, gk_type_code_item(code), &given[i],
                       gk_json_take_item(&json), &items[i]))
            continue;
        return converter->bad_columns[converter->row] || converter->status
                   ? false
                   : refuse_type(converter, target, &given[i], code);
    }
    *value = (gk_value){GK_LIST, .as.list = {items, count, gk_type_code_item(code)}};
    return items != NULL;
}

/* Returns whether text stands for a JSON string rather than spelling some JSON. It does in a
 * query's column, whose values have been parsed already. */
static bool is_json_string(const gk_converter *converter, const gk_property_plan *target) {
    return target->code == GK_JSON && gk_converter_is_query_column(converter, target->column);
}

static bool read_field(gk_converter *converter, gk_property_plan *target, const gk_field *field,
                       gk_value *value) {
    gk_bytes text = gk_field_bytes(field);
    if (gk_field_is_absent(field)) return false;
    if (!gk_field_is_text(field) || is_json_string(converter, target))
        return cast_typed(converter, target, field, value);
    if (target->code == GK_JSON && gk_field_json(field).data) text = gk_field_json(field);
    if (text.size || target->code == GK_STRING)
        return cast_text(converter, target, target->code, text, false, value);
    *value = (gk_value){GK_LIST, .as.list.item_type = gk_type_code_item(target->code)};
    return target->code & GK_LIST && converter->source->empty_lists;
}

/* The items are the converter's own copies, and so can be moved. */
static void drop_repeats(gk_converter *converter, gk_value *list) {
    gk_value *items = (gk_value *)list->as.list.items;
    gk_buf *payload = &converter->text;
    gk_string_set *seen = &converter->list_items;
    gk_string_set_clear(seen);
    gk_converter_check(converter, !gk_buf_room(payload, 0));
    for (size_t i = 0; i < list->as.list.count; i++) {
        size_t kept = gk_string_set_count(seen);
        payload->size = 0;
        gk_payload_add(payload, &items[i]);
        uint32_t number = gk_string_set_add(seen, gk_buf_bytes(payload));
        gk_converter_check(converter, payload->failed || number == GK_NO_NAME);
        if (number == kept) items[kept] = items[i];
    }
    list->as.list.count = gk_string_set_count(seen);
}

bool gk_convert_field(gk_converter *converter, gk_property_plan *target, const gk_field *field,
                      gk_value *value) {
    if (!read_field(converter, target, field, value)) return false;
    if (target->typed && target->typed->distinct && value->as.list.count > 1)
        drop_repeats(converter, value);
    return check_limits(converter, target, value, gk_field_is_blank(field));
}

bool gk_convert_column(gk_converter *converter, gk_property_plan *target, const gk_field *fields,
                       gk_selection selection, gk_vector *values) {
    uint16_t rest[GK_BATCH_ROWS];
    gk_converter_check(converter, !fields || !gk_vector_allocate(values, converter->rows->count,
                                                                 &converter->group_space));
    if (!fields || converter->status) return false;
    gk_cast cast = {target->declared ? target->kernel_type : GK_NULL,
                    &target->notation,
                    target->only_text,
                    target->least,
                    target->span,
                    converter->binding.load->workspace->tuning.portable};
    size_t count = gk_cast_fields(&cast, fields, selection, values, rest);
    for (size_t i = 0; !converter->status && i < count; i++) {
        gk_value value;
        converter->row = rest[i];
        if (gk_convert_field(converter, target, &fields[rest[i]], &value))
            gk_converter_check(converter, !gk_vector_set(values, rest[i], &value, &converter->bytes,
                                                         &converter->arena));
    }
    return !converter->status;
}

gk_bytes gk_convert_name(gk_converter *converter, uint32_t column, const gk_value *value) {
    gk_bytes name = value->type == GK_STRING ? gk_value_text(value) : (gk_bytes){0};
    bool compound = value->type == GK_LIST || value->type == GK_MAP;
    if (value->type != GK_STRING && value->type != GK_NULL)
        print_value(converter, value, compound, &name);
    name = gk_text_trim(name);
    const char *fault = compound ? "is not a single value" : name.size ? gk_name_fault(name) : NULL;
    if (!fault) return name;
    gk_convert_fault(converter, GK_PROBLEM_NAME, column,
                     "%s %s, and so cannot be a label or an edge type; correct it",
                     gk_quote(name).text, fault);
    return (gk_bytes){0};
}
