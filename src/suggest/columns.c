#include "suggest/columns.h"

#include <stdlib.h>

#include "base/hash.h"
#include "source/arrow/dataset.h"
#include "source/arrow/rows.h"
#include "suggest/lists.h"
#include "value/scan.h"

enum {
    CHUNK_SIZE = 128 * 1024,
    TYPED_ROWS = 48, /* These show which readings a column may have. */
    HASHED_COLUMNS = 12,
    MAX_KEYS = 10,
    MAX_MEMBERS = 48,
    MAX_DEPTH = 3,
    LONGEST_KEY = 200,
};

#define REFERRING (GK_NAME_KEY | GK_NAME_END | GK_NAME_PEER | GK_NAME_ACTOR)

/* Returns the type of a column to which one more part gives `code`. pandas writes ints as floats in
 * the parts where one is missing. */
static gk_type merge_types(gk_type so_far, gk_type_code code) {
    gk_type type =
        code == GK_STRING || code == GK_INT || code == GK_FLOAT ? (gk_type)code : GK_JSON;
    if (!code || type == so_far) return so_far;
    if (!so_far || type == GK_JSON) return type;
    return so_far == GK_JSON                          ? GK_JSON
           : so_far == GK_STRING || type == GK_STRING ? GK_STRING
                                                      : GK_FLOAT;
}

/* `names` has those of the columns so far. */
static void merge_columns(gk_suggest_table *table, const gk_source_reader *reader,
                          gk_string_set *names) {
    for (size_t i = 0; i < gk_column_names_count(reader->columns); i++) {
        gk_bytes name = gk_bytes_of(gk_column_names_at(reader->columns, i));
        const char *fault = gk_arrow_source_fault((const gk_arrow_source *)reader, i);
        uint32_t number = gk_string_set_add(names, name);
        gk_suggest_column *column = gk_column_at(&table->columns, number);
        if (!column && number != GK_NO_NAME &&
            (column = gk_suggest_add_column(table, &table->columns, name)))
            column->given = GK_NULL;
        table->arena.failed |= !column;
        if (!column) return;
        column->given = merge_types(column->given, fault ? GK_JSON : reader->column_types[i]);
        if (fault) column->fault = gk_arena_text(&table->arena, gk_bytes_of(fault));
    }
}

/* A table of Arrow data has the columns of all its parts, and those that their folders give. */
static gk_status list_arrow_columns(gk_suggest_table *table, gk_error *error) {
    size_t count = GK_LENGTH(gk_input, &table->inputs);
    gk_input **inputs = gk_arena_take(&table->arena, count, sizeof(gk_input *));
    for (size_t i = 0; inputs && i < count; i++)
        inputs[i] = &GK_ITEMS(gk_input, &table->inputs)[i];
    if (!inputs || (table->paths.size && !gk_dataset_set_partitions(inputs, count, &table->arena)))
        return gk_fail_memory(error, NULL);
    gk_status status = GK_OK;
    gk_string_set names;
    gk_string_set_init(&names, NULL);
    for (size_t i = 0; !status && i < count; i++) {
        gk_source_reader *reader = NULL;
        status = gk_source_open(&table->options, inputs[i], &reader, error);
        if (!status && !reader->empty) merge_columns(table, reader, &names);
        gk_source_close(reader);
    }
    gk_string_set_release(&names);
    if (status || table->arena.failed) return status ? status : gk_fail_memory(error, NULL);
    return table->columns.size
               ? GK_OK
               : gk_fail(error, GK_INVALID, "%s has no columns; leave it out", inputs[0]->name);
}

static gk_suggest_column *add_json_column(gk_suggest_table *table, size_t place) {
    gk_bytes name = gk_json_keys_name(&table->keys, place);
    bool usable = name.size && name.size <= GK_MAX_NAME_SIZE && gk_text_is_valid(name);
    gk_suggest_column *column = usable ? gk_suggest_add_column(table, &table->columns, name) : NULL;
    if (column) column->place = place;
    if (column) column->rules = (gk_profile_rules){GK_AS_TIME, .sampled = true};
    return column;
}

