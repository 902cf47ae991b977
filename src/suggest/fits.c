#include "suggest/fits.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "suggest/evidence.h"

enum { BY_NAME = 'N', BY_TABLE = 'T', PROBED_VALUES = 64 };

#define PEOPLE "some person"

typedef struct {
    gk_suggestion *suggestion;
    gk_fit_context shared;
} fit_job;

/* A key may have a few repeats, which a trial then counts. */
static bool is_candidate(const gk_suggest_column *column) {
    const gk_kmv_sample *sample = &column->profile.sample;
    double unique = gk_kmv_sample_unique_share(sample);
    if (!column->table->rows) return column->number == 0 && gk_column_is(column, GK_NAME_ID);
    return column->may_be_key && !column->table->dump && gk_column_can_link(column) &&
           (unique >= 0.9 || (unique >= 0.5 && column->profile.values <= sample->count + 1));
}

static void add_candidate(gk_suggestion *suggestion, gk_suggest_column *key) {
    const gk_words *table = &key->table->words;
    size_t number = GK_LENGTH(void *, &suggestion->candidates);
    gk_buf_add(&suggestion->candidates, &key, sizeof(void *));
    key->candidate = (uint32_t)number + 1;
    key->key_prior = gk_weigh_key_prior(key);
    gk_suggest_index_name(suggestion, BY_NAME, gk_words_stem(&key->words).text, number);
    if (key->key_prior < GK_POSSIBLE_KEY) return;
    for (size_t i = 0; i < table->count; i++)
        gk_suggest_index_name(suggestion, BY_NAME, gk_words_join(table, i, table->count).text,
                              number);
    if (table->traits & GK_NAME_PEOPLE) gk_suggest_index_name(suggestion, BY_NAME, PEOPLE, number);
}

static void want_values(gk_containment *containment, const gk_buf *columns) {
    const gk_suggest_column *column;
    for (size_t i = 0; (column = gk_column_at(columns, i)); i++) {
        const gk_kmv_sample *sample = &column->profile.sample;
        if (!gk_column_can_link(column)) continue;
        uint64_t shift = gk_hash_of_int((int64_t)gk_chance_step(column));
        gk_containment_add_sample(containment, sample);
        for (size_t j = 0; gk_is_numeric(column) && j < sample->count; j++)
            gk_containment_want(containment, sample->hashes[j] + shift);
        want_values(containment, &column->slices);
    }
}

static gk_status probe_keys(gk_suggestion *suggestion, gk_error *error) {
    gk_spill_file *file = &suggestion->key_hashes;
    gk_status status = gk_spill_file_map(file, error);
    size_t released = 0;
    for (size_t at = 0; !status && at < file->map.size;) {
        const gk_hash_block *block = (const void *)(file->map.data + at);
        if (block->column->candidate)
            (gk_is_range(block->column) ? gk_containment_list : gk_containment_probe)(
                &suggestion->containment, block->column->candidate - 1,
                (const uint64_t *)(block + 1), block->count);
        at += sizeof *block + block->count * sizeof(uint64_t);
        if (at - released < 16 * GK_MIB) continue;
        gk_release_pages(file->map);
        released = at;
        status = gk_meter_add(&suggestion->meter, 0, 1, error);
    }
    gk_spill_file_release(file);
    return status ? status : gk_containment_check(&suggestion->containment, error);
}

static void add_numbers(gk_u64_map *set, const uint32_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        gk_u64_map_add(set, numbers[i], 1);
}

static void add_named(const gk_suggestion *suggestion, const gk_words *words, gk_u64_map *set) {
    uint32_t numbers[GK_MAX_HOLDERS];
    for (size_t start = 0; start < words->stem; start++)
        for (size_t end = start + 1; end <= words->stem; end++)
            add_numbers(set, numbers,
                        gk_suggest_find_name(suggestion, BY_NAME,
                                             gk_words_join(words, start, end).text, numbers));
}

