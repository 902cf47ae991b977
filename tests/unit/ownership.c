/* The rules at the top of graphkiln/api.h. A sanitizer sees what an assertion cannot. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "graphkiln/graphkiln.h"
#include "graphkiln/server.h"
#include "unit.h"

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static gk_report *build_and_free_the_arguments(void) {
    gk_error error;
    gk_mapping *mapping;
    gk_report *report;
    write_file("t.csv", "id,age,spare\n1,2,x\n2,old,y\n");
    write_file("m.yaml", "labels: {T: {key: id, types: {age: int}}}\n"
                         "sources: {name: t, file: t.csv, vertices: {label: T, properties: age}}");
    char *path = strdup("m.yaml");
    assert_ok(gk_mapping_read(path, NULL, &mapping, &error));
    free(path);
    gk_build_options options = {.force = true, .max_bad_rows = 1};
    assert_ok(gk_mapping_build(mapping, "s.gk", &options, &report, &error));
    gk_mapping_free(mapping);
    return report;
}

TEST(a_report_outlives_its_mapping) {
    gk_report *report = build_and_free_the_arguments();
    assert_string_equal(report->sources[0].name, "t");
    assert_string_equal(report->sources[0].unused_columns[0], "spare");
    assert_string_equal(report->problems[0].source, "t");
    assert_string_equal(report->problems[0].column, "age");
    assert_string_equal(report->problems[0].first[0].file, "t.csv");
    assert_string_equal(report->schema->key_spaces[0].name, "T");
    assert_string_equal(report->phases[0].name, "reading vertices");
    gk_report_free(report);
}

TEST(a_path_is_only_borrowed) {
    gk_error error;
    gk_builder *builder;
    gk_store *store;
    char *path = strdup("empty.gk");
    assert_ok(gk_builder_open(path, NULL, &builder, &error));
    free(path);
    assert_ok(gk_builder_finish(builder, NULL, &error));
    gk_builder_free(builder);
    assert_ok(gk_store_open("empty.gk", &store, &error));
    gk_store_close(store);
}

#define assert_no_handle(type, call)                                                               \
    do {                                                                                           \
        __typeof__(type) *handle = (void *)&error;                                                 \
        assert_int_not_equal(call, GK_OK);                                                         \
        assert_null(handle);                                                                       \
    } while (0)

TEST(a_failure_gives_no_handle) {
    gk_error error;
    gk_store *store;
    gk_reader *reader;
    gk_report_free(build_and_free_the_arguments());
    assert_ok(gk_store_open("s.gk", &store, &error));
    assert_ok(gk_reader_open(store, &reader, &error));
    assert_no_handle(gk_store, gk_store_open("absent", &handle, &error));
    assert_no_handle(gk_builder, gk_builder_open("s.gk", NULL, &handle, &error));
    assert_no_handle(gk_mapping, gk_mapping_read("t.csv", NULL, &handle, &error));
    assert_no_handle(gk_mapping,
                     gk_mapping_import(&(gk_setting){"nodes", "absent"}, 1, NULL, &handle, &error));
    assert_no_handle(gk_query, gk_query_open(reader, "RETURN", 6, NULL, &handle, &error));
    assert_no_handle(gk_diff,
                     gk_diff_open(store, store, &(gk_build_options){.memory = 1}, &handle, &error));
    assert_no_handle(char, gk_suggest(&(const char *){"absent"}, 1, NULL, NULL, &handle, &error));
    assert_no_handle(gk_server, gk_server_start("absent", &(gk_server_options){.password = "p"},
                                                &handle, &error));
    gk_reader_close(reader);
    gk_store_close(store);
}

TEST(every_ending_accepts_null) {
    gk_store_close(NULL);
    gk_reader_close(NULL);
    gk_walk_close(NULL);
    gk_search_close(NULL);
    gk_query_close(NULL);
    gk_diff_close(NULL);
    gk_builder_free(NULL);
    gk_mapping_free(NULL);
    gk_report_free(NULL);
    gk_server_stop(NULL);
    assert_string_equal(gk_version(), GK_VERSION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_report_outlives_its_mapping), cmocka_unit_test(a_path_is_only_borrowed),
        cmocka_unit_test(a_failure_gives_no_handle), cmocka_unit_test(every_ending_accepts_null)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
