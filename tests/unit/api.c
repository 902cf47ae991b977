/* The inserter and the reader, through the public API alone. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "graphkiln/graphkiln.h"
#include "unit.h"

enum { RING = 20000 };

static const gk_key_part number = {"n", GK_INT};
static const gk_new_key_space numbered = {.name = "N", .key = &number, .key_count = 1};
static gk_error error;

static gk_builder *start(const char *path, const gk_build_options *options) {
    gk_builder *builder;
    assert_ok(gk_builder_open(path, options, &builder, &error));
    assert_ok(gk_builder_declare_key_space(builder, &numbered, &error));
    return builder;
}

static gk_status add_vertex(gk_builder *builder, int64_t n, const char *name, gk_value value) {
    gk_value key = gk_int(n);
    gk_property property = {name, value};
    return gk_builder_add_vertex(
        builder, &(gk_new_vertex){"N", &key, 1, NULL, 0, &property, .property_count = 1}, &error);
}

static gk_status add_edge(gk_builder *builder, const char *type, int64_t a, int64_t b,
                          gk_missing missing) {
    gk_value keys[] = {gk_int(a), gk_int(b)};
    gk_property sum = {"sum", gk_int(a + b)};
    gk_new_edge edge = {
        type, {"N", keys, 1, missing}, {"N", keys + 1, 1, missing}, &sum, .property_count = 1};
    return gk_builder_add_edge(builder, &edge, &error);
}

static gk_store *finish(gk_builder *builder, const char *path) {
    gk_store *store;
    assert_ok(gk_builder_finish(builder, NULL, &error));
    gk_builder_free(builder);
    assert_ok(gk_store_open(path, &store, &error));
    assert_ok(gk_store_verify(store, &error));
    return store;
}

/* Vertex i has the key 3i, an edge to the next and an edge to vertex 0. */
static gk_store *build_ring(const char *path) {
    gk_builder *builder = start(path, NULL);
    for (int64_t i = RING - 1; i >= 0; i--) {
        char name[32];
        snprintf(name, sizeof name, "name %d", (int)(i % 1000));
        assert_ok(add_edge(builder, "NEXT", 3 * i, 3 * ((i + 1) % RING), GK_MISSING_ERROR));
        assert_ok(add_vertex(builder, 3 * i, "name", gk_string(name)));
        assert_ok(add_edge(builder, "HOME", 3 * i, 0, GK_MISSING_ERROR));
    }
    assert_ok(gk_builder_declare_index(builder, "N", (const char *[]){"name"}, 1, &error));
    return finish(builder, path);
}

static bool reads_rightly(gk_reader *reader, gk_walk *walk, gk_id i) {
    gk_error own;
    gk_id id;
    gk_edge edge;
    gk_value name;
    const gk_property *sum;
    size_t count;
    gk_value keys[] = {gk_int(3 * (int64_t)i), gk_int(3 * (int64_t)i + 1)};
    char expected[32];
    int size = snprintf(expected, sizeof expected, "name %d", (int)(i % 1000));
    return gk_reader_find(reader, "N", keys + 1, 1, &id, &own) == GK_NOT_FOUND &&
           !gk_reader_find(reader, "N", keys, 1, &id, &own) && id == i &&
           !gk_reader_property(reader, id, "name", &name, &own) &&
           name.as.string.size == (size_t)size &&
           memcmp(name.as.string.data, expected, (size_t)size) == 0 &&
           !gk_walk_start(walk, id, GK_IN, "NEXT", &own) && !gk_walk_next(walk, &edge, &own) &&
           edge.to == id && edge.from == (i + RING - 1) % RING && edge.id == 2 * edge.from + 1 &&
           !gk_reader_edge_properties(reader, edge.id, &sum, &count, &own) && count == 1 &&
           sum->value.as.integer == 3 * (int64_t)(edge.from + edge.to) &&
           gk_walk_next(walk, &edge, &own) == GK_DONE;
}

/* Returns NULL if anything was wrong. */
static void *read_ring(void *store) {
    gk_error own;
    gk_reader *reader = NULL;
    gk_walk *walk = NULL;
    bool right = !gk_reader_open(store, &reader, &own) && !gk_walk_open(store, &walk, &own);
    for (gk_id i = 0; right && i < RING; i++)
        right = reads_rightly(reader, walk, i % 7 ? i : i * 7919 % RING);
    gk_walk_close(walk);
    gk_reader_close(reader);
    return right ? store : NULL;
}

