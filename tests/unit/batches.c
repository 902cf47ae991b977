/* Arrow batches where real producers cannot go: many threads at once, buffers with nothing behind
 * them, and arrays that are malformed. tests/arrow has the rest. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "graphkiln/graphkiln.h"
#include "unit.h"

enum { WRITERS = 6, CALLS = 4, KEYS = 5000, LARGE = 34000 };

static gk_error error;

static void release_schema(struct ArrowSchema *schema) {
    schema->release = NULL;
}

static void release_column(struct ArrowArray *array) {
    array->release = NULL;
}

static struct ArrowSchema fields[] = {{"l", "n", .release = release_schema},
                                      {"u", "text", .release = release_schema}};
static const struct ArrowSchema schema = {"+s", .n_children = 2,
                                          .children = (struct ArrowSchema *[]){fields, fields + 1},
                                          .release = release_schema};

typedef struct {
    struct ArrowArray columns[2], *list[2];
    const void *buffers[2][3];
    int64_t *numbers;
    int32_t *offsets;
    char *text;
    pthread_t maker;
    int *live; /* counts the batches that their makers have yet to release */
} storage;

static void release_batch(struct ArrowArray *batch) {
    storage *own = batch->private_data;
    if (pthread_equal(own->maker, pthread_self())) --*own->live;
    free(own->numbers);
    free(own->offsets);
    free(own->text);
    free(own);
    batch->release = NULL;
}

/* Each buffer is exactly as large as it must be, so that ASan sees any read past its end. */
static struct ArrowArray make_batch(uint64_t seed, size_t count, int *live) {
    storage *own = malloc(sizeof *own);
    *own = (storage){.list = {own->columns, own->columns + 1},
                     .numbers = calloc(count + !count, sizeof(int64_t)),
                     .offsets = calloc(count + 1, sizeof(int32_t)),
                     .maker = pthread_self(),
                     .live = live};
    for (size_t i = 0; i < count; i++) {
        own->numbers[i] = (int64_t)below(&seed, KEYS);
        own->offsets[i + 1] = own->offsets[i] + 1 + (int32_t)below(&seed, 2);
    }
    own->text = malloc((size_t)own->offsets[count] + !count);
    for (int32_t i = 0; i < own->offsets[count]; i++)
        own->text[i] = (char)('a' + below(&seed, 6));
    memcpy(own->buffers, (const void *[]){NULL, own->numbers, NULL, NULL, own->offsets, own->text},
           sizeof own->buffers);
    for (int i = 0; i < 2; i++)
        own->columns[i] =
            (struct ArrowArray){(int64_t)count, .n_buffers = 2 + i, .buffers = own->buffers[i],
                                .release = release_column};
    ++*live;
    return (struct ArrowArray){(int64_t)count,        .n_buffers = 1,
                               .n_children = 2,       .buffers = own->buffers[0],
                               .children = own->list, .release = release_batch,
                               .private_data = own};
}

typedef struct {
    uint64_t seed;
    int left;
    int failure; /* what it gives at its end */
    int live;
    int most_live;
} producer;

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out) {
    const producer *own = stream->private_data;
    *out = schema;
    return own->left ? 0 : own->failure;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    producer *own = stream->private_data;
    out->release = NULL;
    if (own->left-- == 0) return own->failure;
    *out = make_batch(chance(&own->seed), own->left % 5 ? below(&own->seed, 1500) : 0, &own->live);
    if (own->live > own->most_live) own->most_live = own->live;
    return 0;
}

static const char *get_last_error(struct ArrowArrayStream *stream) {
    return ((const producer *)stream->private_data)->seed ? "no more" : NULL;
}

static void release_stream(struct ArrowArrayStream *stream) {
    stream->release = NULL;
}

static gk_status add_stream(gk_builder *builder, producer *from, uint32_t part, gk_error *failure) {
    struct ArrowArrayStream stream = {get_schema, get_next, get_last_error, release_stream, from};
    return gk_builder_add_vertex_stream(builder, &(gk_new_vertices){"N", .part = part}, &stream,
                                        failure);
}

static gk_builder *start(const char *path, gk_build_options options) {
    gk_builder *builder;
    gk_key_part number = {"n", GK_INT};
    gk_new_key_space space = {"N", &number, 1, .on_conflict = GK_CONFLICT_LAST};
    options.dry_run = !path;
    assert_ok(gk_builder_open(path, &options, &builder, &error));
    assert_ok(gk_builder_declare_key_space(builder, &space, &error));
    return builder;
}

typedef struct {
    gk_builder *builder;
    uint32_t part;
    char name[8]; /* of its own key space, edge type and label */
    gk_status status;
    gk_error error;
    producer stream;
} writer;

