#include "suggest/profiler.h"

#include "suggest/columns.h"
#include "suggest/lists.h"

enum { LONGEST_SLICE_NAME = 64, SETTLED_VALUES = 16 * 1024 };

typedef struct gk_column_profiler {
    gk_profile profile;
    bool may_be_key;
    gk_buf hashes; /* that are yet to be written */
    bool sliced;   /* Every value so far has had a slice, and those are not too many. */
    gk_string_set slice_names;
    gk_buf slices; /* gk_profile, for each of those names */
} column_profiler;

gk_status gk_profiler_init(gk_profiler *profiler, gk_suggest_table *table, gk_error *error) {
    size_t width = GK_LENGTH(void *, &table->columns);
    *profiler = (gk_profiler){table, .columns = gk_alloc(NULL, width + 1, sizeof(column_profiler))};
    if (!profiler->columns) return gk_fail_memory(error, NULL);
    for (; profiler->width < width; profiler->width++) {
        const gk_suggest_column *column = gk_column_at(&table->columns, profiler->width);
        column_profiler *own = &profiler->columns[profiler->width];
        own->may_be_key = column->may_be_key;
        own->sliced = column->selector || column->prefixed;
        gk_string_set_init(&own->slice_names, NULL);
    }
    return GK_OK;
}

static void add_fields(gk_profiler *profiler, const gk_suggest_column *column,
                       const gk_field *fields, const uint64_t *rows, size_t count) {
    column_profiler *own = &profiler->columns[column->number];
    size_t hashed =
        gk_profile_add(&own->profile, column->rules, fields, rows, count, profiler->hashes);
    if (own->may_be_key) gk_buf_add(&own->hashes, profiler->hashes, hashed * sizeof(uint64_t));
}

static void add_value(gk_profiler *profiler, const gk_suggest_column *column, const gk_value *value,
                      uint64_t row, bool in_list) {
    if (value->type == GK_LIST && column->is_list && !in_list) {
        for (size_t i = 0; i < value->as.list.count; i++)
            add_value(profiler, column, &value->as.list.items[i], row, true);
        return;
    }
    gk_field field = gk_field_of(&profiler->arena, value, (gk_bytes){0});
    add_fields(profiler, column, &field, &row, 1);
    for (const gk_suggest_column *member = column->first_member; member && value->type == GK_MAP;
         member = member->next_member) {
        const gk_value *inner = gk_map_find(value, gk_bytes_of(member->member));
        if (inner) add_value(profiler, member, inner, row, false);
    }
}

/* A text that is no list counts as an object, which keeps its column from being one of lists. */
static void add_text_list(gk_profiler *profiler, const gk_suggest_column *column,
                          const gk_field *field, uint64_t row) {
    gk_bytes text = gk_field_bytes(field);
    if (gk_is_empty_or_null(text)) {
        add_fields(profiler, column, field, &row, 1);
    } else if (!gk_split_items(column->list, text, &profiler->list)) {
        profiler->columns[column->number].profile.objects++;
    } else {
        for (size_t i = 0; i < GK_LENGTH(gk_value, &profiler->list.items); i++)
            add_value(profiler, column, GK_ITEMS(gk_value, &profiler->list.items) + i, row, true);
    }
}

static gk_profile *slice_named(gk_profiler *profiler, column_profiler *own, gk_bytes name) {
    uint32_t number = name.size && name.size <= LONGEST_SLICE_NAME
                          ? gk_string_set_add(&own->slice_names, name)
                          : GK_MAX_SLICES;
    if (number == GK_LENGTH(gk_profile, &own->slices))
        gk_buf_add_zeros(&own->slices, sizeof(gk_profile));
    profiler->failed |= number == GK_NO_NAME || own->slices.failed;
    own->sliced = number < GK_MAX_SLICES && !own->slices.failed;
    return own->sliced ? GK_ITEMS(gk_profile, &own->slices) + number : NULL;
}

/* Rows that follow each other in one slice are added together. */
static void add_slices(gk_profiler *profiler, const gk_suggest_column *column,
                       const gk_field *fields, const gk_field *selectors, size_t count) {
    column_profiler *own = &profiler->columns[column->number];
    gk_field run[GK_BATCH_ROWS];
    gk_bytes current = {0};
    size_t size = 0;
    for (size_t row = 0; own->sliced && row <= count; row++) {
        gk_field field = row < count ? fields[row] : gk_absent_field();
        gk_bytes text = gk_field_bytes(&field);
        if (row < count &&
            (gk_field_is_blank(&field) || (text.size < 5 && gk_text_looks_like_null(text))))
            continue;
        gk_bytes name = row == count ? (gk_bytes){0}
                        : selectors  ? gk_field_bytes(&selectors[row])
                                     : gk_take_prefix(&text);
        if (size && (row == count || !gk_bytes_equal(name, current))) {
            gk_profile *slice = slice_named(profiler, own, current);
            if (slice)
                gk_profile_add(slice, (gk_profile_rules){.sampled = true}, run, NULL, size,
                               profiler->hashes);
            size = 0;
        }
        field.data = text.data;
        field.size = (uint32_t)text.size;
        current = name;
        if (row < count) run[size++] = field;
    }
}

static void add_column(gk_profiler *profiler, const gk_suggest_column *column,
                       const gk_batch *batch, const gk_field *fields) {
    if (!column->is_list && !column->first_member) {
        add_fields(profiler, column, fields, batch->row_ids, batch->count);
        return;
    }
    for (size_t row = 0; row < batch->count; row++) {
        gk_value value = gk_field_value(&fields[row]);
        if (profiler->table->kind == GK_TABLE_CSV)
            add_text_list(profiler, column, &fields[row], batch->row_ids[row]);
        else
            add_value(profiler, column, &value, batch->row_ids[row], false);
    }
}

