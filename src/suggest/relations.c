#include "suggest/relations.h"

#include <math.h>

#include "suggest/evidence.h"
#include "suggest/types.h"

/* A column that is named as a reference gets a comment on a reading this far behind. */
#define REMOTE (-4.5)

static bool outranks(const gk_suggest_column *a, const gk_suggest_column *b) {
    if (a->key_prior != b->key_prior) return a->key_prior > b->key_prior;
    return a->profile.values != b->profile.values ? a->profile.values > b->profile.values
                                                  : a->candidate < b->candidate;
}

/* Of two unique columns that fit each other, only the weaker refers to the stronger. */
static bool is_possible(const gk_suggest_column *column, const gk_fit *fit) {
    const gk_fit *back;
    if (fit->key->is_no_key || column->is_no_link) return false;
    for (size_t i = 0; column->candidate && (back = gk_fit_at(fit->key, i)) && back->weight > 0;
         i++)
        if (back->key == column) return outranks(fit->key, column);
    return true;
}

/* Returns a column's best fit as it is weighed before any key is chosen, or NULL. */
static const gk_fit *first_possible_fit(const gk_suggest_column *column, bool skip_foreign) {
    const gk_fit *fit;
    for (size_t i = 0; (fit = gk_fit_at(column, i)); i++)
        if (is_possible(column, fit) && !(skip_foreign && fit->key->choice.is_foreign)) break;
    return fit;
}

static void count_incoming(const gk_buf *columns) {
    const gk_suggest_column *column;
    for (size_t i = 0; (column = gk_column_at(columns, i)); i++) {
        const gk_fit *fit = first_possible_fit(column, true);
        if (fit) fit->key->choice.incoming = fmax(fit->key->choice.incoming, fit->weight);
        count_incoming(&column->slices);
    }
}

/* A column that is plainly the key may lack a value in a few rows. */
static void choose_key(gk_suggest_table *table) {
    double best = GK_POSSIBLE_KEY - 0.01;
    gk_suggest_column *column;
    for (size_t i = 0; (column = gk_column_at(&table->columns, i)); i++) {
        uint64_t allowed =
            column->key_prior >= GK_SURE_KEY && table->rows > 3 ? 1 + table->rows / 100 : 0;
        bool usable =
            column->candidate && !column->is_no_key && gk_column_absent(column) <= allowed;
        if (!usable || gk_weigh_key(column) <= best) continue;
        best = gk_weigh_key(column);
        table->choice.key[0] = column;
        table->choice.key_count = 1;
        table->choice.key_unsure = best < GK_SURE_KEY;
    }
}

void gk_choose_keys(gk_suggestion *suggestion) {
    gk_suggest_column *key;
    for (size_t i = 0; (key = gk_column_at(&suggestion->candidates, i)); i++) {
        const gk_fit *fit = first_possible_fit(key, false);
        key->choice.is_foreign = fit && fit->weight > GK_SURE_LEAD && fit->key->table != key->table;
    }
    for (size_t i = 0; i < gk_table_count(suggestion); i++)
        count_incoming(&gk_table_at(&suggestion->tables, i)->columns);
    for (size_t i = 0; i < gk_table_count(suggestion); i++)
        choose_key(gk_table_at(&suggestion->tables, i));
}

static bool is_whole_key(const gk_suggest_column *key) {
    return gk_single_key(key->table) == key;
}

/* A reference can make a missing vertex only by its key, so one by another column must find all. */
static bool is_usable(const gk_suggest_column *column, const gk_fit *fit) {
    return is_possible(column, fit) &&
           (is_whole_key(fit->key) ||
            (fit->share == 1 && fit->key->profile.values >= 5 && !column->sliced_from &&
             !fit->key->parent && fit->key->table->choice.key_count &&
             gk_kmv_sample_unique_share(&fit->key->profile.sample) == 1));
}

static bool are_disjoint(const gk_suggest_column *a, const gk_suggest_column *b) {
    return gk_kmv_sample_overlap(&a->profile.sample, &b->profile.sample) == 0;
}

/* Gathers the tables whose keys differ from each other, and each have some of the column's values.
 * Returns the share of those that they have together. */
static double gather_members(const gk_suggest_column *column, gk_buf *members) {
    uint64_t found[GK_KMV_SAMPLE_SIZE / 64] = {0};
    double share = 0;
    const gk_fit *fit;
    for (size_t i = 0; (fit = gk_fit_at(column, i)); i++) {
        bool fresh = is_possible(column, fit) && is_whole_key(fit->key) &&
                     !fit->key->choice.is_foreign && !fit->key->table->overlaps &&
                     fit->key->key_prior >= GK_POSSIBLE_KEY;
        const gk_suggest_table *other;
        for (size_t j = 0; j < GK_COUNT(found); j++)
            fresh = fresh && !(found[j] & fit->matched[j]);
        for (size_t j = 0; fresh && (other = gk_table_at(members, j)); j++)
            fresh = are_disjoint(other->choice.key[0], fit->key);
        if (!fresh) continue;
        for (size_t j = 0; j < GK_COUNT(found); j++)
            found[j] |= fit->matched[j];
        gk_buf_add(members, &fit->key->table, sizeof(void *));
        share += fit->share;
    }
    return share > 0.9999 ? 1 : share;
}

