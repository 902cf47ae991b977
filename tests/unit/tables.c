/* Arrow output where Python cannot look: who frees what, threads, and the values of queries.
 * tests/arrow has the rest. */
#include <pthread.h>
#include <stdio.h>

#include "batch/arrow_builder.h"
#include "batch/arrow_schema.h"
#include "batch/arrow_value.h"
#include "graphkiln/graphkiln.h"
#include "unit.h"
#include "value/json_writer.h"

enum { ROWS = 20000, THREADS = 4 };

static gk_error error;

/* Returns a table of numbers, whose store is closed and gone. */
static gk_arrow_table *open_numbers(void) {
    gk_builder *builder;
    gk_store *store;
    gk_arrow_table *table;
    gk_new_key_space space = {"N", &(gk_key_part){"n", GK_INT}, .key_count = 1};
    assert_ok(gk_builder_open("numbers.gk", NULL, &builder, &error));
    assert_ok(gk_builder_declare_key_space(builder, &space, &error));
    for (int64_t n = 0; n < ROWS; n++) {
        gk_value key = gk_int(n);
        gk_property at = {"at", {GK_DATETIME, .as.datetime = {n, .offset = (int32_t)n % 2}}};
        gk_new_vertex vertex = {"N", &key, 1, .properties = &at, .property_count = 1};
        assert_ok(gk_builder_add_vertex(builder, &vertex, &error));
    }
    assert_ok(gk_builder_finish(builder, NULL, &error));
    gk_builder_free(builder);
    assert_ok(gk_store_open("numbers.gk", &store, &error));
    assert_ok(gk_arrow_table_open_vertices(store, "N", &(gk_arrow_table_options){.batch_rows = 900},
                                           &table, &error));
    gk_store_close(store);
    assert_int_equal(remove("numbers.gk"), 0);
    return table;
}

typedef struct {
    pthread_t thread;
    struct ArrowArrayStream stream;
    int64_t sum;
} part;

static void *sum_part(void *argument) {
    part *own = argument;
    for (struct ArrowArray batch; !own->stream.get_next(&own->stream, &batch) && batch.release;) {
        for (int64_t row = 0; row < batch.length; row++)
            own->sum += ((const int64_t *)batch.children[1]->buffers[1])[row];
        batch.release(&batch);
    }
    own->stream.release(&own->stream);
    return NULL;
}

TEST(threads_share_a_table_and_the_last_closes_the_store) {
    gk_arrow_table *table = open_numbers();
    part parts[THREADS] = {0};
    for (uint32_t i = 0; i < THREADS; i++) {
        assert_ok(gk_arrow_table_stream(table, i, THREADS, &parts[i].stream, &error));
        assert_int_equal(pthread_create(&parts[i].thread, NULL, sum_part, &parts[i]), 0);
    }
    struct ArrowArrayStream none;
    assert_int_equal(gk_arrow_table_stream(table, THREADS, THREADS, &none, &error), GK_INVALID);
    gk_arrow_table_close(table);
    int64_t sum = 0;
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(parts[i].thread, NULL);
        sum += parts[i].sum;
    }
    assert_int_equal(sum, (int64_t)ROWS * (ROWS - 1) / 2);
}

TEST(a_column_that_is_moved_out_outlives_all_else) {
    gk_arrow_table *table = open_numbers();
    struct ArrowArrayStream stream;
    struct ArrowSchema schema;
    struct ArrowArray batch;
    assert_ok(gk_arrow_table_stream(table, 0, 1, &stream, &error));
    gk_arrow_table_close(table);
    assert_int_equal(stream.get_schema(&stream, &schema), 0);
    assert_int_equal(stream.get_next(&stream, &batch), 0);
    stream.release(&stream);
    struct ArrowSchema field = *schema.children[2];
    struct ArrowArray column = *batch.children[2];
    schema.children[2]->release = NULL;
    batch.children[2]->release = NULL;
    schema.release(&schema);
    batch.release(&batch);
    assert_string_equal(field.children[2]->name, "offset");
    assert_int_equal(((const int64_t *)column.children[2]->buffers[1])[899], 1);
    field.release(&field);
    column.release(&column);
    assert_true(!field.release && !column.release && !stream.release);
}

static gk_value nested(gk_type type, size_t count, const gk_value *items) {
    return (gk_value){type, .as.list = {items, count, GK_NULL}};
}

