#include "suggest/profile.h"

#include "suggest/type_evidence.h"
#include "value/scan.h"

/* A column is given up as text at this many outliers, and one in a hundred values more. */
enum { MAX_OUTLIERS = 100 };

static bool take_marker(gk_profile *profile, gk_bytes text) {
    static const char *const markers[] = GK_NULL_MARKERS;
    for (size_t i = 0; text.size <= 4 && !gk_is_digit(text.data[0]) && i < GK_COUNT(markers); i++) {
        if (!gk_bytes_equal(text, gk_bytes_of(markers[i]))) continue;
        profile->markers |= 1U << i;
        profile->marked++;
        return true;
    }
    return false;
}

static void add_outlier(gk_profile *profile, gk_bytes text) {
    if (!profile->outliers++) profile->first_outlier = gk_quote(text);
    if (profile->outliers > MAX_OUTLIERS + profile->values / 100)
        profile->ruled_out = GK_AS_ANYTHING;
}

static void add_evidence(gk_profile *profile, gk_type_evidence evidence) {
    bool first = profile->values == profile->outliers;
    profile->ruled_out |= GK_AS_ANYTHING & ~evidence.readings;
    profile->seen |= evidence.seen;
    if (first || evidence.integer < profile->least) profile->least = evidence.integer;
    if (first || evidence.integer > profile->most) profile->most = evidence.integer;
}

void gk_profile_add(gk_profile *profile, const gk_field *field) {
    gk_bytes text = gk_text_trim(gk_field_bytes(field));
    profile->empty += text.size == 0;
    if (text.size == 0 || (!field->quoted && take_marker(profile, text))) return;
    unsigned word = profile->bools == profile->values ? gk_bool_word_bit(text) : 0;
    profile->bools += word != 0;
    profile->bool_words |= word;
    gk_type_evidence evidence = gk_type_evidence_of(text, ~profile->ruled_out);
    if (evidence.readings & ~profile->ruled_out)
        add_evidence(profile, evidence);
    else
        add_outlier(profile, text);
    profile->values++;
    profile->endings |= gk_strip_zero_fraction(&text);
    gk_kmv_sample_add(&profile->sample, text);
}

gk_bytes gk_profile_identity(const gk_field *field) {
    gk_bytes text = gk_text_trim(gk_field_bytes(field));
    gk_strip_zero_fraction(&text);
    return text;
}

static gk_type narrowest(unsigned open) {
    if (open & GK_AS_INT) return GK_INT;
    if (open & (GK_AS_POINT | GK_AS_COMMA)) return GK_FLOAT;
    if (!(open & (GK_AS_DAY_FIRST | GK_AS_MONTH_FIRST))) return GK_STRING;
    return open & GK_AS_DATE ? GK_DATE : open & GK_AS_LOCAL ? GK_LOCAL_DATETIME : GK_DATETIME;
}

gk_type gk_profile_type(const gk_profile *profile) {
    if (!profile->values) return GK_STRING;
    if (profile->bools == profile->values) return GK_BOOL;
    return profile->outliers ? GK_STRING : narrowest(~profile->ruled_out);
}

const char *gk_profile_doubt(const gk_profile *profile, bool semicolons) {
    unsigned open = ~profile->ruled_out;
    gk_type type = gk_profile_type(profile);
    if (type == GK_STRING || type == GK_INT) return NULL;
    if (type == GK_BOOL) return gk_bool_words_are_clear(profile->bool_words) ? NULL : "";
    if (profile->seen & GK_SEEN_EXCESS_DIGITS) return ", if its last digits may change";
    if (type == GK_FLOAT) {
        bool clear = profile->seen & GK_SEEN_DECIMAL_MARK ||
                     (open & GK_AS_POINT && (open & GK_AS_COMMA || !semicolons));
        return clear ? NULL : ", if you set the source's decimal";
    }
    if (profile->seen & GK_SEEN_TWO_WAY_DATE && open & GK_AS_DAY_FIRST && open & GK_AS_MONTH_FIRST)
        return ", if you set the source's date_format";
    return profile->seen & GK_SEEN_VERSION ? "" : NULL;
}

gk_type gk_profile_near_type(const gk_profile *profile) {
    gk_type type = narrowest(~profile->ruled_out);
    bool few = profile->outliers && profile->outliers * 3 <= profile->values;
    return few && type != GK_STRING ? type : GK_NULL;
}

bool gk_profile_is_whole(const gk_profile *profile) {
    return gk_profile_type(profile) == GK_FLOAT && !(profile->ruled_out & GK_AS_WHOLE);
}