static gk_status add_single_rows(writer *own) {
    gk_status status = GK_OK;
    for (int64_t i = 0; !status && i < 3000; i++) {
        gk_value key = gk_int(i);
        gk_reference end = {"N", &key, 1, GK_MISSING_CREATE};
        gk_property property = {own->name, key};
        gk_new_vertex vertex = {
            "N", &key, 1, (const char *[]){own->name}, 1, &property, .property_count = 1};
        status = gk_builder_add_vertex(own->builder, &vertex, &own->error);
        if (!status)
            status = gk_builder_add_edge(
                own->builder, &(gk_new_edge){"E", end, end, &property, .property_count = 1},
                &own->error);
    }
    return status;
}

static gk_status add_batch(writer *own, int call) {
    gk_reference_columns end = {"N", (const char *[]){"n"}, 1, GK_MISSING_CREATE};
    gk_new_edges edges = {own->name, end, end, .part = own->part};
    gk_new_vertices vertices = {call ? "N" : own->name, .labels = call == 1 ? "text" : NULL,
                                .part = own->part};
    struct ArrowArray batch =
        make_batch(own->part * CALLS + (unsigned)call,
                   own->part % CALLS == (unsigned)call ? LARGE : 700, &own->stream.live);
    gk_status status =
        call == 2
            ? gk_builder_add_edge_batch(own->builder, &edges, &schema, &batch, &own->error)
            : gk_builder_add_vertex_batch(own->builder, &vertices, &schema, &batch, &own->error);
    batch.release(&batch);
    return status;
}

/* Single rows are all in part 0, so only its writer adds any. */
static void *write_part(void *context) {
    writer *own = context;
    own->status = gk_builder_declare_key_space(own->builder, &(gk_new_key_space){.name = own->name},
                                               &own->error);
    for (int call = 0; !own->status && call < CALLS; call++)
        own->status = add_batch(own, call);
    if (!own->status && own->part == 0) own->status = add_single_rows(own);
    if (!own->status) own->status = add_stream(own->builder, &own->stream, own->part, &own->error);
    return NULL;
}

static void build_in_parts(const char *path, gk_build_options options, bool at_once) {
    gk_builder *builder = start(path, options);
    writer writers[WRITERS];
    pthread_t threads[WRITERS];
    for (unsigned i = 0; i < WRITERS; i++) {
        uint32_t part = at_once ? WRITERS - 1 - i : i;
        writers[i] =
            (writer){builder, part, {'W', (char)('0' + part)}, .stream = {part, .left = 30}};
        assert_ok(pthread_create(&threads[i], NULL, write_part, &writers[i]));
        if (!at_once) assert_ok(pthread_join(threads[i], NULL));
    }
    for (unsigned i = 0; i < WRITERS; i++) {
        if (at_once) assert_ok(pthread_join(threads[i], NULL));
        assert_ok(writers[i].status);
        assert_int_equal(writers[i].stream.live, 0);
        assert_in_range(writers[i].stream.most_live, 1, 2 * options.threads);
    }
    gk_report *report;
    assert_ok(gk_builder_finish(builder, &report, &error));
    assert_int_equal(report->rows, report->vertices.read + report->edges.read);
    assert_int_equal(report->schema->edges, LARGE + (WRITERS - 1) * 700 + 3000);
    assert_true(report->vertices.overwritten > KEYS);
    gk_report_free(report);
    gk_builder_free(builder);
}

static void assert_same_bytes(const char *one, const char *other) {
    FILE *files[] = {fopen(one, "rb"), fopen(other, "rb")};
    char blocks[2][4096];
    for (size_t size = 1; size;) {
        size = fread(blocks[0], 1, sizeof *blocks, files[0]);
        assert_int_equal(fread(blocks[1], 1, sizeof *blocks, files[1]), size);
        assert_true(memcmp(blocks[0], blocks[1], size) == 0);
    }
    fclose(files[0]);
    fclose(files[1]);
}

TEST(threads_with_their_own_parts_give_the_same_bytes) {
    build_in_parts("serial.gk", (gk_build_options){.threads = 1}, false);
    build_in_parts("few.gk", (gk_build_options){.threads = 2, .memory = 16 << 20}, true);
    build_in_parts("many.gk", (gk_build_options){.threads = 9}, true);
    build_in_parts("long.gk", (gk_build_options){.threads = 3, .tuning = "long_row=1000"}, true);
    assert_same_bytes("serial.gk", "few.gk");
    assert_same_bytes("serial.gk", "many.gk");
    assert_same_bytes("serial.gk", "long.gk");
}

static void assert_failed(gk_status status, gk_status expected, const char *words) {
    assert_int_equal(status, expected);
    if (!strstr(error.message, words)) fail_msg("\"%s\" is not in: %s", words, error.message);
}

static bool give_up(void *context, const gk_progress *progress) {
    (void)context;
    return strcmp(progress->phase, "adding rows") != 0;
}

