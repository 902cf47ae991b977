#include "mapping/load/convention.h"

#include "base/text.h"
#include "mapping/load/derive.h"

typedef struct {
    gk_binding *binding;
    gk_buf properties; /* copies of the property plans whose conventions are wanted */
    gk_row_id row_id;  /* of the current row */
    gk_source_cursor cursor;
    gk_list_buffer list;
    gk_deriver deriver;
} inference;

static gk_convention_evidence *evidence_of(const gk_source_schema *schema,
                                           const gk_property_plan *target) {
    gk_type type = gk_type_code_item(target->code);
    return &schema->evidence[2 * target->column + gk_type_is_temporal(type)];
}

static void add_properties(inference *job, const gk_property_plan *properties, size_t count) {
    for (size_t i = 0; i < count; i++) {
        gk_type type = gk_type_code_item(properties[i].code);
        gk_convention_evidence *evidence = evidence_of(job->binding->schema, &properties[i]);
        if (!(gk_type_is_number(type) || gk_type_is_temporal(type)) ||
            properties[i].notation.convention || evidence->inferred)
            continue;
        evidence->inferred = true;
        gk_buf_add(&job->properties, &properties[i], sizeof *properties);
    }
}

/* Records the first number that has no comma and shows no convention. */
static void note_two_way(gk_convention_evidence *evidence, gk_bytes text, gk_row_id row_id) {
    double real;
    if (evidence->two_way_row ||
        gk_parse_float(text, &(gk_parse_options){.convention = GK_DECIMAL_POINT}, &real) !=
            GK_PARSE_OK)
        return;
    evidence->two_way_row = row_id;
    text = gk_text_trim(text);
    memcpy(evidence->two_way, text.data, gk_min(text.size, sizeof evidence->two_way - 1));
}

static void count_value(const inference *job, const gk_property_plan *target, gk_bytes text) {
    gk_type type = gk_type_code_item(target->code);
    bool number = gk_type_is_number(type);
    bool comma = number && memchr(text.data, ',', text.size);
    if (number && !comma && !memchr(text.data, '.', text.size)) return;
    gk_convention_evidence *evidence = evidence_of(job->binding->schema, target);
    gk_row_id row_id = job->row_id;
    gk_convention shown = gk_parse_implied_convention(type, text, &target->notation);
    if (shown == GK_DECIMAL_COMMA && !evidence->first_comma) evidence->first_comma = row_id;
    if (shown)
        evidence->one_way[shown]++;
    else if (number && !comma)
        note_two_way(evidence, text, row_id);
}

static void count_items(const inference *job, const gk_property_plan *target, const gk_value *items,
                        size_t count) {
    for (size_t i = 0; i < count; i++)
        if (items[i].type == GK_STRING) count_value(job, target, gk_value_text(&items[i]));
}

static void count_field(inference *job, const gk_property_plan *target, const gk_field *field) {
    gk_value value = gk_field_value(field);
    if (value.type == GK_LIST)
        count_items(job, target, value.as.list.items, value.as.list.count);
    else if (value.type != GK_STRING)
        return;
    else if (!(target->code & GK_LIST))
        count_value(job, target, gk_value_text(&value));
    else if (gk_split_list(gk_type_code_item(target->code), gk_value_text(&value),
                           &target->notation, &job->list))
        count_items(job, target, GK_ITEMS(gk_value, &job->list.items),
                    GK_LENGTH(gk_value, &job->list.items));
}

static gk_status count_rows(void *context, const gk_rows *rows, bool *bad) {
    inference *job = context;
    (void)bad;
    for (size_t row = 0; !rows->only_checking && row < rows->count; row++) {
        job->row_id = rows->input->row_ids[gk_row_parent(rows, row)];
        for (size_t i = 0; i < GK_LENGTH(gk_property_plan, &job->properties); i++) {
            const gk_property_plan *target = &GK_ITEMS(gk_property_plan, &job->properties)[i];
            gk_field field = gk_row_field(rows, target->column, row);
            count_field(job, target, &field);
        }
    }
    return GK_OK;
}

