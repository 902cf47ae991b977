#include "suggest/evidence.h"

#include <math.h>

#define ROLES (GK_NAME_END | GK_NAME_PEER | GK_NAME_ACTOR | GK_NAME_STAFF)

/* A fit's `by_name` is above these if the column's name hints at the key's table, points to it, or
 * is just that table's. */
#define NAME_HINTS 2
#define NAME_POINTS 3.5
#define NAME_IS_EXACT 7.4

static double distinct(const gk_suggest_column *column) {
    return fmin(gk_kmv_sample_distinct(&column->profile.sample), (double)column->profile.values);
}

bool gk_is_numeric(const gk_suggest_column *column) {
    return 2 * column->profile.wholes > column->profile.values;
}

/* A plural name for one int, as `users` in a table of teams, is a count. */
static bool is_measure(const gk_suggest_column *column) {
    return gk_column_is(column, GK_NAME_MEASURE) ||
           (gk_column_is(column, GK_NAME_PLURAL) &&
            !gk_column_is(column, GK_NAME_KEY | GK_NAME_KIN |
                                      (column->words.count > 1 ? GK_NAME_VERB : 0)) &&
            gk_is_numeric(column) && !column->is_list);
}

/* pandas writes the numbers of its rows first, without a name. */
static bool is_row_number(const gk_suggest_column *column) {
    const gk_profile *profile = &column->profile;
    return column->number == 0 && !column->sliced_from && !column->table->headerless &&
           column->table->width > 1 &&
           gk_word_is_listed(column->words.singular[0], " column unnamed index ") &&
           column->words.count == 1 && gk_profile_is_whole(profile) &&
           (profile->least == 0 || profile->least == 1);
}

/* Names */

static bool are_roles(const gk_words *words, size_t start, size_t end) {
    for (size_t i = start; i < end; i++)
        if (words->singular[i][1] && !(gk_word_traits(words->singular[i]) & (ROLES | GK_NAME_VERB)))
            return false;
    return true;
}

static bool abbreviates_either(const char *a, const char *b) {
    return gk_word_abbreviates(a, b) || gk_word_abbreviates(b, a);
}

/* Returns, from 0 to 1, how well a column's first `end` words name the first `count` of a name. */
static double likeness(const gk_words *words, size_t end, const gk_words *name, size_t count) {
    if (!end || !count) return 0;
    gk_phrase whole = gk_words_join(name, 0, count);
    gk_phrase own = gk_words_join(words, 0, end);
    size_t size = strlen(whole.text);
    size_t extra = strlen(own.text) - size;
    size_t leading = gk_words_match(words, 0, whole.text);
    const char *last = words->singular[end - 1];
    for (size_t i = 0; i < end; i++)
        if (gk_words_match(words, i, whole.text) == end - i)
            return i ? 0.66 + 0.1 * (double)gk_min(end - i, 3) : 1;
    if (leading && leading < end && are_roles(words, leading, end)) return 0.76;
    if (end == 1 ? abbreviates_either(own.text, whole.text)
                 : gk_word_abbreviates(own.text, whole.text))
        return 0.66;
    for (size_t i = 1; i < count; i++)
        if (gk_words_match(name, i, own.text) == count - i) return 0.6;
    if (size > 3 && strlen(own.text) > size + 2 && strcmp(own.text + extra, whole.text) == 0)
        return 0.6;
    if (count > 1 && *last == *name->singular[0] &&
        gk_word_abbreviates(last + 1, name->singular[count - 1]))
        return 0.6;
    if (abbreviates_either(last, name->singular[count - 1]))
        return end == 1 || count == 1 ? 0.54 : 0.4;
    if (strcmp(last, name->singular[count - 1]) == 0 || gk_words_match(name, 0, own.text))
        return 0.36;
    return !own.text[1] && *own.text == *whole.text ? 0.36 : 0;
}

static bool has_same_name(const gk_suggest_column *column, const gk_suggest_column *key) {
    return key->words.stem && !gk_column_is(key, GK_NAME_BLANK | GK_NAME_CAPTION) &&
           gk_words_equal(&column->words, &key->words);
}

