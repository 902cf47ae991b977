#include "suggest/naming.h"

#include "base/hash.h"
#include "value/scan.h"

/* These nouns for a file of edges each have a usual name for the edges' type. */
static const char *const verbs[][2] = {
    {"rating", "RATED"},
    {"review", "REVIEWED"},
    {"purchase", "PURCHASED"},
    {"friend", "FRIEND_OF"},
    {"friendship", "FRIEND_OF"},
    {"membership", "MEMBER_OF"},
    {"enrollment", "ENROLLED_IN"},
    {"enrolment", "ENROLLED_IN"},
    {"citation", "CITES"},
    {"dependency", "DEPENDS_ON"},
    {"subscription", "SUBSCRIBES_TO"},
    {"follower", "FOLLOWS"},
    {"authorship", "AUTHORED"},
    {"attendance", "ATTENDED"},
    {"employment", "WORKS_AT"},
    {"assignment", "ASSIGNED_TO"},
    {"route", "ROUTE"},
    {"transfer", "TRANSFER"},
    {"transaction", "TRANSACTION"},
    {"flight", "FLIGHT"},
    {"trip", "TRIP"},
};

static uint8_t capital(char letter) {
    return (uint8_t)(gk_is_letter(letter) ? letter & ~0x20 : letter);
}

static const char *finish(gk_arena *arena, gk_buf *text) {
    const char *name = text->failed ? NULL : gk_arena_text(arena, gk_buf_bytes(text));
    arena->failed |= !name;
    gk_buf_release(text);
    return name;
}

const char *gk_label_of(gk_arena *arena, const gk_words *words) {
    gk_buf text = {0};
    for (size_t i = 0; i < words->count; i++) {
        const char *word = i + 1 == words->count ? words->singular[i] : words->written[i];
        gk_buf_add_byte(&text, capital(*word));
        gk_buf_add_text(&text, word + 1);
    }
    if (words->count == 0) gk_buf_add_text(&text, "Node");
    return finish(arena, &text);
}

static bool has_verb(const gk_words *words, size_t start, size_t end) {
    for (size_t i = start; i < end; i++) {
        size_t size = strlen(words->written[i]);
        if (gk_word_traits(words->singular[i]) & GK_NAME_VERB ||
            (size > 4 && strcmp(words->written[i] + size - 2, "ed") == 0))
            return true;
    }
    return false;
}

/* Joins some words as a type. With `has`, they are a noun, and get HAS_ before them. */
static const char *make_type(gk_arena *arena, const gk_words *words, size_t start, size_t end,
                             bool has) {
    gk_buf text = {0};
    if (has) gk_buf_add_text(&text, "HAS");
    bool singular = has || (end - start > 1 && strcmp(words->written[start], "has") == 0);
    for (size_t i = start; i < end; i++) {
        if (text.size) gk_buf_add_byte(&text, '_');
        for (const char *at = singular && i + 1 == end ? words->singular[i] : words->written[i];
             *at; at++)
            gk_buf_add_byte(&text, capital(*at));
    }
    return finish(arena, &text);
}

/* Returns how many words of a file's name, at its start or its end, are a label or its last word.
 */
static size_t count_label_words(const gk_words *file, size_t start, size_t end,
                                const gk_words *label, bool at_end) {
    for (size_t first = 0; first < label->count; first++) {
        gk_phrase phrase = gk_words_join(label, first, label->count);
        for (size_t i = start; i < (at_end ? end : start + 1); i++) {
            size_t size = gk_words_match(file, i, phrase.text);
            if (size && (at_end ? i + size == end : i + size <= end)) return size;
        }
    }
    return 0;
}

const char *gk_type_of_file(gk_arena *arena, const gk_words *file, const gk_words *from,
                            const gk_words *to) {
    size_t end = file->count;
    if (end == 1 && strcmp(file->written[0], "links") == 0) return "LINKS";
    while (end && gk_word_traits(file->singular[end - 1]) & GK_NAME_EDGES)
        end--;
    size_t start = count_label_words(file, 0, end, from, false);
    size_t target = count_label_words(file, start, end, to, true);
    bool same = gk_words_equal(from, to);
    bool dataset =
        !from->count && !has_verb(file, 0, end) &&
        (end != 1 || end < file->count || strcmp(file->written[0], file->singular[0]) == 0);
    if (end == 2 && !has_verb(file, 0, 1) && has_verb(file, 1, 2) && strlen(file->written[1]) > 4 &&
        !target)
        start = 1;
    for (size_t i = 0; end - start - target == 1 && i < GK_COUNT(verbs); i++)
        if (strcmp(file->singular[start], verbs[i][0]) == 0) return verbs[i][1];
    if (start + target == end || dataset || (end == 1 && !file->written[0][1]))
        return same || !to->count ? "LINKS_TO" : make_type(arena, to, 0, to->count, true);
    bool bare = end - start - target == 1 && gk_word_is_listed(file->written[start], " has is to ");
    if (bare && strcmp(file->written[start], "to") == 0)
        return make_type(arena, to, 0, to->count, true);
    if (has_verb(file, start, end - target) || (start && target))
        return make_type(arena, file, start, bare ? end : end - target, false);
    return make_type(arena, file, start, end, start > 0);
}