/* Makes one id space of several tables, and of those with which they share one already. */
static void share_space(gk_suggestion *suggestion, const gk_buf *members) {
    gk_suggest_table *space = NULL;
    gk_suggest_table *member;
    for (size_t i = 0; !space && (member = gk_table_at(members, i)); i++)
        space = member->choice.space;
    if (!space && !(space = gk_suggest_imply_table(suggestion, &(gk_words){0}, "id"))) return;
    space->choice.is_space = true;
    for (size_t i = 0; (member = gk_table_at(members, i)); i++) {
        gk_suggest_table *old = member->choice.space;
        gk_suggest_table *other;
        member->choice.space = space;
        member->choice.is_target = true;
        for (size_t j = 0; old && old != space && (other = gk_table_at(&suggestion->tables, j));
             j++)
            if (other->choice.space == old || other == old) other->choice.space = space;
    }
}

static void consider_union(gk_suggestion *suggestion, gk_suggest_column *column) {
    gk_link *link = &column->choice.link;
    double share = gather_members(column, &link->members);
    double weight =
        GK_LENGTH(void *, &link->members) > 1 && share >= 0.8 ? gk_weigh_union(column, share) : 0;
    suggestion->failed |= link->members.failed;
    if (weight <= link->weight) {
        gk_buf_release(&link->members);
        return;
    }
    *link = (gk_link){gk_table_at(&link->members, 0), .members = link->members, .weight = weight,
                      .unsure = weight < GK_SURE_LEAD};
    share_space(suggestion, &link->members);
}

static void choose_target(gk_suggest_column *column) {
    const gk_fit *best = NULL;
    const gk_fit *second = NULL;
    double weights[2] = {-INFINITY, -INFINITY};
    const gk_fit *fit;
    for (size_t i = 0; (fit = gk_fit_at(column, i)) && fit->weight > REMOTE - 1; i++) {
        double weight = is_usable(column, fit) ? gk_weigh_in_context(column, fit) : -INFINITY;
        bool other = !best || best->key->table != fit->key->table;
        if (weight > weights[0] && other) second = best, weights[1] = weights[0];
        if (weight > weights[0])
            best = fit, weights[0] = weight;
        else if (weight > weights[1] && other)
            second = fit, weights[1] = weight;
    }
    gk_link *link = &column->choice.link;
    bool promises = gk_column_is(column, GK_NAME_ID | GK_NAME_PEER | GK_NAME_ACTOR) &&
                    !gk_column_is_key(column);
    if (!best) return;
    if (weights[0] > 0) {
        *link = (gk_link){best->key->table, .by = is_whole_key(best->key) ? NULL : best->key,
                          .weight = weights[0],
                          .unsure = weights[0] - fmax(weights[1], 0) < GK_SURE_LEAD,
                          .has_sentinel = gk_has_sentinel(column, best->key)};
        best->key->choice.incoming = fmax(best->key->choice.incoming, weights[0]);
        if (weights[1] > 0 && is_whole_key(second->key)) link->alternative = second->key->table;
    } else if (weights[0] > (promises && best->share > 0.9 ? REMOTE : -GK_SURE_LEAD) &&
               is_whole_key(best->key)) {
        *link = (gk_link){.alternative = best->key->table, .unsure = true};
    }
}

/* A column is read by its slices if they name their targets, unless it fits one key as it stands.
 */
static void consider_slices(gk_suggest_column *column) {
    gk_link *link = &column->choice.link;
    uint64_t named = 0;
    gk_suggest_column *slice;
    if (column->prefixed && link->weight > GK_SURE_LEAD) return;
    for (size_t i = 0; (slice = gk_column_at(&column->slices, i)); i++) {
        choose_target(slice);
        if (slice->choice.link.target && gk_fit_at(slice, 0)->by_name > 1)
            named += slice->profile.values;
    }
    if (3 * named < column->profile.values || !named || column->is_no_link ||
        gk_column_is_key(column))
        return;
    *link = (gk_link){.sliced = true, .weight = INFINITY};
    for (size_t i = 0; (slice = gk_column_at(&column->slices, i)); i++)
        link->unsure |= slice->choice.link.unsure;
}

/* Beside a reference by key, one by another column to the same table is a copy. */
static void drop_copies(const gk_suggest_table *table) {
    gk_suggest_column *column;
    const gk_suggest_column *other;
    for (size_t i = 0; (column = gk_column_at(&table->columns, i)); i++) {
        gk_link *link = &column->choice.link;
        for (size_t j = 0; link->by && (other = gk_column_at(&table->columns, j)); j++)
            if (other->choice.link.target == link->target && !other->choice.link.by)
                *link = (gk_link){0};
        if (link->by && link->target != table)
            for (size_t j = 0; link->by && (other = gk_column_at(&link->target->columns, j)); j++)
                if (other->choice.link.target == table && !other->choice.link.by)
                    *link = (gk_link){0};
    }
}

