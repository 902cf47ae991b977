#include "suggest/composite.h"

#include <math.h>

enum { MAX_CHOICES = 7, SLOTS = 4 * GK_BATCH_ROWS, BY_PART = 'P' };

/* Returns how many different tuples the first rows have. With `to_repeat` it stops at a repeat. */
static size_t count_tuples(gk_suggest_column *const *columns, size_t count, bool to_repeat) {
    uint16_t slots[SLOTS] = {0};
    uint64_t tuples[GK_BATCH_ROWS];
    size_t different = 0;
    for (size_t row = 0; row < columns[0]->table->first_rows && !(to_repeat && different < row);
         row++) {
        uint64_t hash = 0;
        for (size_t i = 0; i < count; i++)
            hash = (hash ^ hash >> 29 ^ columns[i]->first_hashes[row]) * 0x9E3779B97F4A7C15U;
        size_t at = hash >> 52;
        while (slots[at] && tuples[slots[at] - 1] != hash)
            at = (at + 1) % SLOTS;
        if (slots[at]) continue;
        tuples[different++] = hash;
        slots[at] = (uint16_t)different;
    }
    return different;
}

bool gk_rows_may_differ(gk_suggest_column *const *columns, size_t count) {
    const gk_kmv_sample *pairs = &columns[0]->table->pairs;
    if (count == 2 && columns[0]->number + columns[1]->number == 1 && pairs->count &&
        gk_kmv_sample_unique_share(pairs) < 1)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!columns[i]->first_hashes) return true;
    return count_tuples(columns, count, true) == columns[0]->table->first_rows;
}

static bool is_reference(const gk_suggest_column *column) {
    return gk_column_is_link(column) || gk_column_is(column, GK_NAME_ID);
}

bool gk_column_is_ordinal(const gk_suggest_column *column) {
    return gk_column_is(column, GK_NAME_ORDINAL) && !gk_column_is(column, GK_NAME_TIME) &&
           !gk_column_is_link(column);
}

static bool may_be_part(const gk_suggest_column *column) {
    bool typed =
        column->type == GK_INT || column->type == GK_STRING || gk_type_has_date(column->type);
    bool early = column->number < 3 && !gk_column_is(column, GK_NAME_MEASURE);
    return column->first_hashes && typed && !column->is_list && !column->format &&
           !column->choice.link.sliced && !gk_column_absent(column) &&
           column->profile.sample.count != 1 &&
           (is_reference(column) || gk_column_is(column, GK_NAME_ORDINAL | GK_NAME_CODE) || early);
}

typedef struct {
    gk_suggest_column *columns[MAX_CHOICES];
    double values[MAX_CHOICES]; /* how many different ones each has in the first rows */
    size_t count;
} choices;

typedef struct {
    gk_suggest_column *parts[MAX_CHOICES];
    size_t count;
    double score;
    bool unsure;
} proposal;

/* Rows that differ say something only if chance would have made some alike, or if the names promise
 * a key. A column with one value in the first rows has others later, so it must be a part. */
static proposal propose(const choices *all, unsigned subset) {
    proposal p = {.score = -INFINITY};
    double rows = (double)all->columns[0]->table->first_rows;
    double collisions = rows * rows / 2;
    size_t ordinals = 0;
    size_t references = 0;
    size_t places = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (!(subset >> i & 1) && all->values[i] == 1) return p;
        if (!(subset >> i & 1)) continue;
        if (all->values[i] == rows && rows > 3) return p;
        p.parts[p.count++] = all->columns[i];
        collisions /= all->values[i];
        ordinals += gk_column_is_ordinal(all->columns[i]);
        references += is_reference(all->columns[i]);
        places += all->columns[i]->number;
    }
    bool leading = places == p.count * (p.count - 1) / 2;
    bool promised = (ordinals && ordinals + references >= p.count && (references || leading)) ||
                    (leading && references == p.count);
    if (p.count <= gk_max(all->columns[0]->table->false_key_size, 1) ||
        p.count > GK_MOST_KEY_COLUMNS || (collisions < 3 && !promised) ||
        !gk_rows_may_differ(p.parts, p.count))
        return p;
    p.score = 2.0 * (ordinals > 0) + 2.0 * promised + leading - 3.0 * (double)p.count -
              0.2 * (double)places;
    p.unsure = !promised || (!ordinals && (collisions < 1 || all->count > p.count));
    return p;
}

static void choose_composite_key(gk_suggest_table *table) {
    choices all = {.count = 0};
    proposal best = {.score = -INFINITY};
    gk_suggest_column *column;
    if (table->dump || table->false_keys > 1 || table->first_rows < 2 ||
        (table->choice.key_count &&
         (!table->choice.key_unsure || table->choice.key[0]->choice.incoming > 0 ||
          table->choice.space || table->choice.key[0]->number == 0)))
        return;
    for (size_t i = 0; all.count < MAX_CHOICES && (column = gk_column_at(&table->columns, i));
         i++) {
        if (!may_be_part(column)) continue;
        all.values[all.count] = (double)count_tuples(&column, 1, false);
        all.columns[all.count++] = column;
    }
    for (unsigned subset = 3; subset < 1U << all.count; subset++) {
        proposal next = propose(&all, subset);
        if (next.score > best.score) best = next;
    }
    if (best.score == -INFINITY) return;
    memcpy(table->choice.key, best.parts, best.count * sizeof(void *));
    table->choice.key_count = best.count;
    table->choice.key_unsure = best.unsure;
}

static gk_phrase phrase_of(const gk_suggest_column *column, size_t start) {
    return gk_words_join(&column->words, start, column->words.count);
}

