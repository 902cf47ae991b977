/* What the inserter refuses, and that the builder is then as it was. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
        {{"", first, first, NULL, .property_count = 0}, "the name \"\" is empty"},
        {{"E", first, first, twice, .property_count = 3}, "the property \"v\" is given twice"},
        {{"E", first, {"N", &one, 0, 0}, NULL, .property_count = 0},
         "a key of \"N\" has 1 part, not 0"},
        {{"E", first, {NULL, &one, 1, 0}, NULL, .property_count = 0}, "there is no key space"},
        {{"E", {"N", &one, 1, 7}, first, NULL, .property_count = 0}, "missing is 7"},
    };
    gk_builder *builder = start(NULL, &(gk_build_options){.dry_run = true});
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(gk_builder_add_edge(builder, &cases[i].edge, &error), cases[i].words);
    gk_new_vertex vertex = {"N", &one, 1, labels, 2, NULL, .property_count = 0};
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
    gk_new_vertex vertex = {"N", &one, 1, (const char *[]){"N", "L"}, 2, NULL, .property_count = 0};
    assert_ok(gk_builder_declare_edge_type(builder, &type, &error));
    assert_refused(gk_builder_declare_edge_type(builder, &type, &error), "in use already");
    assert_ok(gk_builder_add_vertex(builder, &vertex, &error));
    for (int i = 0; i < 2; i++)
        assert_ok(gk_builder_add_edge(
            builder, &(gk_new_edge){"E", first, first, NULL, .property_count = 0}, &error));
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
    assert_ok(gk_builder_add_edge(
        builder, &(gk_new_edge){"E", first, first, NULL, .property_count = 0}, &error));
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
        assert_ok(gk_builder_add_edge(
            builder, &(gk_new_edge){"E", absent, absent, .property_count = 0}, &error));
        assert_ok(gk_builder_finish(builder, NULL, &error));
        gk_builder_free(builder);
    }
    FILE *file = fopen("bad.jsonl", "r");
    assert_non_null(fgets(line, sizeof line, file));
    assert_memory_equal(line, expected, strlen(expected));
    fclose(file);
}

enum { KINDS = 3000, MIXED_ROWS = 4 * KINDS };

/* A kind of row has its own property, and shares its edge type with some others. There are more
 * kinds than the builder remembers. */
static void add_mixed_row(gk_builder *builder, int64_t n, bool is_edge) {
    char names[2][8];
    snprintf(names[0], sizeof names[0], "p%d", (int)(n % KINDS));
    snprintf(names[1], sizeof names[1], "E%d", (int)(n % 7));
    gk_value keys[] = {gk_int(n), gk_int(-n - 1)};
    gk_property properties[] = {{"z", keys[1]}, {names[0], keys[0]}, {"n", {.type = GK_NULL}}};
    gk_new_vertex vertex = {"N", keys, 1, NULL, 0, properties, .property_count = 3};
    gk_new_edge edge = {names[1],
                        {"N", keys, 1, GK_MISSING_ERROR},
                        {"N", keys + 1, 1, n % 2 ? GK_MISSING_SKIP : GK_MISSING_CREATE},
                        properties,
                        .property_count = n % 3 ? 2 : 0};
    assert_ok(is_edge ? gk_builder_add_edge(builder, &edge, &error)
                      : gk_builder_add_vertex(builder, &vertex, &error));
}

TEST(rows_of_many_kinds_may_alternate) {
    gk_report *reports[2];
    for (int sorted = 0; sorted < 2; sorted++) {
        gk_builder *builder = start(NULL, &(gk_build_options){.dry_run = true});
        for (int64_t i = 0; i < 2 * MIXED_ROWS; i++)
            if (sorted)
                add_mixed_row(builder, i % 4 * KINDS + i % MIXED_ROWS / 4, i >= MIXED_ROWS);
            else
                add_mixed_row(builder, i / 2, i % 2);
        assert_ok(gk_builder_finish(builder, &reports[sorted], &error));
        assert_int_equal(reports[sorted]->edges.skipped, MIXED_ROWS / 2);
        assert_int_equal(reports[sorted]->vertices.created, MIXED_ROWS / 2);
        assert_int_equal(reports[sorted]->schema->edge_type_count, 7);
        gk_builder_free(builder);
    }
    assert_string_equal(reports[0]->schema->json, reports[1]->schema->json);
    gk_report_free(reports[0]);
    gk_report_free(reports[1]);
}