TEST(many_threads_read_one_store) {
    gk_store *store;
    pthread_t threads[6];
    gk_store_close(build_ring("threads.gk"));
    assert_ok(gk_store_open("threads.gk", &store, &error));
    for (size_t i = 0; i < 6; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, read_ring, store), 0);
    for (size_t i = 0; i < 6; i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
    gk_store_close(store);
}

static uint64_t degree(gk_walk *walk, gk_id vertex, gk_direction direction, const char *type) {
    uint64_t count;
    assert_ok(gk_walk_start(walk, vertex, direction, type, &error));
    assert_ok(gk_walk_count(walk, &count, &error));
    return count;
}

TEST(walks_go_by_direction_and_type_and_an_index_by_value) {
    gk_store *store = build_ring("walks.gk");
    gk_walk *walk;
    gk_search *search;
    assert_ok(gk_walk_open(store, &walk, &error));
    assert_int_equal(degree(walk, 0, GK_IN, NULL), RING + 1);
    assert_int_equal(degree(walk, 0, GK_IN, "HOME"), RING);
    assert_int_equal(degree(walk, 5, GK_IN, "HOME"), 0);
    assert_int_equal(degree(walk, RING - 1, GK_OUT, NULL), 2);
    assert_int_equal(degree(walk, 5, GK_OUT, "NO SUCH TYPE"), 0);
    assert_int_equal(gk_walk_start(walk, RING, GK_OUT, NULL, &error), GK_NOT_FOUND);
    gk_value name = gk_string("name 12");
    gk_id id;
    assert_ok(gk_search_open(store, &search, &error));
    assert_ok(gk_search_equal(search, gk_store_schema(store)->indexes, &name, 1, &error));
    for (gk_id expected = 12; expected < RING; expected += 1000) {
        assert_ok(gk_search_next(search, &id, &error));
        assert_int_equal(id, expected);
    }
    assert_int_equal(gk_search_next(search, &id, &error), GK_DONE);
    gk_search_close(search);
    gk_walk_close(walk);
    gk_store_close(store);
}

/* The ids that are left, as digits. */
static void assert_found(gk_search *search, const char *expected) {
    gk_id id;
    for (; *expected; expected++) {
        assert_ok(gk_search_next(search, &id, &error));
        assert_int_equal(id, *expected - '0');
    }
    assert_int_equal(gk_search_next(search, &id, &error), GK_DONE);
}

TEST(an_index_finds_ranges_prefixes_and_long_values) {
    char long_text[3000] = {0};
    memset(long_text, 'b', sizeof long_text - 1);
    gk_value values[] = {gk_int(5),      gk_int(-3),           gk_int(9),       gk_string("b"),
                         gk_string("a"), gk_string(long_text), gk_string("ba"), gk_float(6)};
    gk_builder *builder = start("index.gk", NULL);
    for (int64_t i = 0; i < 8; i++)
        assert_ok(add_vertex(builder, i, "v", values[i]));
    assert_ok(gk_builder_declare_index(builder, "N", (const char *[]){"v"}, 1, &error));
    gk_store *store = finish(builder, "index.gk");
    const gk_index *index = gk_store_schema(store)->indexes;
    gk_search *search;
    gk_bound open = {0};
    gk_bound from = {gk_int(-3), true};
    gk_bound nine = {gk_int(9), false};
    assert_ok(gk_search_open(store, &search, &error));
    assert_ok(gk_search_range(search, index, NULL, 0, &from, &nine, &error));
    assert_found(search, "10");
    from.inclusive = false;
    assert_ok(gk_search_range(search, index, NULL, 0, &from, &open, &error));
    assert_found(search, "02");
    assert_ok(gk_search_range(search, index, NULL, 0, &open, &(gk_bound){values[3], true}, &error));
    assert_found(search, "43");
    assert_ok(gk_search_prefix(search, index, NULL, 0, "b", 1, &error));
    assert_found(search, "365");
    assert_ok(gk_search_equal(search, index, &values[5], 1, &error));
    assert_found(search, "5");
    gk_search_close(search);
    gk_store_close(store);
}

