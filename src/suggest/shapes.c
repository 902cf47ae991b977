#include "suggest/shapes.h"

#include "base/hash.h"
#include "suggest/composite.h"
#include "suggest/evidence.h"

#define ENTITIES (GK_NAME_ID | GK_NAME_PEOPLE | GK_NAME_THING)

typedef struct {
    gk_suggestion *suggestion;
    gk_string_set implied; /* the names of implied tables, from `first_implied` on */
    size_t first_implied;
    bool has_listed_keys; /* Some file has keys to which nothing refers. */
} shaper;

/* Vertices without a file */

/* Gives a column a target that no file lists. Columns that are named alike get the same. */
static void imply_target(shaper *s, gk_suggest_column *column, gk_words words, const char *key) {
    gk_link *link = &column->choice.link;
    gk_buf name = {0};
    gk_buf_format(&name, "%s %s", gk_words_phrase(&words).text, key);
    uint32_t number =
        name.failed ? GK_NO_NAME : gk_string_set_add(&s->implied, gk_buf_bytes(&name));
    gk_buf_release(&name);
    s->suggestion->failed |= number == GK_NO_NAME;
    if (s->suggestion->failed) return;
    link->target = gk_table_at(&s->suggestion->tables, s->first_implied + number);
    if (!link->target) link->target = gk_suggest_imply_table(s->suggestion, &words, key);
}

/* Returns what a column's name calls its vertices: from_user_id has `user`, and `source` nothing.
 */
static gk_words noun_of(const gk_suggest_column *column) {
    const gk_words *words = &column->words;
    gk_words noun = {0};
    for (size_t i = 0; i < words->stem && !gk_column_is(column, GK_NAME_BLANK); i++) {
        unsigned traits = gk_word_traits(words->singular[i]);
        if (traits & (GK_NAME_END | GK_NAME_VERTICES | GK_NAME_PEER | GK_NAME_CAPTION) ||
            !words->singular[i][1])
            continue;
        memcpy(noun.written[noun.count], words->written[i], GK_MAX_WORD_SIZE);
        memcpy(noun.singular[noun.count++], words->singular[i], GK_MAX_WORD_SIZE);
    }
    return noun;
}

static void imply_slices(shaper *s, gk_suggest_column *column) {
    gk_suggest_column *slice;
    column->choice.link.sliced = true;
    for (size_t i = 0; (slice = gk_column_at(&column->slices, i)); i++)
        if (!slice->choice.link.target) imply_target(s, slice, slice->words, "id");
}

static bool has_long_prefixes(const gk_suggest_column *column) {
    const gk_suggest_column *slice;
    for (size_t i = 0; column->prefixed && (slice = gk_column_at(&column->slices, i)); i++)
        if (strlen(slice->name) < 3) return false;
    return column->slices.size > 0;
}

static bool say_their_labels(gk_suggest_column *const *ends) {
    return has_long_prefixes(ends[0]) && has_long_prefixes(ends[1]) &&
           (ends[0]->selector || ends[0]->slices.size + ends[1]->slices.size > 2 * sizeof(void *) ||
            strcmp(gk_column_at(&ends[0]->slices, 0)->name,
                   gk_column_at(&ends[1]->slices, 0)->name) != 0);
}

static double overlap_of(gk_suggest_column *const *ends) {
    return gk_kmv_sample_overlap(&ends[0]->profile.sample, &ends[1]->profile.sample);
}

/* Two ends have one label if their names do not differ, or if one is kin of the other. */
static void imply_ends(shaper *s, gk_suggest_column *const *ends) {
    gk_words nouns[] = {noun_of(ends[0]), noun_of(ends[1])};
    bool sliced = say_their_labels(ends);
    bool kin =
        gk_column_is(ends[1], GK_NAME_KIN) ||
        (ends[0]->type == GK_STRING && overlap_of(ends) > 0.3 && !gk_column_is(ends[1], ENTITIES));
    if (kin || !nouns[1].count) nouns[1] = nouns[0];
    for (size_t i = 0; i < 2; i++) {
        gk_link *link = &ends[i]->choice.link;
        if (gk_column_is_link(ends[i])) continue;
        if (sliced || (ends[i]->selector && ends[i]->slices.size))
            imply_slices(s, ends[i]);
        else
            imply_target(s, ends[i], nouns[i], "id");
        bool stray = !sliced && !nouns[i].count && s->has_listed_keys;
        link->unsure =
            link->alternative || stray ||
            (i && !sliced && gk_column_is(ends[i], GK_NAME_BLANK) && overlap_of(ends) < 0.5);
    }
}