/* Surveys the first values, and appends them all. Reads them back as JSON, unless one misfits. */
static void check_column(const gk_value *values, size_t surveyed, size_t count, const char *format,
                         const char *expected) {
    gk_arrow_survey survey = {.merges_lists = true};
    gk_arrow_field *field = gk_arrow_survey_add(&survey, "c", NULL, true);
    struct ArrowSchema schema;
    gk_arrow_type type;
    gk_arrow_builder builder;
    for (size_t i = 0; i < surveyed; i++)
        gk_arrow_survey_note_value(&survey, field, &values[i]);
    assert_ok(gk_arrow_survey_export(&survey, &schema, &error));
    assert_string_equal(schema.children[0]->format, format);
    assert_ok(gk_arrow_type_parse(&schema, &survey.arena, &survey.zones, &type, &error));
    assert_ok(gk_arrow_builder_open(&builder, &type, &error));
    for (size_t i = 0; i < count; i++)
        assert_int_equal(gk_arrow_append_value(builder.children, &values[i], &error),
                         expected || i < surveyed ? GK_OK : GK_INVALID);
    if (expected) {
        struct ArrowArray batch;
        gk_arrow_reader reader = {0};
        gk_buf text = {0};
        gk_json_writer json = {.out = &text};
        assert_ok(gk_arrow_builder_finish(&builder, count, &batch, &error));
        assert_ok(gk_arrow_batch_check((gk_arrow_array){&type, &batch}, &error));
        for (int64_t i = 0; i < batch.length; i++) {
            gk_value value;
            assert_ok(gk_arrow_read_value(
                &reader, (gk_arrow_array){type.children, batch.children[0]}, i, &value, &error));
            gk_json_write_value(&json, &value);
        }
        assert_string_equal(gk_buf_text(&text), expected);
        gk_buf_release(&text);
        gk_arrow_reader_release(&reader);
        batch.release(&batch);
    }
    gk_arrow_builder_release(&builder);
    schema.release(&schema);
    gk_arrow_survey_release(&survey);
}

TEST(the_values_of_queries_have_types) {
    gk_value null = {.type = GK_NULL};
    gk_value steps[] = {{GK_VERTEX, .as.vertex = 7}, {GK_EDGE, .as.edge.id = 3}};
    gk_value items[] = {gk_int(1), null, gk_string("a")};
    gk_value lists[] = {{GK_LIST, .as.list = {items, 1, GK_INT}}, nested(GK_LIST, 2, items), null};
    gk_value pairs[] = {gk_string("k"), lists[1], gk_string("j"), gk_bool(false)};
    gk_value maps[] = {nested(GK_MAP, 1, pairs), null, nested(GK_MAP, 2, pairs)};
    check_column(&null, 1, 1, "n", "null");
    check_column(steps, 1, 1, "l", "7");
    check_column((gk_value[]){nested(GK_PATH, 2, steps)}, 1, 1, "+L", "[7,3]");
    check_column(lists, 3, 3, "+L", "[1],[1,null],null");
    check_column((gk_value[]){nested(GK_LIST, 3, lists), nested(GK_LIST, 3, items)}, 2, 2, "+L",
                 "[[1],[1,null],null],[1,null,\"a\"]");
    check_column(maps, 3, 3, "+s", "{\"k\":[1,null],\"j\":null},null,{\"k\":[1,null],\"j\":false}");
}

TEST(a_value_that_the_type_does_not_hold_is_refused) {
    gk_value pairs[] = {gk_string("k"), gk_int(1), gk_string("j"), gk_int(2)};
    gk_value utc = {GK_DATETIME, .as.datetime = {0}};
    gk_value others[] = {{GK_DATETIME, .as.datetime.nanos = 1},
                         {GK_DATETIME, .as.datetime.offset = 60},
                         {GK_DATETIME, .as.datetime.zone = "UTC"},
                         gk_int(0)};
    for (size_t i = 0; i < GK_COUNT(others); i++)
        check_column((gk_value[]){utc, others[i]}, 1, 2, "tsu:UTC", NULL);
    check_column((gk_value[]){nested(GK_MAP, 1, pairs), nested(GK_MAP, 2, pairs)}, 1, 2, "+s",
                 NULL);
    check_column((gk_value[]){pairs[0], pairs[1], gk_float(1)}, 2, 3, "+s", NULL);
    check_column((gk_value[]){pairs[0], gk_string("\xff")}, 1, 2, "U", NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_a_table_and_the_last_closes_the_store),
        cmocka_unit_test(a_column_that_is_moved_out_outlives_all_else),
        cmocka_unit_test(the_values_of_queries_have_types),
        cmocka_unit_test(a_value_that_the_type_does_not_hold_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
