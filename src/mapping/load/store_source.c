#include "mapping/load/store_source.h"

#include "builder/publish.h"
#include "source/query/result_file.h"
#include "store/store.h"

static bool keep_going(void *context) {
    gk_error error;
    return !gk_meter_add(context, 0, 1, &error);
}

static gk_status take_names(gk_load *load, gk_load_file *file, const gk_query *query,
                            gk_error *error) {
    size_t count;
    const char *const *names = gk_query_notes(query, &count);
    for (size_t i = 0; i < count; i++)
        gk_report_warn(load->report, "%s: %s", file->input.path, names[i]);
    names = gk_query_columns(query, &count);
    for (size_t i = 0; i < count; i++)
        if (gk_string_set_add(&file->source->keys, gk_bytes_of(names[i])) == GK_NO_NAME)
            return gk_fail_memory(error, load->budget);
    return GK_OK;
}

static gk_status run_query(gk_load *load, gk_load_file *file, gk_error *error) {
    const char *text = file->source->plan->query;
    gk_query_options options = {.memory = load->budget->limit,
                                .reproducible = true,
                                .keep_going = keep_going,
                                .context = &load->workspace->meter};
    gk_store *store;
    gk_reader *reader = NULL;
    gk_query *query = NULL;
    if (file->input.command)
        return gk_fail(error, GK_INVALID,
                       "a command gives rows, and not a store; use options.binds");
    gk_status status = gk_store_open(file->input.path, &store, error);
    if (!status) status = gk_publish_note_source(load->builder, store, error);
    if (!status) status = gk_reader_open(store, &reader, error);
    if (!status) status = gk_query_open(reader, text, strlen(text), &options, &query, error);
    if (!status) status = take_names(load, file, query, error);
    if (!status)
        status = gk_input_spool_query(&file->input, query, load->workspace->temp_dir, error);
    if (!status) status = gk_store_check_unchanged(store, error);
    gk_query_close(query);
    gk_reader_close(reader);
    gk_store_close(store);
    return status;
}

gk_status gk_load_query_stores(gk_load *load, gk_load_source *source, gk_error *error) {
    gk_status status = gk_meter_start(&load->workspace->meter, "querying", 0, error);
    for (size_t i = 0; !status && i < source->file_count; i++) {
        gk_load_file *file = &load->files[source->first_file + i];
        file->input.name = gk_arena_format(&load->arena, "rows of %s", file->input.path);
        status = file->input.name ? run_query(load, file, error) : gk_fail_memory(error, NULL);
    }
    if (!status || status == GK_CANCELLED) return status;
    gk_error_prefix(error, "in the query: ");
    gk_source_locate_error(load->mapping, source->plan, error);
    return status;
}