static gk_suggest_column *key_for(const gk_link *link) {
    return link->by ? link->by : link->target->choice.key[0];
}

/* 12.0 finds 12 only among ints, so a key of text must spell its numbers as the reference does. */
static void drop_misspelled(gk_suggest_column *column) {
    gk_link *link = &column->choice.link;
    const gk_suggest_column *key = link->target && !link->part_count ? key_for(link) : NULL;
    if (!key || !key->profile.endings || !(column->profile.endings & ~key->profile.endings) ||
        !(key->type == GK_STRING || key->choice.as_text))
        return;
    gk_buf_release(&link->members);
    *link = (gk_link){.alternative = link->target, .unsure = true};
    column->choice.spelled_differently = true;
}

/* Text that refers to ints makes those text, which a doubtful reference is not worth. */
static void settle_text_reference(gk_suggest_column *column) {
    gk_link *link = &column->choice.link;
    if (link->unsure && !link->members.size && key_for(link)->type != GK_STRING &&
        column->profile.wholes < column->profile.values)
        *link = (gk_link){.alternative = link->by ? NULL : link->target, .unsure = true};
    else
        key_for(link)->choice.as_text = true;
}

void gk_choose_links(gk_suggestion *suggestion) {
    gk_suggest_column *column;
    for (size_t i = 0; i < suggestion->input_tables; i++) {
        const gk_suggest_table *table = gk_table_at(&suggestion->tables, i);
        for (size_t j = 0; (column = gk_column_at(&table->columns, j)); j++) {
            gk_link *link = &column->choice.link;
            choose_target(column);
            if (column->selector) consider_slices(column);
            if (!link->sliced && !gk_column_is_key(column)) consider_union(suggestion, column);
            if (column->prefixed && !link->members.size) consider_slices(column);
            if (link->target && column->type == GK_STRING) settle_text_reference(column);
        }
    }
    for (size_t i = 0; i < suggestion->input_tables; i++) {
        const gk_suggest_table *table = gk_table_at(&suggestion->tables, i);
        drop_copies(table);
        for (size_t j = 0; (column = gk_column_at(&table->columns, j)); j++)
            drop_misspelled(column);
    }
}

/* A reference is read as its key's type, so the key is text if any that refers to it is. A marker
 * in a reference stands for none, unless a key is spelled so. */
static void agree(gk_suggest_column *column, gk_suggest_column *key) {
    const gk_profile *own = &column->profile;
    const gk_profile *of = &key->profile;
    unsigned keys = (of->bare_markers | of->quoted_markers) & ~key->nulls;
    key->choice.as_text |= column->type == GK_STRING && (own->values || !key->table->inputs.size);
    if (column->table->kind == GK_TABLE_CSV && !gk_column_is_key(column) && !column->is_list)
        column->nulls = (own->bare_markers | own->quoted_markers) & ~keys;
    if ((own->spaced || of->spaced) && !gk_column_is_many(column))
        column->choice.trimmed = own->spaced, key->choice.trimmed = of->spaced && !key->parent;
}

static void agree_in_columns(const gk_buf *columns) {
    gk_suggest_column *column;
    for (size_t i = 0; (column = gk_column_at(columns, i)); i++) {
        const gk_link *link = &column->choice.link;
        if (link->sliced) agree_in_columns(&column->slices);
        if (link->target && !link->part_count) agree(column, key_for(link));
        if (link->by) link->by->choice.indexed = true;
        for (size_t j = 0; link->target && j < link->part_count; j++) {
            link->parts[j]->choice.is_part = true;
            agree(link->parts[j], link->target->choice.key[j]);
        }
    }
}

/* An id space takes its members' name for their keys, if they have one. */
static void agree_with_space(const gk_suggest_table *table, gk_suggest_table *space) {
    const gk_suggest_column *own = table->choice.key[0];
    gk_suggest_column *key = space->choice.key[0];
    key->choice.as_text |= own->choice.as_text || own->type == GK_STRING;
    key->name = !space->rows++ || strcmp(key->name, own->name) == 0 ? own->name : "node_id";
}

void gk_agree_on_keys(gk_suggestion *suggestion) {
    gk_suggest_table *table;
    for (size_t i = 0; (table = gk_table_at(&suggestion->tables, i)); i++)
        agree_in_columns(&table->columns);
    for (size_t i = 0; i < suggestion->input_tables; i++) {
        table = gk_table_at(&suggestion->tables, i);
        if (table->choice.space) agree_with_space(table, table->choice.space);
        gk_choose_source_nulls(table);
    }
}
