/* An export's callbacks: their thread, their order, and what happens when one says no. */
#include <errno.h>
#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "graphkiln/graphkiln.h"
#include "unit.h"

enum { ROWS = 60000, THREADS = 4 };

static gk_error error;
static gk_store *store;

typedef struct {
    pthread_t caller;
    bool on_other_thread;
    size_t writes;
    size_t polls;
    size_t warnings;
    size_t failing_write; /* These two count from 1, and are 0 for none. */
    size_t failing_poll;
    size_t calls_after_failure;
    bool failed;
    size_t lines;
    uint64_t hash;
} observer;

static void note_call(observer *seen) {
    seen->on_other_thread |= !pthread_equal(seen->caller, pthread_self());
    seen->calls_after_failure += seen->failed;
}

static int write_text(void *context, const void *data, size_t size) {
    observer *seen = context;
    note_call(seen);
    for (const uint8_t *at = data, *end = at + size; at < end; at++) {
        seen->hash = seen->hash * 31 + *at;
        seen->lines += *at == '\n';
    }
    seen->failed |= ++seen->writes == seen->failing_write;
    return seen->failed ? ENOSPC : 0;
}

static bool keep_going(void *context) {
    observer *seen = context;
    note_call(seen);
    seen->failed |= ++seen->polls == seen->failing_poll;
    return !seen->failed;
}

static void warn(void *context, const char *message) {
    observer *seen = context;
    note_call(seen);
    seen->warnings += seen->writes == 0 && strstr(message, "(60000 in all, first on vertex 0)");
}

static gk_status run(gk_export_format format, const char *path, unsigned threads, observer *seen) {
    seen->caller = pthread_self();
    gk_export_options options = {format,
                                 path,
                                 .write = write_text,
                                 .warn = warn,
                                 .context = seen,
                                 .keep_going = keep_going,
                                 .threads = threads};
    gk_status status = gk_export(store, &options, &error);
    assert_false(seen->on_other_thread);
    assert_int_equal(seen->calls_after_failure, 0);
    return status;
}

static int build_store(void **state) {
    static const gk_key_part part = {"k", GK_INT};
    gk_builder *builder;
    (void)state;
    assert_ok(gk_builder_open("sample.gk", NULL, &builder, &error));
    assert_ok(gk_builder_declare_key_space(
        builder, &(gk_new_key_space){.name = "V", .key = &part, .key_count = 1}, &error));
    for (int64_t i = 0; i < ROWS; i++) {
        gk_value keys[] = {gk_int(i), gk_int(i * i % ROWS)};
        gk_property day = {"day", {GK_DATE, .as.days = i}};
        gk_new_vertex vertex = {"V", keys, 1, .properties = &day, .property_count = 1};
        gk_new_edge edge = {"E", .from = {"V", &keys[0], 1, GK_MISSING_ERROR},
                            .to = {"V", &keys[1], 1, GK_MISSING_ERROR}};
        assert_ok(gk_builder_add_vertex(builder, &vertex, &error));
        assert_ok(gk_builder_add_edge(builder, &edge, &error));
    }
    assert_ok(gk_builder_finish(builder, NULL, &error));
    gk_builder_free(builder);
    return (int)gk_store_open("sample.gk", &store, &error);
}

static int close_store(void **state) {
    (void)state;
    gk_store_close(store);
    return 0;
}

TEST(callbacks_get_the_same_on_the_calling_thread) {
    observer alone = {0};
    observer together = {0};
    assert_ok(run(GK_EXPORT_GRAPHML, NULL, 1, &alone));
    assert_ok(run(GK_EXPORT_GRAPHML, NULL, THREADS, &together));
    assert_true(together.lines > 2 * ROWS && together.writes > 10);
    assert_int_equal(together.hash, alone.hash);
    assert_int_equal(together.warnings, 1);
}

TEST(a_failed_write_ends_the_export) {
    observer whole = {0};
    assert_ok(run(GK_EXPORT_JSONL, NULL, THREADS, &whole));
    for (size_t number = 1; number <= whole.writes; number += 3) {
        assert_int_equal(run(GK_EXPORT_JSONL, NULL, THREADS, &(observer){.failing_write = number}),
                         GK_SYSTEM);
        assert_int_equal(error.system_error, ENOSPC);
        assert_non_null(strstr(error.message, "cannot write the export"));
    }
}

static void assert_no_file(const char *pattern) {
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

/* There is a poll for each range, on any number of threads. */
TEST(a_cancelled_export_leaves_nothing) {
    for (gk_export_format format = GK_EXPORT_JSONL; format <= GK_EXPORT_GRAPHML; format++) {
        observer whole = {0};
        char name[16];
        snprintf(name, sizeof name, "whole%d", (int)format);
        assert_ok(run(format, name, 1, &whole));
        assert_true(whole.polls > 10);
        for (size_t number = 1; number <= whole.polls; number += 4) {
            assert_int_equal(run(format, "out", THREADS, &(observer){.failing_poll = number}),
                             GK_CANCELLED);
            assert_no_file("out");
            assert_no_file(".graphkiln-*");
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callbacks_get_the_same_on_the_calling_thread),
        cmocka_unit_test(a_failed_write_ends_the_export),
        cmocka_unit_test(a_cancelled_export_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, build_store, close_store);
}
