/* A field to a value, or to the words for why it is none. */
#include <inttypes.h>

#include "base/text.h"
#include "mapping/load/convert.h"
#include "value/print.h"
#include "value/scan.h"

/* The unit in which so long a number would be a time near our own, or NULL. */
static const char *likely_epoch(gk_bytes text) {
    static const char *const units[] = {"seconds", "millis", "micros", "nanos"};
    text = gk_text_trim(text);
    gk_scan_text(&text, "-");
    size_t digits = gk_scan_count_digits(text);
    bool number = digits == text.size || text.data[digits] == '.';
    return number && digits >= 9 && digits <= 19 ? units[(digits - 9) / 3] : NULL;
}

static void add_remedy(gk_buf *out, const gk_source_schema *sheet, const gk_property_plan *slot,
                       gk_parse_result reading, gk_bytes text) {
    const char *marker = GK_ADVICE(sheet->layout.rules.advice, null_marker, NULL);
    gk_type type = gk_type_code_item(slot->code);
    bool dated = gk_type_is_temporal(type) && type != GK_TIME && type != GK_LOCAL_TIME;
    if (reading == GK_PARSE_AMBIGUOUS)
        gk_buf_format(
            out, ", and the rest of its column does not settle which; set the source's %s",
            dated ? "date_format to \"%d/%m/%Y\" or \"%m/%d/%Y\"" : "decimal to \".\" or \",\"");
    else if (reading == GK_PARSE_TIME_OVERLAP)
        gk_buf_add_text(out,
                        "; add its offset, or set the source's ambiguous_time to earlier or later");
    else if (dated && reading != GK_PARSE_INEXACT && likely_epoch(text))
        gk_buf_format(out, "; if it counts from 1970, set the source's date_format to epoch_%s",
                      likely_epoch(text));
    else if (gk_text_looks_like_null(text) && marker)
        gk_buf_format(out, "; if it stands for no value, set %s'%.*s'", marker, (int)text.size,
                      text.data);
    else if (gk_text_looks_like_null(text))
        gk_buf_format(
            out, "; if it stands for no value, set nulls: ['%.*s']%s", (int)text.size, text.data,
            slot->column >= sheet->given ? ", or for an expression's result use nullIf" : "");
    else if (sheet->layout.rules.advice)
        gk_buf_format(out, "; correct it, or change the type of %s", slot->property);
    else
        gk_buf_format(out, "; correct it, %sor change the type of %s",
                      dated && reading == GK_PARSE_MALFORMED ? "set the source's date_format, "
                      : slot->code & GK_LIST                 ? "set the source's list_delimiter, "
                                                             : "",
                      slot->property);
}

static void explain(gk_buf *out, const gk_source_schema *sheet, const gk_property_plan *slot,
                    gk_parse_result reading, gk_bytes text) {
    if (reading == GK_PARSE_AMBIGUOUS && gk_property_trusts_point(slot) &&
        gk_parse_implied_convention(GK_FLOAT, text, &slot->spelling) == GK_DECIMAL_COMMA) {
        gk_buf_add_text(out, "has a decimal comma, but others in its column have a decimal point; "
                             "correct it, or set the source's decimal to \".\" or \",\"");
        return;
    }
    gk_parse_result_explain(out, reading, gk_type_code_item(slot->code));
    add_remedy(out, sheet, slot, reading, text);
}

static void refuse(gk_converter *converter, const gk_property_plan *slot, gk_parse_result reading,
                   gk_bytes text, gk_bytes culprit) {
    gk_buf why = {.budget = converter->row.budget};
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
        explain(&why, converter->binding.sheet, slot, reading, culprit);
    }
    gk_convert_fault(converter, GK_PROBLEM_VALUE, slot->column, "%s", gk_buf_text(&why));
    gk_buf_release(&why);
}

static gk_parse_result parse(gk_converter *converter, gk_type_code code, gk_bytes text,
                             const gk_parse_options *spelling, gk_value *value, gk_bytes *culprit) {
    *culprit = text;
    if (!(code & GK_LIST)) return gk_parse_scalar((gk_type)code, text, spelling, value);
    gk_parse_result reading =
        gk_parse_list(gk_type_code_item(code), text, spelling, &converter->list, value, culprit);
    converter->row.failed |= converter->list.items.failed || converter->list.text.failed;
    return reading;
}

/* A value that can be read only one way needs no survey. The exception is a decimal comma where
 * points are taken on trust, since it puts those in doubt. */
static gk_parse_result parse_doubtful(gk_converter *converter, gk_property_plan *slot,
                                      gk_type_code code, gk_bytes text, gk_value *value,
                                      gk_bytes *culprit) {
    gk_type type = gk_type_code_item(slot->code);
    gk_parse_options own = slot->spelling;
    own.convention =
        code & GK_LIST ? GK_CONVENTION_UNKNOWN : gk_parse_implied_convention(type, text, &own);
    if (gk_property_trusts_point(slot) && own.convention == GK_DECIMAL_COMMA)
        own.convention = GK_CONVENTION_UNKNOWN;
    if (own.convention) return parse(converter, code, text, &own, value, culprit);
    if (!slot->surveyed && !converter->status)
        converter->status = gk_infer_convention(&converter->binding, slot, converter->error);
    return parse(converter, code, text, &slot->spelling, value, culprit);
}