static gk_status add_in_place(gk_store *base, const char *path, const gk_lock *lock, int64_t n) {
    gk_build_options options = {.force = true, .threads = 1, .bases = {&base, 1}, .lock = lock};
    gk_value key = gk_int(n);
    gk_builder *builder;
    gk_error own;
    gk_status status = gk_builder_open(path, &options, &builder, &own);
    if (!status)
        status = gk_builder_add_vertex(builder, &(gk_new_vertex){"N", &key, .key_count = 1}, &own);
    if (!status) status = gk_builder_finish(builder, NULL, &own);
    gk_builder_free(builder);
    return status;
}

static void build_empty(const char *path) {
    gk_builder *builder = start(path, &(gk_build_options){.force = true});
    assert_ok(gk_builder_finish(builder, NULL, &error));
    gk_builder_free(builder);
}

TEST(a_base_that_was_replaced_before_the_build_began) {
    gk_store *base;
    build_empty("early.gk");
    assert_ok(symlink("early.gk", "link.gk"));
    assert_ok(mkdir("elsewhere", 0777));
    assert_ok(gk_store_open("link.gk", &base, &error));
    build_empty("early.gk");
    assert_ok(chdir("elsewhere"));
    assert_int_equal(add_in_place(base, "../early.gk", NULL, 1), GK_EXISTS);
    assert_ok(add_in_place(base, "early.gk", NULL, 1));
    assert_ok(chdir(".."));
    gk_store_close(base);
}

enum { WRITERS = 6, BUILDS = 25 };

typedef struct {
    int64_t first_key;
    bool takes_turns;
    gk_status outcomes[BUILDS];
} writer;

static void *write_in_place(void *context) {
    writer *own = context;
    for (int i = 0; i < BUILDS; i++) {
        gk_lock *lock = NULL;
        gk_store *base = NULL;
        gk_error failure;
        gk_status status =
            own->takes_turns ? gk_lock_acquire("race.gk", NULL, &lock, &failure) : GK_OK;
        if (!status) status = gk_store_open("./race.gk", &base, &failure);
        own->outcomes[i] =
            status ? status : add_in_place(base, "race.gk", lock, own->first_key + i);
        gk_store_close(base);
        gk_lock_release(lock);
    }
    return NULL;
}

TEST(builds_in_place_succeed_with_a_lock_and_lose_nothing_without) {
    writer writers[WRITERS];
    pthread_t threads[WRITERS];
    gk_store *store;
    gk_reader *reader;
    build_empty("race.gk");
    for (int i = 0; i < WRITERS; i++) {
        writers[i] = (writer){.first_key = (int64_t)i * BUILDS, .takes_turns = i < 2};
        assert_ok(pthread_create(&threads[i], NULL, write_in_place, &writers[i]));
    }
    for (int i = 0; i < WRITERS; i++)
        assert_ok(pthread_join(threads[i], NULL));
    assert_ok(gk_store_open("race.gk", &store, &error));
    assert_ok(gk_reader_open(store, &reader, &error));
    for (int n = 0; n < WRITERS * BUILDS; n++) {
        gk_status outcome = writers[n / BUILDS].outcomes[n % BUILDS];
        gk_value key = gk_int(n);
        gk_id id;
        assert_true(!outcome || (outcome == GK_EXISTS && !writers[n / BUILDS].takes_turns));
        assert_int_equal(gk_reader_find(reader, "N", &key, 1, &id, &error),
                         outcome ? GK_NOT_FOUND : GK_OK);
    }
    gk_reader_close(reader);
    gk_store_close(store);
}

static bool give_up(void *context, const gk_progress *progress) {
    (void)context;
    return strcmp(progress->phase, "waiting for another build") != 0;
}

TEST(a_wait_for_the_lock_can_be_cancelled) {
    gk_build_options options = {.force = true, .progress = give_up};
    gk_lock *held;
    gk_lock *second;
    build_empty("held.gk");
    assert_ok(gk_lock_acquire("held.gk", &options, &held, &error));
    assert_int_equal(gk_lock_acquire("held.gk", &options, &second, &error), GK_CANCELLED);
    gk_builder *builder = start("held.gk", &options);
    assert_int_equal(gk_builder_finish(builder, NULL, &error), GK_CANCELLED);
    gk_builder_free(builder);
    gk_lock_release(held);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_declarations),
        cmocka_unit_test(wrong_additions),
        cmocka_unit_test(wrong_options),
        cmocka_unit_test(a_base_is_not_contradicted),
        cmocka_unit_test(earlier_rejects_are_replaced),
        cmocka_unit_test(rows_of_many_kinds_may_alternate),
        cmocka_unit_test(a_base_that_was_replaced_before_the_build_began),
        cmocka_unit_test(builds_in_place_succeed_with_a_lock_and_lose_nothing_without),
        cmocka_unit_test(a_wait_for_the_lock_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