/* The hashes of the column that was added last are in the profiler. */
static void add_pairs(gk_profiler *profiler, uint64_t *pairs, bool is_second, size_t count) {
    for (size_t i = 0; i < count; i++)
        pairs[i] = is_second ? (pairs[i] + profiler->hashes[i]) * 0xD6E8FEB86659FD93U
                             : profiler->hashes[i] ^ profiler->hashes[i] >> 29;
    if (is_second) gk_kmv_sample_add(&profiler->pairs, pairs, count);
}

void gk_profiler_add(gk_profiler *profiler, const gk_batch *batch, const gk_source_reader *reader) {
    uint64_t pairs[GK_BATCH_ROWS];
    size_t paired = 0;
    profiler->rows += batch->count;
    for (size_t i = 0; i < profiler->width; i++) {
        const gk_suggest_column *column = gk_column_at(&profiler->table->columns, i);
        size_t place = gk_column_place(column, reader);
        if (place >= batch->width) continue;
        size_t selector = column->selector ? gk_column_place(column->selector, reader) : 0;
        uint64_t before = profiler->columns[i].profile.values;
        add_column(profiler, column, batch, batch->columns[place]);
        if (i < 2 && column->rules.sampled && !column->is_list && !column->first_member &&
            !profiler->columns[i].profile.objects &&
            profiler->columns[i].profile.values - before == batch->count)
            add_pairs(profiler, pairs, paired++ == 1, batch->count);
        profiler->columns[i].sliced &= selector < batch->width;
        if (profiler->columns[i].sliced)
            add_slices(profiler, column, batch->columns[place],
                       column->selector ? batch->columns[selector] : NULL, batch->count);
    }
    profiler->failed |=
        profiler->arena.failed || profiler->list.items.failed || profiler->list.text.failed;
    gk_arena_reset(&profiler->arena);
}

/* A column whose values have come to repeat is no key, so its further hashes are not kept. */
gk_status gk_profiler_write_hashes(gk_profiler *profiler, gk_spill_file *file, gk_error *error) {
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < profiler->width; i++) {
        column_profiler *own = &profiler->columns[i];
        gk_hash_block block = {gk_column_at(&profiler->table->columns, i),
                               GK_LENGTH(uint64_t, &own->hashes)};
        profiler->failed |= own->hashes.failed;
        if (!block.count) continue;
        status = gk_spill_file_add(file, &block, sizeof block, error);
        if (!status) status = gk_spill_file_add(file, own->hashes.data, own->hashes.size, error);
        own->hashes.size = 0;
        own->may_be_key = own->profile.values < SETTLED_VALUES ||
                          gk_kmv_sample_unique_share(&own->profile.sample) > 0.8;
    }
    return status;
}

/* Keeps the slices in the order of their names, whichever thread met them first. */
static gk_suggest_column *slice_of(gk_suggest_column *column, const char *name) {
    size_t at = 0;
    gk_suggest_column *slice;
    while ((slice = gk_column_at(&column->slices, at)) && strcmp(slice->name, name) < 0)
        at++;
    if (slice && strcmp(slice->name, name) == 0) return slice;
    if (!(slice = gk_suggest_add_column(column->table, &column->slices, gk_bytes_of(name))))
        return NULL;
    gk_suggest_column **slices = GK_ITEMS(gk_suggest_column *, &column->slices);
    memmove(slices + at + 1, slices + at, (slice->number - at) * sizeof(void *));
    slice->words = gk_words_of_table(gk_bytes_of(name), 0);
    slice->words.traits = GK_NAME_ID;
    slice->sliced_from = column;
    return slices[at] = slice;
}

gk_status gk_profiler_merge(gk_profiler *profiler, gk_error *error) {
    profiler->table->rows += profiler->rows;
    gk_kmv_sample_merge(&profiler->table->pairs, &profiler->pairs);
    for (size_t i = 0; !profiler->failed && i < profiler->width; i++) {
        gk_suggest_column *column = gk_column_at(&profiler->table->columns, i);
        const column_profiler *own = &profiler->columns[i];
        gk_profile_merge(&column->profile, &own->profile);
        column->lacks_slices |= !own->sliced;
        for (size_t j = 0; !column->lacks_slices && j < gk_string_set_count(&own->slice_names);
             j++) {
            gk_suggest_column *slice = slice_of(column, gk_string_set_text(&own->slice_names, j));
            if (slice) gk_profile_merge(&slice->profile, GK_ITEMS(gk_profile, &own->slices) + j);
        }
        column->lacks_slices |= GK_LENGTH(void *, &column->slices) > GK_MAX_SLICES;
        if (column->lacks_slices) gk_suggest_release_columns(&column->slices);
    }
    return profiler->failed ? gk_fail_memory(error, NULL) : GK_OK;
}

void gk_profiler_release(gk_profiler *profiler) {
    for (size_t i = 0; i < profiler->width; i++) {
        gk_buf_release(&profiler->columns[i].hashes);
        gk_buf_release(&profiler->columns[i].slices);
        gk_string_set_release(&profiler->columns[i].slice_names);
    }
    gk_free(profiler->columns);
    gk_arena_release(&profiler->arena);
    gk_buf_release(&profiler->list.items);
    gk_buf_release(&profiler->list.text);
}