/* category_id gives HAS_CATEGORY, and reports_to REPORTS_TO. `target` may be NULL. */
static const char *type_of_column(gk_arena *arena, const gk_suggest_column *column,
                                  const gk_suggest_table *target) {
    const gk_words *words = &column->words;
    const gk_words *its = target ? &target->words : NULL;
    size_t end = words->stem;
    if (column->parent && column->parent->is_list && !gk_column_is(column->parent, GK_NAME_BLANK))
        return type_of_column(arena, column->parent, target);
    const gk_suggest_column *key = column->choice.link.by ? column->choice.link.by
                                   : target               ? target->choice.key[0]
                                                          : NULL;
    if (key && end > 1 && key->words.stem == 1 && !gk_column_is(key, GK_NAME_KEY) &&
        strcmp(words->singular[end - 1], key->words.singular[0]) == 0)
        end--;
    bool short_for = its && end == 1 &&
                     (!words->singular[0][1] ||
                      gk_word_abbreviates(words->singular[0], gk_words_phrase(its).text));
    bool as_key = key && !gk_column_is(column, GK_NAME_KEY) && strcmp(key->name, column->name) == 0;
    if (its && (!end || short_for || as_key || gk_column_is(column, GK_NAME_BLANK) ||
                column->choice.link.part_count))
        return its->count ? make_type(arena, its, 0, its->count, true) : "LINKS_TO";
    return make_type(arena, words, 0, end, !has_verb(words, 0, end));
}

/* Returns a name that no other of its kind has. A label that is taken gets its file's digits. */
static const char *make_unique(gk_suggestion *suggestion, char kind, const char *name,
                               const char *stem) {
    const char *digits = stem ? stem + strcspn(stem, "0123456789") : "";
    gk_buf text = {0};
    uint32_t number = GK_NO_NAME;
    for (size_t attempt = 0, known = gk_string_set_count(&suggestion->names); name; attempt++) {
        text.size = 0;
        gk_buf_format(&text, "%c%s", kind, name);
        if (attempt == 1) gk_buf_add(&text, digits, gk_min(strspn(digits, "0123456789"), 20));
        if (attempt > 1) gk_buf_format(&text, "_%zu", attempt);
        number =
            text.failed ? GK_NO_NAME : gk_string_set_add(&suggestion->names, gk_buf_bytes(&text));
        if (number >= known) break;
    }
    gk_buf_release(&text);
    suggestion->failed |= number == GK_NO_NAME;
    return number == GK_NO_NAME ? "" : gk_string_set_text(&suggestion->names, number) + 1;
}

static void name_source(gk_suggestion *suggestion, gk_suggest_table *table) {
    char *name = gk_arena_text(&suggestion->arena, gk_bytes_of(table->stem));
    for (char *at = name; at && !table->named && *at; at++)
        if ((uint8_t)*at < ' ' || *at == '=') *at = '_';
    table->choice.source = make_unique(suggestion, 'S', name, NULL);
}

gk_suggest_edge_type *gk_find_edge_type(const gk_suggestion *suggestion, const char *name) {
    uint32_t number = gk_string_set_find(&suggestion->type_names, gk_bytes_of(name));
    return number == GK_NO_NAME ? NULL
                                : GK_ITEMS(gk_suggest_edge_type, &suggestion->edge_types) + number;
}

/* Counts a rule, whose edges end at `to`, among those of its type. */
static void add_rule(gk_suggestion *suggestion, const char *name, const gk_suggest_column *to) {
    gk_suggest_table *table = to->table;
    bool is_table = table->choice.is_edges;
    if (name && !gk_find_edge_type(suggestion, name) &&
        gk_buf_room(&suggestion->edge_types, sizeof(gk_suggest_edge_type)) &&
        gk_string_set_add(&suggestion->type_names, gk_bytes_of(name)) != GK_NO_NAME)
        gk_buf_add(&suggestion->edge_types,
                   &(gk_suggest_edge_type){name, .table = table,
                                           .ends = {is_table ? table->choice.ends[0] : NULL, to},
                                           .unique = true},
                   sizeof(gk_suggest_edge_type));
    gk_suggest_edge_type *type = name ? gk_find_edge_type(suggestion, name) : NULL;
    suggestion->failed |= !type;
    if (!type) return;
    uint64_t edges = is_table ? table->rows : to->profile.values;
    type->rules++;
    type->edges += edges;
    type->largest = gk_max(type->largest, edges);
    type->has_edge_table |= is_table;
    type->has_properties |= is_table && table->width > 2;
    type->unique &=
        is_table ? table->choice.unique : !gk_column_is_many(to) && !table->has_repeated_edges;
}