bool gk_member_is_complete(const gk_suggest_column *column) {
    const gk_suggest_column *parent = column->parent;
    return parent && !parent->parent && !column->is_list &&
           parent->profile.objects == parent->profile.values &&
           parent->profile.objects == column->profile.values;
}

/* An object with an id of its own, and more, is a vertex. */
static void embed_objects(shaper *s, const gk_suggest_table *table) {
    gk_suggest_column *column;
    for (size_t i = table->width; (column = gk_column_at(&table->columns, i)); i++) {
        if (!gk_member_is_complete(column) || gk_column_is_link(column) ||
            gk_column_is_key(column) || column->is_no_link || !gk_column_can_link(column) ||
            !gk_column_is(column, GK_NAME_ID) ||
            !gk_text_is_word(gk_bytes_of(column->member), "id"))
            continue;
        gk_words noun = column->parent->words;
        noun.count = noun.stem;
        column->choice.link = (gk_link){.embeds = true};
        imply_target(s, column, noun, column->member);
        if (column->choice.link.target)
            column->choice.link.target->choice.collects |= table->embedded_conflicts;
    }
}

/* Vertices or edges */

typedef struct {
    gk_suggest_column *links[2]; /* the first two */
    size_t count;
    bool has_many;              /* Some link needs a vertex to start from. */
    gk_suggest_column *ends[2]; /* that are named as from and to */
} link_summary;

static link_summary summarize(const gk_suggest_table *table) {
    link_summary all = {.count = 0};
    gk_suggest_column *column;
    for (size_t i = 0; (column = gk_column_at(&table->columns, i)); i++) {
        bool is_link = gk_column_is_link(column);
        bool many = gk_column_is_many(column) && (table->width > 2 || column->parent || !all.count);
        gk_suggest_column *to =
            gk_column_is(column, GK_NAME_FROM) && gk_column_can_link(column) && !many
                ? gk_other_end(column)
                : NULL;
        if (to && !gk_column_is_many(to) &&
            (!all.ends[0] || (is_link && !gk_column_is_link(all.ends[0]))))
            all.ends[0] = column, all.ends[1] = to;
        if (is_link && all.count < 2) all.links[all.count] = column;
        all.count += is_link;
        all.has_many |= is_link && many;
    }
    return all;
}

static bool has_named_ends(const link_summary *all) {
    return all->ends[0] && gk_column_is_link(all->ends[0]) && gk_column_is_link(all->ends[1]);
}

static bool is_unique(const gk_suggest_column *column) {
    return column->table->rows > 3 && gk_kmv_sample_unique_share(&column->profile.sample) == 1;
}

static bool has_own_key(const gk_suggest_table *table) {
    const gk_suggest_column *key = gk_single_key(table);
    return key && !table->choice.key_unsure && !gk_column_is_link(key);
}