/* Returns a member's column, which it adds if there is room. */
static gk_suggest_column *member_of(gk_suggest_column *parent, gk_bytes name) {
    gk_suggest_table *table = parent->table;
    gk_suggest_column **link = &parent->first_member;
    while (*link && !gk_bytes_equal(gk_bytes_of((*link)->member), name))
        link = &(*link)->next_member;
    size_t members = GK_LENGTH(void *, &table->columns) - table->width;
    if (*link || members >= MAX_MEMBERS || !name.size || name.size > 64 || !gk_text_is_valid(name))
        return *link;
    if (members >= MAX_MEMBERS / 2 && !(gk_words_of_column(name).traits & REFERRING)) return NULL;
    const char *path =
        gk_arena_format(&table->arena, "%s.%.*s", parent->name, (int)name.size, name.data);
    gk_suggest_column *column =
        path && !gk_suggest_find_column(table, path)
            ? gk_suggest_add_column(table, &table->columns, gk_bytes_of(path))
            : NULL;
    if (!column) return NULL;
    column->parent = parent;
    column->member = path + strlen(parent->name) + 1;
    column->rules.sampled = true;
    if (gk_words_of_column(name).stem && column->words.traits & GK_NAME_KEY)
        column->words = gk_words_of_column(name);
    return *link = column;
}

static bool may_hold_keys(const gk_value *value) {
    while (value->type == GK_LIST && value->as.list.count)
        value = value->as.list.items;
    return value->type == GK_INT || value->type == GK_STRING || value->type == GK_MAP;
}

/* Gives a column a member for each int or string in its objects. A path has one list at most. */
static void find_members(gk_suggest_column *column, const gk_value *value, unsigned depth) {
    if (value->type == GK_LIST && may_hold_keys(value) && value->as.list.items->type != GK_LIST &&
        !(column->parent && gk_column_is_many(column->parent))) {
        column->is_list = true;
        for (size_t i = 0; i < gk_min(value->as.list.count, 4); i++)
            if (value->as.list.items[i].type == GK_MAP)
                find_members(column, &value->as.list.items[i], depth);
    }
    for (size_t i = 0;
         value->type == GK_MAP && depth < MAX_DEPTH && i < gk_min(value->as.list.count, 64); i++) {
        const gk_value *pair = &value->as.list.items[2 * i];
        gk_suggest_column *member =
            may_hold_keys(pair + 1) ? member_of(column, gk_value_text(pair)) : NULL;
        if (member) find_members(member, pair + 1, depth + 1);
    }
}

gk_bytes gk_take_prefix(gk_bytes *text) {
    gk_bytes rest = *text;
    gk_bytes prefix = gk_scan_letters(&rest);
    bool marked = false;
    while (gk_scan_any(&rest, GK_PREFIX_MARKS))
        marked = true;
    if (!prefix.size || !rest.size || (!marked && gk_scan_count_digits(rest) < rest.size))
        return (gk_bytes){text->data, 0};
    *text = rest;
    return prefix;
}

/* A prefix of one or two letters says something only beside another. */
static bool has_prefixes(const gk_field *fields, size_t count) {
    gk_bytes first = {0};
    bool several = false;
    for (size_t i = 0; i < count; i++) {
        gk_bytes text = gk_field_bytes(&fields[i]);
        if (gk_is_empty_or_null(text)) continue;
        gk_bytes prefix = gk_take_prefix(&text);
        if (!prefix.size) return false;
        several |= first.size && !gk_bytes_equal(first, prefix);
        first = prefix;
    }
    return several || first.size > 2;
}

static int compare_spellings(const void *a, const void *b) {
    return gk_bytes_compare(*(const gk_bytes *)a, *(const gk_bytes *)b);
}

