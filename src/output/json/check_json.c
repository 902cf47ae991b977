#include "output/json/check_json.h"

#include "output/json/object_stream.h"
#include "output/json/seconds.h"

static const char *const outcome_names[] = {
    [GK_CHECK_PASSED] = "passed", [GK_CHECK_BROKEN] = "broken", [GK_CHECK_TROUBLE] = "trouble"};

static void add_rows(gk_json_writer *json, const char *lines) {
    gk_json_add_array(json, "rows");
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1)
        gk_buf_add(gk_json_begin_raw(json), lines, (size_t)(end - lines));
    gk_json_end_array(json);
}

static void write_rule(gk_json_writer *json, const gk_rule_result *rule) {
    gk_json_begin_object(json);
    gk_json_add_text(json, "name", rule->name);
    gk_json_add_text(json, "file", rule->file);
    gk_json_add_count(json, "line", rule->line);
    gk_json_add_text(json, "outcome", outcome_names[rule->outcome]);
    gk_json_add_count(json, "count", rule->count);
    add_rows(json, rule->json_lines);
    gk_json_add_text(json, "error", rule->error);
    gk_json_add_texts(json, "notes", rule->notes, rule->note_count);
    gk_json_write_key(json, "seconds");
    gk_json_write_seconds(json, rule->seconds);
    gk_json_end_object(json);
}

void gk_json_add_check_members(gk_json_writer *json, const gk_check_report *report) {
    gk_json_add_bool(json, "ok", report->outcome == GK_CHECK_PASSED);
    gk_json_add_text(json, "outcome", outcome_names[report->outcome]);
    gk_json_add_text(json, "error", report->error);
    for (size_t outcome = 0; outcome < GK_CHECK_OUTCOMES; outcome++)
        gk_json_add_count(json, outcome_names[outcome], report->counts[outcome]);
    gk_json_add_array(json, "rules");
    for (size_t i = 0; i < report->rule_count; i++)
        write_rule(json, &report->rules[i]);
    gk_json_end_array(json);
}

gk_status gk_check_write_json(const gk_check_report *report, const gk_json_output *output,
                              gk_error *error) {
    gk_json_stream stream;
    gk_status status = gk_json_stream_open(&stream, output, error);
    if (status) return status;
    stream.json.ascii = true;
    gk_json_add_check_members(&stream.json, report);
    return gk_json_stream_close(&stream, GK_OK, error);
}
