/* The JSON writer, and the public functions that write JSON. */
#include <errno.h>

#include "graphkiln/graphkiln.h"
#include "unit.h"
#include "value/json_writer.h"

static void expect(gk_buf *out, const char *text) {
    assert_string_equal(gk_buf_text(out), text);
    gk_buf_release(out);
}

static int collect(void *out, const void *data, size_t size) {
    gk_buf_add(out, data, size);
    return 0;
}

static int refuse(void *context, const void *data, size_t size) {
    (void)context, (void)data, (void)size;
    return ENOSPC;
}

TEST(commas_stand_between_items_and_members_only) {
    gk_buf out = {0};
    gk_json_writer json = {.out = &out};
    gk_json_begin_object(&json);
    gk_json_add_array(&json, "a");
    for (size_t i = 0; i < 2; i++) {
        gk_json_break_line(&json);
        gk_json_write_texts(&json, NULL, 0);
    }
    gk_json_end_array(&json);
    gk_json_write_name(&json, gk_bytes_of("\""));
    gk_json_write_text(&json, NULL);
    gk_json_end_object(&json);
    gk_json_end_line(&json);
    gk_json_write_count(&json, UINT64_MAX);
    expect(&out, "{\"a\":[\n[],\n[]],\"\\\"\":null}\n18446744073709551615");
}

TEST(ascii_is_spelled_as_in_the_schemas_of_existing_stores) {
    const char *text = "\b\f\n\x1F\x7F/\\\xC3\xA9\xF0\x9F\x98\x80";
    gk_buf out = {0};
    gk_json_write_text(&(gk_json_writer){.out = &out, .ascii = true}, text);
    expect(&out, "\"\\b\\f\\n\\u001F\x7F/\\\\\\u00E9\\uD83D\\uDE00\"");
    gk_json_write_text(&(gk_json_writer){.out = &out}, text);
    expect(&out, "\"\\u0008\\u000c\\n\\u001f\\u007f/\\\\\xC3\xA9\xF0\x9F\x98\x80\"");
}

TEST(a_summary_has_the_callers_names_for_options) {
    const gk_option_name names[] = {{"force", "the box that says Replace existing files"}};
    gk_error failure = {.status = GK_EXISTS, .message = "use options.force"};
    gk_build_outcome outcome = {.failure = &failure, .option_names = names, .option_name_count = 1};
    gk_buf out = {0};
    gk_error error;
    assert_ok(gk_build_write_json(&outcome, &(gk_json_output){collect, &out}, &error));
    expect(&out, "{\"ok\":false,\"error\":\"use the box that says Replace existing files\","
                 "\"store\":null}");
}

TEST(times_have_six_digits_and_each_phase_is_listed_once) {
    const gk_phase phases[] = {{"a", 9}, {"b", 0.000051234567}, {"a", 2}, {"c", 12345678}};
    gk_schema schema = {.digest = "", .json = "{}"};
    gk_report report = {&schema, .seconds = 0.25, .phases = phases, .phase_count = 4};
    gk_buf out = {0};
    gk_error error;
    assert_ok(gk_build_write_json(&(gk_build_outcome){.report = &report},
                                  &(gk_json_output){collect, &out}, &error));
    assert_non_null(strstr(gk_buf_text(&out), "\"seconds\":0.25,\"phases\":{\"a\":2.0,"
                                              "\"b\":5.12346e-5,\"c\":1.23457e7},"));
    gk_buf_release(&out);
}

TEST(a_callback_that_fails_or_is_missing_is_an_error) {
    gk_build_outcome outcome = {0};
    gk_error error;
    assert_int_equal(gk_build_write_json(&outcome, &(gk_json_output){refuse, NULL}, &error),
                     GK_SYSTEM);
    assert_int_equal(error.system_error, ENOSPC);
    assert_int_equal(gk_build_write_json(&outcome, &(gk_json_output){0}, &error), GK_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commas_stand_between_items_and_members_only),
        cmocka_unit_test(ascii_is_spelled_as_in_the_schemas_of_existing_stores),
        cmocka_unit_test(a_summary_has_the_callers_names_for_options),
        cmocka_unit_test(times_have_six_digits_and_each_phase_is_listed_once),
        cmocka_unit_test(a_callback_that_fails_or_is_missing_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