/* Returns whether a fraction comes both with and without one more zero behind it. */
static bool spells_numbers_twice(const gk_field *fields, size_t count) {
    gk_bytes texts[GK_BATCH_ROWS];
    for (size_t i = 0; i < count; i++)
        texts[i] = gk_field_bytes(&fields[i]);
    qsort(texts, count, sizeof *texts, compare_spellings);
    for (size_t i = 1; i < count; i++)
        if (texts[i].size == texts[i - 1].size + 1 && gk_bytes_start_with(texts[i], texts[i - 1]) &&
            texts[i].data[texts[i].size - 1] == '0' &&
            memchr(texts[i - 1].data, '.', texts[i - 1].size))
            return true;
    return false;
}

/* Returns the readings of each kind that two in five of a column's first values have. */
static unsigned open_readings(const gk_profile *profile) {
    unsigned most = profile->values ? gk_profile_readings(profile, 0.4) : GK_AS_ANYTHING;
    return (most & GK_AS_NUMBER ? GK_AS_NUMBER : 0) | (most & GK_AS_TIME ? GK_AS_TIME : 0) |
           (most & GK_AS_BOOL);
}

static void hash_first_rows(gk_suggest_column *column, const gk_field *fields, size_t count) {
    column->first_hashes =
        gk_arena_take(&column->table->arena, count, sizeof *column->first_hashes);
    for (size_t i = 0; column->first_hashes && i < count; i++) {
        gk_bytes bytes = gk_field_bytes(&fields[i]);
        if (fields[i].kind == GK_FIELD_TYPED && gk_type_code_is_word(fields[i].type))
            bytes.size = 8;
        else if (fields[i].kind == GK_FIELD_TYPED)
            memcpy(&bytes, fields[i].data, sizeof bytes);
        column->first_hashes[i] = (uint32_t)gk_hash(bytes, 0);
    }
}

/* Settles from a column's first fields what the scan is to look for in it. */
static void plan_scan(gk_suggest_column *column, const gk_field *fields, size_t count) {
    gk_table_kind kind = column->table->kind;
    gk_profile *profile = &column->profile;
    gk_profile_rules *rules = &column->rules;
    uint64_t hashes[GK_BATCH_ROWS];
    size_t first = gk_min(count, TYPED_ROWS);
    bool named = gk_column_is(column, REFERRING);
    *rules = (gk_profile_rules){kind == GK_TABLE_CSV    ? GK_AS_ANYTHING
                                : kind == GK_TABLE_JSON ? GK_AS_TIME
                                                        : 0,
                                kind == GK_TABLE_CSV, true};
    gk_profile_add(profile, *rules, fields, NULL, first, hashes);
    rules->open &= open_readings(profile);
    gk_profile_add(profile, *rules, fields + first, NULL, gk_min(count - first, TYPED_ROWS),
                   hashes);
    unsigned readings = gk_profile_readings(profile, 0.9);
    for (size_t i = 0; profile->objects && i < gk_min(count, 4 * TYPED_ROWS); i++)
        if (fields[i].kind == GK_FIELD_VALUE)
            find_members(column, &gk_field_box_of(&fields[i])->value, 1);
    if (kind == GK_TABLE_CSV) gk_find_list_style(column, fields, gk_min(count, 4 * TYPED_ROWS));
    if (column->is_list && kind == GK_TABLE_CSV) rules->open = GK_AS_NUMBER;
    column->same_numbers =
        gk_fractions_are_uneven(profile->seen) && spells_numbers_twice(fields, count);
    rules->sampled = column->is_list || named || readings & GK_AS_WHOLE || !profile->values ||
                     (!readings && profile->bytes < LONGEST_KEY * profile->values);
    column->may_be_key =
        rules->sampled && !column->is_list && !profile->objects &&
        gk_kmv_sample_unique_share(&profile->sample) >= (profile->values ? 0.5 : 0);
    column->prefixed = (named || column->number < 3) && !column->is_list && profile->strings &&
                       !gk_column_is(column, GK_NAME_KIND | GK_NAME_CAPTION) &&
                       has_prefixes(fields, first);
    if (column->number < HASHED_COLUMNS) hash_first_rows(column, fields, count);
    memset(profile, 0, sizeof *profile);
}

