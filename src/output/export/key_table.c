#include "output/export/key_table.h"

#include "output/export/ranges.h"
#include "value/key.h"

typedef struct {
    gk_key_table *table;
    const gk_exporter *exporter;
    gk_id next; /* the first vertex that has not been committed */
} key_pass;

/* The items are the words, with offsets that count from the start of the output's text. */
static gk_status read_keys(const void *context, gk_export_worker *worker, gk_id *next, gk_id end,
                           gk_range_output *output, gk_error *error) {
    gk_vertex_batch batch;
    gk_vector values;
    (void)context;
    gk_status status = gk_scan_vertices(&worker->scan, *next, end, GK_SCAN_KEYS, &batch, error);
    if (status) return status;
    *next += batch.count;
    uint64_t *words = gk_buf_extend(&output->items, batch.count * sizeof *words);
    if (!words) return gk_fail_memory(error, worker->budget);
    if (gk_key_is_word(batch.space)) {
        status = gk_scan_split_keys(&worker->scan, &batch, &worker->scratch, &values, error);
        if (!status) memcpy(words, values.words, batch.count * sizeof *words);
        return status;
    }
    for (size_t i = 0; i < batch.count; i++) {
        words[i] = output->text.size;
        if (batch.space->key_count) gk_buf_add_sized(&output->text, batch.keys[i]);
    }
    return gk_buf_check(&output->text, error);
}

static gk_status add_keys(void *context, const gk_range_output *output) {
    key_pass *pass = context;
    gk_key_table *table = pass->table;
    gk_error *error = pass->exporter->error;
    uint64_t start = table->bytes.size + table->bytes.pending.size;
    uint64_t *words = GK_ITEMS(uint64_t, &output->items);
    for (size_t left = GK_LENGTH(uint64_t, &output->items), count; left; left -= count) {
        const gk_key_space *space = gk_schema_key_space_of(pass->exporter->schema, pass->next);
        count = gk_min(left, space->first + space->count - pass->next);
        for (size_t i = 0; !gk_key_is_word(space) && i < count; i++)
            words[i] += start;
        words += count;
        pass->next += count;
    }
    gk_status status =
        gk_spill_file_add(&table->words, output->items.data, output->items.size, error);
    return status ? status
                  : gk_spill_file_add(&table->bytes, output->text.data, output->text.size, error);
}

gk_status gk_key_table_make(gk_key_table *table, const gk_exporter *exporter, const char *folder) {
    gk_error *error = exporter->error;
    key_pass state = {table, exporter, 0};
    gk_range_pass pass = {false, GK_SCAN_KEYS, read_keys, add_keys, &state};
    gk_status status = gk_temp_file_open(&table->words.file, folder, error);
    if (!status) status = gk_temp_file_open(&table->bytes.file, folder, error);
    if (!status) status = gk_export_ranges(exporter, &pass);
    if (!status) status = gk_spill_file_map(&table->words, error);
    if (!status) status = gk_spill_file_map(&table->bytes, error);
    table->keys = (gk_vertex_keys){(const void *)table->words.map.data, table->bytes.map.data};
    return gk_export_blame_output(exporter, status);
}

void gk_key_table_release(gk_key_table *table) {
    gk_spill_file_release(&table->words);
    gk_spill_file_release(&table->bytes);
}
