/* Queries that are prepared once and run often, through the public API alone. */
#include <pthread.h>
#include <string.h>

#include "graphkiln/graphkiln.h"
#include "unit.h"

enum { VERTICES = 3000, THREADS = 4, NO_ROW = -1, FAILED = -2 };

static const char lookup[] = "MATCH (v:V {id: $x}) RETURN v.square";

typedef struct {
    gk_store *store;
    gk_reader *reader;
} squares;

static squares open_squares(const char *path) {
    gk_key_part id = {"id", GK_INT};
    gk_new_key_space space = {.name = "V", .key = &id, .key_count = 1};
    gk_builder *builder;
    gk_error error;
    squares made;
    assert_ok(gk_builder_open(path, NULL, &builder, &error));
    assert_ok(gk_builder_declare_key_space(builder, &space, &error));
    for (int64_t i = 0; i < VERTICES; i++) {
        gk_value key = gk_int(i);
        gk_property square = {"square", gk_int(i * i)};
        gk_new_vertex vertex = {"V", &key, 1, .properties = &square, .property_count = 1};
        assert_ok(gk_builder_add_vertex(builder, &vertex, &error));
    }
    assert_ok(gk_builder_finish(builder, NULL, &error));
    gk_builder_free(builder);
    assert_ok(gk_store_open(path, &made.store, &error));
    assert_ok(gk_reader_open(made.store, &made.reader, &error));
    return made;
}

static void close_squares(squares own) {
    gk_reader_close(own.reader);
    gk_store_close(own.store);
}

static gk_prepared *prepare(gk_reader *reader, const char *text, const gk_query_options *options) {
    gk_prepared *prepared;
    gk_error error;
    assert_ok(gk_query_prepare(reader, text, strlen(text), options, &prepared, &error));
    return prepared;
}

/* Returns the int in a query's next row, or NO_ROW or FAILED. */
static int64_t next_int(gk_query *query) {
    const gk_value *row;
    gk_error error;
    gk_status status = gk_query_next(query, &row, &error);
    return status == GK_DONE ? NO_ROW : status || row->type != GK_INT ? FAILED : row->as.integer;
}

static gk_query *start(gk_reader *reader, gk_prepared *prepared, gk_value x) {
    gk_property parameter = {"x", x};
    gk_query_options options = {.parameters = &parameter, .parameter_count = 1};
    gk_query *query;
    gk_error error;
    return gk_query_run(reader, prepared, &options, &query, &error) ? NULL : query;
}

static int64_t first_int(gk_reader *reader, gk_prepared *prepared, gk_value x) {
    gk_query *query = start(reader, prepared, x);
    int64_t found = query ? next_int(query) : FAILED;
    gk_query_close(query);
    return found;
}

TEST(a_run_takes_any_value_whatever_the_query_was_prepared_with) {
    squares own = open_squares("values.gk");
    gk_property samples[] = {{"other", gk_int(0)}, {"x", gk_int(5)}, {"x", gk_string("five")}};
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        gk_query_options options = {.parameters = &samples[i], .parameter_count = 1};
        gk_prepared *prepared = prepare(own.reader, lookup, &options);
        assert_int_equal(first_int(own.reader, prepared, gk_int(7)), 49);
        assert_int_equal(first_int(own.reader, prepared, gk_float(8)), 64);
        assert_int_equal(first_int(own.reader, prepared, gk_float(8.5)), NO_ROW);
        assert_int_equal(first_int(own.reader, prepared, gk_string("7")), NO_ROW);
        assert_int_equal(first_int(own.reader, prepared, (gk_value){.type = GK_NULL}), NO_ROW);
        assert_int_equal(first_int(own.reader, prepared, gk_int(VERTICES)), NO_ROW);
        assert_int_equal(first_int(own.reader, prepared, gk_int(0)), 0);
        gk_prepared_close(prepared);
    }
    close_squares(own);
}

