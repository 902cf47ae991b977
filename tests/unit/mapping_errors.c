/* An error in a mapping, or in another tool's import, records the place that its message names. */
#include <stdio.h>
#include <string.h>

#include "graphkiln/mapping.h"
#include "unit.h"

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static void assert_place(const gk_error *error, const char *path, unsigned line, unsigned column) {
    char start[64];
    if (column)
        snprintf(start, sizeof start, "%s:%u:%u: ", path, line, column);
    else
        snprintf(start, sizeof start, "%s:%u: ", path, line);
    if (strncmp(error->message, start, strlen(start)) != 0) fail_msg("%s", error->message);
    assert_string_equal(error->place.file, path);
    assert_int_equal(error->place.line, line);
    assert_int_equal(error->place.column, column);
}

static void assert_refused_at(const char *path, const char *text, unsigned line, unsigned column) {
    gk_mapping *mapping;
    gk_error error;
    write_file(path, text);
    assert_int_equal(gk_mapping_read(path, NULL, &mapping, &error), GK_INVALID);
    assert_place(&error, path, line, column);
}

TEST(in_yaml) {
    assert_refused_at("m.yaml", "labels:\n\tP: {}\n", 2, 1);
    assert_refused_at("m.yaml", "labels:\n  P: \xff\n", 2, 0);
    assert_refused_at("m.yaml", "labels: {}\nlabels: {}\n", 2, 1);
}

TEST(in_a_mapping) {
    assert_refused_at("m.yaml", "sources:\n  - flie: a.csv\n", 2, 5);
    assert_refused_at("m.yaml", "sources:\n  file: a\n  vertices: {label: P}\n  where: a + )\n", 4,
                      14);
    assert_refused_at("m.yaml", "sources:\n  file: a\n  vertices: {label: P, key: id}\n", 3, 0);
}

TEST(in_a_script) {
    assert_refused_at("load.groovy", "a = 'x'\nb = a.reverse()\n", 2, 0);
}

TEST(in_a_manifest) {
    assert_refused_at("m.yaml",
                      "schema: {graph: {vertex_config: {vertices: [{name: p, identity: id}]}}}\n"
                      "ingestion_model: {resources: [{name: r, pipeline: [{vertex: p}]}]}\n"
                      "bindings:\n"
                      "  connectors: [{resource_name: r, regex: missing}]\n",
                      4, 0);
}

TEST(in_a_header) {
    gk_mapping *mapping;
    gk_error error;
    write_file("nodes.csv", "\nid:ID,age:itn\n");
    assert_int_equal(
        gk_mapping_import(&(gk_setting){"nodes", "nodes.csv"}, 1, NULL, &mapping, &error),
        GK_INVALID);
    assert_place(&error, "nodes.csv", 2, 0);
}

TEST(a_flag_has_no_place) {
    gk_mapping *mapping;
    gk_error error;
    assert_int_equal(gk_mapping_import(&(gk_setting){"quote", "ab"}, 1, NULL, &mapping, &error),
                     GK_INVALID);
    assert_string_equal(error.place.file, "");
    assert_int_equal(error.place.line, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_yaml),     cmocka_unit_test(in_a_mapping),
        cmocka_unit_test(in_a_script), cmocka_unit_test(in_a_manifest),
        cmocka_unit_test(in_a_header), cmocka_unit_test(a_flag_has_no_place)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
