#include "value/parse/scalar.h"

#include "base/text.h"
#include "value/parse/datetime.h"
#include "value/parse/duration.h"
#include "value/parse/json.h"
#include "value/parse/neo4j_forms.h"
#include "value/parse/number.h"
#include "value/parse/point.h"
#include "value/scan.h"

/* The words are in pairs, the false one first. suggest/type_evidence.c lists those that it takes as
 * a sign of a bool. */
static gk_parse_result parse_bool(gk_bytes text, bool *boolean) {
    static const char *const words[] = {"false", "true", "f",   "t",  "no", "yes",
                                        "n",     "y",    "off", "on", "0",  "1"};
    text = gk_text_trim(text);
    for (size_t i = 0; i < GK_COUNT(words); i++) {
        *boolean = i % 2;
        if (gk_text_is_word(text, words[i])) return GK_PARSE_OK;
    }
    return GK_PARSE_MALFORMED;
}

static gk_parse_result parse_ordinary(gk_type type, gk_bytes text, const gk_parse_options *options,
                                      gk_value *value) {
    value->type = type;
    switch (type) {
    case GK_STRING: gk_value_set_text(value, text); return GK_PARSE_OK;
    case GK_INT: return gk_parse_int(text, options, &value->as.integer);
    case GK_FLOAT: return gk_parse_float(text, options, &value->as.real);
    case GK_BOOL: return parse_bool(text, &value->as.boolean);
    case GK_DATE: return gk_parse_date(text, options, &value->as.days);
    case GK_DURATION: return gk_parse_duration(text, options, &value->as.duration);
    case GK_POINT: return gk_parse_point(text, options->srid, &value->as.point);
    case GK_JSON:
        gk_value_set_text(value, gk_text_trim(text));
        value->type = GK_JSON;
        return gk_json_is_valid(gk_value_text(value)) ? GK_PARSE_OK : GK_PARSE_MALFORMED;
    default:
        return gk_type_has_time(type) ? gk_parse_datetime(type, text, options, &value->as.datetime)
                                      : GK_PARSE_MALFORMED;
    }
}

gk_parse_result gk_parse_scalar(gk_type type, gk_bytes text, const gk_parse_options *options,
                                gk_value *value) {
    gk_parse_result result = parse_ordinary(type, text, options, value);
    if (result != GK_PARSE_MALFORMED || !options->neo4j) return result;
    char buffer[GK_NORMALIZED_SIZE];
    text = gk_normalize_neo4j(type, text, buffer);
    return text.size ? parse_ordinary(type, text, options, value) : result;
}

/* Decides the common case of digits, one mark and digits. The mark is a decimal mark, unless
 * exactly three digits follow it. */
static gk_convention plain_convention(gk_bytes text) {
    text = gk_bytes_after(text, gk_scan_count_digits(text));
    uint8_t mark = gk_scan_any(&text, ".,");
    if (!mark || text.size == 0 || text.size == 3 || gk_scan_count_digits(text) < text.size)
        return GK_CONVENTION_UNKNOWN;
    return mark == '.' ? GK_DECIMAL_POINT : GK_DECIMAL_COMMA;
}

gk_convention gk_parse_implied_convention(gk_type type, gk_bytes text,
                                          const gk_parse_options *options) {
    gk_convention plain = gk_type_is_number(type) ? plain_convention(text) : GK_CONVENTION_UNKNOWN;
    if (plain) return plain;
    gk_parse_options trial = *options;
    gk_value value;
    /* An int is tried as a float. That 1,234 is whole under only one convention proves nothing,
     * since the column may not hold whole numbers at all. */
    if (type == GK_INT) type = GK_FLOAT;
    trial.convention = GK_DECIMAL_POINT;
    bool first = gk_parse_scalar(type, text, &trial, &value) == GK_PARSE_OK;
    trial.convention = GK_DECIMAL_COMMA;
    bool second = gk_parse_scalar(type, text, &trial, &value) == GK_PARSE_OK;
    return first == second ? GK_CONVENTION_UNKNOWN : first ? GK_DECIMAL_POINT : GK_DECIMAL_COMMA;
}

