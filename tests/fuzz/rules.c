/* Files of rules, read and run on a small store, with the report written as JSON and as XML. */
#include "fuzz.h"
#include "small_store.h"

static void check_text(const char *text) {
    for (require(gk_text_is_valid(gk_bytes_of(text))); *text; text++)
        require((uint8_t)*text >= ' ');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    memory_file rules = make_file((gk_bytes){data, size});
    char junit[32];
    snprintf(junit, sizeof junit, "rules-%d.xml", getpid());
    gk_check_options options = {(const char *[]){rules.path}, 1,
                                .query = {.seconds = 0.02, .memory = 8 * GK_MIB},
                                .junit = size % 16 ? NULL : junit};
    gk_check *check;
    gk_error error;
    gk_status status = gk_check_file(small_store_path(), &options, &check, &error);
    check_message(status, &error);
    const gk_check_report *report = gk_check_report_of(check);
    require(report && (status ? report->outcome == GK_CHECK_TROUBLE : report->rule_count > 0));
    for (const gk_rule_result *rule = report->rules; rule != report->rules + report->rule_count;
         rule++) {
        check_text(rule->name);
        require(*rule->name && rule->line && rule->kept <= rule->count);
        require((rule->outcome == GK_CHECK_BROKEN) == (rule->count > 0));
        require((rule->outcome == GK_CHECK_TROUBLE) == (rule->error != NULL));
        if (rule->error) check_text(rule->error);
    }
    require(!gk_check_write_json(report, &(gk_json_output){.write = discard}, &error));
    require(!options.junit || unlink(junit) == 0);
    gk_check_free(check);
    close(rules.fd);
    return 0;
}
