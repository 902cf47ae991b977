/* A value from JSON or an expression to the type of its property. One of another type goes by way
 * of its text, and so is converted exactly or refused just as a field is. */
#include <math.h>

#include "mapping/load/convert.h"
#include "value/print.h"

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

bool gk_convert_text(gk_converter *converter, const gk_value *value, bool as_json, gk_bytes *text) {
    gk_eval *eval = &converter->deriver.eval;
    gk_value printed;
    (as_json ? gk_print_json : gk_print_scalar)(&eval->text, value);
    bool made = gk_eval_take_text(eval, &printed);
    if (!made && !converter->status) converter->status = converter->error->status;
    *text = made ? gk_value_text(&printed) : (gk_bytes){0};
    return made;
}

static bool refuse(gk_converter *converter, const gk_property_plan *slot, const gk_value *given,
                   gk_type_code code) {
    gk_buf *text = &converter->text;
    text->size = 0;
    gk_print_described(text, given);
    gk_convert_fault(converter, GK_PROBLEM_VALUE, slot->column,
                     "%s cannot be stored in %s, of type %s; give that the type json, or take what "
                     "is wanted with let",
                     gk_buf_text(text), slot->property, gk_type_code_name(code));
    return false;
}

static bool refuse_key(gk_converter *converter, const gk_property_plan *slot,
                       const gk_value *given) {
    const char *type = gk_type_code_name(own_code(given));
    gk_convert_fault(converter, GK_PROBLEM_VALUE, slot->column,
                     "this is of type %s, but a key without a declared type is text; give its "
                     "label types: {%s: %s}",
                     type, slot->property, type);
    return false;
}

/* `json` is the text that the value came from, if that is at hand. */
static bool cast(gk_converter *converter, gk_property_plan *slot, gk_type type,
                 const gk_value *given, gk_bytes json, gk_value *value) {
    bool compound = given->type == GK_LIST || given->type == GK_MAP;
    gk_bytes text = json;
    if (given->type == type) return *value = *given, true;
    if (slot->only_text) return refuse_key(converter, slot, given);
    if (type != GK_JSON && (given->type == GK_NULL || (compound && type != GK_POINT)))
        return refuse(converter, slot, given, slot->code);
    if (type == GK_STRING && given->type == GK_FLOAT && isnan(given->as.real)) {
        gk_convert_fault(converter, GK_PROBLEM_VALUE, slot->column,
                         "NaN is no text; if it stands for no value, set nulls: ['NaN']");
        return false;
    }
    if (given->type == GK_STRING && type != GK_JSON)
        return gk_convert_spelled(converter, slot, (gk_type_code)type, gk_value_text(given), false,
                                  value);
    if (!json.data && type == GK_INT && given->type == GK_FLOAT && !(fabs(given->as.real) < 0x1p53))
        return refuse(converter, slot, given, slot->code); /* it may have been rounded */
    if (!json.data && !gk_convert_text(converter, given, compound || type == GK_JSON, &text))
        return false;
    /* A number that stands for a date is written in the source's date format. */
    bool plain = !(gk_type_is_number(given->type) && gk_type_has_date(type));
    return gk_convert_spelled(converter, slot, (gk_type_code)type, text, plain, value);
}

bool gk_convert_item(gk_converter *converter, gk_property_plan *slot, const gk_value *given,
                     gk_bytes json, gk_value *value) {
    return cast(converter, slot, gk_type_code_item(slot->code), given, json, value) &&
           gk_convert_check_limits(converter, slot, value);
}

bool gk_convert_typed(gk_converter *converter, gk_property_plan *slot, gk_value *value) {
    const gk_value *given = &converter->deriver.values[slot->column];
    gk_type_code code = slot->declared ? slot->code : own_code(given);
    if (!(code & GK_LIST))
        return cast(converter, slot, (gk_type)code, given, converter->deriver.json[slot->column],
                    value);
    size_t count = given->type == GK_LIST ? given->as.list.count : 1;
    gk_value *items = gk_arena_take(&converter->deriver.eval.arena, count, sizeof *items);
    converter->row.failed |= !items;
    if (given->type == GK_LIST) given = given->as.list.items;
    gk_bytes json = converter->deriver.json[slot->column];
    for (size_t i = 0; items && i < count; i++) {
        if (cast(converter, slot, gk_type_code_item(code), &given[i], gk_json_take_item(&json),
                 &items[i]))
            continue;
        return converter->bad || converter->status ? false
                                                   : refuse(converter, slot, &given[i], code);
    }
    *value = (gk_value){GK_LIST, .as.list = {items, count, gk_type_code_item(code)}};
    return items != NULL;
}
