/* A program's rows and batches change a base. */
#include <stdio.h>
#include <string.h>

#include "graphkiln/graphkiln.h"
#include "unit.h"

static const gk_key_part number = {"n", GK_INT};
static gk_error error;
static gk_store *base;

static gk_builder *start(gk_store **on) {
    gk_builder *builder;
    gk_build_options options = {.force = true, .bases = {on, on != NULL}};
    assert_ok(gk_builder_open("out.gk", &options, &builder, &error));
    if (on) return builder;
    gk_new_key_space space = {"N", &number, .key_count = 1};
    assert_ok(gk_builder_declare_key_space(builder, &space, &error));
    return builder;
}

static gk_status add_vertex(gk_builder *builder, int64_t n, gk_value v, unsigned change) {
    gk_value key = gk_int(n);
    gk_property property = {"v", v};
    gk_new_vertex vertex = {"N", &key, 1, .properties = &property, 1, change};
    return gk_builder_add_vertex(builder, &vertex, &error);
}

/* An end of 0 is none. */
static void add_edge(gk_builder *builder, int64_t from, int64_t to, unsigned change) {
    gk_value keys[] = {gk_int(from), gk_int(to)};
    gk_new_edge edge = {"E", {"N", keys, .key_count = 1}, .change = change};
    if (to) edge.to = (gk_reference){"N", keys + 1, .key_count = 1};
    assert_ok(gk_builder_add_edge(builder, &edge, &error));
}

static gk_report *finish(gk_builder *builder) {
    gk_report *report;
    assert_ok(gk_builder_finish(builder, &report, &error));
    gk_builder_free(builder);
    return report;
}

/* The vertices are 1, 2 and 3, each with that value, in a ring. */
static int make_base(void **state) {
    gk_builder *builder = start(NULL);
    (void)state;
    assert_ok(gk_builder_declare_unique(builder, "N", (const char *[]){"v"}, 1, &error));
    for (int64_t n = 1; n <= 3; n++) {
        assert_ok(add_vertex(builder, n, gk_int(n), 0));
        add_edge(builder, n, n % 3 + 1, 0);
    }
    gk_value key = gk_int(1);
    assert_ok(gk_builder_add_vertex(
        builder, &(gk_new_vertex){"N", &key, 1, (const char *[]){"L"}, .label_count = 1}, &error));
    gk_report_free(finish(builder));
    return rename("out.gk", "base.gk") || gk_store_open("base.gk", &base, &error);
}

static int close_base(void **state) {
    (void)state;
    gk_store_close(base);
    return 0;
}

/* The result must be the vertices 1, without its value or label, and 2, and an edge from 2 to 1. */
static void assert_changed(gk_builder *builder) {
    gk_value key = gk_int(1);
    gk_new_vertex vertex = {"N", &key, 1, .removed_labels = (const char *[]){"L"}, 1};
    assert_ok(gk_builder_add_vertex(builder, &vertex, &error));
    gk_report *changed = finish(builder);
    builder = start(NULL);
    assert_ok(add_vertex(builder, 1, (gk_value){0}, 0));
    assert_ok(add_vertex(builder, 2, gk_int(2), 0));
    add_edge(builder, 2, 1, 0);
    gk_report *fresh = finish(builder);
    assert_string_equal(changed->schema->digest, fresh->schema->digest);
    assert_true(changed->vertices.updated == 1 && changed->vertices.deleted == 1);
    assert_true(changed->edges.inserted == 1 && changed->edges.deleted == 3);
    gk_report_free(changed);
    gk_report_free(fresh);
}

TEST(rows) {
    gk_builder *builder = start(&base);
    assert_ok(add_vertex(builder, 1, (gk_value){0}, GK_CHANGE_CLEAR));
    assert_ok(add_vertex(builder, 2, (gk_value){0}, 0));
    assert_ok(add_vertex(builder, 3, (gk_value){0}, GK_CHANGE_DELETE));
    assert_ok(add_vertex(builder, 4, gk_int(4), GK_CHANGE_UPDATE));
    add_edge(builder, 1, 0, GK_CHANGE_REPLACE);
    add_edge(builder, 2, 1, GK_CHANGE_REPLACE);
    add_edge(builder, 2, 9, GK_CHANGE_DELETE);
    assert_changed(builder);
}