TEST(a_missing_parameter_fails_that_run_alone) {
    squares own = open_squares("missing.gk");
    gk_property sample = {"x", gk_int(5)};
    gk_query_options options = {.parameters = &sample, .parameter_count = 1};
    gk_prepared *prepared = prepare(own.reader, lookup, &options);
    gk_query *query;
    gk_error error;
    assert_int_equal(gk_query_run(own.reader, prepared, NULL, &query, &error), GK_INVALID);
    assert_null(query);
    assert_int_equal(error.code, GK_CODE_MISSING_PARAMETER);
    assert_int_equal(error.place.column, 17);
    assert_int_equal(first_int(own.reader, prepared, gk_int(3)), 9);
    gk_prepared_close(prepared);
    close_squares(own);
}

TEST(another_store_is_refused) {
    squares own = open_squares("own.gk");
    squares other = open_squares("other.gk");
    gk_prepared *prepared = prepare(own.reader, "RETURN 1", NULL);
    gk_query *query;
    gk_error error;
    close_squares(own);
    assert_int_equal(gk_query_run(other.reader, prepared, NULL, &query, &error), GK_INVALID);
    assert_null(query);
    assert_non_null(strstr(error.message, "another store"));
    gk_prepared_close(prepared);
    close_squares(other);
}

TEST(runs_take_turns_and_outlive_the_text_and_the_prepared_query) {
    squares own = open_squares("turns.gk");
    char text[] = "MATCH (v:V) RETURN v.id * $x";
    gk_prepared *prepared = prepare(own.reader, text, NULL);
    memset(text, '?', sizeof text);
    gk_query *twice = start(own.reader, prepared, gk_int(2));
    gk_query *thrice = start(own.reader, prepared, gk_int(3));
    gk_prepared_close(prepared);
    size_t count;
    assert_string_equal(gk_query_columns(twice, &count)[0], "v.id * $x");
    for (int64_t i = 0; i < VERTICES; i++) {
        assert_int_equal(next_int(twice), 2 * i);
        assert_int_equal(next_int(thrice), 3 * i);
    }
    assert_int_equal(next_int(twice), NO_ROW);
    gk_query_close(twice);
    gk_query_close(thrice);
    close_squares(own);
}

typedef struct {
    pthread_t thread;
    gk_store *store;
    gk_prepared *prepared;
    int64_t first;
    size_t right; /* answers */
} caller;

enum { RUNS = 50 };

static void *run_often(void *context) {
    caller *own = context;
    gk_reader *reader;
    gk_error error;
    if (gk_reader_open(own->store, &reader, &error)) return NULL;
    for (int64_t x = own->first; x < own->first + RUNS; x++)
        own->right += first_int(reader, own->prepared, gk_int(x)) == x * (x - 1) / 2;
    gk_reader_close(reader);
    return NULL;
}

TEST(threads_share_a_prepared_query) {
    squares own = open_squares("threads.gk");
    gk_prepared *prepared =
        prepare(own.reader, "MATCH (v:V) WHERE v.square < $x * $x RETURN sum(DISTINCT v.id)", NULL);
    caller callers[THREADS];
    for (int64_t i = 0; i < THREADS; i++) {
        callers[i] = (caller){.store = own.store, .prepared = prepared, .first = 700 * i};
        assert_int_equal(pthread_create(&callers[i].thread, NULL, run_often, &callers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(callers[i].thread, NULL);
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(callers[i].right, RUNS);
    gk_prepared_close(prepared);
    close_squares(own);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_takes_any_value_whatever_the_query_was_prepared_with),
        cmocka_unit_test(a_missing_parameter_fails_that_run_alone),
        cmocka_unit_test(another_store_is_refused),
        cmocka_unit_test(runs_take_turns_and_outlive_the_text_and_the_prepared_query),
        cmocka_unit_test(threads_share_a_prepared_query),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
