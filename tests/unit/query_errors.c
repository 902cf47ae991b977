/* The code and the place of a query's error, through the public API alone. */
#include <stdio.h>
#include <string.h>

#include "graphkiln/graphkiln.h"
#include "unit.h"

static void run_to_failure(gk_reader *reader, const char *text, gk_error *error) {
    gk_query *query;
    const gk_value *row;
    if (gk_query_open(reader, text, strlen(text), NULL, &query, error)) return;
    while (!gk_query_next(query, &row, error))
        continue;
    gk_query_close(query);
}

TEST(an_error_has_its_code_and_the_place_that_its_message_names) {
    static const struct {
        const char *text;
        gk_status status;
        gk_error_code code;
        unsigned line;
        unsigned column;
    } cases[] = {
        {"RETURN 1 +", GK_INVALID, GK_CODE_NONE, 1, 11},
        {"WITH 1 AS a\r\n  RETURN b", GK_INVALID, GK_CODE_NONE, 2, 10},
        {"RETURN 'éé', $p", GK_INVALID, GK_CODE_MISSING_PARAMETER, 1, 14},
        {"UNWIND [1, 0] AS n\n\nRETURN 1 / n", GK_BAD_DATA, GK_CODE_DIVISION_BY_ZERO, 3, 10},
        {"RETURN 9223372036854775807 + 1", GK_BAD_DATA, GK_CODE_INTEGER_OVERFLOW, 1, 28},
        {"\nCREATE (n)", GK_READ_ONLY, GK_CODE_NONE, 2, 1},
        {"SHOW USERS", GK_UNSUPPORTED, GK_CODE_NONE, 1, 6},
        {"CALL db.nothing()", GK_INVALID, GK_CODE_UNKNOWN_PROCEDURE, 1, 6},
    };
    gk_builder *builder;
    gk_store *store;
    gk_reader *reader;
    gk_error error;
    assert_ok(gk_builder_open("empty.gk", NULL, &builder, &error));
    assert_ok(gk_builder_finish(builder, NULL, &error));
    gk_builder_free(builder);
    assert_ok(gk_store_open("empty.gk", &store, &error));
    assert_ok(gk_reader_open(store, &reader, &error));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char start[64];
        memset(&error, 'x', sizeof error);
        run_to_failure(reader, cases[i].text, &error);
        assert_int_equal(error.status, cases[i].status);
        assert_int_equal(error.code, cases[i].code);
        assert_string_equal(error.place.file, "");
        assert_int_equal(error.place.line, cases[i].line);
        assert_int_equal(error.place.column, cases[i].column);
        snprintf(start, sizeof start, "line %u, column %u", cases[i].line, cases[i].column);
        assert_memory_equal(error.message, start, strlen(start));
    }
    gk_reader_close(reader);
    gk_store_close(store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_has_its_code_and_the_place_that_its_message_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
