/* An error that names a file and a line of input records them as its place too. */
#include <stdio.h>

#include "source/csv/row_reader.h"
#include "unit.h"

static void assert_fails_at(const char *text, bool json, uint64_t line) {
    FILE *file = fopen("input.txt", "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);

    gk_csv_options options = {.dialect = {.quote = '"', .escape = GK_NO_BYTE}, .json_items = json};
    if (json) gk_csv_options_for_lines(&options);
    gk_error error;
    gk_input input;
    gk_csv_reader reader = {0};
    assert_ok(gk_input_init(&input, "input.txt", &error));
    assert_int_equal(gk_csv_reader_open(&reader, &input, &options, NULL, &error), GK_BAD_DATA);
    gk_csv_reader_close(&reader);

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
