/* Settles 03/02/2014 and 1,234 by the rest of their column.
 *
 * When a worker meets a value that can be read two ways, the sheet's files are read once more, for
 * values that can be read only one way. The column is settled if there are some and they agree. The
 * one reading serves every typed column that the worker knows of.
 *
 * A float's point is taken on trust unless the file has semicolons, which spares most files this
 * reading. So 1.200 may have gone to the builder as 1.2 by the time that a decimal comma puts it in
 * doubt. It cannot be called back, and the build fails. */
#include "base/text.h"
#include "mapping/load/bind.h"
#include "mapping/load/derive.h"

typedef struct {
    gk_binding *binding;
    gk_buf slots; /* copies of those being surveyed */
    size_t file;
    gk_csv_chunk chunk;
    gk_csv_rows rows;
    gk_list_buffer list;
    gk_deriver deriver;
} survey;

static gk_convention_evidence *evidence_of(const gk_source_schema *sheet,
                                           const gk_property_plan *slot) {
    gk_type type = gk_type_code_item(slot->code);
    return &sheet->evidence[2 * slot->column + gk_type_is_temporal(type)];
}

static void want(survey *job, const gk_property_plan *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        gk_type type = gk_type_code_item(slots[i].code);
        gk_convention_evidence *evidence = evidence_of(job->binding->sheet, &slots[i]);
        if (!(gk_type_is_number(type) || gk_type_is_temporal(type)) ||
            slots[i].spelling.convention || evidence->surveyed)
            continue;
        evidence->surveyed = true;
        gk_buf_add(&job->slots, &slots[i], sizeof *slots);
    }
}

/* For a number that shows no convention, and has no comma. */
static void note_two_way(gk_convention_evidence *evidence, gk_bytes text, gk_row_id place) {
    double real;
    if (evidence->two_way_place ||
        gk_parse_float(text, &(gk_parse_options){.convention = GK_DECIMAL_POINT}, &real) !=
            GK_PARSE_OK)
        return;
    evidence->two_way_place = place;
    text = gk_text_trim(text);
    memcpy(evidence->two_way, text.data, gk_min(text.size, sizeof evidence->two_way - 1));
}

static void weigh(const survey *job, const gk_property_plan *slot, gk_bytes text) {
    gk_type type = gk_type_code_item(slot->code);
    bool number = gk_type_is_number(type);
    bool comma = number && memchr(text.data, ',', text.size);
    if (number && !comma && !memchr(text.data, '.', text.size)) return;
    gk_convention_evidence *evidence = evidence_of(job->binding->sheet, slot);
    gk_row_id place = gk_row_id_of(job->file, job->rows.record.line);
    gk_convention shown = gk_parse_implied_convention(type, text, &slot->spelling);
    if (shown == GK_DECIMAL_COMMA && !evidence->first_comma) evidence->first_comma = place;
    if (shown)
        evidence->one_way[shown]++;
    else if (number && !comma)
        note_two_way(evidence, text, place);
}

static void weigh_items(const survey *job, const gk_property_plan *slot, const gk_value *items,
                        size_t count) {
    for (size_t i = 0; i < count; i++)
        if (items[i].type == GK_STRING) weigh(job, slot, gk_value_text(&items[i]));
}

static gk_status weigh_row(void *context) {
    survey *job = context;
    for (size_t i = 0; i < GK_LENGTH(gk_property_plan, &job->slots); i++) {
        const gk_property_plan *slot = &GK_ITEMS(gk_property_plan, &job->slots)[i];
        const gk_field *field = &job->deriver.fields[slot->column];
        const gk_value *value = &job->deriver.values[slot->column];
        if (gk_field_is_null(job->binding->sheet->source->plan, field)) continue;
        if (field->typed)
            weigh_items(job, slot, value->as.list.items,
                        value->type == GK_LIST ? value->as.list.count : 0);
        else if (!(slot->code & GK_LIST))
            weigh(job, slot, gk_field_bytes(field));
        else if (gk_split_list(gk_type_code_item(slot->code), gk_field_bytes(field),
                               &slot->spelling, &job->list))
            weigh_items(job, slot, GK_ITEMS(gk_value, &job->list.items),
                        GK_LENGTH(gk_value, &job->list.items));
    }
    return GK_OK;
}