/* Returns whether two columns, of which one at least has no target, are the ends of edges. */
static bool look_like_ends(const gk_suggest_table *table, gk_suggest_column *const *ends,
                           bool named) {
    if (!ends[0] || !ends[1] || !gk_column_can_link(ends[0]) || !gk_column_can_link(ends[1]))
        return false;
    bool generic = table->words.traits & (GK_NAME_EDGES | GK_NAME_VERB);
    bool twins = gk_words_equal(&ends[0]->words, &ends[1]->words);
    bool blank = gk_column_is(ends[0], GK_NAME_BLANK) && gk_column_is(ends[1], GK_NAME_BLANK);
    bool crossing = overlap_of(ends) > 0.2 && ends[0]->type == ends[1]->type;
    if (ends[0]->is_list || ends[1]->is_list) return false;
    if (named && strcmp(ends[0]->words.singular[0], "start") == 0 &&
        !gk_column_is(ends[0], GK_NAME_ID))
        return generic || ends[0]->type == GK_STRING;
    if (named)
        return generic || crossing || !has_own_key(table) || gk_column_is(ends[0], GK_NAME_ID);
    if (gk_column_is(ends[0], GK_NAME_MEASURE) || gk_column_is(ends[1], GK_NAME_MEASURE) ||
        gk_words_are_bare_id(&ends[0]->words) ||
        (is_unique(ends[0]) && is_unique(ends[1]) && !crossing))
        return twins && !blank;
    if (blank)
        return table->width <= 5 &&
               ((!is_unique(ends[0]) && table->rows > 3) ||
                (crossing && (table->width == 2 || generic || ends[0]->type == GK_STRING ||
                              table->choice.key_unsure)));
    bool both = true;
    for (size_t i = 0; i < 2; i++)
        both &= (gk_column_is_link(ends[i]) || gk_column_is(ends[i], ENTITIES | GK_NAME_KIN));
    return !has_own_key(table) &&
           (twins || both ||
            (crossing && ends[0]->type == GK_STRING && !gk_column_is(ends[1], GK_NAME_CAPTION)) ||
            (generic && table->width <= 3));
}

/* In a file of triples, the type stands between the ends. */
static gk_suggest_column *second_end(const gk_suggest_table *table) {
    gk_suggest_column *middle = gk_column_at(&table->columns, 1);
    gk_suggest_column *ends[] = {gk_column_at(&table->columns, 0),
                                 gk_column_at(&table->columns, 2)};
    bool triple = ends[1] && middle->type == GK_STRING && !gk_column_is_link(middle) &&
                  (gk_column_is(middle, GK_NAME_KIND) ||
                   (table->width == 3 && overlap_of(ends) > 0 &&
                    overlap_of((gk_suggest_column *[]){ends[0], middle}) == 0));
    return triple ? ends[1] : middle;
}

/* Completes the ends of a file of edges between vertices that have no file. */
static void find_unlisted_ends(shaper *s, gk_suggest_table *table, link_summary *all) {
    gk_suggest_column *ends[] = {all->ends[0], all->ends[1]};
    bool named = ends[0] != NULL;
    if (!named) ends[0] = gk_column_at(&table->columns, 0), ends[1] = second_end(table);
    if (!ends[0] || !ends[1]) return;
    size_t linked = (size_t)gk_column_is_link(ends[0]) + gk_column_is_link(ends[1]);
    bool weak_entity =
        table->choice.key_count > 1 && !named && gk_column_is(ends[1], GK_NAME_ORDINAL);
    if (linked == 2 || all->count > linked || weak_entity || !look_like_ends(table, ends, named))
        return;
    for (size_t i = 0; i < 2; i++)
        if (ends[i]->choice.link.target == table) ends[i]->choice.link = (gk_link){0};
    imply_ends(s, ends);
    table->choice.shape_unsure =
        !named && (gk_column_is(ends[0], GK_NAME_BLANK)
                       ? table->width > 3
                       : !gk_column_is(ends[1], ENTITIES | GK_NAME_KIN) &&
                             !(table->words.traits & (GK_NAME_EDGES | GK_NAME_VERB)));
    *all = (link_summary){{ends[0], ends[1]}, 2, .ends = {ends[0], ends[1]}};
}

/* Returns where the file's name has a link's target, or the number of its words. */
static size_t mention_of(const gk_suggest_column *column) {
    const gk_suggest_table *target = column->choice.link.target;
    const gk_words *file = &column->table->words;
    return target && target->words.count ? gk_words_find(file, gk_words_phrase(&target->words).text)
                                         : file->count;
}

/* Returns whether the rows of a table with just two links are edges. */
static bool is_join_table(const gk_suggest_table *table, const link_summary *all) {
    const gk_suggest_column *key = table->choice.key[0];
    const gk_suggest_column *first = gk_column_at(&table->columns, 0);
    size_t words = table->words.count;
    bool named = has_named_ends(all);
    bool joins = table->words.traits & (GK_NAME_EDGES | GK_NAME_VERB) ||
                 (mention_of(all->links[0]) < words && mention_of(all->links[1]) < words);
    uint64_t absent = gk_column_absent(all->links[0]) + gk_column_absent(all->links[1]);
    if (named || joins) return named || !has_own_key(table) || table->width <= 4;
    if (5 * absent > table->rows || has_own_key(table)) return false;
    for (size_t i = 0; table->choice.key_count > 1 && i < table->choice.key_count; i++)
        if (gk_column_is_ordinal(table->choice.key[i])) return false;
    if (table->choice.key_count == 1 && gk_column_is_link(key)) return table->width <= 3;
    return first == all->links[0] || first->type != GK_STRING || !is_unique(first);
}

