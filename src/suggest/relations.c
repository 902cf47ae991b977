#include "suggest/relations.h"

#include <math.h>

#include "suggest/tables.h"

#define FROM_WORDS " from source src start origin follower sender out "
#define TO_WORDS " to target dst dest destination end followed followee recipient receiver in "
#define SELF_WORDS " parent child manager boss supervisor report mother father spouse mentor reply "
#define ROLE_WORDS FROM_WORDS TO_WORDS SELF_WORDS " friend owner author creator by a b "
#define SLIGHT_WORDS " in out a b "
#define MEASURE_WORDS                                                                              \
    " time timestamp ts date year month week day hour minute second valid age price amount count " \
    "total quantity "

/* How well a column fits as a reference. */
typedef enum { UNFIT, POSSIBLE, LIKELY, NAMED } fit;

typedef struct {
    gk_suggest_table *table;
    fit fit;
    double score; /* breaks ties */
} choice;

static bool is_id(const gk_suggest_column *column) {
    return gk_words_end_with(&column->words, GK_ID_WORDS) ||
           (column->words.count && strcmp(column->words.singular[0], "id") == 0);
}

static bool is_bare_id(const gk_suggest_column *column) {
    return is_id(column) && column->words.count == 1;
}

/* Returns whether one of a column's words says what part a vertex plays. In start_time the word
 * describes a measure, and in units_in_stock it is only grammar. */
static bool has_role(const gk_suggest_column *column, const char *list) {
    const gk_words *words = &column->words;
    size_t count = words->count - gk_words_end_with(words, GK_ID_WORDS " node vertex ");
    if (gk_words_any(words, MEASURE_WORDS)) return false;
    for (size_t i = 0; i < count; i++)
        if (gk_word_is_listed(words->singular[i], list) &&
            (count == 1 || !gk_word_is_listed(words->singular[i], SLIGHT_WORDS)))
            return true;
    return false;
}

/* Returns whether a column of ints has a plural name, as `users` has in a table of teams. */
static bool is_count(const gk_suggest_column *column) {
    const gk_words *words = &column->words;
    return column->type == GK_INT && words->count &&
           strcmp(words->written[words->count - 1], words->singular[words->count - 1]) != 0;
}

/* Returns the share of the table's name that the words have. */
static double name_share(const gk_suggest_table *table, const gk_words *words) {
    return (double)gk_words_shared(&table->words, words) / (double)gk_max(table->words.count, 1);
}

static bool is_numeric(const gk_suggest_column *column) {
    return column->type == GK_INT || column->near_type == GK_INT || column->digits;
}

/* Returns whether so many of the column's values would hardly be keys by chance. */
static bool is_significant(const gk_suggest_column *column, const gk_suggest_column *key,
                           double share) {
    const gk_profile *of = &key->profile;
    if (!is_numeric(key) && !is_numeric(column))
        return share >= 0.5 && (of->values > 1 || is_id(key));
    double density = (double)of->values / ((double)of->most - (double)of->least + 1);
    /* A few far keys must not hide that the keys around the column's values are dense. */
    density = fmax(density, share * (double)column->profile.sample.count /
                                ((double)column->profile.most - (double)column->profile.least + 1));
    bool small = column->profile.most < 10000 && column->profile.least > -10000;
    return share >= 0.5 && !(small && of->values > 50) &&
           pow(density / share, share * (double)column->profile.sample.count) < 1e-3 &&
           density < 0.2;
}

