#include "suggest/profile.h"

#include <math.h>

#include "base/hash.h"
#include "value/parse/digits.h"
#include "value/scan.h"

/* A float keeps every int below this. */
#define EXACT_LIMIT 1000000000000000

/* What one call has yet to add to its profile. */
typedef struct {
    gk_profile *profile;
    gk_profile_rules rules;
    uint64_t *hashes; /* where the next goes */
    unsigned readings;
    uint64_t run; /* the latest values, which all have those readings */
} pending_counts;

static void end_run(pending_counts *t) {
    for (unsigned bits = t->readings; bits; bits &= bits - 1)
        t->profile->read_as[__builtin_ctz(bits)] += t->run;
    t->profile->values += t->run;
    t->run = 0;
}

GK_INLINE void count_value(pending_counts *t, unsigned readings) {
    if (readings != t->readings) end_run(t);
    t->readings = readings;
    t->run++;
}

GK_INLINE void add_whole(pending_counts *t, int64_t integer) {
    gk_profile *profile = t->profile;
    if (!profile->wholes++) profile->least = profile->most = integer;
    if (__builtin_expect(integer <= profile->least, 0)) {
        profile->at_least = integer < profile->least ? 1 : profile->at_least + 1;
        profile->least = integer;
    }
    profile->most = integer > profile->most ? integer : profile->most;
    *t->hashes++ = gk_hash_of_int(integer);
}

GK_INLINE void add_int(pending_counts *t, int64_t integer) {
    bool exact = integer < EXACT_LIMIT && integer > -EXACT_LIMIT;
    count_value(t, exact ? GK_AS_NUMBER : GK_AS_INT | GK_AS_WHOLE);
    add_whole(t, integer);
    t->profile->endings |= 1;
}

static bool take_marker(gk_profile *profile, gk_bytes text, bool quoted) {
    for (size_t i = 0; text.size < 8 && i < GK_MARKERS; i++) {
        if (*gk_null_markers[i] != (char)text.data[0] ||
            !gk_bytes_equal(text, gk_bytes_of(gk_null_markers[i])))
            continue;
        *(quoted ? &profile->quoted_markers : &profile->bare_markers) |= 1U << i;
        profile->marked[i]++;
        return true;
    }
    return false;
}

static void add_text(pending_counts *t, gk_bytes text, bool quoted, uint64_t row) {
    gk_profile *profile = t->profile;
    size_t size = text.size;
    text = gk_text_trim(text);
    if (text.size == 0) return;
    profile->spaced |= text.size < size;
    bool digit = gk_is_digit(text.data[0]);
    if (!digit && t->rules.markers && take_marker(profile, text, quoted)) return;
    gk_type_evidence evidence =
        t->rules.open ? gk_type_evidence_of(text, t->rules.open) : (gk_type_evidence){0};
    count_value(t, evidence.readings);
    profile->seen |= evidence.seen;
    profile->strings++;
    profile->quoted += quoted;
    if (t->rules.open && !evidence.readings && row - 1 < profile->outlier_row - 1) {
        profile->outlier_row = row;
        profile->outlier = gk_quote(text);
    }
    if (!t->rules.sampled) return;
    int64_t integer;
    unsigned ending = digit || text.data[0] == '-' ? gk_parse_whole(text, &integer) : 0;
    profile->endings |= ending;
    if (ending) {
        add_whole(t, integer);
    } else {
        profile->bytes += text.size;
        *t->hashes++ = gk_hash(text, 0);
    }
}

/* A typed int from 2^63 up is its digits, as text. */
static void add_typed(pending_counts *t, const gk_field *field, uint64_t row) {
    gk_value value = gk_field_value(field);
    if (value.type == GK_INT) {
        add_int(t, value.as.integer);
    } else if (value.type == GK_STRING) {
        add_text(t, gk_value_text(&value), true, row);
    } else if (value.type == GK_FLOAT) {
        bool whole = fabs(value.as.real) < EXACT_LIMIT && value.as.real == trunc(value.as.real);
        count_value(t, GK_AS_POINT | (whole ? GK_AS_WHOLE : 0));
        t->profile->endings |= whole ? 2 : 0;
        if (whole) add_whole(t, (int64_t)value.as.real);
    } else {
        count_value(t, 0);
        t->profile->objects++;
    }
}