static gk_status survey_chunk(survey *job, gk_error *error) {
    gk_load *run = job->binding->run;
    gk_status status = gk_csv_rows_start(&job->rows, &job->binding->sheet->layout, run->scanner,
                                         &job->chunk, error);
    while (!status && !(status = gk_csv_rows_next(&job->rows, error))) {
        if (!gk_csv_row_is_data(&job->rows)) continue;
        status = gk_derive(&job->deriver, job->rows.fields, weigh_row, job);
        if (job->deriver.faulted) status = GK_OK;
    }
    if (job->list.items.failed || job->list.text.failed) return gk_fail_memory(error, run->budget);
    return status == GK_DONE ? gk_meter_add(&run->builder->meter, 0, 0, error) : status;
}

static gk_status survey_file(survey *job, size_t file, gk_error *error) {
    gk_load *run = job->binding->run;
    gk_csv_file csv;
    gk_source_schema *sheet;
    job->file = file;
    gk_status status = gk_load_open_file(run, file, &csv, &sheet, error);
    while (!status && sheet == job->binding->sheet &&
           !(status = gk_csv_read_chunk(&csv, &sheet->layout.dialect, run->builder->tuning.chunk,
                                        &job->chunk, error)))
        status = survey_chunk(job, error);
    gk_csv_close(&csv);
    return status == GK_DONE ? GK_OK : status;
}

static gk_status survey_sheet(gk_binding *binding, const gk_property_plan *slot, gk_error *error) {
    const gk_load_source *source = binding->sheet->source;
    gk_buf empty = {.budget = binding->run->budget};
    survey job = {binding, empty, .chunk = {.bytes = empty, .marks = empty},
                  .list = {empty, empty}};
    gk_csv_rows_init(&job.rows, empty.budget);
    want(&job, slot, 1);
    for (size_t i = 0; i < binding->rule_count; i++)
        if (binding->rules[i].fixed)
            want(&job, binding->rules[i].fixed->slots, binding->rules[i].fixed->slot_count);
    gk_deriver_init(&job.deriver, empty.budget);
    gk_status status = gk_buf_check(&job.slots, error);
    if (!status) status = gk_deriver_start(&job.deriver, binding->sheet, error);
    for (size_t i = 0; !status && i < source->file_count; i++)
        status = survey_file(&job, source->first_file + i, error);
    gk_deriver_release(&job.deriver);
    gk_buf_release(&job.slots);
    gk_csv_chunk_release(&job.chunk);
    gk_csv_rows_release(&job.rows);
    gk_buf_release(&job.list.items);
    gk_buf_release(&job.list.text);
    return status;
}

static gk_status fail_trusted(const gk_binding *binding, const gk_property_plan *slot,
                              gk_error *error) {
    const gk_convention_evidence *evidence = evidence_of(binding->sheet, slot);
    gk_buf text = {0};
    gk_format_row_location(&text, binding->run->builder, evidence->two_way_place);
    gk_buf_format(&text,
                  ": column %s: %s could have a decimal mark or a thousands mark, and its column "
                  "does not settle which, as ",
                  gk_quote_name(gk_column_names_at(&binding->sheet->heading, slot->column)).text,
                  gk_quote_name(evidence->two_way).text);
    gk_format_row_location(&text, binding->run->builder, evidence->first_comma);
    gk_error_set(error, GK_BAD_DATA,
                 "%s has a decimal comma; set the source's decimal to \".\" or \",\"",
                 gk_buf_text(&text));
    gk_buf_release(&text);
    return GK_BAD_DATA;
}

/* Commas among more points are slips, which are bad rows and put no other value in doubt. */
static gk_status settle(const gk_binding *binding, gk_property_plan *slot, gk_error *error) {
    const gk_convention_evidence *evidence = evidence_of(binding->sheet, slot);
    uint64_t points = evidence->one_way[GK_DECIMAL_POINT];
    uint64_t commas = evidence->one_way[GK_DECIMAL_COMMA];
    bool trusted = gk_property_trusts_point(slot) && evidence->two_way_place;
    if (trusted && commas && commas >= points) return fail_trusted(binding, slot, error);
    if ((points || trusted) != (commas > 0))
        slot->spelling.convention = commas ? GK_DECIMAL_COMMA : GK_DECIMAL_POINT;
    return GK_OK;
}

gk_status gk_infer_convention(gk_binding *binding, gk_property_plan *slot, gk_error *error) {
    gk_source_schema *sheet = binding->sheet;
    pthread_mutex_lock(&sheet->lock);
    gk_status status =
        evidence_of(sheet, slot)->surveyed ? GK_OK : survey_sheet(binding, slot, error);
    if (!status) status = settle(binding, slot, error);
    pthread_mutex_unlock(&sheet->lock);
    slot->surveyed = true;
    return status;
}
