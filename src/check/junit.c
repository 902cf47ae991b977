#include "check/junit.h"

#include <inttypes.h>

#include "output/common/text_sink.h"
#include "output/common/xml_escape.h"

static void add_attribute(gk_buf *out, const char *name, const char *value) {
    gk_buf_format(out, " %s=\"", name);
    gk_xml_escape(out, gk_bytes_of(value));
    gk_buf_add_byte(out, '"');
}

/* It prints whole numbers, since printf's decimal point follows the locale. */
static void add_time(gk_buf *out, double seconds) {
    uint64_t milliseconds = (uint64_t)(seconds * 1000);
    gk_buf_format(out, " time=\"%" PRIu64 ".%03" PRIu64 "\"", milliseconds / 1000,
                  milliseconds % 1000);
}

static void add_totals(gk_buf *out, const gk_rule_result *rules, size_t count) {
    size_t counts[GK_CHECK_OUTCOMES] = {0};
    double seconds = 0;
    for (size_t i = 0; i < count; i++) {
        counts[rules[i].outcome]++;
        seconds += rules[i].seconds;
    }
    gk_buf_format(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", count,
                  counts[GK_CHECK_BROKEN], counts[GK_CHECK_TROUBLE]);
    add_time(out, seconds);
}

static void add_line(gk_buf *out, const char *prefix, gk_bytes text) {
    gk_buf_add_text(out, prefix);
    gk_xml_escape(out, text);
    gk_buf_add_byte(out, '\n');
}

static void add_notes(gk_buf *out, const gk_rule_result *rule) {
    for (size_t i = 0; i < rule->note_count; i++)
        add_line(out, "note: ", gk_bytes_of(rule->notes[i]));
}

/* Some CI systems show only the message and others only the text, so both have the count. */
static void add_failure(gk_buf *out, const gk_rule_result *rule) {
    const char *plural = rule->count == 1 ? "" : "s";
    gk_buf_format(
        out, "      <failure type=\"broken\" message=\"%" PRIu64 " row%s\">%" PRIu64 " row%s\n",
        rule->count, plural, rule->count, plural);
    for (const char *line = rule->table, *end; (end = strchr(line, '\n')); line = end + 1)
        add_line(out, "", (gk_bytes){(const uint8_t *)line, (size_t)(end - line)});
    add_notes(out, rule);
    gk_buf_add_text(out, "</failure>\n");
}

static void add_error(gk_buf *out, const char *message) {
    gk_buf_add_text(out, "      <error type=\"trouble\"");
    add_attribute(out, "message", message);
    gk_buf_add_byte(out, '>');
    gk_xml_escape(out, gk_bytes_of(message));
    gk_buf_add_text(out, "</error>\n");
}

static void add_case(gk_buf *out, const gk_rule_result *rule) {
    gk_buf_add_text(out, "    <testcase");
    add_attribute(out, "name", rule->name);
    add_attribute(out, "classname", rule->file);
    if (rule->line) {
        add_attribute(out, "file", rule->file);
        gk_buf_format(out, " line=\"%" PRIu64 "\"", rule->line);
    }
    add_time(out, rule->seconds);
    gk_buf_add_text(out, ">\n");
    if (rule->outcome == GK_CHECK_BROKEN) {
        add_failure(out, rule);
    } else if (rule->outcome == GK_CHECK_TROUBLE) {
        add_error(out, rule->error);
    } else if (rule->note_count) {
        gk_buf_add_text(out, "      <system-out>");
        add_notes(out, rule);
        gk_buf_add_text(out, "</system-out>\n");
    }
    gk_buf_add_text(out, "    </testcase>\n");
}

static void add_suite(gk_buf *out, const gk_rule_result *rules, size_t count) {
    gk_buf_add_text(out, "  <testsuite");
    add_attribute(out, "name", rules->file);
    add_totals(out, rules, count);
    gk_buf_add_text(out, " skipped=\"0\">\n");
    for (size_t i = 0; i < count; i++)
        add_case(out, &rules[i]);
    gk_buf_add_text(out, "  </testsuite>\n");
}

static void add_suites(gk_buf *out, const gk_rule_result *rules, size_t count) {
    gk_buf_add_text(
        out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"graphkiln check\"");
    add_totals(out, rules, count);
    gk_buf_add_text(out, ">\n");
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && rules[end].file == rules[first].file)
            end++;
        add_suite(out, &rules[first], end - first);
    }
    gk_buf_add_text(out, "</testsuites>\n");
}

/* A check that failed as a whole is written as one test case, so that no CI system shows a pass. */
gk_status gk_junit_write(const gk_check_report *report, const gk_store *store, const char *path,
                         gk_error *error) {
    gk_rule_result whole = {"graphkiln check", "graphkiln", .outcome = GK_CHECK_TROUBLE,
                            .error = report->error};
    gk_text_sink sink;
    gk_status status =
        gk_text_sink_open(&sink, store, &(gk_export_options){.path = path, .force = true}, error);
    if (report->error)
        add_suites(&sink.text, &whole, 1);
    else
        add_suites(&sink.text, report->rules, report->rule_count);
    if (!status) status = gk_text_sink_finish(&sink, error);
    gk_text_sink_release(&sink);
    return status;
}