static choice score_reference(const gk_suggestion *suggestion, const gk_suggest_table *table,
                              const gk_suggest_column *column, gk_suggest_table *target,
                              const gk_suggest_column *key) {
    if (column == key || (column->type != GK_STRING && column->type != GK_INT) ||
        (is_bare_id(column) && column == table->columns))
        return (choice){0};
    double share = gk_suggest_containment(suggestion, column, key);
    double in_column = name_share(target, &column->words);
    double in_file = target == table ? 0 : name_share(target, &table->words);
    bool same_name = !is_bare_id(key) && !target->headerless &&
                     gk_names_match_loosely(gk_bytes_of(column->name), gk_bytes_of(key->name));
    bool refers =
        is_id(column) || has_role(column, ROLE_WORDS) ||
        (!is_count(column) && (column->words.count <= target->words.count ||
                               (share >= 0.5 && gk_words_shared(&key->words, &column->words))));
    bool self = has_role(column, SELF_WORDS);
    choice made = {
        target, UNFIT,
        share + 2 * in_column + 0.2 * in_column * (double)target->words.count + in_file +
            same_name + (self && target == table) +
            0.1 * (in_file > 0 && gk_words_find(&table->words, target->words.singular[0]) == 0)};
    if (share == 0 || (target == table && same_name)) return made;
    if (target != table &&
        ((same_name && (is_id(key) || share >= 0.5)) || (in_column == 1 && refers)))
        made.fit = NAMED;
    else if (is_significant(column, key, share) ||
             (share >= 0.6 && has_role(column, ROLE_WORDS) && (in_file > 0 || self)))
        made.fit = LIKELY;
    else if (share >= 0.6)
        made.fit = POSSIBLE;
    return made;
}

/* Returns the table that a column most likely refers to. Sets `close` if another fits about as
 * well. */
static choice best_target(const gk_suggestion *suggestion, const gk_suggest_table *table,
                          const gk_suggest_column *column, bool *close) {
    choice best = {0};
    *close = false;
    for (size_t i = 0; i < gk_suggest_table_count(suggestion); i++) {
        gk_suggest_table *target = gk_suggest_table_at(suggestion, i);
        choice other = target->key ? score_reference(suggestion, table, column, target, target->key)
                                   : (choice){0};
        if (other.fit < best.fit || other.fit == UNFIT) continue;
        bool tie = other.fit == best.fit && fabs(other.score - best.score) < 0.05;
        bool wins = other.fit > best.fit || other.score > best.score;
        *close = tie || (*close && !wins);
        if (wins) best = other;
    }
    return best;
}

/* Returns how much a candidate looks like its table's own key. From 3 on, its name alone says
 * so. */
static double key_score(const gk_suggest_table *table, const gk_suggest_column *column) {
    double named = name_share(table, &column->words);
    bool first = column == table->columns;
    if (has_role(column, ROLE_WORDS)) return 0;
    if (is_bare_id(column)) return gk_words_any(&column->words, " id key uuid guid ") ? 4 : 3;
    if (is_id(column)) return 1 + 2.5 * named + 0.2 * first;
    if (gk_words_end_with(&column->words,
                          " email login username handle isbn sku slug url uri iata "))
        return 2 + 0.2 * first;
    return (gk_words_end_with(&column->words, " name title ") ? 0.6 : named / 2) + 0.5 * first;
}

static bool is_referred_to(const gk_suggestion *suggestion, gk_suggest_table *table,
                           const gk_suggest_column *key, fit least) {
    for (size_t i = 0; i < gk_suggest_table_count(suggestion); i++) {
        const gk_suggest_table *other = gk_suggest_table_at(suggestion, i);
        for (const gk_suggest_column *column = other->columns;
             other != table && column < other->columns + other->width; column++)
            if (score_reference(suggestion, other, column, table, key).fit >= least &&
                gk_suggest_containment(suggestion, column, key) >= 0.5 &&
                (!column->candidate || key_score(other, column) < key_score(table, key) ||
                 key_score(other, column) == 0))
                return true;
    }
    return false;
}

/* Returns the candidate key that other tables refer to, or else the one with the best name. */
static gk_suggest_column *best_candidate(const gk_suggestion *suggestion, gk_suggest_table *table,
                                         double *strength) {
    gk_suggest_column *best = NULL;
    *strength = 0;
    for (gk_suggest_column *column = table->columns; column < table->columns + table->width;
         column++) {
        double own = column->candidate ? key_score(table, column) : 0;
        if (own > 0 && is_referred_to(suggestion, table, column, LIKELY))
            own += 4.5;
        else if (own >= 3 && is_referred_to(suggestion, table, column, POSSIBLE))
            own += 1.5;
        if (own <= *strength) continue;
        best = column;
        *strength = own;
    }
    return best;
}

