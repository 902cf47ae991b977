/* An error that names a file and a line of input records them as its place too. */
#include <stdio.h>

#include "source/csv/source.h"
#include "source/json/source.h"
#include "unit.h"

static void assert_fails_at(const char *text, bool json, uint64_t line) {
    FILE *file = fopen("input.txt", "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);

    gk_source_options options = {
        json ? gk_json_source() : gk_csv_source(), .scanner = gk_scanner_best(),
        .csv.dialect = {.quote = '"', .escape = GK_NO_BYTE}, .json_items = json};
    gk_error error;
    gk_input input;
    gk_source_reader *reader;
    gk_source_cursor cursor;
    gk_source_cursor_init(&cursor, NULL);
    assert_ok(gk_input_init(&input, "input.txt", &error));
    gk_status status = gk_source_open(&options, &input, &reader, &error);
    if (!status) status = gk_source_take(reader, &cursor, 1024, &error);
    assert_int_equal(status, GK_BAD_DATA);
    gk_source_cursor_release(&cursor);
    gk_source_close(reader);
    char prefix[64];
    snprintf(prefix, sizeof prefix, "input.txt:%d: ", (int)line);
    assert_memory_equal(error.message, prefix, strlen(prefix));
    assert_string_equal(error.place.file, "input.txt");
    assert_int_equal(error.place.line, line);
}

TEST(a_bad_header_has_its_place) {
    assert_fails_at("\n\nid,\"name\"x\n1,a\n", false, 3);
    assert_fails_at("\nid,n\xE9\n1,a\n", false, 2);
    assert_fails_at("1,5\n2,7\n3,9\n", false, 1);
}

TEST(broken_json_has_its_place) {
    assert_fails_at("[{},\n{}\n{}]", true, 3);
    assert_fails_at("[{},\n{\"a\":\n", true, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_header_has_its_place),
        cmocka_unit_test(broken_json_has_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