static const gk_words *words_of_end(const gk_suggest_column *end) {
    static const gk_words none;
    const gk_link *link = &end->choice.link;
    return link->target && !link->members.size ? &link->target->words : &none;
}

static void name_edges(gk_suggestion *suggestion, gk_suggest_table *table) {
    gk_suggest_column *const *ends = table->choice.ends;
    gk_suggest_column *column;
    const char *type = ends[0] ? gk_type_of_file(&suggestion->arena, &table->words,
                                                 words_of_end(ends[0]), words_of_end(ends[1]))
                               : NULL;
    table->choice.type = type;
    if (table->choice.is_edges)
        add_rule(suggestion, table->choice.kind_is_used ? "*" : type, ends[1]);
    for (size_t i = 0; (column = gk_column_at(&table->columns, i)); i++) {
        gk_link *link = &column->choice.link;
        gk_suggest_column *slice;
        if (gk_column_is_link(column) || link->alternative)
            link->type = type_of_column(&suggestion->arena, column,
                                        link->target ? link->target : link->alternative);
        if (gk_column_is_link(column) && !table->choice.is_edges)
            add_rule(suggestion, link->type, column);
        for (size_t j = 0; (link->sliced || table->choice.kind == column) &&
                           (slice = gk_column_at(&column->slices, j));
             j++)
            slice->choice.label = link->sliced && slice->choice.link.target
                                      ? gk_space_of(slice->choice.link.target)->choice.label
                                      : gk_label_of(&suggestion->arena, &slice->words);
    }
}

/* Adds `more` to the number of rules that give a type from a key space, and returns that number. */
static uint64_t count_starts(gk_u64_map *starts, const char *type, const gk_suggest_table *from,
                             uint64_t more) {
    uint64_t key = gk_hash(gk_bytes_of(type), from ? gk_space_of(from)->number + 1 : 0);
    gk_u64_map_add(starts, key, more);
    return gk_u64_map_get(starts, key);
}

/* A rule may replace only if no other gives edges of its type from its starts, since a file of
 * changes for one would take the other's edges away. */
static void settle_replacing(gk_suggest_table *table, gk_u64_map *starts, bool counting) {
    gk_suggest_column *column;
    if (table->choice.is_edges) {
        uint64_t rules = count_starts(starts, table->choice.type,
                                      table->choice.ends[0]->choice.link.target, counting);
        if (!counting) table->choice.replaces &= rules == 1;
        return;
    }
    for (size_t i = 0; (column = gk_column_at(&table->columns, i)); i++)
        if (gk_column_is_link(column))
            column->choice.link.replaces =
                count_starts(starts, column->choice.link.type, table, counting) == 1 &&
                table->choice.key_count;
}

void gk_assign_names(gk_suggestion *suggestion) {
    gk_suggest_table *table;
    gk_u64_map starts = {0};
    for (size_t i = 0; (table = gk_table_at(&suggestion->tables, i)); i++)
        if (table->named) name_source(suggestion, table);
    for (size_t i = 0; (table = gk_table_at(&suggestion->tables, i)); i++) {
        if (table->stem && !table->named) name_source(suggestion, table);
        if (table->choice.is_edges || (table->choice.is_space && table->choice.space)) continue;
        table->choice.label = make_unique(
            suggestion, 'L', table->dump ? "Node" : gk_label_of(&suggestion->arena, &table->words),
            table->stem);
    }
    for (size_t i = 0; (table = gk_table_at(&suggestion->tables, i)); i++)
        name_edges(suggestion, table);
    for (int round = 0; round < 2 && !suggestion->failed && !suggestion->arena.failed; round++)
        for (size_t i = 0; (table = gk_table_at(&suggestion->tables, i)); i++)
            settle_replacing(table, &starts, round == 0);
    for (size_t i = 0; i < GK_LENGTH(gk_suggest_edge_type, &suggestion->edge_types); i++) {
        gk_suggest_edge_type *type = GK_ITEMS(gk_suggest_edge_type, &suggestion->edge_types) + i;
        bool alone = strcmp(type->name, "*") != 0 || suggestion->edge_types.size == sizeof *type;
        type->unique &=
            type->has_edge_table && alone && !(type->rules == 1 && type->table->choice.replaces);
        type->identity = type->rules == 1 && alone && !type->table->choice.unique
                             ? type->table->choice.identity
                             : NULL;
    }
    suggestion->failed |= starts.failed;
    gk_u64_map_release(&starts);
}
