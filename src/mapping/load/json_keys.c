#include "mapping/load/json_keys.h"

#include "source/csv/row_reader.h"
#include "value/parse/json.h"

enum { NOTED_AT_ONCE = 32 * 1024, ROWS_A_REPORT = 4096 };

typedef struct {
    gk_load *load;
    gk_load_source *source;
    gk_arena arena;
    gk_buf lines;
} listing;

static gk_status write_lines(listing *job, gk_error *error) {
    gk_load *load = job->load;
    gk_status status = gk_buf_check(&job->lines, error);
    if (!status && job->lines.size && load->item_lines.fd < 0)
        status = gk_temp_file_open(&load->item_lines, load->workspace->temp_dir, error);
    if (!status)
        status = gk_temp_file_write(&load->item_lines, gk_buf_bytes(&job->lines),
                                    8 * load->item_count, error);
    load->item_count += job->lines.size / 8;
    job->lines.size = 0;
    return status;
}

static gk_status note_line(void *context, uint64_t line, gk_error *error) {
    listing *job = context;
    gk_buf_add64(&job->lines, line);
    return job->lines.size >= NOTED_AT_ONCE ? write_lines(job, error) : GK_OK;
}

static bool note_key(void *context, gk_bytes name, gk_bytes text) {
    listing *job = context;
    (void)text;
    job->arena.failed |= gk_string_set_add(&job->source->keys, name) == GK_NO_NAME;
    return gk_string_set_count(&job->source->keys) <= GK_MAX_COLUMNS;
}

/* What is wrong with an object is reported when it is read for its values. */
static gk_status list_row(listing *job, const gk_csv_reader *scan, gk_error *error) {
    gk_arena_reset(&job->arena);
    if (!scan->rows.state)
        gk_json_visit_members(&(gk_json_parser){&job->arena, .non_finite = true},
                              gk_field_bytes(scan->rows.fields), note_key, job);
    if (job->arena.failed) return gk_fail_memory(error, job->arena.budget);
    if (gk_string_set_count(&job->source->keys) > GK_MAX_COLUMNS)
        return gk_fail(error, GK_BAD_DATA,
                       "%s: its objects have more than 16,384 different keys, which is the limit; "
                       "keys that are data belong in a nested object",
                       scan->file.input->name);
    return scan->rows.record.line % ROWS_A_REPORT
               ? GK_OK
               : gk_meter_add(&job->load->workspace->meter, ROWS_A_REPORT, 1, error);
}

static gk_status list_file(listing *job, gk_load_file *file, gk_error *error) {
    gk_csv_options options = job->source->csv;
    gk_csv_reader scan;
    options.on_item = (gk_json_item_callback){note_line, job};
    file->first_item = job->load->item_count;
    gk_status status = gk_csv_reader_open(&scan, &file->input, &options, job->load->budget, error);
    while (!status && !(status = gk_csv_reader_next(&scan, error)))
        status = list_row(job, &scan, error);
    gk_csv_reader_close(&scan);
    return status == GK_DONE ? write_lines(job, error) : status;
}

gk_status gk_load_list_keys(gk_load *load, gk_load_source *source, gk_error *error) {
    listing job = {load, source, .arena.budget = load->budget, .lines.budget = load->budget};
    gk_status status = gk_meter_start(&load->workspace->meter, "listing JSON keys", 0, error);
    for (size_t i = 0; !status && i < source->file_count; i++)
        status = list_file(&job, &load->files[source->first_file + i], error);
    gk_arena_release(&job.arena);
    gk_buf_release(&job.lines);
    return status;
}