static const char *example(gk_type type) {
    switch (type) {
    case GK_INT: return "an int, such as 42";
    case GK_FLOAT: return "a float, such as 1.5";
    case GK_BOOL: return "a bool, such as true or false";
    case GK_DATE: return "a date, such as 2014-02-03";
    case GK_DATETIME: return "a datetime, such as 2014-02-03T10:30:00Z";
    case GK_TIME: return "a time, such as 10:30:00+01:00";
    case GK_LOCAL_TIME: return "a localtime, such as 10:30:00";
    case GK_LOCAL_DATETIME: return "a localdatetime, such as 2014-02-03T10:30:00";
    case GK_DURATION: return "a duration, such as P1DT2H";
    case GK_POINT: return "a point, such as {x: 1, y: 2} or {latitude: 59.9, longitude: 10.7}";
    default: return "JSON, nested at most 200 deep, with no NaN and no key twice in an object";
    }
}

static const char *what_is_lost(gk_type type) {
    switch (type) {
    case GK_INT: return "has a fraction, which an int would lose";
    case GK_DATE: return "has a time, which a date would lose";
    case GK_LOCAL_TIME:
    case GK_LOCAL_DATETIME:
        return "has an offset or is finer than a nanosecond, which would be lost";
    case GK_DURATION: return "has a fraction of a nanosecond, a day or a month";
    default: return "is finer than a nanosecond";
    }
}

static const char *how_out_of_range(gk_type type) {
    switch (type) {
    case GK_INT: return "is too large for a 64-bit int";
    case GK_FLOAT: return "is too large for a 64-bit float";
    case GK_DURATION: return "is too long for a duration";
    case GK_POINT: return "has a coordinate that is out of range";
    default: return "names a day or time that does not exist";
    }
}

void gk_parse_result_explain(gk_buf *out, gk_parse_result result, gk_type type) {
    switch (result) {
    case GK_PARSE_AMBIGUOUS:
        gk_buf_add_text(out, gk_type_is_number(type)
                                 ? "could have a decimal mark or a thousands mark"
                                 : "could have the day or the month first");
        break;
    case GK_PARSE_OUT_OF_RANGE: gk_buf_add_text(out, how_out_of_range(type)); break;
    case GK_PARSE_INEXACT: gk_buf_add_text(out, what_is_lost(type)); break;
    case GK_PARSE_TIME_GAP:
        gk_buf_add_text(out, "never came in its time zone, as the clocks went forward");
        break;
    case GK_PARSE_MAYBE_SEVERAL: gk_buf_add_text(out, "could be one number or several"); break;
    case GK_PARSE_TIME_OVERLAP:
        gk_buf_add_text(out, "came twice in its time zone, as the clocks went back");
        break;
    case GK_PARSE_BAD_ZONE:
        gk_buf_add_text(out,
                        type == GK_TIME
                            ? "needs an offset, since a named zone has none without a date"
                            : "has a time zone that is unknown, or that had another offset then");
        break;
    default: gk_buf_format(out, "is not %s", example(type)); break;
    }
}

gk_status gk_parse_standalone(gk_type type, gk_bytes text, gk_parse_options options,
                              gk_value *value, gk_error *error) {
    gk_parse_result result = gk_parse_scalar(type, text, &options, value);
    if (result == GK_PARSE_AMBIGUOUS) {
        options.convention = gk_parse_implied_convention(type, text, &options);
        result = gk_parse_scalar(type, text, &options, value);
    }
    if (result == GK_PARSE_OK) return GK_OK;
    gk_buf why = {0};
    gk_parse_result_explain(&why, result, type);
    gk_error_set(error, GK_INVALID, "%s %s", gk_quote(text).text, gk_buf_text(&why));
    gk_buf_release(&why);
    return GK_INVALID;
}