/* A key such as category_id says what its table holds, as the table's own name does. */
static double weigh_name(const gk_suggest_column *column, const gk_suggest_column *key) {
    const gk_words *words = &column->words;
    const gk_words *table = &key->table->words;
    bool is_id = gk_column_is(column, GK_NAME_KEY);
    size_t end = words->stem;
    if (!is_id && end > 1 && key->words.count &&
        strcmp(words->singular[end - 1], key->words.singular[key->words.count - 1]) == 0) {
        is_id = likeness(words, end - 1, table, table->count) > 0;
        end -= is_id;
    }
    double like = likeness(words, end, table, table->count);
    if (gk_column_is(key, GK_NAME_KEY))
        like = fmax(like, 0.94 * likeness(words, end, &key->words, key->words.stem));
    if (end > 1 && are_roles(words, end - 1, end))
        like = fmax(like, 0.9 * likeness(words, end - 1, table, table->count));
    if (has_same_name(column, key)) like = fmax(like, is_id ? 0.94 : 0.8);
    bool own = key->table == column->table && !column->sliced_from && !column->parent;
    if (like == 0 || (own && (like > 0.9 || column->key_prior >= GK_SURE_KEY)) ||
        (!is_id && gk_column_is(column, GK_NAME_BLANK)))
        return -INFINITY;
    if (is_measure(column))
        return like > 0.79 && !gk_column_is(column, GK_NAME_PLURAL) ? 1 : -INFINITY;
    if (column->candidate && like < 1 && key->key_prior < column->key_prior + 1)
        like = fmin(like, 0.36);
    bool mixed = gk_column_is(column, GK_NAME_CODE) && gk_column_is(key, GK_NAME_ID);
    return is_id || gk_column_is(column, GK_NAME_END | GK_NAME_PEER | GK_NAME_VERB)
               ? 9 * like - 1.5 - 1.5 * mixed
               : 7 * like - 3;
}

gk_suggest_column *gk_other_end(const gk_suggest_column *column) {
    unsigned wanted = (column->words.traits & GK_NAME_END) ^ GK_NAME_END;
    gk_suggest_column *best = NULL;
    gk_suggest_column *other;
    size_t least = SIZE_MAX;
    for (size_t i = 0;
         wanted && wanted != GK_NAME_END && (other = gk_column_at(&column->table->columns, i));
         i++) {
        size_t apart = gk_max(i, column->number) - gk_min(i, column->number) +
                       ((other->words.traits ^ column->words.traits) & GK_NAME_KEY ? 4U : 0);
        if ((other->words.traits & GK_NAME_END) != wanted || !gk_column_can_link(other) ||
            apart >= least)
            continue;
        best = other;
        least = apart;
    }
    return best;
}

/* Returns whether a column stands where a file of edges has an end. */
static bool is_leading(const gk_suggest_column *column) {
    const gk_suggest_column *first = gk_column_at(&column->table->columns, 0);
    return !column->sliced_from && column->number < 2 && column->table->width > 1 &&
           !(first->candidate && first->key_prior >= GK_SURE_KEY) && !is_row_number(first);
}

/* Returns the log odds that a column of such a name refers to some table that it does not name. */
static double weigh_kind_of_name(const gk_suggest_column *column) {
    bool narrow = is_leading(column) && column->table->width <= 4;
    if (gk_column_is(column, GK_NAME_DIGITS) || gk_words_are_bare_id(&column->words)) return -6.5;
    if (!column->sliced_from && gk_other_end(column)) return 3;
    if (gk_column_is(column, ROLES | GK_NAME_VERB))
        return gk_column_is(column, GK_NAME_KEY) ? 0.7 : -0.5;
    if (gk_column_is(column, GK_NAME_ID)) return -1;
    if (gk_column_is(column, GK_NAME_CAPTION)) return -5;
    if (gk_column_is(column, GK_NAME_BLANK)) return narrow && !column->candidate ? 1 : -2;
    if (gk_column_is(column, GK_NAME_PEOPLE | GK_NAME_THING | GK_NAME_PLACE) || narrow) return -1.5;
    return gk_column_is(column, GK_NAME_CODE) || column->is_list ? -2.5 : -3.5;
}

