#include "suggest/profile.h"

#include "base/text.h"
#include "value/scan.h"

enum {
    INT = 1 << 0,
    POINT = 1 << 1, /* floats, with either mark */
    COMMA = 1 << 2,
    BOOL = 1 << 3,
    DAY_FIRST = 1 << 4, /* dates or datetimes, in either order */
    MONTH_FIRST = 1 << 5,
    DATE = 1 << 6,
    WHOLE = 1 << 7,
    EVERY_READING = (1 << 8) - 1,
};

enum { DECIMAL_MARK = 1, YES = 2, NO = 4, TWO_WAY_DATE = 8 };

/* Strays are few up to this many, and one in a hundred more. */
enum { FEW_STRAYS = 8 };

gk_bytes gk_profile_identity(const gk_field *field) {
    gk_bytes text = gk_text_trim(gk_field_bytes(field));
    bool has = text.size > 2 && memcmp(text.data + text.size - 2, ".0", 2) == 0;
    return (gk_bytes){text.data, text.size - (has ? 2 : 0)};
}

/* A leading zero or plus would be lost, and so marks a code. So do more digits than a float holds.
 */
static unsigned as_number(gk_profile *profile, gk_bytes text) {
    gk_bytes rest = text;
    int64_t integer;
    bool negative = gk_scan_text(&rest, "-");
    size_t whole = gk_scan_count_digits(rest);
    bool zero = whole && rest.data[0] == '0';
    if (zero && (whole > 1 || (negative && rest.size == 1))) return 0;
    rest = gk_bytes_after(rest, whole);
    bool zero_fraction = whole <= 15 && gk_bytes_equal(rest, gk_bytes_of(".0"));
    if (whole && (rest.size == 0 || zero_fraction)) {
        gk_bytes digits = {text.data, text.size - rest.size};
        if (gk_parse_int(digits, &(gk_spelling){0}, &integer)) return 0;
        profile->least = profile->values && profile->least < integer ? profile->least : integer;
        profile->most = profile->values && profile->most > integer ? profile->most : integer;
        profile->seen |= zero_fraction ? DECIMAL_MARK : 0;
        return WHOLE | (zero_fraction ? POINT : whole <= 15 ? INT | POINT | COMMA : INT);
    }
    uint8_t mark = gk_scan_any(&rest, ".,");
    size_t decimals = gk_scan_count_digits(rest);
    rest = gk_bytes_after(rest, decimals);
    if (gk_scan_any(&rest, "eE") && (gk_scan_any(&rest, "+-") || mark) &&
        gk_scan_count_digits(rest) - 1 < 2)
        rest = gk_bytes_after(rest, gk_scan_count_digits(rest));
    else if (!mark || rest.data[-1] > '9' || rest.data[-1] < '0')
        return 0;
    if (rest.size || whole + decimals == 0 || whole > 15 || decimals > 24) return 0;
    if (mark && (decimals != 3 || zero || whole - 1 >= 3)) profile->seen |= DECIMAL_MARK;
    return mark == ',' ? COMMA : mark ? POINT : POINT | COMMA;
}

static unsigned as_bool(gk_profile *profile, gk_bytes text) {
    gk_value value;
    if (gk_is_digit(text.data[0]) || gk_parse_scalar(GK_BOOL, text, &(gk_spelling){0}, &value))
        return 0;
    profile->seen |= text.size >= 4 ? YES | NO : value.as.boolean ? YES : NO;
    return BOOL;
}

static unsigned as_moment(gk_profile *profile, gk_bytes text) {
    bool timed = memchr(text.data, ':', text.size);
    gk_type type = timed ? GK_DATETIME : GK_DATE;
    gk_value value;
    if (gk_scan_count_digits(text) > 4) return 0;
    gk_reading reading = gk_parse_scalar(type, text, &(gk_spelling){0}, &value);
    unsigned orders = reading == GK_READ ? DAY_FIRST | MONTH_FIRST : 0;
    if (reading == GK_DEPENDS) {
        if (!gk_parse_scalar(type, text, &(gk_spelling){.convention = GK_DAY_FIRST}, &value))
            orders |= DAY_FIRST;
        if (!gk_parse_scalar(type, text, &(gk_spelling){.convention = GK_MONTH_FIRST}, &value))
            orders |= MONTH_FIRST;
        profile->seen |= TWO_WAY_DATE;
    }
    return orders && !timed ? orders | DATE : orders;
}

static bool take_marker(gk_profile *profile, gk_bytes text) {
    static const char *const markers[] = GK_MARKERS;
    for (size_t i = 0; text.size <= 4 && !gk_is_digit(text.data[0]) && i < GK_COUNT(markers); i++) {
        if (!gk_bytes_equal(text, gk_bytes_of(markers[i]))) continue;
        profile->markers |= 1U << i;
        profile->marked++;
        return true;
    }
    return false;
}

static void add_stray(gk_profile *profile, gk_bytes text) {
    if (!profile->strays++) profile->first_stray = gk_quote(text);
    if (profile->strays > FEW_STRAYS + profile->values / 100) profile->ruled_out = EVERY_READING;
}

void gk_profile_add(gk_profile *profile, const gk_field *field) {
    gk_bytes text = gk_text_trim(gk_field_bytes(field));
    profile->empty += text.size == 0;
    if (text.size == 0 || (!field->quoted && take_marker(profile, text))) return;
    unsigned open = ~profile->ruled_out;
    unsigned fits = open & (INT | POINT | COMMA) ? as_number(profile, text) : 0;
    if (!fits && open & BOOL) fits = as_bool(profile, text);
    if (!fits && open & (DAY_FIRST | MONTH_FIRST)) fits = as_moment(profile, text);
    if (fits & open)
        profile->ruled_out |= EVERY_READING & ~fits;
    else
        add_stray(profile, text);
    profile->values++;
    gk_sample_add(&profile->sample, gk_profile_identity(field));
}

static gk_type narrowest(unsigned open) {
    if (open & INT) return GK_INT;
    if (open & (POINT | COMMA)) return GK_FLOAT;
    if (open & BOOL) return GK_BOOL;
    if (open & (DAY_FIRST | MONTH_FIRST)) return open & DATE ? GK_DATE : GK_DATETIME;
    return GK_STRING;
}

gk_type gk_profile_type(const gk_profile *profile, bool semicolons, gk_type *doubt) {
    unsigned open = profile->values && !profile->strays ? ~profile->ruled_out : 0;
    gk_type type = narrowest(open);
    bool sure = true;
    if (type == GK_FLOAT)
        sure = profile->seen & DECIMAL_MARK || (open & POINT && (open & COMMA || !semicolons));
    else if (type == GK_BOOL)
        sure = profile->seen & YES && profile->seen & NO;
    else if (type == GK_DATE || type == GK_DATETIME)
        sure = !(profile->seen & TWO_WAY_DATE && open & DAY_FIRST && open & MONTH_FIRST);
    *doubt = sure ? GK_NULL : type;
    return sure ? type : GK_STRING;
}

gk_type gk_profile_near_type(const gk_profile *profile) {
    gk_type type = narrowest(~profile->ruled_out);
    bool few = profile->strays && profile->strays * 4 <= profile->values;
    return few && type != GK_STRING ? type : GK_NULL;
}

bool gk_profile_is_whole(const gk_profile *profile) {
    return !profile->strays && (profile->ruled_out & (INT | POINT | WHOLE)) == INT;
}