static bool mentions(const gk_words *words, const gk_suggest_table *table) {
    return table->words.count &&
           gk_words_find(words, table->words.singular[table->words.count - 1]) < words->count;
}

/* Returns the part that is the table's own, and no reference: the one that has its name, or else
 * the last. A join table has none. */
static const gk_suggest_column *own_part(const gk_suggest_table *table) {
    const gk_suggest_column *own = NULL;
    for (size_t i = 0; table->choice.key_count > 1 && i < table->choice.key_count; i++) {
        const gk_suggest_column *part = table->choice.key[i];
        if (!gk_column_is_link(part) && !(own && mentions(&own->words, table))) own = part;
    }
    return own;
}

/* Finds the column that stands for a part, beside one whose first `prefix` words are a role. */
static gk_suggest_column *find_part(const gk_suggest_column *beside, size_t prefix,
                                    const gk_suggest_column *part) {
    gk_phrase role = gk_words_join(&beside->words, 0, prefix);
    gk_suggest_column *best = NULL;
    gk_suggest_column *column;
    int most = 0;
    for (size_t i = 0; (column = gk_column_at(&beside->table->columns, i)); i++) {
        size_t skipped = prefix ? gk_words_match(&column->words, 0, role.text) : 0;
        bool same = strcmp(phrase_of(column, skipped).text, phrase_of(part, 0).text) == 0;
        bool alike =
            part->choice.link.target && part->choice.link.target == column->choice.link.target;
        int rank = same || alike ? 1 + same + 2 * (skipped > 0) : 0;
        if (rank <= most || column == beside || gk_column_is_many(column) ||
            column->type != part->type)
            continue;
        best = column;
        most = rank;
    }
    return best;
}

/* Returns a link to the table if every part of its key has a column here. */
static gk_link match_key(gk_suggest_column *column, size_t prefix, gk_suggest_table *target) {
    const gk_suggest_column *own = own_part(target);
    gk_link link = {target, .part_count = target->choice.key_count};
    size_t own_keys = 0;
    if (!own || strcmp(phrase_of(own, 0).text, phrase_of(column, prefix).text) != 0 ||
        (target == column->table && !prefix))
        return (gk_link){0};
    for (size_t i = 0; i < link.part_count; i++) {
        const gk_suggest_column *part = target->choice.key[i];
        gk_suggest_column *found = link.parts[i] =
            part == own ? column : find_part(column, prefix, part);
        if (!found || (found->profile.sample.count &&
                       gk_kmv_sample_overlap(&found->profile.sample, &part->profile.sample) < 0.5))
            return (gk_link){0};
        own_keys += gk_column_is_key(found);
    }
    bool named = mentions(&column->words, target) ||
                 (target != column->table &&
                  gk_words_find(&column->table->words, gk_words_phrase(&target->words).text) <
                      column->table->words.count);
    bool twin = own_keys == link.part_count && own_keys == column->table->choice.key_count;
    bool contains = own_keys == link.part_count || !gk_column_is_key(column);
    link.weight = named + 0.5 * mentions(&own->words, target);
    link.unsure = !named && !prefix;
    bool likely = named ||
                  (gk_column_is_ordinal(own) && !gk_column_is(own, GK_NAME_MEASURE) && contains) ||
                  prefix;
    return likely && !(twin && (!named || mentions(&column->words, column->table))) ? link
                                                                                    : (gk_link){0};
}

/* A part loses its own reference, which the composite one implies, unless that is sure and the
 * composite one is unsure or absent from other rows. */
static void choose_composite_link(const gk_suggestion *suggestion, gk_suggest_column *column) {
    gk_link best = {0};
    uint32_t tables[GK_MAX_HOLDERS];
    if (column->is_no_composite || !column->profile.values || gk_column_is_many(column) ||
        (gk_column_is_link(column) && !column->choice.link.unsure))
        return;
    for (size_t prefix = 0; prefix < column->words.count; prefix++)
        for (size_t i =
                 gk_suggest_find_name(suggestion, BY_PART, phrase_of(column, prefix).text, tables);
             i--;) {
            gk_link link = match_key(column, prefix, gk_table_at(&suggestion->tables, tables[i]));
            bool tie = best.target && link.target && best.weight == link.weight;
            if (link.target && (!best.target || link.weight > best.weight)) best = link;
            best.unsure |= tie;
        }
    if (!best.target) return;
    for (size_t i = 0; i < best.part_count; i++) {
        gk_link *single = &best.parts[i]->choice.link;
        if (single->part_count || single->members.size || best.target == column->table) continue;
        if (single->unsure ||
            (!best.unsure && gk_column_absent(best.parts[i]) == gk_column_absent(column)))
            *single = (gk_link){0};
    }
    gk_buf_release(&column->choice.link.members);
    column->choice.link = best;
    best.target->choice.key_unsure &= best.unsure;
}

void gk_choose_composites(gk_suggestion *suggestion) {
    gk_suggest_column *column;
    for (size_t i = 0; i < suggestion->input_tables; i++) {
        gk_suggest_table *table = gk_table_at(&suggestion->tables, i);
        choose_composite_key(table);
        if (own_part(table))
            gk_suggest_index_name(suggestion, BY_PART, phrase_of(own_part(table), 0).text, i);
    }
    for (size_t i = 0; i < suggestion->input_tables; i++)
        for (size_t j = 0;
             (column = gk_column_at(&gk_table_at(&suggestion->tables, i)->columns, j)); j++)
            choose_composite_link(suggestion, column);
}
