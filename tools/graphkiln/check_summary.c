#include "check_summary.h"

#include <inttypes.h>
#include <string.h>

#include "show.h"

#define INDENT "    "

static void show_rows(FILE *out, const gk_rule_result *rule) {
    for (const char *line = rule->table, *end; (end = strchr(line, '\n')); line = end + 1)
        fprintf(out, INDENT "%.*s\n", (int)(end - line), line);
    if (rule->kept && rule->kept < rule->count)
        fprintf(out, INDENT "and %s more\n", format_count(rule->count - rule->kept).text);
}

static void show_rule(FILE *out, const gk_rule_result *rule) {
    static const char *const words[] = {
        [GK_CHECK_PASSED] = "passed", [GK_CHECK_BROKEN] = "BROKEN", [GK_CHECK_TROUBLE] = "TROUBLE"};
    fprintf(out, "%-8s %s", words[rule->outcome], rule->name);
    if (rule->outcome == GK_CHECK_BROKEN)
        fprintf(out, " (%s:%" PRIu64 "): %s row%s", rule->file, rule->line,
                format_count(rule->count).text, plural(rule->count));
    fputc('\n', out);
    show_rows(out, rule);
    for (size_t i = 0; i < rule->note_count; i++)
        fprintf(out, INDENT "note: %s\n", rule->notes[i]);
    if (!rule->error) return;
    fflush(out);
    fprintf(stderr, INDENT "%s\n", rule->error);
}

void show_check(FILE *out, const gk_check_report *report, bool quiet) {
    for (size_t i = 0; i < report->rule_count; i++)
        if (!quiet || report->rules[i].outcome != GK_CHECK_PASSED)
            show_rule(out, &report->rules[i]);
    if (quiet || report->error) return;
    fprintf(out, "%s rule%s: %s passed, %s broken, %s in trouble\n",
            format_count(report->rule_count).text, plural(report->rule_count),
            format_count(report->counts[GK_CHECK_PASSED]).text,
            format_count(report->counts[GK_CHECK_BROKEN]).text,
            format_count(report->counts[GK_CHECK_TROUBLE]).text);
}