/* Person_worksAt_Company names the tables of its first and its second end. */
static double weigh_file_name(const gk_suggest_column *column, const gk_suggest_table *target) {
    const gk_words *file = &column->table->words;
    gk_phrase name = gk_words_phrase(&target->words);
    bool is_end = !column->sliced_from && gk_other_end(column);
    if ((!is_end && !is_leading(column)) || target == column->table || !*name.text) return 0;
    bool is_start = is_end ? gk_column_is(column, GK_NAME_FROM) : column->number == 0;
    double weight = 0;
    for (size_t i = 0; i < file->count; i++) {
        size_t size = gk_words_match(file, i, name.text);
        bool in_place = is_start ? i == 0 : i + size == file->count;
        if (size) weight = fmax(weight, in_place ? 1.5 + 2.5 * (double)gk_min(size, 2) : 1);
    }
    return weight;
}

/* Returns how well a table suits a column that does not name it. */
static double weigh_affinity(const gk_fit_context *context, const gk_suggest_column *column,
                             const gk_suggest_table *target) {
    unsigned own = column->words.traits;
    unsigned its = target->words.traits;
    bool self = target == column->table;
    if ((own & GK_NAME_END || is_leading(column)) && !(own & GK_NAME_THING))
        own |= column->table->words.traits & GK_NAME_KIN ? GK_NAME_ACTOR : 0;
    if (own & GK_NAME_TO) own |= column->table->words.traits & GK_NAME_ACTOR;
    bool person = own & (GK_NAME_ACTOR | GK_NAME_PEOPLE | GK_NAME_STAFF);
    double weight = weigh_file_name(column, target) + (its & GK_NAME_VERTICES ? 2 : 0);
    if (person && its & GK_NAME_PEOPLE)
        weight += 3 + (own & GK_NAME_STAFF ? (its & GK_NAME_STAFF ? 1 : -1.5) : 0);
    else if ((person && context->has_people) || own & (GK_NAME_PEOPLE | GK_NAME_THING))
        weight -= its & GK_NAME_VERTICES ? 0 : 2.2;
    if (own & its & (GK_NAME_PLACE | GK_NAME_THING)) weight += 2.5;
    if (!self) return weight;
    if (own & GK_NAME_PEER) return weight + 4.5;
    return weight +
           (own & GK_NAME_KIN && (its & GK_NAME_PEOPLE || !context->has_people) ? 3 : -1.5);
}

/* Values */

uint64_t gk_chance_step(const gk_suggest_column *column) {
    const gk_kmv_sample *sample = &column->profile.sample;
    uint64_t step = 0;
    for (size_t i = 0; step != 1 && i < sample->count; i++) {
        int64_t value = gk_int_of_hash(sample->hashes[i]);
        if (value < column->profile.least || value > column->profile.most) continue;
        for (uint64_t rest = (uint64_t)value - (uint64_t)column->profile.least; rest;) {
            uint64_t next = step % rest;
            step = rest;
            rest = next;
        }
    }
    return sample->count > 2 && step ? step : 1;
}

bool gk_has_sentinel(const gk_suggest_column *column, const gk_suggest_column *key) {
    return gk_is_numeric(column) && gk_is_numeric(key) && !gk_column_is_many(column) &&
           !column->sliced_from && (column->profile.least == 0 || column->profile.least == -1) &&
           column->profile.least < key->profile.least && column->key_prior < GK_SURE_KEY;
}

static double span(int64_t least, int64_t most) {
    return (double)most - (double)least + 1;
}

bool gk_is_range(const gk_suggest_column *key) {
    const gk_profile *of = &key->profile;
    return gk_profile_is_whole(of) && span(of->least, of->most) == (double)of->values;
}

static bool key_has(const gk_fit_context *context, const gk_suggest_column *key, uint64_t hash) {
    const gk_profile *of = &key->profile;
    if (!gk_is_range(key))
        return gk_containment_has(context->containment, key->candidate - 1, hash);
    return gk_int_of_hash(hash) >= of->least && gk_int_of_hash(hash) <= of->most;
}

