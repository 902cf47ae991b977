#include "suggest/lists.h"

#include "base/hash.h"
#include "value/parse/json.h"

enum { LONGEST_ITEM = 80 };

/* What some fields would be as lists. */
typedef struct {
    size_t fields;
    size_t several; /* fields with more than one item */
    size_t items;
    size_t spaced; /* items that start with a space */
    size_t blanks; /* inside items */
    bool unfit;
    gk_kmv_sample sample;
} trial_split;

bool gk_split_items(gk_list_style style, gk_bytes text, gk_list_buffer *items) {
    gk_parse_options options = {
        .list_delimiter = {(const uint8_t *)&style.delimiter, style.delimiter != 0},
        .no_brackets = !style.brackets};
    return gk_split_list(GK_STRING, text, &options, items);
}

static void add_item(trial_split *split, gk_bytes item) {
    split->items++;
    split->spaced += item.size && item.data[0] == ' ';
    item = gk_text_trim(item);
    split->unfit |= item.size > LONGEST_ITEM;
    for (size_t i = 0; i < item.size; i++)
        split->blanks += item.data[i] == ' ';
    gk_kmv_sample_add(&split->sample, &(uint64_t){gk_hash(item, 0)}, 1);
}

/* A want of memory is noted in the arena. */
static void try_split(gk_arena *arena, gk_list_style style, const gk_field *fields, size_t count,
                      trial_split *split) {
    gk_list_buffer list = {0};
    *split = (trial_split){0};
    for (size_t i = 0; !split->unfit && i < count; i++) {
        gk_bytes text = gk_field_bytes(&fields[i]);
        if (gk_is_empty_or_null(text)) continue;
        split->unfit = !gk_split_items(style, text, &list) || list.items.failed || list.text.failed;
        size_t items = split->unfit ? 0 : GK_LENGTH(gk_value, &list.items);
        split->fields++;
        split->several += items != 1;
        for (size_t j = 0; j < items; j++)
            add_item(split, gk_value_text(GK_ITEMS(gk_value, &list.items) + j));
    }
    arena->failed |= list.items.failed || list.text.failed;
    gk_buf_release(&list.items);
    gk_buf_release(&list.text);
}

/* Returns whether every value is in brackets or braces, and gives whether all are JSON too. */
static bool all_bracketed(const gk_field *fields, size_t count, bool *is_json, bool *has_objects) {
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        gk_bytes text = gk_field_bytes(&fields[i]);
        if (gk_is_empty_or_null(text)) continue;
        if ((text.data[0] != '[' && text.data[0] != '{') ||
            text.data[text.size - 1] != text.data[0] + 2)
            return false;
        any = true;
        *is_json = *is_json && gk_json_is_valid(text);
        *has_objects |=
            memmem(text.data, text.size, "\":", 2) || memmem(text.data, text.size, "':", 2);
    }
    return any;
}

static bool any_has(const gk_field *fields, size_t count, char mark) {
    for (size_t i = 0; i < count; i++)
        if (memchr(fields[i].data, mark, fields[i].size)) return true;
    return false;
}

/* Prose has commas and semicolons too, so items must be short, and have a plural name or recur. */
static bool try_delimiter(gk_suggest_column *column, char delimiter, const gk_field *fields,
                          size_t count) {
    trial_split split;
    gk_list_style style = {delimiter, .brackets = false};
    if (!any_has(fields, count, delimiter)) return false;
    try_split(&column->table->arena, style, fields, count, &split);
    const char *last = column->words.singular[column->words.count - (column->words.count > 0)];
    bool plural = (gk_column_is(column, GK_NAME_PLURAL) || gk_word_is_listed(last, " list ")) &&
                  !gk_word_is_listed(last, " note comment remark detail instruction coordinate ");
    bool recurs = 3 * gk_kmv_sample_distinct(&split.sample) <= 2 * (double)split.items;
    bool common = 10 * split.several >= split.fields;
    style.spaced = split.spaced > 0;
    style.unsure = !plural && !(recurs && delimiter == '|');
    if (split.unfit || !split.several || split.blanks > 2 * split.items) return false;
    if (delimiter == ',' ? !plural || (style.spaced && !recurs && split.blanks)
                         : !plural && (!common || (!recurs && (style.spaced || split.blanks))))
        return false;
    column->list = style;
    return true;
}

void gk_find_list_style(gk_suggest_column *column, const gk_field *fields, size_t count) {
    bool ids = gk_column_is(column, GK_NAME_KEY);
    bool plural = gk_column_is(column, GK_NAME_PLURAL);
    bool is_json = true;
    bool has_objects = false;
    if ((gk_profile_readings(&column->profile, 1) && !(ids && plural)) ||
        (!plural && (ids || (column->number == 0 && !column->table->headerless))))
        return;
    if (all_bracketed(fields, count, &is_json, &has_objects)) {
        trial_split split;
        column->list.brackets = true;
        try_split(&column->table->arena, column->list, fields, count, &split);
        column->is_list = !has_objects && !split.unfit && (split.several || is_json || plural);
        column->json_text = is_json && !column->is_list;
        return;
    }
    for (const char *mark = "|;,"; !column->is_list && *mark; mark++)
        column->is_list = try_delimiter(column, *mark, fields, count);
}
