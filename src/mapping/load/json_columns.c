#include "mapping/load/json_columns.h"

/* The sample does not depend on the tuning, since it decides which names the schema lists. */
enum { SAMPLE_CHUNK = 64 * 1024, SAMPLE_CHUNKS = 64, SAMPLE_ROWS = 4096 };

typedef struct {
    gk_load *load;
    gk_source_cursor cursor;
    size_t chunks;
} sampling;

static bool has_enough(const sampling *job) {
    return !job->load->all_keys &&
           (job->chunks >= SAMPLE_CHUNKS || job->cursor.counts.lines.rows >= SAMPLE_ROWS);
}

static gk_status sample_file(sampling *job, const gk_load_file *file, gk_error *error) {
    gk_source_reader *reader;
    gk_status status = gk_source_open(&file->source->options, &file->input, &reader, error);
    while (!status && !has_enough(job) &&
           !(status = gk_source_take(reader, &job->cursor, SAMPLE_CHUNK, error))) {
        uint64_t rows = job->cursor.counts.lines.rows;
        for (gk_batch batch; !status;)
            status = gk_source_next(&job->cursor, &batch, error);
        job->chunks++;
        if (status == GK_DONE)
            status = gk_meter_add(&job->load->workspace->meter,
                                  job->cursor.counts.lines.rows - rows, 1, error);
    }
    gk_source_close(reader);
    return status == GK_DONE ? GK_OK : status;
}

gk_status gk_json_columns_sample(gk_load *load, gk_load_source *source, gk_error *error) {
    sampling job = {.load = load};
    gk_source_cursor_init(&job.cursor, load->budget);
    gk_status status = load->all_keys
                           ? gk_meter_start(&load->workspace->meter, "listing JSON keys", 0, error)
                           : GK_OK;
    for (size_t i = 0; !status && !has_enough(&job) && i < source->file_count; i++)
        status = sample_file(&job, gk_load_source_file(load, source, i), error);
    gk_source_cursor_release(&job.cursor);
    return status;
}

typedef struct {
    gk_column_names *names;
    bool failed;
} name_list;

static void add_name(name_list *list, const char *name) {
    list->failed |= !gk_column_names_add(list->names, gk_bytes_of(name));
}

static void add_texts(name_list *list, gk_texts texts) {
    for (size_t i = 0; i < texts.count; i++)
        add_name(list, texts.items[i]);
}

static void add_types(name_list *list, gk_property_types types) {
    for (size_t i = 0; i < types.count; i++)
        add_name(list, types.items[i].property);
}

static void add_declared(name_list *list, const gk_declarations *all) {
    add_types(list, all->common_types);
    for (const gk_declaration *entry = all->items; entry < all->items + all->count; entry++) {
        add_types(list, entry->types);
        add_texts(list, (gk_texts){entry->type.identity, entry->type.identity_count});
        for (size_t i = 0; i < entry->space.key_count; i++)
            add_name(list, entry->space.key[i].name);
        for (size_t i = 0; i < entry->index_count; i++)
            add_texts(list, entry->indexes[i]);
    }
}

gk_status gk_json_columns_fix(const gk_load *load, gk_load_source *source,
                              const gk_column_names *columns, gk_error *error) {
    const gk_source *plan = source->plan;
    name_list list = {&source->known_names, false};
    gk_column_names_init(list.names, load->budget);
    source->admitted_keys = gk_json_keys_count(&source->keys);
    if (load->all_keys) return GK_OK;
    add_texts(&list,
              (gk_texts){GK_ITEMS(const char *, &columns->names), gk_column_names_count(columns)});
    add_declared(&list, &load->mapping->labels);
    add_declared(&list, &load->mapping->edge_types);
    for (const gk_rule *rule = plan->rules; rule < plan->rules + plan->rule_count; rule++) {
        add_types(&list, rule->types);
        add_texts(&list, rule->except);
        for (size_t i = 0; i < rule->take_count; i++)
            add_name(&list, rule->takes[i].property);
    }
    return list.failed ? gk_fail_memory(error, load->budget) : GK_OK;
}

static bool clears_the_rest(const gk_source *source) {
    for (size_t i = 0; i < source->rule_count; i++)
        if (source->rules[i].clears && source->rules[i].takes_rest) return true;
    return false;
}

/* The caller holds the load's lock. */
static gk_status admit_next(gk_load *load, gk_load_source *source, gk_error *error) {
    gk_bytes name = gk_json_keys_name(&source->keys, source->admitted_keys);
    if (gk_name_fault(name) || clears_the_rest(source->plan) ||
        gk_column_names_find(&source->known_names, (const char *)name.data) != GK_NO_COLUMN) {
        load->needs_all_keys = true;
        return gk_fail(error, GK_CANCELLED, "the keys of %s changed while it was being read",
                       source->plan->name);
    }
    if (!gk_column_names_add(&source->known_names, name))
        return gk_fail_memory(error, load->budget);
    source->admitted_keys++;
    return GK_OK;
}

gk_status gk_json_columns_admit(gk_load *load, gk_load_source *source, size_t count,
                                gk_error *error) {
    gk_status status = GK_OK;
    if (count <= source->admitted_keys) return GK_OK;
    pthread_mutex_lock(&load->lock);
    while (!status && source->admitted_keys < count)
        status = admit_next(load, source, error);
    pthread_mutex_unlock(&load->lock);
    return status;
}
