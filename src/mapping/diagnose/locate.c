#include "mapping/diagnose/locate.h"

#include "mapping/load/declare.h"
#include "mapping/load/source_schema.h"

static gk_load_file *file_at(const gk_locator *locator, gk_row_id row_id) {
    return &locator->load->files[gk_row_id_file(row_id)];
}

static const char *file_name(void *locator, gk_row_id row_id) {
    return file_at(locator, row_id)->input.name;
}

static gk_status add_item_line(void *context, uint64_t line, gk_error *error) {
    return gk_spill_file_add(&((gk_locator *)context)->item_lines, &line, sizeof line, error);
}

static gk_status record_item_lines(gk_locator *locator, size_t number, gk_error *error) {
    const gk_workspace *workspace = locator->load->workspace;
    const gk_load_file *file = &locator->load->files[number];
    gk_spill_file *lines = &locator->item_lines;
    gk_source_options options = file->source->options;
    gk_source_reader *reader = NULL;
    gk_source_cursor cursor;
    options.on_item = (gk_json_item_callback){add_item_line, locator};
    options.read_ahead = false;
    gk_source_cursor_init(&cursor, options.budget);
    gk_u64_map_add(&locator->first_items, number, lines->size / sizeof(uint64_t) + 1);
    gk_status status =
        lines->file.fd < 0 ? gk_temp_file_open(&lines->file, workspace->temp_dir, error) : GK_OK;
    if (!status) status = gk_source_open(&options, &file->input, &reader, error);
    while (!status)
        status = gk_source_take(reader, &cursor, workspace->tuning.chunk, error);
    gk_source_cursor_release(&cursor);
    gk_source_close(reader);
    if (locator->first_items.failed) return gk_fail_memory(error, options.budget);
    return status == GK_DONE ? gk_spill_file_flush(lines, error) : status;
}

static uint64_t item_line(void *context, gk_row_id row_id) {
    gk_locator *locator = context;
    gk_error *failure = &locator->failure;
    size_t file = gk_row_id_file(row_id);
    uint64_t line = 0;
    if (!file_at(locator, row_id)->source->options.json_items) return 0;
    pthread_mutex_lock(&locator->lock);
    if (!failure->status && !gk_u64_map_get(&locator->first_items, file))
        failure->status = record_item_lines(locator, file, failure);
    uint64_t item = gk_u64_map_get(&locator->first_items, file) - 1 + gk_row_id_line(row_id) - 1;
    if (!failure->status)
        failure->status = gk_temp_file_read(&locator->item_lines.file, &line, sizeof line,
                                            item * sizeof line, failure);
    pthread_mutex_unlock(&locator->lock);
    return line;
}

static const char *source_name(void *locator, gk_row_id row_id) {
    return file_at(locator, row_id)->source->plan->name;
}

static bool counts_rows(void *locator, gk_row_id row_id) {
    return file_at(locator, row_id)->source->plan->format == GK_FORMAT_ARROW;
}

static const char *column_of_key(const gk_mapping *mapping, const gk_rule *rule) {
    gk_declaration declaration = {0};
    if (rule->name.fixed) gk_declarations_resolve(&mapping->labels, rule->name.fixed, &declaration);
    if (rule->key.count == 0 && gk_rule_key_count(rule, &declaration.space) == 0) return NULL;
    return gk_rule_key_column(rule, &declaration.space, 0);
}

static const char *observe(void *context, const gk_problem_record *problem) {
    gk_locator *locator = context;
    gk_load *load = locator->load;
    gk_load_source *source = file_at(locator, problem->origin.row_id)->source;
    source->bad_rows += source->last_bad_row != problem->origin.row_id;
    source->last_bad_row = problem->origin.row_id;
    if (problem->column) return NULL;
    const gk_rule *rule = &source->plan->rules[problem->origin.ordinal % source->plan->rule_count];
    if (problem->property) return gk_rule_column(rule, problem->property, problem->property);
    if (problem->kind == GK_PROBLEM_DUPLICATE)
        return problem->end ? NULL : column_of_key(load->mapping, rule);
    source->dangling += problem->kind == GK_PROBLEM_DANGLING &&
                        (source->last_dangling.row_id != problem->origin.row_id ||
                         source->last_dangling.ordinal != problem->origin.ordinal);
    source->last_dangling = problem->origin;
    return column_of_key(load->mapping, &source->plan->rules[rule->ends[problem->end]]);
}

static gk_status raw_row(void *context, gk_row_id row_id, gk_buf *row, gk_error *error) {
    gk_locator *locator = context;
    size_t file = gk_row_id_file(row_id);
    gk_status status = GK_OK;
    if (locator->file != file + 1) {
        gk_source_schema *schema;
        gk_source_close(locator->reader);
        locator->file = file + 1;
        status = gk_load_open_file(locator->load, file, &locator->reader, &schema, error);
        if (!status)
            status =
                gk_load_take_chunk(locator->load, file, locator->reader, &locator->cursor, error);
    }
    while (!status) {
        status = gk_source_find_row(&locator->cursor, gk_row_id_line(row_id), row, error);
        if (status != GK_DONE) break;
        status = gk_load_take_chunk(locator->load, file, locator->reader, &locator->cursor, error);
    }
    return status == GK_DONE ? GK_OK : status;
}

void gk_locator_release(gk_locator *locator) {
    if (!locator->load) return;
    gk_source_cursor_release(&locator->cursor);
    gk_source_close(locator->reader);
    gk_spill_file_release(&locator->item_lines);
    gk_u64_map_release(&locator->first_items);
    pthread_mutex_destroy(&locator->lock);
}

void gk_locator_attach(gk_locator *locator, gk_load *load) {
    *locator = (gk_locator){
        load,
        .front_end = {locator, file_name, item_line, source_name, observe, raw_row, counts_rows,
                      load->mapping->advice, load->mapping->tolerance,
                      gk_load_has_late_edge_types(load), gk_mapping_changes(load->mapping)},
        .lock = PTHREAD_MUTEX_INITIALIZER, .item_lines.file = GK_TEMP_FILE_INIT};
    gk_source_cursor_init(&locator->cursor, load->budget);
    gk_builder_set_front_end(load->builder, &locator->front_end);
}