/* An int is printed without a zero in front. */
GK_INLINE bool starts_as_int(const gk_field *field) {
    uint8_t first = field->data[field->data[0] == '-'];
    return field->size && (field->size == 1 ? gk_is_digit(first) : first > '0' && first <= '9');
}

size_t gk_profile_add(gk_profile *profile, gk_profile_rules rules, const gk_field *fields,
                      const uint64_t *rows, size_t count, uint64_t *hashes) {
    pending_counts t = {profile, rules, hashes, .readings = GK_AS_NUMBER};
    uint64_t spelled = 0;
    for (size_t i = 0; i < count; i++) {
        const gk_field *field = &fields[i];
        int64_t integer;
        if (field->kind == GK_FIELD_TYPED && field->type == GK_INT) {
            add_int(&t, (int64_t)gk_load64(field->data));
        } else if (starts_as_int(field) && gk_parse_plain_int(gk_field_bytes(field), &integer)) {
            add_int(&t, integer);
            spelled += gk_field_is_text(field);
        } else if (gk_field_is_text(field)) {
            add_text(&t, gk_field_bytes(field), field->quoted, rows ? rows[i] : 1);
        } else {
            add_typed(&t, field, rows ? rows[i] : 1);
        }
    }
    end_run(&t);
    profile->strings += spelled;
    size_t sampled = rules.sampled ? (size_t)(t.hashes - hashes) : 0;
    gk_kmv_sample_add(&profile->sample, hashes, sampled);
    return sampled;
}

static void merge_wholes(gk_profile *profile, const gk_profile *other) {
    if (!other->wholes) return;
    if (!profile->wholes || other->least < profile->least) {
        profile->least = other->least;
        profile->at_least = 0;
    }
    if (!profile->wholes || other->most > profile->most) profile->most = other->most;
    if (other->least == profile->least) profile->at_least += other->at_least;
    profile->wholes += other->wholes;
    profile->endings |= other->endings;
}

void gk_profile_merge(gk_profile *profile, const gk_profile *other) {
    profile->values += other->values;
    profile->strings += other->strings;
    profile->quoted += other->quoted;
    profile->objects += other->objects;
    profile->bytes += other->bytes;
    for (size_t i = 0; i < GK_MARKERS; i++)
        profile->marked[i] += other->marked[i];
    profile->bare_markers |= other->bare_markers;
    profile->quoted_markers |= other->quoted_markers;
    for (size_t i = 0; i < GK_READINGS; i++)
        profile->read_as[i] += other->read_as[i];
    profile->seen |= other->seen;
    profile->spaced |= other->spaced;
    if (other->outlier_row - 1 < profile->outlier_row - 1) {
        profile->outlier_row = other->outlier_row;
        profile->outlier = other->outlier;
    }
    merge_wholes(profile, other);
    gk_kmv_sample_merge(&profile->sample, &other->sample);
}

unsigned gk_profile_readings(const gk_profile *profile, double share) {
    unsigned readings = 0;
    for (size_t i = 0; profile->values && i < GK_READINGS; i++)
        if ((double)profile->read_as[i] >= share * (double)profile->values) readings |= 1U << i;
    return readings;
}

gk_type gk_narrowest_type(unsigned readings) {
    if (readings & GK_AS_BOOL) return GK_BOOL;
    if (readings & GK_AS_INT) return GK_INT;
    if (readings & (GK_AS_POINT | GK_AS_COMMA)) return GK_FLOAT;
    if (!(readings & (GK_AS_DAY_FIRST | GK_AS_MONTH_FIRST))) return GK_STRING;
    return readings & GK_AS_DATE    ? GK_DATE
           : readings & GK_AS_LOCAL ? GK_LOCAL_DATETIME
                                    : GK_DATETIME;
}

uint64_t gk_profile_marked(const gk_profile *profile, unsigned markers) {
    uint64_t count = 0;
    for (size_t i = 0; i < GK_MARKERS; i++)
        count += markers >> i & 1 ? profile->marked[i] : 0;
    return count;
}