size_t gk_column_place(const gk_suggest_column *column, const gk_source_reader *reader) {
    if (column->parent) return SIZE_MAX;
    return column->table->kind == GK_TABLE_ARROW
               ? gk_column_names_find_exactly(reader->columns, column->name)
           : column->table->kind == GK_TABLE_JSON ? column->place
                                                  : column->number;
}

bool *gk_want_columns(const gk_suggest_table *table, gk_source_reader *reader) {
    size_t width = table->kind == GK_TABLE_ARROW ? gk_column_names_count(reader->columns) : 0;
    bool *wanted = gk_alloc(NULL, width + 1, sizeof *wanted);
    const gk_suggest_column *column;
    for (size_t i = 0; wanted && width && (column = gk_column_at(&table->columns, i)); i++) {
        bool is_plain = column->given != GK_INT && !column->rules.sampled && !column->first_member;
        if (gk_column_place(column, reader) < width)
            wanted[gk_column_place(column, reader)] =
                !column->fault && !(table->first_rows && is_plain);
    }
    if (width) reader->wanted = wanted;
    return wanted;
}

static void list_text_columns(gk_suggest_table *table, const gk_source_reader *reader) {
    for (size_t i = 0; table->kind == GK_TABLE_JSON && i < gk_json_keys_count(&table->keys); i++)
        add_json_column(table, i);
    for (size_t i = 0; table->kind == GK_TABLE_CSV && i < gk_column_names_count(reader->columns);
         i++)
        gk_suggest_add_column(table, &table->columns,
                              gk_bytes_of(gk_column_names_at(reader->columns, i)));
    table->width = GK_LENGTH(void *, &table->columns);
}

/* Looks at a file's first batch. A file without rows gives columns only if it is the `last`. */
static gk_status read_first_rows(gk_suggest_table *table, const gk_input *input, bool last,
                                 gk_error *error) {
    gk_source_reader *reader = NULL;
    gk_source_cursor cursor;
    gk_batch batch = {0};
    bool *wanted = NULL;
    gk_source_cursor_init(&cursor, NULL);
    cursor.near_header_is_data = true;
    gk_status status = gk_source_open(&table->options, input, &reader, error);
    if (!status && !reader->empty && !(wanted = gk_want_columns(table, reader)))
        status = gk_fail_memory(error, NULL);
    while (!status && !(status = gk_source_take(reader, &cursor, CHUNK_SIZE, error)) &&
           (status = gk_source_next(&cursor, &batch, error)) == GK_DONE)
        status = GK_OK;
    table->first_rows = status ? 0 : batch.count;
    if (table->first_rows || (status == GK_DONE && last)) list_text_columns(table, reader);
    gk_field absent = gk_absent_field();
    for (size_t i = 0; i < table->width; i++) {
        gk_suggest_column *column = gk_column_at(&table->columns, i);
        size_t place = table->first_rows ? gk_column_place(column, reader) : SIZE_MAX;
        plan_scan(column, place < batch.width ? batch.columns[place] : &absent,
                  place < batch.width ? batch.count : 0);
        if (place >= batch.width) column->first_hashes = NULL;
    }
    gk_source_cursor_release(&cursor);
    gk_source_close(reader);
    gk_free(wanted);
    return status == GK_DONE ? GK_OK : status;
}

/* TPC-H starts each column with its table's initial, as in o_custkey. */
static void drop_initials(const gk_suggest_table *table) {
    if (table->width < 2) return;
    gk_words first = gk_column_at(&table->columns, 0)->words;
    for (size_t i = 0; i < table->width; i++) {
        const gk_words *words = &gk_column_at(&table->columns, i)->words;
        if (words->count < 2 || strlen(first.written[0]) > (table->width > 3 ? 3 : 2) ||
            strcmp(words->written[0], first.written[0]) != 0)
            return;
    }
    for (size_t i = 0; i < table->width; i++)
        gk_words_drop_first(&gk_column_at(&table->columns, i)->words);
}

