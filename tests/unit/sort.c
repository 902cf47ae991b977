/* The external sort, used on its own. */
#include "sort/sorted_scan.h"
#include "unit.h"

enum { KEYS = 500, RECORDS = 20000, WORKERS = 3 };

/* Adds up the values of each key. */
typedef struct {
    uint8_t key[8];
    uint64_t sum;
} total;

static bool always(void *context, const gk_record *record) {
    return context && record;
}

static gk_status add(void *context, size_t state, unsigned worker, const gk_record_group *run,
                     gk_error *error) {
    total *own = (total *)context + state;
    memcpy(own->key, run->records->data, 8);
    for (size_t i = 0; i < run->count; i++)
        own->sum += gk_load64(gk_record_value(&run->records[i]).data);
    return worker < WORKERS ? GK_OK : gk_fail(error, GK_INVALID, "there is no such worker");
}

static gk_status finish(void *context, size_t state, gk_arena *arena, gk_record *combined,
                        gk_error *error) {
    total *own = (total *)context + state;
    uint8_t *data = gk_arena_alloc(arena, 16, 1);
    if (!data) return gk_fail_memory(error, NULL);
    gk_store64(mempcpy(data, own->key, 8), own->sum);
    *combined = (gk_record){data, 8, 8};
    own->sum = 0;
    return GK_OK;
}

static gk_status copy_group(void *context, unsigned worker, const gk_record_group *group,
                            gk_buf *output, gk_error *error) {
    (void)context;
    (void)worker;
    for (size_t i = 0; i < group->count; i++)
        gk_buf_add(output, group->records[i].data, 16);
    return gk_buf_check(output, error);
}

static gk_status append(void *all, gk_bytes output, gk_error *error) {
    gk_buf_add_bytes(all, output);
    return gk_buf_check(all, error);
}

TEST(records_that_spill_come_out_in_order_and_combined) {
    gk_build_options options = {.threads = WORKERS,
                                .tuning = "page=256,keep=1024,buckets=4,slice=700,max_slice=1500"};
    gk_workspace workspace = {0};
    gk_sorter sorter;
    gk_sink sink;
    gk_error error;
    uint64_t sums[KEYS] = {0};
    uint64_t seed = 5;
    assert_ok(gk_workspace_init(&workspace, &options, NULL, &error));
    assert_ok(gk_sorter_open(&sorter, &workspace, 1, &error));
    assert_ok(gk_sink_open(&sink, &sorter, &error));
    for (size_t i = 0; i < RECORDS; i++) {
        uint64_t key = i < KEYS ? i : below(&seed, 2) ? 7 : below(&seed, KEYS);
        uint8_t *record = gk_sink_add(&sink, 0, 8, 8, &error);
        assert_non_null(record);
        gk_store64(gk_store_number(record, key, 8), i);
        sums[key] += i;
    }
    assert_ok(gk_sink_close(&sink, &error));
    assert_true(workspace.pager.spilled > 0);

    total totals[WORKERS + 1] = {0};
    gk_combiner combiner = {totals, always, add, finish};
    gk_buf all = {0};
    gk_scan_options scan = {copy_group, NULL, append, &all, .combiner = &combiner};
    assert_ok(gk_sorted_scan(&sorter, &scan, &error));
    assert_int_equal(all.size, 16 * KEYS);
    for (size_t key = 0; key < KEYS; key++) {
        assert_int_equal(gk_load64_big(all.data + 16 * key), key);
        assert_int_equal(gk_load64(all.data + 16 * key + 8), sums[key]);
    }
    gk_buf_release(&all);
    gk_workspace_release(&workspace);
}

static gk_status copy_keys(void *context, unsigned worker, const gk_record_group *group,
                           gk_buf *output, gk_error *error) {
    (void)worker;
    if (*(bool *)context != !group->words || group->first % GK_GROUP_RECORDS)
        return gk_fail(error, GK_INVALID, "the group is of the wrong kind or size");
    for (size_t i = 0; i < group->count; i++)
        gk_buf_add64(output,
                     group->words ? group->words[i] : gk_load64_big(group->records[i].data));
    return gk_buf_check(output, error);
}

/* Half of the words are one and the same, and one of them may be added as a record. */
static void sort_words(bool with_record) {
    gk_build_options options = {.threads = WORKERS,
                                .tuning = "page=256,keep=1024,buckets=4,slice=700,max_slice=1500"};
    gk_workspace workspace = {0};
    gk_sorter sorter;
    gk_sink sink;
    gk_error error;
    size_t counts[KEYS] = {0};
    uint64_t seed = 6;
    assert_ok(gk_workspace_init(&workspace, &options, NULL, &error));
    assert_ok(gk_sorter_open(&sorter, &workspace, 2, &error));
    assert_ok(gk_sink_open(&sink, &sorter, &error));
    for (size_t i = 0; i < RECORDS; i++) {
        uint64_t word = below(&seed, 2) ? 300 : below(&seed, KEYS);
        counts[word]++;
        if (with_record && i == RECORDS / 2)
            gk_store64_big(gk_sink_add(&sink, word >> 8, 8, 0, &error), word);
        else
            assert_ok(gk_sink_add_words(&sink, 8, &word, 1, &error));
    }
    assert_ok(gk_sink_close(&sink, &error));

    gk_buf all = {0};
    gk_scan_options scan = {copy_keys, &with_record,        append,
                            &all,      .takes_words = true, .uncounted = 8};
    assert_ok(gk_sorted_scan(&sorter, &scan, &error));
    assert_int_equal(all.size, 8 * RECORDS);
    const uint64_t *next = GK_ITEMS(uint64_t, &all);
    for (size_t key = 0; key < KEYS; key++)
        for (size_t i = 0; i < counts[key]; i++)
            assert_int_equal(*next++, key);
    gk_buf_release(&all);
    gk_workspace_release(&workspace);
}

TEST(words_come_out_in_the_same_groups_with_or_without_records_among_them) {
    sort_words(false);
    sort_words(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_that_spill_come_out_in_order_and_combined),
        cmocka_unit_test(words_come_out_in_the_same_groups_with_or_without_records_among_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
