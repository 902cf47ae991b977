/* A stream gives the same bytes, errors and end whether or not a thread reads it ahead. */
#include "source/stream/read_ahead.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>

#include "source/stream/open.h"
#include "unit.h"

enum { SIZE = 3 * 1024 * 1024, BLOCK = 128 * 1024, RING = 4 * BLOCK };

static uint8_t text[SIZE];
static bool refuse_threads;

/* The Makefile has the linker send this program's calls of pthread_create to create_or_refuse. */
typedef int thread_creator(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
thread_creator create_thread __asm__("__real_pthread_create");
thread_creator create_or_refuse __asm__("__wrap_pthread_create");

int create_or_refuse(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                     void *argument) {
    return refuse_threads ? EAGAIN : create_thread(thread, attributes, run, argument);
}

/* This lowest layer claims to decode. It gives `text` in pieces of random sizes up to `end`. */
typedef struct {
    gk_stream stream;
    gk_input input;
    uint64_t seed;
    size_t end;
    bool fails; /* An error takes the place of the end. */
    bool ended;
    sigset_t mask; /* the signal mask of the thread that last read */
    atomic_size_t given;
} mock_layer;

static gk_status read_mock(gk_stream *stream, uint8_t *to, size_t size, size_t *got,
                           gk_error *error) {
    mock_layer *mock = (mock_layer *)stream;
    if (mock->ended) return gk_fail(error, GK_INVALID, "read past the end");
    pthread_sigmask(SIG_BLOCK, NULL, &mock->mask);
    *got = gk_min(gk_min(size, 1 + below(&mock->seed, 50000)), mock->end - stream->offset);
    memcpy(to, text + stream->offset, *got);
    stream->offset += *got;
    mock->given += *got;
    mock->ended = *got == 0;
    if (!mock->ended || !mock->fails) return GK_OK;
    *got = size; /* The count of a read that fails means nothing. */
    return gk_fail_at(error, GK_BAD_DATA, "mock", 7, "broken");
}

static mock_layer *open_mock(gk_stream **top, gk_budget *budget, size_t end) {
    mock_layer *mock = gk_alloc(NULL, 1, sizeof *mock);
    assert_non_null(mock);
    mock->stream =
        (gk_stream){.read = read_mock, .input = &mock->input, .budget = budget, .decodes = true};
    mock->input.size = SIZE;
    mock->seed = mock->end = end;
    *top = &mock->stream;
    return mock;
}

/* Returns whether a layer was pushed. */
static bool read_ahead(gk_stream **top) {
    gk_error error;
    const gk_stream *before = *top;
    assert_ok(gk_stream_read_ahead(top, &error));
    return *top != before;
}

/* Reads a range of `text` in pieces of random sizes, and checks that the offset never falls. */
static void expect_text(gk_stream *stream, size_t from, size_t to) {
    static uint8_t bytes[2 * BLOCK];
    uint64_t seed = from + to;
    gk_error error;
    for (size_t got; from < to; from += got) {
        uint64_t offset = gk_stream_offset(stream);
        size_t size = gk_min(1 + below(&seed, sizeof bytes >> below(&seed, 18)), to - from);
        assert_ok(stream->read(stream, bytes, size, &got, &error));
        assert_in_range(got, 1, size);
        assert_true(memcmp(bytes, text + from, got) == 0);
        assert_in_range(gk_stream_offset(stream), offset, stream->input->size);
    }
}

static void expect_end(gk_stream *stream, gk_status status, gk_error *error) {
    for (int i = 0; i < 3; i++) {
        uint8_t byte;
        size_t got;
        *error = (gk_error){0};
        assert_int_equal(stream->read(stream, &byte, 1, &got, error), status);
        assert_int_equal(got, 0);
    }
}

TEST(the_end_or_an_error_follows_all_the_bytes_before_it) {
    static const size_t ends[] = {0, 1, BLOCK - 1, BLOCK, BLOCK + 1, RING, RING + 1, SIZE};
    for (size_t i = 0; i < 2 * GK_COUNT(ends); i++) {
        gk_stream *stream;
        gk_error error;
        size_t end = ends[i / 2];
        bool fails = open_mock(&stream, NULL, end)->fails = i % 2;
        assert_true(read_ahead(&stream));
        expect_text(stream, 0, end);
        expect_end(stream, fails ? GK_BAD_DATA : GK_OK, &error);
        assert_string_equal(error.message, fails ? "mock:7: broken" : "");
        assert_int_equal(error.place.line, fails ? 7 : 0);
        assert_int_equal(gk_stream_offset(stream), end);
        gk_stream_close(stream);
    }
}

TEST(the_thread_stays_one_ring_ahead_and_the_offset_follows_the_reader) {
    gk_stream *stream;
    mock_layer *mock = open_mock(&stream, NULL, SIZE);
    expect_text(stream, 0, 100);
    assert_true(read_ahead(&stream));
    while (mock->given < 100 + RING)
        sched_yield();
    assert_int_equal(gk_stream_offset(stream), 100);
    expect_text(stream, 100, 101);
    assert_int_equal(gk_stream_offset(stream), 100 + BLOCK);
    assert_int_equal(mock->given, 100 + RING);
    gk_stream_close(stream);
}

TEST(a_stream_may_be_closed_at_any_point) {
    gk_budget budget = {.limit = GK_MIB};
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        gk_stream *stream;
        open_mock(&stream, &budget, BLOCK)->fails = i % 2;
        assert_true(read_ahead(&stream));
        expect_text(stream, 0, i % 3 ? below(&seed, BLOCK) : 0);
        gk_stream_close(stream);
        assert_int_equal(budget.used, 0);
    }
}