bool gk_convert_spelled(gk_converter *converter, gk_property_plan *slot, gk_type_code code,
                        gk_bytes text, bool plain, gk_value *value) {
    gk_parse_options spelling = slot->spelling;
    gk_bytes culprit;
    if (slot->typed && slot->typed->keeps_dates && !memchr(text.data, ':', text.size))
        code = (code & GK_LIST) | GK_DATE;
    if (plain) spelling.convention = GK_DECIMAL_POINT;
    if (plain) spelling.date_format = NULL;
    gk_parse_result reading = parse(converter, code, text, &spelling, value, &culprit);
    if (reading == GK_PARSE_AMBIGUOUS)
        reading = parse_doubtful(converter, slot, code, text, value, &culprit);
    converter->row.failed |= converter->deriver.eval.zones.arena.failed;
    if (reading != GK_PARSE_OK && gk_text_trim(text).size)
        refuse(converter, slot, reading, text, culprit);
    return reading == GK_PARSE_OK;
}

static bool read_field(gk_converter *converter, gk_property_plan *slot, gk_value *value) {
    const gk_field *field = &converter->fields[slot->column];
    gk_bytes text = gk_field_bytes(field);
    if (gk_field_is_null(converter->source, field)) return false;
    if (field->typed) return gk_convert_typed(converter, slot, value);
    if (slot->code == GK_JSON && converter->deriver.json[slot->column].data)
        text = converter->deriver.json[slot->column];
    if (text.size || slot->code == GK_STRING)
        return gk_convert_spelled(converter, slot, slot->code, text, false, value);
    *value = (gk_value){GK_LIST, .as.list.item_type = gk_type_code_item(slot->code)};
    return slot->code & GK_LIST && converter->source->empty_lists;
}

static bool check_range(gk_converter *converter, const gk_property_plan *slot,
                        const gk_value *value) {
    if (value->type != GK_INT || (uint64_t)value->as.integer - slot->least <= slot->span)
        return true;
    gk_convert_fault(converter, GK_PROBLEM_VALUE, slot->column,
                     "%" PRId64 " is outside the range of %s, from %" PRId64 " to %" PRId64
                     "; correct it, or give that a wider type",
                     value->as.integer, slot->property, slot->typed->least, slot->typed->most);
    return false;
}

bool gk_convert_check_limits(gk_converter *converter, const gk_property_plan *slot,
                             const gk_value *value) {
    if (!slot->typed) return true;
    bool list = value->type == GK_LIST;
    for (size_t i = 0; i < (list ? value->as.list.count : 1); i++)
        if (!check_range(converter, slot, list ? &value->as.list.items[i] : value)) return false;
    if (!slot->typed->size) return true;
    size_t size = list ? value->as.list.count : gk_text_length(gk_value_text(value));
    if (size == slot->typed->size) return true;
    if (size == 0 && !list && slot->spelling.neo4j) return true; /* Neo4j keeps "" as a char. */
    if (size == 0 && !gk_text_trim(gk_field_bytes(&converter->fields[slot->column])).size)
        return false; /* an empty field is absent, unlike {} or [] */
    converter->text.size = 0;
    gk_print_clipped(&converter->text, value);
    gk_convert_fault(converter, GK_PROBLEM_VALUE, slot->column,
                     "%s has %zu %s%s, but %s must have %zu; correct it, or change that type",
                     gk_buf_text(&converter->text), size, list ? "item" : "character",
                     size == 1 ? "" : "s", slot->property, slot->typed->size);
    return false;
}

/* The items are the converter's own copies, and so can be moved. */
static void drop_repeats(gk_converter *converter, gk_value *list) {
    gk_value *items = (gk_value *)list->as.list.items;
    gk_buf *payload = &converter->text;
    gk_string_set *seen = &converter->list_items;
    gk_string_set_clear(seen);
    if (!gk_buf_room(payload, 0)) converter->row.failed = true;
    for (size_t i = 0; i < list->as.list.count; i++) {
        size_t kept = gk_string_set_count(seen);
        payload->size = 0;
        gk_payload_add(payload, &items[i]);
        uint32_t number = gk_string_set_add(seen, gk_buf_bytes(payload));
        converter->row.failed |= payload->failed || number == GK_NO_NAME;
        if (number == kept) items[kept] = items[i];
    }
    list->as.list.count = gk_string_set_count(seen);
}

bool gk_convert_field(gk_converter *converter, gk_property_plan *slot, gk_value *value) {
    if (!read_field(converter, slot, value)) return false;
    if (slot->typed && slot->typed->distinct && value->as.list.count > 1)
        drop_repeats(converter, value);
    return gk_convert_check_limits(converter, slot, value);
}

gk_bytes gk_convert_name(gk_converter *converter, uint32_t column, const gk_value *value) {
    gk_bytes name = value->type == GK_STRING ? gk_value_text(value) : (gk_bytes){0};
    bool compound = value->type == GK_LIST || value->type == GK_MAP;
    if (value->type != GK_STRING && value->type != GK_NULL)
        gk_convert_text(converter, value, compound, &name);
    name = gk_text_trim(name);
    const char *fault = compound ? "is not a single value" : name.size ? gk_name_fault(name) : NULL;
    if (!fault) return name;
    gk_convert_fault(converter, GK_PROBLEM_NAME, column,
                     "%s %s, and so cannot be a label or an edge type; correct it",
                     gk_quote(name).text, fault);
    return (gk_bytes){0};
}