/* How a column's sample lies in a key. */
typedef struct {
    double tried;
    double found;
    double by_chance; /* found after a shift */
    int64_t least;    /* of the ints that were found */
    int64_t most;
} overlap;

static overlap find_overlap(const gk_fit_context *context, const gk_suggest_column *column,
                            gk_fit *fit) {
    const gk_profile *own = &column->profile;
    const gk_profile *of = &fit->key->profile;
    bool sentinel = gk_has_sentinel(column, fit->key);
    uint64_t shift = gk_is_numeric(column) ? gk_hash_of_int((int64_t)gk_chance_step(column)) : 0;
    overlap o = {.least = INT64_MAX, .most = INT64_MIN};
    for (size_t i = 0; i < own->sample.count; i++) {
        uint64_t hash = own->sample.hashes[i];
        int64_t value = gk_int_of_hash(hash);
        if (sentinel && value == own->least) continue;
        o.tried++;
        o.by_chance += shift && key_has(context, fit->key, hash + shift);
        if (!key_has(context, fit->key, hash)) continue;
        o.found++;
        fit->matched[i / 64] |= (uint64_t)1 << i % 64;
        if (value < own->least || value > own->most) continue;
        o.least = value < o.least ? value : o.least;
        o.most = value > o.most ? value : o.most;
    }
    if (own->least >= of->least && own->least < o.least) o.least = own->least;
    if (own->most <= of->most && own->most > o.most) o.most = own->most;
    return o;
}

/* Returns the share of a key's values that lie in a range. */
static double coverage(const gk_suggest_column *key, int64_t least, int64_t most) {
    const gk_profile *of = &key->profile;
    if (2 * (double)of->values > span(of->least, of->most))
        return span(least, most) / span(of->least, of->most);
    double inside = 0;
    for (size_t i = 0; i < of->sample.count; i++)
        inside += gk_int_of_hash(of->sample.hashes[i]) >= least &&
                  gk_int_of_hash(of->sample.hashes[i]) <= most;
    return (inside + 0.5) / ((double)of->sample.count + 0.5);
}

/* Small ints lie among any dense keys, so only their range tells. A reference that is spread evenly
 * falls short of its key's range by about two values, a skewed one by some fraction, and one that
 * uses a few values by anything, as an unrelated column does. A key that starts far from 1 is
 * harder to hit by chance. */
static double weigh_range(const gk_suggest_column *column, const gk_suggest_column *key,
                          overlap o) {
    const gk_profile *of = &key->profile;
    if (o.least > o.most) return 0;
    double short_by = -log(fmin(coverage(key, o.least, o.most), 1));
    double rate = fmax(distinct(column) / 2, 0.7);
    double keys = (double)of->values + 1;
    double even = 0.4 * rate * exp(-rate * short_by);
    double skewed = short_by < 1 ? 0.25 / ((short_by + 1 / keys) * log(keys + 1)) : 0;
    double few = 0.25 * exp(-0.7 * short_by);
    double weight = fmax(log((even + skewed + few) / 0.25), distinct(column) > 50 ? -3.5 : -2.5);
    double offset = fabs((double)of->least) / span(of->least, of->most);
    if (weight > 4) weight = 4 + 0.35 * (weight - 4);
    if (weight > 0) weight *= fmax(1 - 10 * (1 - o.found / o.tried), 0);
    return weight + (of->least > 20 ? fmin(log(1 + 8 * offset), 5) * o.found / o.tried : 0);
}

/* Returns the log of how much likelier so many hits are at their own rate than at that of chance.
 */
static double surprise(overlap o, double chance) {
    double share = o.found / o.tried;
    double missed = o.tried - o.found;
    if (share <= chance) return 0;
    double weight =
        o.found * log(share / chance) + (missed > 0 ? missed * log((1 - share) / (1 - chance)) : 0);
    return fmin(weight, 12) * share * share;
}

static double weigh_misses(double share) {
    return share < 1 ? -1.2 - 5 * (1 - share) : 0;
}

