#include "suggest/profile.h"

#include "suggest/type_evidence.h"
#include "value/scan.h"

/* A column is given up as text at this many strays, and one in a hundred values more. */
enum { MOST_STRAYS = 100 };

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
    if (profile->strays > MOST_STRAYS + profile->values / 100) profile->ruled_out = GK_AS_ANYTHING;
}

static void add_clue(gk_profile *profile, gk_clue clue) {
    bool first = profile->values == profile->strays;
    profile->ruled_out |= GK_AS_ANYTHING & ~clue.readings;
    profile->seen |= clue.seen;
    if (first || clue.integer < profile->least) profile->least = clue.integer;
    if (first || clue.integer > profile->most) profile->most = clue.integer;
}

void gk_profile_add(gk_profile *profile, const gk_field *field) {
    gk_bytes text = gk_text_trim(gk_field_bytes(field));
    profile->empty += text.size == 0;
    if (text.size == 0 || (!field->quoted && take_marker(profile, text))) return;
    unsigned word = profile->bools == profile->values ? gk_clue_bool(text) : 0;
    profile->bools += word != 0;
    profile->bool_words |= word;
    gk_clue clue = gk_clue_of(text, ~profile->ruled_out);
    if (clue.readings & ~profile->ruled_out)
        add_clue(profile, clue);
    else
        add_stray(profile, text);
    profile->values++;
    profile->endings |= gk_clue_take_ending(&text);
    gk_kmv_sample_add(&profile->sample, text);
}

gk_bytes gk_profile_identity(const gk_field *field) {
    gk_bytes text = gk_text_trim(gk_field_bytes(field));
    gk_clue_take_ending(&text);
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
    return profile->strays ? GK_STRING : narrowest(~profile->ruled_out);
}

const char *gk_profile_doubt(const gk_profile *profile, bool semicolons) {
    unsigned open = ~profile->ruled_out;
    gk_type type = gk_profile_type(profile);
    if (type == GK_STRING || type == GK_INT) return NULL;
    if (type == GK_BOOL) return gk_clue_bools_are_clear(profile->bool_words) ? NULL : "";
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
    bool few = profile->strays && profile->strays * 3 <= profile->values;
    return few && type != GK_STRING ? type : GK_NULL;
}

bool gk_profile_is_whole(const gk_profile *profile) {
    return gk_profile_type(profile) == GK_FLOAT && !(profile->ruled_out & GK_AS_WHOLE);
}
