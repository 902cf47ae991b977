/* Answers the builder's questions about where its problems are. */
#include "mapping/load/load.h"

static gk_load_file *file_at(gk_load *run, gk_row_id place) {
    return &run->files[gk_row_id_file(place)];
}

static const char *file_name(void *run, gk_row_id place) {
    return file_at(run, place)->input.name;
}

static uint64_t item_line(void *context, gk_row_id place) {
    gk_load *run = context;
    const gk_load_file *file = file_at(run, place);
    uint8_t line[8];
    bool found = file->source->csv.json_items &&
                 !gk_read_at(run->item_lines.fd, line, 8,
                             8 * (file->first_item + gk_row_id_line(place) - 1));
    return found ? gk_load64(line) : 0;
}

static const char *source_name(void *run, gk_row_id place) {
    return file_at(run, place)->source->plan->name;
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
    gk_load *run = context;
    gk_load_source *source = file_at(run, problem->mention.place)->source;
    source->bad_rows += source->last_bad_row != problem->mention.place;
    source->last_bad_row = problem->mention.place;
    if (problem->column) return NULL;
    const gk_rule *rule = &source->plan->rules[problem->mention.ordinal % source->plan->rule_count];
    if (problem->property) return column_of_property(rule, problem->property);
    if (problem->kind == GK_PROBLEM_DUPLICATE)
        return problem->end ? NULL : column_of_key(run->mapping, rule);
    source->dangling += problem->kind == GK_PROBLEM_DANGLING &&
                        (source->last_dangling.place != problem->mention.place ||
                         source->last_dangling.ordinal != problem->mention.ordinal);
    source->last_dangling = problem->mention;
    return column_of_key(run->mapping, &source->plan->rules[rule->ends[problem->end]]);
}

void gk_rereader_release(gk_rereader *rereader) {
    gk_csv_close(&rereader->csv);
    gk_csv_chunk_release(&rereader->chunk);
    rereader->cursor = (gk_csv_cursor){0};
}

static gk_status reread_chunk(gk_load *run, const gk_csv_dialect *dialect, gk_error *error) {
    gk_rereader *rereader = &run->rereader;
    gk_csv_chunk *chunk = &rereader->chunk;
    gk_status status =
        gk_csv_read_chunk(&rereader->csv, dialect, run->builder->tuning.chunk, chunk, error);
    return status ? status
                  : gk_csv_chunk_cursor(chunk, dialect, run->scanner, &rereader->cursor, error);
}

static gk_status raw_row(void *context, gk_row_id place, gk_buf *row, gk_error *error) {
    gk_load *run = context;
    gk_rereader *rereader = &run->rereader;
    gk_source_schema *sheet = file_at(run, place)->sheet;
    gk_status status = GK_OK;
    if (rereader->file != gk_row_id_file(place) + 1) {
        gk_rereader_release(rereader);
        rereader->file = gk_row_id_file(place) + 1;
        status = gk_load_open_file(run, gk_row_id_file(place), &rereader->csv, &sheet, error);
    }
    gk_csv_record record = {0};
    while (!status && sheet && record.line < gk_row_id_line(place))
        if (!gk_csv_split(&rereader->cursor, &record, NULL, 0))
            status = reread_chunk(run, &sheet->layout.dialect, error);
    if (!status) gk_buf_add_bytes(row, record.raw);
    return status == GK_DONE ? GK_OK : status;
}

void gk_locator_attach(gk_load *run) {
    run->front_end = (gk_front_end){run,
                                    file_name,
                                    item_line,
                                    source_name,
                                    observe,
                                    raw_row,
                                    run->mapping->advice,
                                    run->mapping->tolerance};
    run->rereader.chunk.bytes.budget = run->rereader.chunk.marks.budget = run->budget;
    run->builder->front_end = &run->front_end;
}