TEST(a_wrong_call_changes_nothing) {
    gk_builder *builder = start("wrong.gk", NULL);
    gk_value text = gk_string("1");
    gk_value mixed[] = {gk_int(1), text};
    gk_new_vertex vertex = {.key_space = "N", .key = &text, .key_count = 1};
    assert_int_equal(gk_builder_add_vertex(builder, &vertex, &error), GK_INVALID);
    vertex.key_space = "M";
    assert_int_equal(gk_builder_add_vertex(builder, &vertex, &error), GK_INVALID);
    assert_int_equal(add_vertex(builder, 1, "n", gk_int(2)), GK_INVALID);
    assert_int_equal(add_vertex(builder, 1, "", gk_int(2)), GK_INVALID);
    assert_int_equal(add_vertex(builder, 1, "bytes", gk_string("\xE9")), GK_INVALID);
    assert_int_equal(
        add_vertex(builder, 1, "list", (gk_value){GK_LIST, .as.list = {mixed, 2, GK_INT}}),
        GK_INVALID);
    assert_int_equal(add_edge(builder, NULL, 1, 2, GK_MISSING_CREATE), GK_INVALID);
    assert_int_equal(gk_builder_declare_key_space(builder, &numbered, &error), GK_INVALID);
    assert_ok(add_vertex(builder, 1, "good", gk_int(2)));
    gk_store *store = finish(builder, "wrong.gk");
    assert_int_equal(gk_store_schema(store)->vertices, 1);
    assert_non_null(strstr(gk_store_schema(store)->json, "\"vertex_properties\":[\"good\"]"));
    gk_store_close(store);
}

TEST(conflicts_and_missing_ends_fail_the_finish) {
    gk_report *report;
    gk_builder *builder = start("bad.gk", NULL);
    assert_ok(add_vertex(builder, 1, "a", gk_int(1)));
    assert_ok(add_vertex(builder, 1, "a", gk_float(1)));
    assert_ok(add_edge(builder, "E", 1, 2, GK_MISSING_ERROR));
    assert_ok(add_edge(builder, "E", 1, 3, GK_MISSING_SKIP));
    assert_int_equal(gk_builder_finish(builder, &report, &error), GK_BAD_DATA);
    assert_non_null(
        strstr(error.message,
               "addition 2: the N with n 1 has two values for a: 1.0 here and 1 at addition 1"));
    assert_int_equal(add_vertex(builder, 1, "a", gk_int(1)), GK_INVALID);
    gk_builder_free(builder);
    assert_true(report->bad_rows == 2 && report->edges.rejected == 1 && report->edges.skipped == 1);
    assert_int_equal(report->problems[1].first->line, 3);
    gk_report_free(report);
    assert_int_equal(access("bad.gk", F_OK), -1);
}

static bool refuse(void *calls, const gk_progress *progress) {
    ++*(int *)calls;
    return strcmp(progress->phase, "syncing") != 0;
}

TEST(aborting_and_cancelling_leave_no_store) {
    int calls = 0;
    gk_builder *builder = start("none.gk", NULL);
    assert_ok(add_vertex(builder, 1, "a", gk_int(1)));
    gk_builder_free(builder);
    builder = start("none.gk", &(gk_build_options){.progress = refuse, .context = &calls});
    assert_int_equal(gk_builder_finish(builder, NULL, &error), GK_CANCELLED);
    gk_builder_free(builder);
    assert_true(calls > 1);
    assert_int_equal(access("none.gk", F_OK), -1);
}

TEST(keys_may_hold_nuls_and_a_property_may_vary_in_type) {
    static const gk_key_part parts[] = {{"a", GK_STRING}, {"b", GK_STRING}};
    const gk_value keys[][2] = {
        {{GK_STRING, .as.string = {"x", 1}}, {GK_STRING, .as.string = {"\0y", 2}}},
        {{GK_STRING, .as.string = {"x\0", 2}}, {GK_STRING, .as.string = {"y", 1}}}};
    const gk_property values[] = {{"v", gk_bool(true)}, {"v", gk_float(2.5)}};
    gk_builder *builder = start("nul.gk", NULL);
    assert_ok(gk_builder_declare_key_space(builder, &(gk_new_key_space){"K", parts, .key_count = 2},
                                           &error));
    for (size_t i = 0; i < 2; i++)
        assert_ok(gk_builder_add_vertex(
            builder, &(gk_new_vertex){"K", keys[i], 2, NULL, 0, &values[i], .property_count = 1},
            &error));
    gk_store *store = finish(builder, "nul.gk");
    gk_reader *reader;
    assert_ok(gk_reader_open(store, &reader, &error));
    for (size_t i = 0; i < 2; i++) {
        gk_vertex vertex;
        assert_ok(gk_reader_find(reader, "K", keys[i], 2, &vertex.id, &error));
        assert_ok(gk_reader_vertex(reader, vertex.id, &vertex, &error));
        assert_true(vertex.id == i && vertex.key[0].as.string.size == i + 1);
        assert_int_equal(vertex.properties[2].value.type, values[i].value.type);
    }
    gk_reader_close(reader);
    gk_store_close(store);
}