static double weigh_values(const gk_suggest_column *column, const gk_suggest_column *key,
                           overlap o) {
    const gk_profile *own = &column->profile;
    double weight =
        weigh_misses(o.found / o.tried) * (o.tried - o.found == 1 && o.found > 5 ? 0.4 : 1);
    /* Of several keys that have all the values, the likelier is one that has few others. */
    double used =
        fmin(distinct(column) * o.found / o.tried / (double)gk_max(key->profile.values, 1), 1);
    if (o.found > 20 && 2 * o.by_chance < o.found)
        weight += 3 * used * used + 0.3 * fmax(log(used), -5);
    if (!gk_is_numeric(column)) {
        double size = (double)own->bytes / (double)gk_max(own->values - own->wholes, 1);
        return weight + surprise(o, size < 1.5   ? 0.6
                                    : size < 2.5 ? 0.25
                                    : size < 3.5 ? 0.05
                                                 : 0.01);
    }
    double density = (double)key->profile.wholes / span(key->profile.least, key->profile.most);
    double near = own->most < 1000 ? 0.3 : 1e-4;
    return weight + weigh_range(column, key, o) +
           surprise(o, fmax(fmax(o.by_chance / o.tried, density), near));
}

/* A column that equals its own row's key is a copy of that, such as a rank. */
static bool copies(const gk_suggest_column *column, const gk_suggest_column *key) {
    size_t equal = 0;
    if (column->table != key->table || !column->first_hashes || !key->first_hashes) return false;
    for (size_t i = 0; i < column->table->first_rows; i++)
        equal += column->first_hashes[i] == key->first_hashes[i];
    return 2 * equal > column->table->first_rows;
}

/* Returns the weight against a fit. It counts that the column is named after another table. Unless
 * its name points to this one, so do values that the key lacks, and values that never repeat. */
static double weigh_doubts(const gk_suggest_column *column, const gk_fit *fit) {
    double weight = column->named_table && column->named_table != fit->key->table &&
                            fit->by_name < NAME_IS_EXACT
                        ? -6
                        : 0;
    if (is_row_number(fit->key)) weight -= gk_column_is(column, GK_NAME_END) ? 3 : 8;
    if (fit->by_name > NAME_POINTS) return weight;
    bool one_each = column->candidate &&
                    column->profile.values > gk_max(20, fit->key->profile.values / 2) &&
                    !is_leading(column) && !gk_column_is(column, GK_NAME_END | GK_NAME_PEER);
    return weight - 6 * (1 - fit->share) - (one_each || column->key_prior >= 5 ? 5 : 0);
}

/* Two tables may well have the same ids or names. So without a name for it, values alone only raise
 * the question whether a table's own id refers to another. */
bool gk_weigh_fit(const gk_fit_context *context, const gk_suggest_column *column,
                  gk_suggest_column *key, gk_fit *fit) {
    *fit = (gk_fit){key, .by_name = weigh_name(column, key)};
    bool is_end = column->sliced_from && gk_other_end(column->sliced_from);
    if (column == key || column->sliced_from == key || (is_end && key->table == column->table) ||
        is_row_number(column) || ((is_measure(column) || is_measure(key)) && fit->by_name < 0) ||
        copies(column, key))
        return false;
    overlap o = find_overlap(context, column, fit);
    if (o.found == 0) return false;
    double unnamed = weigh_kind_of_name(column) - log(fmin(context->tables, 20)) +
                     weigh_affinity(context, column, key->table) + fmin(fmax(fit->by_name, 0), 2.5);
    double named = fit->by_name + 0.5 * weigh_file_name(column, key->table) +
                   (key->table == column->table && gk_column_is(column, GK_NAME_PEER) ? 1 : 0);
    fit->share = o.found / o.tried;
    fit->weight = (is_measure(column) ? named : fmax(named, unnamed)) +
                  weigh_values(column, key, o) + weigh_doubts(column, fit);
    bool is_own = column->key_prior >= 5 || gk_column_is(column, GK_NAME_CAPTION) ||
                  (key->table == column->table &&
                   !gk_column_is(column, ROLES | GK_NAME_VERB | GK_NAME_BLANK));
    if (fit->by_name < NAME_POINTS && column->candidate && is_own)
        fit->weight = fmin(fit->weight, -1);
    return true;
}

/* Context */