static bool starts_with_two_ends(const gk_suggestion *suggestion, const gk_suggest_table *table) {
    bool close;
    return table->width >= 2 && best_target(suggestion, table, table->columns, &close).fit &&
           best_target(suggestion, table, table->columns + 1, &close).fit;
}

/* A unique column may be a reference too, as in a file of edges with one for each vertex. So the
 * stronger claims are settled first, and a weaker one gives way if it refers to one of those. */
static void choose_keys(const gk_suggestion *suggestion) {
    for (int least = 16; least >= 0; least--) {
        for (size_t i = 0; i < gk_suggest_table_count(suggestion); i++) {
            gk_suggest_table *table = gk_suggest_table_at(suggestion, i);
            if (least == 16) table->best = best_candidate(suggestion, table, &table->strength);
            if (!table->best || table->key || table->strength * 2 <= least) continue;
            bool close;
            double own = key_score(table, table->best);
            fit other = best_target(suggestion, table, table->best, &close).fit;
            table->best->candidate = own >= 3 || (own >= 2 && other < NAMED) ||
                                     (other < LIKELY && !starts_with_two_ends(suggestion, table));
            if (table->best->candidate) table->key = table->best;
            table->key_unsure = table->strength < 2;
            table->best = NULL;
        }
    }
}

/* Returns whether one of the first two columns is named after the target. Beside movie_id, user_id
 * is not a second reference to the movies. */
static bool is_named_by_another(const gk_suggestion *suggestion, const gk_suggest_table *table,
                                gk_suggest_table *target) {
    for (size_t i = 0; i < gk_min(table->width, 2); i++)
        if (score_reference(suggestion, table, &table->columns[i], target, target->key).fit ==
            NAMED)
            return true;
    return false;
}

static void choose_targets(const gk_suggestion *suggestion, gk_suggest_table *table) {
    bool edge_like = !table->key && starts_with_two_ends(suggestion, table);
    for (gk_suggest_column *column = table->columns; column < table->columns + table->width;
         column++) {
        bool close;
        choice best = best_target(suggestion, table, column, &close);
        bool role = has_role(column, ROLE_WORDS);
        if (column == table->key || !best.fit) continue;
        bool end = edge_like && column < table->columns + 2 &&
                   !is_named_by_another(suggestion, table, best.table);
        if (best.fit >= LIKELY || end || (role && !close))
            column->target = best.table;
        else if (role || (is_id(column) && !close))
            column->possible_target = best.table;
        column->unsure = close || best.fit == POSSIBLE;
    }
}

static gk_suggest_column *with_words(gk_suggest_table *table, const char *list, bool linked) {
    for (gk_suggest_column *column = table->columns; column < table->columns + table->width;
         column++)
        if (!column->target != linked && (column->type == GK_STRING || column->type == GK_INT) &&
            has_role(column, list))
            return column;
    return NULL;
}

/* Gives a column a target that no file lists: a table of just a key, named after the column. */
static void imply_target(gk_suggestion *suggestion, gk_suggest_column *column, bool anonymous) {
    gk_words words = anonymous ? (gk_words){0} : column->words;
    words.count -= words.count > 1 && is_id(column);
    for (size_t i = 0; !column->target && i < gk_suggest_table_count(suggestion); i++) {
        gk_suggest_table *table = gk_suggest_table_at(suggestion, i);
        if (!table->inputs.size && table->words.count == words.count &&
            gk_words_shared(&table->words, &words) == words.count)
            column->target = table;
    }
    if (column->target || !(column->target = gk_suggest_add_table(suggestion, 1))) return;
    column->target->words = words;
    column->target->key = column->target->columns;
    *column->target->key = (gk_suggest_column){.name = "id",
                                               .type = column->type,
                                               .given = GK_STRING,
                                               .profile.endings = column->profile.endings};
}

/* Recognises a file of edges between vertices that have no file. */
static void imply_ends(gk_suggestion *suggestion, gk_suggest_table *table) {
    gk_suggest_column *ends[] = {with_words(table, FROM_WORDS, false),
                                 with_words(table, TO_WORDS, false)};
    bool anonymous = ends[0] && ends[1] && ends[0] != ends[1];
    if (table->key && (!anonymous || !table->key_unsure)) return;
    for (size_t i = 0; !anonymous && i < 2; i++) {
        ends[i] = i < table->width ? &table->columns[i] : NULL;
        if (!ends[i] || (!ends[i]->target && (!is_id(ends[i]) || ends[i]->type > GK_INT))) return;
    }
    table->key = NULL;
    for (size_t i = 0; i < 2; i++)
        if (!ends[i]->target) imply_target(suggestion, ends[i], anonymous);
}

