/* A field to a value, or to the words for why it is none. */
#include "base/text.h"
#include "mapping/convert.h"

bool gk_field_is_marker(const gk_source *source, gk_bytes text) {
    text = gk_text_trim(text);
    for (size_t i = 0; i < source->nulls.count; i++)
        if (gk_bytes_equal(text, gk_bytes_of(source->nulls.items[i]))) return true;
    return false;
}

static bool looks_like_null(gk_bytes text) {
    static const char *const usual[] = {"null", "\\n", "na",  "n/a", "#n/a",
                                        "none", "nil", "nan", "-",   "?"};
    for (size_t i = 0; i < GK_COUNT(usual); i++)
        if (gk_text_is_word(gk_text_trim(text), usual[i])) return true;
    return false;
}

static void add_remedy(gk_buf *out, const gk_slot *slot, gk_reading reading, gk_bytes text) {
    gk_type type = gk_code_item(slot->code);
    bool dated = type == GK_DATE || type == GK_DATETIME;
    if (reading == GK_DEPENDS)
        gk_buf_format(
            out, ", and the rest of its column does not settle which; set the source's %s",
            dated ? "date_format to \"%d/%m/%Y\" or \"%m/%d/%Y\"" : "decimal to \".\" or \",\"");
    else if (looks_like_null(text))
        gk_buf_format(out, "; if it stands for no value, set nulls: ['%.*s']", (int)text.size,
                      text.data);
    else
        gk_buf_format(out, "; correct it, %sor change the type of %s",
                      dated && reading == GK_MALFORMED ? "set the source's date_format, "
                      : slot->code & GK_LIST           ? "set the source's list_delimiter, "
                                                       : "",
                      slot->property);
}

static void refuse(gk_converter *converter, const gk_slot *slot, gk_reading reading, gk_bytes text,
                   gk_bytes culprit) {
    gk_buf why = {.budget = converter->row.budget};
    gk_buf_format(&why, "%s ", gk_quote(text).text);
    if (!culprit.data) {
        gk_buf_add_text(
            &why, "is an array that is malformed, nested or has a NULL, which a list cannot hold; "
                  "correct it, or set list_delimiter if the braces are text");
    } else {
        if (culprit.size < text.size)
            gk_buf_format(&why, "has the item %s, which ", gk_quote(culprit).text);
        gk_reading_explain(&why, reading, gk_code_item(slot->code));
        add_remedy(&why, slot, reading, culprit);
    }
    gk_convert_fault(converter, GK_PROBLEM_VALUE, slot->column, "%s", gk_buf_text(&why));
    gk_buf_release(&why);
}

static gk_reading parse(gk_converter *converter, gk_code code, gk_bytes text,
                        const gk_spelling *spelling, gk_value *value, gk_bytes *culprit) {
    *culprit = text;
    if (!(code & GK_LIST)) return gk_parse_scalar((gk_type)code, text, spelling, value);
    gk_reading reading =
        gk_parse_list(gk_code_item(code), text, spelling, &converter->list, value, culprit);
    converter->row.failed |= converter->list.items.failed || converter->list.text.failed;
    return reading;
}

/* A value that can be read only one way needs no survey. The exception is a decimal comma where
 * points are taken on trust, since it puts those in doubt. */
static gk_reading parse_doubtful(gk_converter *converter, gk_slot *slot, gk_bytes text,
                                 gk_value *value, gk_bytes *culprit) {
    gk_type type = gk_code_item(slot->code);
    gk_spelling own = slot->spelling;
    own.convention = slot->code & GK_LIST ? GK_UNSETTLED : gk_parse_evidence(type, text, &own);
    if (type == GK_FLOAT && !own.doubt_point && own.convention == GK_DECIMAL_COMMA)
        own.convention = GK_UNSETTLED;
    if (own.convention) return parse(converter, slot->code, text, &own, value, culprit);
    if (!slot->surveyed && !converter->status)
        converter->status = gk_survey(&converter->binding, slot, converter->error);
    return parse(converter, slot->code, text, &slot->spelling, value, culprit);
}

bool gk_convert_field(gk_converter *converter, gk_slot *slot, gk_value *value) {
    const gk_field *field = &converter->fields[slot->column];
    gk_bytes text = gk_field_bytes(field);
    if (gk_field_is_null(converter->source, field)) return false;
    if (slot->code == GK_STRING) {
        *value = gk_value_from_text(text);
        return true;
    }
    gk_bytes culprit;
    if (text.size == 0) return false;
    gk_reading reading = parse(converter, slot->code, text, &slot->spelling, value, &culprit);
    if (reading == GK_READ) return true;
    if (reading == GK_DEPENDS) reading = parse_doubtful(converter, slot, text, value, &culprit);
    if (reading != GK_READ && gk_text_trim(text).size)
        refuse(converter, slot, reading, text, culprit);
    return reading == GK_READ;
}