static void list_keys(const gk_suggestion *suggestion, const gk_suggest_column *column,
                      gk_u64_map *set) {
    const gk_kmv_sample *sample = &column->profile.sample;
    uint32_t numbers[GK_MAX_HOLDERS];
    size_t values = gk_column_is(column, GK_NAME_END | GK_NAME_ID) ? sample->count : PROBED_VALUES;
    for (size_t i = 0; !gk_column_is(column, GK_NAME_MEASURE) && i < gk_min(sample->count, values);
         i++)
        add_numbers(set, numbers,
                    gk_containment_holders(&suggestion->containment, sample->hashes[i], numbers));
    add_named(suggestion, &column->words, set);
    add_named(suggestion, &column->table->words, set);
    if (gk_column_is(column, GK_NAME_ACTOR | GK_NAME_PEOPLE))
        add_numbers(set, numbers, gk_suggest_find_name(suggestion, BY_NAME, PEOPLE, numbers));
}

static void find_named_table(const gk_suggestion *suggestion, gk_suggest_column *column) {
    uint32_t tables[GK_MAX_HOLDERS];
    gk_phrase stem = gk_words_stem(&column->words);
    if (*stem.text && gk_column_is(column, GK_NAME_ID) &&
        gk_suggest_find_name(suggestion, BY_TABLE, stem.text, tables) == 1)
        column->named_table = gk_table_at(&suggestion->tables, tables[0]);
}

static int compare_fits(const void *a, const void *b) {
    const gk_fit *x = a;
    const gk_fit *y = b;
    return x->weight != y->weight ? (x->weight < y->weight ? 1 : -1)
                                  : gk_compare_numbers(x->key->candidate, y->key->candidate);
}

static bool fit_columns(const fit_job *job, const gk_buf *columns) {
    bool sound = true;
    gk_suggest_column *column;
    for (size_t i = 0; sound && (column = gk_column_at(columns, i)); i++) {
        gk_u64_map set = {0};
        if (!gk_column_can_link(column) || column->table->dump) continue;
        find_named_table(job->suggestion, column);
        list_keys(job->suggestion, column, &set);
        const gk_u64_map_entry *keys = gk_u64_map_sort(&set);
        for (size_t j = 0; j < gk_u64_map_size(&set); j++) {
            gk_fit fit;
            if (gk_weigh_fit(&job->shared, column,
                             gk_column_at(&job->suggestion->candidates, keys[j].key), &fit))
                gk_buf_add(&column->fits, &fit, sizeof fit);
        }
        if (column->fits.size)
            qsort(column->fits.data, GK_LENGTH(gk_fit, &column->fits), sizeof(gk_fit),
                  compare_fits);
        sound = !set.failed && !column->fits.failed && fit_columns(job, &column->slices);
        gk_u64_map_release(&set);
    }
    return sound;
}

static gk_status fit_table(void *context, const gk_task *task) {
    const fit_job *job = context;
    return fit_columns(job, &gk_table_at(&job->suggestion->tables, task->number)->columns)
               ? gk_meter_add(&job->suggestion->meter, 0, 1, task->error)
               : gk_fail_memory(task->error, NULL);
}

gk_status gk_find_fits(gk_suggestion *suggestion, gk_error *error) {
    fit_job job = {suggestion, {&suggestion->containment, .tables = 0}};
    gk_status status = gk_meter_start(&suggestion->meter, "finding references", 0, error);
    const gk_suggest_table *table;
    for (size_t i = 0; !status && (table = gk_table_at(&suggestion->tables, i)); i++) {
        bool keyed = false;
        gk_suggest_column *column;
        for (size_t j = 0; (column = gk_column_at(&table->columns, j)); j++) {
            if (is_candidate(column)) add_candidate(suggestion, column);
            keyed |= column->candidate && column->key_prior >= GK_POSSIBLE_KEY;
        }
        gk_suggest_index_name(suggestion, BY_TABLE, gk_words_phrase(&table->words).text, i);
        job.shared.tables += keyed || job.shared.tables == 0;
        job.shared.has_people |= keyed && table->words.traits & GK_NAME_PEOPLE;
        want_values(&suggestion->containment, &table->columns);
    }
    if (!status) status = gk_suggestion_check(suggestion, error);
    if (!status) status = probe_keys(suggestion, error);
    return status ? status
                  : gk_parallel_for(suggestion->options.threads, gk_table_count(suggestion),
                                    fit_table, &job, error);
}