static gk_status scan_chunk(inference *job, gk_error *error) {
    gk_load *load = job->binding->load;
    gk_status status = GK_OK;
    for (gk_batch batch; !status && !(status = gk_source_next(&job->cursor, &batch, error));)
        status = gk_derive(&job->deriver, &batch, &(gk_row_visitor){job, count_rows, NULL});
    if (job->list.items.failed || job->list.text.failed) return gk_fail_memory(error, load->budget);
    return status == GK_DONE ? gk_meter_add(&load->workspace->meter, 0, 0, error) : status;
}

static gk_status scan_file(inference *job, size_t file, gk_error *error) {
    gk_load *load = job->binding->load;
    gk_source_reader *reader;
    gk_source_schema *schema;
    gk_status status = gk_load_open_file(load, file, &reader, &schema, error);
    while (!status && schema == job->binding->schema &&
           !(status = gk_load_take_chunk(load, file, reader, &job->cursor, error)))
        status = scan_chunk(job, error);
    gk_source_close(reader);
    return status == GK_DONE ? GK_OK : status;
}

static gk_status scan_files(gk_binding *binding, const gk_property_plan *target, gk_error *error) {
    const gk_load_source *source = binding->schema->source;
    gk_buf empty = {.budget = binding->load->budget};
    inference job = {binding, empty, .list = {empty, empty}};
    gk_source_cursor_init(&job.cursor, empty.budget);
    add_properties(&job, target, 1);
    for (size_t i = 0; i < binding->rule_count; i++)
        if (binding->rules[i].fixed)
            add_properties(&job, binding->rules[i].fixed->properties,
                           binding->rules[i].fixed->property_count);
    gk_deriver_init(&job.deriver, empty.budget);
    gk_status status = gk_buf_check(&job.properties, error);
    if (!status) status = gk_deriver_start(&job.deriver, binding->schema, error);
    for (size_t i = 0; !status && i < source->file_count; i++)
        status = scan_file(&job, source->first_file + i, error);
    gk_deriver_release(&job.deriver);
    gk_buf_release(&job.properties);
    gk_source_cursor_release(&job.cursor);
    gk_buf_release(&job.list.items);
    gk_buf_release(&job.list.text);
    return status;
}

static gk_status fail_trusted(const gk_binding *binding, const gk_property_plan *target,
                              gk_error *error) {
    const gk_convention_evidence *evidence = evidence_of(binding->schema, target);
    gk_buf text = {0};
    gk_format_row_location(&text, binding->load->builder, evidence->two_way_row);
    gk_buf_format(&text,
                  ": column %s: %s could have a decimal mark or a thousands mark, and its column "
                  "does not settle which, as ",
                  gk_quote_name(gk_column_names_at(&binding->schema->names, target->column)).text,
                  gk_quote_name(evidence->two_way).text);
    gk_format_row_location(&text, binding->load->builder, evidence->first_comma);
    gk_error_set(error, GK_BAD_DATA,
                 "%s has a decimal comma; set the source's decimal to \".\" or \",\"",
                 gk_buf_text(&text));
    gk_error_set_place(error,
                       binding->load->files[gk_row_id_file(evidence->two_way_row)].input.name,
                       gk_row_line(binding->load->builder, evidence->two_way_row), 0);
    gk_buf_release(&text);
    return GK_BAD_DATA;
}

/* Commas among more points are slips, which are bad rows and put no other value in doubt. */
static gk_status decide(const gk_binding *binding, gk_property_plan *target, gk_error *error) {
    const gk_convention_evidence *evidence = evidence_of(binding->schema, target);
    uint64_t points = evidence->one_way[GK_DECIMAL_POINT];
    uint64_t commas = evidence->one_way[GK_DECIMAL_COMMA];
    bool trusted = gk_property_trusts_point(target) && evidence->two_way_row;
    if (trusted && commas && commas >= points) return fail_trusted(binding, target, error);
    if ((points || trusted) != (commas > 0))
        target->notation.convention = commas ? GK_DECIMAL_COMMA : GK_DECIMAL_POINT;
    return GK_OK;
}

gk_status gk_infer_convention(gk_binding *binding, gk_property_plan *target, gk_error *error) {
    gk_source_schema *schema = binding->schema;
    pthread_mutex_lock(&schema->lock);
    gk_status status =
        evidence_of(schema, target)->inferred ? GK_OK : scan_files(binding, target, error);
    if (!status) status = decide(binding, target, error);
    pthread_mutex_unlock(&schema->lock);
    target->inferred = true;
    return status;
}