bool gk_suggest_is_target(const gk_suggestion *suggestion, const gk_suggest_table *table) {
    for (size_t i = 0; i < gk_suggest_table_count(suggestion); i++)
        for (size_t j = 0; j < gk_suggest_table_at(suggestion, i)->width; j++)
            if (gk_suggest_table_at(suggestion, i)->columns[j].target == table) return true;
    return false;
}

/* Rows are edges if they say from and to, or have no key and just two references, or two alike. */
static void choose_ends(const gk_suggestion *suggestion, gk_suggest_table *table) {
    gk_suggest_column *ends[] = {with_words(table, FROM_WORDS, true),
                                 with_words(table, TO_WORDS, true)};
    bool named = ends[0] && ends[1] && ends[0] != ends[1];
    size_t count = 0;
    for (gk_suggest_column *column = table->columns;
         !named && column < table->columns + table->width; column++) {
        if (!column->target) continue;
        if (count >= 2 && ends[0]->target != ends[1]->target) ends[0] = ends[1];
        if (count < 2 || ends[0] == ends[1]) ends[count > 0] = column;
        count++;
    }
    bool pair = count == 2 || (count > 2 && ends[0]->target == ends[1]->target);
    if (named ? gk_suggest_is_target(suggestion, table) : table->key || !pair) return;
    table->key = NULL;
    table->ends[0] = ends[0];
    table->ends[1] = ends[1];
}

static bool has_text_key(const gk_suggestion *suggestion, const gk_suggest_table *table) {
    for (size_t i = 0; i < gk_suggest_table_count(suggestion); i++) {
        const gk_suggest_table *other = gk_suggest_table_at(suggestion, i);
        for (size_t j = 0; j < other->width; j++)
            if (other->columns[j].target == table && other->columns[j].type == GK_STRING)
                return true;
    }
    return table->key->type == GK_STRING;
}

/* Drops a reference whose numbers are spelled differently from those of a text key, since 12.0
 * finds 12 only among ints. */
static void drop_differently_spelled(const gk_suggestion *suggestion, gk_suggest_table *table) {
    for (gk_suggest_column *column = table->columns; column < table->columns + table->width;
         column++) {
        const gk_suggest_table *target = column->target;
        unsigned endings = target && target->key ? target->key->profile.endings : 0;
        if (!endings || !(column->profile.endings & ~endings) || !has_text_key(suggestion, target))
            continue;
        column->possible_target = target;
        column->target = NULL;
        column->spelled_differently = true;
    }
}

/* A reference is read as its key's type, so the key is text if any that refers to it is. */
static void agree_on_types(gk_suggest_table *table) {
    for (gk_suggest_column *column = table->columns; column < table->columns + table->width;
         column++) {
        bool refers = column->target && gk_suggest_is_reference(table, column);
        if (refers && column->type == GK_STRING) column->target->key->type = GK_STRING;
        if (column->whole && !refers && column != table->key) column->type = GK_FLOAT;
    }
}

void gk_suggest_find_relations(gk_suggestion *suggestion) {
    size_t count = gk_suggest_table_count(suggestion);
    choose_keys(suggestion);
    for (size_t i = 0; i < count; i++)
        choose_targets(suggestion, gk_suggest_table_at(suggestion, i));
    for (size_t i = 0; i < count; i++)
        if (!gk_suggest_is_target(suggestion, gk_suggest_table_at(suggestion, i)))
            imply_ends(suggestion, gk_suggest_table_at(suggestion, i));
    for (size_t i = 0; i < count; i++) {
        drop_differently_spelled(suggestion, gk_suggest_table_at(suggestion, i));
        choose_ends(suggestion, gk_suggest_table_at(suggestion, i));
    }
    for (size_t i = 0; i < count; i++)
        agree_on_types(gk_suggest_table_at(suggestion, i));
}
