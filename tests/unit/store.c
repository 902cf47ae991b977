/* The parts of reading a store that no command reaches. */
#include "graphkiln/graphkiln.h"
#include "unit.h"

static gk_error error;

/* Vertices 0 to 2 are in A and have the keys 10 to 12; the last also has the label B. Vertex 3 is
 * in B. */
static gk_store *open_sample(void) {
    static const gk_key_part part = {"k", GK_INT};
    gk_builder *builder;
    gk_store *store;
    assert_ok(gk_builder_open("sample.gk", &(gk_build_options){.force = true}, &builder, &error));
    for (const char *const *name = (const char *[]){"A", "B", NULL}; *name; name++)
        assert_ok(gk_builder_declare_key_space(
            builder, &(gk_new_key_space){.name = *name, .key = &part, .key_count = 1}, &error));
    for (size_t i = 0; i < 4; i++) {
        gk_value key = gk_int(10 + (int64_t)i);
        gk_new_vertex vertex = {i < 3 ? "A" : "B",  &key, 1, (const char *[]){"B"}, i == 2, NULL,
                                .property_count = 0};
        assert_ok(gk_builder_add_vertex(builder, &vertex, &error));
    }
    assert_ok(gk_builder_declare_index(builder, "A", (const char *[]){"k"}, 1, &error));
    assert_ok(gk_builder_finish(builder, NULL, &error));
    gk_builder_free(builder);
    assert_ok(gk_store_open("sample.gk", &store, &error));
    return store;
}

TEST(a_label_is_found_with_its_counts_in_each_key_space) {
    gk_store *store = open_sample();
    const gk_schema *schema = gk_store_schema(store);
    const gk_label *label = gk_schema_label(schema, "B");
    assert_string_equal(label->name, "B");
    assert_int_equal(label->count, 2);
    assert_int_equal(label->use_count, 2);
    size_t a = label->uses[1].key_space == gk_schema_key_space(schema, "A");
    assert_string_equal(label->uses[a].key_space->name, "A");
    assert_string_equal(label->uses[!a].key_space->name, "B");
    assert_true(label->uses[0].count == 1 && label->uses[1].count == 1);
    assert_int_equal(gk_schema_label(schema, "A")->count, 3);
    assert_null(gk_schema_label(schema, "b"));
    assert_null(gk_schema_label(schema, ""));
    assert_null(gk_schema_label(&(gk_schema){0}, "A"));
    gk_store_close(store);
}

TEST(a_reader_gives_a_key_as_a_property_and_names_what_is_not_there) {
    gk_store *store = open_sample();
    gk_reader *reader;
    gk_vertex vertex;
    gk_value value;
    const gk_property *properties;
    size_t count;
    assert_ok(gk_reader_open(store, &reader, &error));
    assert_ok(gk_reader_property(reader, 2, "k", &value, &error));
    assert_true(value.type == GK_INT && value.as.integer == 12);
    assert_int_equal(gk_reader_find(reader, "C", &value, 1, &vertex.id, &error), GK_NOT_FOUND);
    assert_string_equal(error.message, "sample.gk has no key space \"C\"");
    assert_int_equal(gk_reader_vertex(reader, 4, &vertex, &error), GK_NOT_FOUND);
    assert_string_equal(error.message, "sample.gk has no vertex 4");
    assert_int_equal(gk_reader_edge_properties(reader, 0, &properties, &count, &error),
                     GK_NOT_FOUND);
    assert_string_equal(error.message, "sample.gk has no edge 0");
    gk_reader_close(reader);
    gk_store_close(store);
}

TEST(a_search_that_does_not_fit_its_index_is_refused_and_finds_nothing) {
    gk_store *store = open_sample();
    const gk_index *index = gk_store_schema(store)->indexes;
    gk_value values[] = {gk_int(10), gk_string("a")};
    gk_search *search;
    gk_id id;
    assert_ok(gk_search_open(store, &search, &error));
    assert_int_equal(gk_search_equal(search, index, values, 2, &error), GK_INVALID);
    assert_string_equal(error.message, "the index has too few properties for that search");
    assert_int_equal(gk_search_range(search, index, NULL, 0, &(gk_bound){values[0], true},
                                     &(gk_bound){values[1], true}, &error),
                     GK_INVALID);
    assert_string_equal(error.message, "a range needs one sound bound, or two of one type");
    assert_int_equal(gk_search_next(search, &id, &error), GK_DONE);
    gk_search_close(search);
    gk_store_close(store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_label_is_found_with_its_counts_in_each_key_space),
        cmocka_unit_test(a_reader_gives_a_key_as_a_property_and_names_what_is_not_there),
        cmocka_unit_test(a_search_that_does_not_fit_its_index_is_refused_and_finds_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
