#include "value/parse.h"

#include "base/text.h"
#include "value/scan.h"

static gk_reading parse_bool(gk_bytes text, bool *boolean) {
    static const char *const words[] = {"false", "true", "f",   "t",  "no", "yes",
                                        "n",     "y",    "off", "on", "0",  "1"};
    text = gk_text_trim(text);
    for (size_t i = 0; i < GK_COUNT(words); i++) {
        *boolean = i % 2;
        if (gk_text_is_word(text, words[i])) return GK_READ;
    }
    return GK_MALFORMED;
}

gk_reading gk_parse_scalar(gk_type type, gk_bytes text, const gk_spelling *spelling,
                           gk_value *value) {
    value->type = type;
    switch (type) {
    case GK_STRING: *value = gk_value_from_text(text); return GK_READ;
    case GK_INT: return gk_parse_int(text, spelling, &value->as.integer);
    case GK_FLOAT: return gk_parse_float(text, spelling, &value->as.real);
    case GK_BOOL: return parse_bool(text, &value->as.boolean);
    case GK_DATE: return gk_parse_date(text, spelling, &value->as.days);
    case GK_DATETIME: return gk_parse_datetime(text, spelling, &value->as.datetime);
    default: return GK_MALFORMED;
    }
}

/* Digits, one mark and digits: a decimal mark, unless three digits follow it. */
static gk_convention plain_evidence(gk_bytes text) {
    text = gk_bytes_after(text, gk_scan_count_digits(text));
    uint8_t mark = gk_scan_any(&text, ".,");
    if (!mark || text.size == 0 || text.size == 3 || gk_scan_count_digits(text) < text.size)
        return GK_UNSETTLED;
    return mark == '.' ? GK_DECIMAL_POINT : GK_DECIMAL_COMMA;
}

gk_convention gk_parse_evidence(gk_type type, gk_bytes text, const gk_spelling *spelling) {
    gk_convention plain = type == GK_INT || type == GK_FLOAT ? plain_evidence(text) : GK_UNSETTLED;
    if (plain) return plain;
    gk_spelling trial = *spelling;
    gk_value value;
    /* That 1,234 is whole only one way proves nothing: the column may not be whole at all. */
    if (type == GK_INT) type = GK_FLOAT;
    trial.convention = GK_DECIMAL_POINT;
    bool first = gk_parse_scalar(type, text, &trial, &value) == GK_READ;
    trial.convention = GK_DECIMAL_COMMA;
    bool second = gk_parse_scalar(type, text, &trial, &value) == GK_READ;
    return first == second ? GK_UNSETTLED : first ? GK_DECIMAL_POINT : GK_DECIMAL_COMMA;
}

static const char *example(gk_type type) {
    switch (type) {
    case GK_INT: return "an int, such as 42";
    case GK_FLOAT: return "a float, such as 1.5";
    case GK_BOOL: return "a bool, such as true or false";
    case GK_DATE: return "a date, such as 2014-02-03";
    case GK_DATETIME: return "a datetime, such as 2014-02-03T10:30:00Z";
    default: return "a value of that type";
    }
}

void gk_reading_explain(gk_buf *out, gk_reading reading, gk_type type) {
    bool number = type == GK_INT || type == GK_FLOAT;
    if (reading == GK_DEPENDS)
        gk_buf_add_text(out, number ? "could have a decimal mark or a thousands mark"
                                    : "could have the day or the month first");
    else if (reading == GK_OUT_OF_RANGE && number)
        gk_buf_format(out, "is too large for a 64-bit %s", gk_code_name((gk_code)type));
    else if (reading == GK_OUT_OF_RANGE)
        gk_buf_add_text(out, "names a day or time that does not exist");
    else if (reading == GK_INEXACT)
        gk_buf_add_text(out, type == GK_INT    ? "has a fraction, which an int would lose"
                             : type == GK_DATE ? "has a time, which a date would lose"
                                               : "is finer than a nanosecond");
    else
        gk_buf_format(out, "is not %s", example(type));
}

gk_status gk_value_parse(gk_type type, const char *text, gk_value *value, gk_error *error) {
    gk_spelling spelling = {0};
    spelling.convention = gk_parse_evidence(type, gk_bytes_of(text), &spelling);
    gk_reading reading = gk_parse_scalar(type, gk_bytes_of(text), &spelling, value);
    if (reading == GK_READ) return GK_OK;
    gk_buf why = {0};
    gk_reading_explain(&why, reading, type);
    gk_error_set(error, GK_INVALID, "%s %s", gk_quote_name(text).text, gk_buf_text(&why));
    gk_buf_release(&why);
    return GK_INVALID;
}
