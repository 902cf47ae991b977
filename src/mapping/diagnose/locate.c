#include "mapping/diagnose/locate.h"

#include "mapping/load/source_schema.h"

static gk_load_file *file_at(const gk_locator *locator, gk_row_id row_id) {
    return &locator->load->files[gk_row_id_file(row_id)];
}

static const char *file_name(void *locator, gk_row_id row_id) {
    return file_at(locator, row_id)->input.name;
}

static uint64_t item_line(void *context, gk_row_id row_id) {
    gk_locator *locator = context;
    gk_load *load = locator->load;
    const gk_load_file *file = file_at(locator, row_id);
    uint8_t line[8];
    bool found = file->source->csv.json_items &&
                 !gk_read_at(load->item_lines.fd, line, 8,
                             8 * (file->first_item + gk_row_id_line(row_id) - 1));
    return found ? gk_load64(line) : 0;
}

static const char *source_name(void *locator, gk_row_id row_id) {
    return file_at(locator, row_id)->source->plan->name;
}

static const char *column_of_property(const gk_rule *rule, const char *property) {
    for (size_t i = 0; i < rule->take_count; i++)
        if (strcmp(rule->takes[i].property, property) == 0) return rule->takes[i].column;
    return property;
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
    if (problem->property) return column_of_property(rule, problem->property);
    if (problem->kind == GK_PROBLEM_DUPLICATE)
        return problem->end ? NULL : column_of_key(load->mapping, rule);
    source->dangling += problem->kind == GK_PROBLEM_DANGLING &&
                        (source->last_dangling.row_id != problem->origin.row_id ||
                         source->last_dangling.ordinal != problem->origin.ordinal);
    source->last_dangling = problem->origin;
    return column_of_key(load->mapping, &source->plan->rules[rule->ends[problem->end]]);
}

void gk_locator_release(gk_locator *locator) {
    gk_csv_close(&locator->csv);
    gk_csv_chunk_release(&locator->chunk);
    locator->cursor = (gk_csv_cursor){0};
}

static gk_status reread_chunk(gk_locator *locator, const gk_csv_dialect *dialect, gk_error *error) {
    const gk_load *load = locator->load;
    gk_csv_chunk *chunk = &locator->chunk;
    gk_status status =
        gk_csv_read_chunk(&locator->csv, dialect, load->workspace->tuning.chunk, chunk, error);
    return status ? status
                  : gk_csv_chunk_cursor(chunk, dialect, load->scanner, &locator->cursor, error);
}

static gk_status raw_row(void *context, gk_row_id row_id, gk_buf *row, gk_error *error) {
    gk_locator *locator = context;
    gk_load *load = locator->load;
    gk_source_schema *schema = file_at(locator, row_id)->schema;
    gk_status status = GK_OK;
    if (locator->file != gk_row_id_file(row_id) + 1) {
        gk_locator_release(locator);
        locator->file = gk_row_id_file(row_id) + 1;
        status = gk_load_open_file(load, gk_row_id_file(row_id), &locator->csv, &schema, error);
    }
    gk_csv_record record = {0};
    while (!status && schema && record.line < gk_row_id_line(row_id))
        if (!gk_csv_split(&locator->cursor, &record, NULL, 0))
            status = reread_chunk(locator, &schema->layout.dialect, error);
    if (!status) gk_buf_add_bytes(row, record.raw);
    return status == GK_DONE ? GK_OK : status;
}

void gk_locator_attach(gk_locator *locator, gk_load *load) {
    *locator =
        (gk_locator){load, .front_end = {locator, file_name, item_line, source_name, observe,
                                         raw_row, load->mapping->advice, load->mapping->tolerance}};
    locator->chunk.bytes.budget = locator->chunk.marks.budget = load->budget;
    gk_builder_set_front_end(load->builder, &locator->front_end);
}