TEST(the_ring_shrinks_with_what_is_left_of_the_budget_and_its_parent) {
    for (size_t left = 0; left < 64 * GK_MIB; left = 4 * left + 1001) {
        gk_budget parent = {.limit = GK_MIB + left, .used = GK_MIB};
        gk_budget budget = {.limit = SIZE_MAX, .parent = &parent};
        gk_stream *stream;
        open_mock(&stream, &budget, SIZE);
        bool pushed = read_ahead(&stream);
        assert_int_equal(pushed, left >= 256 * GK_KIB);
        size_t ring = pushed ? gk_min(left / 16, RING) : 0;
        assert_in_range(budget.used, ring - ring % 4, ring + 8 * GK_KIB);
        expect_text(stream, 0, SIZE);
        gk_stream_close(stream);
        assert_false(parent.exceeded);
    }
}

TEST(the_layer_is_pushed_once_and_only_if_enough_is_left) {
    for (size_t extra = 0; extra < 2; extra++) {
        gk_stream *stream;
        size_t start = SIZE - GK_MIB + extra;
        open_mock(&stream, NULL, SIZE);
        expect_text(stream, 0, start);
        assert_int_equal(read_ahead(&stream), !extra);
        assert_false(read_ahead(&stream));
        expect_text(stream, start, SIZE);
        gk_stream_close(stream);
    }
}

TEST(without_a_thread_the_stream_stays_as_it_was) {
    gk_budget budget = {.limit = SIZE_MAX};
    gk_stream *stream;
    open_mock(&stream, &budget, SIZE);
    refuse_threads = true;
    bool pushed = read_ahead(&stream);
    refuse_threads = false;
    assert_false(pushed);
    assert_int_equal(budget.used, 0);
    expect_text(stream, 0, SIZE);
    gk_stream_close(stream);
}

TEST(the_thread_has_the_signal_mask_of_its_caller) {
    sigset_t mask, before;
    gk_stream *stream;
    gk_error error;
    mock_layer *mock = open_mock(&stream, NULL, 0);
    sigemptyset(&mask);
    sigaddset(&mask, SIGHUP);
    pthread_sigmask(SIG_SETMASK, &mask, &before);
    assert_true(read_ahead(&stream));
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    expect_end(stream, GK_OK, &error);
    assert_true(sigismember(&mock->mask, SIGHUP));
    assert_false(sigismember(&mock->mask, SIGBUS));
    gk_stream_close(stream);
}

/* Passes `text` through a shell command into a file, and opens that. */
static gk_stream *open_file(gk_input *input, const char *command, const char *encoding) {
    char line[100];
    snprintf(line, sizeof line, "(%s) > input", command);
    FILE *filter = popen(line, "w");
    assert_non_null(filter);
    assert_int_equal(fwrite(text, 1, SIZE, filter), SIZE);
    assert_int_equal(pclose(filter), 0);
    gk_stream *stream;
    gk_error error;
    assert_ok(gk_input_init(input, "input", &error));
    assert_ok(gk_stream_open(input, encoding, NULL, &stream, &error));
    return stream;
}

TEST(only_files_that_need_decoding_are_read_ahead) {
    static const struct {
        const char *command;
        const char *encoding;
        bool decodes;
    } files[] = {{"cat", NULL, false},
                 {"printf '\\357\\273\\277'; cat", "LATIN1", false},
                 {"cat", "LATIN1", true},
                 {"iconv -f UTF-8 -t UTF-16", NULL, true},
                 {"gzip -1; head -c 100000 /dev/zero", NULL, true},
                 {"zstd -1", NULL, true},
                 {"lz4 -B4", NULL, true},
                 {"zip -q -1", NULL, true}};
    for (size_t i = 0; i < GK_COUNT(files); i++) {
        gk_input input;
        gk_error error;
        gk_stream *stream = open_file(&input, files[i].command, files[i].encoding);
        expect_text(stream, 0, 100 * i);
        assert_int_equal(read_ahead(&stream), files[i].decodes);
        expect_text(stream, 100 * i, SIZE);
        expect_end(stream, GK_OK, &error);
        assert_in_range(gk_stream_offset(stream), input.size - GK_KIB, input.size);
        gk_stream_close(stream);
    }
}

TEST(gzip_that_lacks_its_last_byte_fails_after_all_its_text) {
    gk_input input;
    gk_error error;
    gk_stream *stream = open_file(&input, "gzip -1 | head -c -1", NULL);
    assert_true(read_ahead(&stream));
    expect_text(stream, 0, SIZE);
    expect_end(stream, GK_BAD_DATA, &error);
    assert_non_null(strstr(error.message, "it ends early"));
    gk_stream_close(stream);
}

int main(void) {
    uint64_t seed = 1;
    for (size_t i = 0; i < SIZE; i++)
        text[i] = (uint8_t)('0' + below(&seed, 64));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_end_or_an_error_follows_all_the_bytes_before_it),
        cmocka_unit_test(the_thread_stays_one_ring_ahead_and_the_offset_follows_the_reader),
        cmocka_unit_test(a_stream_may_be_closed_at_any_point),
        cmocka_unit_test(the_ring_shrinks_with_what_is_left_of_the_budget_and_its_parent),
        cmocka_unit_test(the_layer_is_pushed_once_and_only_if_enough_is_left),
        cmocka_unit_test(without_a_thread_the_stream_stays_as_it_was),
        cmocka_unit_test(the_thread_has_the_signal_mask_of_its_caller),
        cmocka_unit_test(only_files_that_need_decoding_are_read_ahead),
        cmocka_unit_test(gzip_that_lacks_its_last_byte_fails_after_all_its_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