TEST(a_stream_that_fails_or_is_cancelled_has_its_batches_released) {
    const struct {
        producer from;
        gk_status status;
        const char *words;
    } cases[] = {
        {{1, 20, .failure = EIO}, GK_SYSTEM, "the stream failed: no more: Input/output error"},
        {{0, 0, .failure = EIO}, GK_SYSTEM, "the stream failed: Input/output error"},
        {{1, .left = 20}, GK_CANCELLED, "cancelled"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        producer from = cases[i].from;
        gk_builder *builder = start(
            NULL, (gk_build_options){.threads = 3, .progress = from.failure ? NULL : give_up});
        assert_failed(add_stream(builder, &from, 0, &error), cases[i].status, cases[i].words);
        assert_int_equal(error.system_error, from.failure);
        assert_int_equal(from.live, 0);
        assert_failed(gk_builder_finish(builder, NULL, &error), GK_INVALID, "finished or failed");
        gk_builder_free(builder);
    }
}

/* Spoils a batch in one way, and returns words of the refusal, or NULL past the last way. */
static const char *spoil(struct ArrowArray *batch, int way) {
    storage *own = batch->private_data;
    switch (way) {
    case 0: return batch->release = NULL, "has been released";
    case 1: return batch->n_children = 1, "the batch does not fit its schema";
    case 2: return batch->offset = 1, "column \"n\": the array does not fit";
    case 3: return own->columns[1].n_buffers = 2, "column \"text\": the array does not fit";
    case 4: return own->columns[1].null_count = 1, "column \"text\": the array does not fit";
    case 5: return own->buffers[0][1] = NULL, "column \"n\": the array does not fit";
    case 6: return own->buffers[1][2] = NULL, "row 1, column \"text\": an offset or an index";
    case 7: return own->offsets[50] = -1, "row 50, column \"text\": an offset or an index";
    case 8: return own->offsets[50] = 9999, "row 50, column \"text\": an offset or an index";
    default: return NULL;
    }
}

TEST(a_malformed_batch_is_refused) {
    gk_builder *builder = start(NULL, (gk_build_options){0});
    gk_new_vertices vertices = {.key_space = "N"};
    const char *words = "";
    int live = 0;
    for (int way = 0; words; way++) {
        struct ArrowArray batch = make_batch(1, 100, &live);
        words = spoil(&batch, way);
        gk_status status = gk_builder_add_vertex_batch(builder, &vertices, &schema, &batch, &error);
        assert_failed(status, words ? GK_INVALID : GK_OK, words ? words : "");
        release_batch(&batch);
    }
    assert_failed(gk_builder_add_vertex_batch(builder, &vertices, NULL, NULL, &error), GK_INVALID,
                  "the schema is missing");
    assert_failed(gk_builder_add_vertex_stream(builder, &vertices, NULL, &error), GK_INVALID,
                  "the stream is missing");
    gk_report *report;
    assert_ok(gk_builder_finish(builder, &report, &error));
    assert_int_equal(report->rows, 100);
    gk_report_free(report);
    gk_builder_free(builder);
}

/* pyarrow cannot make these two. */
TEST(intervals_of_months_and_of_days_and_milliseconds) {
    struct ArrowSchema types[] = {{"tiM", .name = "a"}, {"tiD", .name = "b"}};
    const void *buffers[2][2] = {{NULL, (int32_t[]){9, -14}}, {NULL, (int32_t[]){9, 9, 3, -1500}}};
    struct ArrowArray columns[] = {{1, 0, 1, 2, .buffers = buffers[0]},
                                   {1, 0, 1, 2, .buffers = buffers[1]}};
    struct ArrowSchema both = schema;
    both.children = (struct ArrowSchema *[]){types, types + 1};
    struct ArrowArray batch = {1,
                               0,
                               0,
                               1,
                               2,
                               buffers[0],
                               (struct ArrowArray *[]){columns, columns + 1},
                               .release = release_column};
    gk_builder *builder = start("intervals.gk", (gk_build_options){0});
    assert_ok(gk_builder_declare_key_space(builder, &(gk_new_key_space){.name = "K"}, &error));
    assert_ok(gk_builder_add_vertex_batch(builder, &(gk_new_vertices){.key_space = "K"}, &both,
                                          &batch, &error));
    assert_ok(gk_builder_finish(builder, NULL, &error));
    gk_builder_free(builder);
    gk_store *store;
    gk_reader *reader;
    assert_ok(gk_store_open("intervals.gk", &store, &error));
    assert_ok(gk_reader_open(store, &reader, &error));
    for (size_t i = 0; i < 2; i++) {
        gk_value value;
        assert_ok(gk_reader_property(reader, 0, types[i].name, &value, &error));
        char *json = gk_value_json(&value);
        assert_string_equal(json, i ? "\"P3DT-1.5S\"" : "\"P-1Y-2M\"");
        free(json);
    }
    gk_reader_close(reader);
    gk_store_close(store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_with_their_own_parts_give_the_same_bytes),
        cmocka_unit_test(a_stream_that_fails_or_is_cancelled_has_its_batches_released),
        cmocka_unit_test(a_malformed_batch_is_refused),
        cmocka_unit_test(intervals_of_months_and_of_days_and_milliseconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