/* Beside movie_id, user_id is not a second reference to the movies. */
static bool is_taken(const gk_suggest_column *column, const gk_suggest_table *target) {
    const gk_suggest_column *other;
    for (size_t i = 0; i < 64 && (other = gk_column_at(&column->table->columns, i)); i++) {
        const gk_fit *best = gk_fit_at(other, 0);
        if (other != column && best && best->key->table == target && best->by_name > NAME_POINTS)
            return true;
    }
    return false;
}

static bool leads_clearly(const gk_suggest_column *column, const gk_suggest_column *key) {
    const gk_fit *best = gk_fit_at(column, 0);
    const gk_fit *second = gk_fit_at(column, 1);
    return best && best->key == key && (!second || best->weight - second->weight >= GK_SURE_LEAD);
}

double gk_weigh_in_context(const gk_suggest_column *column, const gk_fit *fit) {
    const gk_suggest_column *key = fit->key;
    const gk_suggest_column *end = column->sliced_from ? NULL : gk_other_end(column);
    double weight = fit->weight;
    if (!gk_column_is_key(key) || key->table->choice.key_count > 1)
        weight -= fit->by_name > NAME_HINTS ? 2 : 4;
    if (!gk_column_is_key(key) && fit->by_name < NAME_HINTS &&
        !gk_column_is(key, GK_NAME_KEY | GK_NAME_HANDLE | GK_NAME_BLANK))
        weight -= 4;
    if (key->choice.is_foreign && fit->by_name < NAME_IS_EXACT) weight -= 5;
    if (fit->by_name < NAME_HINTS && is_taken(column, key->table))
        weight -= gk_column_is(column, ROLES) ? 0.5 : 3;
    if (end && fit->by_name < NAME_HINTS && leads_clearly(end, key)) weight += 1.5;
    return weight;
}

/* That the keys have nothing in common is itself a sign of one id space, unless the column names
 * one of them. */
double gk_weigh_union(const gk_suggest_column *column, double share) {
    for (size_t i = 0; i < GK_LENGTH(gk_fit, &column->fits); i++)
        if (GK_ITEMS(gk_fit, &column->fits)[i].by_name > 5) return -INFINITY;
    return weigh_kind_of_name(column) + weigh_misses(share) + (gk_is_numeric(column) ? 2.5 : 9);
}

/* Keys */

static bool is_counter(const gk_profile *profile) {
    return profile->values > 2 && gk_profile_is_whole(profile) &&
           span(profile->least, profile->most) < 1.5 * (double)profile->values;
}

double gk_weigh_key_prior(const gk_suggest_column *column) {
    const gk_words *words = &column->words;
    const gk_words *table = &column->table->words;
    double like = likeness(words, words->stem, table, table->count);
    double place = column->number == 0 ? 1.5 + is_counter(&column->profile) : 0;
    bool repeats = gk_kmv_sample_unique_share(&column->profile.sample) < 1;
    double name = gk_words_are_bare_id(words)         ? (gk_column_is(column, GK_NAME_ID) ? 5 : 3.5)
                  : gk_column_is(column, GK_NAME_KEY) ? 1 + 4.5 * like
                  : gk_column_is(column, GK_NAME_HANDLE)  ? 3
                  : is_measure(column)                    ? (column->number ? -9 : -3)
                  : like > 0.9                            ? 2
                  : gk_column_is(column, GK_NAME_CAPTION) ? 1
                                                          : 0.3;
    if (is_row_number(column)) return GK_POSSIBLE_KEY;
    if (column->parent) name = gk_column_is(column, ROLES | GK_NAME_PEOPLE) ? -3 : 2;
    if (gk_column_is(column, GK_NAME_END | GK_NAME_PEER | GK_NAME_DIGITS) && like < 0.9) name -= 3;
    if (gk_column_is(column, GK_NAME_BLANK) && column->table->rows >= 50) place *= 1.5;
    return name + place - (repeats ? 2 : 0);
}

double gk_weigh_key(const gk_suggest_column *column) {
    return column->key_prior + fmin(1.5 * column->choice.incoming, 6) -
           (column->choice.is_foreign ? 1 : 0);
}