/* Without from and to, the edges start at what the file's name has first. */
static void set_ends(gk_suggest_table *table, const link_summary *all) {
    bool named = has_named_ends(all);
    bool swapped = !named && mention_of(all->links[1]) == 0 && mention_of(all->links[0]) > 0 &&
                   !all->links[1]->is_list;
    for (size_t i = 0; i < 2; i++)
        table->choice.ends[i] = named ? all->ends[i] : all->links[i ^ swapped];
}

static void make_edges(gk_suggest_table *table) {
    gk_suggest_column *key = table->choice.key[0];
    gk_suggest_column *column;
    table->choice.is_edges = true;
    table->choice.unique =
        !table->has_repeated_edges && table->rows > 1 && !table->choice.ends[1]->is_list;
    if (has_own_key(table) && !table->has_repeated_ids) table->choice.identity = key;
    table->choice.key_count = 0;
    for (size_t i = 0; (column = gk_column_at(&table->columns, i)); i++)
        if (column != table->choice.ends[0] && column != table->choice.ends[1] &&
            gk_column_is_link(column)) {
            gk_buf_release(&column->choice.link.members);
            column->choice.link = (gk_link){.alternative = column->choice.link.target};
        }
}

static void choose_shape(shaper *s, gk_suggest_table *table) {
    link_summary all = summarize(table);
    if (table->choice.is_target || all.has_many) return;
    find_unlisted_ends(s, table, &all);
    bool named = has_named_ends(&all);
    if (all.count < 2 || (all.count > 2 && !named)) return;
    set_ends(table, &all);
    /* An object makes its vertex only beside the row's own. */
    if (table->choice.ends[0]->choice.link.embeds || table->choice.ends[1]->choice.link.embeds) {
        table->choice.shape_unsure = false;
        return;
    }
    if (table->choice.ends[0]->choice.link.target == table ||
        table->choice.ends[1]->choice.link.target == table) {
        table->choice.may_be_mixed = named && gk_column_absent(all.ends[0]);
        return;
    }
    if (all.count == 2 ? is_join_table(table, &all)
                       : table->words.traits & GK_NAME_EDGES && !has_own_key(table))
        make_edges(table);
    else
        table->choice.shape_unsure = named && !has_own_key(table);
}

/* Labels and types from a column */

static bool has_value(const gk_suggest_column *column, const char *text) {
    for (size_t i = 0; i < column->profile.sample.count; i++)
        if (column->profile.sample.hashes[i] == gk_hash(gk_bytes_of(text), 0)) return true;
    return false;
}

/* Gephi has a column Type for the direction of edges, and Label for captions, which all differ. */
static bool may_be_kind(const gk_suggest_column *column) {
    const gk_suggest_table *table = column->table;
    const gk_words *words = &column->words;
    double kinds = gk_kmv_sample_distinct(&column->profile.sample);
    bool of_row = words->count == 1 || gk_word_traits(words->singular[0]) &
                                           (GK_NAME_VERTICES | GK_NAME_EDGES | GK_NAME_KIND);
    bool between = table->choice.is_edges && table->width == 3 && column->number == 1 &&
                   gk_column_is(column, GK_NAME_BLANK);
    bool few = kinds < (double)table->rows * (table->rows > 20 ? 0.5 : 1) ||
               !gk_column_is(column, GK_NAME_CAPTION) || table->choice.is_edges;
    return (between || (gk_column_is(column, GK_NAME_KIND) && of_row)) &&
           column->type == GK_STRING && few && !column->parent && kinds >= 1 &&
           kinds <= (table->choice.is_edges ? 4096 : 256) && !column->profile.wholes &&
           !column->is_no_link && !gk_column_is_link(column) && !gk_column_is_key(column) &&
           !(column->is_list && table->choice.is_edges) && !has_value(column, "Directed") &&
           !has_value(column, "Undirected") && !has_value(column, "directed") &&
           !has_value(column, "undirected");
}