static void release_schema(struct ArrowSchema *schema) {
    schema->release = NULL;
}

static void release_array(struct ArrowArray *array) {
    array->release = NULL;
}

/* Adds the columns n and v, in which 0 is null, as vertices or as edges from n to v. */
static void add_batch(gk_builder *builder, bool of_edges, const int64_t values[2][2],
                      unsigned change) {
    struct ArrowSchema fields[] = {
        {"l", "n", .release = release_schema},
        {"l", "v", .flags = ARROW_FLAG_NULLABLE, .release = release_schema}};
    struct ArrowSchema schema = {"+s", .n_children = 2,
                                 .children = (struct ArrowSchema *[]){fields, fields + 1},
                                 .release = release_schema};
    uint8_t valid = (uint8_t)((values[1][0] != 0) | (values[1][1] != 0) << 1);
    const void *buffers[2][2] = {{NULL, values[0]}, {&valid, values[1]}};
    struct ArrowArray columns[] = {
        {2, .n_buffers = 2, .buffers = buffers[0], .release = release_array},
        {2, -1, .n_buffers = 2, .buffers = buffers[1], .release = release_array}};
    struct ArrowArray batch = {2,
                               .n_buffers = 1,
                               .n_children = 2,
                               .buffers = buffers[0],
                               .children = (struct ArrowArray *[]){columns, columns + 1},
                               .release = release_array};
    gk_new_edges edges = {"E",
                          {"N", (const char *[]){"n"}, .key_count = 1},
                          {"N", (const char *[]){"v"}, .key_count = 1},
                          .change = change};
    assert_ok(of_edges
                  ? gk_builder_add_edge_batch(builder, &edges, &schema, &batch, &error)
                  : gk_builder_add_vertex_batch(builder, &(gk_new_vertices){"N", .change = change},
                                                &schema, &batch, &error));
}

TEST(batches) {
    gk_builder *builder = start(&base);
    add_batch(builder, false, (const int64_t[2][2]){{1, 2}, {0, 2}}, GK_CHANGE_CLEAR);
    add_batch(builder, false, (const int64_t[2][2]){{3, 9}, {0, 0}}, GK_CHANGE_DELETE);
    add_batch(builder, true, (const int64_t[2][2]){{1, 2}, {0, 1}}, GK_CHANGE_REPLACE);
    assert_changed(builder);
}

TEST(a_unique_value_is_not_taken_twice) {
    gk_builder *builder = start(&base);
    assert_ok(add_vertex(builder, 4, gk_int(2), 0));
    assert_int_equal(gk_builder_finish(builder, NULL, &error), GK_BAD_DATA);
    gk_builder_free(builder);
}

TEST(wrong_changes) {
    gk_builder *builder = start(NULL);
    assert_int_equal(add_vertex(builder, 1, gk_int(1), GK_CHANGE_DELETE), GK_INVALID);
    assert_non_null(strstr(error.message, "there is no base"));
    gk_builder_free(builder);
    builder = start(&base);
    assert_int_equal(add_vertex(builder, 1, gk_int(1), GK_CHANGE_REPLACE), GK_INVALID);
    assert_int_equal(add_vertex(builder, 1, gk_int(1), GK_CHANGE_DELETE | GK_CHANGE_UPDATE),
                     GK_INVALID);
    gk_builder_free(builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows),
        cmocka_unit_test(batches),
        cmocka_unit_test(a_unique_value_is_not_taken_twice),
        cmocka_unit_test(wrong_changes),
    };
    return cmocka_run_group_tests(tests, make_base, close_base);
}
