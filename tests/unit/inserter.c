/* What the batch inserter refuses, and that the builder is then as it was. */
#include <stdio.h>
#include <string.h>

#include "graphkiln/graphkiln.h"
#include "unit.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static const gk_key_part number = {"n", GK_INT};
static const gk_value one = {GK_INT, .as.integer = 1};
static const gk_reference first = {"N", &one, 1, GK_MISSING_CREATE};
static gk_error error;

static void assert_refused(gk_status status, const char *words) {
    assert_int_equal(status, GK_INVALID);
    if (!strstr(error.message, words)) fail_msg("\"%s\" is not in: %s", words, error.message);
}

static gk_builder *start(const char *path, const gk_build_options *options) {
    gk_builder *builder;
    assert_ok(gk_builder_open(path, options, &builder, &error));
    assert_ok(gk_builder_declare_key_space(
        builder, &(gk_new_key_space){"N", &number, .key_count = 1}, &error));
    return builder;
}

/* Finishes a dry run, which must have no name but N. */
static void assert_untouched(gk_builder *builder) {
    gk_report *report;
    assert_ok(gk_builder_finish(builder, &report, &error));
    const gk_schema *schema = report->schema;
    assert_true(schema->key_space_count == 1 && schema->label_count == 1);
    assert_true(!schema->edge_type_count && !schema->index_count && !schema->vertices);
    assert_int_equal(report->rows, 0);
    assert_refused(gk_builder_finish(builder, NULL, &error), "has finished or failed");
    gk_report_free(report);
    gk_builder_free(builder);
}

TEST(wrong_declarations) {
    const char *twice[] = {"a", "a"};
    const gk_key_part many[GK_MAX_KEY_PARTS + 1] = {0};
    const gk_key_part list = {"k", GK_LIST};
    const gk_conflict_exception rejecting = {"v", GK_CONFLICT_REJECT};
    const struct {
        gk_new_key_space space;
        const char *words;
    } cases[] = {
        {{.name = NULL}, "a name is missing"},
        {{.name = "N"}, "\"N\" is declared or in use already"},
        {{"K", many, .key_count = COUNT(many)}, "at most 16 properties"},
        {{"K", &list, .key_count = 1}, "the key part \"k\" needs a type"},
        {{"K", .labels = twice, .label_count = 2}, "\"a\" is named twice"},
        {{"K", .on_conflict = 9}, "on_conflict is 9"},
        {{"K", .exceptions = &rejecting, .exception_count = 1}, "other than GK_CONFLICT_REJECT"},
    };
    gk_builder *builder = start(NULL, &(gk_build_options){.dry_run = true});
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(gk_builder_declare_key_space(builder, &cases[i].space, &error),
                       cases[i].words);
    gk_new_edge_type type = {"E", true, twice, 2, .on_conflict = 9};
    assert_refused(gk_builder_declare_edge_type(builder, &type, &error), "\"a\" is named twice");
    type.identity_count = 1;
    assert_refused(gk_builder_declare_edge_type(builder, &type, &error), "on_conflict is 9");
    assert_refused(gk_builder_declare_index(builder, "N", twice, 0, &error), "needs a property");
    assert_refused(gk_builder_declare_index(builder, "N", twice, 2, &error), "named twice");
    assert_refused(gk_builder_declare_index(builder, "K", twice, 1, &error), "no key space \"K\"");
    assert_untouched(builder);
}

TEST(wrong_additions) {
    const char *labels[] = {"Good", ""};
    const gk_property twice[] = {{"v", one}, {"w", one}, {"v", one}};
    const struct {
        gk_new_edge edge;
        const char *words;
    } cases[] = {
        {{"", first, first, NULL, 0}, "the name \"\" is empty"},
        {{"E", first, first, twice, 3}, "the property \"v\" is given twice"},
        {{"E", first, {"N", &one, 0, 0}, NULL, 0}, "a key of \"N\" has 1 part, not 0"},
        {{"E", first, {NULL, &one, 1, 0}, NULL, 0}, "there is no key space"},
        {{"E", {"N", &one, 1, 7}, first, NULL, 0}, "missing is 7"},
    };
    gk_builder *builder = start(NULL, &(gk_build_options){.dry_run = true});
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(gk_builder_add_edge(builder, &cases[i].edge, &error), cases[i].words);
    gk_new_vertex vertex = {"N", &one, 1, labels, 2, NULL, 0};
    assert_refused(gk_builder_add_vertex(builder, &vertex, &error), "the name \"\" is empty");
    assert_untouched(builder);
}