static void choose_kind(gk_suggest_table *table) {
    bool edges = table->choice.is_edges;
    bool generic =
        table->words.traits & (edges ? GK_NAME_EDGES : GK_NAME_VERTICES) || !table->words.count;
    gk_suggest_column *column;
    for (size_t i = 0; (column = gk_column_at(&table->columns, i)); i++) {
        if (!may_be_kind(column) || (table->choice.kind && !gk_column_is(column, GK_NAME_CAPTION)))
            continue;
        bool plain = column->words.count == 1 &&
                     gk_word_is_listed(column->words.singular[0], " type kind class table ");
        bool label = column->words.count == 1 && gk_column_is(column, GK_NAME_CAPTION);
        if (!edges && ((!generic && plain) || gk_column_is(column, GK_NAME_EDGES))) continue;
        table->choice.kind = column;
        table->choice.kind_unsure = !generic && (plain || label);
        table->choice.kind_is_used =
            !table->choice.kind_unsure || (edges && !(table->words.traits & GK_NAME_VERB));
    }
    column = gk_single_key(table);
    if (table->choice.kind || !generic || !column || !column->prefixed ||
        !has_long_prefixes(column) || column->slices.size < 2 * sizeof(void *))
        return;
    table->choice.kind = column;
    table->choice.kind_is_used = true;
}

/* The edges are unique if their ends, with their type, differ in the first rows, or else by an id.
 */
static void choose_identity(gk_suggest_table *table) {
    gk_suggest_column *columns[5] = {table->choice.ends[0], table->choice.ends[1]};
    size_t count = 2;
    if (table->choice.kind_is_used) columns[count++] = table->choice.kind;
    for (size_t i = 0; i < 2; i++)
        if (columns[i]->choice.link.sliced && columns[i]->selector)
            columns[count++] = columns[i]->selector;
    bool composite = columns[0]->choice.link.part_count || columns[1]->choice.link.part_count;
    table->choice.unique =
        table->choice.unique && (composite || gk_rows_may_differ(columns, count));
    table->choice.replaces = table->choice.unique && table->rows >= 10 && is_unique(columns[0]) &&
                             !composite && !table->choice.kind_is_used &&
                             columns[0]->choice.link.target &&
                             2 * table->rows > columns[0]->choice.link.target->rows;
}

static void mark_targets(const gk_buf *columns) {
    const gk_suggest_column *column;
    for (size_t i = 0; (column = gk_column_at(columns, i)); i++) {
        gk_suggest_table *target = column->choice.link.target;
        if (target && (target != column->table || column->sliced_from))
            target->choice.is_target = true;
        if (column->choice.link.sliced) mark_targets(&column->slices);
    }
}

void gk_choose_shapes(gk_suggestion *suggestion) {
    shaper s = {suggestion, .first_implied = gk_table_count(suggestion)};
    gk_string_set_init(&s.implied, NULL);
    for (size_t i = 0; i < suggestion->input_tables; i++)
        mark_targets(&gk_table_at(&suggestion->tables, i)->columns);
    for (size_t i = 0; i < suggestion->input_tables; i++) {
        const gk_suggest_table *table = gk_table_at(&suggestion->tables, i);
        s.has_listed_keys |= !table->choice.is_target &&
                             (table->words.traits & GK_NAME_VERTICES || has_own_key(table)) &&
                             !summarize(table).ends[0];
    }
    for (size_t i = 0; i < suggestion->input_tables; i++) {
        gk_suggest_table *table = gk_table_at(&suggestion->tables, i);
        gk_suggest_column *column;
        if (table->dump) continue;
        embed_objects(&s, table);
        for (size_t j = 0; (column = gk_column_at(&table->columns, j)); j++)
            if (column->choice.link.sliced) imply_slices(&s, column);
        choose_shape(&s, table);
        choose_kind(table);
        if (table->choice.is_edges) choose_identity(table);
    }
    gk_string_set_release(&s.implied);
}