TEST(the_inserter_adds_to_a_base) {
    gk_store *base = build_ring("base.gk");
    gk_builder *builder;
    assert_ok(
        gk_builder_open("more.gk", &(gk_build_options){.bases = {&base, 1}}, &builder, &error));
    assert_ok(add_vertex(builder, 3, "name", gk_string("renamed")));
    assert_ok(add_vertex(builder, 1, "name", gk_string("new")));
    assert_ok(add_edge(builder, "NEXT", 1, 6, GK_MISSING_ERROR));
    gk_store *store = finish(builder, "more.gk");
    const gk_schema *schema = gk_store_schema(store);
    assert_true(schema->vertices == RING + 1 && schema->edges == 2 * RING + 1);
    assert_int_equal(schema->indexes[0].count, RING + 1);
    gk_reader *reader;
    gk_value name;
    assert_ok(gk_reader_open(store, &reader, &error));
    assert_ok(gk_reader_property(reader, 2, "name", &name, &error));
    assert_memory_equal(name.as.string.data, "renamed", 7);
    gk_reader_close(reader);
    gk_store_close(store);
    gk_store_close(base);
}

static bool stop(void *calls) {
    return ++*(int *)calls < 2;
}

static gk_status open_query(gk_reader *reader, const char *text, const gk_query_options *options,
                            gk_query **query) {
    return gk_query_open(reader, text, strlen(text), options, query, &error);
}

TEST(queries_share_a_reader_and_can_be_cancelled) {
    gk_store *store = build_ring("queried.gk");
    gk_reader *reader;
    gk_query *queries[2];
    const gk_value *rows[2];
    int calls = 0;
    assert_ok(gk_reader_open(store, &reader, &error));
    assert_ok(open_query(reader, "MATCH (n) RETURN n.name, n.n", NULL, &queries[0]));
    assert_ok(open_query(reader, "MATCH (n) RETURN n ORDER BY n.n DESC;", NULL, &queries[1]));
    for (int64_t i = 0; i < RING; i++) {
        gk_vertex vertex;
        assert_ok(gk_query_next(queries[0], &rows[0], &error));
        assert_ok(gk_query_next(queries[1], &rows[1], &error));
        if (i % 100 == 0) assert_ok(gk_reader_vertex(reader, rows[1]->as.vertex, &vertex, &error));
        assert_true(rows[0][1].as.integer == 3 * i && rows[1]->as.vertex == (gk_id)(RING - 1 - i));
        assert_memory_equal(rows[0]->as.string.data, "name ", 5);
    }
    assert_int_equal(gk_query_next(queries[0], rows, &error), GK_DONE);
    gk_query_close(queries[0]);
    gk_query_close(queries[1]);
    assert_int_equal(open_query(reader, "RETURN 1; RETURN 2", NULL, queries), GK_INVALID);
    assert_ok(open_query(reader, "MATCH ()-[*]-() RETURN count(*)",
                         &(gk_query_options){.keep_going = stop, .context = &calls}, queries));
    for (int i = 0; i < 2; i++)
        assert_int_equal(gk_query_next(queries[0], rows, &error), GK_CANCELLED);
    gk_query_close(queries[0]);
    gk_reader_close(reader);
    gk_store_close(store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_threads_read_one_store),
        cmocka_unit_test(walks_go_by_direction_and_type_and_an_index_by_value),
        cmocka_unit_test(an_index_finds_ranges_prefixes_and_long_values),
        cmocka_unit_test(the_inserter_adds_to_a_base),
        cmocka_unit_test(queries_share_a_reader_and_can_be_cancelled),
        cmocka_unit_test(a_wrong_call_changes_nothing),
        cmocka_unit_test(conflicts_and_missing_ends_fail_the_finish),
        cmocka_unit_test(aborting_and_cancelling_leave_no_store),
        cmocka_unit_test(keys_may_hold_nuls_and_a_property_may_vary_in_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