TEST(wrong_options) {
    gk_builder *builder;
    assert_refused(gk_builder_open(NULL, NULL, &builder, &error), "the store needs a path");
    assert_refused(gk_builder_open("s.gk", &(gk_build_options){.memory = 1}, &builder, &error),
                   "at least 8M");
    assert_null(builder);
}

/* One vertex with the labels N and L, and a unique edge from it to itself, given twice. */
static gk_store *build_loop(const char *path) {
    gk_store *store;
    gk_builder *builder = start(path, NULL);
    gk_new_edge_type type = {"E", .unique = true};
    gk_new_vertex vertex = {"N", &one, 1, (const char *[]){"N", "L"}, 2, NULL, 0};
    assert_ok(gk_builder_declare_edge_type(builder, &type, &error));
    assert_refused(gk_builder_declare_edge_type(builder, &type, &error), "in use already");
    assert_ok(gk_builder_add_vertex(builder, &vertex, &error));
    for (int i = 0; i < 2; i++)
        assert_ok(gk_builder_add_edge(builder, &(gk_new_edge){"E", first, first, NULL, 0}, &error));
    assert_ok(gk_builder_finish(builder, NULL, &error));
    gk_builder_free(builder);
    assert_ok(gk_store_open(path, &store, &error));
    return store;
}

TEST(a_base_is_not_contradicted) {
    gk_store *base = build_loop("loop.gk");
    gk_store *bases[] = {base};
    gk_builder *builder;
    gk_report *report;
    assert_ok(gk_builder_open(NULL, &(gk_build_options){.dry_run = true, .bases = {bases, 1}},
                              &builder, &error));
    bases[0] = NULL; /* the builder has a copy */
    assert_refused(gk_builder_declare_key_space(builder, &(gk_new_key_space){.name = "N"}, &error),
                   "\"N\" has no key, but the key n (int) in the base loop.gk");
    assert_refused(gk_builder_declare_edge_type(builder, &(gk_new_edge_type){.name = "E"}, &error),
                   "\"E\" is not unique, but unique in the base loop.gk");
    assert_ok(gk_builder_add_edge(builder, &(gk_new_edge){"E", first, first, NULL, 0}, &error));
    assert_ok(gk_builder_finish(builder, &report, &error));
    assert_true(report->schema->edges == 1 && report->schema->label_count == 2);
    assert_int_equal(gk_schema_label(report->schema, "L")->count, 1);
    gk_report_free(report);
    gk_builder_free(builder);
    gk_store_close(base);
}

TEST(earlier_rejects_are_replaced) {
    gk_build_options options = {.dry_run = true, .max_bad_rows = 1, .rejects = "bad.jsonl"};
    gk_reference absent = {"N", &one, 1, GK_MISSING_ERROR};
    const char *expected = "{\"line\":1,\"kind\":\"dangling\",\"reason\":\"there is no N with n 1";
    char line[200];
    for (int run = 0; run < 2; run++) {
        gk_builder *builder = start(NULL, &options);
        assert_ok(
            gk_builder_add_edge(builder, &(gk_new_edge){"E", absent, absent, NULL, 0}, &error));
        assert_ok(gk_builder_finish(builder, NULL, &error));
        gk_builder_free(builder);
    }
    FILE *file = fopen("bad.jsonl", "r");
    assert_non_null(fgets(line, sizeof line, file));
    assert_memory_equal(line, expected, strlen(expected));
    fclose(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_declarations),
        cmocka_unit_test(wrong_additions),
        cmocka_unit_test(wrong_options),
        cmocka_unit_test(a_base_is_not_contradicted),
        cmocka_unit_test(earlier_rejects_are_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