/* Beside from_id, from_type may say what that refers to. */
static void find_selectors(const gk_suggest_table *table) {
    for (size_t i = 0; table->width < 256 && i < table->width; i++) {
        gk_suggest_column *selector = gk_column_at(&table->columns, i);
        if (!gk_column_is(selector, GK_NAME_KIND) || selector->words.stem < 2 || selector->is_list)
            continue;
        gk_phrase subject = gk_words_join(&selector->words, 0, selector->words.stem - 1);
        for (size_t j = 0; j < table->width; j++) {
            gk_suggest_column *column = gk_column_at(&table->columns, j);
            if (column->is_list || !column->rules.sampled || column->selector ||
                strcmp(gk_words_stem(&column->words).text, subject.text) != 0)
                continue;
            column->selector = selector;
            column->prefixed = false;
        }
    }
}

/* Keeps the columns that are named as keys, and then the first of the others. */
static void limit_keys(const gk_suggest_table *table) {
    const unsigned named = GK_NAME_KEY | GK_NAME_HANDLE;
    size_t count = 0;
    for (int round = 0; round < 2; round++) {
        gk_suggest_column *column;
        for (size_t i = 0; (column = gk_column_at(&table->columns, i)); i++) {
            if (gk_column_is(column, named) == (round == 1)) continue;
            if (column->parent) column->may_be_key = !round && !gk_column_is_many(column);
            column->may_be_key = column->may_be_key && count++ < MAX_KEYS;
        }
    }
}

/* The edges in APOC's JSON come last, so the first rows lack their columns. */
static void find_dump_layout(gk_suggest_table *table) {
    static const gk_dump_layout csv = {"_id", "_labels", {"_start", "_end"}, "_type", NULL};
    static const gk_dump_layout json = {"id", "labels", {"start", "end"}, "label", "properties"};
    bool is_json = table->kind == GK_TABLE_JSON;
    const char *const wanted[2][6] = {{csv.id, csv.labels, csv.ends[0], csv.ends[1], csv.type},
                                      {"type", json.id, json.labels, json.members}};
    for (const char *const *name = wanted[is_json]; *name; name++)
        if (!gk_suggest_find_column(table, *name)) return;
    if (!is_json || table->width <= 9) table->dump = is_json ? &json : &csv;
}

gk_status gk_find_columns(gk_suggest_table *table, gk_error *error) {
    size_t count = GK_LENGTH(gk_input, &table->inputs);
    gk_suggest_release_columns(&table->columns);
    table->width = table->first_rows = 0;
    gk_status status = table->kind == GK_TABLE_ARROW ? list_arrow_columns(table, error) : GK_OK;
    for (size_t i = 0; !status && !table->first_rows && i < count; i++)
        status =
            read_first_rows(table, GK_ITEMS(gk_input, &table->inputs) + i, i + 1 == count, error);
    if (status || table->arena.failed) return status ? status : gk_fail_memory(error, NULL);
    drop_initials(table);
    find_selectors(table);
    limit_keys(table);
    find_dump_layout(table);
    return GK_OK;
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(gk_suggest_column *const *)a)->name, (*(gk_suggest_column *const *)b)->name);
}

/* Threads meet such keys in any order, so they are sorted. */
bool gk_add_late_columns(gk_suggest_table *table) {
    size_t known = GK_LENGTH(void *, &table->columns);
    size_t first = 0;
    gk_suggest_column *column;
    if (table->kind != GK_TABLE_JSON || table->dump) return false;
    for (size_t i = 0; (column = gk_column_at(&table->columns, i)); i++)
        first = gk_max(first, column->place + 1);
    for (size_t i = first; i < gk_json_keys_count(&table->keys); i++)
        if (gk_words_of_column(gk_json_keys_name(&table->keys, i)).traits & REFERRING)
            add_json_column(table, i);
    size_t added = GK_LENGTH(void *, &table->columns) - known;
    if (added)
        qsort(GK_ITEMS(gk_suggest_column *, &table->columns) + known, added, sizeof(void *),
              compare_names);
    for (size_t i = known; (column = gk_column_at(&table->columns, i)); i++)
        column->number = i;
    return added > 0;
}
