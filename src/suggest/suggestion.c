#include "suggest/suggestion.h"

#include "base/hash.h"
#include "source/arrow/stream_source.h"

gk_suggest_table *gk_suggest_add_table(gk_suggestion *suggestion) {
    gk_suggest_table *table = gk_arena_alloc(&suggestion->arena, 1, sizeof *table);
    suggestion->failed |= !table || !gk_buf_room(&suggestion->tables, sizeof(void *));
    if (!table || suggestion->failed) return NULL;
    table->number = gk_table_count(suggestion);
    gk_json_keys_init(&table->keys, NULL);
    gk_buf_add(&suggestion->tables, &table, sizeof(void *));
    return table;
}

gk_suggest_column *gk_suggest_add_column(gk_suggest_table *table, gk_buf *columns, gk_bytes name) {
    gk_suggest_column *column = gk_arena_alloc(&table->arena, 1, sizeof *column);
    const char *copy = gk_arena_text(&table->arena, name);
    table->arena.failed |= !gk_buf_room(columns, sizeof(void *));
    if (!column || table->arena.failed) return NULL;
    column->table = table;
    column->name = copy;
    column->words = gk_words_of_column(name);
    column->number = GK_LENGTH(gk_suggest_column *, columns);
    column->given = column->type = GK_STRING;
    gk_buf_add(columns, &column, sizeof(void *));
    return column;
}

gk_suggest_table *gk_suggest_imply_table(gk_suggestion *suggestion, const gk_words *words,
                                         const char *key) {
    gk_suggest_table *table = gk_suggest_add_table(suggestion);
    gk_suggest_column *column =
        table ? gk_suggest_add_column(table, &table->columns, gk_bytes_of(key)) : NULL;
    if (!column) return NULL;
    column->type = GK_INT;
    table->words = *words;
    table->choice.key[table->choice.key_count++] = column;
    return table;
}

gk_suggest_column *gk_suggest_find_column(const gk_suggest_table *table, const char *name) {
    gk_suggest_column *column;
    for (size_t i = 0; (column = gk_column_at(&table->columns, i)); i++)
        if (strcmp(column->name, name) == 0) break;
    return column;
}

bool gk_column_is_many(const gk_suggest_column *column) {
    return column->is_list || (column->parent && gk_column_is_many(column->parent));
}

bool gk_column_is_key(const gk_suggest_column *column) {
    for (size_t i = 0; i < column->table->choice.key_count; i++)
        if (column->table->choice.key[i] == column) return true;
    return false;
}

bool gk_column_can_link(const gk_suggest_column *column) {
    return column->profile.sample.count && !column->profile.objects &&
           (column->type == GK_STRING || column->type == GK_INT || column->whole);
}

uint64_t gk_column_absent(const gk_suggest_column *column) {
    uint64_t present = column->profile.values + gk_profile_marked(&column->profile, ~column->nulls);
    return column->table->rows - gk_min(present, column->table->rows);
}

void gk_suggest_index_name(gk_suggestion *suggestion, char kind, const char *phrase,
                           size_t number) {
    uint64_t hash = gk_hash(gk_bytes_of(phrase), (uint8_t)kind);
    gk_containment_want(&suggestion->containment, hash);
    gk_containment_probe(&suggestion->containment, (uint32_t)number, &hash, 1);
}

size_t gk_suggest_find_name(const gk_suggestion *suggestion, char kind, const char *phrase,
                            uint32_t numbers[GK_MAX_HOLDERS]) {
    return gk_containment_holders(&suggestion->containment,
                                  gk_hash(gk_bytes_of(phrase), (uint8_t)kind), numbers);
}

static void reset_columns(const gk_buf *columns) {
    gk_suggest_column *column;
    for (size_t i = 0; (column = gk_column_at(columns, i)); i++) {
        gk_buf_release(&column->choice.link.members);
        memset(&column->choice, 0, sizeof column->choice);
        reset_columns(&column->slices);
    }
}

void gk_suggestion_reset(gk_suggestion *suggestion) {
    gk_suggest_table *table;
    for (size_t i = 0; (table = gk_table_at(&suggestion->tables, i)); i++) {
        reset_columns(&table->columns);
        memset(&table->choice, 0, sizeof table->choice);
        if (i >= suggestion->input_tables) gk_suggest_table_release(table);
    }
    suggestion->tables.size = suggestion->input_tables * sizeof(void *);
    gk_string_set_clear(&suggestion->names);
    gk_string_set_clear(&suggestion->type_names);
    suggestion->edge_types.size = 0;
}

gk_status gk_suggestion_check(const gk_suggestion *suggestion, gk_error *error) {
    bool failed = suggestion->failed || suggestion->arena.failed || suggestion->candidates.failed;
    const gk_suggest_table *table;
    for (size_t i = 0; (table = gk_table_at(&suggestion->tables, i)); i++)
        failed |= table->arena.failed || table->inputs.failed || table->paths.failed ||
                  table->signature.failed || table->notes.failed;
    return failed ? gk_fail_memory(error, NULL)
                  : gk_containment_check(&suggestion->containment, error);
}

void gk_suggest_release_columns(gk_buf *columns) {
    gk_suggest_column *column;
    for (size_t i = 0; (column = gk_column_at(columns, i)); i++) {
        gk_buf_release(&column->choice.link.members);
        gk_buf_release(&column->fits);
        gk_suggest_release_columns(&column->slices);
    }
    gk_buf_release(columns);
}

void gk_suggest_table_release(gk_suggest_table *table) {
    for (size_t i = 0; i < GK_LENGTH(gk_input, &table->inputs); i++)
        gk_received_stream_free(GK_ITEMS(gk_input, &table->inputs)[i].received);
    gk_suggest_release_columns(&table->columns);
    gk_buf_release(&table->inputs);
    gk_buf_release(&table->paths);
    gk_buf_release(&table->signature);
    gk_buf_release(&table->notes);
    gk_json_keys_release(&table->keys);
    gk_arena_release(&table->arena);
}

void gk_suggestion_release(gk_suggestion *suggestion) {
    for (size_t i = 0; i < gk_table_count(suggestion); i++)
        gk_suggest_table_release(gk_table_at(&suggestion->tables, i));
    gk_helper_pool_trim(&suggestion->helpers, 0);
    gk_buf_release(&suggestion->tables);
    gk_buf_release(&suggestion->candidates);
    gk_spill_file_release(&suggestion->key_hashes);
    gk_containment_release(&suggestion->containment);
    gk_string_set_release(&suggestion->names);
    gk_string_set_release(&suggestion->type_names);
    gk_buf_release(&suggestion->edge_types);
    gk_arena_release(&suggestion->arena);
}
